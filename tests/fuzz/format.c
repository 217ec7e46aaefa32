/* Every format of `import`. The input's first line names the format, or is empty to have it told.
 */
#include "collect/parse/file.h"
#include "store/lib/record/jsonl.h"
#include "tests/fuzz/fuzz.h"

static bool take(void *context, const struct run *run, struct error *error)
{
    (void)error;
    strbuf_set_length(context, 0);
    run_write(run, context);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *feed = memchr(bytes, '\n', size);
    if (!feed)
        return 0;
    struct arena arena = {0};
    struct error error;
    struct strbuf written = {0};
    struct result_file file;
    size_t length = (size_t)(feed - bytes);
    const char *format = length ? arena_bytes(&arena, (const char *)bytes, length) : NULL;
    if (result_file_open(&file, file_with(feed + 1, size - length - 1), format, false, &error)) {
        struct reading reading = {file.format, .take = take, .context = &written};
        result_file_read(&file, &reading, &error);
        reading_release(&reading);
        result_file_close(&file);
    }
    strbuf_release(&written);
    arena_release(&arena);
    return 0;
}
