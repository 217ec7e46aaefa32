/*
 * A campaign: a YAML file or flags alone, turned into numbered points. docs/campaign.md is the
 * reference. Loading checks everything that can be checked without looking for programs, so nothing
 * after it can fail. A point costs four bytes until it is asked for.
 */
#ifndef PB_CAMPAIGN_CAMPAIGN_H
#define PB_CAMPAIGN_CAMPAIGN_H

#include "collect/campaign/flags.h"
#include "collect/campaign/settings.h"
#include "collect/campaign/sweep.h"
#include "collect/campaign/syntax/template.h"
#include "store/lib/base/hash.h"

/* Those that `source` brings: the checkout, and the folder of the campaign file. */
#define TREE_PLACEHOLDER "tree"
#define FOLDER_PLACEHOLDER "folder"

/* Why something failed. Text that is not known is NULL. */
struct failure {
    const char *reason, *command, *err_tail;
};

/* A checkout that is built, or is yet to be. */
struct tree {
    const char *path, *name;
    const struct commit *commit; /* NULL for the work tree */
    struct failure failure;      /* has a reason if it does not build */
    const char *contents;        /* a digest of the work tree's files; may be NULL */
};

struct source_settings {
    const char *repository; /* absolute */
    struct tree *work_tree; /* which the batch that uses it builds */
    struct hook build;      /* unfilled */
    struct scope scope;     /* of `build` */
    struct hash digest;     /* of `build`, and of the files beside the campaign that it names */
    const char *url;
    uint64_t cache_limit; /* bytes */
};

struct fact {
    const char *name;
    struct hook hook; /* filled */
};

struct target {
    const char *name, *color;
};

struct benchmark {
    const char *name, *description;
    const char *primary;           /* its figure of merit, or NULL */
    const struct suite_test *test; /* NULL unless it comes from a suite */
};

struct launchers {
    LIST_OF(struct launcher);
};

/* One benchmark on one target. Its points are first_point and those that follow; at least one. */
struct pairing {
    const struct benchmark *benchmark;
    const struct target *target; /* NULL if the benchmark has no targets */
    struct settings settings;    /* unfilled */
    struct launchers launchers;  /* unfilled; each point has one of them, if there are any */
    struct scope scope;          /* without the values of arguments and the round */
    struct sweep sweep;
    size_t first_point;
    struct pairs labels;    /* the campaign's, and those of its side */
    struct tree *tree;      /* NULL without `source` */
    const char *definition; /* on a side: its builds' ids end with this campaign_definition */
    bool is_reference;      /* its points are the partners of those of the pairing before it */
};

/* NULL unless the pairing's tree does not build. */
static inline const struct failure *pairing_build_failure(const struct pairing *pairing)
{
    return pairing->tree && pairing->tree->failure.reason ? &pairing->tree->failure : NULL;
}

/* Only what is left after --where, --benchmark and --shard, in the file's order. */
struct campaign {
    const char *path;   /* as typed; NULL for flags alone */
    const char *folder; /* absolute: the file's, or the current one */
    const char *text;   /* the file's, as UTF-8; NULL for flags alone */
    const char *description;
    const char *policy; /* the `gate:` section, as store/lib/policy reads it; or NULL */
    struct pairs labels;
    struct strings where;          /* the slice that was asked for, as filters */
    struct strings warnings;       /* for the subcommand to print */
    size_t shard, shards;          /* I and N of --shard I/N, from 1; both 0 without it */
    LIST(struct pairing) pairings; /* a benchmark's stand together */
    size_t point_count;            /* 0 only for a shard that got nothing, or without sides */
    const struct source_settings *source; /* may be NULL */
    LIST(struct fact) facts;

    /* Only from campaign_of_sides. */
    const struct campaign *original;
    struct commits commits;         /* those that are labels of its points */
    const struct commit *reference; /* may be NULL */
    /* Its caller may add these, for the batch's record. */
    struct commits other_commits;
    struct strings later_commits; /* the hashes of those that --fresh goes on to measure */
    const char *newest_commit;    /* of all that were asked for; or NULL */
};

/*
 * Reads the file that the operand before "--" names, or takes the command from the operands after
 * it or from -c. All of the campaign lives in the invocation's arena. NULL on failure.
 */
struct campaign *campaign_load(const struct invocation *invocation,
                               const struct campaign_flags *flags, struct error *error);

/* One of the trees in which a campaign runs. Its labels tell it from the others. */
struct side {
    struct tree *tree;
    /* With REFERENCE_LABEL, it is the partner of the side before it, and wants the same points. */
    struct pairs labels;
    const bool *wanted; /* by the original's points; NULL for all */
};

/* From a campaign with `source`, one that has its points once for each side. NULL on failure. */
struct campaign *campaign_of_sides(const struct campaign *campaign, const struct side *sides,
                                   size_t count, struct arena *arena, struct error *error);

/* The two sides of a check between trees. */
struct tree_pair {
    struct tree *baseline, *candidate;
    const char *step;   /* of a bisection; may be NULL */
    const bool *wanted; /* as in a side */
};

/* The same for two sides that TREE_LABEL tells apart. */
struct campaign *campaign_of_pair(const struct campaign *campaign, const struct tree_pair *pair,
                                  struct arena *arena, struct error *error);

/* A digest of how the campaign builds and starts a pairing, which needs no tree. */
const char *campaign_definition(const struct campaign *campaign, const struct pairing *pairing,
                                struct arena *arena);
/* The filled words of `build`, of which there may be none. */
struct strings source_build_words(const struct source_settings *source, const char *tree,
                                  struct arena *arena);

/* Each of these takes a point's number, below point_count, and puts what it makes in the arena. */
const struct pairing *campaign_pairing(const struct campaign *campaign, size_t point);
/* Its `args` include the keys launcher, ranks, per_node, test_args and test_env. */
struct point campaign_point(const struct campaign *campaign, size_t point, struct arena *arena);
/* What placeholders stand for. `round` is from 1, and 0 for warm-ups and outside any round. */
struct scope campaign_scope(const struct campaign *campaign, size_t point, int32_t round,
                            struct arena *arena);
struct settings campaign_fill(const struct campaign *campaign, size_t point, int32_t round,
                              struct arena *arena);

/* Points of a pairing that agree in every argument that some texts refer to are of one variant. */
struct variants {
    struct strings arguments;
    LIST(size_t) firsts; /* each variant's first point */
    uint32_t *of_points; /* by a point's place in the pairing; NULL if there is one variant */
};

static inline size_t variant_of(const struct variants *variants, const struct pairing *pairing,
                                size_t point)
{
    return variants->of_points ? variants->of_points[point - pairing->first_point] : 0;
}

/* The texts are unfilled, and may be NULL. */
struct variants campaign_variants(const struct pairing *pairing, const struct strings *texts,
                                  struct arena *arena);

/* One grid for each pairing, or several where zip, exclude or a shard leaves gaps in it. */
struct point_grids campaign_grids(const struct campaign *campaign, struct arena *arena);

#endif
