/* Addresses, in which users' text stays text. */
#ifndef PB_PAGE_LINKS_H
#define PB_PAGE_LINKS_H

#include "report/query/history/history.h"

/* With all but letters, digits and "-._~" in percent-encoding. */
const char *link_encode(struct arena *arena, const char *text);
/* Whether it starts with http:// or https://. Any other scheme might run as a script. */
bool link_is_web(const char *url);
/* The web address of the commit at that position, or NULL. */
const char *link_to_commit(const struct history *history, size_t position);
/* What names a series in an address. It is the same on the next night's page. */
const char *link_series_id(struct arena *arena, const struct history_track *track);
/* "#series=…&at=…", which opens its large chart at that step. */
const char *link_to_step(struct arena *arena, const struct history_track *track,
                         const struct history_step *step);

#endif
