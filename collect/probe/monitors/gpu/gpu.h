/* The mode `gpu`: NVIDIA's GPUs, read through NVML or else through nvidia-smi. */
#ifndef PB_MONITORS_GPU_H
#define PB_MONITORS_GPU_H

#include "collect/probe/monitors/source.h"

enum gpu_quantity {
    GPU_UTILIZATION,
    GPU_MEMORY,
    GPU_MEMORY_TOTAL,
    GPU_POWER,
    GPU_TEMPERATURE,
    GPU_SM_CLOCK,
    GPU_MEMORY_CLOCK,
    GPU_OWN_MEMORY,
    GPU_POWER_AND_ENERGY, /* for a GPU without a counter of energy */
    GPU_ENERGY,
    GPU_QUANTITY_COUNT
};

extern const struct quantity gpu_quantities[GPU_QUANTITY_COUNT];

struct gpu {
    const char *index;        /* as nvidia-smi shows it */
    const char *uuid, *model; /* or NULL */
    const char *obstacle;     /* why it cannot be read, or NULL */
    bool is_forbidden;        /* the obstacle is only that it belongs to another job */
    bool is_watched;          /* in this run */
    bool is_shared;           /* this run sees only a MIG instance of it */
    void *state;              /* the driver's */
};

struct gpus {
    LIST_OF(struct gpu);
    /* The UUID of the GPU that holds a MIG instance, or NULL. May itself be NULL. */
    const char *(*holder_of)(struct arena *arena, const char *instance);
};

struct gpu_driver {
    /* Lists the machine's GPUs by ascending index, in the meters' arena. */
    bool (*open)(struct meters *meters, struct gpus *gpus, struct error *error);
    /* Reads those that are watched. */
    bool (*read)(struct meters *meters, const struct gpus *gpus, struct error *error);
};

extern const struct gpu_driver nvml_driver, smi_driver;

/* False where the library is missing. */
bool nvml_load(void);

/* Watches the GPUs with these indices or UUIDs, and refuses one that cannot be read. */
bool gpus_watch_named(struct gpus *gpus, const struct strings *names, struct error *error);
/*
 * Watches those that a program sees whose CUDA_VISIBLE_DEVICES is `visible`, or is unset if that is
 * NULL. Like CUDA, it stops at an entry that names no GPU, and returns that entry; otherwise NULL.
 */
const char *gpus_watch_visible(struct arena *arena, struct gpus *gpus, const char *visible);

#endif
