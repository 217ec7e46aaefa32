/* Each cause of failed runs, with the command and the output of its newest run. */
#include "report/page/words.h"
#include "report/page/writing.h"

/* Of each stream so many bytes are shown from its start, and as many from its end. */
enum { END_SHOWN = 2000, OUTPUTS_SHOWN = 200 };

static void add_bytes(struct page *page, const char *bytes, size_t size)
{
    SCOPED(arena) scratch = {0};
    char *text = arena_bytes(&scratch, bytes, size);
    for (size_t i = 0; i < size; i++)
        text[i] = text[i] ? text[i] : ' ';
    text[text_strip_escapes(text, size)] = '\0';
    markup_add(page->html, "", text, "");
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void add_output(struct page *page, const char *name, const struct output *output)
{
    if (!output->size)
        return;
    size_t cut = output->cut_bytes ? output->cut_at : output->size / 2;
    size_t start_size = MIN(cut, END_SHOWN),
           end_at = output->size - MIN(output->size - cut, END_SHOWN);
    bool is_whole = start_size == end_at && !output->cut_bytes;
    strbuf_format(page->html, "<h4>%s</h4>\n<pre>", name);
    if (is_whole) {
        add_bytes(page, output->bytes, output->size);
    } else {
        while (start_size && start_size < output->size &&
               continues_character(output->bytes[start_size]))
            start_size--;
        while (end_at < output->size && continues_character(output->bytes[end_at]))
            end_at++;
        add_bytes(page, output->bytes, start_size);
        strbuf_format(page->html, "\n<i>[%s left out]</i>\n",
                      words_count(page->arena, end_at - start_size + output->cut_bytes, "byte"));
        add_bytes(page, output->bytes + end_at, output->size - end_at);
    }
    strbuf_add(page->html, "</pre>\n");
}

static void add_occasion(struct page *page, const struct cause *cause, const struct run *run)
{
    const struct metric *time = metrics_find(&run->results.metrics, "wall_time");
    strbuf_add(page->html, cause->runs > 1 ? "<p>The newest of them" : "<p>It");
    markup_add(page->html, " is the run <code>", run->id, "</code>");
    if (run->host)
        markup_add(page->html, " on ", run->host, "");
    if (run->start != MOMENT_UNKNOWN)
        strbuf_format(page->html, ", which started %s", words_moment(page->arena, run->start));
    if (run->start != MOMENT_UNKNOWN && time)
        strbuf_format(page->html, " and ended %s later",
                      words_quantity(page->arena, time->value, "s"));
    strbuf_add(page->html, ".</p>\n");
}

static bool add_newest_run(struct page *page, const struct cause *cause)
{
    SCOPED(arena) scratch = {0};
    struct run run;
    if (!store_read_run(page->selection->store, cause->newest_run, WITH_AMENDMENTS | WITH_OUTPUT,
                        &scratch, &run, page->error))
        return false;
    add_occasion(page, cause, &run);
    if (run.command)
        markup_add(page->html, "<h4>Command</h4>\n<pre>", run.command, "</pre>\n");
    add_output(page, "Standard error", &run.err);
    add_output(page, "Standard output", &run.out);
    if (!run.err.size && !run.out.size)
        strbuf_add(page->html, "<p>No output was kept.</p>\n");
    return true;
}

static void add_places(struct page *page, const struct cause *cause)
{
    const char *along = page->result->history.along;
    struct strings places = {0};
    FOR_EACH (group, &cause->groups) {
        const char *value = pairs_get(&(*group)->keys, along);
        if (value)
            strings_add(page->arena, &places, value_text(page->selection, along, value));
    }
    if (!places.count)
        return;
    markup_add(page->html, "<p>At ", name_text(page->selection, along), " ");
    markup_add(page->html, "", strings_some(page->arena, &places), ".</p>\n");
}

static bool add_cause(struct page *page, const struct cause *cause, bool with_output)
{
    strbuf_add(page->html, "<li");
    struct groups groups = {.items = cause->groups.items, .count = cause->groups.count};
    page_add_filter_keys(page, (struct filter_keys){.keys = &cause->keys, .groups = groups});
    markup_add(page->html, "><details><summary><b>", keys_text(page->selection, &cause->keys),
               "</b>: ");
    strbuf_format(page->html, "%zu of %s, ", cause->runs,
                  words_count(page->arena, cause->all_runs, "run"));
    markup_add(page->html, "", cause->reason, "");
    if (cause->last_words && !strstr(cause->reason, cause->last_words))
        markup_add(page->html, " <samp>", cause->last_words, "</samp>");
    strbuf_add(page->html, "</summary>\n");
    if (page->result->history.along)
        add_places(page, cause);
    if (!with_output)
        strbuf_format(page->html, "<p>The page holds the output of only the first %d causes.</p>\n",
                      OUTPUTS_SHOWN);
    else if (!add_newest_run(page, cause))
        return false;
    strbuf_add(page->html, "</details></li>\n");
    return true;
}

bool page_add_failures(struct page *page)
{
    page_start_section(page, "failures", "Failures");
    if (!page->causes.count) {
        strbuf_add(page->html, "<p>No run failed.</p>\n");
        page_end_section(page);
        return true;
    }
    strbuf_add(page->html, "<p class=\"faint\">Each line is one cause at one point, and opens to "
                           "its output. A failed run counts in no median.</p>\n"
                           "<ul class=\"entries\" data-first=\"10\" data-nouns=\"causes\">\n");
    for (size_t i = 0; i < page->causes.count; i++)
        if (!add_cause(page, &page->causes.items[i], i < OUTPUTS_SHOWN))
            return false;
    strbuf_add(page->html, "</ul>\n");
    page_end_section(page);
    return true;
}
