/* Every comparison in one table, with what its verdicts mean. */
#include <math.h>

#include "report/page/sheet.h"
#include "report/page/words.h"
#include "report/view/contrasts.h"

/* The cells of contrast_fill_cells, and the verdict's note. */
enum { CELL_EVIDENCE = 4, CELL_VERDICT, CELL_NOTE, CELL_COUNT };

struct verdict_rows {
    const struct contrasts *contrasts;
    const struct causes *causes;
    size_t *ranks; /* of each line, with the worst first */
};

static size_t *rank_lines(const struct contrasts *contrasts)
{
    size_t count = contrasts->lines.count;
    const struct contrast **lines = memory_new(count, sizeof(struct contrast *));
    size_t *ranks = arena_new(contrasts->selection->arena, count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        lines[i] = &contrasts->lines.items[i];
    qsort(lines, count, sizeof(struct contrast *), contrasts_worst_first);
    for (size_t i = 0; i < count; i++)
        ranks[lines[i] - contrasts->lines.items] = i;
    free(lines);
    return ranks;
}

/* A contrast knows only why the newest run failed. */
static void give_all_reasons(const struct causes *causes, struct contrast_side *side)
{
    const struct group *runs = side->runs ? side->runs : side->group;
    if (runs && runs->failed)
        side->message = causes_of_point(causes, runs);
}

static void fill_verdict(void *context, size_t index, struct arena *scratch, struct sheet_row *row)
{
    const struct verdict_rows *rows = context;
    const struct contrast *line = &rows->contrasts->lines.items[index];
    struct contrast explained = *line;
    give_all_reasons(rows->causes, &explained.before);
    give_all_reasons(rows->causes, &explained.after);
    const char *note = contrast_note(rows->contrasts, &explained);
    struct cell *cells = row->cells;
    contrast_fill_cells(scratch, line, cells);
    cells[CELL_EVIDENCE] = (struct cell){
        .text = arena_format(scratch, "%zu / %zu", line->before.count, line->after.count),
        .number = (double)line->after.count,
        .has_number = true};
    cells[CELL_VERDICT].text =
        line->verdict == VERDICT_MISSING ? verdict_word(line) : words_verdict(line->verdict);
    cells[CELL_VERDICT].number = (double)rows->ranks[index];
    if (line->exemption && line->verdict < VERDICT_BETTER)
        note = arena_format(scratch, note ? "%s: %s" : "%s", line->exemption, note);
    cells[CELL_NOTE].text = note;
    row->groups[0] = line->before.group;
    row->groups[1] = line->after.group;
    row->has_failed = line->verdict == VERDICT_FAILED;
}

static const char *threshold_text(const struct contrasts *contrasts)
{
    double least = INFINITY, most = 0;
    FOR_EACH (line, &contrasts->lines) {
        least = fmin(least, line->threshold);
        most = fmax(most, line->threshold);
    }
    return arena_format(contrasts->selection->arena,
                        least < most ? "from %.3g%% to %.3g%%, by point and metric" : "%.3g%%",
                        100 * least, 100 * most);
}

static void add_meanings(struct page *page)
{
    static const char *const meanings[VERDICT_COUNT] = {
        [VERDICT_FAILED] =
            "Its runs failed more often than the baseline's, or a side has no good run.",
        [VERDICT_WORSE] =
            "It is worse by more than the threshold, and chance does not explain that.",
        [VERDICT_MISSING] = "Only the candidate, or only the baseline, has this point.",
        [VERDICT_TOO_FEW_RUNS] =
            "No difference, however large, could be told from chance with so few runs.",
        [VERDICT_CHANGED] =
            "It clearly differs, but nothing says whether lower or higher is better.",
        [VERDICT_UNCLEAR] = "The runs show no clear difference, but they do not rule one out.",
        [VERDICT_BETTER] =
            "It is better by more than the threshold, and chance does not explain that.",
        [VERDICT_WITHIN] = "A slowdown that the project would mind is ruled out.",
        [VERDICT_SAME] = "The whole interval lies within the threshold."};
    const struct contrasts *contrasts = &page->result->contrasts;
    bool occurs[VERDICT_COUNT] = {0};
    FOR_EACH (line, &contrasts->lines)
        occurs[line->verdict] = true;
    strbuf_format(page->html,
                  "<p class=\"faint\">The brackets hold each change's 95%% interval. " RATIO_REMARK
                  " The threshold, which is the least change that matters, is %s.</p>\n<dl "
                  "class=\"meanings\">\n",
                  threshold_text(contrasts));
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (occurs[i])
            strbuf_format(page->html, "<dt>%s</dt><dd>%s</dd>\n",
                          i == VERDICT_MISSING ? "added, removed" : words_verdict((enum verdict)i),
                          meanings[i]);
    strbuf_add(page->html, "</dl>\n");
}

bool page_add_verdicts(struct page *page)
{
    static const struct column columns[CELL_COUNT] = {{.name = "baseline", .numeric = true},
                                                      {.name = "median", .numeric = true},
                                                      {.name = "change", .numeric = true},
                                                      {.attached = true},
                                                      {.name = "runs", .numeric = true},
                                                      {.name = "verdict"},
                                                      {.attached = true}};
    const struct contrasts *contrasts = &page->result->contrasts;
    if (!contrasts->lines.count)
        return true;
    const struct table *exact = page_exact_table(page, view_contrasts);
    if (!exact)
        return false;
    struct verdict_rows rows = {
        .contrasts = contrasts, .causes = &page->causes, .ranks = rank_lines(contrasts)};
    page_start_section(page, "verdicts", "Verdicts");
    add_meanings(page);
    page_add_sheet(page, &(struct sheet){.id = "verdicts",
                                         .exact = exact,
                                         .keys = &contrasts->keys,
                                         .columns = columns,
                                         .column_count = CELL_COUNT,
                                         .fill = fill_verdict,
                                         .context = &rows});
    page_end_section(page);
    return true;
}
