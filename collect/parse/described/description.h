/*
 * What a format file says, checked and compiled. docs/formats.md is the reference.
 *
 * A format has forms, such as a program's text and its JSON. A form's levels cut the input into
 * parts, and each innermost part is one result, in which the form's rules find its fields.
 */
#ifndef PB_DESCRIBED_DESCRIPTION_H
#define PB_DESCRIBED_DESCRIPTION_H

#include "collect/parse/described/json_path.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"
#include "store/lib/notation/unit.h"
#include "store/lib/yaml/shape.h"

enum {
    FORMAT_FILE_LIMIT = 256 * 1024,
    FORMAT_RULES_LIMIT = 2000, /* with its aliases written out */
    FORMAT_LEVELS_LIMIT = 8,
};

/* In a field's name, it stands for the name of each value that is found. */
#define NAME_PLACEHOLDER "{name}"

/* The words of a format file, in the order of the enums. */
#define INPUT_CHOICES "text|json|table"
#define PICK_CHOICES "only|first|last|all|mean|samples"

enum input { INPUT_TEXT, INPUT_JSON, INPUT_TABLE };

/* What becomes of the values that a rule finds in one result. */
enum pick { PICK_ONLY, PICK_FIRST, PICK_LAST, PICK_ALL, PICK_MEAN, PICK_SAMPLES };

/* An entry of `where`. */
struct requirement {
    struct json_path path;
    struct pattern *whole_value;
};

struct requirements {
    LIST_OF(struct requirement);
};

/* Alternatives. The first that finds something counts. */
struct rules {
    LIST_OF(struct rule);
};

struct rule {
    struct requirements where;
    const struct json_path *path; /* in text, it names a group of a level */
    struct pattern *regex;        /* searched in the path's values, or else in the text */
    const char *text;             /* stands for whatever is found; alone, it is always found */
    bool is_outer;
    struct pattern *except;
    const char *before;
    enum pick pick;
    bool is_optional;
    struct rules name;

    /* Of a metric. */
    struct rules unit, per, counts, repetitions;
    enum direction better;
    bool is_exact, is_summary, is_cumulative;
};

struct field {
    const char *name;
    struct rules rules;
};

struct fields {
    LIST_OF(struct field);
};

struct level {
    struct pattern *regex; /* in text */
    bool ends_part;        /* and does not begin one */
    struct json_path path; /* in JSON and tables */
    LIST(struct json_path) by;
    struct requirements where;
};

struct form {
    enum input input;
    struct pattern *heading;
    struct requirements where;
    bool is_fallback, is_unique;
    const char *if_repeated; /* a warning, or NULL */
    enum decimal_sign decimal;
    struct pairs units; /* as printed, and as meant */
    LIST(struct level) levels;

    struct rules benchmark, title, date, host, failed, skipped;
    struct rules commit, commit_date, commit_subject, commit_url;
    struct fields keys, conditions, metrics, details, left_out, warnings;
};

struct description {
    struct pattern *ignored; /* or NULL */
    LIST(struct form) forms;
};

extern const struct known_key format_keys[];

/* Whether a group of a rule's regex has one of the names that say what it holds. */
bool group_has_role(const char *name);
/* The message starts with a place. The result borrows from the nodes. */
bool description_read(struct arena *arena, struct node *root, struct description *description,
                      struct error *error);

#endif
