/* The one place that runs gnuplot. It takes longer to start than to draw, so each draws many. */
#include <unistd.h>

#include "report/chart/gnuplot/picture.h"
#include "store/lib/system/child.h"
#include "store/lib/system/file.h"
#include "store/lib/system/parallel.h"
#include "store/lib/system/path.h"

enum { PICTURE_LIMIT = 1024 * 1024 * 1024, END_SIZE = 64 };

#define DRAFT_NAME "pbfigure%zu"

/* One gnuplot, which draws every `worker_count`th picture. */
struct worker {
    struct child gnuplot;
    struct strbuf said;
    struct error error;
    bool has_run;
};

struct rendering {
    struct pictures *pictures;
    const char *folder;
    struct strings environment;
    struct worker *workers;
    size_t worker_count;
};

static const char *draft_name(struct arena *arena, size_t index, enum medium medium)
{
    return arena_format(arena, DRAFT_NAME "%s", index, media[medium].ending);
}

static void run_worker(void *context, size_t number)
{
    const struct rendering *rendering = context;
    struct worker *worker = &rendering->workers[number];
    SCOPED(arena) arena = {0};
    SCOPED(strbuf) script = {0}, printed = {0};
    for (size_t i = number; i < rendering->pictures->count; i += rendering->worker_count) {
        const struct picture *picture = &rendering->pictures->items[i];
        picture_add_script(picture, draft_name(&arena, i, picture->medium), &script);
        strbuf_add(&script, "reset session\n");
    }
    worker->gnuplot = (struct child){.words = STRINGS("gnuplot", "--default-settings"),
                                     .environment = rendering->environment.items,
                                     .folder = rendering->folder};
    worker->has_run = child_run(&worker->gnuplot, &script, &printed, &worker->said, &worker->error);
}

static bool check_worker(struct worker *worker, struct error *error)
{
    SCOPED(arena) arena = {0};
    const char *said = text_trim(strbuf_finish(&worker->said, &arena));
    int status = worker->gnuplot.status;
    if (!worker->has_run)
        return error_set(error, "%s", worker->error.message);
    if (status == NO_TERMINAL)
        return error_set(error,
                         "this gnuplot lacks the terminal %s; install one that has it, or choose "
                         "another format",
                         said);
    return !status || error_set(error, "gnuplot failed with status %d: %s", status, said);
}

/* Spaces take the date's place, so that the offsets in the file stay right. */
static void blank_date(struct strbuf *pdf)
{
    static const char entry[] = "/CreationDate (";
    char *start = memmem(pdf->text, pdf->length, entry, strlen(entry));
    char *end = start ? strchr(start, ')') : NULL;
    if (end)
        memset(start, ' ', (size_t)(end + 1 - start));
}

static bool read_draft(const struct rendering *rendering, size_t index, enum medium medium,
                       struct strbuf *bytes, struct error *error)
{
    SCOPED(arena) arena = {0};
    const char *path = path_join(&arena, rendering->folder, draft_name(&arena, index, medium));
    const char *last = media[medium].last_bytes;
    bool is_read = file_read(path, PICTURE_LIMIT, bytes, error);
    size_t tail = MIN(bytes->length, END_SIZE);
    if (!is_read || !tail || !memmem(bytes->text + bytes->length - tail, tail, last, strlen(last)))
        return error_set(error, "gnuplot gave no whole picture; check that %s has room",
                         path_temporary_folder());
    if (medium == MEDIUM_PDF)
        blank_date(bytes);
    return true;
}

/* LaTeX looks for graphics beside the document, and these lie beside the file that it inputs. */
static void name_graphics(struct picture *picture, size_t index)
{
    SCOPED(arena) arena = {0};
    const char *text = strbuf_finish(&picture->bytes, &arena);
    const char *name = path_name(picture_graphics_path(&arena, picture));
    strbuf_add(&picture->bytes, "\\edef\\pbfigurefolder{\\ifdefined\\CurrentFilePath\\ifx"
                                "\\CurrentFilePath\\empty\\else\\CurrentFilePath/\\fi\\fi}%\n");
    strbuf_add_replacing(&picture->bytes, text, arena_format(&arena, "{" DRAFT_NAME "}", index),
                         arena_format(&arena, "{\\pbfigurefolder %s}", name));
}

static void trim_lines(struct strbuf *text)
{
    SCOPED(arena) arena = {0};
    char *rest = strbuf_finish(text, &arena);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        size_t length = strlen(line);
        while (length && line[length - 1] == ' ')
            length--;
        strbuf_add_bytes(text, line, length);
        if (rest && rest[strspn(rest, " \n")])
            strbuf_add_char(text, '\n');
    }
    strbuf_add_char(text, '\n');
}

static bool collect(const struct rendering *rendering, size_t index, struct error *error)
{
    struct picture *picture = &rendering->pictures->items[index];
    if (!read_draft(rendering, index, picture->medium, &picture->bytes, error))
        return false;
    if (picture->medium == MEDIUM_TEXT)
        trim_lines(&picture->bytes);
    if (picture->medium != MEDIUM_TEX)
        return true;
    name_graphics(picture, index);
    return read_draft(rendering, index, MEDIUM_PDF, &picture->graphics, error);
}

static void remove_drafts(const struct rendering *rendering)
{
    SCOPED(arena) arena = {0};
    for (size_t i = 0; i < rendering->pictures->count; i++) {
        enum medium medium = rendering->pictures->items[i].medium;
        unlink(path_join(&arena, rendering->folder, draft_name(&arena, i, medium)));
        if (medium == MEDIUM_TEX)
            unlink(path_join(&arena, rendering->folder, draft_name(&arena, i, MEDIUM_PDF)));
    }
    rmdir(rendering->folder);
}

/* With these, a PDF's date has one length everywhere, and newer Cairo does not compress it. */
static struct strings environment_for_gnuplot(struct arena *arena)
{
    struct strings environment = {0};
    strings_add_all(arena, &environment, &STRINGS("TZ=UTC0", "CAIRO_DEBUG_PDF=1"));
    for (char **variable = environ; *variable; variable++)
        if (!text_after(*variable, "TZ="))
            strings_add(arena, &environment, *variable);
    return environment;
}

bool pictures_render(struct pictures *pictures, struct error *error)
{
    SCOPED(arena) arena = {0};
    if (!pictures->count)
        return true;
    if (!path_find_program(&arena, "gnuplot", NULL, NULL))
        return error_set(error, "gnuplot is not in the PATH, and figures need it; install it (on "
                                "Debian and Ubuntu, gnuplot-nox)");
    char *folder = path_join(&arena, path_temporary_folder(), "permbench-XXXXXX");
    if (!mkdtemp(folder))
        return error_system(error, "cannot make a temporary folder in %s", path_temporary_folder());

    struct rendering rendering = {.pictures = pictures,
                                  .folder = folder,
                                  .environment = environment_for_gnuplot(&arena),
                                  .worker_count = MIN(parallel_width(), pictures->count)};
    rendering.workers = arena_new(&arena, rendering.worker_count, sizeof *rendering.workers);
    parallel_for(rendering.worker_count, run_worker, &rendering);
    bool done = true;
    for (size_t i = 0; i < rendering.worker_count; i++)
        done &= check_worker(&rendering.workers[i], error);
    for (size_t i = 0; done && i < pictures->count; i++)
        done = collect(&rendering, i, error);
    remove_drafts(&rendering);
    return done;
}
