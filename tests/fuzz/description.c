/* A user's format file, and after a form feed the text that it reads. */
#include "collect/parse/described/library.h"
#include "collect/parse/reading/reading.h"
#include "store/lib/base/utf8.h"
#include "store/lib/record/jsonl.h"
#include "tests/fuzz/fuzz.h"

static bool take(void *context, const struct run *run, struct error *error)
{
    (void)error;
    strbuf_set_length(context, 0);
    run_write(run, context);
    return true;
}

static void read_text(const struct format *format, const char *text, bool each_repetition)
{
    SCOPED(strbuf) line = {0};
    SCOPED(reading)
    reading = {.format = format,
               .options.each_repetition = each_repetition,
               .take = take,
               .context = &line};
    struct lines lines;
    struct error error;
    reading_start(&reading);
    lines_from_bytes(&lines, text, strlen(text), "input");
    reading_lines(&reading, &lines, &error);
    lines_close(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SCOPED(arena) arena = {0};
    struct error error;
    char *text = arena_text(&arena, utf8_repaired(&arena, arena_bytes(&arena, bytes, size)));
    const char *description = strsep(&text, "\f");
    const struct format *format = library_compile(&arena, description, "own.yaml", &error);
    if (format && text)
        read_text(format, text, size % 2);
    return 0;
}
