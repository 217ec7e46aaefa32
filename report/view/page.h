/* The sections of the HTML page that are no tables. Each adds its own heading. */
#ifndef PB_VIEW_PAGE_H
#define PB_VIEW_PAGE_H

#include "report/query/query.h"

/* The selection has kept its runs. */
bool page_add_failures(const struct selection *selection, struct strbuf *page, struct error *error);
/* The machines and campaigns of the selection's batches. */
bool page_add_origins(const struct selection *selection, struct strbuf *page, struct error *error);
/* An SVG picture, as an image that needs no other file. */
void page_add_picture(const struct strbuf *svg, const char *description, struct strbuf *page);

#endif
