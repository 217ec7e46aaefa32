/* Sets candidates against a baseline, point by point and metric by metric, and judges each pair. */
#ifndef PB_QUERY_CONTRAST_H
#define PB_QUERY_CONTRAST_H

#include "report/query/contrast/limits.h"
#include "report/stats/shift.h"

#define SIGNIFICANCE 0.05

/* For wherever a ratio stands beside medians. */
#define RATIO_REMARK                                                                               \
    "A ratio is the median over all pairs of runs, so it need not equal the quotient of the two "  \
    "medians."

/* Worst first. */
enum verdict {
    VERDICT_FAILED,
    VERDICT_WORSE,
    VERDICT_MISSING,
    VERDICT_TOO_FEW_RUNS,
    VERDICT_CHANGED,
    VERDICT_UNCLEAR,
    VERDICT_BETTER,
    VERDICT_WITHIN,
    VERDICT_SAME,
};

enum { VERDICT_COUNT = VERDICT_SAME + 1 };

extern const char *const verdict_names[VERDICT_COUNT];

struct contrast_side {
    const struct group *group; /* NULL if this side lacks the point */
    const struct group *runs;  /* for a row, its point's runs, also if they lack the row; or NULL */
    struct store *store;
    size_t count, ok, failed; /* values, and runs */
    const char *message;      /* of a run that failed, or NULL */
    double median;
};

/* Numbers that do not exist are NaN. */
struct contrast {
    struct pairs keys;     /* the point's, with the candidate's value for the compared key */
    const char *candidate; /* that value */
    const struct meaning *meaning;
    struct contrast_side before, after; /* the baseline and the candidate */
    struct shift shift;
    bool is_turned; /* a cost's ratio was inverted into a speed-up, and its meaning with it */
    double p_adjusted, threshold, must_catch;
    enum verdict verdict;
    bool is_exact;
    bool has_page_slack;   /* the threshold was raised for the pages of the program's files */
    const char *exemption; /* "ignored" or "accepted", if the policy keeps it from failing a gate */
    const char *excuse;    /* why it is accepted, or NULL */

    /* Only if it is sequential. */
    double *changes; /* of each pair: ln(candidate / baseline) */
    size_t pair_count, pairs_used;
    double pairs_needed; /* further ones, to settle what is unclear */
};

struct contrast_list {
    LIST_OF(const struct contrast *);
};

/* One candidate in one metric, over the points that the baseline and every candidate have. */
struct overall {
    struct pairs keys; /* the compared one, and those of --by */
    const char *candidate;
    const struct meaning *meaning;
    bool is_speedup; /* as for `primary`, or where the lines differ in their direction */
    bool takes_part; /* the candidate has a ratio at some point */
    struct contrast_list lines;
    struct estimate ratio; /* the geometric mean of theirs, as overall_line_ratio has them */
    enum verdict verdict;
    struct strings left_out; /* the other points, described */
};

struct contrasts {
    struct selection *selection; /* for two stores, the newer one's, with the warnings of both */
    struct strings keys;         /* all that the lines have, in order */
    struct strings overall_keys;
    const char *key;      /* the compared one; NULL for two stores */
    const char *baseline; /* its value, or the older store's path */
    struct strings candidates;
    struct {
        LIST_OF(struct contrast);
    } lines;
    struct {
        LIST_OF(struct overall);
    } overalls;
    /* Where --candidate hides other targets: those of them all, from which the means are taken. */
    const struct contrasts *with_rivals;
    /* Only with a list of points: those without runs, and benchmarks that lack their usual metrics.
     */
    struct {
        LIST_OF(const struct point *);
    } unmeasured;
    struct strings unjudged;
    size_t compared;    /* the lines that have values on both sides */
    size_t runs_needed; /* on each side, where some verdict is too_few_runs */
};

/* Against the specification's baseline, or against an older store unless that is NULL. Returns the
 * selection, or NULL on failure. */
struct selection *contrasts_find(struct query query, struct store *older,
                                 struct contrasts *contrasts);
/* Some groups of a selection that are to be compared in one metric. */
struct rivalry {
    struct groups groups;
    const char *key, *baseline, *metric;
    bool in_one_mean; /* for each candidate, whatever --by sets apart */
};

/* The same from values that were read already, so without the messages of failed runs. */
bool contrasts_among(struct selection *selection, struct rivalry rivalry,
                     struct contrasts *contrasts, struct error *error);
/* The candidate's, or else the baseline's. */
const struct group *contrast_group(const struct contrast *line);
/* The group's point, with this value for the compared key, which is the target or a label. */
struct point contrasts_point_on(const struct contrasts *contrasts, const struct group *group,
                                const char *side);
/* The line's ratio, inverted if the mean is a speed-up and the line's ratio is a cost. */
struct estimate overall_line_ratio(const struct overall *overall, const struct contrast *line);
/* The points that the means of a metric, or of all for NULL, leave out: one phrase, or NULL. */
const char *overalls_left_out(const struct contrasts *contrasts, const char *metric);
/* Contrasts of only these lines, with their own means, as for one panel of a figure. */
struct contrasts contrasts_part(const struct contrasts *whole, const struct contrast_list *lines);
/*
 * Only the means of these lines, one for each value of the keys. The lines count as that one
 * metric, which may be an alias that they were not read under.
 */
struct contrasts contrasts_means(const struct contrasts *whole, const struct contrast_list *lines,
                                 const char *metric, const struct strings *keys);
/* How much worse a ratio is than 1, as a share; by either measure for an unknown direction. */
double worsening(const struct meaning *meaning, double ratio);

struct contrast_lists {
    LIST_OF(struct contrast_list);
};

/* The lines from `first` up to `end`, in a list for each metric. */
struct contrast_lists contrasts_by_metric(const struct contrasts *contrasts, size_t first,
                                          size_t end);

#endif
