#include "report/stats/order.h"

#include <math.h>

#include "store/lib/base/memory.h"

enum { SHORT_RANGE = 8 };

/* The positions that must come out right. Without `positions`, all of them. */
struct wanted {
    const size_t *positions;
    size_t count;
};

static double lesser(double left, double right)
{
    return left < right ? left : right;
}

static double greater(double left, double right)
{
    return left > right ? left : right;
}

/* Insertion without branches on the values, which a processor could not predict. */
static void sort_short(double *values, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        double carried = values[next];
        for (size_t at = next; at > 0; at--) {
            double before = values[at - 1];
            values[at] = greater(before, carried);
            carried = lesser(carried, before);
        }
        values[0] = carried;
    }
}

/* The median of three values from scattered places, so that no pattern in a series is slow. */
static double choose_pivot(const double *values, size_t count, uint64_t *state)
{
    double picks[3];
    for (size_t i = 0; i < COUNT_OF(picks); i++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        picks[i] = values[((*state >> 32) * (uint32_t)count) >> 32];
    }
    return greater(lesser(picks[0], picks[1]), lesser(greater(picks[0], picks[1]), picks[2]));
}

/* Moves the values below the bound to the front, again without branches. Returns their count. */
static size_t partition(double *values, size_t count, double bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* Takes the positions before `end` off the list, and returns them. */
static struct wanted take_before(struct wanted *wanted, size_t end)
{
    if (!wanted->positions)
        return *wanted;
    struct wanted taken = {wanted->positions, 0};
    while (taken.count < wanted->count && wanted->positions[taken.count] < end)
        taken.count++;
    wanted->positions += taken.count;
    wanted->count -= taken.count;
    return taken;
}

static void arrange(double *values, size_t start, size_t end, struct wanted wanted, uint64_t *state)
{
    while (wanted.count > 0 && end - start > SHORT_RANGE) {
        double *range = values + start;
        double pivot = choose_pivot(range, end - start, state);
        size_t below = partition(range, end - start, pivot);
        if (below > 0) {
            arrange(values, start, start + below, take_before(&wanted, start + below), state);
            start += below;
        } else if (pivot == INFINITY) {
            return;
        } else {
            /* The pivot is the least value: it and its equals are in place. */
            start += partition(range, end - start, nextafter(pivot, INFINITY));
            take_before(&wanted, start);
        }
    }
    if (wanted.count > 0)
        sort_short(values + start, end - start);
}

void order_select(double *values, size_t count, const size_t *positions, size_t position_count)
{
    uint64_t state = count;
    arrange(values, 0, count, (struct wanted){positions, position_count}, &state);
}

void order_sort(double *values, size_t count)
{
    order_select(values, count, NULL, count);
}

double order_median(double *values, size_t count)
{
    size_t middle[] = {(count - 1) / 2, count / 2};
    order_select(values, count, middle, COUNT_OF(middle));
    return values_between(values[middle[0]], values[middle[1]], 0.5);
}

double *values_copy(const double *values, size_t count)
{
    double *copy = memory_resize(NULL, count + 1, sizeof *copy);
    if (count > 0)
        memcpy(copy, values, count * sizeof *copy);
    return copy;
}

double values_between(double low, double high, double fraction)
{
    if (low == high || fraction == 0)
        return low;
    if (fraction == 0.5 || isinf(high - low))
        return low * (1 - fraction) + high * fraction;
    return low + (high - low) * fraction;
}
