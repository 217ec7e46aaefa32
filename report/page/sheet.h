/*
 * A table as data for the script. Each row has the cells of another report's CSV, which is what the
 * reader downloads and what figures are drawn from, and beside them the cells that people read.
 */
#ifndef PB_PAGE_SHEET_H
#define PB_PAGE_SHEET_H

#include "report/page/writing.h"
#include "report/view/view.h"

struct sheet_row {
    struct cell *cells;            /* absent, one for each of the sheet's columns */
    const struct group *groups[2]; /* whose runs it shows; each may be NULL */
    bool has_failed;               /* so it sorts last */
    const char *link;              /* to its chart, or NULL */
};

struct sheet {
    const char *id;
    const struct table *exact; /* starts with the keys, and then has `metric` */
    const struct strings *keys;
    /* For people, after the keys and the metric. An attached column is shown in small print. */
    const struct column *columns;
    size_t column_count;
    /* Is called for each line of the exact table, in order. */
    void (*fill)(void *context, size_t index, struct arena *scratch, struct sheet_row *row);
    void *context;
};

void page_add_sheet(struct page *page, const struct sheet *sheet);
/* The table that the view gives for --format csv. NULL on failure. */
const struct table *page_exact_table(struct page *page, view_function *view);

#endif
