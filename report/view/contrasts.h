/* The parts of view_contrasts, for the files that make them. */
#ifndef PB_VIEW_CONTRASTS_H
#define PB_VIEW_CONTRASTS_H

#include "report/view/view.h"

/*
 * Fills in a line's cells for people: the two medians, the change, its interval, the evidence and
 * the verdict. Returns the cell after them.
 */
struct cell *contrast_fill_cells(struct arena *arena, const struct contrast *line,
                                 struct cell *cell);
/* For sorting pointers to lines. */
int contrasts_worst_first(const void *left, const void *right);

/* contrasts_exact.c */
void contrasts_add_exact(const struct contrasts *contrasts, struct table *table);
void overalls_add_exact(const struct contrasts *contrasts, struct table *table);

/* verdict_words.c: the verdict, with "added" or "removed" for what is missing. */
const char *verdict_word(const struct contrast *line);
/* What its numbers do not tell, such as a failure's message. May be NULL. */
const char *contrast_note(const struct contrasts *contrasts, const struct contrast *line);

#endif
