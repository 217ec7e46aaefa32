/* A line for each run, and one for each of its rows, in stored order. */
#include "report/view/keyed.h"
#include "report/view/view.h"
#include "store/lib/base/message.h"
#include "store/lib/base/names.h"

struct run_line {
    uint32_t run, row; /* the row counts from 1 */
    const struct group *group;
};

struct run_lines {
    LIST_OF(struct run_line);
};

/* The table is made from this as it is printed. */
struct listing {
    struct selection *selection;
    bool exact, has_reasons;
    struct strings keys, metrics;
    const struct strings *pooled;
    struct run_lines lines;
    uint64_t loaded; /* from 1 */
    struct run run;
};

/* A listing lasts as long as the program. */
static struct arena run_arena;

static bool load(struct listing *listing, uint64_t number, struct error *error)
{
    if (listing->loaded == number + 1)
        return true;
    arena_reset(&run_arena);
    listing->loaded = number + 1;
    if (!store_read_run(listing->selection->store, number, WITH_AMENDMENTS | WITHOUT_MEANINGS,
                        &run_arena, &listing->run, error))
        return false;
    derive_run(&listing->selection->derivations, &run_arena, &listing->run);
    return true;
}

static const char *unit_of(const struct listing *listing, const struct group *group,
                           const char *metric)
{
    const struct derivation *derivation =
        derivations_find(&listing->selection->derivations, metric);
    const struct stored_metric *stored =
        store_metric(listing->selection->store, group->benchmark, metric);
    return derivation ? derivation->meaning.unit : stored ? stored->meaning.unit : NULL;
}

static void make_line(const void *context, size_t index, struct arena *scratch,
                      struct table_line *line)
{
    struct listing *listing = (struct listing *)context;
    const struct run_line *at = &listing->lines.items[index];
    const struct run *run = &listing->run;
    struct error error;
    /* Every run was read once already, so only the disk itself can fail now. */
    if (!load(listing, at->run, &error)) {
        message_error("%s", error.message);
        exit(EXIT_NOT_DONE);
    }
    const struct row *row = at->row ? &run->results.rows.items[at->row - 1] : NULL;
    const struct metrics *metrics = row ? &row->metrics : &run->results.metrics;
    struct cell *cell = line->cells;
    for (size_t i = 0; i < listing->keys.count; i++) {
        const char *name = listing->keys.items[i], *value = pairs_get(&at->group->keys, name);
        value = !value && row ? pairs_get(&row->keys, name) : value;
        *cell++ = cell_text(listing->exact ? value : key_value_shown(scratch, name, value));
    }
    *cell++ = (struct cell){status_names[run->status],
                            .tone = run->status == STATUS_OK ? TONE_FAINT : TONE_BAD};
    for (size_t i = 0; i < listing->metrics.count; i++, cell++) {
        const char *name = listing->metrics.items[i];
        const struct metric *metric = i < metrics->count && text_equal(metrics->items[i].name, name)
                                          ? &metrics->items[i]
                                          : metrics_find(metrics, name);
        if (metric)
            *cell = listing->exact
                        ? cell_number(metric->value)
                        : cell_value(scratch, metric->value, unit_of(listing, at->group, name));
    }
    if (listing->has_reasons)
        *cell = cell_text(run->reason);
}

static bool has_any(const struct names *wanted, const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (names_find(wanted, metrics->items[i].name) != NAME_ABSENT)
            return true;
    return false;
}

static void add_lines(struct listing *listing, const struct names *wanted, struct run_line line)
{
    const struct selection *selection = listing->selection;
    const struct results *results = &listing->run.results;
    bool has_values = has_any(wanted, &results->metrics);
    if ((has_values || !results->rows.count || listing->run.status != STATUS_OK) &&
        selection_accepts_row(selection, line.group->benchmark, &(struct pairs){0}))
        *list_add(selection->arena, &listing->lines) = line;
    listing->has_reasons |= !listing->exact && listing->run.reason;
    for (line.row = 1; line.row <= results->rows.count; line.row++) {
        const struct row *row = &results->rows.items[line.row - 1];
        if (!has_any(wanted, &row->metrics) ||
            !selection_accepts_row(selection, line.group->benchmark, &row->keys))
            continue;
        *list_add(selection->arena, &listing->lines) = line;
        for (size_t i = 0; i < row->keys.count; i++)
            if (!strings_contain(&listing->keys, row->keys.items[i].name) &&
                !strings_contain(listing->pooled, row->keys.items[i].name))
                strings_add(selection->arena, &listing->keys,
                            arena_text(selection->arena, row->keys.items[i].name));
    }
}

static int by_run(const void *left, const void *right)
{
    uint32_t a = ((const struct run_line *)left)->run, b = ((const struct run_line *)right)->run;
    return (a > b) - (a < b);
}

bool view_runs(struct selection *selection, const struct strings *pooled, bool exact,
               struct tables *tables, struct error *error)
{
    struct arena *arena = selection->arena;
    struct listing *listing = arena_new(arena, 1, sizeof *listing);
    struct run_lines runs = {0};
    struct names wanted = {0};
    *listing = (struct listing){selection, exact, .metrics = selection->metrics, .pooled = pooled};
    for (size_t i = 0; i < selection->keys.count; i++)
        if (selection->keys.items[i].kind != KEY_ROW)
            strings_add(arena, &listing->keys, selection->keys.items[i].name);
    for (size_t i = 0; i < selection->metrics.count; i++)
        names_add(&wanted, selection->metrics.items[i]);
    for (size_t i = 0; i < selection->groups.count; i++)
        for (size_t j = 0; j < selection->groups.items[i]->runs.count; j++)
            *list_add(NULL, &runs) = (struct run_line){selection->groups.items[i]->runs.items[j], 0,
                                                       selection->groups.items[i]};
    if (runs.count)
        qsort(runs.items, runs.count, sizeof *runs.items, by_run);
    bool done = true;
    for (size_t i = 0; done && i < runs.count; i++)
        if ((done = load(listing, runs.items[i].run, error)))
            add_lines(listing, &wanted, runs.items[i]);
    free(runs.items);
    names_release(&wanted);

    struct table *table = list_add(arena, tables);
    struct strings columns = {0};
    strings_add(arena, &columns, "status");
    for (size_t i = 0; i < listing->metrics.count; i++)
        strings_add(arena, &columns,
                    text_equal(listing->metrics.items[i], "status") ? "metric.status"
                                                                    : listing->metrics.items[i]);
    if (listing->has_reasons)
        strings_add(arena, &columns, "reason");
    add_exact_columns(arena, table, &listing->keys, &columns);
    for (size_t i = 0; i < table->columns.count; i++) {
        table->columns.items[i].is_key = i < listing->keys.count;
        table->columns.items[i].numeric =
            i > listing->keys.count && i <= listing->keys.count + listing->metrics.count;
    }
    table->lines.count = listing->lines.count;
    table->make_line = make_line;
    table->context = listing;
    return done;
}
