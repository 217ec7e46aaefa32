/*
 * A campaign: a YAML file or flags alone, turned into numbered points. docs/campaign.md is the
 * reference. Loading checks everything that can be checked without looking for programs, so
 * nothing after it can fail. A point costs four bytes until it is asked for.
 */
#ifndef PB_CAMPAIGN_CAMPAIGN_H
#define PB_CAMPAIGN_CAMPAIGN_H

#include "collect/campaign/flags.h"
#include "collect/campaign/settings.h"
#include "store/lib/record/point.h"

enum { CAMPAIGN_POINTS_LIMIT = 10 * 1000 * 1000 };

struct target {
    const char *name, *color;
};

struct benchmark {
    const char *name, *description;
    bool from_suite;
};

/* One benchmark on one target. Its points are first_point and those that follow; at least one. */
struct pairing {
    const struct benchmark *benchmark;
    const struct target *target; /* NULL if the benchmark has no targets */
    struct settings settings;    /* unfilled */
    struct {
        LIST_OF(struct launcher_settings);
    } launchers; /* unfilled; each point has one of them, if there are any */
    size_t first_point, point_count;
    const struct sweep *sweep; /* private */
};

/* Only what is left after --where, --benchmark and --shard, in the file's order. */
struct campaign {
    const char *path;   /* as typed; NULL for flags alone */
    const char *folder; /* absolute: the file's, or the current one */
    const char *text;   /* the file's, as UTF-8; NULL for flags alone */
    const char *description;
    struct pairs labels;
    struct strings where;    /* the slice that was asked for, as filters */
    struct strings warnings; /* for the subcommand to print */
    size_t shard, shards;    /* I and N of --shard I/N, from 1; both 0 without it */
    struct {
        LIST_OF(const struct target *);
    } targets;
    struct {
        LIST_OF(const struct benchmark *);
    } benchmarks;
    struct {
        LIST_OF(struct pairing);
    } pairings;         /* a benchmark's stand together */
    size_t point_count; /* 0 only for a shard that got nothing */
};

/*
 * Reads the file that the operand before "--" names, or takes the command from the operands after
 * it or from -c. All of the campaign lives in the invocation's arena. NULL on failure.
 */
struct campaign *campaign_load(const struct invocation *invocation,
                               const struct campaign_flags *flags, struct error *error);

/* Each of these takes a point's number, below point_count, and puts what it makes in the arena. */
const struct pairing *campaign_pairing(const struct campaign *campaign, size_t point);
/* Its `args` include the keys launcher, ranks, per_node, test_args and test_env. */
struct point campaign_point(const struct campaign *campaign, size_t point, struct arena *arena);
/* `round` is what {round} becomes: from 1, and 0 for warm-ups and outside any round. */
struct settings campaign_fill(const struct campaign *campaign, size_t point, int32_t round,
                              struct arena *arena);
/* One unfilled text of the point's pairing. A path stays relative. */
const char *campaign_fill_text(const struct campaign *campaign, size_t point, const char *text,
                               struct arena *arena);

/* Equal for the points that differ only in their target. Shards never part such points. */
uint64_t campaign_comparison(const struct campaign *campaign, size_t point);

/* Adds the arguments that an unfilled text refers to, also through vars, unless they are there. */
void pairing_arguments_in(const struct pairing *pairing, const char *text, struct arena *arena,
                          struct strings *names);

/*
 * The executable file that a filled command's first word stands for, or NULL. A bare name is looked
 * up in the PATH of the settings' `env`, else in ours. A relative path starts at the campaign's
 * folder or, if nothing is there, at `cwd`.
 */
char *campaign_find_program(const struct campaign *campaign, const struct settings *settings,
                            const char *name, struct arena *arena);

#endif
