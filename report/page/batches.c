/* Where the runs came from: each batch with its date and command, the machines and the campaigns.
 */
#include "report/page/words.h"
#include "report/page/writing.h"

/* A nightly campaign may change with every commit, and its machine's facts too. */
enum { TEXTS_SHOWN = 50 };

static void add_heading(struct page *page, const struct used_origin *used)
{
    const char *id = used->origin.batch, *start = words_moment(page->arena, used->start);
    markup_add(page->html, id ? "<h3>Batch " : "<h3>Runs without a batch",
               value_text(page->selection, "batch", id), "</h3>\n<p>");
    markup_add(page->html, start ? "Started " : "Started at an unknown time", start, "");
    if (used->origin.host)
        markup_add(page->html, " on ", page->origins.machines.items[used->machine].name, "");
    strbuf_add(page->html, ".");
    if (id && page->origins.count > 1)
        markup_add(page->html, " <a href=\"#results\" data-only-batch=\"", id,
                   "\">Show only its results</a>");
    strbuf_add(page->html, "</p>\n");
}

static void add_campaign(struct page *page, const char *campaign, struct names *campaigns)
{
    size_t number = names_add(campaigns, campaign) + 1;
    if (number <= TEXTS_SHOWN)
        strbuf_format(page->html,
                      "<p>It ran <a href=\"#campaign-%zu\">campaign file %zu</a>.</p>\n", number,
                      number);
}

static bool add_batch(struct page *page, const struct used_origin *used, struct names *campaigns)
{
    SCOPED(arena) scratch = {0};
    struct store *store = page->selection->store;
    const struct batch *outline = store_batch(store, used->origin.batch);
    struct batch batch = batch_blank();
    if (outline &&
        !store_read_batch(store, (size_t)(outline - store_catalogue(store)->batches.items),
                          &scratch, &batch, page->error))
        return false;
    struct pair keys[] = {{"batch", used->origin.batch}, {"host", used->origin.host}};
    strbuf_add(page->html, "<li");
    page_add_filter_keys(page, (struct filter_keys){.keys = &(struct pairs){
                                                        .items = keys, .count = COUNT_OF(keys)}});
    strbuf_add(page->html, ">");
    add_heading(page, used);
    if (batch.command)
        markup_add(page->html, "<pre>", batch.command, "</pre>\n");
    if (batch.campaign)
        add_campaign(page, batch.campaign, campaigns);
    strbuf_add(page->html, "</li>\n");
    return true;
}

static void add_facts(struct page *page, const struct machine *machine, const struct strings *names)
{
    bool differs = names == &page->origins.machines.unlike;
    FOR_EACH (name, names) {
        const char *value = pairs_get(&machine->facts, *name);
        if (!value)
            continue;
        markup_add(page->html, "<dt>", *name, differs ? " <small>differs</small></dt>" : "</dt>");
        markup_add(page->html, "<dd>", machine_fact_shown(page->arena, *name, value), "</dd>\n");
    }
}

static void add_machines(struct page *page)
{
    const struct machine_list *machines = &page->origins.machines;
    if (machines->unlike.count)
        markup_add(page->html, "<p>The machines differ in ",
                   words_list(page->arena, &machines->unlike), ".</p>\n");
    size_t first = machines->count - MIN(machines->count, TEXTS_SHOWN);
    for (size_t i = first; i < machines->count; i++) {
        const struct machine *machine = &machines->items[i];
        if (!machine->facts.count)
            continue;
        markup_add(page->html, "<details><summary>The machine ", machine->name,
                   "</summary>\n<dl>\n");
        add_facts(page, machine, &machines->unlike);
        add_facts(page, machine, &machines->alike);
        strbuf_add(page->html, "</dl></details>\n");
    }
    if (first)
        strbuf_format(page->html, "<p>The facts of %s are left out.</p>\n",
                      words_count(page->arena, first, "further machine"));
}

static void add_campaigns(struct page *page, const struct names *campaigns)
{
    for (size_t i = 0; i < MIN(campaigns->count, TEXTS_SHOWN); i++) {
        strbuf_format(page->html,
                      "<details id=\"campaign-%zu\"><summary>Campaign file %zu</summary>", i + 1,
                      i + 1);
        markup_add(page->html, "<pre>", campaigns->items[i].text, "</pre></details>\n");
    }
    if (campaigns->count > TEXTS_SHOWN)
        strbuf_format(
            page->html, "<p>The text of %s is left out.</p>\n",
            words_count(page->arena, campaigns->count - TEXTS_SHOWN, "older campaign file"));
}

static int newest_first(const void *left, const void *right)
{
    const struct used_origin *a = *(const struct used_origin *const *)left,
                             *b = *(const struct used_origin *const *)right;
    return a->start != b->start ? COMPARE(b->start, a->start) : COMPARE(b, a);
}

bool page_add_batches(struct page *page)
{
    SCOPED(names) campaigns = {0};
    LIST(const struct used_origin *) batches = {0};
    FOR_EACH (used, &page->origins)
        *list_add(page->arena, &batches) = used;
    if (!batches.count)
        return true;
    list_sort(&batches, newest_first);
    page_start_section(page, "batches", "Batches and machines");
    strbuf_add(
        page->html,
        "<p class=\"faint\">A batch is one session of measuring. The newest stands first.</p>\n"
        "<ul class=\"entries\" data-first=\"5\" data-nouns=\"batches\">\n");
    FOR_EACH (used, &batches)
        if (!add_batch(page, *used, &campaigns))
            return false;
    strbuf_add(page->html, "</ul>\n");
    add_machines(page);
    add_campaigns(page, &campaigns);
    page_end_section(page);
    return true;
}
