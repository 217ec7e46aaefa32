/*
 * Turns files into records. One pass over the files is usually enough. But a late run can show
 * that all runs need a further key, or that earlier ones must be replaced, and then the files are
 * read again. So no run waits in memory.
 */
#ifndef PB_IMPORT_PASSES_H
#define PB_IMPORT_PASSES_H

#include "collect/import/account.h"
#include "collect/import/earlier.h"
#include "collect/import/outlet.h"
#include "collect/plan/units.h"

struct import_source {
    struct result_file file;
    bool is_open;             /* a pipe's contents must stay open from pass to pass */
    struct strings unguessed; /* see struct read_options */
    const char *stem;         /* its name without folder and ending */
    bool names_benchmark;     /* some of its results have no name but the file's */
    struct account account;
};

struct passes {
    const struct import_request *request;
    struct arena *arena;

    /* The results. */
    struct outlet outlet; /* holds the records of all files, to be committed at once */
    LIST(struct import_source) sources; /* by path */
    struct replacement replacement;     /* the first of those records does it */
    uint64_t known;                     /* runs that the store has */

    /* Private. */
    struct earlier earlier;
    struct conditions conditions;
    struct conditions hosts; /* which are never made keys, but only watched */
    struct names contents;   /* the hashes of the files */
    LIST(const struct import_source *) first_with_contents;
    struct names emptied; /* benchmarks whose units go with the replaced runs */
    struct units units;
    struct names new_commits, kept_commits; /* those of new runs; those in `commits` */
    struct commits commits;
    const char *commit_url;
    struct error conflict; /* of units; a replacement may resolve it */
    bool must_repeat;
    bool is_cut_short;  /* the pass ends early, since it must be repeated anyway */
    uint64_t runs_seen; /* in all passes */
    struct import_source *source;
    const struct reading *reading;
    const char *unnamed;
    struct arena scratch;
};

/* Set the first two, and zero the rest. */
bool passes_run(struct passes *passes, struct error *error);
void passes_release(struct passes *passes);

#endif
