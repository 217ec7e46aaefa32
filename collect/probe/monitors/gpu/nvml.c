/* NVIDIA's management library, declared here so that building needs no CUDA toolkit. */
#include <dlfcn.h>
#include <math.h>

#include "collect/probe/monitors/gpu/gpu.h"
#include "collect/spawner/processes.h"

enum {
    SUCCESS = 0,
    NO_PERMISSION = 4,
    INSUFFICIENT_SIZE = 7,
    INSUFFICIENT_POWER = 8,
    NO_DRIVER = 9,
    NO_FUNCTION = 13,
    GPU_LOST = 15,
    VERSION_MISMATCH = 18
};
enum { TEMPERATURE_OF_GPU = 0, CLOCK_OF_SM = 1, CLOCK_OF_MEMORY = 2, TEXT_SIZE = 96 };

#define UNKNOWN_AMOUNT (~0ULL)

struct utilization {
    unsigned gpu, memory;
};

/* Here `used` includes what the driver reserves. */
struct memory_v1 {
    unsigned long long total, free, used;
};

struct memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

struct process_v3 {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
};

static const char *const process_calls[] = {"nvmlDeviceGetComputeRunningProcesses_v3",
                                            "nvmlDeviceGetGraphicsRunningProcesses_v3",
                                            "nvmlDeviceGetMPSComputeRunningProcesses_v3"};

struct processes {
    LIST_OF(struct process_v3);
};

struct census {
    struct processes lists[COUNT_OF(process_calls)];
    double own_memory;
};

struct device {
    void *handle;
    bool counts_energy;
};

static void *library;

/* Calls the function of that name, whose parameters have those types. */
#define CALL(name, types, ...)                                                                     \
    (dlsym(library, name) ? ((int(*) types)dlsym(library, name))(__VA_ARGS__) : NO_FUNCTION)

bool nvml_load(void)
{
    library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    return library != NULL;
}

static const char *explain(struct arena *arena, int result)
{
    switch (result) {
    case NO_PERMISSION:
        return "you have no permission to open it";
    case INSUFFICIENT_POWER:
        return "a power cable is not properly attached";
    case NO_DRIVER:
        return "the NVIDIA driver is not loaded";
    case GPU_LOST:
        return "it has fallen off the bus";
    case VERSION_MISMATCH:
        return "there is a version mismatch of driver and library; reboot after an upgrade";
    default:
        return arena_format(arena, "NVML gives error %d", result);
    }
}

static const char *ask_text(struct arena *arena, const char *call, void *handle)
{
    char text[TEXT_SIZE];
    int result = CALL(call, (void *, char *, unsigned), handle, text, sizeof text);
    return result == SUCCESS ? arena_text(arena, text) : NULL;
}

static double ask_joules(void *handle)
{
    unsigned long long millijoules;
    int result = CALL("nvmlDeviceGetTotalEnergyConsumption", (void *, unsigned long long *), handle,
                      &millijoules);
    return result == SUCCESS ? (double)millijoules / 1e3 : NAN;
}

static double ask_watts(void *handle)
{
    unsigned milliwatts;
    int result = CALL("nvmlDeviceGetPowerUsage", (void *, unsigned *), handle, &milliwatts);
    return result == SUCCESS ? milliwatts / 1e3 : NAN;
}

/* For the calls that take a sensor or a clock. */
static double ask_sensor(const char *call, void *handle, int sensor)
{
    unsigned value;
    int result = CALL(call, (void *, int, unsigned *), handle, sensor, &value);
    return result == SUCCESS ? (double)value : NAN;
}

static const char *holder_of(struct arena *arena, const char *name)
{
    void *instance, *holder;
    if (CALL("nvmlDeviceGetHandleByUUID", (const char *, void **), name, &instance) != SUCCESS)
        return NULL;
    if (CALL("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", (void *, void **), instance,
             &holder) != SUCCESS)
        return NULL;
    return ask_text(arena, "nvmlDeviceGetUUID", holder);
}

static struct gpu open_gpu(struct arena *arena, unsigned index)
{
    struct device *device = arena_new(arena, 1, sizeof *device);
    struct gpu gpu = {.index = arena_format(arena, "%u", index), .state = device};
    int result = CALL("nvmlDeviceGetHandleByIndex_v2", (unsigned, void **), index, &device->handle);
    if (result != SUCCESS) {
        gpu.obstacle = explain(arena, result);
        gpu.is_forbidden = result == NO_PERMISSION;
        return gpu;
    }
    gpu.uuid = ask_text(arena, "nvmlDeviceGetUUID", device->handle);
    gpu.model = ask_text(arena, "nvmlDeviceGetName", device->handle);
    device->counts_energy = !isnan(ask_joules(device->handle));
    return gpu;
}

