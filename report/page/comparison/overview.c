/* The overview figure's data: each aspect's ratios, with their mean. */
#include <math.h>

#include "report/page/words.h"
#include "report/page/writing.h"

/* With more points than this, each benchmark gets one row with the mean of its points. */
enum { MOST_POINTS = 12 };

struct ratio_row {
    const struct pairs *keys;
    const char *subject, *candidate;
    bool is_mean;
    size_t points;
    struct estimate ratio;
    enum verdict verdict;
};

static void add_row(struct page *page, struct strbuf *json, struct ratio_row row)
{
    const char *text = row.verdict == VERDICT_FAILED ? "failed" : "no ratio";
    if (isfinite(row.ratio.value) && row.verdict != VERDICT_FAILED)
        text = arena_format(page->arena, "%s×", words_factor(page->arena, row.ratio.value));
    else
        row.ratio = (struct estimate){NAN, NAN, NAN};
    json_open(json, NULL, '{');
    page_json_keys(json, row.keys, NULL);
    json_add_text_member(json, "subject", row.subject);
    json_add_text_member(json, "candidate", row.candidate);
    json_add_true_member(json, "isMean", row.is_mean);
    json_add_number_member(json, "points", (double)row.points);
    json_add_number_member(json, "ratio", row.ratio.value);
    json_add_number_member(json, "low", row.ratio.low);
    json_add_number_member(json, "high", row.ratio.high);
    json_add_text_member(json, "text", text);
    json_add_text_member(json, "verdict", verdict_names[row.verdict]);
    strbuf_add_char(json, '}');
}

static const char *subject_of(struct page *page, const struct pairs *keys)
{
    struct pairs point = keys_without(page->arena, keys, page->result->contrasts.key, NULL);
    return keys_text(page->selection, &point);
}

static void add_means(struct page *page, struct strbuf *json, const struct aspect *aspect,
                      const struct contrasts *means)
{
    bool are_of_all = means == &aspect->means;
    FOR_EACH (mean, &means->overalls) {
        const char *subject = are_of_all ? "Geometric mean" : subject_of(page, &mean->keys);
        if (mean->left_out.count)
            subject = arena_format(
                page->arena, "%s (%zu of %s)", subject, mean->lines.count,
                words_count(page->arena, mean->lines.count + mean->left_out.count, "point"));
        else if (mean->lines.count > 1)
            subject = arena_format(page->arena, "%s (%s)", subject,
                                   words_count(page->arena, mean->lines.count, "point"));
        add_row(page, json,
                (struct ratio_row){.keys = &mean->keys,
                                   .subject = subject,
                                   .candidate = mean->candidate,
                                   .is_mean = are_of_all,
                                   .points = mean->lines.count,
                                   .ratio = aspect_mean_ratio(aspect, mean),
                                   .verdict = mean->verdict});
    }
}

static void add_points(struct page *page, struct strbuf *json, const struct aspect *aspect)
{
    const struct overall *mean = aspect->means.overalls.items;
    FOR_EACH (each, &aspect->lines) {
        const struct contrast *line = *each;
        add_row(page, json,
                (struct ratio_row){.keys = &line->keys,
                                   .subject = subject_of(page, &line->keys),
                                   .candidate = line->candidate,
                                   .points = 1,
                                   .ratio = aspect_line_ratio(aspect, mean, line),
                                   .verdict = line->verdict});
    }
}

static void add_rows(struct page *page, struct strbuf *json, const struct aspect *aspect)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    const struct key *benchmarks = selection_key(page->selection, "benchmark");
    size_t candidates = aspect->means.overalls.count;
    json_open(json, "rows", '[');
    if (aspect->lines.count > candidates)
        add_means(page, json, aspect, &aspect->means);
    if (aspect->lines.count <= MOST_POINTS * candidates) {
        add_points(page, json, aspect);
    } else if (benchmarks && benchmarks->values.count > 1 &&
               !text_equal(contrasts->key, "benchmark")) {
        struct contrasts means =
            aspect_means(contrasts, aspect, &STRINGS("benchmark", contrasts->key));
        add_means(page, json, aspect, &means);
    }
    strbuf_add_char(json, ']');
}

static void add_panel(struct page *page, struct strbuf *json, const struct aspect *aspect)
{
    static const char *const readings[] = {[BETTER_UNKNOWN] = "nothing says which side is better",
                                           [BETTER_LOWER] = "left of 1× is better",
                                           [BETTER_HIGHER] = "right of 1× is better"};
    const struct contrasts *contrasts = &page->result->contrasts;
    const struct meaning *meaning = aspect->means.overalls.items->meaning;
    const char *left_out = overalls_left_out(&aspect->means, NULL);
    json_open(json, NULL, '{');
    json_add_text_member(json, "metric",
                         aspect->is_told_as_cost ? meaning_stored_name(meaning) : aspect->metric);
    json_add_text_member(json, "title",
                         arena_format(page->arena, "Relative %s, against %s", aspect->noun,
                                      side_name(contrasts, contrasts->baseline)));
    json_add_text_member(json, "meaning",
                         readings[aspect->is_told_as_cost ? BETTER_LOWER : meaning->better]);
    json_add_text_member(json, "leftOut", left_out);
    add_rows(page, json, aspect);
    strbuf_add_char(json, '}');
}

void page_add_overview(struct page *page)
{
    SCOPED(strbuf) json = {0};
    if (!page->aspects.count)
        return;
    strbuf_add_char(&json, '[');
    FOR_EACH (aspect, &page->aspects)
        add_panel(page, &json, aspect);
    strbuf_add_char(&json, ']');
    page_start_section(page, "overview", "Overview");
    strbuf_add(
        page->html,
        "<p class=\"faint\">Each mark is a ratio to the baseline, and the line through it is its "
        "95% interval: the range in which the true ratio is likely to lie. A mark is filled if the "
        "difference is clear. Where many things are compared, that takes more than a line which "
        "misses 1×, since some would miss it by chance.</p>\n"
        "<p class=\"faint\">A point is one benchmark with one set of arguments. Means are "
        "geometric, cover the points that every side has, and do not follow the filter.</p>\n");
    if (page->aspects.other_lines.count)
        strbuf_add(page->html, "<p class=\"faint\">The other metrics are among the <a "
                               "href=\"#verdicts\">verdicts</a>.</p>\n");
    page_start_data(page, "overview");
    page_end_data(page, &json);
    page_end_section(page);
}
