/* Reads a report file: a paper's figures, tables and numbers, each as the flags that make it. */
#ifndef PB_SPEC_REPORT_FILE_H
#define PB_SPEC_REPORT_FILE_H

#include "report/spec/specification.h"
#include "store/lib/cli/command.h"

enum { REPORT_ENTRIES_LIMIT = 10000, NUMBER_DECIMALS_LIMIT = 6 };

enum entry_kind { ENTRY_FIGURE, ENTRY_TABLE, ENTRY_NUMBER };

enum { ENTRY_KIND_COUNT = ENTRY_NUMBER + 1 };

/* Which value of its point a number is, and how it is printed. */
struct number_layout {
    const char *statistic; /* NULL for the median, or the ratio where there is a baseline */
    bool as_percent;
    int64_t decimals; /* may be FLAG_NOT_GIVEN */
};

struct report_entry {
    enum entry_kind kind;
    const char *name;  /* of the file, or of the macro */
    const char *place; /* "report.yaml:7" */
    struct specification spec;
    struct number_layout number;
};

struct report_entries {
    LIST_OF(struct report_entry);
};

/* By the kind of entry: the section's name, and the flags that its entries take. */
extern const struct command report_sections[ENTRY_KIND_COUNT];

/* Files that the entries name are looked for beside `path`. */
bool report_file_read(struct arena *arena, const char *path, struct report_entries *entries,
                      struct error *error);
bool report_file_parse(struct arena *arena, const char *text, const char *path,
                       struct report_entries *entries, struct error *error);
/* report_schema.c */
void report_file_add_schema(struct strbuf *out);

#endif
