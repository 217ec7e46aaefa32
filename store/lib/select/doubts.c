#include "store/lib/select/doubts.h"

#include "store/lib/record/rules.h"

static struct origin origin_of(struct doubts *doubts, const struct run_set *run_set)
{
    return (struct origin){&doubts->machines, run_set->host, run_set->batch};
}

void doubts_examine(struct doubts *doubts, struct pool *pool, const struct run_sets *run_sets,
                    const struct block *block, size_t run)
{
    size_t run_set = block->run_set[run];
    const struct point *point = run_sets->items[run_set].point;
    const struct pairs *rules = block_rules(block, run_sets, run);
    bool is_news = !pool->checked || (point == pool->point && rules != pool->checked);
    if (is_news && !doubts->unlike_rules) {
        const char *metric = rules_first_changed(&pool->rules, rules);
        if (metric)
            doubts->unlike_rules =
                rules_describe_change(doubts->machines.arena, metric, &pool->rules, rules);
        pool->rules = rules->count > pool->rules.count ? *rules : pool->rules;
        pool->point = point;
        pool->checked = rules;
        pool->was_reparsed |= rules != run_sets->items[run_set].rules;
    }
    bool is_outdated = doubts->standings[run_set].outdated;
    bool has_overlapped = run_sets->items[run_set].overlapped;
    doubts->outdated += is_outdated;
    doubts->overlapped += has_overlapped;
    pool->settled = block->rules || is_outdated || has_overlapped ? 0 : (uint32_t)run_set + 1;
}

static void compare_machines(struct doubts *doubts, const struct run_set *one,
                             const struct run_set *other)
{
    if (doubts->unlike_machines)
        return;
    doubts->unlike_machines = machines_difference(origin_of(doubts, one), origin_of(doubts, other));
    doubts->on_one_host = text_equal(one->host, other->host);
}

void doubts_pool(struct doubts *doubts, struct pool *pool, const struct run_sets *run_sets,
                 size_t run_set)
{
    const struct run_set *added = &run_sets->items[run_set];
    pool->first = pool->first ? pool->first : added;
    if (!pool->machine && added != pool->first && machines_know(origin_of(doubts, added)))
        pool->machine = added;
    compare_machines(doubts, pool->first, added);
    if (pool->machine)
        compare_machines(doubts, pool->machine, added);
    bool before_fresh = doubts->standings[run_set].before_fresh;
    pool->has_before_fresh |= before_fresh;
    pool->has_others |= !before_fresh;
    if (pool->has_before_fresh && pool->has_others && !doubts->earlier_host) {
        const char *host = before_fresh ? added->host : pool->first->host;
        doubts->earlier_host = host ? host : "another host";
    }
}

#define WARN(...) strings_add_format(arena, warnings, __VA_ARGS__)

void doubts_describe(const struct doubts *doubts, struct strings *warnings)
{
    struct arena *arena = doubts->machines.arena;
    if (doubts->unlike_machines)
        WARN("runs from unlike machines are pooled (%s); --by %s keeps them apart",
             doubts->unlike_machines, doubts->on_one_host ? "batch" : "host");
    if (doubts->earlier_host)
        WARN("runs that %s made before another host's --fresh are pooled with the new ones; --by "
             "host keeps them apart, and `pb-collect --fresh --any-host` retires every host's runs",
             doubts->earlier_host);
    if (doubts->unlike_rules)
        WARN("values that were read in two ways are pooled (%s); `pb-collect reparse` reads them "
             "all in one",
             doubts->unlike_rules);
    if (doubts->outdated)
        WARN("%ju run%s from before a --fresh that has not reached %s yet; the same campaign "
             "without --fresh goes on",
             (uintmax_t)doubts->outdated, doubts->outdated == 1 ? " is" : "s are",
             doubts->outdated == 1 ? "its point" : "their points");
    if (doubts->overlapped)
        WARN("%ju run%s overlapped with another campaign on the same machine, and may be slower "
             "for it; `pb-collect --fresh` measures anew",
             (uintmax_t)doubts->overlapped, plural(doubts->overlapped));
}
