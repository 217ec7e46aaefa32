/* The expressions of --derive. */
#include "report/query/expression.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct expression expression = {0};
    if (expression_parse(&arena, arena_bytes(&arena, (const char *)bytes, size), 0, &expression,
                         &error))
        expression_evaluate(&expression,
                            arena_new(&arena, expression.inputs.count + 1, sizeof(double)));
    arena_release(&arena);
    return 0;
}
