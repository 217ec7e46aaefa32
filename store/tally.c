#include <errno.h>
#include <sys/stat.h>

#include "store/commands.h"
#include "store/lib/base/names.h"
#include "store/lib/exchange/tally.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/record/rules.h"
#include "store/lib/select/partners.h"
#include "store/lib/select/select.h"
#include "store/transfer/selection.h"

struct tally_flags {
    struct strings where, metrics;
    bool runs, benchmarks, commits;
    const char *reference;
};

struct count {
    struct tally_entry entry;
    const struct point *point;
    uint32_t point_number;
    uint64_t last_failure, timed, unpaired;
    bool *has_metric;
    const struct pairs *rules; /* of its first ok run */
    bool has_other_rules;      /* or may have, by an amendment */
};

struct counting {
    struct arena *arena;
    struct scan_request request; /* its first metric is wall_time */
    LIST(struct count) counts;
    const struct run_sets *run_sets;
    uint32_t *of_run_set;
};

static void make_counts(struct counting *counting, const struct store *store,
                        struct run_sets *run_sets, const struct tally_flags *flags)
{
    const uint32_t *unpaired =
        flags->reference ? partners_count_missing(run_sets, flags->reference, counting->arena)
                         : NULL;
    const struct standing *standings = standings_find(store, run_sets, false, counting->arena);
    SCOPED(names) seen = {0};
    SCOPED(strbuf) key = {0};
    counting->run_sets = run_sets;
    counting->of_run_set =
        arena_new(counting->arena, run_sets->count, sizeof *counting->of_run_set);
    for (size_t i = 0; i < run_sets->count; i++) {
        struct run_set *run_set = &run_sets->items[i];
        run_set->skipped = !select_counts(run_set, standings[i], FOR_RESUMING);
        run_set->skipped |= flags->commits && standings[i].other_build;
        counting->of_run_set[i] = NO_RUN_SET;
        if (run_set->skipped)
            continue;
        strbuf_set_length(&key, 0);
        strbuf_add_bytes(&key, &run_set->point_number, sizeof run_set->point_number);
        pair_pack(&key, run_set->build, run_set->host ? run_set->host : "");
        counting->of_run_set[i] = (uint32_t)names_add_bytes(&seen, key.text, key.length);
        if (counting->of_run_set[i] == counting->counts.count)
            *list_add(NULL, &counting->counts) =
                (struct count){{run_set->build, run_set->host},
                               run_set->point,
                               run_set->point_number,
                               .has_metric = arena_new(
                                   counting->arena, counting->request.metrics.count, sizeof(bool))};
        if (unpaired)
            counting->counts.items[counting->of_run_set[i]].unpaired += unpaired[i];
    }
}

static struct count *count_of(const struct counting *counting, const struct block *block,
                              size_t run)
{
    uint32_t at =
        block->run_set[run] == NO_RUN_SET ? NO_RUN_SET : counting->of_run_set[block->run_set[run]];
    return at < counting->counts.count ? &counting->counts.items[at] : NULL;
}

static void count_values(struct counting *counting, const struct block *block,
                         const struct block_columns *columns, bool of_rows)
{
    FOR_EACH (column, columns) {
        for (size_t j = 0; j < column->count; j++) {
            size_t run = of_rows ? block->rows.items[column->at[j]].run : column->at[j];
            struct count *count =
                block->status[run] == STATUS_OK ? count_of(counting, block, run) : NULL;
            if (count)
                count->has_metric[column->metric] = true;
            if (count && column->metric == 0 && !of_rows)
                count->entry.seconds +=
                    (column->values[j] - count->entry.seconds) / (double)++count->timed;
        }
    }
}

static void note_rules(struct count *count, const struct run_set *run_set)
{
    count->rules = count->rules ? count->rules : run_set->rules;
    count->has_other_rules |=
        run_set->amended || run_set->rules->count != count->rules->count ||
        (run_set->rules != count->rules && !pairs_include(run_set->rules, count->rules));
}

