/* An Atom feed (RFC 4287) of the regressions that stand, and of the runs that keep failing. */
#include "report/page/history/alerts.h"
#include "report/page/history/outages.h"
#include "report/page/links.h"
#include "report/page/page.h"
#include "store/lib/base/hash.h"
#include "store/lib/notation/markup.h"
#include "store/lib/system/path.h"

struct entry {
    const char *identity, *title;
    const char *fragment; /* of the page's address */
    size_t position;
    int64_t moment;
    struct strings items; /* its content */
};

struct feed {
    LIST_OF(struct entry);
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
static int64_t moment_of(const struct history *history, const struct group *group, size_t position)
{
    const struct batch *batch = store_batch(history->selection->store, group->origin.batch);
    const struct commit *commit = history_commit(history, position);
    if (group->first_start != MOMENT_UNKNOWN)
        return group->first_start;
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

static void add_entry(const struct feed *feed, const struct entry *entry)
{
    const struct commit *commit = history_commit(feed->history, entry->position);
    const char *commit_url = link_to_commit(feed->history, entry->position);
    markup_add(feed->atom, "<entry>\n<title>", entry->title, "</title>\n");
    add_id(feed, entry->identity);
    add_updated(feed, entry->moment);
    markup_add(feed->atom, "<link href=\"", feed->page_url, "");
    markup_add(feed->atom, "", entry->fragment, "\"/>\n");
    if (commit_url)
        markup_add(feed->atom, "<link rel=\"related\" href=\"", commit_url, "\"/>\n");
    markup_add(
        feed->atom,
        "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">\n<p>First seen at ",
        alert_place(feed->history, entry->position), "");
    if (commit && commit->subject)
        markup_add(feed->atom, " “", commit->subject, "”");
    strbuf_add(feed->atom, ".</p>\n<ul>\n");
    FOR_EACH (item, &entry->items)
        markup_add(feed->atom, "<li>", *item, "</li>\n");
    strbuf_add(feed->atom, "</ul></div></content>\n</entry>\n");
}

/* The largest of the changes is the first, and gives the title. */
static void list_changes(struct feed *feed, struct listed_changes changes, const char *identity)
{
    const struct history *history = feed->history;
    struct listed_change largest = changes.items[0];
    const struct history_step *first = largest.change->first;
    struct strbuf title = {0};
    strbuf_format(&title, "%s: %s %s", alert_subject(history, largest),
                  alert_movement(history, largest), alert_when(history, largest.change));
    if (largest.change->coincidence)
        strbuf_format(&title, " (but %s)", largest.change->coincidence);
    if (changes.count > 1)
        strbuf_format(&title, ", with %zu more series", changes.count - 1);
    struct entry *entry = list_add(feed->arena, feed);
    *entry = (struct entry){.identity = identity,
                            .title = strbuf_finish(&title, feed->arena),
                            .fragment = link_to_step(feed->arena, largest.track, first),
                            .position = first->position,
                            .moment = moment_of(history, first->group, first->position)};
    FOR_EACH (listed, &changes)
        strings_add_format(feed->arena, &entry->items, "%s: %s, %s. %s",
                           alert_subject(history, *listed), alert_movement(history, *listed),
                           alert_levels(history, *listed), alert_remarks(history, *listed));
}

/* A drift's start is an estimate that moves from night to night, so its series names it. */
static const char *drift_identity(struct arena *arena, struct listed_change drift)
{
    size_t earlier = 0;
    for (const struct history_change *change = drift.track->changes.items; change < drift.change;
         change++)
        earlier += change->kind == CHANGE_DRIFT;
    return arena_format(arena, "drift %zu of %s", earlier, link_series_id(arena, drift.track));
}

static void list_alert(struct feed *feed, const struct alert *alert)
{
    struct listed_changes steps = {0};
    FOR_EACH (listed, &alert->changes) {
        if (listed->change->kind == CHANGE_DRIFT)
            list_changes(feed, (struct listed_changes){.items = listed, .count = 1},
                         drift_identity(feed->arena, *listed));
        else
            *list_add(feed->arena, &steps) = *listed;
    }
    if (steps.count)
        list_changes(feed, steps, feed->history->values.items[alert->position]);
}

static void list_outage(struct feed *feed, const struct outage *outage)
{
    const struct history *history = feed->history;
    struct arena *arena = feed->arena;
    const char *title = arena_format(arena, "%s: %s", strings_some(arena, &outage->points),
                                     outage_news(history, outage));
    struct entry *entry = list_add(arena, feed);
    *entry = (struct entry){.identity = arena_format(arena, "%s runs fail from %s",
                                                     outage->is_total ? "all" : "some",
                                                     history->values.items[outage->position]),
                            .title = title,
                            .fragment = "#failures",
                            .position = outage->position,
                            .moment = moment_of(history, outage->first, outage->position)};
    strings_add_format(arena, &entry->items, "%s. %s", title, outage_remarks(history, outage));
}

static int newest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->position != b->position ? COMPARE(b->position, a->position)
                                      : strcmp(a->identity, b->identity);
}

void feed_write(const struct history *history, const struct publication *publication,
                struct strbuf *atom)
{
    struct feed feed = {.history = history, .arena = history->selection->arena, .atom = atom};
    feed.page_url =
        publication->url ? publication->url : link_encode(feed.arena, publication->page_name);
    struct alerts alerts = alerts_of_kind(history, ALERT_STANDING);
    struct outages outages = outages_find(history);
    FOR_EACH (alert, &alerts)
        list_alert(&feed, alert);
    FOR_EACH (outage, &outages)
        list_outage(&feed, outage);
    list_sort(&feed, newest_first);
    int64_t updated = 0;
    FOR_EACH (track, &history->tracks)
        FOR_EACH (step, &track->steps)
            updated = MAX(updated, moment_of(history, step->group, step->position));
    FOR_EACH (entry, &feed)
        updated = MAX(updated, entry->moment);

    markup_add(atom,
               "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed "
               "xmlns=\"http://www.w3.org/2005/Atom\">\n<title>",
               publication->title,
               ": regressions</title>\n<author><name>permbench</name></author>\n");
    add_id(&feed, NULL);
    add_updated(&feed, updated);
    markup_add(atom, "<link href=\"", feed.page_url, "\"/>\n");
    FOR_EACH (entry, &feed)
        add_entry(&feed, entry);
    strbuf_add(atom, "</feed>\n");
}
