/* A part of the input, as a level has cut it, and what rules find in it. */
#ifndef PB_DESCRIBED_PART_H
#define PB_DESCRIBED_PART_H

#include "collect/parse/described/description.h"
#include "collect/parse/described/matches.h"

struct part {
    const struct part *outer; /* NULL for the whole text, document or table */
    const char *file;         /* NULL for a run's output */
    enum decimal_sign decimal;
    bool is_missing;             /* it stands in for the inner parts of one that has none */
    bool is_first;               /* in its outermost part, which is one process's output */
    struct match_memory *memory; /* of what its inner parts have searched in it, or NULL */

    /* In text. */
    const char *text;
    size_t length;
    size_t lead; /* the bytes before its first inner part */
    struct pairs groups;

    /* In JSON and tables. */
    struct json_member json;
    const char *printed; /* a table's text, from its heading to the next table's */
    size_t printed_length;
};

struct finding {
    const char *text; /* NULL for a JSON value that is no number, string or boolean */
    const char *name; /* of its JSON member, or what the group `name` holds */
    const char *unit, *count;
    struct json_object *json;
};

struct findings {
    LIST_OF(struct finding);
};

/* A search that fails does so because a regex takes too many steps. */
struct search {
    struct arena *arena;
    const struct part *part;
    bool is_for_metric; /* then the leads of the enclosing parts are not searched */
    bool is_for_key;    /* then they must not contradict the part's own text */
    bool failed;
    const char *ambiguous; /* a key's value that does */
};

/* All that it finds, or the one that the rule picks. */
struct findings search_rule(struct search *search, const struct rule *rule);
/* By the first rule that finds a text. */
struct findings search_rules(struct search *search, const struct rules *rules);
/* The first of those texts, or NULL. */
const char *search_text(struct search *search, const struct rules *rules);
struct findings search_path(struct search *search, const struct json_path *path);
bool search_meets(struct search *search, const struct requirements *requirements);
/* The field's name, with the placeholder filled in. NULL if the finding has no name for it. */
const char *search_field_name(struct search *search, const struct field *field,
                              const struct rule *rule, const struct finding *finding);
/* False, with the message, after a failure. */
bool search_went_well(const struct search *search, struct error *error);

#endif
