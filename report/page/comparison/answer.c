/* What opens a comparison: for each candidate a sentence on speed and memory, and its grounds. */
#include <math.h>

#include "report/page/words.h"
#include "report/page/writing.h"
#include "report/view/contrasts.h"

enum { VALUES_TOLD = 6 };
/* With more, their grounds are folded, so that the sentences and the figure fit on a screen. */
enum { CANDIDATES_UNFOLDED = 2 };

#define NEARLY_EQUAL 1.02

/* One candidate's lines in one aspect, or in the metrics that are in none. */
struct tally {
    size_t counts[VERDICT_COUNT], excused, all;
    const struct contrast *worst; /* of those that are worse, or NULL */
    const struct overall *mean;   /* or NULL */
};

/* By candidate. */
static struct tally *tally_lines(struct page *page, const struct names *candidates,
                                 const struct contrast_list *lines)
{
    struct tally *tallies = arena_new(page->arena, candidates->count, sizeof *tallies);
    FOR_EACH (line, lines) {
        struct tally *tally = &tallies[names_find(candidates, (*line)->candidate)];
        bool is_excused = (*line)->exemption && (*line)->verdict < VERDICT_BETTER;
        tally->all++;
        tally->excused += is_excused;
        tally->counts[(*line)->verdict] += !is_excused;
        if (!is_excused && (*line)->verdict == VERDICT_WORSE &&
            (!tally->worst || contrasts_worst_first(line, &tally->worst) < 0))
            tally->worst = *line;
    }
    return tallies;
}

/* In each form the first %s is the amount, and the second the aspect's noun. */
struct claim_forms {
    const char *by_share, *by_factor;
};

static const char *claim_of_change(struct arena *arena, const struct aspect *aspect,
                                   const struct overall *mean)
{
    static const struct claim_forms faster = {"is %s faster than", "is %s times as fast as"},
                                    slower = {"is %s slower than", "is %s times as slow as"},
                                    better = {"does %s better in %s than",
                                              "does %s times as well in %s as"},
                                    worse = {"does %s worse in %s than",
                                             "does %s times as badly in %s as"},
                                    more = {"uses %s more %s than", "uses %s times as much %s as"},
                                    less = {"uses %s less %s than"},
                                    higher = {"has %s higher %s than", "has %s times the %s of"},
                                    lower = {"has %s lower %s than"};
    double ratio = mean->ratio.value;
    const struct claim_forms *forms = ratio > 1 ? &higher : &lower;
    if (aspect->kind == ASPECT_MEMORY)
        forms = ratio > 1 ? &more : &less;
    else if (mean->is_speedup && aspect->kind == ASPECT_SPEED)
        forms = ratio > 1 ? &faster : &slower;
    else if (mean->is_speedup)
        forms = ratio > 1 ? &better : &worse;
    if (mean->is_speedup)
        ratio = fmax(ratio, 1 / ratio);
    if (ratio >= LARGE_RATIO)
        return arena_format(arena, forms->by_factor, words_factor(arena, ratio), aspect->noun);
    return arena_format(arena, forms->by_share, words_share(arena, ratio), aspect->noun);
}

static const char *claim_of_likeness(struct arena *arena, const struct aspect *aspect)
{
    if (aspect->kind == ASPECT_OTHER)
        return arena_format(arena, "has the same %s as", aspect->noun);
    return aspect->kind == ASPECT_SPEED ? "is as fast as" : "uses as much memory as";
}

/* A wide threshold can give the verdict "same" to what no reader would call so. */
static bool is_tolerated(const struct overall *mean)
{
    return mean->verdict == VERDICT_SAME && fabs(log(mean->ratio.value)) > log(NEARLY_EQUAL);
}

/* Goes between the candidate's name and the baseline's. */
static const char *claim_of(struct arena *arena, const struct aspect *aspect,
                            const struct overall *mean)
{
    switch (mean->verdict) {
    case VERDICT_BETTER:
    case VERDICT_WORSE:
    case VERDICT_CHANGED:
        return claim_of_change(arena, aspect, mean);
    case VERDICT_SAME:
        return is_tolerated(mean) ? claim_of_change(arena, aspect, mean)
                                  : claim_of_likeness(arena, aspect);
    case VERDICT_WITHIN:
        return arena_format(arena, "stays within the allowed loss of %s against", aspect->noun);
    case VERDICT_UNCLEAR:
        return arena_format(arena, "shows no clear difference in %s from", aspect->noun);
    case VERDICT_TOO_FEW_RUNS:
        return arena_format(arena, "has too few runs to judge its %s against", aspect->noun);
    default:
        return arena_format(arena, "has no overall figure for %s against", aspect->noun);
    }
}

static const char *tone_of(enum verdict verdict)
{
    if (verdict == VERDICT_BETTER || verdict == VERDICT_WORSE)
        return verdict == VERDICT_BETTER ? "good" : "bad";
    return "plain";
}

