#include "collect/run/probes.h"

#include "collect/process/jobs.h"

static bool same_strings(const struct strings *left, const struct strings *right)
{
    for (size_t i = 0; i < left->count && left->count == right->count; i++)
        if (!text_equal(left->items[i], right->items[i]))
            return false;
    return left->count == right->count;
}

struct strings probes_choose_counters(struct probes *probes, const struct campaign *campaign,
                                      struct arena *arena)
{
    const struct pairing *pairings = campaign->pairings.items;
    struct strings metrics = {0};
    for (size_t i = 0; i < campaign->pairings.count; i++) {
        const struct strings *events = &pairings[i].settings.events;
        for (size_t j = 0; events->count && !probes[i].counters && j < i; j++)
            if (same_strings(events, &pairings[j].settings.events))
                probes[i].counters = probes[j].counters;
        if (!events->count || probes[i].counters)
            continue;
        probes[i].counters = counters_choose(arena, events);
        FOR_EACH (event, &probes[i].counters->counted)
            strings_add(arena, &metrics, event->metric);
    }
    return metrics;
}

static bool monitor_alike(const struct settings *one, const struct settings *other)
{
    return same_strings(&one->monitor, &other->monitor) &&
           same_strings(&one->devices, &other->devices) && one->interval == other->interval &&
           text_equal(one->aic_metrics, other->aic_metrics);
}

/* A target or an argument may choose the GPUs, so every point that shares the monitors is asked. */
static void expect_gpus(const struct campaign *campaign, const struct settings *monitored,
                        struct arena *arena, struct monitor_request *request)
{
    for (size_t point = 0; point < campaign->point_count; point++) {
        if (!monitor_alike(monitored, &campaign_pairing(campaign, point)->settings))
            continue;
        SCOPED(arena) scratch = {0};
        struct settings settings = campaign_fill(campaign, point, 0, &scratch);
        struct jobs jobs = jobs_for(campaign, &settings);
        const struct job *job = jobs_measured(&jobs);
        monitor_request_expect(arena, request, job_variable(&scratch, job, "CUDA_VISIBLE_DEVICES"),
                               job_variable(&scratch, job, "CUDA_DEVICE_ORDER"));
    }
}

bool probes_open_monitors(struct probes *probes, const struct campaign *campaign, pid_t root,
                          struct arena *arena, struct error *error)
{
    const struct pairing *pairings = campaign->pairings.items;
    for (size_t i = 0; i < campaign->pairings.count; i++) {
        const struct settings *own = &pairings[i].settings;
        for (size_t j = 0; own->monitor.count && !probes[i].monitors && j < i; j++)
            if (monitor_alike(own, &pairings[j].settings))
                probes[i].monitors = probes[j].monitors;
        if (!own->monitor.count || probes[i].monitors)
            continue;
        struct monitor_request request = {
            .modes = own->monitor,
            .interval = own->interval,
            .devices = own->devices,
            .aic_metrics = own->aic_metrics,
            .raw_dir = campaign_fill(campaign, pairings[i].first_point, 0, arena).raw_dir,
            .root = root};
        if (strings_contain(&own->monitor, "gpu"))
            expect_gpus(campaign, own, arena, &request);
        probes[i].monitors = monitors_open(arena, &request, error);
        if (!probes[i].monitors)
            return false;
    }
    return true;
}

void probes_close(struct probes *probes, const struct campaign *campaign)
{
    for (size_t i = 0; i < campaign->pairings.count; i++)
        monitors_close(probes[i].monitors);
}
