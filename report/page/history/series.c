/* A history's values, changes, failures and new machines, as data for its charts. */
#include <float.h>
#include <math.h>

#include "report/page/history/alerts.h"
#include "report/page/history/packing.h"
#include "report/page/links.h"
#include "report/page/words.h"
#include "report/page/writing.h"
#include "report/table/digits.h"

/* Past so many values, a page rounds them to stay small. Exact metrics keep every digit. */
enum { MOST_IN_FULL = 200000, ALL_DIGITS = 15, FEW_DIGITS = 6, DIGITS_LESS_IN_INTERVALS = 2 };

/* The lists of a series, each with an integer for every step. */
enum list {
    LIST_POSITION,
    LIST_VALUE,
    LIST_BELOW,
    LIST_ABOVE,
    LIST_RUNS,
    LIST_ORIGINS,
    LIST_NOTE,
    LIST_COUNT
};

static const char *const list_names[LIST_COUNT] = {"position", "value",   "below", "above",
                                                   "runs",     "origins", "note"};

/* Stands for the side of an interval that does not exist. */
#define NO_MARGIN (-1)

struct packer {
    struct page *page;
    const struct history *history;
    bool rounds;
    struct names positions; /* the history's values */
    struct names notes;     /* the first is empty */
    struct names points;    /* numbers them, so that a series finds its failures */
    struct strbuf json;
};

/* The power of ten whose multiples give the smallest value its digits, as far as the largest fits.
 */
static int exponent_of(const struct history_track *track, int digits)
{
    double smallest = INFINITY, largest = 0;
    FOR_EACH (step, &track->steps) {
        const struct estimate *value = &step->value;
        largest =
            fmax(fmax(largest, fabs(value->value)), fmax(fabs(value->low), fabs(value->high)));
        smallest = value->value != 0 ? fmin(smallest, fabs(value->value)) : smallest;
    }
    if (largest == 0)
        return 0;
    double wanted = floor(log10(fmin(smallest, largest))) - (digits - 1);
    return (int)fmax(fmax(wanted, ceil(log10(largest / PACKED_LIMIT))), DBL_MIN_10_EXP);
}

static int64_t in_multiples(double value, int exponent)
{
    return llround(exponent < 0 ? value * pow(10, -exponent) : value / pow(10, exponent));
}

static int64_t margin_of(double distance, int exponent)
{
    return isfinite(distance)
               ? MIN(in_multiples(fmax(distance, 0), exponent), (int64_t)PACKED_LIMIT)
               : NO_MARGIN;
}

static void add_steps(struct packer *packer, const struct history_track *track)
{
    bool rounds = packer->rounds && !track->allowance.is_exact;
    int exponent = exponent_of(track, rounds ? FEW_DIGITS : ALL_DIGITS);
    int margin_exponent = exponent + (rounds ? DIGITS_LESS_IN_INTERVALS : 0);
    size_t count = track->steps.count;
    int64_t *lists = memory_new(LIST_COUNT * count, sizeof *lists);
    for (size_t i = 0; i < count; i++) {
        const struct history_step *step = &track->steps.items[i];
        const char *note = i ? history_new_conditions(track, step) : NULL;
        const int64_t integers[LIST_COUNT] = {
            [LIST_POSITION] = (int64_t)step->position,
            [LIST_VALUE] = in_multiples(step->value.value, exponent),
            [LIST_BELOW] = margin_of(step->value.value - step->value.low, margin_exponent),
            [LIST_ABOVE] = margin_of(step->value.high - step->value.value, margin_exponent),
            [LIST_RUNS] = (int64_t)step->sample->count,
            [LIST_ORIGINS] = (int64_t)origins_of(&packer->page->origins, step->group),
            [LIST_NOTE] = note ? (int64_t)names_add(&packer->notes, note) : 0};
        for (size_t list = 0; list < LIST_COUNT; list++)
            lists[list * count + i] = integers[list];
    }
    json_add_number_member(&packer->json, "exponent", exponent);
    json_add_number_member(&packer->json, "marginExponent", margin_exponent);
    for (size_t list = 0; list < LIST_COUNT; list++) {
        json_add_name(&packer->json, list_names[list]);
        strbuf_add_char(&packer->json, '"');
        strbuf_add_packed(&packer->json, lists + list * count, count);
        strbuf_add_char(&packer->json, '"');
    }
    free(lists);
}

static void add_change(struct packer *packer, struct listed_change listed)
{
    static const char *const tones[ALERT_OTHER + 1] = {
        [ALERT_STANDING] = "bad", [ALERT_UNDIRECTED] = "doubtful", [ALERT_GAIN] = "good"};
    const struct history *history = packer->history;
    const struct history_change *change = listed.change;
    struct arena *arena = packer->page->arena;
    struct strbuf *json = &packer->json;
    const char *tone = tones[alert_kind_of(change)],
               *size = cell_change(arena, history_change_ratio(change)).text;
    json_open(json, NULL, '{');
    json_add_text_member(json, "kind", change_kind_names[change->kind]);
    json_add_text_member(json, "tone", tone ? tone : "faint");
    json_add_text_member(json, "size", size ? size : "changed");
    json_add_text_member(json, "verdict", verdict_names[change->verdict]);
    json_add_text_member(json, "state", change_state_names[change->state]);
    json_add_text_member(json, "text",
                         arena_format(arena, "Here %s, %s. %s", alert_movement(history, listed),
                                      alert_levels(history, listed),
                                      alert_remarks(history, listed)));
    json_add_number_member(json, "first", (double)change->first->position);
    json_add_number_member(json, "last", (double)change->last->position);
    json_add_number_member(json, "before", change->before);
    json_add_number_member(json, "after", change->after);
    strbuf_add_char(json, '}');
}

