/* A line for each run, and one for each of its rows, in stored order. */
#include <stdlib.h>

#include "report/view/keyed.h"
#include "report/view/view.h"
#include "store/lib/system/message.h"

/* The columns that may follow the metrics. */
enum detail {
    ID,
    START,
    HOST,
    BATCH,
    BUILD,
    REASON,
    COMMAND,
    ROUND,
    EXIT_CODE,
    SIGNAL,
    RUN,
    ROW,
    DETAIL_COUNT
};

static const char *const detail_names[DETAIL_COUNT] = {"id",        "start",  "host",    "batch",
                                                       "build",     "reason", "command", "round",
                                                       "exit_code", "signal", "run",     "row"};

/* The table is made from this as it is printed, so only one run is in memory at a time. */
struct listing {
    struct selection *selection;
    bool exact, shows[DETAIL_COUNT];
    struct strings keys;
    struct names metrics;
    struct arena run_arena;

    /* The selected runs lie from `first` up to `end`. Each has its group's place, from 1. */
    uint64_t first, end;
    uint32_t *group_of;

    /* The current line. */
    uint64_t next_run;
    const struct group *group;
    struct run run;
    size_t row; /* from 1; 0 is the run's own line */
};

static bool has_any(const struct names *wanted, const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (names_find(wanted, metrics->items[i].name) != NAME_ABSENT)
            return true;
    return false;
}

static const struct row *current_row(const struct listing *listing)
{
    return listing->row ? &listing->run.results.rows.items[listing->row - 1] : NULL;
}

static bool is_shown(const struct listing *listing)
{
    const struct run *run = &listing->run;
    const struct row *row = current_row(listing);
    bool tells = row ? has_any(&listing->metrics, &row->metrics)
                     : !run->results.rows.count || run->status != STATUS_OK ||
                           has_any(&listing->metrics, &run->results.metrics);
    return tells && selection_accepts_row(listing->selection, listing->group->benchmark,
                                          row ? &row->keys : &(struct pairs){0});
}

static void rewind_listing(struct listing *listing)
{
    listing->next_run = listing->first;
    listing->row = listing->run.results.rows.count = 0;
}

static void add_aliases(struct listing *listing, struct metrics *metrics)
{
    FOR_EACH (alias, &listing->selection->aliases) {
        const struct metric *meant =
            metrics_find(metrics, alias_resolve(listing->group->benchmark, alias->name));
        if (meant)
            metrics_set(&listing->run_arena, metrics, alias->name, meant->value);
    }
}

/* False at the end, and with `failed` after a fault. */
static bool next_line(struct listing *listing, bool *failed, struct error *error)
{
    do {
        if (listing->row++ < listing->run.results.rows.count)
            continue;
        while (listing->next_run < listing->end &&
               !listing->group_of[listing->next_run - listing->first])
            listing->next_run++;
        if (listing->next_run == listing->end)
            return false;
        listing->group = listing->selection->groups
                             .items[listing->group_of[listing->next_run - listing->first] - 1];
        listing->row = 0;
        arena_reset(&listing->run_arena);
        *failed = !store_read_run(listing->selection->store, listing->next_run++,
                                  WITH_AMENDMENTS | WITHOUT_MEANINGS, &listing->run_arena,
                                  &listing->run, error);
        if (*failed)
            return false;
        derive_run(&listing->selection->derivations, &listing->run_arena, &listing->run);
        add_aliases(listing, &listing->run.results.metrics);
        FOR_EACH (row, &listing->run.results.rows)
            add_aliases(listing, &row->metrics);
    } while (!is_shown(listing));
    return true;
}

static const struct meaning *meaning_of(const struct listing *listing, const char *metric)
{
    const struct derivation *derivation =
        derivations_find(&listing->selection->derivations, metric);
    const struct stored_metric *stored =
        store_metric(listing->selection->store, listing->group->benchmark,
                     selection_stored_name(listing->selection, listing->group->benchmark, metric));
    if (derivation)
        return &derivation->meaning;
    return stored ? &stored->meaning : NULL;
}

static struct cell cell_known(int32_t number)
{
    return number == NUMBER_UNKNOWN ? (struct cell){0} : cell_number(number);
}

static struct cell cell_detail(const struct listing *listing, enum detail detail,
                               struct arena *scratch)
{
    const struct specification *spec = listing->selection->spec;
    const struct run *run = &listing->run;
    switch (detail) {
    case ID:
        return cell_text(run->id);
    case START:
        return cell_text(start_key(run->start, arena_new(scratch, MOMENT_TEXT_SIZE, 1)));
    case HOST:
        return cell_text(run->host);
    case BATCH:
        return cell_text(print_name(spec, scratch, "batch", run->batch));
    case BUILD:
        return cell_text(print_name(spec, scratch, "build", run->build));
    case REASON:
        return cell_text(run->reason);
    case COMMAND:
        return cell_text(run->command);
    case ROUND:
        return cell_known(run->round);
    case EXIT_CODE:
        return cell_known(run->exit_code);
    case SIGNAL:
        return cell_known(run->signal);
    case RUN:
        return cell_number((double)listing->next_run);
    default:
        return listing->row ? cell_number((double)listing->row) : (struct cell){0};
    }
}

