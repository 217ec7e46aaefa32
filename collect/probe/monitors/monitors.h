/*
 * Watches the machine during runs. Open the monitors once, before the first run; then for each run
 * call start, stop and report, all outside the timed span.
 *
 * Each source is read by a process of its own, so one that crashes or hangs costs its own figures
 * and a bounded wait, and nothing else. That is why only monitors_open can fail. A later fault is a
 * warning, and a note on the run.
 */
#ifndef PB_MONITORS_MONITORS_H
#define PB_MONITORS_MONITORS_H

#include <sys/types.h>

#include "store/lib/record/record.h"

/* Zero or NULL stands for the default. The monitors borrow the text. */
struct monitor_request {
    struct strings modes;
    double interval;         /* seconds between samples */
    struct strings devices;  /* "gpu:1", "npu:0", "net:eth0", "disk:sda" */
    const char *aic_metrics; /* for the mode aicore */
    const char *raw_dir;     /* where msprof's own files are kept */
    pid_t root;              /* its descendants are the run's own processes; 0 if there is none */
    double duration;         /* if it is known beforehand */

    const char *visible_gpus;   /* the run's CUDA_VISIBLE_DEVICES, or NULL where that is unset */
    struct strings gpu_lists;   /* each value that it will have, for checking them beforehand */
    bool has_gpus_in_bus_order; /* every run has CUDA_DEVICE_ORDER=PCI_BUS_ID */
};

struct monitors;

/* Adds to `gpu_lists`, given a run's CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER or NULL. */
void monitor_request_expect(struct arena *arena, struct monitor_request *request,
                            const char *visible_gpus, const char *gpu_order);
/* Checks what can be checked without starting anything: names, ranges and combinations. */
bool monitor_request_check(const struct monitor_request *request, struct error *error);
/* Whether any of its modes heeds that one of its devices; and what to say if none does. */
bool monitor_request_watches(const struct monitor_request *request, const char *device);
const char *monitor_idle_device_warning(struct arena *arena, const char *device);
/* Also refuses a driver, tool or device that is not there. Returns NULL on failure. */
struct monitors *monitors_open(struct arena *arena, const struct monitor_request *request,
                               struct error *error);

/* The calls below do nothing when given NULL, which stands for no monitors. */

/* Changes the request's `root` and `visible_gpus`. */
void monitors_follow(struct monitors *monitors, pid_t root, const char *visible_gpus);
/* Returns once each source has been read for the first time. */
void monitors_start(struct monitors *monitors);
/* Reads each source for the last time. */
void monitors_stop(struct monitors *monitors);
/*
 * Adds the figures so far, and the samples since the last report, flagged `probe`. Set the run's
 * `cpu_time` and `server_cpu_time` first: the rest of the machine's went to other processes.
 */
void monitors_report(struct monitors *monitors, struct arena *arena, struct run *run);
/* Whether any source still answers. */
bool monitors_are_alive(const struct monitors *monitors);
/* Whether a report has had to say that a source failed. */
bool monitors_have_failed(const struct monitors *monitors);
/* May be called more than once. */
void monitors_close(struct monitors *monitors);

#endif
