/* Which GPUs to watch: those that the user names, or else those that the run can see. */
#include "collect/probe/monitors/gpu/gpu.h"
#include "store/lib/notation/number.h"

static void watch_none(struct gpus *gpus)
{
    FOR_EACH (gpu, gpus)
        gpu->is_watched = gpu->is_shared = false;
}

static struct gpu *with_index(const struct gpus *gpus, const char *index)
{
    FOR_EACH (gpu, gpus)
        if (text_equal(gpu->index, index))
            return gpu;
    return NULL;
}

/* As in CUDA, the start of a UUID is enough where only one GPU has it. */
static struct gpu *with_uuid(const struct gpus *gpus, const char *start)
{
    struct gpu *found = NULL;
    if (!start || !text_after(start, "GPU-"))
        return NULL;
    FOR_EACH (gpu, gpus) {
        if (!gpu->uuid || !text_after(gpu->uuid, start))
            continue;
        if (found)
            return NULL;
        found = gpu;
    }
    return found;
}

/* CUDA numbers only the GPUs that it may open, whereas NVML numbers all. */
static struct gpu *with_cuda_number(const struct gpus *gpus, int64_t number)
{
    FOR_EACH (gpu, gpus)
        if (!gpu->obstacle && number-- == 0)
            return gpu;
    return NULL;
}

/* An instance is MIG-UUID, or for older drivers MIG-GPU-UUID/NUMBER/NUMBER. */
static struct gpu *with_instance(struct arena *arena, const struct gpus *gpus, const char *name)
{
    const char *uuid = text_after(name, "MIG-");
    if (text_after(uuid, "GPU-"))
        return with_uuid(gpus, arena_bytes(arena, uuid, strcspn(uuid, "/")));
    return gpus->holder_of ? with_uuid(gpus, gpus->holder_of(arena, name)) : NULL;
}

bool gpus_watch_named(struct gpus *gpus, const struct strings *names, struct error *error)
{
    watch_none(gpus);
    FOR_EACH (name, names) {
        struct gpu *gpu = with_index(gpus, *name);
        if (!gpu)
            gpu = with_uuid(gpus, *name);
        if (!gpu)
            return error_set(error,
                             "there is no GPU %.100s; this machine has %zu, and `nvidia-smi -L` "
                             "lists their numbers and UUIDs",
                             *name, gpus->count);
        if (gpu->obstacle)
            return error_set(error, "GPU %s cannot be read: %s", gpu->index, gpu->obstacle);
        gpu->is_watched = true;
    }
    return true;
}

/* Slurm's numbers are the whole node's. Where it also hides the other GPUs, ours start anew at 0.
 */
static void watch_allocated(struct arena *arena, struct gpus *gpus)
{
    const char *list = getenv("SLURM_STEP_GPUS");
    struct strings allocated = {0};
    if (!list)
        list = getenv("SLURM_JOB_GPUS");
    if (list && *list)
        text_split(arena, list, ',', &allocated);
    bool has_others = allocated.count && with_cuda_number(gpus, (int64_t)allocated.count);
    FOR_EACH (gpu, gpus)
        gpu->is_watched =
            !gpu->obstacle && (!has_others || strings_contain(&allocated, gpu->index));
}

const char *gpus_watch_visible(struct arena *arena, struct gpus *gpus, const char *visible)
{
    struct strings entries = {0};
    watch_none(gpus);
    if (!visible) {
        watch_allocated(arena, gpus);
        return NULL;
    }
    text_split(arena, visible, ',', &entries);
    FOR_EACH (entry, &entries) {
        const char *name = text_trim(arena_text(arena, *entry));
        bool is_instance = text_after(name, "MIG-");
        int64_t number;
        struct gpu *gpu;
        if (is_instance)
            gpu = with_instance(arena, gpus, name);
        else if (integer_parse(name, &number))
            gpu = with_cuda_number(gpus, number);
        else
            gpu = with_uuid(gpus, name);
        if (!gpu)
            return name;
        gpu->is_watched = true;
        gpu->is_shared = is_instance;
    }
    return NULL;
}
