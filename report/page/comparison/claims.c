#include "report/page/comparison/claims.h"

#include <math.h>

#include "report/page/words.h"

#define NEARLY_EQUAL 1.02
/* Speeds turn to factors early, since "99% slower" reads as if it had almost stopped. */
#define LARGE_SPEEDUP 1.5

/* In each form the first %s is the amount, and the second the aspect's noun. */
struct forms {
    const char *by_share, *by_factor;
};

static const char *fill(struct arena *arena, struct forms forms, double ratio, double large,
                        const char *noun)
{
    if (ratio >= large)
        return arena_format(arena, forms.by_factor, words_factor(arena, ratio), noun);
    return arena_format(arena, forms.by_share, words_share(arena, ratio), noun);
}

const char *claim_of_ratio(struct arena *arena, const struct aspect *aspect, double ratio)
{
    static const struct forms above[] = {
        [ASPECT_SPEED] = {"is %s faster than", "is %s times as fast as"},
        [ASPECT_MEMORY] = {"uses %s more %s than", "uses %s times as much %s as"},
        [ASPECT_OTHER] = {"has %s higher %s than", "has %s times the %s of"}};
    static const struct forms below[] = {
        [ASPECT_SPEED] = {"is %s slower than", "is %s times as slow as"},
        [ASPECT_MEMORY] = {.by_share = "uses %s less %s than"},
        [ASPECT_OTHER] = {.by_share = "has %s lower %s than"}};
    struct forms forms = ratio > 1 ? above[aspect->kind] : below[aspect->kind];
    if (aspect->kind == ASPECT_SPEED)
        return fill(arena, forms, fmax(ratio, 1 / ratio), LARGE_SPEEDUP, aspect->noun);
    return fill(arena, forms, ratio, LARGE_RATIO, aspect->noun);
}

const char *claim_of_time(struct arena *arena, double speed)
{
    static const struct forms longer = {"takes %s longer", "takes %s times as long"};
    return fill(arena, longer, 1 / speed, LARGE_SPEEDUP, NULL);
}

static const char *claim_of_likeness(struct arena *arena, const struct aspect *aspect)
{
    if (aspect->kind == ASPECT_OTHER)
        return arena_format(arena, "has the same %s as", aspect->noun);
    return aspect->kind == ASPECT_SPEED ? "is as fast as" : "uses as much memory as";
}

bool mean_is_tolerated(const struct overall *mean)
{
    return mean->verdict == VERDICT_SAME && fabs(log(mean->ratio.value)) > log(NEARLY_EQUAL);
}

const char *claim_of_mean(struct arena *arena, const struct aspect *aspect,
                          const struct overall *mean)
{
    double ratio = aspect_mean_ratio(aspect, mean).value;
    switch (mean->verdict) {
    case VERDICT_BETTER:
    case VERDICT_WORSE:
    case VERDICT_CHANGED:
        return claim_of_ratio(arena, aspect, ratio);
    case VERDICT_SAME:
        return mean_is_tolerated(mean) ? claim_of_ratio(arena, aspect, ratio)
                                       : claim_of_likeness(arena, aspect);
    case VERDICT_WITHIN:
        return arena_format(arena, "stays within the allowed loss of %s against", aspect->noun);
    case VERDICT_UNCLEAR:
        return arena_format(arena, "shows no clear difference in %s from", aspect->noun);
    case VERDICT_TOO_FEW_RUNS:
        return arena_format(arena, "has too few runs to judge its %s against", aspect->noun);
    case VERDICT_FAILED:
        return arena_format(arena, "fails too often for a verdict on its %s against", aspect->noun);
    default:
        return arena_format(arena, "has no overall figure for %s against", aspect->noun);
    }
}
