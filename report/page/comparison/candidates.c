/* For each candidate, the sentences on speed and memory, and their grounds. */
#include <math.h>

#include "report/page/comparison/claims.h"
#include "report/page/comparison/tally.h"
#include "report/page/words.h"
#include "report/page/writing.h"

/* With more, their grounds are folded, so that the sentences and the figure fit on a screen. */
enum { CANDIDATES_UNFOLDED = 2 };
/* More names than this would bury the answer. The overview and the verdicts have the rest. */
enum { LEFT_OUT_NAMED = 2 };

/* One candidate in one aspect. */
struct finding {
    const struct aspect *aspect;
    const struct overall *mean;
    struct tally points, left_out; /* all of its points, and those that the mean lacks */
};

struct candidate {
    struct page *page;
    const struct contrasts *contrasts;
    const char *name, *baseline;
    LIST(struct finding) findings;
    struct tally others; /* its lines in the metrics that are in no aspect */
};

static const char *point_of(const struct candidate *candidate, const struct contrast *line)
{
    const struct page *page = candidate->page;
    struct pairs point = keys_without(page->arena, &line->keys, candidate->contrasts->key, NULL);
    return keys_text(page->selection, &point);
}

/* "sort size=4K, where wall time went from 1.00 s to 1.20 s" */
static const char *place_and_levels(const struct candidate *candidate, const struct contrast *line)
{
    const struct page *page = candidate->page;
    const char *unit = line->meaning->unit;
    return arena_format(page->arena, "%s, where %s went from %s to %s", point_of(candidate, line),
                        words_metric(page->selection, meaning_stored_name(line->meaning)),
                        words_quantity(page->arena, line->before.median, unit),
                        words_quantity(page->arena, line->after.median, unit));
}

/* A mean that lacks some points is no plain good news. */
static const char *tone_of(const struct overall *mean)
{
    if (mean->verdict == VERDICT_WORSE || mean->verdict == VERDICT_FAILED)
        return "bad";
    return mean->verdict == VERDICT_BETTER && !mean->left_out.count ? "good" : "plain";
}

static const char *left_out_text(struct arena *arena, const struct overall *mean)
{
    const struct strings *all = &mean->left_out;
    if (all->count <= LEFT_OUT_NAMED)
        return words_list(arena, all);
    struct strings named = {.items = all->items, .count = LEFT_OUT_NAMED};
    return arena_format(arena, "%s and %zu more", strings_join(arena, &named, ", "),
                        all->count - named.count);
}

static bool cover_the_same(struct arena *arena, const struct overall *a, const struct overall *b)
{
    return a->lines.count == b->lines.count && text_equal(strings_join(arena, &a->left_out, "\n"),
                                                          strings_join(arena, &b->left_out, "\n"));
}

/* What a mean lacks comes before all else in its sentence, so that nobody reads past it. */
static void add_subject(const struct candidate *candidate, const struct finding *finding)
{
    struct page *page = candidate->page;
    const struct overall *mean = finding->mean;
    bool is_first = finding == candidate->findings.items;
    bool is_partial = mean->lines.count && mean->left_out.count;
    if (is_partial && !is_first && cover_the_same(page->arena, mean, finding[-1].mean)) {
        strbuf_add(page->html, "With the same left out, ");
    } else if (is_partial) {
        strbuf_format(page->html, "<span class=\"doubtful\">Counting only %zu of %s",
                      mean->lines.count, words_count(page->arena, finding->points.all, "point"));
        markup_add(page->html, " and leaving out ", left_out_text(page->arena, mean), "</span>, ");
    }
    if (is_first)
        markup_add(page->html, "<b>", candidate->name, "</b> ");
    else
        strbuf_add(page->html, is_partial ? "it " : "It ");
}

