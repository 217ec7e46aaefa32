/* Reads JSON Lines into a store's writer. */
#ifndef PB_TRANSFER_INTAKE_H
#define PB_TRANSFER_INTAKE_H

#include "store/lib/cli/reply.h"
#include "store/lib/hdf5/writer.h"
#include "store/lib/system/lines.h"

struct intake {
    struct writer *writer;
    /*
     * If set, a refused line is added to this file instead of being an error, and one without an
     * end is dropped.
     */
    const char *set_aside;
    /* If set, a run without an id gets one from this and its line, the same at each attempt. */
    const char *origin;
    uint64_t added, known; /* runs */
    uint64_t refused;
    struct reply *reply; /* may be NULL */
    bool has_warned;
};

/* As writer_add, and counts the runs. */
enum write_result intake_add(struct intake *intake, const struct record *record,
                             struct error *error);
bool intake_lines(struct intake *intake, struct lines *lines, struct error *error);

#endif
