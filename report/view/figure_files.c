#include "report/view/figure_files.h"

#include "report/table/tex.h"
#include "report/view/view.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/path.h"

struct strbuf *figure_files_add_text(struct figure_files *files, const char *path)
{
    struct arena *arena = &files->pictures.arena;
    struct companion *companion = list_add(arena, &files->companions);
    companion->path = arena_text(arena, path);
    return &companion->text;
}

void figure_files_warn(struct figure_files *files, const struct strings *warnings)
{
    struct arena *arena = &files->pictures.arena;
    FOR_EACH (warning, warnings)
        if (!strings_contain(&files->warnings, *warning))
            strings_add(arena, &files->warnings, arena_text(arena, *warning));
}

bool figure_files_add(struct figure_files *files, const struct figure *figure,
                      const struct style *style, struct figure_paths paths, struct error *error)
{
    const struct picture *picture =
        pictures_add(&files->pictures, figure, style, paths.picture, error);
    if (!picture)
        return false;
    figure_files_warn(files, &picture->warnings);
    if (paths.script)
        picture_add_script(picture, paths.picture, figure_files_add_text(files, paths.script));
    if (paths.csv)
        figure_add_csv(figure, figure_files_add_text(files, paths.csv));
    if (paths.caption) {
        struct strbuf *text = figure_files_add_text(files, paths.caption);
        (text_ends_with(paths.caption, ".tex") ? tex_add_text : strbuf_add)(text, picture->caption);
        strbuf_add_char(text, '\n');
    }
    return true;
}

static bool check_path(struct names *seen, const char *path, struct error *error)
{
    SCOPED(arena) arena = {0};
    bool is_printed = !path || text_equal(path, "-");
    if (!names_insert(seen, is_printed ? "-" : path_real(&arena, path)))
        return error_set(error, "two of the outputs would go to %s; give each a file of its own",
                         is_printed ? "standard output" : path);
    return is_printed || guard_check(path, error);
}

bool figure_files_check(const struct figure_files *files, struct error *error)
{
    SCOPED(arena) arena = {0};
    SCOPED(names) seen = {0};
    FOR_EACH (picture, &files->pictures) {
        const char *graphics = picture_graphics_path(&arena, picture);
        if (picture->path && !check_path(&seen, picture->path, error))
            return false;
        if (graphics && !check_path(&seen, graphics, error))
            return false;
    }
    if (files->pictures.count && !files->pictures.items[0].path)
        names_add(&seen, "-");
    FOR_EACH (companion, &files->companions)
        if (!check_path(&seen, companion->path, error))
            return false;
    return true;
}

bool figure_files_write(struct figure_files *files, struct error *error)
{
    /* A script comes first, as it shows why gnuplot fails. */
    FOR_EACH (companion, &files->companions)
        if (!file_replace_or_print(companion->path, &companion->text, error))
            return false;
    return pictures_render(&files->pictures, error) && pictures_write(&files->pictures, error);
}

void figure_files_release(struct figure_files *files)
{
    FOR_EACH (companion, &files->companions)
        strbuf_release(&companion->text);
    pictures_release(&files->pictures);
}
