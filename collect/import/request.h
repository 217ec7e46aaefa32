/* What `import` is asked to do. */
#ifndef PB_IMPORT_REQUEST_H
#define PB_IMPORT_REQUEST_H

#include "collect/parse/reading/format.h"

struct import_request {
    const char *store; /* "-" is standard output */
    const char *format, *benchmark, *target;
    struct pairs labels;
    struct read_options options;
    bool quiet, dry_run;

    struct strings paths;
    struct meanings meanings; /* from --unit; each has a unit, a direction or both */
    const char *unnamed;      /* the benchmark of results that name none; NULL: the file's name */
};

#endif