/* A mean can hide a point that is much worse, so the sentence owns up to those. */
static void add_claim(struct page *page, const struct aspect *aspect, const struct tally *tally)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    const struct overall *mean = tally->mean;
    size_t worse = tally->counts[VERDICT_WORSE];
    strbuf_format(page->html, "<span class=\"%s\">", tone_of(mean->verdict));
    markup_add(page->html, "", claim_of(page->arena, aspect, mean), " ");
    markup_add(page->html, "", side_name(contrasts, contrasts->baseline), "</span>");
    if (mean->lines.count > 1 && mean->verdict != VERDICT_TOO_FEW_RUNS)
        strbuf_add(page->html, " on average");
    if (is_tolerated(mean))
        strbuf_add(page->html, ", which is within the threshold");
    if (mean->verdict == VERDICT_TOO_FEW_RUNS && isfinite(mean->ratio.value))
        strbuf_format(page->html, " (so far %s times the baseline's)",
                      words_factor(page->arena, mean->ratio.value));
    if (worse && mean->verdict != VERDICT_WORSE)
        strbuf_format(page->html, ", <span class=\"bad\">but is worse at %s</span>",
                      words_count(page->arena, worse, "point"));
}

/* "Of 3 points, 2 are worse and 1 is unclear." `where` follows the noun. */
static const char *counts_text(struct arena *arena, const struct tally *tally, const char *noun,
                               const char *where)
{
    static const struct {
        const char *one, *several;
    } phrases[VERDICT_COUNT] = {
        [VERDICT_FAILED] = {"fails", "fail"},
        [VERDICT_WORSE] = {"is worse", "are worse"},
        [VERDICT_MISSING] = {"is on one side only", "are on one side only"},
        [VERDICT_TOO_FEW_RUNS] = {"has too few runs", "have too few runs"},
        [VERDICT_CHANGED] = {"differs", "differ"},
        [VERDICT_UNCLEAR] = {"is unclear", "are unclear"},
        [VERDICT_BETTER] = {"is better", "are better"},
        [VERDICT_WITHIN] = {"is within limits", "are within limits"},
        [VERDICT_SAME] = {"is the same", "are the same"},
    };
    const char *all = words_count(arena, tally->all, noun);
    struct strings parts = {0};
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (tally->counts[i] != tally->all)
            continue;
        if (tally->all == 1)
            return arena_format(arena, "The one %s%s %s.", noun, where, phrases[i].one);
        if (tally->all == 2)
            return arena_format(arena, "Both %ss%s %s.", noun, where, phrases[i].several);
        return arena_format(arena, "All %s%s %s.", all, where, phrases[i].several);
    }
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (tally->counts[i])
            strings_add_format(arena, &parts, "%zu %s", tally->counts[i],
                               tally->counts[i] == 1 ? phrases[i].one : phrases[i].several);
    if (tally->excused)
        strings_add_format(arena, &parts, "%zu %s excused", tally->excused,
                           tally->excused == 1 ? "is" : "are");
    return arena_format(arena, "Of %s%s, %s.", all, where, words_list(arena, &parts));
}

static void add_worst(struct page *page, const struct contrast *line)
{
    struct arena *arena = page->arena;
    struct pairs point = keys_without(arena, &line->keys, page->result->contrasts.key, NULL);
    const char *unit = line->meaning->unit;
    markup_add(page->html, " The worst is ",
               arena_format(arena, "%s, where %s went from %s to %s",
                            keys_text(page->selection, &point),
                            words_metric(page->selection, meaning_stored_name(line->meaning)),
                            words_quantity(arena, line->before.median, unit),
                            words_quantity(arena, line->after.median, unit)),
               ".");
}

static void add_grounds(struct page *page, const struct aspect *aspect, const struct tally *tally)
{
    struct arena *arena = page->arena;
    struct estimate ratio = tally->mean->ratio;
    markup_add(page->html, "<p class=\"detail\">Its ", aspect->noun,
               isfinite(ratio.value) ? " is " : " has no overall ratio");
    if (isfinite(ratio.value))
        strbuf_format(page->html, "%s times the baseline's", words_factor(arena, ratio.value));
    if (ratio.low < ratio.high)
        strbuf_format(page->html, " (95%% interval %s)",
                      words_factors(arena, ratio.low, ratio.high));
    strbuf_add(page->html, ".");
    if (tally->all > 1 || !isfinite(ratio.value))
        strbuf_format(page->html, " %s", counts_text(arena, tally, "point", ""));
    if (tally->worst)
        add_worst(page, tally->worst);
    strbuf_add(page->html, "</p>\n");
}

