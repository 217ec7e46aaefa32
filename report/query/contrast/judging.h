/* The steps from a contrast's two sides to its verdict, for the files that take them. */
#ifndef PB_QUERY_JUDGING_H
#define PB_QUERY_JUDGING_H

#include "report/query/contrast/contrast.h"
#include "report/query/contrast/limits.h"

/* 1.02 - 1 is a little more than 0.02. */
#define ROUNDING_SLACK 1e-12

/* check_modes.c: the metric of a duet or a simulation with these keys, or NULL. */
const char *check_mode_metric(const struct pairs *keys);
void check_modes_add_metrics(struct query *query);
bool check_mode_judges(struct selection *selection, const struct contrast *line);

/* contrast.c: the group may be NULL. */
struct contrast_side contrast_side_of(const struct group *group, const char *metric);
/* failures.c: counts a row's own errors as failures, and finds why lines failed. */
bool failures_find(struct contrasts *contrasts, struct error *error);
/* pairs.c */
double pair_change(double before, double after);
/* That of each pair, in the order of the rounds. The samples have their rounds. */
double *pair_changes(const struct sample *before, const struct sample *after, struct arena *arena,
                     size_t *count);
void pairs_find(struct contrasts *contrasts);
void pairs_judge(struct contrast *line, size_t family);
/* verdict.c: gives each line its threshold, its exemption and so on. */
void verdicts_limit(struct contrasts *contrasts, struct limits *limits);
bool sample_varies(const struct sample *sample);
void warn_of_inexact(struct selection *selection, const struct strings *metrics);
void verdicts_find(struct contrasts *contrasts);
/* Both of these, for lines that were made from a selection's groups afterwards. */
bool verdicts_of_selection(struct contrasts *contrasts, struct error *error);
/* The verdict on a ratio that is known to differ from 1 by more than the threshold. */
enum verdict verdict_of_change(const struct meaning *meaning, bool has_grown);
/* overall.c */
void overalls_find(struct contrasts *contrasts);

#endif
