/* The inside of a writer, for the files that add records. */
#ifndef PB_HDF5_WRITING_H
#define PB_HDF5_WRITING_H

#include "store/lib/hdf5/layout/corrected.h"
#include "store/lib/hdf5/layout/values.h"
#include "store/lib/hdf5/schema.h"
#include "store/lib/hdf5/writer.h"

/* The numbers of the texts met so far, by their hash. */
struct interned {
    struct names hashes;
    LIST_OF(uint32_t);
};

struct open_benchmark {
    struct stored_benchmark schema;
    uint32_t number;
    bool changed;
};

struct writer {
    struct container *container;
    struct schemas schemas;
    struct interned interned[TEXTS_COUNT];
    struct names benchmark_names;
    LIST(struct open_benchmark) benchmarks;
    LIST(uint32_t) last_metrics; /* of the last run, whose order the next one is likely to have */
    struct names metric_names;
    LIST(uint32_t) metric_numbers;

    struct strings correction_ids; /* by number, once a correction has been offered */

    size_t block_runs, block_rows;
    uint32_t lowest_point, highest_point;
    struct cell_values run_values, row_values;
    bool changed;
    struct strbuf text;
    struct arena arena, scratch;
};

/* The number of the text, which is added if it is new. */
uint32_t writer_intern(struct writer *writer, enum texts_name name, const char *bytes, size_t size);
/* It moves when another is opened, and is stored only once it has a number. */
struct open_benchmark *writer_benchmark(struct writer *writer, const char *name);
/* Gives it a number, if it has none. */
void writer_keep_benchmark(struct writer *writer, struct open_benchmark *benchmark);

/* correcting.c */
enum write_result writer_correct(struct writer *writer, struct correction correction,
                                 struct error *error);

#endif
