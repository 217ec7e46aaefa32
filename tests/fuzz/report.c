/* Report files, as `pb-report make` reads them. */
#include "report/spec/report_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SCOPED(arena) arena = {0};
    struct error error;
    struct report_entries entries = {0};
    if (!report_file_read(&arena, file_with(bytes, size), &entries, &error))
        return 0;
    FOR_EACH (entry, &entries)
        require(*entry->name && !strchr(entry->name, '/'));
    return 0;
}
