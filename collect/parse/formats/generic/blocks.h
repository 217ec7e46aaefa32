/*
 * The fields of a text of `name: value` lines, and the runs that they make. Where a name recurs
 * under another heading or setting, its values belong to different runs.
 */
#ifndef PB_GENERIC_BLOCKS_H
#define PB_GENERIC_BLOCKS_H

#include "collect/parse/reading/reading.h"

struct mention {
    uint32_t line;
    double number;    /* in the base unit */
    const char *text; /* as it was printed; NULL for a number that cannot be a setting */
};

struct named_field {
    struct meaning meaning; /* of a text, only the name */
    bool is_number, may_be_setting;
    bool is_outcome; /* its mentions' numbers are statuses */
    bool is_inline;  /* an outcome that stands among other pairs, and speaks of its line alone */
    LIST_OF(struct mention);
};

/* By the reading's names. A zeroed one is empty. */
struct blocks {
    LIST_OF(struct named_field);
    bool has_failure;
    size_t mentions;
};

/* False for a name past the first thousand, or in a unit unlike its first value's. */
bool blocks_add_number(struct reading *reading, struct blocks *blocks, struct meaning meaning,
                       double number, const char *text);
void blocks_add_text(struct reading *reading, struct blocks *blocks, const char *name,
                     const char *text);
void blocks_add_outcome(struct reading *reading, struct blocks *blocks, const char *name,
                        const char *text, enum status status, bool is_inline);
bool blocks_give(struct reading *reading, const struct blocks *blocks, struct error *error);

#endif
