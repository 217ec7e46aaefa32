#include "collect/import/beginnings.h"

#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { CLOSING_SIZE = 256, MARK_SIZE = sizeof BYTE_ORDER_MARK - 1 };

struct saved_form {
    const char *mark, *line_end;
    struct hasher hasher;
};

struct search {
    take_beginning *take;
    void *context;
    struct hasher as_is;
    struct saved_form forms[4];
    char closing[CLOSING_SIZE + 1]; /* what follows the last item of a JSON list; or "" */
};

static void find_closing(const struct result_file *file, struct search *search)
{
    char end[CLOSING_SIZE + 1] = {0};
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (!file->format->read_json ||
        pread(file->descriptor, end, CLOSING_SIZE, MAX(size - CLOSING_SIZE, 0)) <= 0)
        return;
    const char *start = strrchr(end, ']');
    while (start && start > end && strchr(" \t\r\n", start[-1]))
        start--;
    if (start && start > end && start[-1] == '}')
        snprintf(search->closing, sizeof search->closing, "%s", start);
}

static void offer(const struct search *search)
{
    struct hash own = hasher_result(&search->as_is);
    search->take(search->context, own, false);
    for (size_t i = 0; i < COUNT_OF(search->forms); i++) {
        struct hash hash = hasher_result(&search->forms[i].hasher);
        if (hash.low != own.low)
            search->take(search->context, hash, true);
    }
}

static void add_text(struct search *search, const char *text, size_t length)
{
    hasher_add(&search->as_is, text, length);
    for (size_t i = 0; i < COUNT_OF(search->forms); i++)
        hasher_add(&search->forms[i].hasher, text, length);
}

static void end_line(struct search *search, char byte, char before)
{
    if (before != '\r')
        offer(search);
    hasher_add(&search->as_is, &byte, 1);
    if (byte == '\r')
        return;
    for (size_t i = 0; i < COUNT_OF(search->forms); i++) {
        struct saved_form *form = &search->forms[i];
        hasher_add(&form->hasher, form->line_end, strlen(form->line_end));
    }
    offer(search);
}

static void end_item(struct search *search)
{
    add_text(search, "}", 1);
    struct hasher closed = search->as_is;
    hasher_add(&closed, search->closing, strlen(search->closing));
    search->take(search->context, hasher_result(&closed), false);
}

static void add_bytes(struct search *search, const char *bytes, size_t size, char before)
{
    size_t added = 0;
    for (size_t at = 0; at < size; before = bytes[at++]) {
        char byte = bytes[at];
        if (byte != '\n' && byte != '\r' && !(byte == '}' && *search->closing))
            continue;
        add_text(search, bytes + added, at - added);
        added = at + 1;
        if (byte == '}')
            end_item(search);
        else
            end_line(search, byte, before);
    }
    add_text(search, bytes + added, size - added);
}

bool beginnings_find(const struct result_file *file, take_beginning *take, void *context,
                     struct error *error)
{
    struct search search = {.take = take,
                            .context = context,
                            .forms = {{.mark = "", .line_end = "\n"},
                                      {.mark = "", .line_end = "\r\n"},
                                      {.mark = BYTE_ORDER_MARK, .line_end = "\n"},
                                      {.mark = BYTE_ORDER_MARK, .line_end = "\r\n"}}};
    char bytes[BUFSIZ], last = 0;
    find_closing(file, &search);
    for (size_t i = 0; i < COUNT_OF(search.forms); i++)
        hasher_add(&search.forms[i].hasher, search.forms[i].mark, strlen(search.forms[i].mark));
    ssize_t got = pread(file->descriptor, bytes, MARK_SIZE, 0);
    if (got == MARK_SIZE && memcmp(bytes, BYTE_ORDER_MARK, MARK_SIZE) == 0)
        hasher_add(&search.as_is, bytes, MARK_SIZE);
    while ((got = pread(file->descriptor, bytes, sizeof bytes, (off_t)search.as_is.length)) > 0) {
        add_bytes(&search, bytes, (size_t)got, last);
        last = bytes[got - 1];
    }
    if (got < 0)
        return error_system(error, "cannot read %s", file->name);
    /* The earlier file may have had a last line end that this one lacks. */
    if (last != '\n')
        end_line(&search, '\n', 0);
    return true;
}