static void count_block(struct counting *counting, const struct block *block)
{
    for (size_t run = 0; run < block->count; run++) {
        struct count *count = count_of(counting, block, run);
        if (!count)
            continue;
        enum status status = block->status[run];
        count->entry.runs[status]++;
        count->entry.highest_round = MAX(count->entry.highest_round, block->round[run]);
        if (status == STATUS_OK) {
            count->entry.trailing_failures = 0;
            note_rules(count, &counting->run_sets->items[block->run_set[run]]);
        } else if (status != STATUS_SKIPPED) {
            count->entry.trailing_failures++;
            count->last_failure = block->first + run + 1;
        }
    }
    count_values(counting, block, &block->columns, false);
    count_values(counting, block, &block->row_columns, true);
}

static int by_last_failure(const void *left, const void *right)
{
    const struct count *a = left, *b = right;
    return COMPARE(a->last_failure, b->last_failure);
}

static void print_line(struct strbuf *line)
{
    fwrite(line->text, 1, line->length, stdout);
    strbuf_set_length(line, 0);
}

/* In the order of their failures, which is the fastest in which to read those. */
static bool print_counts(struct store *store, struct counting *counting, struct error *error)
{
    SCOPED(strbuf) line = {0};
    SCOPED(arena) scratch = {0};
    bool done = true;
    list_sort(&counting->counts, by_last_failure);
    for (size_t i = 0; done && i < counting->counts.count; i++, arena_reset(&scratch)) {
        struct count *count = &counting->counts.items[i];
        struct run failure = {0};
        done = !count->last_failure || store_read_run(store, count->last_failure - 1,
                                                      WITH_AMENDMENTS, &scratch, &failure, error);
        count->entry.runs[STATUS_OK] -= MIN(count->unpaired, count->entry.runs[STATUS_OK]);
        count->entry.reason = failure.reason;
        count->entry.command = failure.command;
        if (count->rules && count->rules->count && !count->has_other_rules)
            count->entry.rules = rules_digest(&scratch, count->rules);
        for (size_t metric = 1;
             count->entry.runs[STATUS_OK] && metric < counting->request.metrics.count; metric++)
            if (!count->has_metric[metric])
                strings_add(&scratch, &count->entry.lacking,
                            counting->request.metrics.items[metric]);
        tally_write_point(&(struct tally_point){*count->point, {&count->entry, 1, 1}}, &line);
        print_line(&line);
    }
    return done;
}

static void print_benchmarks(const struct catalogue *catalogue, struct arena *arena)
{
    SCOPED(strbuf) line = {0};
    FOR_EACH (stored, &catalogue->benchmarks) {
        struct tally_benchmark benchmark = {stored->name};
        FOR_EACH (metric, &stored->metrics)
            if (metric->places)
                *list_add(arena, &benchmark.meanings) = metric->meaning;
        FOR_EACH (key, &stored->keys)
            *list_add(arena, &benchmark.keys) =
                (struct pair){key->name, key_place_names[key->place]};
        tally_write_benchmark(&benchmark, &line);
        print_line(&line);
    }
}

static bool print_latest_batches(struct store *store, struct arena *arena, struct error *error)
{
    SCOPED(strbuf) line = {0};
    const struct catalogue *catalogue = store_catalogue(store);
    SCOPED(names) pairings = {0};
    bool done = true;
    for (size_t i = catalogue->batches.count; done && i-- > 0;) {
        struct batch batch = catalogue->batches.items[i];
        size_t before = pairings.count;
        FOR_EACH (build, &batch.builds) {
            point_identity(&(struct point){build->benchmark, build->target}, &line);
            names_add_bytes(&pairings, line.text, line.length);
            strbuf_set_length(&line, 0);
        }
        if (pairings.count > before && (done = store_read_batch(store, i, arena, &batch, error))) {
            batch_write(&batch, &line);
            print_line(&line);
        }
    }
    return done;
}

static void print_commits(const struct catalogue *catalogue)
{
    SCOPED(strbuf) line = {0};
    for (size_t i = 0; i < catalogue->batches.count; i++) {
        struct batch batch = batch_blank();
        batch.commits = catalogue->batches.items[i].commits;
        if (!batch.commits.count)
            continue;
        batch_write(&batch, &line);
        print_line(&line);
    }
}

