/* Campaign files, with their placeholders. Nothing is run. */
#include "collect/campaign/campaign.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct campaign_flags flags = {0};
    struct invocation invocation = {.before_dashes = 1, .arena = &arena};
    /* A suite names further files to read. */
    if (memmem(bytes, size, "suite", 5))
        return 0;
    strings_add(&arena, &invocation.operands, file_with(bytes, size));
    struct campaign *campaign = campaign_load(&invocation, &flags, &error);
    if (campaign && campaign->point_count)
        campaign_fill(campaign, campaign->point_count - 1, 1, &arena);
    arena_release(&arena);
    return 0;
}
