/*
 * Google Benchmark prints a report for each repetition and each statistic. These are gathered from
 * any of its forms, and then grouped into runs: one for each benchmark and process.
 */
#ifndef PB_GBENCH_REPORTS_H
#define PB_GBENCH_REPORTS_H

#include "collect/parse/reading/reading.h"

/* Also as a spreadsheet saves it again. The group is the delimiter. */
#define GBENCH_CSV_HEADING "^\"?name\"?([,;\\t]) ?\"?iterations\"?\\g{-1} ?\"?real_time"

/* The console and CSV say only by a name's ending what a report is. */
enum report_kind { RAW, MEAN, MEDIAN, STDDEV, VARIATION, OTHER_STATISTIC, UNTOLD };

struct counter {
    struct meaning meaning;
    double value;
};

struct process {
    int64_t start;
    const char *host;
    struct pairs conditions;
    bool has_heading;
};

struct report {
    const char *name;
    enum report_kind kind;
    enum status status;
    const char *reason;
    double iterations;
    double repetition, family; /* from 0, or -1 where they are not said */
    const struct process *process;
    LIST(struct counter) counters;
};

struct gbench {
    LIST(struct report) reports;
    struct process next;           /* what the banner has said so far */
    const struct process *process; /* of new reports; NULL if they start another */

    /* Of the table that is being read. */
    const char *executable;   /* that a banner may have begun with */
    const char *heading_unit; /* old tables name it there, and not in the rows */
    struct strings columns;   /* the counters that have columns; in CSV, all columns */
    char delimiter;           /* of CSV, or 0 */
};

enum report_kind statistic_named(const char *name);
/* A raw report without counters, or NULL past the limit. It copies the name. */
struct report *report_add(struct reading *reading, const char *name, struct error *error);
/* It copies the texts. */
void report_count(struct reading *reading, struct report *report, const char *name,
                  const char *unit, double value);
bool reports_give(struct reading *reading, struct error *error);

/* A line of the console or of CSV. */
bool gbench_read_line(struct reading *reading, char *line, struct error *error);

#endif