static bool print_tally(struct store *store, const struct tally_flags *flags,
                        const struct filters *where, struct arena *arena, struct error *error)
{
    const struct strings *metrics = &flags->metrics;
    struct counting counting = {
        arena,
        {.metrics = STRINGS("wall_time"), .with_round = true, .with_rows = metrics->count > 0}};
    for (size_t i = 0; i < metrics->count; i++)
        if (!strings_contain(&counting.request.metrics, metrics->items[i]))
            strings_add(arena, &counting.request.metrics, metrics->items[i]);
    struct scan *scan = scan_start(store, where, error);
    if (!scan)
        return false;
    make_counts(&counting, store, scan_run_sets(scan), flags);
    scan_request(scan, &counting.request);
    for (const struct block *block; (block = scan_next(scan));)
        count_block(&counting, block);
    print_benchmarks(store_catalogue(store), arena);
    if (flags->commits)
        print_commits(store_catalogue(store));
    bool done = scan_end(scan, error) && print_latest_batches(store, arena, error) &&
                print_counts(store, &counting, error);
    free(counting.counts.items);
    return done;
}

/* pb-collect means its filters to the letter, and may name labels that no run has yet. */
static bool settle_filters(const struct invocation *invocation, struct store *store,
                           struct record_selection *selection, struct error *error)
{
    const struct tally_flags *flags = invocation->settings;
    struct filtered_stores stores = {.items = &store, .count = 1};
    if (invocation->has_caller)
        return true;
    if (!filters_settle(invocation->arena, &selection->where, stores, "--where", error))
        return false;
    FOR_EACH (filter, &selection->where)
        if (filter->subject != ABOUT_KEY && !flags->runs)
            return error_set(error,
                             "--where %s: whole points are counted; add --runs to choose runs",
                             filter->text);
    return true;
}

static int tally(const struct invocation *invocation, struct error *error)
{
    const struct tally_flags *flags = invocation->settings;
    const char *path = invocation->operands.items[0];
    struct stat facts;
    if (stat(path, &facts) != 0 ? errno == ENOENT : S_ISREG(facts.st_mode) && !facts.st_size)
        return EXIT_DONE;
    struct record_selection selection = {.amended = true, .purpose = FOR_RESUMING};
    if (!filters_parse(invocation->arena, &flags->where, &selection.where, error))
        return EXIT_NOT_DONE;
    struct store *store = store_open(path, error);
    bool done = store && settle_filters(invocation, store, &selection, error);
    if (done && flags->benchmarks)
        print_benchmarks(store_catalogue(store), invocation->arena);
    else if (done && flags->runs)
        done = records_print(store, selection, NULL, error);
    else if (done)
        done = print_tally(store, flags, &selection.where, invocation->arena, error);
    store_close(store);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"where", 'w', FLAG_REPEATED, offsetof(struct tally_flags, where), "KEY=VALUE",
     "only the points that pass this filter"},
    {"metric", 'm', FLAG_REPEATED, offsetof(struct tally_flags, metrics), "METRIC",
     "say which points lack this metric"},
    {"runs", 0, FLAG_SWITCH, offsetof(struct tally_flags, runs), NULL,
     "print the runs that count, in place of their counts"},
    {"benchmarks", 0, FLAG_SWITCH, offsetof(struct tally_flags, benchmarks), NULL,
     "print only each benchmark's keys and metrics"},
    {"commits", 0, FLAG_SWITCH, offsetof(struct tally_flags, commits), NULL,
     "also print the stored commits, and count only each point's latest build"},
    {"reference", 0, FLAG_TEXT, offsetof(struct tally_flags, reference), "HASH",
     "count only the runs that were made beside this commit"},
    {0},
};

const struct command tally_command = {
    .name = "tally",
    .summary = "count the runs of each point, for pb-collect",
    .usage = "FILE",
    .description = "Prints, as JSON Lines, what pb-collect needs to resume a campaign, and nothing "
                   "for a store that does not exist. The form is private to the two and may "
                   "change; scripts should use `list --format json` or `export`.",
    .examples = "pb-store tally results.h5 --where commit=3f9a",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct tally_flags),
    .least_operands = 1,
    .most_operands = 1,
    .run = tally,
};