static void make_line(void *context, size_t index, struct arena *scratch, struct table_line *line)
{
    struct listing *listing = context;
    struct error error;
    bool failed;
    if (index == 0)
        rewind_listing(listing);
    /* Every run was read once already, so only the disk itself can fail now. */
    if (!next_line(listing, &failed, &error)) {
        message_error("%s", error.message);
        exit(EXIT_NOT_DONE);
    }

    const struct run *run = &listing->run;
    const struct row *row = current_row(listing);
    struct cell *cell = line->cells;
    for (size_t i = 0; i < listing->keys.count; i++) {
        const char *name = listing->keys.items[i], *value = pairs_get(&listing->group->keys, name);
        value = !value && row ? pairs_get(&row->keys, name) : value;
        *cell++ = cell_text(print_name(listing->selection->spec, scratch, name, value));
    }
    *cell++ = (struct cell){status_names[run->status],
                            .tone = run->status == STATUS_OK ? TONE_FAINT : TONE_BAD};

    const struct metrics *metrics = row ? &row->metrics : &run->results.metrics;
    for (size_t i = 0; i < metrics->count; i++) {
        const struct metric *metric = &metrics->items[i];
        size_t column = names_find(&listing->metrics, metric->name);
        if (column != NAME_ABSENT)
            cell[column] = listing->exact ? cell_number(metric->value)
                                          : cell_of_metric(scratch, metric->value,
                                                           meaning_of(listing, metric->name));
    }
    cell += listing->metrics.count;
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++)
        if (listing->shows[detail])
            *cell++ = cell_detail(listing, detail, scratch);
}

static void place_runs(struct listing *listing)
{
    const struct selection *selection = listing->selection;
    listing->first = store_catalogue(selection->store)->run_count;
    for (size_t i = 0; i < selection->groups.count; i++) {
        const struct group *group = selection->groups.items[i];
        if (group->runs.count && group->runs.items[0] < listing->first)
            listing->first = group->runs.items[0];
        if (group->runs.count && group->runs.items[group->runs.count - 1] >= listing->end)
            listing->end = group->runs.items[group->runs.count - 1] + UINT64_C(1);
    }
    listing->first = listing->first < listing->end ? listing->first : listing->end;
    listing->group_of = memory_new(listing->end - listing->first, sizeof *listing->group_of);
    for (size_t i = 0; i < selection->groups.count; i++)
        for (size_t j = 0; j < selection->groups.items[i]->runs.count; j++)
            listing->group_of[selection->groups.items[i]->runs.items[j] - listing->first] =
                (uint32_t)i + 1;
}

/* Counts the lines, and finds the columns that only some of them have. */
static bool survey(struct listing *listing, size_t *line_count, struct error *error)
{
    struct arena *arena = listing->selection->arena;
    bool failed = false;
    for (rewind_listing(listing); next_line(listing, &failed, error); ++*line_count) {
        const struct row *row = current_row(listing);
        listing->shows[REASON] |= !listing->exact && listing->run.reason;
        listing->shows[RUN] = listing->shows[ROW] |= listing->exact && row;
        for (size_t i = 0; row && i < row->keys.count; i++) {
            const char *name = row->keys.items[i].name;
            if (!strings_contain(&listing->keys, name) &&
                !strings_contain(&listing->selection->spec->scope.pool, name))
                strings_add(arena, &listing->keys, arena_text(arena, name));
        }
    }
    return !failed;
}

static void add_columns(const struct listing *listing, struct table *table)
{
    const struct selection *selection = listing->selection;
    struct strings columns = {0};
    strings_add(selection->arena, &columns, "status");
    for (size_t i = 0; i < selection->metrics.count; i++)
        strings_add(selection->arena, &columns,
                    text_equal(selection->metrics.items[i], "status")
                        ? "metric.status"
                        : selection->metrics.items[i]);
    add_exact_columns(selection->arena, table, &listing->keys, &columns);
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *name = detail_names[detail];
        /* The user's keys and metrics keep their names. */
        if (strings_contain(&listing->keys, name) || strings_contain(&columns, name))
            name = arena_format(selection->arena, "run.%s", name);
        if (listing->shows[detail])
            table_add_column(selection->arena, table, (struct column){.name = name});
    }
    for (size_t i = 0; i < table->columns.count; i++) {
        table->columns.items[i].is_key = i < listing->keys.count;
        table->columns.items[i].numeric =
            i > listing->keys.count && i <= listing->keys.count + selection->metrics.count;
    }
}

static void choose_details(struct listing *listing)
{
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *name = detail_names[detail];
        bool is_split_by = key_is_reserved(name) && strings_contain(&listing->keys, name);
        listing->shows[detail] = (listing->exact || detail <= COMMAND) && !is_split_by;
    }
}

bool view_runs(const struct result *result, struct tables *tables, struct error *error)
{
    struct selection *selection = result->selection;
    struct listing *listing = arena_new(selection->arena, 1, sizeof *listing);
    *listing = (struct listing){.selection = selection, .exact = selection->spec->table.exact};
    for (size_t i = 0; i < selection->keys.count; i++)
        if (selection->keys.items[i].kind != KEY_ROW)
            strings_add(selection->arena, &listing->keys, selection->keys.items[i].name);
    for (size_t i = 0; i < selection->metrics.count; i++)
        names_add(&listing->metrics, selection->metrics.items[i]);
    if (selection->spec->table.details)
        choose_details(listing);
    place_runs(listing);

    struct table *table = list_add(selection->arena, tables);
    *table = (struct table){.make_line = make_line, .context = listing};
    if (!survey(listing, &table->lines.count, error))
        return false;
    add_columns(listing, table);
    return true;
}
