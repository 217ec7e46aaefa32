/* Sorts the runs that pass some filters into run sets. */
#include "store/lib/hdf5/reader.h"

struct point_state {
    uint32_t chosen_before;         /* how many points of lower numbers pass the filters */
    uint32_t last_context, run_set; /* of its latest run; the context counts from 1 */
};

struct finder {
    struct store *store;
    const struct filters *filters;
    struct run_sets *run_sets;
    struct point_state *points; /* and one more */
    size_t point_count;
    struct names later_pairs; /* of a point and a context, for points that have several */
    LIST(uint32_t) later_run_sets;
};

static bool accepts_benchmark(const struct filters *filters, const char *name)
{
    FOR_EACH (filter, filters)
        if (text_equal(filter->key, "benchmark") && !filter_accepts(filter, name))
            return false;
    return true;
}

static bool accepts_point(struct finder *finder, const struct stored_benchmark *benchmark,
                          uint64_t number)
{
    if (finder->filters->count && !store_uses(finder->store, POINTS, number))
        return false;
    FOR_EACH (filter, finder->filters) {
        if (filter->subject != ABOUT_KEY ||
            (key_is_reserved(filter->key) && !text_equal(filter->key, "target")))
            continue;
        const struct stored_key *key = store_key(finder->store, benchmark, filter->key);
        if (key ? key->place == AS_ROW_KEY : filter->spares_others)
            continue;
        if (!filter_accepts(filter, point_get(store_point(finder->store, number), filter->key)))
            return false;
    }
    return true;
}

static bool accepts_context(const struct filters *filters, const struct run_set *run_set)
{
    FOR_EACH (filter, filters)
        if (TEXT_IS_ONE_OF(filter->key, "host", "build", "batch") &&
            !filter_accepts(filter, run_set_get(run_set, filter->key)))
            return false;
    return true;
}

static void choose_points(struct finder *finder, struct arena *arena)
{
    const struct catalogue *catalogue = &finder->store->catalogue;
    struct dataset *owners = store_dataset(finder->store, POINT_BENCHMARKS);
    bool *wanted = arena_new(arena, catalogue->benchmarks.count, sizeof *wanted);
    for (size_t i = 0; i < catalogue->benchmarks.count; i++)
        wanted[i] = accepts_benchmark(finder->filters, catalogue->benchmarks.items[i].name);
    /* A run brings at most one point, and so does each rename of it. */
    uint64_t most = catalogue->run_count * (catalogue->corrections.count + 1);
    finder->point_count = dataset_count(owners) <= most ? dataset_count(owners) : 0;
    finder->points = memory_new(finder->point_count + 1, sizeof *finder->points);
    for (size_t i = 0; i < finder->point_count && !owners->file->failed; i++) {
        uint64_t benchmark = dataset_number(owners, i);
        if (benchmark >= catalogue->benchmarks.count)
            hdf5_file_fault(owners->file, "a point has no benchmark");
        else
            finder->points[i + 1].chosen_before =
                finder->points[i].chosen_before +
                (wanted[benchmark] &&
                 accepts_point(finder, &catalogue->benchmarks.items[benchmark], i));
    }
}

static bool has_chosen(const struct finder *finder, uint64_t lowest, uint64_t highest)
{
    return finder->points[highest + 1].chosen_before > finder->points[lowest].chosen_before;
}

static uint32_t new_run_set(struct finder *finder, uint32_t point, uint32_t number)
{
    const struct context *context = store_context(finder->store, number);
    struct run_set run_set = {.point_number = point,
                              .role = context->role,
                              .host = context->host,
                              .build = context->build,
                              .batch = context->batch,
                              .rules = &context->rules,
                              .excluded = context->excluded,
                              .overlapped = context->overlapped};
    if (!accepts_context(finder->filters, &run_set))
        return NO_RUN_SET;
    run_set.point = store_point(finder->store, point);
    run_set.benchmark = store_benchmark(finder->store, run_set.point->benchmark);
    *list_add(NULL, finder->run_sets) = run_set;
    return (uint32_t)finder->run_sets->count - 1;
}

