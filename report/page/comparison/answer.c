/* What opens a comparison, or a page that has only medians. */
#include "report/page/words.h"
#include "report/page/writing.h"

enum { VALUES_TOLD = 6 };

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

/* Targets are compared within each commit, which would hide a change that hits them all. */
static bool add_commits(struct page *page)
{
    struct selection *selection = page->result->selection;
    const struct key *key = selection_key(selection, COMMIT_LABEL);
    if (!key || key->values.count < 2 || text_equal(page->result->contrasts.key, COMMIT_LABEL))
        return true;
    struct strings commits = commits_in_order(selection, key);
    struct contrasts between = {0};
    struct rivalry rivalry = {
        .groups = selection_groups(selection), .key = COMMIT_LABEL, .baseline = commits.items[0]};
    bool are_compared = commits.count == 2 && !selection->spec->baseline.sequential;
    if (are_compared && !contrasts_among(selection, rivalry, &between, page->error))
        return false;
    strbuf_format(page->html,
                  "<p>The runs are of %s, and each point is compared within its commit. ",
                  words_count(page->arena, commits.count, "commit"));
    if (!between.compared) {
        strbuf_add(page->html, "This page does not say what changed between them.</p>\n");
        return true;
    }
    strbuf_add(page->html, "From one commit to the other, over all targets:</p>\n");
    struct aspects aspects = aspects_find(&between);
    page_add_candidates(page, &between, &aspects);
    return true;
}

bool page_add_answer(struct page *page)
{
    const struct contrasts *contrasts = &page->result->contrasts;
    if (!contrasts->key) {
        add_points(page);
        return true;
    }
    page_add_candidates(page, contrasts, &page->aspects);
    if (contrasts->runs_needed)
        strbuf_format(page->html,
                      "<p>Some points have too few runs for a verdict. With %s, each side needs at "
                      "least %zu.</p>\n",
                      words_count(page->arena, contrasts->compared, "comparison"),
                      contrasts->runs_needed);
    if (!add_commits(page))
        return false;
    add_absent_memory(page);
    return true;
}
