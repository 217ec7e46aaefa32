/* What the script needs to name, order and scale things as the other reports do. */
#include <math.h>

#include "report/page/words.h"
#include "report/page/writing.h"
#include "store/lib/notation/number.h"
#include "store/lib/notation/scale.h"

/* Powers of 1,000 from pico to peta. */
enum { LEAST_POWER = -4, GREATEST_POWER = 5 };

static void add_value(struct strbuf *json, const char *value, const char *shown)
{
    json_open(json, NULL, '[');
    json_add_string(json, value);
    if (!text_equal(value, shown)) {
        strbuf_add_char(json, ',');
        json_add_string(json, shown);
    }
    strbuf_add_char(json, ']');
}

static void open_key(struct strbuf *json, const char *name, const char *title, bool is_ordered)
{
    json_open(json, NULL, '{');
    json_add_text_member(json, "name", name);
    json_add_text_member(json, "title", title);
    json_add_true_member(json, "isOrdered", is_ordered);
    json_open(json, "values", '[');
}

static void add_key(struct page *page, struct strbuf *json, const struct key *key)
{
    static const char *const kinds[] = {[VALUES_NUMBERS] = "numbers",
                                        [VALUES_SIZES] = "sizes",
                                        [VALUES_DURATIONS] = "durations",
                                        [VALUES_DATES] = "dates",
                                        [VALUES_VERSIONS] = "versions"};
    const struct history *history = &page->result->history;
    bool is_followed = text_equal(key->name, history->along),
         is_commit = text_equal(key->name, COMMIT_LABEL);
    bool is_ordered = key->by_meaning || key->numeric || is_followed || is_commit ||
                      naming_order(&page->selection->spec->naming, key->name);
    struct strings values = is_followed ? history->values : key->values;
    if (is_commit && !is_followed)
        values = commits_in_order(page->selection, key);
    open_key(json, page_key_name(page->arena, key->name), name_text(page->selection, key->name),
             is_ordered);
    FOR_EACH (value, &values)
        add_value(json, *value, value_text(page->selection, key->name, *value));
    strbuf_add(json, "]");
    json_add_text_member(json, "kind", is_commit ? NULL : kinds[key->value_kind]);
    json_add_true_member(json, "isSwept", key->by_meaning && key->kind > KEY_TARGET);
    strbuf_add(json, "}");
}

static void add_keys(struct page *page, struct strbuf *json)
{
    json_open(json, "keys", '[');
    FOR_EACH (key, &page->selection->keys)
        add_key(page, json, key);
    open_key(json, "metric", "metric", false);
    FOR_EACH (metric, &page->selection->metrics)
        add_value(json, *metric, words_metric(page->selection, *metric));
    strbuf_add(json, "]}]");
}

/* Each scale that the unit's values may get, smallest first. */
static void add_scales(struct strbuf *json, const char *unit)
{
    double divisor = 0;
    json_open(json, NULL, '[');
    json_add_string(json, unit ? unit : "");
    json_open(json, NULL, '[');
    for (int power = LEAST_POWER; power <= GREATEST_POWER; power++) {
        struct scale scale = unit_scale(unit, 500 * pow(1000, power));
        if (scale.divisor == divisor)
            continue;
        divisor = scale.divisor;
        json_open(json, NULL, '{');
        json_add_text_member(json, "label", scale.label);
        json_add_number_member(json, "divisor", divisor);
        strbuf_add_char(json, '}');
    }
    strbuf_add(json, "]]");
}

static void add_units(struct page *page, struct strbuf *json)
{
    SCOPED(names) seen = {0};
    json_open(json, "scales", '[');
    FOR_EACH (group, &page->selection->groups)
        FOR_EACH (sample, &(*group)->samples)
            if (names_insert(&seen, sample->meaning->unit ? sample->meaning->unit : ""))
                add_scales(json, sample->meaning->unit);
    strbuf_add_char(json, ']');
}

static void add_origins(struct page *page, struct strbuf *json)
{
    json_open(json, "origins", '[');
    FOR_EACH (used, &page->origins) {
        json_open(json, NULL, '{');
        json_add_text_member(json, "batch", used->origin.batch);
        json_add_text_member(json, "shown",
                             value_text(page->selection, "batch", used->origin.batch));
        json_add_text_member(json, "host", used->origin.host);
        json_add_text_member(json, "date", words_date(page->arena, used->start));
        strbuf_add_char(json, '}');
    }
    strbuf_add_char(json, ']');
    json_open(json, "originSets", '[');
    FOR_EACH (set, &page->origins.sets) {
        json_open(json, NULL, '[');
        FOR_EACH (place, set) {
            json_add_separator(json);
            strbuf_add_integer(json, (int64_t)*place);
        }
        strbuf_add_char(json, ']');
    }
    strbuf_add_char(json, ']');
}

void page_add_vocabulary(struct page *page)
{
    SCOPED(strbuf) json = {0};
    const char *compared = page->result->contrasts.key;
    strbuf_add_char(&json, '{');
    json_add_text_member(&json, "compared",
                         page_key_name(page->arena, compared ? compared : "target"));
    add_keys(page, &json);
    add_units(page, &json);
    add_origins(page, &json);
    strbuf_add_char(&json, '}');
    page_start_data(page, "vocabulary");
    page_end_data(page, &json);
}
