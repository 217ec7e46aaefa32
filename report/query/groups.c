/* Sorts the chosen runs, and their rows, into groups, and their values into samples. */
#include "report/query/gathering.h"
#include "report/stats/order.h"
#include "store/lib/base/hash.h"
#include "store/lib/hdf5/offer.h"

/* A group, with what is needed only while it is being filled. */
struct filling {
    struct group group;
    size_t expected_runs;
    size_t column; /* the one being read, from 1, and its sample */
    struct sample *sample;
    size_t next_sample; /* where the next column's is likely to be */
};

struct repeat {
    struct sample *sample;
    double value;
};

struct grouping {
    struct gathering *gathering;
    struct arena *arena, scratch;
    bool shows_role, by_run; /* the second: runs of one cohort may differ in their group */
    struct names identities; /* in the order of the gathering's groups */
    struct strbuf identity;
    struct filling **of_cohort;
    struct names
        shortcuts; /* from a cohort and a run's own keys, or a group and a row's, to a group */
    struct {
        LIST_OF(struct filling *);
    } targets;
    struct names members; /* a group with one of its hosts or batches */
    size_t column;
    struct {
        LIST_OF(struct repeat);
    } repeats;
    bool failed;
};

static void add_key(struct grouping *grouping, struct pairs *keys, const char *name,
                    const char *value)
{
    if (value && !strings_contain(&grouping->gathering->query->flags.pool, name))
        *list_add(&grouping->scratch, keys) = (struct pair){name, value};
}

static struct filling *group_with(struct grouping *grouping, const struct pairs *keys,
                                  enum role role, const struct filling *parent)
{
    struct gathering *gathering = grouping->gathering;
    strbuf_set_length(&grouping->identity, 0);
    strbuf_add_bytes(&grouping->identity, (char[]){(char)role, parent != NULL}, 2);
    keys_identity(keys, &grouping->identity);
    size_t at =
        names_add_bytes(&grouping->identities, grouping->identity.text, grouping->identity.length);
    if (at == gathering->groups.count) {
        struct filling *filling = arena_new(grouping->arena, 1, sizeof *filling);
        struct pair *items = arena_new(grouping->arena, keys->count, sizeof *items);
        for (size_t i = 0; i < keys->count; i++)
            items[i] = keys->items[i];
        filling->group = (struct group){
            {items, keys->count, keys->count}, role, parent ? parent->group.benchmark : NULL,
            parent ? &parent->group : NULL,    at,   .first_start = MOMENT_UNKNOWN,
            .last_start = MOMENT_UNKNOWN};
        filling->expected_runs = parent ? parent->expected_runs : 0;
        *list_add(grouping->arena, &gathering->groups) = &filling->group;
    }
    return (struct filling *)gathering->groups.items[at];
}

static void add_member(struct grouping *grouping, struct strings *members, const char *name)
{
    if (!name || (members->count && text_equal(members->items[members->count - 1], name)))
        return;
    if (members->count) {
        size_t before = grouping->members.count;
        strbuf_set_length(&grouping->identity, 0);
        strbuf_add_bytes(&grouping->identity, &members, sizeof members);
        strbuf_add(&grouping->identity, name);
        if (text_equal(members->items[0], name) ||
            names_add_bytes(&grouping->members, grouping->identity.text,
                            grouping->identity.length) < before)
            return;
    }
    strings_add(grouping->arena, members, name);
}

static struct filling *group_of_cohort(struct grouping *grouping, const struct cohort *cohort,
                                       const char *round, const char *date)
{
    const struct strings *by = &grouping->gathering->query->flags.by;
    const struct point *point = cohort->point;
    struct pairs keys = {0};
    add_key(grouping, &keys, "benchmark", point->benchmark);
    add_key(grouping, &keys, "target", point->target);
    for (size_t i = 0; i < point->args.count + point->labels.count; i++) {
        const struct pair *key = i < point->args.count
                                     ? &point->args.items[i]
                                     : &point->labels.items[i - point->args.count];
        add_key(grouping, &keys, key->name, key->value);
    }
    for (size_t i = 0; i < by->count; i++)
        if (key_is_reserved(by->items[i]) && !pairs_get(&keys, by->items[i]))
            add_key(grouping, &keys, by->items[i],
                    text_equal(by->items[i], "round")  ? round
                    : text_equal(by->items[i], "date") ? date
                                                       : cohort_get(cohort, by->items[i]));
    if (grouping->shows_role) {
        const char *name = pairs_get(&keys, "role") ? "run_role" : "role";
        *list_add(&grouping->scratch, &keys) = (struct pair){name, role_names[cohort->role]};
    }
    struct filling *filling = group_with(grouping, &keys, cohort->role, NULL);
    filling->group.benchmark =
        filling->group.benchmark ? filling->group.benchmark : cohort->benchmark;
    add_member(grouping, &filling->group.hosts, cohort->host);
    add_member(grouping, &filling->group.batches, cohort->batch);
    return filling;
}

