/* Policy files, and the text of them that a batch stores. */
#include "store/lib/policy/policy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SCOPED(arena) arena = {0};
    struct error error;
    struct policy policy, again;
    struct pairs keys = {0};
    if (!policy_read_file(&arena, file_with(bytes, size), &policy, &error))
        return 0;
    pairs_set(&arena, &keys, "benchmark", "parse");
    pairs_set(&arena, &keys, "commit", "3f9a1c2");
    (void)policy_rule_for(&policy, &keys, "wall_time");
    if (policy.text) {
        require(policy_read_text(&arena, policy.text, "the stored policy", &again, &error));
        require(again.rules.count == policy.rules.count);
    }
    return 0;
}
