#include "report/stats/distributions.h"

#include <math.h>

/* From here on the expansion alone is right to twelve digits. */
enum { MANY_DEGREES = 300 };

static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

static double log_choose(size_t count, size_t chosen)
{
    return log_gamma(count + 1.0) - log_gamma(chosen + 1.0) - log_gamma(count - chosen + 1.0);
}

/* Fisher's expansion in powers of 1 / freedom. */
static double student_expansion(double freedom)
{
    const double z = NORMAL_QUANTILE, s = z * z;
    double first = (s + 1) / 4;
    double second = ((5 * s + 16) * s + 3) / 96;
    double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    double fourth = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    return z * (1 + (first + (second + (third + fourth / freedom) / freedom) / freedom) / freedom);
}

/* P(|T| <= t), by the finite series that whole degrees of freedom have. */
static double student_central(double t, size_t freedom)
{
    double angle = atan(t / sqrt(freedom)), cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1.0) / (power + 2.0);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double student_density(double t, double freedom)
{
    return exp(log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) -
               (freedom + 1) / 2 * log1p(t * t / freedom)) /
           sqrt(freedom * M_PI);
}

double student_quantile(size_t freedom)
{
    static _Thread_local double known[MANY_DEGREES];
    if (freedom >= MANY_DEGREES)
        return student_expansion(freedom);
    if (known[freedom] == 0) {
        double t = student_expansion(freedom);
        for (int step = 0; step < 6; step++)
            t += (1 - 2 * INTERVAL_TAIL - student_central(t, freedom)) /
                 (2 * student_density(t, freedom));
        known[freedom] = t;
    }
    return known[freedom];
}

/* Walks down from the middle, where symmetry gives the sum, so it takes about sqrt(count) steps. */
size_t binomial_rank(size_t count)
{
    size_t rank = count / 2;
    double chance = exp(log_choose(count, rank) - count * M_LN2); /* P(X = rank) */
    double below = count % 2 ? 0.5 - chance : (1 - chance) / 2;   /* P(X < rank) */
    while (rank > 0 && below > INTERVAL_TAIL) {
        chance *= rank / (count - rank + 1.0);
        below -= chance;
        rank--;
    }
    return rank;
}
