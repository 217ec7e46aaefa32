/* Each point's values: one table, from which the script also draws a figure for each metric. */
#include "report/page/sheet.h"
#include "report/table/digits.h"

/* Walks the selection's samples, which is the order of the exact table. */
struct cursor {
    struct group *const *group;
    size_t sample;
};

static void fill_measurement(void *context, size_t index, struct arena *scratch,
                             struct sheet_row *row)
{
    struct cursor *cursor = context;
    (void)index;
    while (cursor->sample == (*cursor->group)->samples.count)
        *cursor = (struct cursor){.group = cursor->group + 1};
    const struct group *group = *cursor->group;
    const struct sample *sample = &group->samples.items[cursor->sample++];
    struct estimate median = sample_median(sample);
    struct digits digits = digits_of_metric(median, sample->meaning);
    row->groups[0] = group;
    row->has_failed = !sample->count;
    row->cells[0] = cell_quantity(scratch, median.value, &digits);
    if (!sample->count)
        row->cells[0] = (struct cell){.text = group->failed ? "failed" : "skipped",
                                      .tone = group->failed ? TONE_BAD : TONE_FAINT};
    row->cells[1] = cell_interval(scratch, median, &digits);
    row->cells[2] = cell_count(scratch, sample->count);
    if (group->failed)
        row->cells[3].text = arena_format(scratch, "and %zu failed", group->failed);
}

static void add_directions(struct page *page)
{
    SCOPED(strbuf) json = {0};
    SCOPED(names) seen = {0};
    strbuf_add_char(&json, '[');
    FOR_EACH (group, &page->selection->groups) {
        FOR_EACH (sample, &(*group)->samples) {
            const struct meaning *meaning = sample->meaning;
            const void *identity[] = {(*group)->benchmark, meaning};
            if (!meaning->better || !names_insert_bytes(&seen, identity, sizeof identity))
                continue;
            json_open(&json, NULL, '{');
            json_add_text_member(&json, "benchmark", pairs_get(&(*group)->keys, "benchmark"));
            json_add_text_member(&json, "metric", meaning->metric);
            json_add_text_member(&json, "better", direction_name(meaning->better));
            strbuf_add_char(&json, '}');
        }
    }
    strbuf_add_char(&json, ']');
    page_start_data(page, "directions");
    page_end_data(page, &json);
}

bool page_add_measurements(struct page *page)
{
    static const struct column columns[] = {{.name = "median", .numeric = true},
                                            {.attached = true},
                                            {.name = "runs", .numeric = true},
                                            {.attached = true}};
    struct strings keys = selection_key_names(page->selection, NULL);
    struct cursor cursor = {.group = page->selection->groups.items};
    const struct table *exact = page_exact_table(page, view_summary);
    if (!exact)
        return false;
    page_start_section(page, "figures", "Figures");
    strbuf_add(page->html,
               "<p class=\"faint\">Each mark is the median of a point's runs, and the line through "
               "it is its 95% interval. A point with fewer than six runs has no interval.</p>\n");
    add_directions(page);
    page_end_section(page);
    page_add_tails(page);
    page_start_section(page, "measurements", "Measurements");
    strbuf_add(
        page->html,
        "<p class=\"faint\">A point is one benchmark with one target and one set of arguments. The "
        "brackets hold its median's 95% interval. The download has further statistics.</p>\n");
    page_add_sheet(page, &(struct sheet){.id = "measurements",
                                         .exact = exact,
                                         .keys = &keys,
                                         .columns = columns,
                                         .column_count = COUNT_OF(columns),
                                         .fill = fill_measurement,
                                         .context = &cursor});
    page_end_section(page);
    return true;
}
