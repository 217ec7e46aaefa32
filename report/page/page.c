#include "report/page/page.h"

#include "report/chart/chart.h"
#include "report/chart/gnuplot/picture.h"
#include "report/view/view.h"
#include "store/lib/notation/markup.h"

enum { PANELS_PER_METRIC = 16, PANELS_PER_PICTURE = 2, MOST_METRICS = 3 };

static const char page_style[] = {
#include "data/page/page.css.inc"
    '\0'};
static const char page_script[] = {
#include "data/page/page.js.inc"
    '\0'};

struct page {
    const struct selection *overview;
    struct style style;
    struct table_output output;
    struct error *error;
};

/* The verdicts, and then a figure for each metric. The first target is the usual baseline. */
static struct specifications list_parts(const struct selection *overview)
{
    const struct key *targets = selection_key(overview, "target");
    struct specifications parts = {0};
    struct specification verdicts = *overview->spec;
    verdicts.subject = SUBJECT_CONTRASTS;
    verdicts.scope.usual = METRICS_JUDGED;
    verdicts.table.worst_first = true;
    if (!verdicts.baseline.value && targets && targets->values.count > 1)
        verdicts.baseline.value = targets->values.items[0];
    *list_add(overview->arena, &parts) = verdicts;
    size_t most = overview->spec->scope.metrics.count ? SIZE_MAX : MOST_METRICS;
    for (size_t i = 0; i < overview->metrics.count && i < most; i++) {
        struct specification figure = {.subject = SUBJECT_POINTS, .scope = overview->spec->scope};
        figure.scope.metrics = (struct strings){.items = &overview->metrics.items[i], .count = 1};
        *list_add(overview->arena, &parts) = figure;
    }
    return parts;
}

static bool add_verdicts(struct page *page, const struct result *result)
{
    struct tables tables = {0};
    if (!result || !view_contrasts(result, &tables, page->error))
        return false;
    note_warnings(result->selection, page->overview->warnings.count, &tables);
    html_format.write(&tables, &page->output);
    return true;
}

static bool add_figure(struct page *page, const struct result *result, const char *metric)
{
    struct strbuf *text = &page->output.text;
    struct figure figure;
    /* The runs have been read already, so what can fail here is the figure's size. */
    if (!result || !chart_draw(result, &figure, page->error)) {
        markup_add(text, "<p class=\"faint\">No figure: ", page->error->message, ".</p>\n");
        return true;
    }
    size_t count = figure.panels.count;
    for (size_t first = 0; first < count && first < PANELS_PER_METRIC;
         first += PANELS_PER_PICTURE) {
        struct figure part = figure_part(&figure, first, PANELS_PER_PICTURE);
        SCOPED(strbuf) svg = {0};
        part.notes.count = 0;
        if (!figure_render(&part, &page->style, MEDIUM_SVG, &svg, page->error))
            return false;
        page_add_picture(
            &svg, arena_format(figure.arena, "%s of %s", metric, part.panels.items[0].title), text);
    }
    if (count > PANELS_PER_METRIC)
        markup_add(text,
                   arena_format(figure.arena, "<p class=\"faint\">%zu more panels of ",
                                count - PANELS_PER_METRIC),
                   metric, " are left out; pb-report plot --all draws them.</p>\n");
    return true;
}

/* Each part's result is released before the next is made. */
static bool add_part(struct page *page, const struct specification *spec)
{
    SCOPED(arena) arena = {0};
    struct sources sources = {.store = page->overview->store, .overview = page->overview};
    const struct result *result = query_run(&arena, sources, spec, page->error);
    return spec->subject == SUBJECT_CONTRASTS
               ? add_verdicts(page, result)
               : add_figure(page, result, spec->scope.metrics.items[0]);
}

static bool add_body(struct page *page, const struct result *overview)
{
    struct specifications parts = list_parts(page->overview);
    struct strbuf *text = &page->output.text;
    struct tables tables = {0};
    strbuf_add(text, "<h2 id=\"verdicts\">Verdicts</h2>\n");
    if (!parts.items[0].baseline.value)
        strbuf_add(text,
                   "<p>There is only one target; --baseline compares along another key.</p>\n");
    else if (!add_part(page, &parts.items[0]))
        return false;
    strbuf_add(text, "<h2 id=\"figures\">Figures</h2>\n");
    for (size_t i = 1; i < parts.count; i++)
        if (!add_part(page, &parts.items[i]))
            return false;
    if (!view_summary(overview, &tables, page->error))
        return false;
    strbuf_add(text, "<h2 id=\"tables\">Tables</h2>\n");
    html_format.write(&tables, &page->output);
    return page_add_failures(page->overview, text, page->error) &&
           page_add_origins(page->overview, text, page->error);
}

static void add_head(const struct selection *selection, const char *title, struct strbuf *page)
{
    markup_add(page,
               "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta "
               "name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
               title, "</title>\n");
    strbuf_format(page, "<style>\n%s</style>\n", page_style);
    markup_add(page, "<h1>", title,
               "</h1>\n<nav>"
               "<a href=\"#verdicts\">Verdicts</a><a href=\"#figures\">Figures</a>"
               "<a href=\"#tables\">Tables</a><a href=\"#failures\">Failures</a>"
               "<a href=\"#machine\">Machine</a><a href=\"#campaign\">Campaign</a></nav>\n"
               "<input id=\"filter\" type=\"search\" placeholder=\"Filter the tables\" "
               "aria-label=\"Filter the tables\">\n");
    for (size_t i = 0; i < selection->warnings.count; i++)
        markup_add(page, "<p class=\"doubtful\">Warning: ", selection->warnings.items[i],
                   ".</p>\n");
}

bool page_write(const struct result *overview, const char *title, struct strbuf *text,
                struct error *error)
{
    struct page page = {.overview = overview->selection, .error = error};
    if (!style_load(page.overview->arena, "paper", NULL, &page.style, error))
        return false;
    page.style.font_size = 10;
    page.style.panel_width = 5;
    page.style.panel_height = 2.8;
    page.style.widest = 10;
    add_head(page.overview, title, &page.output.text);
    bool done = add_body(&page, overview);
    strbuf_format(&page.output.text, "<script>\n%s</script>\n</html>\n", page_script);
    *text = page.output.text;
    return done;
}
