#include "report/stats/shift.h"

#include <math.h>

#include "report/stats/order.h"
#include "report/stats/ranks.h"
#include "store/lib/base/memory.h"

/* Up to this many pairs are written out. More are searched where they would stand. */
enum { FEW_PAIRS = 16384 };

/*
 * Every candidate value over, or minus, every baseline value. Ratios have the order of their
 * logarithms, so selecting among them is Hodges-Lehmann on logs without the rounding of logs.
 */
struct pairing {
    struct sorted baseline, candidate;
    bool ratios;
};

static double pair_at(const struct pairing *pairing, size_t baseline, size_t candidate)
{
    double before = pairing->baseline.values[baseline];
    double after = pairing->candidate.values[candidate];
    return pairing->ratios ? after / before : after - before;
}

static double least_pair(const struct pairing *pairing)
{
    return pair_at(pairing, pairing->baseline.count - 1, 0);
}

static double greatest_pair(const struct pairing *pairing)
{
    return pair_at(pairing, 0, pairing->candidate.count - 1);
}

/* How a bound divides the pairs. */
struct cut {
    uint64_t at_most;
    double below, above; /* the nearest pairs: one at or below the bound, and one above it */
};

/* Pairs fall along the baseline and rise along the candidate, so one staircase divides them. */
static struct cut cut_pairs(const struct pairing *pairing, double bound)
{
    struct cut cut = {0, -INFINITY, INFINITY};
    size_t baseline = 0, candidate = 0;
    while (baseline < pairing->baseline.count && candidate < pairing->candidate.count) {
        double pair = pair_at(pairing, baseline, candidate);
        if (pair <= bound) {
            cut.at_most += pairing->baseline.count - baseline;
            cut.below = pair > cut.below ? pair : cut.below;
            candidate++;
        } else {
            cut.above = pair < cut.above ? pair : cut.above;
            baseline++;
        }
    }
    return cut;
}

/* The pair at `position` lies between these two pairs. */
struct bracket {
    uint64_t position;
    double low, high;
    uint64_t before, through; /* how many pairs are below `low`, and at most `high` */
};

static void narrow(struct bracket *bracket, struct cut cut)
{
    if (cut.at_most > bracket->position && cut.below < bracket->high) {
        bracket->high = cut.below;
        bracket->through = cut.at_most;
    } else if (cut.at_most <= bracket->position && cut.above > bracket->low) {
        bracket->low = cut.above;
        bracket->before = cut.at_most;
    }
    if (bracket->before == bracket->position)
        bracket->high = bracket->low;
    else if (bracket->through == bracket->position + 1)
        bracket->low = bracket->high;
}

/* Each cut tells something about all four. */
static void narrow_all(const struct pairing *pairing, struct bracket brackets[4], double bound)
{
    struct cut cut = cut_pairs(pairing, bound);
    for (size_t i = 0; i < 4; i++)
        if (brackets[i].low < brackets[i].high)
            narrow(&brackets[i], cut);
}

static uint64_t distance_left(const struct bracket *bracket)
{
    return MIN(bracket->position - bracket->before, bracket->through - bracket->position);
}

static double next_bound(const struct pairing *pairing, const struct bracket *bracket,
                         bool interpolates)
{
    double low = bracket->low, high = bracket->high;
    double share = (double)(bracket->position - bracket->before) /
                   (double)(bracket->through - 1 - bracket->before);
    double middle = pairing->ratios ? sqrt(low) * sqrt(high) : values_between(low, high, 0.5);
    double bound = interpolates ? values_between(low, high, share) : middle;
    return bound > low && bound < high ? bound : low;
}

/*
 * Interpolation needs a quarter of the cuts of bisection. Where ties or gaps keep it from halving
 * the distance, one step bisects.
 */