/* Where the shortcut leads. `is_new` says that the caller must fill that in. */
static struct filling **shortcut(struct grouping *grouping, uint64_t from, uint64_t by,
                                 uint64_t and_by, bool *is_new)
{
    size_t at =
        names_add_bytes(&grouping->shortcuts, (uint64_t[]){from, by, and_by}, 3 * sizeof(uint64_t));
    *is_new = at == grouping->targets.count;
    return *is_new ? list_add(NULL, &grouping->targets) : &grouping->targets.items[at];
}

static struct filling *group_of_run(struct grouping *grouping, const struct block *block,
                                    size_t run)
{
    const struct gathering *gathering = grouping->gathering;
    uint32_t cohort = block->cohort[run];
    if (cohort == NO_COHORT || !grouping->by_run)
        return cohort == NO_COHORT ? NULL : grouping->of_cohort[cohort];
    char round_text[MOMENT_TEXT_SIZE], date_text[MOMENT_TEXT_SIZE];
    const char *round = round_key(block->round[run], round_text),
               *date = date_key(block->start[run], date_text);
    bool passes = !gathering->cohorts->items[cohort].skipped;
    for (size_t i = 0; passes && i < gathering->filters.count; i++) {
        const struct filter *filter = &gathering->filters.items[i];
        passes = text_equal(filter->key, "round")
                     ? filter_accepts(filter, round)
                     : !text_equal(filter->key, "date") || filter_accepts(filter, date);
    }
    if (!passes)
        return NULL;
    bool is_new, by_round = strings_contain(&gathering->query->flags.by, "round");
    struct filling **found = shortcut(grouping, cohort, by_round ? (uint32_t)block->round[run] : 0,
                                      date ? hash_bytes(date, DATE_LENGTH).low : 0, &is_new);
    if (is_new)
        *found = group_of_cohort(grouping, &gathering->cohorts->items[cohort],
                                 by_round ? arena_text(grouping->arena, round) : NULL,
                                 arena_text(grouping->arena, date));
    return *found;
}

static struct filling *group_of_row(struct grouping *grouping, const struct filling *parent,
                                    const struct stored_benchmark *benchmark,
                                    const struct pairs *row_keys)
{
    bool is_new;
    struct filling **found =
        shortcut(grouping, (uintptr_t)parent, (uintptr_t)row_keys, (uintptr_t)benchmark, &is_new);
    if (is_new && selection_accepts_row(grouping->gathering->selection, benchmark, row_keys)) {
        struct pairs keys = parent->group.keys;
        for (size_t i = 0; i < benchmark->keys.count; i++)
            if (benchmark->keys.items[i].place == AS_ROW_KEY)
                add_key(grouping, &keys, benchmark->keys.items[i].name,
                        pairs_get(row_keys, benchmark->keys.items[i].name));
        *found = group_with(grouping, &keys, parent->group.role, parent);
    }
    return *found;
}

static const struct stored_benchmark *benchmark_of(const struct grouping *grouping,
                                                   const struct block *block, size_t run)
{
    return grouping->gathering->cohorts->items[block->cohort[run]].benchmark;
}

static struct sample *find_sample(struct grouping *grouping, struct filling *filling,
                                  const struct stored_benchmark *benchmark, size_t metric)
{
    struct group *group = &filling->group;
    for (size_t tried = 0, at = filling->next_sample; tried < group->samples.count; tried++, at++) {
        at = at < group->samples.count ? at : 0;
        if (group->samples.items[at].metric == metric) {
            filling->next_sample = at + 1;
            return &group->samples.items[at];
        }
    }
    const struct meaning *meaning =
        metric_wanted(grouping->gathering, benchmark, metric, group->parent ? IN_ROWS : IN_RUNS);
    if (!meaning)
        return NULL;
    if (!group->samples.items) {
        size_t most = grouping->gathering->selection->metrics.count,
               own = benchmark->metrics.count + grouping->gathering->selection->derivations.count;
        group->samples.capacity = own < most && !group->parent ? own
                                  : most < 4                   ? most
                                  : group->parent              ? 4
                                                               : most;
        group->samples.items =
            arena_new(grouping->arena, group->samples.capacity, sizeof *group->samples.items);
    }
    struct sample *sample = list_add(grouping->arena, &group->samples);
    *sample = (struct sample){meaning, .metric = metric, .last_run = UINT32_MAX};
    return sample;
}

