#include "report/chart/gnuplot/picture.h"

#include <unistd.h>

#include "report/chart/gnuplot/glyphs.h"
#include "report/table/tex.h"
#include "store/lib/system/file.h"
#include "store/lib/system/message.h"

enum { USUAL_COLUMNS = 100, LEAST_COLUMNS = 40 };

static struct layout lay_out(const struct figure *figure, const struct style *style,
                             enum medium medium)
{
    if (medium != MEDIUM_TEXT)
        return layout_figure(figure, style);
    size_t columns = terminal_columns(STDOUT_FILENO);
    return layout_in_characters(figure, columns >= LEAST_COLUMNS ? columns - 1 : USUAL_COLUMNS);
}

/* A browser or a terminal has fonts of its own. */
static void check_characters(struct arena *arena, struct picture *picture)
{
    struct strings missing = {0};
    const char *unknown_to_latex =
        picture->medium == MEDIUM_TEX ? tex_warning(arena, picture->script) : NULL;
    if (unknown_to_latex)
        strings_add(arena, &picture->warnings, unknown_to_latex);
    if (picture->medium == MEDIUM_PDF || picture->medium == MEDIUM_PNG)
        picture->script = glyphs_replace_missing(arena, picture->script, &missing);
    if (missing.count)
        strings_add_format(arena, &picture->warnings,
                           "no installed font has the characters %s, so each is drawn as \"?\"; "
                           "install one that does, or give other --names",
                           strings_some(arena, &missing));
}

static struct picture *add_picture(struct pictures *pictures, const struct figure *figure,
                                   const struct style *style, enum medium medium,
                                   struct error *error)
{
    struct arena *arena = &pictures->arena;
    struct layout layout = lay_out(figure, style, medium);
    if (layout.cramped) {
        error_write(error,
                    "--size leaves no room for %zu panel%s and the text; make it higher, or give "
                    "only a width",
                    figure->panels.count, plural(figure->panels.count));
        return NULL;
    }
    struct picture *picture = list_add(arena, pictures);
    struct strbuf terminal = {0}, script = {0};
    medium_add_terminal(medium, style, &layout, &terminal);
    script_add_figure(figure, style, &layout, medium, &script);
    *picture = (struct picture){.medium = medium,
                                .terminal = strbuf_finish(&terminal, arena),
                                .script = strbuf_finish(&script, arena),
                                .caption = strings_join(arena, &layout.caption, " ")};
    FOR_EACH (warning, &layout.warnings)
        strings_add(arena, &picture->warnings, arena_text(arena, *warning));
    check_characters(arena, picture);
    return picture;
}

const struct picture *pictures_add(struct pictures *pictures, const struct figure *figure,
                                   const struct style *style, const char *path, struct error *error)
{
    enum medium medium;
    if (!medium_of(path, &medium, error))
        return NULL;
    struct picture *picture = add_picture(pictures, figure, style, medium, error);
    if (picture)
        picture->path = arena_text(&pictures->arena, path);
    return picture;
}

void pictures_release(struct pictures *pictures)
{
    FOR_EACH (picture, pictures) {
        strbuf_release(&picture->bytes);
        strbuf_release(&picture->graphics);
    }
    arena_release(&pictures->arena);
    *pictures = (struct pictures){0};
}

const char *picture_graphics_path(struct arena *arena, const struct picture *picture)
{
    if (picture->medium != MEDIUM_TEX)
        return NULL;
    int stem = (int)(strlen(picture->path) - strlen(media[MEDIUM_TEX].ending));
    return arena_format(arena, "%.*s-graphics.pdf", stem, picture->path);
}

bool pictures_write(const struct pictures *pictures, struct error *error)
{
    SCOPED(arena) arena = {0};
    FOR_EACH (picture, pictures) {
        const char *graphics = picture_graphics_path(&arena, picture);
        if (graphics && !file_replace_or_print(graphics, &picture->graphics, error))
            return false;
        if (!file_replace_or_print(picture->path ? picture->path : "-", &picture->bytes, error))
            return false;
    }
    return true;
}

void picture_add_script(const struct picture *picture, const char *output, struct strbuf *script)
{
    strbuf_add(script, picture->terminal);
    if (output) {
        SCOPED(strbuf) path = {0};
        /* gnuplot would take the rest for a command. */
        strbuf_format(&path, "%s%s", strchr("<|", *output) ? "./" : "", output);
        strbuf_add(script, "set output ");
        script_add_string(script, path.text);
        strbuf_add_char(script, '\n');
    }
    strbuf_add(script, picture->script);
    strbuf_add(script, "unset output\n");
}
