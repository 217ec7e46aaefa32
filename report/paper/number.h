/* The numbers in a paper's text: one value each, as a LaTeX macro and in JSON. */
#ifndef PB_PAPER_NUMBER_H
#define PB_PAPER_NUMBER_H

#include "report/query/query.h"
#include "report/spec/report_file.h"
#include "report/table/digits.h"

struct number {
    const char *name;
    struct estimate estimate; /* in base units; its ends may be NaN */
    const char *unit;         /* NULL for a ratio or a count */
    const char *verdict;      /* of a ratio, or NULL */
    struct strings warnings;
    struct digits digits;
};

struct numbers {
    LIST_OF(struct number);
    struct names macros;
};

bool number_specify(struct arena *arena, const struct report_entry *entry,
                    struct specification *spec, struct error *error);
/* It is an error if the result has no such value, or several. */
bool numbers_add(struct arena *arena, struct numbers *numbers, const struct report_entry *entry,
                 const struct result *result, struct error *error);
void numbers_add_tex(const struct numbers *numbers, struct strbuf *out);
void numbers_add_json(const struct numbers *numbers, struct strbuf *out);

#endif
