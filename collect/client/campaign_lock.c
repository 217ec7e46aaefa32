/* The claim is a name in the abstract namespace of Unix sockets, which no kill can leave behind. */
#include "collect/client/campaign_lock.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "store/lib/base/hash.h"
#include "store/lib/base/names.h"
#include "store/lib/system/path.h"

/* False if another process has it. */
static bool claim(const struct campaign *campaign, const char *store_key, struct arena *arena)
{
    struct hasher hasher = {0};
    struct strbuf identity = {0};
    hasher_add_text(&hasher, store_key);
    if (campaign->path)
        hasher_add_text(&hasher, path_real(arena, campaign->path));
    for (size_t i = 0; !campaign->path && i < campaign->pairings.count; i++)
        point_identity(
            &(struct point){campaign->pairings.items[i].benchmark->name,
                            pairs_get(&campaign->pairings.items[i].scope.fixed, "target")},
            &identity);
    keys_identity(&campaign->labels, &identity);
    strbuf_format(&identity, "%zu/%zu", campaign->shard, campaign->shards);
    hasher_add(&hasher, identity.text, identity.length);
    strbuf_release(&identity);

    /* One invocation may make several batches. */
    static struct names claimed;
    struct hash name = hasher_result(&hasher);
    if (names_find_bytes(&claimed, &name, sizeof name) != NAME_ABSENT)
        return true;
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "\0permbench-"};
    hash_print(name, address.sun_path + sizeof "permbench-");
    int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder >= 0 && bind(holder, (const struct sockaddr *)&address, sizeof address) != 0 &&
        errno == EADDRINUSE) {
        close(holder);
        return false;
    }
    names_add_bytes(&claimed, &name, sizeof name);
    return true;
}

bool campaign_lock(const struct campaign *campaign, const char *store, struct arena *arena,
                   struct error *error)
{
    struct stat facts;
    bool is_ours = claim(campaign, path_real(arena, store), arena);
    /* A hard link or a rename gives the same store another path. */
    if (is_ours && stat(store, &facts) == 0) {
        const char *inode =
            arena_format(arena, "%ju:%ju", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
        is_ours = claim(campaign, inode, arena);
    }
    return is_ours ||
           error_set(error,
                     "another pb-collect is already running this campaign on %s; wait for it, or "
                     "name another store with -s",
                     store);
}
