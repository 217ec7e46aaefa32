/* Cuts a text, a JSON document or a table into results, by a form's levels. */
#ifndef PB_DESCRIBED_CUTTING_H
#define PB_DESCRIBED_CUTTING_H

#include "collect/parse/described/part.h"

struct cutting {
    const struct form *form;
    /* Gets each innermost part, lent until it returns. */
    bool (*take)(void *context, const struct part *part, struct error *error);
    void *context;
    bool has_new_process; /* private */
};

bool cut_into_results(struct cutting *cutting, struct part *whole, struct error *error);

#endif
