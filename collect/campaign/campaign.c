#include "collect/campaign/campaign.h"

#include <limits.h>

#include "collect/campaign/keys.h"
#include "collect/campaign/pairings.h"
#include "collect/probe/monitors/monitors.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/names.h"
#include "store/lib/notation/number.h"
#include "store/lib/policy/policy.h"
#include "store/lib/system/lines.h"
#include "store/lib/system/path.h"
#include "store/lib/yaml/document.h"

static const struct document_kind campaign_kind = {
    .noun = "campaign", .how_to_start = "`pb-collect init` writes one to start from"};

static struct node *read_file(struct arena *arena, struct campaign *campaign, const char *copy,
                              struct error *error)
{
    struct strbuf text = {0};
    bool done = file_read_text(copy ? copy : campaign->path, DOCUMENT_SIZE_LIMIT, &text, error);
    if (done && strlen(text.text) != text.length)
        done = error_set(error,
                         "%s is not text, so it is no campaign; put a command to measure after --",
                         campaign->path);
    else if (!done && path_find_program(arena, campaign->path, NULL, NULL))
        error_write_after(error, "; put a command to measure after --");
    campaign->text = strbuf_finish(&text, arena);
    struct node *top =
        done ? document_parse(arena, campaign->text, campaign->path, &campaign_kind, error) : NULL;
    if (top && top->kind != NODE_MAP)
        done = node_error(top, error, "a campaign is a map with keys such as benchmarks:; %s",
                          campaign_kind.how_to_start);
    return done && top && keys_check(arena, top, campaign_keys, error) ? top : NULL;
}

static struct node *read_top(const struct invocation *invocation,
                             const struct campaign_flags *flags, struct campaign *campaign,
                             struct error *error)
{
    const struct strings *operands = &invocation->operands;
    if (invocation->before_dashes > 1 ||
        (invocation->before_dashes && (operands->count > 1 || flags->commands.count)))
        error_write(
            error,
            "give one campaign file, or else a command after -- or with -c, but not \"%s\" as well",
            operands->items[operands->count > 1]);
    else if (!operands->count && !flags->commands.count)
        error_write(error,
                    "nothing to run; name a campaign file, or give a command after -- or with -c");
    else if (!invocation->before_dashes)
        return flags_campaign(invocation->arena, flags, operands, error);
    else if ((campaign->path = operands->items[0]))
        return read_file(invocation->arena, campaign, flags->copy, error);
    return NULL;
}

static bool read_shard(struct arena *arena, const char *text, struct campaign *campaign,
                       struct error *error)
{
    struct strings parts = {0};
    int64_t shard, shards;
    text_split(arena, text, '/', &parts);
    if (parts.count != 2 || !integer_parse(parts.items[0], &shard) ||
        !integer_parse(parts.items[1], &shards) || shard < 1 || shard > shards)
        return error_set(error, "--shard %s: write I/N with I from 1 to N, as in 1/4", text);
    campaign->shard = (size_t)shard;
    campaign->shards = (size_t)shards;
    return true;
}

/* Deals the points out in turn, with those that differ only in their target as one. */
static void keep_shard(struct campaign *campaign)
{
    SCOPED(names) comparisons = {0};
    SCOPED(arena) scratch = {0};
    SCOPED(strbuf) identity = {0};
    size_t pairings = 0;
    FOR_EACH (pairing, &campaign->pairings) {
        size_t kept = 0;
        for (size_t place = 0; place < pairing->sweep.count; place++, arena_reset(&scratch)) {
            strbuf_set_length(&identity, 0);
            point_identity(
                &(struct point){pairing->benchmark->name,
                                .args = sweep_arguments(&pairing->sweep, place, &scratch)},
                &identity);
            struct hash hash = hash_bytes(identity.text, identity.length);
            if (names_add_bytes(&comparisons, &hash, sizeof hash) % campaign->shards ==
                campaign->shard - 1)
                pairing->sweep.permutations[kept++] = pairing->sweep.permutations[place];
        }
        pairing->sweep.count = kept;
        if (kept)
            campaign->pairings.items[pairings++] = *pairing;
    }
    campaign->pairings.count = pairings;
}

/* A device that is named for all benchmarks may be meant for the monitors of only some. */
static void warn_of_idle_devices(struct arena *arena, struct campaign *campaign)
{
    struct strings named = {0}, watched = {0};
    FOR_EACH (pairing, &campaign->pairings) {
        const struct settings *settings = &pairing->settings;
        struct monitor_request request = {.modes = settings->monitor, .devices = settings->devices};
        FOR_EACH (device, &request.devices)
            strings_add_once(arena, monitor_request_watches(&request, *device) ? &watched : &named,
                             *device);
    }
    FOR_EACH (device, &named)
        if (!strings_contain(&watched, *device))
            strings_add(arena, &campaign->warnings, monitor_idle_device_warning(arena, *device));
}

struct campaign *campaign_load(const struct invocation *invocation,
                               const struct campaign_flags *flags, struct error *error)
{
    struct arena *arena = invocation->arena;
    struct campaign *campaign = arena_new(arena, 1, sizeof *campaign);
    struct node *top = read_top(invocation, flags, campaign, error);
    char folder[PATH_MAX];
    if (!top || (flags->shard && !read_shard(arena, flags->shard, campaign, error)))
        return NULL;
    struct policy policy;
    if (!policy_read(arena, node_get(top, "gate"), &policy, error))
        return NULL;
    campaign->policy = policy.text;
    if (!record_check_keys(&flags->labels, error)) {
        error_write_before(error, "--label: ");
        return NULL;
    }
    /* A campaign from a pipe has no folder of its own. */
    bool has_folder = campaign->path && !text_after(campaign->path, "/dev/fd/") &&
                      !text_equal(campaign->path, "/dev/stdin") &&
                      !text_after(campaign->path, "/proc/");
    if (!realpath(has_folder ? path_folder(arena, campaign->path) : ".", folder)) {
        error_write_system(error, "cannot find the campaign's folder");
        return NULL;
    }
    campaign->folder = arena_text(arena, folder);
    campaign->description =
        node_get(top, "description") ? node_get(top, "description")->text : NULL;
    campaign->labels = flags->labels;
    strings_add_all(arena, &campaign->where, &flags->where);
    if (campaign->path && flags->benchmarks.count)
        strings_add(arena, &campaign->where, filter_text(arena, "benchmark", &flags->benchmarks));
    if (!pairings_read(arena, top, flags, campaign, error))
        return NULL;
    warn_of_idle_devices(arena, campaign);
    if (campaign->shards)
        keep_shard(campaign);
    FOR_EACH (pairing, &campaign->pairings) {
        pairing->first_point = campaign->point_count;
        campaign->point_count += pairing->sweep.count;
    }
    return campaign;
}
