/* Marks the cells of a table whose sides lead significantly. */
#ifndef PB_VIEW_LEADS_H
#define PB_VIEW_LEADS_H

#include "report/query/contrast/leads.h"
#include "report/table/table.h"

struct entrant {
    const char *metric;
    const struct group *group;
    struct cell *cell;
    size_t race; /* private */
};

/* All the races of a report. Zeroed, it has none. */
struct contest {
    struct races races;
    LIST_OF(struct entrant);
};

/* Enters a race by its number. The number after the last starts a new one. */
void contest_enter(struct arena *arena, struct contest *contest, size_t race,
                   struct entrant entrant);
bool contest_mark_leads(struct selection *selection, struct contest *contest, struct error *error);

#endif
