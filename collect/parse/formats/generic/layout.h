/* What each column of a table is for, as its heading and first rows tell. */
#ifndef PB_GENERIC_LAYOUT_H
#define PB_GENERIC_LAYOUT_H

#include "collect/parse/reading/sheet.h"
#include "collect/parse/text/dates.h"
#include "collect/parse/text/outcomes.h"

enum use {
    USE_NONE,
    USE_OUTCOME, /* it says how the run ended, and nothing else */
    USE_METRIC,
    USE_KEY,
    USE_BENCHMARK,
    USE_TARGET,
    USE_HOST,
    USE_BUILD,
    USE_BATCH,
    USE_ROUND,
    USE_DATE,
    USE_STATUS,
    USE_ROLE,
    USE_NAME,
    USE_VALUE,
    USE_UNIT,
    USE_PERCENTILE, /* the key of rows, where a run takes many lines */
    USE_COUNT
};

struct table_column {
    enum use use;
    struct meaning meaning; /* in its base unit */
    struct conversion conversion;
    bool *seen;       /* whether it has had a value without a unit, and one with */
    size_t unit_at;   /* the column that holds its units, from 1; or 0 */
    bool is_setting;  /* it becomes a key if it turns out to tell runs apart */
    bool is_also_key; /* beside giving a field of the run, such as its host */
    enum outcome_field outcome;
    bool is_formatted; /* a key whose numbers are written as the metrics' are */
};

/* It is the start of its format's state. */
struct layout {
    struct sheet sheet;
    struct table_column *columns;
    size_t at[USE_COUNT]; /* the column of each special use, from 1 */
    struct meanings meanings;
    enum date_order date_order;
    bool is_summary;
    size_t end_of_keys; /* in pb-report's own CSV, the column after the keys, from 1; else 0 */
};

static inline bool column_is_key(const struct table_column *column)
{
    return column->is_also_key || (column->use >= USE_KEY && column->use <= USE_TARGET);
}

/* Whether the heading is one of those whose columns usually just count the runs. */
bool layout_is_counter(const char *heading);
/* A sheet's `begin`. */
bool layout_find(struct reading *reading, const struct sheet_rows *rows, struct error *error);
/* Where the margin of error begins in "2.4 ms ± 0.1", or NULL. */
const char *layout_find_margin(const char *text);
/* Whether the cell is a number that a spreadsheet has formatted, such as 0,5 or 1.024 for 1024. */
bool layout_read_formatted(const struct layout *layout, const char *cell, double *value);

#endif
