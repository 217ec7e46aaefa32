#include "collect/plan/batch.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "collect/probe/machine.h"

static void add_names(const struct campaign *campaign, struct arena *arena, struct batch *batch)
{
    struct names targets = {0};
    for (size_t i = 0; i < campaign->pairings.count; i++) {
        const struct pairing *pairing = &campaign->pairings.items[i];
        if (i == 0 || pairing->benchmark != pairing[-1].benchmark)
            *list_add(arena, &batch->benchmarks) =
                (struct batch_benchmark){.name = pairing->benchmark->name,
                                         .description = pairing->benchmark->description,
                                         .primary = pairing->benchmark->primary};
        if (pairing->target && names_insert(&targets, pairing->target->name))
            *list_add(arena, &batch->targets) =
                (struct batch_target){pairing->target->name, pairing->target->color};
    }
    names_release(&targets);
}

static void add_commits(const struct campaign *campaign, struct arena *arena, struct batch *batch)
{
    const struct commits *lists[] = {&campaign->commits, &campaign->other_commits};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            *list_add(arena, &batch->commits) = lists[i]->items[j];
    if (campaign->newest_commit)
        pairs_set(arena, &batch->notes, NEWEST_COMMIT_NOTE, campaign->newest_commit);
    batch->commit_url = campaign->original ? campaign->source->url : NULL;
}

struct batch batch_describe(const struct plan *plan, const struct strings *words, const char *host,
                            uint64_t seed, struct arena *arena)
{
    const struct campaign *campaign = plan->campaign;
    const struct campaign *whole = campaign->original ? campaign->original : campaign;
    struct batch batch = {.id = record_new_id(arena),
                          .start = moment_now(),
                          .host = plan->goal.host,
                          .version = permbench_version,
                          .command = strings_shell_line(arena, words),
                          .campaign = campaign->text,
                          .policy = campaign->policy,
                          .seed = arena_format(arena, "%016" PRIx64, seed),
                          .labels = campaign->labels,
                          .where = campaign->where,
                          .fresh = plan->goal.fresh};
    if (batch.fresh)
        batch.points = campaign_grids(campaign, arena);
    pairs_set(arena, &batch.machine, "host", host);
    machine_describe(arena, campaign->folder, &batch.machine);
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder))
        pairs_set(arena, &batch.notes, FOLDER_NOTE, arena_text(arena, folder));
    if (campaign->description)
        pairs_set(arena, &batch.notes, "description", campaign->description);
    /* The policy holds for all benchmarks, also where some commits lack nothing. */
    add_names(campaign->commits.count || !campaign->point_count ? whole : campaign, arena, &batch);
    add_commits(campaign, arena, &batch);
    if (plan->goal.role == ROLE_TIMED)
        builds_record(plan->counts->builds, &batch);
    return batch;
}
