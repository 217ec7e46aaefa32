/*
 * Filters, as --where takes them: KEY=A,B KEY!=A,B KEY<N KEY<=N KEY>N KEY>=N KEY~GLOB KEY!~GLOB.
 * Equality is of text as typed, and order is by meaning. A run that lacks the key passes only !=
 * and !~. What a filter means in a store is settled by select/run_filters.h.
 */
#ifndef PB_RECORD_FILTER_H
#define PB_RECORD_FILTER_H

#include "store/lib/base/error.h"
#include "store/lib/notation/value_order.h"
#include "store/lib/record/record.h"

enum comparison { IS, IS_NOT, IS_BELOW, IS_AT_MOST, IS_ABOVE, IS_AT_LEAST, MATCHES, MATCHES_NOT };

/* All but the first can differ between the runs of one point and batch. */
enum filter_subject {
    ABOUT_KEY,
    ABOUT_ROUND,
    ABOUT_DATE,
    ABOUT_START,
    ABOUT_STATUS,
    ABOUT_ID,
    ABOUT_METRIC
};

struct filter {
    const char *text; /* as typed */
    const char *key;
    enum comparison comparison;
    struct strings values; /* or globs, or the one bound of an order */
    enum value_kind kind;  /* for order: as the bound alone suggests, until one is chosen */
    enum filter_subject subject;
    bool spares_others; /* in a scan, the benchmarks that have no such key pass */
    double *amounts;    /* for a metric: the values, in its unit */
    struct strings renamed_in, renamed_out; /* values that pass, or do not, by an earlier name */
};

/* All of them must pass. */
struct filters {
    LIST_OF(struct filter);
};

/* An error quotes the filter and gives the position. */
bool filter_parse(struct arena *arena, const char *text, struct filter *filter,
                  struct error *error);
bool filters_parse(struct arena *arena, const struct strings *texts, struct filters *filters,
                   struct error *error);

/* Lets filters that were written before these renames mean the same runs after them. */
void filters_rename(struct arena *arena, struct filters *filters, const struct renames *renames);

bool filter_has_globs(const struct filter *filter);
bool filter_orders(const struct filter *filter);
/* Whether the first release can read it. */
bool filter_is_plain(const struct filter *filter);

/* For order: lets the key's values decide how to compare. Refuses a bound that fits none of them.
 */
bool filter_choose_kind(struct filter *filter, const struct strings *values, struct error *error);
/* For a metric that has these units, where "" is none: fills in `amounts`. */
bool filter_read_amounts(struct arena *arena, struct filter *filter, const struct strings *units,
                         struct error *error);

/* The text of a filter that just these values pass. */
char *filter_text(struct arena *arena, const char *key, const struct strings *values);

/* `value` is the key's, or NULL where it is absent. */
bool filter_accepts(const struct filter *filter, const char *value);
/* A bound without a time is its whole day, and one without a fraction its whole second. */
bool filter_accepts_start(const struct filter *filter, int64_t start);
bool filter_accepts_amount(const struct filter *filter, double amount);
/* For filters that name only keys of points: any other key counts as absent. */
bool filters_accept_point(const struct filters *filters, const struct point *point);

#endif
