#include "report/paper/paper.h"

#include "report/chart/chart.h"
#include "report/table/tex.h"
#include "report/view/view.h"
#include "store/lib/select/run_filters.h"

/* One entry in the making. */
struct making {
    struct paper *paper;
    const struct report_entry *entry;
    struct specification spec;
    struct arena *arena; /* released with the entry */
    struct sources sources;
    struct error *error;
};

static struct strbuf *add_file(struct paper *paper, const struct report_entry *entry,
                               const char *name)
{
    struct paper_file *file = list_add(paper->arena, &paper->files);
    *file = (struct paper_file){.name = name, .entry = entry};
    return &file->contents;
}

static struct strbuf *add_csv(const struct making *making)
{
    const char *name = making->entry->name;
    int stem = (int)(strrchr(name, '.') - name);
    return add_file(making->paper, making->entry,
                    arena_format(making->paper->arena, "%.*s.csv", stem, name));
}

/* A warning about the store concerns many entries, and is given once. */
static void warn(const struct making *making, const struct strings *warnings)
{
    struct paper *paper = making->paper;
    FOR_EACH (text, warnings) {
        struct paper_warning *same = NULL;
        FOR_EACH (warning, &paper->warnings)
            same = text_equal(warning->text, *text) ? warning : same;
        if (!same) {
            same = list_add(paper->arena, &paper->warnings);
            same->text = arena_text(paper->arena, *text);
        }
        strings_add_once(paper->arena, &same->entries, making->entry->name);
    }
}

static void keep_notes(const struct making *making, const char *notes)
{
    struct paper *paper = making->paper;
    pairs_set(paper->arena, &paper->notes, making->entry->name, arena_text(paper->arena, notes));
}

static bool add_figure(struct making *making)
{
    struct paper *paper = making->paper;
    const struct chart_layout *layout = &making->spec.chart;
    struct figure figure;
    struct style style;
    making->spec.subject = SUBJECT_POINTS;
    if (!style_load(making->arena, layout->style, layout->size, &style, making->error))
        return false;
    const struct selection *selection =
        chart_make(making->arena, making->sources, &making->spec, &figure, making->error);
    if (!selection)
        return false;
    const struct picture *picture =
        pictures_add(&paper->pictures, &figure, &style, making->entry->name, making->error);
    if (!picture)
        return false;
    *list_add(paper->arena, &paper->drawn) = making->entry;
    warn(making, &selection->warnings);
    warn(making, &picture->warnings);
    keep_notes(making, picture->caption);
    figure_add_csv(&figure, add_csv(making));
    return true;
}

