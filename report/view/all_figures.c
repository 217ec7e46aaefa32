/* --all: for every benchmark and metric, each argument against each fixed value of the others. */
#include "report/chart/chart.h"
#include "report/view/figure_files.h"
#include "report/view/view.h"
#include "store/lib/system/path.h"

/* The keys in which the groups that have the metric differ. */
static struct strings varying_keys(struct arena *arena, struct group *const *groups, size_t count,
                                   const char *metric, const char *series)
{
    struct strings keys = {0};
    const struct group *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!group_sample(groups[i], metric) || !group_sample(groups[i], metric)->count)
            continue;
        first = first ? first : groups[i];
        for (const struct pair *key = groups[i]->keys.items;
             key < groups[i]->keys.items + groups[i]->keys.count; key++)
            if (!text_equal(key->value, pairs_get(&first->keys, key->name)) &&
                !text_equal(key->name, series) && !strings_contain(&keys, key->name))
                strings_add(arena, &keys, key->name);
    }
    if (first && !keys.count)
        strings_add(arena, &keys, NULL);
    return keys;
}

static struct filters with_benchmark(struct arena *arena, const struct filters *filters,
                                     const char *benchmark)
{
    struct filters all = {.items = filters->items,
                          .count = filters->count}; /* full, so it is copied */
    struct filter *filter = list_add(arena, &all);
    *filter = (struct filter){.text = "benchmark", .key = "benchmark", .comparison = IS};
    strings_add(arena, &filter->values, benchmark);
    return all;
}

static void add_benchmark(const struct selection *selection, struct group *const *groups,
                          size_t count, struct specifications *figures)
{
    const struct chart_layout *asked = &selection->spec->chart;
    struct arena *arena = selection->arena;
    struct specification spec = *selection->spec;
    if (pairs_get(&groups[0]->keys, "benchmark"))
        spec.scope.filters = with_benchmark(arena, &spec.scope.filters, groups[0]->benchmark->name);
    for (size_t i = 0; i < selection->metrics.count; i++) {
        const char **metric = &selection->metrics.items[i];
        struct strings keys =
            varying_keys(arena, groups, count, *metric, asked->series ? asked->series : "target");
        spec.scope.metrics = (struct strings){.items = metric, .count = 1};
        for (size_t j = 0; j < keys.count; j++) {
            spec.chart.x = keys.items[j];
            if (!asked->x || text_equal(asked->x, spec.chart.x))
                *list_add(arena, figures) = spec;
        }
    }
}

static struct specifications list_figures(const struct selection *selection)
{
    struct group *const *groups = selection->groups.items;
    struct specifications figures = {0};
    if (!chart_follows_a_key(selection->spec)) {
        struct specification *spec = list_add(selection->arena, &figures);
        *spec = *selection->spec;
        if (!spec->scope.metrics.count)
            spec->scope.metrics = chart_every_metric(selection);
        return figures;
    }
    for (size_t first = 0, end; first < selection->groups.count; first = end) {
        for (end = first;
             end < selection->groups.count && groups[end]->benchmark == groups[first]->benchmark;)
            end++;
        add_benchmark(selection, groups + first, end - first, &figures);
    }
    return figures;
}

struct filing {
    struct figure_folder folder;
    struct figure_files *files;
    struct names stems;
    struct error *error;
};

/* The summary of the points that the panel draws. */
static bool add_summary(struct filing *filing, struct selection part, const struct panel *panel,
                        const char *path)
{
    struct tables tables = {0};
    struct table_output output = {0};
    part.spec = &(struct specification){.table.exact = true};
    part.groups.items = (struct group **)panel->groups;
    part.groups.count = panel->group_count;
    if (!view_summary(&(struct result){.selection = &part}, &tables, filing->error))
        return false;
    csv_format.write(&tables, &output);
    *figure_files_add_text(filing->files, path) = output.text;
    return true;
}

/* A path without an ending, which no other panel has. */
static const char *stem_of(struct filing *filing, const struct specification *asked,
                           const struct panel *panel)
{
    struct arena *arena = panel->figure->arena;
    const char *metric = panel->values.count ? panel->values.items[0].metric : "";
    const char *name =
        arena_format(arena, "%s %s", panel->title ? panel->title : "",
                     asked->scope.metrics.count == 1 ? asked->scope.metrics.items[0] : metric);
    if (asked->chart.x)
        name = arena_format(arena, "%s by %s", name, asked->chart.x);
    const char *own = name += *name == ' ';
    for (size_t number = 2; !names_insert(&filing->stems, own); number++)
        own = arena_format(arena, "%s %zu", name, number);
    return path_join(arena, filing->folder.path, path_name_for(arena, own));
}

/* Where the CSV is the summary, values other than medians get a file of their own. */
static bool add_panel(struct filing *filing, const struct selection *selection,
                      const struct figure *part, const char *stem)
{
    const struct panel *panel = part->panels.items;
    const char *csv = arena_format(part->arena, "%s.csv", stem);
    bool has_medians =
        !panel->values.count || metrics_find(&panel->values.items[0].numbers, "median");
    struct figure_paths paths = {
        .picture = arena_format(part->arena, "%s.%s", stem, filing->folder.format), .csv = csv};
    if (panel->groups)
        paths.csv = has_medians ? NULL : arena_format(part->arena, "%s-values.csv", stem);
    return figure_files_add(filing->files, part, filing->folder.style, paths, filing->error) &&
           (!panel->groups || add_summary(filing, *selection, panel, csv));
}

static bool add_panels(struct filing *filing, struct store *store,
                       const struct specification *asked)
{
    SCOPED(arena) arena = {0};
    struct specification spec = *asked;
    struct figure figure;
    if (!chart_specify(&arena, &spec, filing->error))
        return false;
    const struct result *result =
        query_run(&arena, (struct sources){.store = store}, &spec, filing->error);
    if (!result || !chart_draw(result, &figure, filing->error))
        return false;
    if (spec.subject != SUBJECT_PROFILES)
        figure_files_warn(filing->files, &result->selection->warnings);
    for (size_t i = 0; i < figure.panels.count; i++) {
        struct figure part = figure_part(&figure, i, 1);
        const char *stem = stem_of(filing, asked, part.panels.items);
        chart_finish(&spec.chart, &part);
        if (!add_panel(filing, result->selection, &part, stem))
            return false;
    }
    return true;
}

bool all_figures_add(const struct selection *survey, struct figure_folder folder,
                     struct figure_files *files, struct error *error)
{
    struct filing filing = {.folder = folder, .files = files, .error = error};
    struct specifications figures = list_figures(survey);
    bool done = true;
    for (size_t i = 0; done && i < figures.count; i++)
        done = add_panels(&filing, survey->store, &figures.items[i]);
    names_release(&filing.stems);
    return done;
}
