/*
 * What a job array was submitted for. That stays on file until a command has seen the array end, so
 * that the command which comes back for its runs is not taken for a new request.
 */
#ifndef PB_CLUSTER_SUBMISSION_H
#define PB_CLUSTER_SUBMISSION_H

#include "collect/run/runner.h"

/* How a request compares with the submission that is on file. All are false if none is. */
struct likeness {
    bool exists;
    bool same_work; /* the points, and the commands of their `setup` */
    bool same_goal; /* --more and --fresh */
    bool same_text; /* of the campaign file */
};

/* The shards read the campaign from that file too, so that no later edit reaches them. */
bool submission_write(const struct request *request, const char *folder, struct error *error);
struct likeness submission_compare(const struct request *request, const char *folder);

#endif