static void search_pairs(const struct pairing *pairing, const uint64_t at[4], double found[4])
{
    size_t baseline = pairing->baseline.count, candidate = pairing->candidate.count;
    struct bracket brackets[4];
    for (size_t i = 0; i < 4; i++)
        brackets[i] = (struct bracket){.position = at[i],
                                       .low = least_pair(pairing),
                                       .high = greatest_pair(pairing),
                                       .through = (uint64_t)baseline * candidate};
    /* The wanted pairs usually lie between these, which leaves the tails behind. */
    narrow_all(pairing, brackets, pair_at(pairing, baseline * 11 / 20, candidate * 9 / 20));
    narrow_all(pairing, brackets, pair_at(pairing, baseline * 9 / 20, candidate * 11 / 20));
    for (size_t i = 0; i < 4; i++) {
        struct bracket *bracket = &brackets[i];
        for (bool interpolates = true; bracket->low < bracket->high;) {
            uint64_t distance = distance_left(bracket);
            narrow_all(pairing, brackets, next_bound(pairing, bracket, interpolates));
            interpolates = !interpolates || distance_left(bracket) <= distance / 2;
        }
        found[i] = bracket->low;
    }
}

static void select_pairs(const struct pairing *pairing, const uint64_t at[4], double found[4])
{
    double *pairs = memory_new(pairing->baseline.count * pairing->candidate.count, sizeof *pairs);
    size_t count = 0, positions[] = {at[0], at[1], at[2], at[3]};
    for (size_t baseline = 0; baseline < pairing->baseline.count; baseline++)
        for (size_t candidate = 0; candidate < pairing->candidate.count; candidate++)
            pairs[count++] = pair_at(pairing, baseline, candidate);
    order_select(pairs, count, positions, COUNT_OF(positions));
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        found[i] = pairs[positions[i]];
    free(pairs);
}

static struct estimate hodges_lehmann(const struct pairing *pairing)
{
    uint64_t count = (uint64_t)pairing->baseline.count * pairing->candidate.count;
    uint64_t rank = ranks_critical(pairing->baseline.count, pairing->candidate.count);
    uint64_t at[] = {rank ? rank - 1 : 0, (count - 1) / 2, count / 2, count - (rank ? rank : 1)};
    double found[4];
    if (count <= FEW_PAIRS)
        select_pairs(pairing, at, found);
    else
        search_pairs(pairing, at, found);
    double middle = pairing->ratios && found[1] != found[2]
                        ? sqrt(found[1]) * sqrt(found[2])
                        : values_between(found[1], found[2], 0.5);
    return (struct estimate){middle, rank ? found[0] : NAN, rank ? found[3] : NAN};
}

struct shift stats_shift(const double *baseline, size_t baseline_count, const double *candidate,
                         size_t count)
{
    double *before = values_copy(baseline, baseline_count), *after = values_copy(candidate, count);
    order_sort(before, baseline_count);
    order_sort(after, count);
    struct pairing pairing = {{before, baseline_count}, {after, count}, true};
    pairing.ratios = before[0] > 0 && after[0] > 0 && least_pair(&pairing) > 0 &&
                     isfinite(greatest_pair(&pairing));

    struct shift shift = {{NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN};
    shift.p = ranks_p(pairing.baseline, pairing.candidate);
    if (pairing.ratios)
        shift.ratio = hodges_lehmann(&pairing);
    else if (isfinite(least_pair(&pairing)) && isfinite(greatest_pair(&pairing)))
        shift.difference = hodges_lehmann(&pairing);
    free(before);
    free(after);
    return shift;
}

size_t stats_runs_needed(double level)
{
    size_t runs = 1;
    while (ranks_least_p(runs, runs) > level)
        runs++;
    return runs;
}

static int by_value_pointed_to(const void *left, const void *right)
{
    double a = **(double *const *)left, b = **(double *const *)right;
    return COMPARE(a, b);
}

void stats_holm(double *p, size_t count)
{
    double **ascending = memory_new(count + 1, sizeof *ascending), adjusted = 0;
    for (size_t i = 0; i < count; i++)
        ascending[i] = &p[i];
    qsort(ascending, count, sizeof *ascending, by_value_pointed_to);
    for (size_t i = 0; i < count; i++) {
        adjusted = fmax(adjusted, fmin(*ascending[i] * (double)(count - i), 1));
        *ascending[i] = adjusted;
    }
    free(ascending);
}