/* A mean can hide a point that is much worse, so the sentence owns up to those. */
static void add_claim(const struct candidate *candidate, const struct finding *finding)
{
    struct page *page = candidate->page;
    const struct overall *mean = finding->mean;
    double ratio = aspect_mean_ratio(finding->aspect, mean).value;
    size_t worse = finding->points.counts[VERDICT_WORSE] - finding->left_out.counts[VERDICT_WORSE];
    bool has_direction = mean->verdict == VERDICT_BETTER || mean->verdict == VERDICT_WORSE;
    add_subject(candidate, finding);
    strbuf_format(page->html, "<span class=\"%s\">", tone_of(mean));
    markup_add(page->html, "", claim_of_mean(page->arena, finding->aspect, mean), " ");
    markup_add(page->html, "", candidate->baseline, "</span>");
    if (!mean->lines.count)
        markup_add(page->html,
                   ", since every point is left out: ", left_out_text(page->arena, mean), "");
    if (mean->lines.count > 1 && mean->verdict != VERDICT_TOO_FEW_RUNS &&
        mean->verdict != VERDICT_FAILED)
        strbuf_add(page->html, " on average");
    if (has_direction && finding->aspect->kind == ASPECT_OTHER)
        strbuf_format(page->html, ", which is %s", words_verdict(mean->verdict));
    if (mean_is_tolerated(mean))
        strbuf_add(page->html, ", which is within the threshold");
    if (mean->verdict == VERDICT_TOO_FEW_RUNS && isfinite(ratio))
        strbuf_format(page->html, " (so far %s times the baseline's)",
                      words_factor(page->arena, ratio));
    if (worse && mean->verdict != VERDICT_WORSE)
        strbuf_format(page->html, ", <span class=\"bad\">but is worse at %s</span>",
                      words_count(page->arena, worse, "point"));
    strbuf_add(page->html, ".");
}

/* A point that another candidate lacks is in no mean, and may yet be this one's main news. */
static void add_point_left_out(const struct candidate *candidate, const struct finding *finding,
                               const struct contrast *line)
{
    struct page *page = candidate->page;
    if (!line)
        return;
    double ratio = aspect_line_ratio(finding->aspect, finding->mean, line).value;
    const char *verdict = words_verdict(line->verdict);
    const char *claim = ratio > 0 && isfinite(ratio)
                            ? claim_of_ratio(page->arena, finding->aspect, ratio)
                            : arena_format(page->arena, "is %s than", verdict);
    size_t more = finding->left_out.counts[line->verdict] - 1;
    markup_add(page->html, " At ", point_of(candidate, line), ", which is left out, it ");
    markup_add(page->html,
               line->verdict == VERDICT_WORSE ? "<span class=\"bad\">" : "<span class=\"good\">",
               arena_format(page->arena, "%s %s", claim, candidate->baseline), "</span>");
    if (more)
        strbuf_format(page->html, ", and it is %s at %s", verdict,
                      words_count(page->arena, more, "other such point"));
    strbuf_add(page->html, ".");
}

static void add_worse_in_others(const struct candidate *candidate)
{
    struct page *page = candidate->page;
    size_t worse = candidate->others.counts[VERDICT_WORSE];
    if (!worse)
        return;
    if (worse == 1)
        strbuf_add(page->html, " <span class=\"bad\">It is worse in another metric</span> at ");
    else
        strbuf_format(
            page->html,
            " <span class=\"bad\">It is worse in %s of other metrics</span>, most of all at ",
            words_count(page->arena, worse, "comparison"));
    markup_add(page->html, "", place_and_levels(candidate, candidate->others.worst), ".");
}

static void add_failures(const struct candidate *candidate)
{
    struct page *page = candidate->page;
    size_t own = 0, of_baseline = 0;
    FOR_EACH (finding, &candidate->findings) {
        own = MAX(own, finding->points.counts[VERDICT_FAILED]);
        of_baseline = MAX(of_baseline, finding->points.without_baseline);
    }
    if (own)
        strbuf_format(page->html, " <span class=\"bad\">Its runs fail at %s</span>.",
                      words_count(page->arena, own, "point"));
    if (of_baseline)
        markup_add(page->html, " ",
                   arena_format(page->arena, "The baseline, %s, has no good run at %s",
                                candidate->baseline,
                                words_count(page->arena, of_baseline, "point")),
                   ".");
}

static void add_lead(const struct candidate *candidate)
{
    struct page *page = candidate->page;
    strbuf_add(page->html, "<p class=\"lead\">");
    if (!candidate->findings.count)
        markup_add(page->html, "<b>", candidate->name,
                   "</b> has nothing in common with the baseline that could be compared.");
    FOR_EACH (finding, &candidate->findings) {
        strbuf_add(page->html, finding == candidate->findings.items ? "" : " ");
        add_claim(candidate, finding);
        add_point_left_out(candidate, finding, finding->left_out.worst);
        add_point_left_out(candidate, finding, finding->left_out.best);
    }
    add_worse_in_others(candidate);
    add_failures(candidate);
    strbuf_add(page->html, "</p>\n");
}

