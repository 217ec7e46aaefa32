/* Finds a table in a text, as CSV or between the bars of Markdown, and gives it the shape of JSON.
 */
#ifndef PB_DESCRIBED_TABLE_H
#define PB_DESCRIBED_TABLE_H

#include "collect/parse/described/description.h"

struct printed_table {
    struct json_object *rows; /* a list of objects by heading, which the caller releases; or NULL */
    enum decimal_sign decimal; /* that its cells prove */
    const char *start;         /* of its heading */
    const char *end;           /* of its last line, or the start of the line at fault */
};

/* The first that starts at or after `text`. Finding none is no failure. */
bool table_find(struct pattern *heading, const char *text, size_t length,
                struct printed_table *table, struct error *error);
/* Where the row stands in the text; NULL for any other value. */
const char *table_row_place(struct json_object *row);

#endif
