#include "report/page/aspects.h"

#include "report/page/words.h"

/* More metrics than this cannot be taken in at a glance. The table has them all. */
enum { MOST_ASPECTS = 4 };

static bool tells_speed(const struct meaning *meaning)
{
    if (text_equal(meaning->unit, "s"))
        return meaning->better != BETTER_UNKNOWN;
    return meaning->unit && text_ends_with(meaning->unit, "/s") && meaning->better == BETTER_HIGHER;
}

static bool is_cost(const struct contrast *line)
{
    return line->is_turned || line->meaning->better == BETTER_LOWER;
}

/* Names what a mean of speed-ups is about. That may also be a score or a size, or a mixture. */
static void name_merit(const struct selection *selection, struct aspect *aspect)
{
    const struct contrast *first = aspect->lines.items[0];
    const char *name = meaning_stored_name(first->meaning);
    bool is_speedup = aspect->means.overalls.items->is_speedup;
    bool is_speed = is_speedup, is_one_metric = true, is_one_way = true;
    FOR_EACH (line, &aspect->lines) {
        const struct meaning *meaning = (*line)->meaning;
        is_speed = is_speed && tells_speed(meaning);
        is_one_metric = is_one_metric && text_equal(meaning_stored_name(meaning), name);
        is_one_way = is_one_way && is_cost(*line) == is_cost(first);
    }
    if (is_speed) {
        aspect->kind = ASPECT_SPEED;
        aspect->noun = "speed";
    } else if (is_one_metric && is_one_way) {
        aspect->noun = words_metric(selection, name);
        aspect->is_told_as_cost = is_speedup && is_cost(first);
    } else if (is_one_metric) {
        aspect->noun =
            arena_format(selection->arena, "performance in %s", words_metric(selection, name));
    } else {
        aspect->noun = "performance";
    }
}

/* Pairs are judged by their net wall time where they have one. */
static const char *metric_meant(const struct selection *selection,
                                const struct stored_benchmark *benchmark, const char *alias)
{
    const char *stored = alias_resolve(benchmark, alias);
    bool is_net = selection->spec->baseline.sequential && text_equal(stored, "wall_time") &&
                  benchmark_traits_of(benchmark).has_net_time &&
                  strings_contain(&selection->metrics, "net_wall_time");
    return is_net ? "net_wall_time" : stored;
}

static struct contrast_list lines_of(const struct contrasts *contrasts, const char *metric)
{
    const struct selection *selection = contrasts->selection;
    bool is_resolved = is_alias_name(metric) && !strings_contain(&selection->metrics, metric);
    const struct stored_benchmark *benchmark = NULL;
    const char *meant = metric;
    struct contrast_list lines = {0};
    FOR_EACH (line, &contrasts->lines) {
        if (is_resolved && contrast_group(line)->benchmark != benchmark) {
            benchmark = contrast_group(line)->benchmark;
            meant = metric_meant(selection, benchmark, metric);
        }
        if (text_equal(line->meaning->metric, meant))
            *list_add(selection->arena, &lines) = line;
    }
    return lines;
}

struct contrasts aspect_means(const struct contrasts *contrasts, const struct aspect *aspect,
                              const struct strings *keys)
{
    struct contrast_list lines =
        contrasts->with_rivals ? lines_of(contrasts->with_rivals, aspect->metric) : aspect->lines;
    struct contrasts means = contrasts_means(contrasts, &lines, aspect->metric, keys);
    size_t kept = 0;
    FOR_EACH (mean, &means.overalls)
        if (!contrasts->with_rivals || strings_contain(&contrasts->candidates, mean->candidate))
            means.overalls.items[kept++] = *mean;
    means.overalls.count = kept;
    return means;
}

static struct estimate as_told(const struct aspect *aspect, struct estimate ratio)
{
    return aspect->is_told_as_cost ? estimate_inverse(ratio) : ratio;
}

struct estimate aspect_mean_ratio(const struct aspect *aspect, const struct overall *mean)
{
    return as_told(aspect, mean->ratio);
}

struct estimate aspect_line_ratio(const struct aspect *aspect, const struct overall *mean,
                                  const struct contrast *line)
{
    return as_told(aspect, overall_line_ratio(mean, line));
}

static void add_aspect(const struct contrasts *contrasts, const char *metric,
                       struct aspects *aspects)
{
    const struct selection *selection = contrasts->selection;
    struct aspect aspect = {
        .kind = ASPECT_OTHER, .metric = metric, .noun = words_metric(selection, metric)};
    if (aspects->count == MOST_ASPECTS)
        return;
    aspect.lines = lines_of(contrasts, metric);
    if (!aspect.lines.count)
        return;
    struct strings keys = strings_with(selection->arena, &(struct strings){0}, contrasts->key);
    aspect.means = aspect_means(contrasts, &aspect, &keys);
    if (text_equal(metric, "primary") || aspect.means.overalls.items->is_speedup)
        name_merit(selection, &aspect);
    if (TEXT_IS_ONE_OF(metric, "memory", "peak_rss", "server_peak_rss")) {
        aspect.kind = ASPECT_MEMORY;
        aspect.noun = "memory";
    }
    *list_add(selection->arena, aspects) = aspect;
}

static struct contrast_list lines_left(const struct contrasts *contrasts,
                                       const struct aspects *aspects)
{
    struct arena *arena = contrasts->selection->arena;
    bool *is_taken = arena_new(arena, contrasts->lines.count, sizeof *is_taken);
    struct contrast_list left = {0};
    FOR_EACH (aspect, aspects)
        FOR_EACH (line, &aspect->lines)
            is_taken[*line - contrasts->lines.items] = true;
    for (size_t i = 0; i < contrasts->lines.count; i++)
        if (!is_taken[i])
            *list_add(arena, &left) = &contrasts->lines.items[i];
    return left;
}

struct aspects aspects_find(const struct contrasts *contrasts)
{
    const struct selection *selection = contrasts->selection;
    const struct strings *named = &selection->spec->scope.metrics;
    struct aspects aspects = {0};
    if (!named->count || strings_contain(named, "all")) {
        add_aspect(contrasts, "primary", &aspects);
        add_aspect(contrasts, "memory", &aspects);
    }
    if (!aspects.count)
        FOR_EACH (metric, &selection->metrics)
            add_aspect(contrasts, *metric, &aspects);
    aspects.other_lines = lines_left(contrasts, &aspects);
    return aspects;
}

const char *side_name(const struct contrasts *contrasts, const char *value)
{
    const struct selection *selection = contrasts->selection;
    const char *shown = value_text(selection, contrasts->key, value);
    if (text_equal(contrasts->key, "target"))
        return shown;
    return arena_format(selection->arena, "%s %s", name_text(selection, contrasts->key), shown);
}
