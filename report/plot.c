#include "report/chart/chart.h"
#include "report/chart/gnuplot/picture.h"
#include "report/commands.h"
#include "report/table/tex.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

struct plot_flags {
    struct spec_flags spec;
    const char *output, *script, *csv, *caption, *all, *all_format;
    bool split;
};

/* A file that goes with a picture. */
struct companion {
    const char *path;
    struct strbuf text;
};

/* All files are made in memory, and their names are checked, before the first is written. */
struct plotting {
    const struct plot_flags *flags;
    struct style style;
    struct pictures pictures;
    LIST(struct companion) companions;
    struct strings warnings;
};

/* Any of them may be NULL. */
struct files {
    const char *picture, *script, *csv, *caption;
};

static struct strbuf *add_companion(struct plotting *plotting, const char *path)
{
    struct arena *arena = &plotting->pictures.arena;
    struct companion *companion = list_add(arena, &plotting->companions);
    companion->path = arena_text(arena, path);
    return &companion->text;
}

static void plotting_release(struct plotting *plotting)
{
    FOR_EACH (companion, &plotting->companions)
        strbuf_release(&companion->text);
    pictures_release(&plotting->pictures);
}

static void keep_warnings(struct plotting *plotting, const struct strings *warnings)
{
    struct arena *arena = &plotting->pictures.arena;
    FOR_EACH (warning, warnings)
        if (!strings_contain(&plotting->warnings, *warning))
            strings_add(arena, &plotting->warnings, arena_text(arena, *warning));
}

static bool add_figure(struct plotting *plotting, const struct figure *figure, struct files files,
                       struct error *error)
{
    const struct picture *picture =
        pictures_add(&plotting->pictures, figure, &plotting->style, files.picture, error);
    if (!picture)
        return false;
    keep_warnings(plotting, &picture->warnings);
    if (files.script)
        picture_add_script(picture, files.picture, add_companion(plotting, files.script));
    if (files.csv)
        figure_add_csv(figure, add_companion(plotting, files.csv));
    if (files.caption) {
        struct strbuf *text = add_companion(plotting, files.caption);
        (text_ends_with(files.caption, ".tex") ? tex_add_text : strbuf_add)(text, picture->caption);
        strbuf_add_char(text, '\n');
    }
    return true;
}

static bool write_files(struct plotting *plotting, struct error *error)
{
    FOR_EACH (picture, &plotting->pictures)
        if (!picture_check_files(picture, error))
            return false;
    FOR_EACH (companion, &plotting->companions)
        if (!guard_check(companion->path, error))
            return false;
    if (plotting->flags->all && !folder_make(plotting->flags->all, error))
        return false;
    /* A script comes first, as it shows why gnuplot fails. */
    FOR_EACH (companion, &plotting->companions)
        if (!file_replace_or_print(companion->path, &companion->text, error))
            return false;
    if (!pictures_render(&plotting->pictures, error) || !pictures_write(&plotting->pictures, error))
        return false;
    fflush(stdout);
    FOR_EACH (warning, &plotting->warnings)
        message_warning("%s", *warning);
    return true;
}

static const char *with_name(struct arena *arena, const char *path, const char *name)
{
    const char *dot = path ? strrchr(path_name(path), '.') : NULL;
    return path ? arena_format(arena, "%.*s-%s%s", dot ? (int)(dot - path) : (int)strlen(path),
                               path, name, dot ? dot : "")
                : NULL;
}

/* What each panel adds to the names of its files. */
static struct strings panel_names(const struct plot_flags *flags, const struct figure *figure)
{
    struct strings names = {0};
    for (size_t i = 0; i < figure->panels.count; i++) {
        const struct panel *panel = &figure->panels.items[i];
        const char *name = panel->title ? panel->title : "";
        if (flags->spec.plain.scope.metrics.count > 1 || strings_contain(&names, name))
            name = arena_format(figure->arena, "%s %s", name,
                                panel->y.unit || !panel->x.unit ? panel->y.name : panel->x.name);
        while (strings_contain(&names, name))
            name = arena_format(figure->arena, "%s %zu", name, i + 1);
        strings_add(figure->arena, &names, name);
    }
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = path_name_for(figure->arena, names.items[i]);
    return names;
}

