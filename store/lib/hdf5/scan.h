/*
 * Reads some columns of some runs, with amendments applied, and touches little else of the file.
 *
 *     struct cohorts cohorts;
 *     store_select(store, &filters, arena, &cohorts, error);
 *     struct scan *scan = scan_start(store, &cohorts, &request, error);
 *     for (const struct block *block; scan_next(scan, &block, error) && block;)
 *         for each column, and each i in it:
 *             run = column->at[i];  cohort = &cohorts.items[block->cohort[run]];
 *     scan_end(scan);
 */
#ifndef PB_HDF5_SCAN_H
#define PB_HDF5_SCAN_H

#include "store/lib/hdf5/store.h"
#include "store/lib/record/filter.h"

/* The runs that share a point, role, host, build and batch. Group these, rather than each run. */
struct cohort {
    uint32_t number;       /* in the store */
    uint32_t point_number; /* in the store; ascends in the order first stored */
    const struct point *point;
    enum role role;
    const char *host, *build, *batch; /* within a store, equal text is at one address */
};

/* In ascending order of number. A caller may remove some before a scan. */
struct cohorts {
    LIST_OF(struct cohort);
};

/* A filter's value of at least this many bytes also matches the builds and batches it begins. */
enum { ID_PREFIX_LENGTH = 6 };

/*
 * The cohorts that pass the filters on benchmark, target, arguments, labels, host, build and batch.
 * Filters on round, date and a benchmark's row keys are left to the caller; any other key counts as
 * absent. Reads the catalogue too.
 */
bool store_select(struct store *store, const struct filters *filters, struct arena *arena,
                  struct cohorts *cohorts, struct error *error);

/*
 * A run is retired if a later batch with `fresh` covers its point. A point's current build is the
 * one that the latest batch that covers it found; without such a batch, that of its latest run. A
 * run without a build is never of another build.
 */
enum standing { STANDING_CURRENT, STANDING_OTHER_BUILD, STANDING_RETIRED };

struct scan_request {
    struct strings metrics; /* in runs and in rows; a name that the store lacks has no values */
    bool with_start, with_round;
    bool with_rows;
    bool standing_by_host; /* only batches and runs of a run's own host bear on its standing */
};

/* The values of one metric in a block, whatever the status of their runs. */
struct block_column {
    size_t metric; /* its index in the request */
    size_t count;
    const uint32_t *at; /* each value's run, or row, as an index in the block; ascends */
    const double *values;
};

struct block_columns {
    LIST_OF(struct block_column);
};

/* Some thousand runs at most, in stored order, with all their rows. Lent until the next. */
struct block {
    size_t count;
    const uint32_t *number;       /* for store_read_run */
    const uint32_t *cohort;       /* an index in the scan's cohorts */
    const uint8_t *status;        /* enum status */
    const uint8_t *standing;      /* enum standing */
    const int64_t *start;         /* if asked for; may be MOMENT_UNKNOWN */
    const int32_t *round;         /* if asked for; may be NUMBER_UNKNOWN */
    struct block_columns columns; /* only those that have values here, in any order */

    size_t row_count;         /* rows stand by run, and then as they were printed */
    const uint32_t *row_run;  /* an index in the block */
    const uint32_t *row_keys; /* for scan_row_keys */
    struct block_columns row_columns;
};

struct scan;

/* The cohorts and the request must outlive the scan. */
struct scan *scan_start(struct store *store, const struct cohorts *cohorts,
                        const struct scan_request *request, struct error *error);
/* Sets the block to NULL at the end. */
bool scan_next(struct scan *scan, const struct block **block, struct error *error);
/*
 * The keys that a block's row_keys stand for; they live as long as the store. The numbers are the
 * same in every block and scan. The same keys in another order may have another number.
 */
const struct pairs *scan_row_keys(const struct scan *scan, uint32_t row_keys);
/* Takes NULL too. */
void scan_end(struct scan *scan);

#endif
