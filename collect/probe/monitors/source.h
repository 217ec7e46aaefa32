/*
 * One source of readings. A mode is one file that defines a struct source, and a line in
 * monitors.c.
 */
#ifndef PB_MONITORS_SOURCE_H
#define PB_MONITORS_SOURCE_H

#include "collect/probe/monitors/monitors.h"
#include "store/lib/base/names.h"

/* The note on a run that lacks figures because of their `window` or `step`. It lists them. */
#define TOO_SHORT_NOTE "too_short_for"

/*
 * A level, such as the memory in use, or the rate of a counter. Its series is called `name`, and a
 * run's figures NAME_mean, NAME_peak and `total`, with ":DEVICE" after them.
 */
struct quantity {
    const char *name, *unit;
    const char *total, *total_unit; /* the counter's increase, or a level's integral; or NULL */
    const char *device_key;         /* such as "gpu"; or NULL */
    /*
     * The seconds over which the device averages a level, or between the steps of a counter. A run
     * that is too short for these gets no figure, since it would describe what ran before.
     */
    double window, step;
    double ceiling;    /* of a rate, which a counter's coarse steps might pass; or 0 */
    bool is_transient; /* it has a value only during a part of the run */
};

struct meters {
    const struct monitor_request *request;
    struct arena arena;
    struct names names;
    LIST_OF(struct meter *);
    double began, now; /* the run's start by clock_seconds, and the seconds since */
    size_t readings;   /* that the source was asked for in this run, with the present one */
    bool has_failed;   /* in this run */

    struct arena run_arena; /* emptied at each start */
    struct results made;    /* what a source has put together itself */
    struct pairs notes;     /* for the run */
};

void meter_level(struct meters *meters, const struct quantity *quantity, const char *device,
                 double value);
/* For a value that the device may have given as early as `taken` seconds after the start. */
void meter_earlier_level(struct meters *meters, const struct quantity *quantity, const char *device,
                         double value, double taken);
/*
 * The rate is the increase per second times `scale`. A counter that steps back has wrapped at
 * `range`, or if that is 0 was reset.
 */
void meter_count(struct meters *meters, const struct quantity *quantity, const char *device,
                 double count, double range, double scale);
/* Begins a run. */
void meters_reset(struct meters *meters);
/*
 * Moves the samples into the run, and adds the figures so far and the notes. A quantity that was
 * not followed from the start until now gets no figures, and is named in the run's `reason`.
 */
void meters_report(struct meters *meters, struct arena *arena, struct run *run);

/* The devices of that kind that the request names. None means all. */
struct strings request_devices(struct arena *arena, const struct monitor_request *request,
                               const char *kind);

/* Its calls are made in a process of its own, so it may keep its state in static variables. */
struct source {
    const char *mode;
    bool (*open)(struct meters *meters, struct error *error); /* may be NULL */
    bool (*read)(struct meters *meters, struct error *error); /* may be NULL */
    /* Before the first and after the last reading of each run. Either may be NULL. */
    bool (*begin)(struct meters *meters, struct error *error);
    bool (*end)(struct meters *meters, struct error *error);
    double patience; /* the seconds that those two may take, if that is more than usual */
};

extern const struct source gpu_source, os_source, memory_source, link_source, power_source,
    npu_source;

#endif
