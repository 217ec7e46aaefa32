/* What the sections of a page share. */
#include <errno.h>

#include "report/page/writing.h"
#include "store/lib/system/file.h"

enum { FLUSH_SIZE = 64 * 1024 };

void page_flush(struct page *page)
{
    struct strbuf *html = page->html;
    if (!page->write_errno && !write_all(page->descriptor, strbuf_text(html), html->length))
        page->write_errno = errno;
    strbuf_set_length(html, 0);
}

void page_start_section(struct page *page, const char *id, const char *heading)
{
    strbuf_format(&page->menu, "<a href=\"#%s\">%s</a>\n", id, heading);
    strbuf_format(page->html, "<section id=\"%s\">\n<h2 tabindex=\"-1\">%s</h2>\n", id, heading);
}

void page_end_section(struct page *page)
{
    strbuf_add(page->html, "</section>\n");
}

const char *page_key_name(struct arena *arena, const char *key)
{
    return TEXT_IS_ONE_OF(key, "metric", "verdict") ? arena_format(arena, "key.%s", key) : key;
}

static void add_pair(struct strbuf *json, const char *name, const char *value)
{
    if (!value)
        return;
    json_open(json, NULL, '[');
    json_add_string(json, name);
    strbuf_add_char(json, ',');
    json_add_string(json, value);
    strbuf_add_char(json, ']');
}

/* Pairs and not an object, in which a key such as "constructor" would find something else. */
static void add_pairs(struct strbuf *json, const struct pairs *keys)
{
    SCOPED(arena) scratch = {0};
    FOR_EACH (key, keys)
        add_pair(json, page_key_name(&scratch, key->name), key->value);
}

void page_json_keys(struct strbuf *json, const struct pairs *keys, const char *metric)
{
    json_open(json, "keys", '[');
    add_pairs(json, keys);
    add_pair(json, "metric", metric);
    strbuf_add_char(json, ']');
}

static void add_occasions(struct page *page, struct strbuf *json, const struct groups *groups)
{
    const char *along = page->result->history.along;
    SCOPED(names) batches = {0}, hosts = {0};
    FOR_EACH (group, groups) {
        if (along)
            add_pair(json, page_key_name(page->arena, along), pairs_get(&(*group)->keys, along));
        FOR_EACH (place, &page->origins.sets.items[origins_of(&page->origins, *group)]) {
            struct origin origin = page->origins.items[*place].origin;
            if (origin.batch && names_insert(&batches, origin.batch))
                add_pair(json, "batch", origin.batch);
            if (origin.host && names_insert(&hosts, origin.host))
                add_pair(json, "host", origin.host);
        }
    }
}

void page_add_filter_keys(struct page *page, struct filter_keys found_by)
{
    SCOPED(strbuf) json = {0};
    strbuf_add_char(&json, '[');
    add_pairs(&json, found_by.keys);
    FOR_EACH (key, &found_by.own)
        add_pair(&json, key->name, key->value);
    add_occasions(page, &json, &found_by.groups);
    strbuf_add_char(&json, ']');
    markup_add(page->html, " data-keys=\"", json.text, "\"");
}

void page_start_data(struct page *page, const char *id)
{
    strbuf_format(page->html, "<script type=\"application/json\" id=\"%s-data\">", id);
}

/* Without a "<", no text can end the script element. */
void page_pass_data(struct page *page, struct strbuf *json)
{
    strbuf_add_replacing(page->html, strbuf_text(json), "<", "\\u003c");
    strbuf_set_length(json, 0);
    if (page->html->length >= FLUSH_SIZE)
        page_flush(page);
}

void page_end_data(struct page *page, struct strbuf *json)
{
    page_pass_data(page, json);
    strbuf_add(page->html, "</script>\n");
}
