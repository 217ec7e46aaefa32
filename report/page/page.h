/* The HTML page: one file that needs no network. docs/page.md describes it. */
#ifndef PB_PAGE_PAGE_H
#define PB_PAGE_PAGE_H

#include "report/query/query.h"

struct publication {
    const char *title;
    const char *page_name, *feed_name; /* of files in one folder; NULL without a feed */
    const char *url;                   /* at which the page is published, or NULL */
};

/*
 * Runs the query that suits the specification and the store: a history, a comparison, or else the
 * points alone. The specification's subject says which of the first two is wanted, if any.
 */
const struct result *page_query(struct arena *arena, struct sources sources,
                                const struct specification *asked, struct error *error);
/*
 * Both take the result of page_query, and the feed needs that of a history. The page may be large,
 * so it goes to the descriptor in parts; `destination` names that in an error.
 */
bool page_write(const struct result *result, const struct publication *publication, int descriptor,
                const char *destination, struct error *error);
void feed_write(const struct history *history, const struct publication *publication,
                struct strbuf *atom);

#endif
