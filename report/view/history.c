/* A history's changes as a table. */
#include "report/view/history.h"

#include "report/view/keyed.h"

static bool has_end(const struct history_change *change)
{
    return change->kind == CHANGE_DRIFT || change->kind == CHANGE_EXCURSION;
}

static void fill_exact(const struct history *history, struct listed_change listed,
                       struct cell *cell)
{
    const struct history_change *change = listed.change;
    const struct commit *commit = history_commit(history, change->first->position);
    *cell++ = cell_text(listed.track->meaning->metric);
    *cell++ = cell_text(listed.track->meaning->unit);
    *cell++ = cell_text(change->first->at);
    *cell++ = cell_number(change->before);
    *cell++ = cell_number(change->after);
    *cell++ = cell_number(history_change_ratio(change));
    *cell++ = cell_text(verdict_names[change->verdict]);
    *cell++ = cell_text(change_kind_names[change->kind]);
    *cell++ = cell_text(change->previous->at);
    *cell++ = cell_text(change->last->at);
    *cell++ = cell_text(change_state_names[change->state]);
    *cell++ = cell_text(change->mended ? change->mended->at : NULL);
    *cell++ = cell_text(change->excuse);
    *cell++ = cell_text(change->coincidence);
    *cell++ = cell_number((double)history_suspects(history, change).count);
    *cell++ = cell_text(commit ? commit->subject : NULL);
    *cell++ = cell_text(change_url(history, change));
    *cell = cell_text(bisect_command_for(history, listed));
}

static void add_exact(const struct history *history, const struct listed_changes *changes,
                      struct table *table)
{
    struct arena *arena = history->selection->arena;
    struct strings columns = {0};
    text_split(arena,
               "metric,unit,at,before,after,ratio,verdict,kind,previous,change_until,change_state,"
               "mended_at,accepted_for,coincides_with,suspect_count,commit_subject,commit_url,"
               "bisect_command",
               ',', &columns);
    add_exact_columns(arena, table, &history->keys, &columns);
    FOR_EACH (listed, changes)
        fill_exact(history, *listed,
                   add_keyed_line(history->selection, table, &history->keys, &listed->track->keys));
}

static struct cell cell_verdict(struct arena *arena, const struct history_change *change)
{
    struct cell cell = {verdict_names[change->verdict], .tone = TONE_FAINT};
    if (change->state > STATE_STANDS)
        cell.text = arena_format(arena, "%s (%s)", cell.text, change_state_names[change->state]);
    if (change->state == STATE_STANDS)
        cell.tone = change->verdict == VERDICT_WORSE ? TONE_BAD : TONE_DOUBTFUL;
    if (change->verdict == VERDICT_BETTER)
        cell.tone = TONE_GOOD;
    return cell;
}

static void fill_for_people(const struct history *history, struct listed_change listed,
                            struct cell *cell)
{
    const struct selection *selection = history->selection;
    struct arena *arena = selection->arena;
    const struct history_change *change = listed.change;
    const struct meaning *meaning = listed.track->meaning;
    const char *kind = change_kind_names[change->kind];
    if (has_end(change))
        kind = arena_format(arena, "%s to %s", kind,
                            value_text(selection, history->along, change->last->at));
    *cell++ = cell_text(meaning->metric);
    *cell++ = cell_text(value_text(selection, history->along, change->first->at));
    *cell++ = cell_of_metric(arena, change->before, meaning);
    *cell++ = cell_of_metric(arena, change->after, meaning);
    *cell++ = cell_change(arena, history_change_ratio(change));
    *cell++ = cell_text(kind);
    *cell = cell_verdict(arena, change);
}

static void add_for_people(const struct history *history, const struct listed_changes *changes,
                           struct table *table)
{
    static const struct column columns[] = {{"metric", .is_key = true},
                                            {"at", .is_key = true},
                                            {"before", true},
                                            {"after", true},
                                            {"change", true},
                                            {"kind"},
                                            {"verdict"}};
    struct arena *arena = history->selection->arena;
    struct key_sets sets = {0};
    for (size_t i = 0; i < changes->count; i++)
        *list_add(arena, &sets) = &changes->items[i].track->keys;
    struct strings shown = add_key_columns(history->selection, table, &history->keys, &sets);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(arena, table, columns[i]);
    for (size_t i = 0; i < changes->count; i++)
        fill_for_people(history, changes->items[i],
                        add_keyed_line(history->selection, table, &shown, sets.items[i]));
}

/* What stands comes first, and then the newest. */
static int by_urgency(const void *left, const void *right)
{
    const struct listed_change *a = left, *b = right;
    bool a_stands = a->change->state == STATE_STANDS, b_stands = b->change->state == STATE_STANDS;
    if (a_stands != b_stands)
        return COMPARE(b_stands, a_stands);
    if (a->change->first->position != b->change->first->position)
        return COMPARE(b->change->first->position, a->change->first->position);
    return COMPARE(a->track, b->track);
}

bool view_history(const struct result *result, struct tables *tables, struct error *error)
{
    const struct history *history = &result->history;
    const struct table_layout *layout = &result->selection->spec->table;
    struct arena *arena = history->selection->arena;
    struct listed_changes changes = {0};
    (void)error;
    FOR_EACH (track, &history->tracks)
        for (size_t i = 0; i < track->changes.count; i++)
            *list_add(arena, &changes) = (struct listed_change){track, &track->changes.items[i]};
    if (layout->exact) {
        add_exact(history, &changes, list_add(arena, tables));
        return true;
    }
    if (changes.count) {
        qsort(changes.items, changes.count, sizeof *changes.items, by_urgency);
        add_for_people(history, &changes, list_add(arena, tables));
    }
    tables->headline = history_headline(history);
    tables->notes = history_remarks(history, &changes);
    if (layout->folds)
        note_warnings(result->selection, 0, tables);
    return true;
}