/* Benchmarks that are pooled must agree on the metric. */
static struct sample *sample_of_pooled(struct grouping *grouping, struct filling *filling,
                                       const struct stored_benchmark *benchmark, size_t metric)
{
    const struct meaning *meaning = metric_wanted(grouping->gathering, benchmark, metric,
                                                  filling->group.parent ? IN_ROWS : IN_RUNS);
    struct sample *sample = meaning ? find_sample(grouping, filling, benchmark, metric) : NULL;
    if (sample && !text_equal(sample->meaning->unit, meaning->unit)) {
        grouping->failed = true;
        error_write(grouping->gathering->error,
                    "--pool benchmark: \"%s\" has another unit in \"%s\" than in the others; leave "
                    "one out with --where",
                    meaning->metric, benchmark->name);
    }
    filling->column = 0;
    return sample;
}

static void make_room(struct grouping *grouping, struct sample *sample, size_t expected)
{
    size_t capacity = sample->count < expected ? expected : sample->count * 2 + 2;
    double *values = arena_new(grouping->arena, capacity, sizeof *values);
    uint32_t *runs = grouping->gathering->query->keep_runs
                         ? arena_new(grouping->arena, capacity, sizeof *runs)
                         : NULL;
    if (sample->count)
        memcpy(values, sample->values, sample->count * sizeof *values);
    if (sample->count && runs)
        memcpy(runs, sample->runs, sample->count * sizeof *runs);
    sample->values = values;
    sample->runs = runs;
    sample->capacity = capacity;
}

static int by_sample(const void *left, const void *right)
{
    const struct repeat *a = left, *b = right;
    return (a->sample > b->sample) - (a->sample < b->sample);
}

/* Rows with equal keys in one run count as their median. The first of them is in the sample
 * already. */
static void settle_repeats(struct grouping *grouping)
{
    struct repeat *repeats = grouping->repeats.items;
    size_t count = grouping->repeats.count;
    double *values = memory_new(count + 1, sizeof *values);
    qsort(repeats, count, sizeof *repeats, by_sample);
    for (size_t first = 0, end; first < count; first = end) {
        double *kept = &repeats[first].sample->values[repeats[first].sample->count - 1];
        for (end = first; end < count && repeats[end].sample == repeats[first].sample; end++)
            values[end - first] = repeats[end].value;
        values[end - first] = *kept;
        *kept = order_median(values, end - first + 1);
    }
    free(values);
    grouping->repeats.count = 0;
}

/* `owners` has the group of each run or row whose values count. */
static void read_column(struct grouping *grouping, const struct block *block,
                        const struct block_column *column, struct filling *const *owners,
                        bool of_rows)
{
    bool pools_benchmarks = strings_contain(&grouping->gathering->query->flags.pool, "benchmark");
    size_t previous = 0, stamp = ++grouping->column;
    for (size_t i = 0; i < column->count; i++) {
        struct filling *filling = owners[column->at[i]];
        size_t run = of_rows ? block->rows.items[column->at[i]].run : column->at[i];
        if (grouping->repeats.count && run != previous)
            settle_repeats(grouping);
        previous = run;
        if (!filling)
            continue;
        if (filling->column != stamp) {
            filling->column = stamp;
            filling->sample = (pools_benchmarks ? sample_of_pooled : find_sample)(
                grouping, filling, benchmark_of(grouping, block, run), column->metric);
        }
        struct sample *sample = filling->sample;
        if (!sample)
            continue;
        if (sample->last_run == block->first + run) {
            *list_add(NULL, &grouping->repeats) = (struct repeat){sample, column->values[i]};
            continue;
        }
        if (sample->count == sample->capacity)
            make_room(grouping, sample,
                      of_rows && filling->expected_runs > 64 ? 0 : filling->expected_runs);
        sample->last_run = (uint32_t)(block->first + run);
        if (sample->runs)
            sample->runs[sample->count] = sample->last_run;
        sample->values[sample->count++] = column->values[i];
    }
    if (grouping->repeats.count)
        settle_repeats(grouping);
}

