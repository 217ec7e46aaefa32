/* The tail of each distribution, as `plot --kind tail` draws it, as data for the script. */
#include "report/chart/chart.h"
#include "report/page/words.h"
#include "report/page/writing.h"
#include "report/view/view.h"

static bool has_distributions(const struct selection *selection)
{
    const struct stored_benchmark *benchmark = NULL;
    FOR_EACH (group, &selection->groups) {
        if ((*group)->benchmark == benchmark)
            continue;
        benchmark = (*group)->benchmark;
        FOR_EACH (metric, &benchmark->metrics)
            if (metric->places & IN_DISTRIBUTIONS)
                return true;
    }
    return false;
}

static const char *label_at(const struct axis *axis, double at)
{
    FOR_EACH (tick, &axis->ticks)
        if (tick->at == at)
            return tick->label;
    return NULL;
}

static void add_line(struct strbuf *json, const struct panel *panel, const struct layer *layer)
{
    struct arena *arena = panel->figure->arena;
    const struct figure_series *series = &panel->figure->series.items[layer->series];
    json_open(json, NULL, '{');
    json_add_text_member(json, "name", series->name ? series->name : "");
    json_add_text_member(json, "value", series->value);
    json_open(json, "points", '[');
    FOR_EACH (mark, layer) {
        const char *percentile = label_at(&panel->x, mark->x);
        json_open(json, NULL, '{');
        json_add_number_member(json, "x", mark->x);
        json_add_number_member(json, "y", mark->y);
        if (percentile)
            json_add_text_member(json, "text",
                                 arena_format(arena, "percentile %s: %s", percentile,
                                              words_quantity(arena, mark->y, panel->y.unit)));
        strbuf_add_char(json, '}');
    }
    strbuf_add(json, "]}");
}

static void add_panel(struct strbuf *json, const struct figure *figure, size_t index)
{
    const struct panel *panel = &figure->panels.items[index];
    struct figure part = figure_part(figure, index, 1);
    struct pairs keys = keys_without(figure->arena, &panel->values.items->keys, "target", NULL);
    SCOPED(strbuf) csv = {0};
    figure_add_csv(&part, &csv);
    json_open(json, NULL, '{');
    page_json_keys(json, &keys, NULL);
    json_add_text_member(json, "label",
                         arena_format(figure->arena, "%s: %s", panel->title, panel->y.name));
    json_add_text_member(json, "unit", panel->y.unit);
    json_add_text_member(json, "better", direction_name(panel->y.better));
    json_add_text_member(json, "csv", strbuf_text(&csv));
    json_open(json, "ticks", '[');
    FOR_EACH (tick, &panel->x.ticks) {
        json_open(json, NULL, '{');
        json_add_number_member(json, "at", tick->at);
        json_add_text_member(json, "label", tick->label);
        strbuf_add_char(json, '}');
    }
    strbuf_add_char(json, ']');
    json_open(json, "lines", '[');
    FOR_EACH (layer, &panel->layers)
        if (layer->kind == LAYER_LINE)
            add_line(json, panel, layer);
    strbuf_add(json, "]}");
}

void page_add_tails(struct page *page)
{
    const struct specification *asked = page->selection->spec;
    struct specification spec = {
        .scope = asked->scope, .naming = asked->naming, .chart.kind = "tail"};
    SCOPED(arena) arena = {0};
    SCOPED(strbuf) json = {0};
    struct figure figure;
    struct error error;
    if (asked->scope.metrics.count || !has_distributions(page->selection))
        return;
    spec.scope.derive = (struct strings){0};
    page_start_section(page, "tails", "Tails");
    /* The runs have been read once, so what can fail here is that they have too few samples. */
    if (!chart_make(&arena, (struct sources){.store = page->selection->store}, &spec, &figure,
                    &error)) {
        markup_add(page->html, "<p>There is no figure, since ",
                   words_without_remedy(&arena, error.message), ".</p>\n");
        page_end_section(page);
        return;
    }
    strbuf_add(page->html, "<p class=\"faint\">Each run has many samples, such as the latency of "
                           "every request. A line gives the value that a percentile of them stays "
                           "under, as the median over the runs.</p>\n");
    if (!figure.panels.count)
        strbuf_add(page->html, "<p>The runs have too few samples for that.</p>\n");
    strbuf_add_char(&json, '[');
    for (size_t i = 0; i < figure.panels.count; i++)
        if (figure.panels.items[i].values.count)
            add_panel(&json, &figure, i);
    strbuf_add_char(&json, ']');
    page_start_data(page, "tails");
    page_end_data(page, &json);
    page_end_section(page);
}
