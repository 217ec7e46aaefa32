/* The frame of the page, and the order of its sections. */
#include "report/page/page.h"

#include <errno.h>

#include "report/page/links.h"
#include "report/page/words.h"
#include "report/page/writing.h"

static const char style[] = {
#include "data/page/page.css.inc"
    '\0'};

/* The files share one scope, and the last one starts the page. */
static const char script[] = {
#include "data/page/elements.js.inc"

#include "data/page/data.js.inc"

#include "data/page/address.js.inc"
#include "data/page/axes.js.inc"
#include "data/page/download.js.inc"
#include "data/page/figures.js.inc"
#include "data/page/filter-bar.js.inc"
#include "data/page/filter.js.inc"
#include "data/page/line-chart.js.inc"
#include "data/page/lists.js.inc"
#include "data/page/overview.js.inc"
#include "data/page/row-chart.js.inc"
#include "data/page/series-chart.js.inc"
#include "data/page/series-dialog.js.inc"
#include "data/page/series-list.js.inc"
#include "data/page/series-point.js.inc"
#include "data/page/series.js.inc"
#include "data/page/table.js.inc"
#include "data/page/values.js.inc"

#include "data/page/start.js.inc"
    '\0'};

static void add_head(struct page *page, const struct publication *publication)
{
    markup_add(page->html,
               "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<link rel=\"icon\" href=\"data:,\">\n<title>",
               publication->title, "</title>\n");
    if (publication->feed_name)
        markup_add(page->html, "<link rel=\"alternate\" type=\"application/atom+xml\" href=\"",
                   link_encode(page->arena, publication->feed_name), "\" title=\"Regressions\">\n");
    strbuf_format(page->html, "<style>\n%s</style>\n", style);
}

struct period {
    int64_t first, last;
};

static void widen(struct period *period, int64_t moment)
{
    if (moment == MOMENT_UNKNOWN)
        return;
    period->first = period->first == MOMENT_UNKNOWN ? moment : MIN(period->first, moment);
    period->last = MAX(period->last, moment);
}

static void add_extent(struct page *page)
{
    size_t runs = 0;
    struct period period = {.first = MOMENT_UNKNOWN, .last = MOMENT_UNKNOWN};
    FOR_EACH (used, &page->origins)
        widen(&period, used->start);
    FOR_EACH (group, &page->causes.points) {
        widen(&period, (*group)->first_start);
        widen(&period, (*group)->last_start);
        runs += (*group)->ok + (*group)->failed;
    }
    const char *from = words_date(page->arena, period.first),
               *to = words_date(page->arena, period.last);
    strbuf_add(page->html, words_count(page->arena, runs, "run"));
    if (from && text_equal(from, to))
        strbuf_format(page->html, " on %s", from);
    else if (from)
        strbuf_format(page->html, " from %s to %s", from, to);
}

static void add_failure_count(struct page *page)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    struct strings sides = {0};
    FOR_EACH (cause, &page->causes) {
        const char *side = contrasts->key ? pairs_get(&cause->keys, contrasts->key) : NULL;
        if (side)
            strings_add_once(page->arena, &sides, side_name(contrasts, side));
    }
    strbuf_format(page->html, "<p><a href=\"#failures\" class=\"bad\">%s failed</a>, with %s",
                  words_count(page->arena, page->causes.failed, "run"),
                  words_count(page->arena, page->causes.distinct, "cause"));
    if (sides.count)
        markup_add(page->html, ", in ", strings_some(page->arena, &sides), "");
    strbuf_add(page->html, ".</p>\n");
}

static bool add_header(struct page *page, const struct publication *publication)
{
    markup_add(page->html, "<header>\n<h1>", publication->title, "</h1>\n<p class=\"faint\">");
    add_extent(page);
    if (publication->feed_name)
        markup_add(page->html, " · <a href=\"", link_encode(page->arena, publication->feed_name),
                   "\">Feed of regressions</a>");
    strbuf_add(page->html, "</p>\n<div id=\"answer\">\n");
    if (page->selection->spec->subject == SUBJECT_HISTORY)
        page_add_history_answer(page);
    else if (!page_add_answer(page))
        return false;
    if (page->causes.failed)
        add_failure_count(page);
    strbuf_add(page->html, "</div>\n");
    page_add_conditions(page);
    strbuf_add(page->html,
               "<noscript><p>The figures and tables need JavaScript.</p></noscript>\n</header>\n");
    return true;
}

static bool add_results(struct page *page)
{
    enum subject subject = page->selection->spec->subject;
    if (subject == SUBJECT_HISTORY) {
        page_add_regressions(page);
        page_add_series(page);
        return page_add_changes(page);
    }
    page_add_overview(page);
    return page_add_verdicts(page) && page_add_measurements(page);
}

static bool add_body(struct page *page)
{
    strbuf_add(page->html, "<main>\n");
    if (!add_results(page) || !page_add_failures(page) || !page_add_batches(page))
        return false;
    strbuf_format(page->html, "</main>\n<nav aria-label=\"Sections\">\n%s</nav>\n",
                  page->menu.text);
    page_add_vocabulary(page);
    strbuf_format(page->html, "<script>\n\"use strict\";\n%s</script>\n</html>\n", script);
    return true;
}

bool page_write(const struct result *result, const struct publication *publication, int descriptor,
                const char *destination, struct error *error)
{
    SCOPED(strbuf) html = {0};
    struct page page = {.result = result,
                        .selection = result->selection,
                        .arena = result->selection->arena,
                        .html = &html,
                        .descriptor = descriptor,
                        .error = error};
    if (!causes_find(page.selection, result->history.along, &page.causes, error))
        return false;
    origins_find(page.selection, &page.origins);
    if (result->contrasts.key)
        page.aspects = aspects_find(&result->contrasts);
    add_head(&page, publication);
    bool done = add_header(&page, publication) && add_body(&page);
    origins_release(&page.origins);
    strbuf_release(&page.menu);
    if (!done)
        return false;
    page_flush(&page);
    errno = page.write_errno;
    return !errno || error_system(error, "cannot write %s", destination);
}
