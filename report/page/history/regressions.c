/* What opens a history: the regressions that stand, and then the other changes. */
#include "report/page/history/alerts.h"
#include "report/page/links.h"
#include "report/page/words.h"
#include "report/page/writing.h"
#include "report/table/digits.h"

/* "commit 3f9a1c2e55 “Add checksums”", as a link if the commit has an address. */
static void add_place(struct page *page, size_t position)
{
    const struct history *history = &page->result->history;
    const struct commit *commit = history_commit(history, position);
    const char *url = link_to_commit(history, position);
    if (url)
        markup_add(page->html, "<a href=\"", url, "\">");
    markup_add(page->html, "", alert_place(history, position), url ? "</a>" : "");
    if (commit && commit->subject)
        markup_add(page->html, " “", commit->subject, "”");
}

static void add_chart_link(struct page *page, struct listed_change listed)
{
    markup_add(page->html, "<a href=\"",
               link_to_step(page->arena, listed.track, listed.change->first), "\">");
    markup_add(page->html, "", alert_subject(&page->result->history, listed), "</a>");
}

static void add_in_a_sentence(struct page *page, const struct alert *alert)
{
    struct listed_change listed = alert->changes.items[0];
    add_chart_link(page, listed);
    markup_add(page->html, ", whose <b>", alert_movement(&page->result->history, listed), "</b>");
    strbuf_add(page->html, listed.change->kind == CHANGE_DRIFT ? " in a drift from " : " at ");
    add_place(page, alert->position);
    strbuf_add(page->html, ".");
}

static void add_standing(struct page *page, const struct alerts *standing)
{
    const struct alert *newest = standing->items;
    FOR_EACH (alert, standing)
        newest = alert->position > newest->position ? alert : newest;
    bool is_one = standing->change_count == 1;
    strbuf_format(page->html, "<p class=\"lead\"><b class=\"bad\">%s %s.</b> %s in ",
                  words_count(page->arena, standing->change_count, "regression"),
                  is_one ? "stands" : "stand", is_one ? "It is" : "The largest is");
    add_in_a_sentence(page, standing->items);
    strbuf_add(page->html, "</p>\n");
    if (newest == standing->items)
        return;
    strbuf_add(page->html, "<p>The newest is in ");
    add_in_a_sentence(page, newest);
    strbuf_add(page->html, "</p>\n");
}

static void add_extent(struct page *page)
{
    const struct history *history = &page->result->history;
    bool has_commits = text_equal(history->along, COMMIT_LABEL);
    strbuf_format(
        page->html, "<p>This page follows %zu series over %s", history->tracks.count,
        words_count(page->arena, history->values.count, has_commits ? "commit" : "value"));
    if (!has_commits)
        markup_add(page->html, " of ", name_text(page->selection, history->along), "");
    strbuf_add(page->html, ", up to ");
    add_place(page, history->values.count - 1);
    strbuf_add(page->html, ".");
    if (history->lineage.unmeasured)
        markup_add(page->html, " The newer commit ",
                   value_text(page->selection, history->along, history->lineage.unmeasured),
                   " has no runs yet.");
    strbuf_add(page->html, "</p>\n");
}

static void add_doubts(struct page *page)
{
    const struct history *history = &page->result->history;
    struct strings failing = {0};
    FOR_EACH (failure, &history->failures)
        strings_add(page->arena, &failing, keys_text(page->selection, &failure->keys));
    if (failing.count) {
        markup_add(page->html, "<p><b class=\"bad\">Every run failed</b> at the newest ",
                   name_text(page->selection, history->along), " for ");
        markup_add(page->html, "", strings_some(page->arena, &failing),
                   ". <a href=\"#failures\">See why</a>.</p>\n");
    }
    size_t undirected = alerts_of_kind(history, ALERT_UNDIRECTED).change_count;
    if (undirected)
        strbuf_format(page->html,
                      "<p><a href=\"#undirected\">%s</a> may be for the better or the worse, as "
                      "nothing says which way is better.</p>\n",
                      words_count(page->arena, undirected, "change"));
}

