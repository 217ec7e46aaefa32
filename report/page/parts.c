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
static void add_pairs(struct strbuf *json, const struct pairs *keys, const char *metric)
{
    SCOPED(arena) scratch = {0};
    strbuf_add_char(json, '[');
    FOR_EACH (key, keys)
        add_pair(json, page_key_name(&scratch, key->name), key->value);
    add_pair(json, "metric", metric);
    strbuf_add_char(json, ']');
}

void page_json_keys(struct strbuf *json, const struct pairs *keys, const char *metric)
{
    json_add_name(json, "keys");
    add_pairs(json, keys, metric);
}

void page_add_filter_keys(struct page *page, const struct pairs *keys, const char *metric)
{
    SCOPED(strbuf) json = {0};
    add_pairs(&json, keys, metric);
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