static bool add_split(struct plotting *plotting, const struct chart_layout *layout,
                      const struct figure *figure, struct error *error)
{
    const struct plot_flags *flags = plotting->flags;
    struct strings names = panel_names(flags, figure);
    for (size_t i = 0; i < names.count; i++) {
        struct figure part = figure_part(figure, i, 1);
        struct files files = {.picture = with_name(part.arena, flags->output, names.items[i]),
                              .script = with_name(part.arena, flags->script, names.items[i]),
                              .csv = with_name(part.arena, flags->csv, names.items[i]),
                              .caption = with_name(part.arena, flags->caption, names.items[i])};
        chart_finish(layout, &part);
        if (!add_figure(plotting, &part, files, error))
            return false;
    }
    return true;
}

static bool add_whole(struct plotting *plotting, struct selection *selection, struct figure *figure,
                      struct error *error)
{
    const struct plot_flags *flags = plotting->flags;
    struct files files = {.picture = flags->output,
                          .script = flags->script,
                          .csv = flags->csv,
                          .caption = flags->caption};
    chart_limit_panels(selection, figure);
    chart_finish(&selection->spec->chart, figure);
    return add_figure(plotting, figure, files, error);
}

static int plot_one(const void *context, const struct result *result, struct error *error)
{
    SCOPED(plotting) plotting = *(const struct plotting *)context;
    struct selection *selection = result->selection;
    struct figure figure;
    if (!chart_draw(result, &figure, error))
        return EXIT_NOT_DONE;
    store_unlock(selection->store);
    bool split = plotting.flags->split;
    if (split ? !add_split(&plotting, &selection->spec->chart, &figure, error)
              : !add_whole(&plotting, selection, &figure, error))
        return EXIT_NOT_DONE;
    /* A profile is one run, so no doubt about pooled runs concerns it. */
    if (selection->spec->subject != SUBJECT_PROFILES)
        keep_warnings(&plotting, &selection->warnings);
    if (!write_files(&plotting, error))
        return EXIT_NOT_DONE;
    FOR_EACH (picture, &plotting.pictures)
        if (split && picture->path)
            puts(picture->path);
    return EXIT_DONE;
}

/* The summary of the points that the panel draws. */
static bool add_summary(struct selection part, const struct panel *panel, struct strbuf *csv,
                        struct error *error)
{
    struct tables tables = {0};
    struct table_output output = {0};
    part.spec = &(struct specification){.table.exact = true};
    part.groups.items = (struct group **)panel->groups;
    part.groups.count = panel->group_count;
    if (!view_summary(&(struct result){.selection = &part}, &tables, error))
        return false;
    csv_format.write(&tables, &output);
    *csv = output.text;
    return true;
}

/* One figure of --all: a picture and a CSV for each panel. */
static bool add_panels(struct plotting *plotting, struct store *store,
                       const struct specification *asked, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct specification spec = *asked;
    struct figure figure;
    if (!chart_specify(&arena, &spec, error))
        return false;
    const struct result *result = query_run(&arena, (struct sources){.store = store}, &spec, error);
    if (!result || !chart_draw(result, &figure, error))
        return false;
    keep_warnings(plotting, &result->selection->warnings);
    const char *by = asked->chart.x ? arena_format(&arena, " by %s", asked->chart.x) : "";
    for (size_t i = 0; i < figure.panels.count; i++) {
        struct figure part = figure_part(&figure, i, 1);
        const struct panel *panel = part.panels.items;
        const char *name = arena_format(&arena, "%s %s%s", panel->title ? panel->title : "",
                                        asked->scope.metrics.items[0], by);
        const char *stem = path_join(&arena, plotting->flags->all, path_name_for(&arena, name));
        const char *csv = arena_format(&arena, "%s.csv", stem);
        struct files files = {.picture =
                                  arena_format(&arena, "%s.%s", stem, plotting->flags->all_format),
                              .csv = panel->groups ? NULL : csv};
        chart_finish(&spec.chart, &part);
        if (!add_figure(plotting, &part, files, error))
            return false;
        if (panel->groups &&
            !add_summary(*result->selection, panel, add_companion(plotting, csv), error))
            return false;
    }
    return true;
}