static uint32_t run_set_of(struct finder *finder, uint32_t point, uint32_t context)
{
    struct point_state *state = &finder->points[point];
    if (state->last_context == context + 1)
        return state->run_set;
    uint32_t left[] = {point, state->last_context - 1};
    if (state->last_context && names_insert_bytes(&finder->later_pairs, left, sizeof left))
        *list_add(NULL, &finder->later_run_sets) = state->run_set;
    size_t known = state->last_context
                       ? names_find_bytes(&finder->later_pairs, (uint32_t[]){point, context}, 8)
                       : NAME_ABSENT;
    state->run_set = known < finder->later_run_sets.count ? finder->later_run_sets.items[known]
                                                          : new_run_set(finder, point, context);
    state->last_context = context + 1;
    return state->run_set;
}

static void enter_run(struct finder *finder, struct run_set *run_set, uint64_t run)
{
    if (!run_set->run_count++) {
        run_set->first_run = (uint32_t)run;
        dataset_read(store_dataset(finder->store, RUNS_ROUND), run, 1, &run_set->first_round);
    }
    run_set->last_run = (uint32_t)run;
}

static void mark_amended(struct finder *finder, const struct block_span *span, const uint32_t *runs)
{
    const struct store *store = finder->store;
    for (size_t i = store_first_amendment(store, span->from.runs);
         i < store->amended.count && store->amended.items[i].run < span->to.runs; i++) {
        uint32_t run_set = runs[store->amended.items[i].run - span->from.runs];
        if (run_set < finder->run_sets->count)
            finder->run_sets->items[run_set].amended = true;
    }
}

static uint32_t *sort_block(struct finder *finder, const struct block_span *span,
                            uint32_t *contexts, struct arena *arena)
{
    struct hdf5_file *file = &finder->store->container->file;
    size_t count = span->to.runs - span->from.runs;
    uint32_t *runs = arena_new(arena, count, sizeof *runs);
    corrected_read(finder->store->container, RUNS_POINT, span->from.runs, count, runs);
    corrected_read(finder->store->container, RUNS_CONTEXT, span->from.runs, count, contexts);
    for (size_t i = 0; i < count && !file->failed; i++) {
        if (runs[i] < span->to.lowest_point || runs[i] > span->to.highest_point ||
            contexts[i] == UINT32_MAX) {
            hdf5_file_fault(file, "a run's point lies outside its block's range");
            break;
        }
        runs[i] = has_chosen(finder, runs[i], runs[i]) ? run_set_of(finder, runs[i], contexts[i])
                                                       : NO_RUN_SET;
        if (runs[i] < finder->run_sets->count)
            enter_run(finder, &finder->run_sets->items[runs[i]], span->from.runs + i);
    }
    mark_amended(finder, span, runs);
    return runs;
}

uint32_t **run_sets_find(struct store *store, const struct filters *filters, struct arena *arena,
                         struct run_sets *run_sets)
{
    struct finder finder = {store, filters, run_sets};
    uint32_t **blocks = arena_new(arena, store->blocks.count, sizeof *blocks);
    uint32_t *contexts = memory_resize(NULL, BLOCK_RUN_LIMIT, sizeof *contexts);
    choose_points(&finder, arena);
    for (size_t block = 1; block < store->blocks.count && !store->container->file.failed; block++) {
        struct block_span span = store_block(store, block);
        /* A block's range is that of the points that its runs were stored with. */
        if (span.from.runs < corrected_count(store->container, RUNS_POINT)) {
            span.to.lowest_point = 0;
            span.to.highest_point = finder.point_count - 1;
        }
        if (span.to.highest_point >= finder.point_count)
            hdf5_file_fault(&store->container->file, "a block names a point that does not exist");
        else if (has_chosen(&finder, span.to.lowest_point, span.to.highest_point))
            blocks[block] = sort_block(&finder, &span, contexts, arena);
    }
    free(contexts);
    free(finder.points);
    free(finder.later_run_sets.items);
    names_release(&finder.later_pairs);
    return blocks;
}

const char *run_set_get(const struct run_set *run_set, const char *key)
{
    return text_equal(key, "host")    ? run_set->host
           : text_equal(key, "build") ? run_set->build
           : text_equal(key, "batch") ? run_set->batch
                                      : point_get(run_set->point, key);
}
