#include "collect/probe/monitors/gpu/gpu.h"

#include "store/lib/system/message.h"

/* By nvml.h, utilisation and power may each be an average over the last second. */
#define LONGEST_WINDOW 1.0
/* nvml.h does not say how often the counter of energy moves. We allow for this many seconds. */
#define ENERGY_STEP 0.1

#define QUANTITY(metric, in_unit) .name = (metric), .unit = (in_unit), .device_key = "gpu"
#define JOULES .total = "gpu_energy", .total_unit = "J"

const struct quantity gpu_quantities[GPU_QUANTITY_COUNT] = {
    [GPU_UTILIZATION] = {QUANTITY("gpu_utilization", "%"), .window = LONGEST_WINDOW},
    [GPU_MEMORY] = {QUANTITY("gpu_memory", "B")},
    [GPU_MEMORY_TOTAL] = {QUANTITY("gpu_memory_total", "B")},
    [GPU_POWER] = {QUANTITY("gpu_power", "W"), .window = LONGEST_WINDOW},
    [GPU_TEMPERATURE] = {QUANTITY("gpu_temperature", "°C")},
    [GPU_SM_CLOCK] = {QUANTITY("gpu_sm_clock", "Hz")},
    [GPU_MEMORY_CLOCK] = {QUANTITY("gpu_memory_clock", "Hz")},
    [GPU_OWN_MEMORY] = {QUANTITY("gpu_own_memory", "B"), .is_transient = true},
    [GPU_POWER_AND_ENERGY] = {QUANTITY("gpu_power", "W"), JOULES, .window = LONGEST_WINDOW},
    [GPU_ENERGY] = {QUANTITY("gpu_energy_rate", "W"), JOULES, .step = ENERGY_STEP},
};

static const struct gpu_driver *driver;
static struct gpus gpus;
static bool are_named;

static size_t count_watched(void)
{
    size_t count = 0;
    FOR_EACH (gpu, &gpus)
        count += gpu->is_watched;
    return count;
}

/* Unless told otherwise, CUDA numbers the fastest GPU first, which NVML cannot tell. */
static bool numbers_may_differ(const struct monitor_request *request, const char *visible)
{
    if (!visible || request->has_gpus_in_bus_order || text_after(visible, "GPU-") ||
        text_after(visible, "MIG-"))
        return false;
    FOR_EACH (watched, &gpus)
        FOR_EACH (other, &gpus)
            if (watched->is_watched && !other->is_watched && !other->obstacle &&
                !text_equal(watched->model, other->model))
                return true;
    return false;
}

/* The usual ways to keep a program off the GPUs. The last is that of older Slurms. */
static bool means_none(const char *visible)
{
    return TEXT_IS_ONE_OF(visible, "", "-1", "NoDevFiles");
}

/* Says beforehand what would keep a GPU's figures out of the runs. */
static bool check_visible(struct meters *meters, struct error *error)
{
    const struct monitor_request *request = meters->request;
    bool is_usable = false, is_restricted = false;
    FOR_EACH (gpu, &gpus)
        if (gpu->obstacle && !gpu->is_forbidden)
            message_warning("GPU %s is not watched: %s", gpu->index, gpu->obstacle);
    FOR_EACH (list, &request->gpu_lists) {
        const char *unknown = gpus_watch_visible(&meters->arena, &gpus, *list);
        if (unknown && !means_none(unknown))
            message_warning("CUDA_VISIBLE_DEVICES=%s names the GPU %s, which is not here or not "
                            "yours, so the list ends before it",
                            *list, unknown);
        if (numbers_may_differ(request, *list))
            message_warning("the GPUs are of several models, so CUDA_VISIBLE_DEVICES=%s may mean "
                            "others than those watched; set CUDA_DEVICE_ORDER=PCI_BUS_ID, or list "
                            "UUIDs",
                            *list);
        /* A campaign's target that stays on the CPU may also be run alone. */
        is_usable |= count_watched() || (request->root && means_none(*list));
        is_restricted |= *list != NULL;
    }
    if (is_usable)
        return true;
    if (is_restricted)
        return error_set(error, "CUDA_VISIBLE_DEVICES leaves no GPU to watch; correct it, or name "
                                "one with --device gpu:N");
    return error_set(error, "none of this machine's GPUs can be read; in a Slurm job, ask for one "
                            "with --gpus");
}

static bool open_source(struct meters *meters, struct error *error)
{
    struct strings names = request_devices(&meters->arena, meters->request, "gpu");
    driver = nvml_load() ? &nvml_driver : &smi_driver;
    if (!driver->open(meters, &gpus, error))
        return false;
    if (!gpus.count)
        return error_set(error, "the NVIDIA driver finds no GPU");
    are_named = names.count > 0;
    return are_named ? gpus_watch_named(&gpus, &names, error) : check_visible(meters, error);
}

static bool begin(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->run_arena;
    (void)error;
    if (!are_named)
        gpus_watch_visible(arena, &gpus, meters->request->visible_gpus);
    if (!count_watched())
        pairs_set(arena, &meters->notes, "gpu", "the run could see no GPU");
    FOR_EACH (gpu, &gpus) {
        if (!gpu->is_watched || !gpu->uuid)
            continue;
        const char *remark = gpu->is_shared ? ", with all its MIG instances" : "";
        pairs_set(arena, &meters->notes, arena_format(arena, "gpu:%s", gpu->index),
                  arena_format(arena, "%s%s", gpu->uuid, remark));
    }
    return true;
}

static bool read_source(struct meters *meters, struct error *error)
{
    return driver->read(meters, &gpus, error);
}

const struct source gpu_source = {
    .mode = "gpu", .open = open_source, .read = read_source, .begin = begin};
