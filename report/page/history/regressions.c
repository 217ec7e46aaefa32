/* What opens a history: the regressions that stand, and then the other changes. */
#include "report/page/history/alerts.h"
#include "report/page/history/outages.h"
#include "report/page/links.h"
#include "report/page/words.h"
#include "report/page/writing.h"
#include "report/table/digits.h"

enum { OUTAGES_TOLD = 3 };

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

/* A commit is named as the cause only where nothing else can be. */
static void add_in_a_sentence(struct page *page, const struct alert *alert)
{
    const struct history *history = &page->result->history;
    struct listed_change listed = alert->changes.items[0];
    add_chart_link(page, listed);
    markup_add(page->html, ", whose <b>", alert_movement(history, listed), "</b> ");
    if (alert_is_placed(history, listed.change)) {
        strbuf_add(page->html, "at ");
        add_place(page, alert->position);
    } else {
        markup_add(page->html, "", alert_when(history, listed.change), "");
    }
    if (listed.change->coincidence)
        markup_add(page->html,
                   ", <span class=\"doubtful\">but more than the program changed there</span>: ",
                   listed.change->coincidence, "");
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
    strbuf_format(page->html, "<p>This page follows %zu series over %s", history->tracks.count,
                  alert_span(history, history->values.count));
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

static void add_outages(struct page *page, const struct outages *outages)
{
    const struct history *history = &page->result->history;
    size_t untold = 0;
    FOR_EACH (outage, outages) {
        if (outage - outages->items >= OUTAGES_TOLD) {
            untold += outage->points.count;
            continue;
        }
        markup_add(page->html, "<p>In ", strings_some(page->arena, &outage->points), ", ");
        markup_add(page->html, "<b class=\"bad\">", outage_news(history, outage), "</b>. ");
        markup_add(page->html, "", outage_remarks(history, outage),
                   " <a href=\"#failures\">See why</a>.</p>\n");
    }
    if (untold)
        strbuf_format(page->html, "<p>Runs keep failing at %s.</p>\n",
                      words_count(page->arena, untold, "more point"));
}

static void add_silent(struct page *page, const struct outages *outages)
{
    const struct history *history = &page->result->history;
    struct strings names = {0};
    if (!outages->silent.count)
        return;
    FOR_EACH (each, &outages->silent) {
        const struct history_track *track = *each;
        size_t missed = history->values.count - 1 - track_newest_position(track);
        strings_add_format(page->arena, &names, "%s (%s, last measured %s ago)",
                           keys_text(page->selection, &track->keys),
                           words_metric(page->selection, meaning_stored_name(track->meaning)),
                           alert_span(history, missed));
    }
    strbuf_format(page->html, "<p><b class=\"doubtful\">%zu series %s no value</b>", names.count,
                  names.count == 1 ? "has" : "have");
    markup_add(page->html, " at the newest ", name_text(page->selection, history->along), ", ");
    markup_add(page->html,
               "so a regression there would not show: ", strings_some(page->arena, &names),
               ".</p>\n");
}

static void add_undirected(struct page *page)
{
    const struct history *history = &page->result->history;
    size_t undirected = alerts_of_kind(history, ALERT_UNDIRECTED).change_count;
    if (undirected)
        strbuf_format(page->html,
                      "<p><a href=\"#undirected\">%s</a> may be for the better or the worse, as "
                      "nothing says which way is better.</p>\n",
                      words_count(page->arena, undirected, "change"));
}

static void add_none_standing(struct page *page, const struct outages *outages)
{
    struct strings doubts = {0};
    size_t silent = outages->silent.count;
    if (outages->count)
        strings_add(page->arena, &doubts, "<b class=\"bad\">runs are failing</b>");
    if (silent)
        strings_add_format(page->arena, &doubts,
                           "<b class=\"doubtful\">%zu series %s out of date</b>", silent,
                           silent == 1 ? "is" : "are");
    if (doubts.count)
        strbuf_format(page->html, "<p class=\"lead\">No regression stands, but %s.</p>\n",
                      words_list(page->arena, &doubts));
    else
        strbuf_format(page->html, "<p class=\"lead\"><b%s>No regression stands.</b></p>\n",
                      history_gate(&page->result->history) == EXIT_DONE ? " class=\"good\"" : "");
}

void page_add_history_answer(struct page *page)
{
    const struct history *history = &page->result->history;
    struct alerts standing = alerts_of_kind(history, ALERT_STANDING);
    struct outages outages = outages_find(history);
    if (standing.count)
        add_standing(page, &standing);
    else if (history->too_short == history->tracks.count)
        strbuf_add(page->html, "<p class=\"lead\"><b class=\"doubtful\">The history is still too "
                               "short to show a regression.</b></p>\n");
    else
        add_none_standing(page, &outages);
    add_outages(page, &outages);
    add_silent(page, &outages);
    add_undirected(page);
    add_extent(page);
}

static void add_change(struct page *page, struct listed_change listed)
{
    const struct history *history = &page->result->history;
    const char *remarks = alert_remarks(history, listed);
    struct pair own[] = {{"metric", listed.track->meaning->metric},
                         {"verdict", verdict_names[listed.change->verdict]}};
    const struct group *group = listed.change->first->group;
    strbuf_format(page->html, "<li data-series=\"%zu\"",
                  (size_t)(listed.track - history->tracks.items));
    page_add_filter_keys(page, (struct filter_keys){.keys = &listed.track->keys,
                                                    .own = {.items = own, .count = COUNT_OF(own)},
                                                    .groups = {.items = &group, .count = 1}});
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
    bool is_certain = true;
    FOR_EACH (listed, &alert->changes)
        is_certain =
            is_certain && alert_is_placed(history, listed->change) && !listed->change->coincidence;
    strbuf_add(page->html, is_certain ? "<li><h3>At " : "<li><h3>First seen at ");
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