static void count_run(struct grouping *grouping, struct group *group, const struct block *block,
                      size_t run)
{
    enum status status = block->status[run];
    ++*(status == STATUS_OK        ? &group->ok
        : status == STATUS_SKIPPED ? &group->skipped
                                   : &group->failed);
    if (grouping->gathering->query->keep_runs)
        *list_add(grouping->arena, &group->runs) = (uint32_t)(block->first + run);
    int64_t start = block->start ? block->start[run] : MOMENT_UNKNOWN;
    if (start != MOMENT_UNKNOWN &&
        (group->first_start == MOMENT_UNKNOWN || start < group->first_start))
        group->first_start = start;
    group->last_start = start > group->last_start ? start : group->last_start;
}

static void read_block(struct grouping *grouping, const struct block *block)
{
    struct gathering *gathering = grouping->gathering;
    struct filling **runs = arena_new(&grouping->scratch, block->count, sizeof *runs),
                   **rows = arena_new(&grouping->scratch, block->rows.count, sizeof *rows);
    for (size_t run = 0; run < block->count; run++) {
        struct filling *filling = group_of_run(grouping, block, run);
        if (filling)
            count_run(grouping, &filling->group, block, run);
        runs[run] = block->status[run] == STATUS_OK ? filling : NULL;
    }
    for (size_t row = 0; row < block->rows.count; row++) {
        uint32_t run = block->rows.items[row].run;
        rows[row] = runs[run]
                        ? group_of_row(grouping, runs[run], benchmark_of(grouping, block, run),
                                       block->rows.items[row].keys)
                        : NULL;
    }
    struct derived_block all = {block->columns, block->row_columns};
    if (!gathering->query->without_values)
        all = derive_block(&gathering->selection->derivations, &gathering->request,
                           gathering->cohorts, block, &grouping->scratch);
    for (size_t i = 0; i < all.columns.count; i++)
        read_column(grouping, block, &all.columns.items[i], runs, false);
    for (size_t i = 0; i < all.row_columns.count; i++)
        read_column(grouping, block, &all.row_columns.items[i], rows, true);
}

bool groups_gather(struct gathering *gathering, struct scan *scan)
{
    const struct cohorts *cohorts = gathering->cohorts;
    const struct strings *by = &gathering->query->flags.by;
    struct grouping grouping = {
        gathering, gathering->arena, .shows_role = strings_contain(by, "role"),
        .by_run = strings_contain(by, "round") || strings_contain(by, "date")};
    for (size_t i = 0; i < gathering->filters.count; i++)
        grouping.by_run |= text_equal(gathering->filters.items[i].key, "round") ||
                           text_equal(gathering->filters.items[i].key, "date");
    for (size_t i = 0; i < cohorts->count; i++)
        grouping.shows_role |= !cohorts->items[i].skipped && cohorts->items[i].role != ROLE_TIMED;
    grouping.of_cohort = memory_new(cohorts->count, sizeof *grouping.of_cohort);
    for (size_t i = 0; !grouping.by_run && i < cohorts->count;
         i++, arena_reset(&grouping.scratch)) {
        if (cohorts->items[i].skipped)
            continue;
        grouping.of_cohort[i] = group_of_cohort(&grouping, &cohorts->items[i], NULL, NULL);
        grouping.of_cohort[i]->expected_runs += cohorts->items[i].run_count;
    }
    gathering->request.with_rows = true;
    gathering->request.with_start = grouping.by_run || gathering->query->with_times;
    gathering->request.with_round = grouping.by_run || gathering->selection->derivations.count;
    scan_request(scan, &gathering->request);
    for (const struct block *block; !grouping.failed && (block = scan_next(scan));
         arena_reset(&grouping.scratch))
        read_block(&grouping, block);
    free(grouping.of_cohort);
    free(grouping.targets.items);
    free(grouping.repeats.items);
    names_release(&grouping.identities);
    names_release(&grouping.shortcuts);
    names_release(&grouping.members);
    strbuf_release(&grouping.identity);
    arena_release(&grouping.scratch);
    return !grouping.failed;
}
