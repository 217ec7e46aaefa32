#include "collect/run/closing.h"

#include "collect/run/hooks.h"
#include "collect/run/interrupt.h"
#include "collect/run/resume.h"
#include "collect/run/sibling.h"
#include "collect/run/trial.h"
#include "store/lib/base/message.h"

enum { TABLE_POINTS_LIMIT = 400, FAULTS_SHOWN = 5 };

struct extent {
    uint64_t points, warm_ups, stored, ran;
};

static struct extent extent_of(const struct state *state)
{
    struct extent extent = {0};
    for (size_t point = 0; point < state->campaign->point_count; point++) {
        const struct standing *standing = &state->plan.points[point];
        const struct settings *settings = &campaign_pairing(state->campaign, point)->settings;
        extent.points += standing->missing > 0;
        extent.warm_ups +=
            standing->missing && !settings->skip_reason && state->request->role == ROLE_TIMED
                ? (uint64_t)settings->warmup
                : 0;
        extent.stored += standing->ok + standing->failed;
        extent.ran += standing->ran;
    }
    return extent;
}

static const char *describe_extent(const struct state *state)
{
    struct extent extent = extent_of(state);
    struct strbuf text = {0};
    strbuf_format(&text, "%ju run%s of %ju point%s", (uintmax_t)state->plan.missing,
                  plural(state->plan.missing), (uintmax_t)extent.points, plural(extent.points));
    if (extent.warm_ups)
        strbuf_format(&text, ", after %ju warm-up%s", (uintmax_t)extent.warm_ups,
                      plural(extent.warm_ups));
    if (extent.stored)
        strbuf_format(&text, "; %ju stored already", (uintmax_t)extent.stored);
    return strbuf_finish(&text, state->arena);
}

bool closing_print_commands(struct state *state)
{
    struct arena arena = {0};
    struct strings faults = {0};
    bool done = true;
    for (size_t point = 0; done && point < state->campaign->point_count && !interrupt_signal();
         point++, arena_reset(&arena)) {
        const char *fault = builds_of(&state->builds, point)->fault;
        struct trial trial;
        if (!state->plan.points[point].missing ||
            !(done = trial_prepare(state, point, state->plan.points[point].last_round + 1, &arena,
                                   &trial)) ||
            trial.settings.skip_reason)
            continue;
        if (trial.jobs.server.words.count)
            printf("%s &\n", job_command_line(&arena, &trial.jobs.server));
        puts(job_command_line(&arena, &trial.jobs.command));
        if (fault && !trial.settings.hooks[HOOK_SETUP].command.words.count &&
            faults.count < FAULTS_SHOWN && !strings_contain(&faults, fault))
            strings_add(state->arena, &faults, fault);
    }
    printf("# %s\n", describe_extent(state));
    for (size_t i = 0; i < faults.count; i++)
        message_warning("%s", faults.items[i]);
    arena_release(&arena);
    return done;
}

void closing_announce(const struct state *state)
{
    uint64_t stored = extent_of(state).stored;
    if (state->flags->quiet)
        return;
    if (state->plan.missing)
        message_note("%s", describe_extent(state));
    else if (!state->campaign->point_count)
        message_note("nothing to do: this shard has no points");
    else if (state->flags->precision <= 0)
        message_note("nothing to do: %s has the %ju run%s already. --more N adds runs, --fresh "
                     "measures anew, and `pb-report %s` shows them",
                     state->flags->store, (uintmax_t)stored, plural(stored), state->flags->store);
}

static void print_table(struct state *state, uint64_t points)
{
    struct strings words = {0};
    struct error error;
    if (state->campaign->pairings.items[0].benchmark->test)
        return;
    if (points > TABLE_POINTS_LIMIT) {
        message_note("the table of %ju points is too long to show; `pb-report %s` prints it",
                     (uintmax_t)points, state->flags->store);
        return;
    }
    text_split(state->arena, "summary --winner", ' ', &words);
    resume_add_filters(state->arena, state->campaign, &words);
    if (!state->request->delegate)
        strings_add(state->arena, &words,
                    arena_format(state->arena, "--points-of=%s", state->batch.id));
    if (state->plan.goal.host)
        strings_add(state->arena, &words,
                    arena_format(state->arena, "--where=host=%s", state->plan.goal.host));
    strings_add(state->arena, &words, "--");
    strings_add(state->arena, &words, state->flags->store);
    if (sibling_run(state->arena, "pb-report", &words, &(struct child){.in = {STREAM_DISCARD}},
                    NULL, &error) == EXIT_NOT_DONE)
        message_warning("the runs are stored, but their table failed: %s", error.message);
}

static size_t list_failures(const struct state *state)
{
    struct arena arena = {0};
    size_t count = 0;
    for (size_t point = 0; point < state->campaign->point_count; point++, arena_reset(&arena)) {
        const struct failure *failure = plan_failure(&state->plan, point);
        const struct standing *standing = &state->plan.points[point];
        if (!failure)
            continue;
        struct strbuf subject = {0};
        struct point keys = campaign_point(state->campaign, point, &arena);
        point_describe(&keys, &subject);
        strbuf_format(&subject, " failed in %u of %u run%s%s%s", standing->failed,
                      standing->ok + standing->failed, plural(standing->ok + standing->failed),
                      standing->ran ? "" : " of an earlier batch",
                      standing->failures_in_a_row >= FAILURES_IN_A_ROW_LIMIT ? ", and was given up"
                                                                             : "");
        failure_print(strbuf_finish(&subject, &arena), failure);
        count++;
    }
    if (count && state->request->role == ROLE_TIMED && !text_equal(state->flags->store, "-"))
        message_note("%zu point%s failed; once that is mended, --retry-failed makes up the runs",
                     count, plural(count));
    arena_release(&arena);
    return count;
}

int closing_report(struct state *state)
{
    const struct runner_flags *flags = state->flags;
    uint64_t ran = state->request->delegate ? state->campaign->point_count : extent_of(state).ran;
    const char *changed = contents_changed(&state->builds.contents);
    message_status(NULL);
    if (ran && !flags->quiet && !interrupt_signal() && state->request->role == ROLE_TIMED &&
        !text_equal(flags->store, "-"))
        print_table(state, ran);
    if (changed && ran)
        message_warning("%s changed during the campaign, so runs of two builds may be stored as "
                        "one; --fresh measures anew",
                        changed);
    size_t failed = list_failures(state);
    if (state->plan.missing)
        message_note("%s, with %ju run%s left%s",
                     interrupt_signal()                   ? "interrupted"
                     : clock_seconds() >= state->deadline ? "the budget is spent"
                                                          : "stopped",
                     (uintmax_t)state->plan.missing, plural(state->plan.missing),
                     text_equal(flags->store, "-") ? ""
                     : flags->fresh                ? "; the same command without --fresh goes on"
                     : flags->more >= 0            ? ""
                                                   : "; the same command goes on from here");
    if (interrupt_signal())
        return EXIT_SIGNALLED + interrupt_signal();
    return failed || state->closing_failed || (state->request->delegate && state->plan.missing)
               ? EXIT_BAD_NEWS
               : EXIT_DONE;
}
