#include "collect/display/closing.h"

#include "collect/client/call.h"
#include "collect/process/interrupt.h"
#include "store/lib/record/filter.h"
#include "store/lib/system/message.h"

/* pb-report gives a digest of any long table. Past this, it need not read the runs to know. */
enum { SURELY_LONG_TABLE = 400 };

/* Of plain commands, one that is added later is shown beside the others. Else there are none. */
static struct strings compared_commands(const struct campaign *campaign, struct arena *arena)
{
    struct strings targets = {0};
    if (campaign->path || campaign->point_count != campaign->pairings.count)
        return targets;
    FOR_EACH (pairing, &campaign->pairings) {
        if (!pairing->target || strchr(pairing->target->name, '\\'))
            return (struct strings){0};
        strings_add_once(arena, &targets, pairing->target->name);
    }
    return targets;
}

void closing_print_table(const struct plan *plan, const char *store, const char *batch)
{
    struct arena *arena = plan->counts->arena;
    uint64_t points = 0;
    for (size_t point = 0; point < plan->campaign->point_count; point++)
        points += plan->counts->points[point].ran || !batch;
    if (!points || plan->campaign->pairings.items[0].benchmark->test ||
        plan->campaign->commits.count)
        return;
    struct error error;
    struct call call = {.program = "pb-report",
                        .request = "summary --winner",
                        .arguments = call_filters(arena, plan->campaign, plan->goal.host),
                        .store = store};
    if (points > SURELY_LONG_TABLE)
        strings_add(arena, &call.arguments, "--digest");
    struct strings targets = compared_commands(plan->campaign, arena);
    if (targets.count && points < plan->campaign->point_count)
        strings_add_format(arena, &call.arguments, "--where=%s",
                           filter_text(arena, "target", &targets));
    else if (batch)
        strings_add(arena, &call.arguments, arena_format(arena, "--points-of=%s", batch));
    if (call_run(&call, &error) != EXIT_DONE && !interrupt_signal())
        message_warning("the runs are stored, but their table failed: %s", error.message);
}

void failure_print(const char *subject, const struct failure *failure)
{
    struct strbuf text = {0};
    strbuf_format(&text, "%s: %s", subject, failure->reason ? failure->reason : "failed");
    if (failure->command)
        strbuf_format(&text, "\n    %s", failure->command);
    for (const char *line = failure->err_tail; line && *line;) {
        size_t length = strcspn(line, "\n");
        strbuf_format(&text, "\n    | %.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    message_error("%s", text.text);
    strbuf_release(&text);
}

size_t closing_list_failures(const struct plan *plan, bool resumable)
{
    struct arena arena = {0};
    SCOPED(names) unbuilt = {0};
    size_t failed = 0;
    for (size_t point = 0; point < plan->campaign->point_count; point++, arena_reset(&arena)) {
        const struct failure *failure = plan_failure(plan, point);
        const struct point_count *count = &plan->counts->points[point];
        if (!failure)
            continue;
        failed++;
        const struct pairing *pairing = campaign_pairing(plan->campaign, point);
        if (pairing_build_failure(pairing)) {
            if (names_insert(&unbuilt, pairing->tree->path))
                failure_print(pairing->tree->name, &pairing->tree->failure);
            continue;
        }
        struct strbuf subject = {0};
        struct point keys = campaign_point(plan->campaign, point, &arena);
        point_describe(&keys, &subject);
        strbuf_format(&subject, " failed in %u of %u run%s%s%s", count->failed,
                      count->ok + count->failed, plural(count->ok + count->failed),
                      count->ran ? "" : " of an earlier batch",
                      point_is_given_up(count) ? ", and was given up" : "");
        failure_print(strbuf_finish(&subject, &arena), failure);
    }
    if (failed && resumable && plan->goal.role == ROLE_TIMED)
        message_note("%zu point%s failed; once that is mended, --retry-failed makes up the runs",
                     failed, plural(failed));
    arena_release(&arena);
    return failed;
}

void closing_say_what_is_left(const struct plan *plan, bool budget_is_spent, bool resumable)
{
    const char *why = budget_is_spent ? "the budget is spent" : "stopped", *remedy = "";
    if (resumable && plan->goal.fresh)
        remedy = "; the same command without --fresh goes on";
    else if (resumable && plan->goal.more < 0)
        remedy = "; the same command goes on from here";
    if (plan->total)
        message_note("%s, with %ju run%s left%s", interrupt_signal() ? "interrupted" : why,
                     (uintmax_t)plan->total, plural(plan->total), remedy);
}
