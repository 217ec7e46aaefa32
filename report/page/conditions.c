/* What the reader must know before trusting the answer, in words and without the names of flags. */
#include <math.h>

#include "report/page/words.h"
#include "report/page/writing.h"

static void say(struct page *page, const char *before, const char *text, const char *after)
{
    strbuf_add(page->html, "<li>");
    markup_add(page->html, before, text, after);
    strbuf_add(page->html, "</li>\n");
}

static void say_list(struct page *page, const char *before, const struct strings *items,
                     const char *after)
{
    if (items->count)
        say(page, before, words_list(page->arena, items), after);
}

static void say_scope(struct page *page, const struct scope *scope)
{
    struct strings filters = {0}, metrics = {0};
    FOR_EACH (filter, &scope->filters)
        strings_add(page->arena, &filters, filter->text);
    if (scope->metrics.count && !strings_contain(&scope->metrics, "all"))
        FOR_EACH (metric, &page->selection->metrics)
            strings_add(page->arena, &metrics, words_metric(page->selection, *metric));
    say_list(page, "Only the runs with ", &filters, " are on this page.");
    say_list(page, "Only the runs whose role is ", &scope->roles, " are on this page.");
    say_list(page, "Only the metrics ", &metrics, " were asked for.");
    say_list(page, "Runs that differ only in ", &scope->pool,
             " are pooled, as if they were of one point.");
    say_list(page, "Runs are kept apart by their ", &scope->by, ".");
    FOR_EACH (derivation, &scope->derive)
        say(page, "A metric is derived from others: <code>", *derivation, "</code>.");
}

static void say_judging(struct page *page, const struct specification *spec)
{
    const struct baseline *baseline = &spec->baseline;
    const struct contrasts *contrasts = &page->result->contrasts;
    struct arena *arena = page->arena;
    if (!isnan(baseline->threshold))
        say(page, "The threshold is set to ",
            arena_format(arena, "%g%%", 100 * baseline->threshold),
            ", so smaller changes do not count.");
    FOR_EACH (own, &baseline->thresholds)
        say(page, "The threshold of ",
            arena_format(arena, "%s is set to %g%%", words_metric(page->selection, own->name),
                         100 * own->value),
            ".");
    if (baseline->sequential)
        say(page, "Runs are judged in pairs, round by round, up to the first decision.", NULL, "");
    if (!isnan(baseline->must_catch))
        say(page, "A point is within limits once a slowdown of ",
            arena_format(arena, "%g%%", 100 * baseline->must_catch), " is ruled out.");
    say_list(page, "Every difference in ", &baseline->exact,
             " is taken for real, as there is said to be no noise.");
    if (baseline->policy_file)
        say(page, "Thresholds and accepted regressions are those of the file ",
            baseline->policy_file, ".");
    if (baseline->candidate)
        say(page, "Only ", side_name(contrasts, contrasts->candidates.items[0]),
            " is set against the baseline.");
    if (spec->since)
        say(page, "Changes before ", spec->since, " are left out.");
    if (spec->order)
        say(page, "The values stand in an order that was given by hand.", NULL, "");
}

void page_add_conditions(struct page *page)
{
    const struct selection *selection = page->selection;
    strbuf_add(page->html, "<ul id=\"conditions\">");
    say_scope(page, &selection->spec->scope);
    if (selection->spec->subject != SUBJECT_OVERVIEW)
        say_judging(page, selection->spec);
    FOR_EACH (warning, &selection->warnings) {
        bool is_users = *warning == selection->exclusions;
        say(page, "<b class=\"doubtful\">Take care:</b> ",
            is_users ? *warning : words_without_remedy(page->arena, *warning), ".");
    }
    strbuf_add(page->html, "</ul>\n");
}
