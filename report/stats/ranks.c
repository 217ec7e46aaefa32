#include "report/stats/ranks.h"

#include <math.h>

#include "report/stats/distributions.h"
#include "store/lib/base/memory.h"

/* Up to these sizes of sample the distribution is counted out. Beyond, it is taken as normal. */
enum { EXACT_LIMIT = 50, TIED_EXACT_LIMIT = 25 };

/* Two samples in their common order. Equal values form a tie; a lone value is a tie of one. */
struct ranking {
    size_t left, right;
    uint64_t doubled_u; /* twice the pairs in which left is greater, an equal pair being half */
    double tie_term;    /* the sum of t^3 - t over the ties' sizes */
    size_t ties[2 * TIED_EXACT_LIMIT], tie_count; /* their sizes, as far as there is room */
};

static struct ranking rank(struct sorted left, struct sorted right)
{
    struct ranking ranking = {.left = left.count, .right = right.count};
    size_t i = 0, j = 0;
    while (i < left.count || j < right.count) {
        bool from_left = j == right.count || (i < left.count && left.values[i] < right.values[j]);
        double value = from_left ? left.values[i] : right.values[j];
        size_t left_below = i, right_below = j;
        while (i < left.count && left.values[i] == value)
            i++;
        while (j < right.count && right.values[j] == value)
            j++;
        size_t size = i - left_below + j - right_below;
        ranking.doubled_u += (uint64_t)(i - left_below) * (right_below + j);
        ranking.tie_term += ((double)size * size - 1) * size;
        if (ranking.tie_count < COUNT_OF(ranking.ties))
            ranking.ties[ranking.tie_count++] = size;
    }
    return ranking;
}

/* Exact as long as the result fits a double's 53 bits. */
static double choose(size_t count, size_t chosen)
{
    long double ways = 1;
    for (size_t i = 1; i <= chosen; i++)
        ways = ways * (count - chosen + i) / i;
    return (double)ways;
}

static bool is_exact(size_t left, size_t right)
{
    return left <= EXACT_LIMIT && right <= EXACT_LIMIT;
}

/*
 * Without ties, the orders that give each U up to `most` are the coefficients of the product of
 * (1 - q^(right + i)) / (1 - q^i) for i from 1 to `left`. The caller frees them.
 */
static double *count_untied(size_t left, size_t right, size_t most)
{
    double *ways = memory_new(most + 1, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 1; i <= left; i++) {
        for (size_t u = most; u >= right + i; u--)
            ways[u] -= ways[u - right - i];
        for (size_t u = i; u <= most; u++)
            ways[u] += ways[u - i];
    }
    return ways;
}

static double untied_tail(const struct ranking *ranking)
{
    size_t most = ranking->doubled_u / 2;
    double *ways = count_untied(ranking->left, ranking->right, most), sum = 0;
    for (size_t u = 0; u <= most; u++)
        sum += ways[u];
    free(ways);
    return sum / choose(ranking->left + ranking->right, ranking->left);
}

/*
 * Deals one tie to the two samples in every way. Line k of `ways` counts, for each doubled U, the
 * deals of the `dealt` lower values that gave k of them to the left.
 */
static void deal_tie(const struct ranking *ranking, double *ways, size_t dealt, size_t size)
{
    size_t width = ranking->doubled_u + 1;
    size_t fewest = dealt > ranking->right ? dealt - ranking->right : 0;
    for (size_t k = (dealt < ranking->left ? dealt : ranking->left) + 1; k-- > fewest;) {
        size_t others = dealt - k, reached = 2 * k * others;
        double choices = 1;
        for (size_t taken = 1; taken <= size && k + taken <= ranking->left; taken++) {
            choices = choices * (double)(size - taken + 1) / (double)taken;
            size_t gain = taken * (2 * others + size - taken);
            for (size_t u = 0; u <= reached && u + gain < width; u++)
                ways[(k + taken) * width + u + gain] += choices * ways[k * width + u];
        }
    }
}

/* With ties the distribution is skewed, so the tail that looks smaller may not be. */
static double tied_tail(const struct ranking *ranking)
{
    size_t width = ranking->doubled_u + 1, dealt = 0;
    double *ways = memory_new((ranking->left + 1) * width, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 0; i < ranking->tie_count; dealt += ranking->ties[i++])
        deal_tie(ranking, ways, dealt, ranking->ties[i]);

    const double *last = ways + ranking->left * width;
    double below = 0, all = choose(dealt, ranking->left);
    for (size_t u = 0; u < ranking->doubled_u; u++)
        below += last[u];
    double tail = fmin(below + last[ranking->doubled_u], all - below) / all;
    free(ways);
    return tail;
}

static double u_deviation(double left, double right, double tie_term)
{
    double all = left + right;
    return sqrt(fmax(left * right / 12 * (all + 1 - tie_term / (all * (all - 1))), 0));
}

static double normal_tail(const struct ranking *ranking)
{
    double distance = ((double)ranking->left * ranking->right - ranking->doubled_u - 1) / 2;
    if (distance <= 0)
        return 0.5;
    double deviation = u_deviation(ranking->left, ranking->right, ranking->tie_term);
    return erfc(distance / deviation / M_SQRT2) / 2;
}

double ranks_p(struct sorted left, struct sorted right)
{
    struct ranking ranking = rank(left, right);
    uint64_t pairs = (uint64_t)left.count * right.count;
    if (ranking.doubled_u > pairs) {
        ranking.doubled_u = 2 * pairs - ranking.doubled_u;
        ranking.left = right.count;
        ranking.right = left.count;
    }
    double tail;
    if (ranking.tie_term == 0 && is_exact(left.count, right.count))
        tail = untied_tail(&ranking);
    else if (left.count <= TIED_EXACT_LIMIT && right.count <= TIED_EXACT_LIMIT)
        tail = tied_tail(&ranking);
    else
        tail = normal_tail(&ranking);
    return fmin(2 * tail, 1);
}

double ranks_least_p(size_t left_count, size_t right_count)
{
    if (is_exact(left_count, right_count))
        return fmin(2 / choose(left_count + right_count, left_count), 1);
    return 2 * normal_tail(&(struct ranking){.left = left_count, .right = right_count});
}

uint64_t ranks_critical(size_t left_count, size_t right_count)
{
    if (!is_exact(left_count, right_count)) {
        double middle = (double)left_count * right_count / 2;
        double reach = NORMAL_QUANTILE * u_deviation(left_count, right_count, 0);
        return (uint64_t)fmax(middle + 0.5 - reach, 0);
    }
    size_t most = left_count * right_count / 2, k = 0;
    double *ways = count_untied(left_count, right_count, most);
    double allowed = INTERVAL_TAIL * choose(left_count + right_count, left_count);
    for (; k <= most && ways[k] <= allowed; k++)
        allowed -= ways[k];
    free(ways);
    return k;
}
