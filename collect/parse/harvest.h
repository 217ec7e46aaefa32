/* Gathers what a format reads from one run's output into that run's metrics, rows and series. */
#ifndef PB_PARSE_HARVEST_H
#define PB_PARSE_HARVEST_H

#include "collect/parse/reading.h"
#include "collect/parse/repeats.h"

struct harvest {
    const struct parse_settings *settings;
    struct reading reading;
    struct arena arena;
    struct results results;
    struct repeats own; /* the values that belong to no row */
    struct pairs notes;
    size_t given;
    const char *failure; /* of the first result that the output itself calls failed */
    const char *fault;   /* why reading stopped */
};

void harvest_start(struct harvest *harvest, const struct parse_settings *settings,
                   const struct format *format);
void harvest_line(struct harvest *harvest, const char *line, size_t length, bool ended);
/* Returns whether there are any results. */
bool harvest_finish(struct harvest *harvest);
/* Adds copies. No metric that the run has already is replaced. */
void harvest_store(const struct harvest *harvest, struct arena *arena, struct run *run);
void harvest_release(struct harvest *harvest);

#endif