void page_add_history_answer(struct page *page)
{
    const struct history *history = &page->result->history;
    struct alerts standing = alerts_of_kind(history, ALERT_STANDING);
    if (standing.count)
        add_standing(page, &standing);
    else if (history->too_short == history->tracks.count)
        strbuf_add(page->html, "<p class=\"lead\"><b class=\"doubtful\">The history is still too "
                               "short to show a regression.</b></p>\n");
    else
        strbuf_format(page->html, "<p class=\"lead\"><b%s>No regression stands.</b></p>\n",
                      history_gate(history) == EXIT_DONE ? " class=\"good\"" : "");
    add_doubts(page);
    add_extent(page);
}

static void add_change(struct page *page, struct listed_change listed)
{
    const struct history *history = &page->result->history;
    const char *remarks = alert_remarks(history, listed);
    struct pairs keys = pairs_copy(page->arena, &listed.track->keys);
    pairs_set(page->arena, &keys, history->along, listed.change->first->at);
    strbuf_format(page->html, "<li data-series=\"%zu\"",
                  (size_t)(listed.track - history->tracks.items));
    page_add_filter_keys(page, &keys, listed.track->meaning->metric);
    strbuf_add(page->html, "><p>");
    add_chart_link(page, listed);
    markup_add(page->html, ": <b>", alert_movement(history, listed), "</b>, ");
    markup_add(page->html, "", alert_levels(history, listed), ".");
    if (*remarks)
        markup_add(page->html, " <small>", remarks, "</small>");
    strbuf_add(page->html, "</p></li>\n");
}

static void add_alert(struct page *page, const struct alert *alert)
{
    const struct history *history = &page->result->history;
    const struct commit *commit = history_commit(history, alert->position);
    struct listed_change largest = alert->changes.items[0];
    const char *command =
        largest.change->state == STATE_STANDS ? bisect_command_for(history, largest) : NULL;
    strbuf_add(page->html, "<li><h3>At ");
    add_place(page, alert->position);
    if (commit && commit->date != MOMENT_UNKNOWN)
        strbuf_format(page->html, " <small>%s</small>", words_date(page->arena, commit->date));
    strbuf_add(page->html,
               "</h3>\n<ul class=\"changes\" data-first=\"4\" data-nouns=\"series\">\n");
    FOR_EACH (listed, &alert->changes)
        add_change(page, *listed);
    strbuf_add(page->html, "</ul>\n");
    if (command)
        markup_add(page->html, "<details><summary>The command that finds the commit</summary><pre>",
                   command, "</pre></details>\n");
    strbuf_add(page->html, "</li>\n");
}

void page_add_regressions(struct page *page)
{
    static const struct {
        const char *id, *heading, *meaning;
        int shown_first;
    } sections[] = {
        [ALERT_STANDING] = {"regressions", "Regressions that stand",
                            "Each made a series worse, and nothing has undone it.", 10},
        [ALERT_UNDIRECTED] = {"undirected", "Changes without a direction",
                              "Nothing says whether lower or higher is better for these metrics.",
                              3},
        [ALERT_ACCEPTED] = {"accepted", "Accepted regressions",
                            "The project knows of these, and has chosen to keep them.", 3},
        [ALERT_MENDED] = {"mended", "Mended regressions",
                          "A later change has undone each of these.", 3},
        [ALERT_GAIN] = {"improvements", "Improvements", "Each made a series better.", 3},
    };
    for (size_t kind = 0; kind < COUNT_OF(sections); kind++) {
        struct alerts alerts = alerts_of_kind(&page->result->history, (enum alert_kind)kind);
        if (!alerts.count)
            continue;
        page_start_section(page, sections[kind].id, sections[kind].heading);
        strbuf_format(page->html,
                      "<p class=\"faint\">%s%s</p>\n<ul class=\"entries\" data-first=\"%d\" "
                      "data-nouns=\"places\">\n",
                      sections[kind].meaning,
                      alerts.change_count > 1 ? " The largest stands first." : "",
                      sections[kind].shown_first);
        FOR_EACH (alert, &alerts)
            add_alert(page, alert);
        strbuf_add(page->html, "</ul>\n");
        page_end_section(page);
    }
}