static const char *table_format_of(const char *name)
{
    static const struct pair formats[] = {
        {".tex", "latex"}, {".md", "markdown"}, {".csv", "csv"}, {".json", "json"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_ends_with(name, formats[i].name))
            return formats[i].value;
    return "table";
}

/* LaTeX shows no subtitle, though it says which points a table is about. */
static const char *caption_of(struct arena *arena, const struct tables *tables)
{
    struct strings sentences = {0};
    FOR_EACH (table, tables)
        if (table->subtitle)
            strings_add_once(arena, &sentences, arena_format(arena, "With %s.", table->subtitle));
    strings_add_all(arena, &sentences, &tables->notes);
    return strings_join(arena, &sentences, " ");
}

/* The result borrows the specification, so a second format needs no second query. */
static bool write_table(struct making *making, const struct result *result, const char *format,
                        struct strbuf *out)
{
    struct table_layout *layout = &making->spec.table;
    bool is_comparison = making->spec.subject == SUBJECT_CONTRASTS && !layout->pivot;
    struct tables tables = {0};
    struct table_output output = {0};
    layout->format = format;
    layout->exact = table_format_named(format)->exact;
    layout->is_colorless = table_format_named(format) == &terminal_format;
    if (!(is_comparison ? view_contrasts : view_summary)(result, &tables, making->error))
        return false;
    table_format_named(format)->write(&tables, &output);
    *out = output.text;
    const char *foreign =
        text_equal(format, "latex") ? tex_warning(making->arena, strbuf_text(out)) : NULL;
    if (foreign)
        warn(making, &STRINGS(foreign));
    if (!layout->exact)
        keep_notes(making, caption_of(making->arena, &tables));
    return true;
}

static bool add_table(struct making *making)
{
    struct specification *spec = &making->spec;
    const char *name = making->entry->name, *format = table_format_of(name);
    spec->subject = spec->baseline.value ? SUBJECT_CONTRASTS : SUBJECT_POINTS;
    if (!specification_check_table(spec, making->error))
        return false;
    const struct result *result = query_run(making->arena, making->sources, spec, making->error);
    if (!result ||
        !write_table(making, result, format, add_file(making->paper, making->entry, name)))
        return false;
    spec->table.lists_values = true;
    if (!text_equal(format, "csv") && !write_table(making, result, "csv", add_csv(making)))
        return false;
    if (!spec->table.quiet)
        warn(making, &result->selection->warnings);
    return true;
}

static bool add_number(struct making *making)
{
    struct paper *paper = making->paper;
    if (!number_specify(making->arena, making->entry, &making->spec, making->error))
        return false;
    const struct result *result =
        query_run(making->arena, making->sources, &making->spec, making->error);
    if (!result ||
        !numbers_add(paper->arena, &paper->numbers, making->entry, result, making->error))
        return false;
    warn(making, &result->selection->warnings);
    return true;
}

static bool check_against_store(struct making *making)
{
    struct paper *paper = making->paper;
    struct filtered_stores stores = {.items = &paper->store, .count = 1};
    const struct filters *filters = &making->spec.scope.filters;
    if (!filters_settle(paper->arena, filters, stores, "where", making->error))
        return false;
    FOR_EACH (filter, filters)
        if (names_insert(&paper->checked_filters, filter->text))
            filters_note_unknown_values(&(struct filters){.items = filter, .count = 1}, stores);
    return true;
}

bool paper_add(struct paper *paper, const struct report_entry *entry, struct error *error)
{
    static bool (*const adders[])(struct making *) = {
        [ENTRY_FIGURE] = add_figure, [ENTRY_TABLE] = add_table, [ENTRY_NUMBER] = add_number};
    SCOPED(arena) arena = {0};
    struct making making = {.paper = paper,
                            .entry = entry,
                            .spec = entry->spec,
                            .arena = &arena,
                            .sources.store = paper->store,
                            .error = error};
    if (check_against_store(&making) && adders[entry->kind](&making))
        return true;
    return error_prefix(error, "%s: %s: ", entry->place, entry->name);
}

static void add_notes(struct paper *paper)
{
    struct strbuf *out = add_file(paper, NULL, "notes.tex");
    strbuf_add(out, "% Written by pb-report make. \\reportnotes{FILE} gives a caption the notes on "
                    "a figure or table.\n"
                    "\\providecommand{\\reportnotes}[1]{\\csname reportnotes@#1\\endcsname}\n");
    FOR_EACH (note, &paper->notes) {
        strbuf_format(out, "\\expandafter\\def\\csname reportnotes@%s\\endcsname{", note->name);
        tex_add_text(out, note->value);
        strbuf_add(out, "}\n");
    }
}

/* A figure in two formats has one CSV, which is no clash. */
static bool merge_files(struct paper *paper, struct error *error)
{
    SCOPED(names) seen = {0};
    size_t kept = 0;
    FOR_EACH (file, &paper->files) {
        size_t at = names_add(&seen, file->name);
        const struct paper_file *first = &paper->files.items[at];
        struct paper_file moved = *file;
        if (at < kept && !text_equal(strbuf_text(&first->contents), strbuf_text(&file->contents))) {
            const struct report_entry *entry = file->entry ? file->entry : first->entry;
            return error_set(
                error, "%s: %s: %s would be written twice, as it also belongs to %s; rename one",
                entry->place, entry->name, file->name,
                file->entry ? first->entry->name : "the report as a whole");
        }
        file->contents = (struct strbuf){0};
        if (at == kept)
            paper->files.items[kept++] = moved;
        else
            strbuf_release(&moved.contents);
    }
    paper->files.count = kept;
    return true;
}

bool paper_finish(struct paper *paper, struct error *error)
{
    if (paper->pictures.count && !pictures_render(&paper->pictures, error))
        return false;
    for (size_t i = 0; i < paper->pictures.count; i++) {
        const struct picture *picture = &paper->pictures.items[i];
        const struct report_entry *entry = paper->drawn.items[i];
        const char *graphics = picture_graphics_path(paper->arena, picture);
        strbuf_add_bytes(add_file(paper, entry, entry->name), picture->bytes.text,
                         picture->bytes.length);
        if (graphics)
            strbuf_add_bytes(add_file(paper, entry, graphics), picture->graphics.text,
                             picture->graphics.length);
    }
    numbers_add_tex(&paper->numbers, add_file(paper, NULL, "numbers.tex"));
    numbers_add_json(&paper->numbers, add_file(paper, NULL, "numbers.json"));
    add_notes(paper);
    return merge_files(paper, error);
}

void paper_release(struct paper *paper)
{
    FOR_EACH (file, &paper->files)
        strbuf_release(&file->contents);
    pictures_release(&paper->pictures);
    names_release(&paper->numbers.macros);
    names_release(&paper->checked_filters);
}
