/* What the generic formats make of names and numbers that nobody explained to them. */
#ifndef PB_GENERIC_GUESSING_H
#define PB_GENERIC_GUESSING_H

#include "collect/parse/reading/reading.h"
#include "collect/parse/text/outcomes.h"

/*
 * Whether a unit may be taken from the metric's name or from a field beside it. A campaign's rules
 * give its units, and its stored runs could not be resumed in others.
 */
bool may_guess_unit(const struct reading *reading, const char *metric);
/* `unit` is the one that the text gives, or NULL. The result's unit is not yet a base unit. */
struct meaning guess_meaning(struct reading *reading, const char *metric, const char *unit);

/*
 * Whether a field such as `unit` or `time_unit` may hold the metric's unit. `is_only` says that no
 * other metric stands beside the field.
 */
bool field_gives_unit(struct arena *arena, const char *field, const char *metric, bool is_only);
/*
 * For a unit from such a field. Values of another kind than the metric's first become a metric of
 * their own, such as "score (B/s)". `kinds` starts empty.
 */
const char *metric_of_kind(struct reading *reading, struct pairs *kinds, const char *metric,
                           const char *unit);

enum sweep {
    SWEEP_NONE,    /* the numbers were measured */
    SWEEP_PERHAPS, /* 1, 2, 3, 4: a sweep or a count of repetitions */
    SWEEP_SHOWN,   /* only the numbers' pattern shows that they were set */
    SWEEP_NAMED,   /* the name says so too, so a single value is a setting as well */
};

/* `leads` says that measurements follow the field, and none precede it. It sorts the values. */
enum sweep guess_sweep(const char *name, double *values, size_t count, bool leads);
/* For a field such as `round` or `iteration`, with values such as 10, 100, 1000. It sorts them. */
bool counter_looks_swept(double *values, size_t count);
/* Warns that a field which may tell results apart is no key. */
void warn_of_pooling(struct reading *reading, const char *name);

/* What a field's name says, whatever its value. */
struct name_traits {
    enum outcome_field outcome; /* none for a name that the user has made a key */
    bool is_key;                /* by the user's word */
    bool is_measured;           /* see name_is_measured */
    bool has_meaning;           /* a unit or a direction */
    bool is_chatter, is_counter;
};

/* Working them out takes far longer than reading a value, so it is done once. Starts zeroed. */
struct known_names {
    struct names names;
    LIST_OF(struct name_traits);
};

struct name_traits traits_of(struct reading *reading, struct known_names *known, const char *name);
/* Whether a field of text may say how a result was measured, unlike an id or a log's level. */
bool text_may_be_setting(struct name_traits traits, const char *name, const char *text);

#endif
