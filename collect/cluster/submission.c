#include "collect/cluster/submission.h"

#include "collect/cluster/shard_files.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

enum { DIGEST_LENGTH = 16 };

static const char *work_digest(struct arena *arena, const struct campaign *campaign)
{
    struct hasher hasher = {0};
    SCOPED(arena) scratch = {0};
    for (size_t number = 0; number < campaign->point_count; number++, arena_reset(&scratch)) {
        struct point point = campaign_point(campaign, number, &scratch);
        struct settings settings = campaign_fill(campaign, number, 0, &scratch);
        SCOPED(strbuf) identity = {0};
        point_identity(&point, &identity);
        hasher_add(&hasher, identity.text, identity.length);
        FOR_EACH (word, &settings.hooks[HOOK_SETUP].command.words)
            hasher_add_text(&hasher, *word);
    }
    return hash_text(arena, hasher_result(&hasher), DIGEST_LENGTH);
}

static const char *goal_text(struct arena *arena, const struct runner_flags *flags)
{
    if (flags->more >= 0)
        return arena_format(arena, "more %jd", (intmax_t)flags->more);
    return flags->fresh ? "fresh" : "missing";
}

bool submission_write(const struct request *request, const char *folder, struct error *error)
{
    SCOPED(arena) arena = {0};
    const struct campaign *campaign = request->campaign;
    const char *text =
        arena_format(&arena, "%s\n%s\n%s", work_digest(&arena, campaign),
                     goal_text(&arena, &request->flags), campaign->text ? campaign->text : "");
    return file_replace(path_join(&arena, folder, SUBMISSION_FILE), text, strlen(text), error);
}

struct likeness submission_compare(const struct request *request, const char *folder)
{
    SCOPED(arena) arena = {0};
    char *text = shard_files_text(&arena, folder, SUBMISSION_FILE);
    if (!*text)
        return (struct likeness){0};
    const char *work = strsep(&text, "\n");
    const char *goal = strsep(&text, "\n");
    return (struct likeness){.exists = true,
                             .same_work = text_equal(work, work_digest(&arena, request->campaign)),
                             .same_goal = text_equal(goal, goal_text(&arena, &request->flags)),
                             .same_text = text && text_equal(text, request->campaign->text)};
}
