/* What a reader must be told about the runs that were chosen, and about pooling them. */
#ifndef PB_SELECT_DOUBTS_H
#define PB_SELECT_DOUBTS_H

#include "store/lib/select/machines.h"
#include "store/lib/select/standing.h"

/* The runs behind one figure. A zeroed one is empty. */
struct pool {
    const struct run_set *first, *machine; /* the second: the first with recorded facts */
    const struct point *point;             /* whose runs' rules are compared */
    const struct pairs *checked;           /* the last rules that were */
    struct pairs rules;                    /* of its ok run that has the most */
    uint32_t settled; /* one more than the run set whose further runs raise no doubt; or 0 */
    bool has_before_fresh, has_others, was_reparsed;
};

/* Set `machines` and `standings`, and zero the rest. */
struct doubts {
    struct machines machines;
    const struct standing *standings; /* by run set */

    uint64_t outdated, overlapped; /* runs */
    const char *unlike_machines, *unlike_rules, *earlier_host;
    bool on_one_host;
};

void doubts_examine(struct doubts *doubts, struct pool *pool, const struct run_sets *run_sets,
                    const struct block *block, size_t run);

/* Call it for each of the block's runs that enters the pool's figure. The shortcut saves 7% of a
 * summary. */
static inline void doubts_count(struct doubts *doubts, struct pool *pool,
                                const struct run_sets *run_sets, const struct block *block,
                                size_t run)
{
    if (block->rules || pool->settled != block->run_set[run] + 1)
        doubts_examine(doubts, pool, run_sets, block, run);
}

/* Call it for each run set that has runs in the pool. */
void doubts_pool(struct doubts *doubts, struct pool *pool, const struct run_sets *run_sets,
                 size_t run_set);
/* Adds a warning of each kind that applies, with its remedy. */
void doubts_describe(const struct doubts *doubts, struct strings *warnings);

#endif