static const char *remark_on(const struct history_track *track)
{
    if (track->follows_reference)
        return "Each value is the ratio to a reference that ran beside it, times that reference's "
               "median.";
    return track->has_two_modes
               ? "The values jump to and fro between two levels, which is no change."
               : NULL;
}

static void add_track(struct packer *packer, const struct history_track *track)
{
    struct arena *arena = packer->page->arena;
    struct strbuf *json = &packer->json;
    const struct group *group = track->steps.items->group;
    struct pairs point = keys_without(arena, group->parent ? &group->parent->keys : &group->keys,
                                      packer->history->along, NULL);
    strbuf_add(json, track == packer->history->tracks.items ? "\n{" : ",\n{");
    json_add_text_member(json, "id", link_series_id(arena, track));
    json_add_text_member(json, "title", keys_text(packer->page->selection, &track->keys));
    json_add_text_member(
        json, "metric", words_metric(packer->page->selection, meaning_stored_name(track->meaning)));
    page_json_keys(json, &track->keys, track->meaning->metric);
    json_add_text_member(json, "unit", track->meaning->unit);
    json_add_text_member(json, "better", direction_name(track->meaning->better));
    json_add_text_member(json, "remark", remark_on(track));
    json_add_number_member(json, "point", (double)keys_number(&packer->points, &point));
    add_steps(packer, track);
    json_open(json, "changes", '[');
    FOR_EACH (change, &track->changes)
        add_change(packer, (struct listed_change){.track = track, .change = change});
    strbuf_add(json, "]}");
}

static void add_cause(struct packer *packer, const struct cause *cause)
{
    struct strbuf *json = &packer->json;
    LIST(int64_t) positions = {0};
    FOR_EACH (group, &cause->groups) {
        const char *value = pairs_get(&(*group)->keys, packer->history->along);
        size_t position = value ? names_find(&packer->positions, value) : NAME_ABSENT;
        if (position != NAME_ABSENT)
            *list_add(packer->page->arena, &positions) = (int64_t)position;
    }
    json_open(json, NULL, '{');
    json_add_number_member(json, "point", (double)keys_number(&packer->points, &cause->keys));
    json_add_text_member(json, "reason", cause->reason);
    json_add_name(json, "positions");
    strbuf_add_char(json, '"');
    strbuf_add_packed(json, positions.items, positions.count);
    strbuf_add(json, "\"}");
}

static void add_commits(struct packer *packer)
{
    const struct history *history = packer->history;
    struct strbuf *json = &packer->json;
    json_open(json, "commits", '[');
    for (size_t i = 0; i < history->values.count; i++) {
        const struct commit *commit = history_commit(history, i);
        json_open(json, NULL, '{');
        if (commit) {
            json_add_text_member(json, "subject", commit->subject);
            json_add_text_member(json, "date", words_date(packer->page->arena, commit->date));
            json_add_text_member(json, "url", link_to_commit(history, i));
        }
        const size_t *places = history->lineage.places;
        if (commit && i && history_commit(history, i - 1) && places[i] > places[i - 1] + 1)
            json_add_number_member(json, "unmeasured", (double)(places[i] - places[i - 1] - 1));
        strbuf_add_char(json, '}');
    }
    strbuf_add_char(json, ']');
}

static void add_data(struct packer *packer)
{
    struct page *page = packer->page;
    struct strbuf *json = &packer->json;
    struct strings notes = {0};
    page_start_data(page, "series");
    strbuf_add_char(json, '{');
    json_add_text_member(json, "along", page_key_name(page->arena, packer->history->along));
    add_commits(packer);
    json_open(json, "causes", '[');
    FOR_EACH (cause, &page->causes)
        add_cause(packer, cause);
    strbuf_add_char(json, ']');
    json_open(json, "series", '[');
    FOR_EACH (track, &packer->history->tracks) {
        add_track(packer, track);
        page_pass_data(page, json);
    }
    strbuf_add_char(json, ']');
    FOR_EACH (note, &packer->notes)
        strings_add(page->arena, &notes, note->text);
    json_add_strings_member(json, "notes", &notes);
    strbuf_add_char(json, '}');
    page_end_data(page, json);
}

void page_add_series(struct page *page)
{
    struct packer packer = {.page = page, .history = &page->result->history};
    size_t values = 0;
    FOR_EACH (track, &packer.history->tracks)
        values += track->steps.count;
    packer.rounds = values > MOST_IN_FULL;
    FOR_EACH (value, &packer.history->values)
        names_add(&packer.positions, *value);
    names_add(&packer.notes, "");

    page_start_section(page, "series", "Series");
    strbuf_add(page->html, "<p class=\"faint\">A series is one metric of one benchmark, with its "
                           "target and arguments. Those with bad news stand first. Each chart has "
                           "its own scale, and opens to a large one.");
    if (packer.rounds)
        strbuf_format(page->html,
                      " To keep the page small, values have %d digits and their intervals %d.",
                      FEW_DIGITS, FEW_DIGITS - DIGITS_LESS_IN_INTERVALS);
    strbuf_add(page->html, "</p>\n");
    add_data(&packer);
    page_end_section(page);
    names_release(&packer.positions);
    names_release(&packer.notes);
    names_release(&packer.points);
    strbuf_release(&packer.json);
}