static int plot_all(const void *context, const struct result *result, struct error *error)
{
    SCOPED(plotting) plotting = *(const struct plotting *)context;
    struct specifications figures = all_figures(result->selection);
    FOR_EACH (spec, &figures)
        if (!add_panels(&plotting, result->selection->store, spec, error))
            return EXIT_NOT_DONE;
    store_unlock(result->selection->store);
    if (!write_files(&plotting, error))
        return EXIT_NOT_DONE;
    message_note("wrote %zu figure%s to %s, each with its CSV", plotting.pictures.count,
                 plural(plotting.pictures.count), plotting.flags->all);
    return EXIT_DONE;
}

static bool check_usage(const struct plot_flags *flags, struct error *error)
{
    enum medium medium;
    if (flags->all && (flags->output || flags->script || flags->csv || flags->caption))
        return error_set(error, "--all names its own files, so it does not go with -o, --script, "
                                "--csv or --caption; --format chooses their format");
    return medium_of(flags->output, &medium, error);
}

static int plot(const struct invocation *invocation, struct error *error)
{
    struct plotting plotting = {.flags = invocation->settings};
    struct specification spec;
    if (!report_specify(invocation, SUBJECT_POINTS, &spec, error) ||
        !check_usage(plotting.flags, error))
        return EXIT_NOT_DONE;
    if (!style_load(invocation->arena, spec.chart.style, spec.chart.size, &plotting.style, error))
        return EXIT_NOT_DONE;
    if (spec.order)
        guard_input(spec.order);
    if (plotting.flags->all)
        return report_run(invocation, &spec, plot_all, &plotting, error);
    if (!chart_specify(invocation->arena, &spec, error))
        return EXIT_NOT_DONE;
    return report_run(invocation, &spec, plot_one, &plotting, error);
}

#define AT(member) offsetof(struct plot_flags, member)

static const struct flag output_flags[] = {
    {"output", 'o', FLAG_TEXT, AT(output), "FILE",
     "the figure, as .svg, .pdf, .png or .tex; without it, text in the terminal"},
    {0},
};

static const struct flag file_flags[] = {
    {"split", 0, FLAG_SWITCH, AT(split), NULL, "a file for each panel"},
    {"all", 0, FLAG_TEXT, AT(all), "DIR",
     "every benchmark, metric and argument, with a CSV beside each figure"},
    {"format", 'f', FLAG_TEXT, AT(all_format), "FORMAT", "the format of the figures of --all",
     "svg", "svg|pdf|png|tex"},
    {"csv", 0, FLAG_TEXT, AT(csv), "FILE", "also write the values that the figure draws"},
    {"caption", 0, FLAG_TEXT, AT(caption), "FILE",
     "write the footnotes here, as text or .tex, and not below the figure"},
    {"script", 0, FLAG_TEXT, AT(script), "FILE",
     "also keep the gnuplot script, with its data in it"},
    {0},
};

const struct command plot_command = {
    .name = "plot",
    .summary = "draw a figure, through gnuplot",
    .usage = "[FILE] -o FIGURE.{svg,pdf,png,tex} [options]",
    .description = "Draws medians with their 95% intervals. Without further flags it takes each "
                   "benchmark's first metric over its argument with most values. Each value of a "
                   "key that is on no axis gets a panel.",
    .examples =
        "pb-report plot results.h5 -o figure.pdf\n"
        "pb-report plot results.h5 -o relative.svg --baseline target=glibc --metric peak_rss "
        "--style slides\n"
        "pb-report plot results.h5 --kind box --where benchmark=loop --where threads=2 -o box.png",
    .groups = (const struct flag_group[]){{"Chart", output_flags},
                                          {NULL, chart_flags},
                                          {NULL, file_flags},
                                          {NULL, history_flags},
                                          {"Look", look_flags},
                                          {NULL, naming_flags},
                                          {"Selection", scope_flags},
                                          {0}},
    .settings_size = sizeof(struct plot_flags),
    .most_operands = 1,
    .run = plot,
};
