#include "store/commands.h"
#include "store/lib/base/names.h"
#include "store/lib/base/utf8.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/hdf5/writer.h"
#include "store/lib/system/message.h"
#include "store/transfer/selection.h"

struct exclude_flags {
    struct strings where;
    const char *why;
    bool undo, dry_run;
};

struct excluding {
    struct arena *arena;
    struct correction correction;
    uint64_t matched; /* runs, whether or not they are as they should be already */
    struct names points;
};

static bool check_flags(const struct exclude_flags *flags, struct error *error)
{
    if (flags->undo)
        return true;
    if (!flags->where.count)
        return error_set(error, "--where is missing; it says which runs to exclude, as in --where "
                                "batch=ID or --where date=2026-03-01");
    if (!flags->why || !flags->why[strspn(flags->why, " \t\n")])
        return error_set(error, "--why is missing or empty; reports show it as the reason");
    return true;
}

static bool choose_runs(struct excluding *excluding, struct store *store, const bool *passes,
                        struct error *error)
{
    struct scan *scan = scan_start(store, &(struct filters){0}, error);
    if (!scan)
        return false;
    struct scan_request request = {0};
    scan_request(scan, &request);
    for (const struct block *block; (block = scan_next(scan));) {
        for (size_t i = 0; i < block->count; i++) {
            const struct run_set *run_set = &scan_run_sets(scan)->items[block->run_set[i]];
            if (text_equal(run_set->excluded, REPLACED_REASON))
                continue;
            excluding->matched += passes[block->first + i];
            bool is_excluded = run_set->excluded != NULL;
            if (!passes[block->first + i] || is_excluded != excluding->correction.undo)
                continue;
            names_add_bytes(&excluding->points, &run_set->point_number, sizeof(uint32_t));
            strings_add(excluding->arena, &excluding->correction.runs,
                        store_run_id(store, block->first + i, excluding->arena));
        }
    }
    return scan_end(scan, error);
}

static bool find_runs(struct excluding *excluding, const char *path, const struct strings *where,
                      struct error *error)
{
    struct arena *arena = excluding->arena;
    struct record_selection selection = {0};
    if (!filters_parse(arena, where, &selection.where, error))
        return false;
    struct store *store = store_open(path, error);
    const bool *passes = NULL;
    if (store &&
        record_selection_check(arena, &selection, (struct filtered_stores){&store, 1}, error))
        passes = runs_mark_passing(store, &selection.where, &selection.drop, arena, error);
    bool done = passes && choose_runs(excluding, store, passes, error);
    store_close(store);
    if (done && !excluding->matched)
        return error_set(error, "no run of %s matches; `pb-report runs %s --details` lists them",
                         path, path);
    return done;
}

static void tell(const struct excluding *excluding, const char *path, bool dry_run)
{
    bool undo = excluding->correction.undo;
    size_t runs = excluding->correction.runs.count, points = excluding->points.count;
    uint64_t others = excluding->matched - runs;
    const char *done = dry_run ? "would be" : runs == 1 ? "is" : "are";
    SCOPED(strbuf) line = {0};
    strbuf_format(&line, "%zu run%s of %zu point%s %s %s %s", runs, plural(runs), points,
                  plural(points), done, undo ? "back in" : "excluded from", path);
    if (others && !undo)
        strbuf_format(&line, "; %ju more %s excluded already", (uintmax_t)others,
                      others == 1 ? "was" : "were");
    if (!runs && undo)
        message_note("none of those runs is excluded, so nothing changes");
    else
        message_note("%s", line.text);
}

static int exclude(const struct invocation *invocation, struct error *error)
{
    const struct exclude_flags *flags = invocation->settings;
    const char *path = invocation->operands.items[0];
    struct excluding excluding = {
        .arena = invocation->arena,
        .correction = {.time = moment_now(),
                       .undo = flags->undo,
                       .why = utf8_repaired(invocation->arena, flags->why)}};
    bool done = check_flags(flags, error) && find_runs(&excluding, path, &flags->where, error);
    if (done && excluding.correction.runs.count && !flags->dry_run) {
        struct record record = {.kind = RECORD_CORRECTION, .correction = excluding.correction};
        struct writer *writer = writer_open(path, NULL, error);
        done = writer && writer_add(writer, &record, error) == WRITE_ADDED;
        done = done && writer_commit(writer, error);
        writer_close(writer);
    }
    if (done) {
        tell(&excluding, path, flags->dry_run);
        spool_warn(path);
    }
    names_release(&excluding.points);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"where", 'w', FLAG_REPEATED, offsetof(struct exclude_flags, where), "KEY=VALUE",
     "the runs that pass all of these filters"},
    {"why", 0, FLAG_TEXT, offsetof(struct exclude_flags, why), "TEXT",
     "the reason, which is stored and which reports show"},
    {"undo", 0, FLAG_SWITCH, offsetof(struct exclude_flags, undo), NULL,
     "let these runs count again; without --where, all runs"},
    {"dry-run", 0, FLAG_SWITCH, offsetof(struct exclude_flags, dry_run), NULL,
     "say how many runs that would be, and change nothing"},
    {0},
};

const struct command exclude_command = {
    .name = "exclude",
    .summary = "take runs out of reports, without deleting them",
    .usage = "FILE --where FILTER... --why TEXT\nFILE [--where FILTER...] --undo",
    .description = "Takes the runs that match now out of every report, and out of the count that "
                   "a campaign resumes from. Later runs are not affected. The runs stay in the "
                   "file, and reports say how many are excluded, and why.",
    .examples = "pb-store exclude results.h5 --where 'start>=2026-03-01T13:00' --where "
                "'start<2026-03-01T18:00' --why 'a backup ran'\n"
                "pb-store exclude results.h5 --where date=2026-03-01 --undo",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct exclude_flags),
    .least_operands = 1,
    .most_operands = 1,
    .run = exclude,
};
