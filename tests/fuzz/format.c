/*
 * One format, as a file to import and as a run's output. The program's name says which: format-osu.
 * Under any other name, the contents tell it.
 */
#include <errno.h>

#include "collect/parse/file.h"
#include "collect/parse/parser.h"
#include "store/lib/record/jsonl.h"
#include "tests/fuzz/fuzz.h"

static bool take(void *context, const struct run *run, struct error *error)
{
    (void)error;
    strbuf_set_length(context, 0);
    run_write(run, context);
    return true;
}

static void import(const char *format, const uint8_t *bytes, size_t size, struct strbuf *line)
{
    struct result_file file;
    struct error error;
    if (!result_file_open(&file, file_with(bytes, size), format, false, &error))
        return;
    struct reading reading = {file.format, .take = take, .context = line};
    result_file_read(&file, &reading, &error);
    reading_release(&reading);
    result_file_close(&file);
}

/* Whatever a command prints, the store must take its run. */
static void parse(const struct parse_settings *settings, const uint8_t *bytes, size_t size,
                  struct strbuf *line)
{
    struct arena arena = {0};
    struct json_parser json = {0};
    struct record record;
    struct error error = {""};
    struct run run = run_blank();
    run.point.benchmark = "b";
    struct parser *parser = parser_start(settings);
    parser_hear(parser, CHANNEL_OUT, (const char *)bytes, size);
    parser_finish(parser, ".", &arena, &run);
    take(line, &run, &error);
    bool accepted = record_read(&json, &arena, line->text, line->length, &record, &error);
    fputs(accepted ? "" : error.message, stderr);
    require(accepted);
    json_parser_release(&json);
    arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct parse_settings settings = {text_after(program_invocation_short_name, "format-")};
    struct strbuf line = {0};
    struct error error;
    import(settings.format, bytes, size, &line);
    if (settings.format && parse_settings_check(&settings, &error))
        parse(&settings, bytes, size, &line);
    strbuf_release(&line);
    return 0;
}
