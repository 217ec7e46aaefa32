#include "report/chart/chart.h"
#include "report/commands.h"
#include "report/view/figure_files.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

struct plot_flags {
    struct spec_flags spec;
    const char *output, *script, *csv, *caption, *all, *all_format;
    bool split;
};

struct plotting {
    const struct plot_flags *flags;
    struct style style;
};

static bool write_files(const struct plotting *plotting, struct figure_files *files,
                        struct error *error)
{
    const char *folder = plotting->flags->all;
    if (!figure_files_check(files, error) || (folder && !folder_make(folder, error)) ||
        !figure_files_write(files, error))
        return false;
    /* Warnings must not overtake a picture in the terminal. */
    fflush(stdout);
    bool lacks_caption_file =
        !plotting->flags->caption && text_equal(plotting->flags->spec.plain.chart.notes, "caption");
    FOR_EACH (picture, &files->pictures)
        if (lacks_caption_file && *picture->caption)
            message_note("for the caption of %s: %s", picture->path ? picture->path : "the figure",
                         picture->caption);
    FOR_EACH (warning, &files->warnings)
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

static bool add_split(const struct plotting *plotting, const struct selection *selection,
                      const struct figure *figure, struct figure_files *files, struct error *error)
{
    const struct plot_flags *flags = plotting->flags;
    struct strings names = panel_names(flags, figure);
    for (size_t i = 0; i < names.count; i++) {
        struct figure part = figure_part(figure, i, 1);
        struct figure_paths paths = {
            .picture = with_name(part.arena, flags->output, names.items[i]),
            .script = with_name(part.arena, flags->script, names.items[i]),
            .csv = with_name(part.arena, flags->csv, names.items[i]),
            .caption = with_name(part.arena, flags->caption, names.items[i])};
        chart_finish(&selection->spec->chart, &part);
        if (!figure_files_add(files, &part, &plotting->style, paths, error))
            return false;
    }
    return true;
}

static bool add_whole(const struct plotting *plotting, struct selection *selection,
                      struct figure *figure, struct figure_files *files, struct error *error)
{
    const struct plot_flags *flags = plotting->flags;
    struct figure_paths paths = {.picture = flags->output,
                                 .script = flags->script,
                                 .csv = flags->csv,
                                 .caption = flags->caption};
    chart_limit_panels(selection, figure);
    chart_finish(&selection->spec->chart, figure);
    return figure_files_add(files, figure, &plotting->style, paths, error);
}

static int plot_one(const void *context, const struct result *result, struct error *error)
{
    const struct plotting *plotting = context;
    struct selection *selection = result->selection;
    SCOPED(figure_files) files = {0};
    struct figure figure;
    if (!chart_draw(result, &figure, error))
        return EXIT_NOT_DONE;
    store_unlock(selection->store);
    bool split = plotting->flags->split;
    if (split ? !add_split(plotting, selection, &figure, &files, error)
              : !add_whole(plotting, selection, &figure, &files, error))
        return EXIT_NOT_DONE;
    /* A profile is one run, so no doubt about pooled runs concerns it. */
    if (selection->spec->subject != SUBJECT_PROFILES)
        figure_files_warn(&files, &selection->warnings);
    if (!write_files(plotting, &files, error))
        return EXIT_NOT_DONE;
    FOR_EACH (picture, &files.pictures)
        if (split && picture->path)
            puts(picture->path);
    return EXIT_DONE;
}

static int plot_all(const void *context, const struct result *result, struct error *error)
{
    const struct plotting *plotting = context;
    struct figure_folder folder = {.path = plotting->flags->all,
                                   .format = plotting->flags->all_format,
                                   .style = &plotting->style};
    SCOPED(figure_files) files = {0};
    if (!all_figures_add(result->selection, folder, &files, error))
        return EXIT_NOT_DONE;
    store_unlock(result->selection->store);
    if (!write_files(plotting, &files, error))
        return EXIT_NOT_DONE;
    message_note("wrote %zu figure%s to %s, each with its CSV", files.pictures.count,
                 plural(files.pictures.count), folder.path);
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

static void warn_of_unused(const struct plot_flags *flags)
{
    const struct chart_layout *layout = &flags->spec.plain.chart;
    bool in_terminal = !flags->all && (!flags->output || text_ends_with(flags->output, ".txt"));
    if (!flags->all && !text_equal(flags->all_format, "svg"))
        message_warning(
            "--format has no effect without --all; the ending of -o chooses the format");
    if (in_terminal && layout->size)
        message_warning("--size has no effect on a chart made of text; -o names a figure's file");
    if (in_terminal && !text_equal(layout->style, "paper"))
        message_warning("--style has no effect on a chart made of text; -o names a figure's file");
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
    warn_of_unused(plotting.flags);
    if (spec.order)
        guard_input(spec.order);
    if (plotting.flags->caption && !spec.chart.notes)
        spec.chart.notes = "caption";
    /* --all first looks at the runs, to see which figures there are. */
    bool surveys = plotting.flags->all && (chart_follows_a_key(&spec) || !spec.scope.metrics.count);
    if (!surveys && !chart_specify(invocation->arena, &spec, error))
        return EXIT_NOT_DONE;
    return report_run(invocation, &spec, plotting.flags->all ? plot_all : plot_one, &plotting,
                      error);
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
     "write what a caption should say here, as text or .tex, with the footnotes"},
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
        "pb-report plot results.h5 -o overview.pdf --metric primary --baseline glibc --size 7x2in\n"
        "pb-report plot results.h5 -o scaling.tex --kind speedup -x threads --columns 3\n"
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
