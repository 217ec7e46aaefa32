/* A record that is accepted is written as one that reads back the same. */
#include "store/lib/base/json.h"
#include "store/lib/record/jsonl.h"
#include "tests/fuzz/fuzz.h"

static bool rewrite(const char *line, size_t length, struct strbuf *out)
{
    struct arena arena = {0};
    struct json_parser parser = {0};
    struct record record;
    struct error error;
    bool accepted = record_read(&parser, &arena, line, length, &record, &error);
    if (accepted)
        record_write(&record, out);
    json_parser_release(&parser);
    arena_release(&arena);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct strbuf first = {0}, second = {0};
    const char *line = arena_bytes(&arena, (const char *)bytes, size);
    if (rewrite(line, size, &first) &&
        (!rewrite(first.text, first.length - 1, &second) || !text_equal(first.text, second.text)))
        abort();
    strbuf_release(&first);
    strbuf_release(&second);
    arena_release(&arena);
    return 0;
}
