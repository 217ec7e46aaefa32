#include "collect/plan/plan.h"

int64_t plan_runs_wanted(const struct plan *plan, size_t point)
{
    return plan->goal.runs > 0 ? plan->goal.runs
                               : campaign_pairing(plan->campaign, point)->settings.runs;
}

void plan_set_missing(struct plan *plan, size_t point, uint64_t missing)
{
    plan->total += missing - plan->missing[point];
    plan->missing[point] = (uint32_t)missing;
}

static int64_t runs_missing(const struct plan *plan, size_t point)
{
    const struct point_count *count = &plan->counts->points[point];
    const struct builds *builds = plan->counts->builds;
    if (campaign_pairing(plan->campaign, point)->settings.skip_reason)
        return !count->skipped && plan->goal.more != 0;
    /* One run records why the point cannot start. */
    if (builds_of(builds, point)->fault && !builds->lenient)
        return 1;
    if (point_is_given_up(count))
        return 0;
    if (plan->goal.more >= 0)
        return plan->goal.more - count->made;
    return plan_runs_wanted(plan, point) - count->ok -
           (plan->goal.retry_failed ? 0 : count->failed);
}

void plan_make_point(struct plan *plan, size_t point)
{
    int64_t missing = runs_missing(plan, point);
    plan_set_missing(plan, point, missing > 0 ? (uint64_t)missing : 0);
}

void plan_match_references(struct plan *plan)
{
    for (size_t i = 0; i < plan->campaign->pairings.count; i++) {
        const struct pairing *pairing = &plan->campaign->pairings.items[i];
        for (size_t place = 0; pairing->is_reference && place < pairing->sweep.count; place++) {
            size_t point = pairing->first_point + place;
            plan->counts->points[point].failures_in_a_row = 0;
            plan_set_missing(plan, point, plan->missing[point - pairing->sweep.count]);
        }
    }
}

void plan_make(struct plan *plan, struct counts *counts, struct goal goal)
{
    plan->campaign = counts->campaign;
    plan->counts = counts;
    plan->goal = goal;
    if (!plan->missing)
        plan->missing =
            arena_new(counts->arena, plan->campaign->point_count, sizeof *plan->missing);
    for (size_t point = 0; point < plan->campaign->point_count; point++)
        plan_make_point(plan, point);
}

void plan_enter_run(struct plan *plan, size_t point, const struct run *run, const char *err_tail)
{
    counts_enter_run(plan->counts, point, run, err_tail);
    bool is_given_up = point_is_given_up(&plan->counts->points[point]);
    plan_set_missing(plan, point, is_given_up ? 0 : plan->missing[point] - 1);
}

const struct failure *plan_failure(const struct plan *plan, size_t point)
{
    const struct point_count *count = &plan->counts->points[point];
    bool made_good = !count->failed_now && !count->failures_in_a_row &&
                     count->ok >= plan_runs_wanted(plan, point);
    return count->failure && !made_good ? &plan->counts->failures.items[count->failure - 1] : NULL;
}
