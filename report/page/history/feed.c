/* The regressions that stand as an Atom feed (RFC 4287), with an entry for each place. */
#include "report/page/history/alerts.h"
#include "report/page/links.h"
#include "report/page/page.h"
#include "store/lib/base/hash.h"
#include "store/lib/notation/markup.h"
#include "store/lib/system/path.h"

struct feed {
    const struct history *history;
    struct arena *arena;
    const char *page_url; /* may be relative to the feed's */
    struct strbuf *atom;
};

/* The same each night, so that a feed reader shows an entry once. The store's first batch names it.
 */
static void add_id(const struct feed *feed, const char *place)
{
    const struct store *store = feed->history->selection->store;
    const struct catalogue *catalogue = store_catalogue(store);
    struct hasher hasher = {0};
    char digits[HASH_TEXT_SIZE];
    hasher_add_text(&hasher, catalogue->batches.count ? catalogue->batches.items[0].id
                                                      : path_name(store_path(store)));
    hasher_add_text(&hasher, feed->page_url);
    hasher_add_text(&hasher, place);
    hash_print(hasher_result(&hasher), digits);
    /* Version 8 is for UUIDs that are made in a way of one's own. */
    strbuf_format(feed->atom, "<id>urn:uuid:%.8s-%.4s-8%.3s-8%.3s-%.12s</id>\n", digits, digits + 8,
                  digits + 13, digits + 17, digits + 20);
}

/* When it was measured, or else committed. Atom needs a time, so the last resort is 1970. */
static int64_t moment_of(const struct history *history, const struct history_step *step)
{
    const struct batch *batch = store_batch(history->selection->store, step->group->origin.batch);
    const struct commit *commit = history_commit(history, step->position);
    if (step->group->first_start != MOMENT_UNKNOWN)
        return step->group->first_start;
    if (batch && batch->start != MOMENT_UNKNOWN)
        return batch->start;
    return commit && commit->date != MOMENT_UNKNOWN ? commit->date : 0;
}

static void add_updated(const struct feed *feed, int64_t moment)
{
    char text[MOMENT_TEXT_SIZE];
    moment_print(moment, text);
    strbuf_format(feed->atom, "<updated>%s</updated>\n", text);
}

static void add_content(const struct feed *feed, const struct alert *alert)
{
    const struct history *history = feed->history;
    const struct commit *commit = history_commit(history, alert->position);
    strbuf_add(feed->atom,
               "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">\n");
    if (commit && commit->subject)
        markup_add(feed->atom, "<p>“", commit->subject, "”</p>\n");
    strbuf_add(feed->atom, "<ul>\n");
    FOR_EACH (listed, &alert->changes) {
        markup_add(feed->atom, "<li>",
                   arena_format(feed->arena, "%s: %s, %s. %s", alert_subject(history, *listed),
                                alert_movement(history, *listed), alert_levels(history, *listed),
                                alert_remarks(history, *listed)),
                   "</li>\n");
    }
    strbuf_add(feed->atom, "</ul></div></content>\n");
}

static void add_entry(const struct feed *feed, const struct alert *alert)
{
    const struct history *history = feed->history;
    struct listed_change largest = alert->changes.items[0];
    const char *commit_url = link_to_commit(history, alert->position);
    markup_add(feed->atom, "<entry>\n<title>",
               arena_format(feed->arena, "%s: %s at %s", alert_subject(history, largest),
                            alert_movement(history, largest),
                            alert_place(history, alert->position)),
               "");
    if (alert->changes.count > 1)
        strbuf_format(feed->atom, ", with %zu more series", alert->changes.count - 1);
    strbuf_add(feed->atom, "</title>\n");
    add_id(feed, largest.change->first->at);
    add_updated(feed, moment_of(history, largest.change->first));
    markup_add(feed->atom, "<link href=\"", feed->page_url, "");
    markup_add(feed->atom, "", link_to_step(feed->arena, largest.track, largest.change->first),
               "\"/>\n");
    if (commit_url)
        markup_add(feed->atom, "<link rel=\"related\" href=\"", commit_url, "\"/>\n");
    add_content(feed, alert);
    strbuf_add(feed->atom, "</entry>\n");
}

static int newest_first(const void *left, const void *right)
{
    const struct alert *a = left, *b = right;
    return COMPARE(b->position, a->position);
}

void feed_write(const struct history *history, const struct publication *publication,
                struct strbuf *atom)
{
    struct feed feed = {.history = history, .arena = history->selection->arena, .atom = atom};
    feed.page_url =
        publication->url ? publication->url : link_encode(feed.arena, publication->page_name);
    struct alerts alerts = alerts_of_kind(history, ALERT_STANDING);
    list_sort(&alerts, newest_first);
    int64_t updated = 0;
    FOR_EACH (track, &history->tracks)
        FOR_EACH (step, &track->steps)
            updated = MAX(updated, moment_of(history, step));

    markup_add(atom,
               "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed "
               "xmlns=\"http://www.w3.org/2005/Atom\">\n<title>",
               publication->title,
               ": regressions</title>\n<author><name>permbench</name></author>\n");
    add_id(&feed, NULL);
    add_updated(&feed, updated);
    markup_add(atom, "<link href=\"", feed.page_url, "\"/>\n");
    FOR_EACH (alert, &alerts)
        add_entry(&feed, alert);
    strbuf_add(atom, "</feed>\n");
}