static bool open_driver(struct meters *meters, struct gpus *gpus, struct error *error)
{
    unsigned count = 0;
    int result = CALL("nvmlInit_v2", (void), );
    if (result == SUCCESS)
        result = CALL("nvmlDeviceGetCount_v2", (unsigned *), &count);
    if (result != SUCCESS)
        return error_set(error, "NVML does not start: %s", explain(&meters->arena, result));
    for (unsigned index = 0; index < count; index++)
        *list_add(&meters->arena, gpus) = open_gpu(&meters->arena, index);
    gpus->holder_of = holder_of;
    return true;
}

/* Processes may start between the call that counts them and the one that lists them. */
static void list_processes(const char *call, void *handle, struct processes *list)
{
    enum { ATTEMPTS = 4, SPARE = 16 };
    int result = INSUFFICIENT_SIZE;
    unsigned count = 0;
    for (int attempt = 0; result == INSUFFICIENT_SIZE && attempt < ATTEMPTS; attempt++) {
        if (count >= list->capacity) {
            list->capacity = count + SPARE;
            list->items = memory_resize(list->items, list->capacity, sizeof *list->items);
        }
        count = (unsigned)list->capacity;
        result = CALL(call, (void *, unsigned *, struct process_v3 *), handle, &count, list->items);
    }
    list->count = result == SUCCESS ? count : 0;
}

/* A process that both computes and draws stands in two lists, each time with all its memory. */
static void add_own(pid_t id, void *context)
{
    struct census *census = context;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(census->lists); i++) {
        double memory = 0;
        FOR_EACH (process, &census->lists[i])
            if (process->pid == (unsigned)id)
                memory += process->memory == UNKNOWN_AMOUNT ? NAN : (double)process->memory;
        if (memory > most || isnan(memory))
            most = memory;
    }
    census->own_memory += most;
}

/* NaN while no process of the run is listed, since in a container the driver's ids are not ours. */
static double own_memory(void *handle, pid_t root)
{
    static struct census census;
    size_t listed = 0;
    for (size_t i = 0; i < COUNT_OF(process_calls); i++) {
        list_processes(process_calls[i], handle, &census.lists[i]);
        listed += census.lists[i].count;
    }
    census.own_memory = 0;
    if (listed)
        process_tree_walk(root, add_own, &census);
    return census.own_memory > 0 ? census.own_memory : NAN;
}

static void put(struct meters *meters, const struct gpu *gpu, enum gpu_quantity which, double value)
{
    meter_level(meters, &gpu_quantities[which], gpu->index, value);
}

static void read_memory(struct meters *meters, const struct gpu *gpu, void *handle)
{
    struct memory_v2 memory = {.version = sizeof memory | 2U << 24};
    struct memory_v1 older;
    if (CALL("nvmlDeviceGetMemoryInfo_v2", (void *, struct memory_v2 *), handle, &memory) !=
        SUCCESS) {
        if (CALL("nvmlDeviceGetMemoryInfo", (void *, struct memory_v1 *), handle, &older) !=
            SUCCESS)
            return;
        memory = (struct memory_v2){.total = older.total, .used = older.used};
    }
    put(meters, gpu, GPU_MEMORY, (double)memory.used);
    put(meters, gpu, GPU_MEMORY_TOTAL, (double)memory.total);
}

/* Returns whether the GPU is still there. */
static bool read_gpu(struct meters *meters, const struct gpu *gpu)
{
    const struct device *device = gpu->state;
    void *handle = device->handle;
    struct utilization rates;
    int result =
        CALL("nvmlDeviceGetUtilizationRates", (void *, struct utilization *), handle, &rates);
    if (result == SUCCESS)
        put(meters, gpu, GPU_UTILIZATION, rates.gpu);
    read_memory(meters, gpu, handle);
    put(meters, gpu, device->counts_energy ? GPU_POWER : GPU_POWER_AND_ENERGY, ask_watts(handle));
    if (device->counts_energy)
        meter_count(meters, &gpu_quantities[GPU_ENERGY], gpu->index, ask_joules(handle), 0, 1);
    put(meters, gpu, GPU_TEMPERATURE,
        ask_sensor("nvmlDeviceGetTemperature", handle, TEMPERATURE_OF_GPU));
    put(meters, gpu, GPU_SM_CLOCK, ask_sensor("nvmlDeviceGetClockInfo", handle, CLOCK_OF_SM) * 1e6);
    put(meters, gpu, GPU_MEMORY_CLOCK,
        ask_sensor("nvmlDeviceGetClockInfo", handle, CLOCK_OF_MEMORY) * 1e6);
    if (meters->request->root)
        put(meters, gpu, GPU_OWN_MEMORY, own_memory(handle, meters->request->root));
    return result != GPU_LOST;
}

static bool read_driver(struct meters *meters, const struct gpus *gpus, struct error *error)
{
    bool done = true;
    FOR_EACH (gpu, gpus)
        if (gpu->is_watched && !read_gpu(meters, gpu))
            done = error_set(error, "GPU %s is lost or inaccessible", gpu->index);
    return done;
}

const struct gpu_driver nvml_driver = {.open = open_driver, .read = read_driver};