static void add_ratio(struct page *page, const struct finding *finding)
{
    struct arena *arena = page->arena;
    const struct overall *mean = finding->mean;
    struct estimate ratio = aspect_mean_ratio(finding->aspect, mean);
    if (mean->left_out.count)
        strbuf_format(page->html, "At the %s counted, its ",
                      words_count(arena, mean->lines.count, "point"));
    else
        strbuf_add(page->html, "Its ");
    markup_add(page->html, "", finding->aspect->noun,
               mean->verdict == VERDICT_FAILED ? " in the runs that gave a value is " : " is ");
    strbuf_format(page->html, "%s times the baseline's", words_factor(arena, ratio.value));
    if (ratio.low < ratio.high)
        strbuf_format(page->html, " (95%% interval %s)",
                      words_factors(arena, ratio.low, ratio.high));
    if (finding->aspect->kind == ASPECT_SPEED && mean->verdict == VERDICT_WORSE)
        strbuf_format(page->html, ", so the same work %s", claim_of_time(arena, ratio.value));
    strbuf_add(page->html, ".");
}

static void add_grounds(const struct candidate *candidate, const struct finding *finding)
{
    struct page *page = candidate->page;
    const struct tally *points = &finding->points;
    bool has_ratio = isfinite(finding->mean->ratio.value);
    strbuf_add(page->html, "<p class=\"detail\">");
    if (has_ratio)
        add_ratio(page, finding);
    else
        markup_add(page->html, "Its ", finding->aspect->noun, " has no overall ratio.");
    if (points->all > 1 || !has_ratio)
        strbuf_format(page->html, " %s", tally_text(page->arena, points, "point", ""));
    if (points->worst)
        markup_add(page->html, " The worst is ", place_and_levels(candidate, points->worst), ".");
    strbuf_add(page->html, "</p>\n");
}

static void add_candidate(const struct candidate *candidate)
{
    struct page *page = candidate->page;
    const struct tally *others = &candidate->others;
    bool is_folded =
        candidate->findings.count && candidate->contrasts->candidates.count > CANDIDATES_UNFOLDED;
    strbuf_add(page->html, "<li>");
    add_lead(candidate);
    strbuf_add(page->html, is_folded ? "<details><summary>Intervals and counts</summary>\n" : "");
    FOR_EACH (finding, &candidate->findings)
        add_grounds(candidate, finding);
    strbuf_add(page->html, is_folded ? "</details>\n" : "");
    if (others->best || others->counts[VERDICT_CHANGED])
        strbuf_format(page->html, "<p class=\"detail\">%s</p>\n",
                      tally_text(page->arena, others, "comparison", " in other metrics"));
    strbuf_add(page->html, "</li>\n");
}

/* `candidates` are in the order of their `values`. */
static void add_findings(const struct aspect *aspect, const struct names *values,
                         struct candidate *candidates)
{
    struct arena *arena = candidates->page->arena;
    /* With hidden rivals a mean has lines of its own, so they are known by their groups. */
    SCOPED(names) counted = {0};
    FOR_EACH (mean, &aspect->means.overalls) {
        *list_add(arena, &candidates[names_find(values, mean->candidate)].findings) =
            (struct finding){.aspect = aspect, .mean = mean};
        FOR_EACH (line, &mean->lines)
            names_add_bytes(&counted, &(*line)->after.group, sizeof(const struct group *));
    }
    FOR_EACH (each, &aspect->lines) {
        const struct contrast *line = *each;
        struct candidate *candidate = &candidates[names_find(values, line->candidate)];
        struct finding *finding = &candidate->findings.items[candidate->findings.count - 1];
        tally_add(&finding->points, line);
        if (names_find_bytes(&counted, &line->after.group, sizeof(const struct group *)) ==
            NAME_ABSENT)
            tally_add(&finding->left_out, line);
    }
}

void page_add_candidates(struct page *page, const struct contrasts *contrasts,
                         const struct aspects *aspects)
{
    struct candidate *candidates =
        arena_new(page->arena, contrasts->candidates.count, sizeof *candidates);
    SCOPED(names) values = {0};
    FOR_EACH (value, &contrasts->candidates)
        candidates[names_add(&values, *value)] =
            (struct candidate){.page = page,
                               .contrasts = contrasts,
                               .name = side_name(contrasts, *value),
                               .baseline = side_name(contrasts, contrasts->baseline)};
    FOR_EACH (aspect, aspects)
        add_findings(aspect, &values, candidates);
    FOR_EACH (line, &aspects->other_lines)
        tally_add(&candidates[names_find(&values, (*line)->candidate)].others, *line);
    strbuf_add(page->html, "<ul data-first=\"8\" data-nouns=\"candidates\">\n");
    for (size_t i = 0; i < values.count; i++)
        add_candidate(&candidates[i]);
    strbuf_add(page->html, "</ul>\n");
}
