/* What was read from one file, told to the user. */
#ifndef PB_IMPORT_ACCOUNT_H
#define PB_IMPORT_ACCOUNT_H

#include "collect/parse/reading/reading.h"

struct previewed_point {
    const char *first_run; /* its values, as lines */
    uint64_t runs;
};

/* Set the first two, and zero the rest. */
struct account {
    const char *path;
    bool previews; /* keep what `account_preview` needs */

    const char *format;
    uint64_t runs, failed, skipped, summaries;
    struct names fields; /* of a preview: those of its runs, such as host, that are no keys */
    struct names keys, metrics, points;
    struct meanings meanings;       /* by metric */
    struct meanings other_meanings; /* of those metrics, in other units */
    LIST(struct previewed_point) previewed;
    struct strings left_out, warnings;
    struct arena arena;
};

void account_add_run(struct account *account, const struct run *run);
/* After the last run. */
void account_add_warning(struct account *account, const char *warning);
void account_add_reading(struct account *account, const struct reading *reading);
/* The meaning that the metric first came with, or NULL if no run has it. */
const struct meaning *account_meaning(const struct account *account, const char *metric);

/* On standard error: the format, the keys and metrics, and what was left out. */
void account_tell(const struct account *account);
/* On standard output: the same with units and directions, and the first points' values. */
void account_preview(const struct account *account);
void account_warn(const struct account *account);
void account_release(struct account *account);

#endif
