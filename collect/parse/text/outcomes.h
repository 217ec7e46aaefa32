/* The fields by which a table, JSON or a list of values says how a run ended. */
#ifndef PB_TEXT_OUTCOMES_H
#define PB_TEXT_OUTCOMES_H

#include "store/lib/record/record.h"

enum outcome_field {
    OUTCOME_NONE,
    OUTCOME_WORD,    /* status: passed */
    OUTCOME_CODE,    /* exit_code: 139 */
    OUTCOME_MESSAGE, /* error: connection refused */
    OUTCOME_SUCCESS, /* ok: true */
    OUTCOME_FAILURE, /* failed: true */
    OUTCOME_TIMEOUT,
    OUTCOME_SKIP,
};

enum outcome_field outcome_field_called(const char *name);
/* False where the text says nothing about the run, as in `result: 42`. It may be NULL. */
bool outcome_in_field(enum outcome_field field, const char *text, enum status *status);
/* "status is FAILED" */
const char *outcome_reason(struct arena *arena, const char *name, const char *text);
/* Gives the run that status and reason, unless it has a bad one already. */
void outcome_apply(struct arena *arena, struct run *run, enum status status, const char *name,
                   const char *text);

#endif
