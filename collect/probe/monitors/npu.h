/*
 * Ascend NPUs, through msprof. A device is npu:ID, or npu:ID:CHIP where npu-smi cannot tell the
 * chip.
 */
#ifndef PB_MONITORS_NPU_H
#define PB_MONITORS_NPU_H

#include "collect/probe/monitors/source.h"

enum { NPU_LONGEST_PERIOD = 2592000 };

/* What msprof can do on one kind of chip. */
struct npu_family {
    bool has_low_power_unit; /* elsewhere, the frequency comes with the AI Core's figures */
    bool lacks_dvpp, lacks_memory_access;
};

struct npu {
    const char *id;
    const char *chip;                /* NULL where nothing tells it, */
    const struct npu_family *family; /* and then so is this */
};

/* Whether the request names an NPU, and msprof has that mode. */
bool npu_takes_mode(const struct monitor_request *request, const char *mode);
bool npu_check_request(const struct monitor_request *request, struct error *error);
/* Finds the request's NPU, and refuses one that is not there or whose chip we do not know. */
bool npu_find(struct arena *arena, const struct monitor_request *request, struct npu *npu,
              struct error *error);
/* A new name under `raw_dir` for the files of one msprof. */
const char *npu_new_folder(struct arena *arena, const struct monitor_request *request);
/* Adds msprof's words, or refuses a mode that the chip lacks. */
bool npu_command(struct arena *arena, const struct monitor_request *request, const struct npu *npu,
                 const char *folder, struct strings *words, struct error *error);

/* Each reads files that msprof has exported: its CSV tables, and its JSON timelines. */
bool npu_read_tables(struct meters *meters, const struct strings *paths, struct error *error);
bool npu_read_timelines(struct meters *meters, const struct strings *paths, struct error *error);

#endif
