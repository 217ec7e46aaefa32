/* Every change of a history, in one table. */
#include "report/page/history/alerts.h"
#include "report/page/links.h"
#include "report/page/sheet.h"
#include "report/table/digits.h"

struct change_rows {
    const struct history *history;
    struct listed_changes changes; /* in the order of the exact table */
};

static void fill_change(void *context, size_t index, struct arena *scratch, struct sheet_row *row)
{
    static const enum tone tones[ALERT_OTHER + 1] = {
        [ALERT_STANDING] = TONE_BAD, [ALERT_UNDIRECTED] = TONE_DOUBTFUL, [ALERT_GAIN] = TONE_GOOD};
    const struct change_rows *rows = context;
    const struct history *history = rows->history;
    const struct history_track *track = rows->changes.items[index].track;
    const struct history_change *change = rows->changes.items[index].change;
    const struct commit *commit = history_commit(history, change->first->position);
    enum alert_kind kind = alert_kind_of(change);
    struct cell *cell = row->cells;
    *cell = cell_number((double)change->first->position);
    cell++->text = value_text(history->selection, history->along, change->first->at);
    *cell++ = cell_text(commit ? commit->subject : NULL);
    *cell++ = cell_value(scratch, change->before, track->meaning->unit);
    *cell++ = cell_value(scratch, change->after, track->meaning->unit);
    *cell++ = cell_change(scratch, history_change_ratio(change));
    *cell++ = cell_text(change->kind == CHANGE_STEP ? NULL : change_kind_names[change->kind]);
    *cell++ = (struct cell){.text = verdict_names[change->verdict],
                            .number = kind,
                            .has_number = true,
                            .tone = tones[kind]};
    *cell = cell_text(change_state_names[change->state]);
    row->groups[0] = change->first->group;
    row->link = link_to_step(scratch, track, change->first);
}

bool page_add_changes(struct page *page)
{
    const struct history *history = &page->result->history;
    const struct column columns[] = {{.name = name_text(page->selection, history->along)},
                                     {.attached = true},
                                     {.name = "before", .numeric = true},
                                     {.name = "after", .numeric = true},
                                     {.name = "change", .numeric = true},
                                     {.attached = true},
                                     {.name = "verdict"},
                                     {.attached = true}};
    struct change_rows rows = {.history = history};
    FOR_EACH (track, &history->tracks)
        FOR_EACH (change, &track->changes)
            *list_add(page->arena, &rows.changes) =
                (struct listed_change){.track = track, .change = change};
    if (!rows.changes.count)
        return true;
    const struct table *exact = page_exact_table(page, view_history);
    if (!exact)
        return false;
    page_start_section(page, "changes", "All changes");
    strbuf_add(page->html,
               "<p class=\"faint\">A change is a move to another level that noise does not explain "
               "and that exceeds the threshold, which is 1% unless it was set otherwise. Most are "
               "steps. A <i>recent</i> one lies in the newest few values, an <i>excursion</i> went "
               "back to the old level, and a <i>drift</i> came slowly.</p>\n");
    page_add_sheet(page, &(struct sheet){.id = "changes",
                                         .exact = exact,
                                         .keys = &history->keys,
                                         .columns = columns,
                                         .column_count = COUNT_OF(columns),
                                         .fill = fill_change,
                                         .context = &rows});
    page_end_section(page);
    return true;
}