static void add_others(struct page *page, const struct tally *others)
{
    size_t notable = others->counts[VERDICT_WORSE] + others->counts[VERDICT_BETTER] +
                     others->counts[VERDICT_CHANGED];
    if (!notable)
        return;
    strbuf_format(page->html, "<p class=\"detail\">%s",
                  counts_text(page->arena, others, "comparison", " in other metrics"));
    if (others->worst)
        add_worst(page, others->worst);
    strbuf_add(page->html, "</p>\n");
}

/* `tallies` has a list for each aspect, and a last one for the other metrics. */
static void add_candidate(struct page *page, struct tally *const *tallies, size_t place)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    const struct aspects *aspects = &page->aspects;
    size_t told = 0, failed = 0;
    markup_add(page->html, "<li><p class=\"lead\"><b>",
               side_name(contrasts, contrasts->candidates.items[place]), "</b> ");
    for (size_t i = 0; i < aspects->count; i++) {
        failed = MAX(failed, tallies[i][place].counts[VERDICT_FAILED]);
        if (!tallies[i][place].mean)
            continue;
        strbuf_add(page->html, told++ ? ". It " : "");
        add_claim(page, &aspects->items[i], &tallies[i][place]);
    }
    if (failed)
        strbuf_format(page->html, ". <span class=\"bad\">Runs fail at %s</span>",
                      words_count(page->arena, failed, "point"));
    strbuf_add(page->html,
               told ? ".</p>\n"
                    : "has nothing in common with the baseline that could be compared.</p>\n");
    bool is_folded = told && contrasts->candidates.count > CANDIDATES_UNFOLDED;
    strbuf_add(page->html, is_folded ? "<details><summary>Intervals and counts</summary>\n" : "");
    for (size_t i = 0; i < aspects->count; i++)
        if (tallies[i][place].mean)
            add_grounds(page, &aspects->items[i], &tallies[i][place]);
    strbuf_add(page->html, is_folded ? "</details>\n" : "");
    add_others(page, &tallies[aspects->count][place]);
    strbuf_add(page->html, "</li>\n");
}

static void add_candidates(struct page *page)
{
    const struct aspects *aspects = &page->aspects;
    struct tally **tallies = arena_new(page->arena, aspects->count + 1, sizeof(struct tally *));
    SCOPED(names) candidates = {0};
    FOR_EACH (candidate, &page->result->contrasts.candidates)
        names_add(&candidates, *candidate);
    for (size_t i = 0; i < aspects->count; i++) {
        tallies[i] = tally_lines(page, &candidates, &aspects->items[i].lines);
        FOR_EACH (mean, &aspects->items[i].means.overalls)
            tallies[i][names_find(&candidates, mean->candidate)].mean = mean;
    }
    tallies[aspects->count] = tally_lines(page, &candidates, &aspects->other_lines);
    strbuf_add(page->html, "<ul data-first=\"8\" data-nouns=\"candidates\">\n");
    for (size_t i = 0; i < candidates.count; i++)
        add_candidate(page, tallies, i);
    strbuf_add(page->html, "</ul>\n");
}

static void add_values(struct page *page, const struct group *group)
{
    struct strings values = {0};
    FOR_EACH (sample, &group->samples)
        if (sample->count && values.count < VALUES_TOLD)
            strings_add_format(
                page->arena, &values, "%s %s",
                words_metric(page->selection, meaning_stored_name(sample->meaning)),
                words_quantity(page->arena, sample_median(sample).value, sample->meaning->unit));
    markup_add(page->html, "<p class=\"lead\"><b>", keys_text(page->selection, &group->keys),
               "</b>: ");
    markup_add(page->html, "", values.count ? words_list(page->arena, &values) : "no run was good",
               ".</p>\n");
}

static void add_points(struct page *page)
{
    size_t count = page->selection->groups.count;
    if (count <= VALUES_TOLD)
        FOR_EACH (group, &page->selection->groups)
            add_values(page, *group);
    strbuf_format(
        page->html,
        "<p>This page has the medians of %s. There is no second target to compare them with.</p>\n",
        words_count(page->arena, count, "point"));
}

static void add_absent_memory(struct page *page)
{
    const struct specification *spec = page->selection->spec;
    bool has_memory = false;
    FOR_EACH (aspect, &page->aspects)
        has_memory = has_memory || aspect->kind == ASPECT_MEMORY;
    if (!has_memory && !spec->scope.metrics.count && !spec->baseline.sequential)
        strbuf_add(page->html,
                   "<p class=\"detail\">These runs have no peak memory to compare.</p>\n");
}

void page_add_answer(struct page *page)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    if (!contrasts->key) {
        add_points(page);
        return;
    }
    add_candidates(page);
    add_absent_memory(page);
    if (contrasts->runs_needed)
        strbuf_format(page->html,
                      "<p>Some points have too few runs for a verdict. With %s, each side needs at "
                      "least %zu.</p>\n",
                      words_count(page->arena, contrasts->compared, "comparison"),
                      contrasts->runs_needed);
}
