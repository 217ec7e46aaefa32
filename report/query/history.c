#include "report/query/history.h"

#include "report/stats/changes.h"
#include "store/lib/base/lines.h"
#include "store/lib/base/names.h"
#include "store/lib/hdf5/offer.h"

enum { LEAST_PREFIX = 4 };

const struct flag history_flag_table[] = {
    {"along", 'a', FLAG_TEXT, offsetof(struct history_flags, along), "KEY",
     "the key to follow, such as commit or date"},
    {"order", 0, FLAG_TEXT, offsetof(struct history_flags, order), "FILE",
     "its values, oldest first, as from `git rev-list --reverse`; unique prefixes match"},
    {0},
};

struct listed {
    const char *text;
    size_t line;
};

struct listing {
    LIST_OF(struct listed);
};

static int by_text(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    return order ? order : COMPARE(a->line, b->line);
}

static int by_line(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : strcmp(a->text, b->text);
}

/* The first entry of the sorted listing that is not before the text. */
static size_t first_from(const struct listing *listing, const char *text)
{
    size_t low = 0, high = listing->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(listing->items[middle].text, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The line of the value, 0 if it has none, and SIZE_MAX if it could mean several. */
static size_t line_of(struct arena *arena, const struct listing *listing, const char *value)
{
    size_t at = first_from(listing, value);
    if (at < listing->count && text_after(listing->items[at].text, value)) {
        const char *text = listing->items[at].text;
        size_t next = at + 1;
        while (next < listing->count && text_equal(listing->items[next].text, text))
            next++;
        bool unique = text_equal(text, value) || text[strlen(value)] == ' ' ||
                      next == listing->count || !text_after(listing->items[next].text, value);
        return unique ? listing->items[at].line : SIZE_MAX;
    }
    for (size_t length = strlen(value); length-- > LEAST_PREFIX;) {
        const char *prefix = arena_bytes(arena, value, length);
        at = first_from(listing, prefix);
        if (at < listing->count && text_after(listing->items[at].text, prefix) &&
            strchr(" ", listing->items[at].text[length]))
            return listing->items[at].line;
    }
    return 0;
}

static bool order_by_file(struct arena *arena, struct history *history, const char *path,
                          struct error *error)
{
    struct listing listing = {0}, found = {0};
    struct strings unlisted = {0};
    struct lines lines;
    if (!lines_open(&lines, path, RECORD_VALUE_LIMIT, error))
        return false;
    while (lines_next(&lines, error)) {
        text_strip_escapes(lines.text, lines.length);
        if (*text_trim(lines.text))
            *list_add(arena, &listing) =
                (struct listed){arena_text(arena, text_trim(lines.text)), lines.number};
    }
    lines_close(&lines);
    if (lines.failed)
        return false;
    if (listing.count)
        qsort(listing.items, listing.count, sizeof *listing.items, by_text);
    for (size_t i = 0; i < history->values.count; i++) {
        size_t line = line_of(arena, &listing, history->values.items[i]);
        if (line == SIZE_MAX)
            return error_set(error,
                             "--order: %s=%s is ambiguous: it begins more than one line of %s; "
                             "label runs with longer values",
                             history->along, history->values.items[i], path);
        if (line)
            *list_add(arena, &found) = (struct listed){history->values.items[i], line};
        else
            strings_add(arena, &unlisted, history->values.items[i]);
    }
    if (!found.count)
        return error_set(error, "--order: %s lists none of the values of %s, such as %s", path,
                         history->along, history->values.items[0]);
    if (unlisted.count)
        strings_add(arena, &history->warnings,
                    arena_format(arena,
                                 "%zu value%s of %s that %s does not list, such as %s, %s left out",
                                 unlisted.count, plural(unlisted.count), history->along, path,
                                 unlisted.items[0], unlisted.count == 1 ? "is" : "are"));
    qsort(found.items, found.count, sizeof *found.items, by_line);
    history->values = (struct strings){0};
    for (size_t i = 0; i < found.count; i++)
        strings_add(arena, &history->values, found.items[i].text);
    return true;
}

static void gather_tracks(struct arena *arena, struct history *history)
{
    struct names positions = {0}, tracks = {0};
    struct strbuf identity = {0};
    for (size_t i = 0; i < history->values.count; i++)
        names_add(&positions, history->values.items[i]);
    for (size_t i = 0; i < history->selection->groups.count; i++) {
        const struct group *group = history->selection->groups.items[i];
        const char *value = pairs_get(&group->keys, history->along);
        size_t position = value ? names_find(&positions, value) : NAME_ABSENT;
        struct pairs keys = keys_without(arena, &group->keys, history->along, NULL);
        for (size_t j = 0; position != NAME_ABSENT && j < group->samples.count; j++) {
            const struct sample *sample = &group->samples.items[j];
            if (!sample->count)
                continue;
            strbuf_set_length(&identity, 0);
            pair_pack(&identity, sample->meaning->metric, group->parent ? "row" : "");
            keys_identity(&keys, &identity);
            size_t at = names_add_bytes(&tracks, identity.text, identity.length);
            if (at == history->tracks.count)
                *list_add(arena, &history->tracks) = (struct history_track){keys, sample->meaning};
            *list_add(arena, &history->tracks.items[at].steps) =
                (struct history_step){value, position, group, sample_median(sample)};
        }
    }
    names_release(&positions);
    names_release(&tracks);
    strbuf_release(&identity);
}

static int by_position(const void *left, const void *right)
{
    size_t a = ((const struct history_step *)left)->position,
           b = ((const struct history_step *)right)->position;
    return COMPARE(a, b);
}

static void find_levels(struct arena *arena, struct history_track *track)
{
    size_t count = track->steps.count, *starts = memory_new(count + 1, sizeof *starts);
    double *values = memory_new(count, sizeof *values);
    qsort(track->steps.items, count, sizeof *track->steps.items, by_position);
    for (size_t i = 0; i < count; i++)
        values[i] = track->steps.items[i].median.value;
    size_t changes = stats_changes(values, count, starts);
    starts[changes] = count;
    for (size_t i = 0, first = 0; i <= changes; first = starts[i++])
        *list_add(arena, &track->levels) = (struct history_level){
            first, starts[i] - first, stats_median(values + first, starts[i] - first).value};
    free(values);
    free(starts);
}

struct history *history_find(struct arena *arena, struct store *store, const struct query *asked,
                             const struct history_flags *flags, struct error *error)
{
    struct query query = *asked;
    struct history *history = arena_new(arena, 1, sizeof *history);
    query.with_times = true;
    query.all_runs = text_equal(flags->along, "date") || text_equal(flags->along, "batch");
    query.flags.by = strings_with(arena, &query.flags.by, flags->along);
    const struct key *key =
        store_check_key(store, "--along", flags->along, error) &&
                (history->selection = query_select(arena, store, &query, error))
            ? selection_need_key(history->selection, flags->along, "--along", error)
            : NULL;
    if (!key)
        return NULL;
    history->along = key->name;
    history->values = key->values;
    strings_add_all(arena, &history->warnings, &history->selection->warnings);
    if (flags->order && !order_by_file(arena, history, flags->order, error))
        return NULL;
    for (size_t i = 0; i < history->selection->keys.count; i++)
        if (&history->selection->keys.items[i] != key)
            strings_add(arena, &history->keys, history->selection->keys.items[i].name);
    gather_tracks(arena, history);
    size_t too_short = 0;
    for (size_t i = 0; i < history->tracks.count; i++) {
        find_levels(arena, &history->tracks.items[i]);
        too_short += history->tracks.items[i].steps.count < 2 * LEVEL_LEAST_LENGTH;
    }
    if (too_short)
        strings_add(
            arena, &history->warnings,
            arena_format(
                arena,
                "%zu of %zu histories have fewer than the %d values of %s that a change needs; "
                "if another key varies with it, --pool that",
                too_short, history->tracks.count, 2 * LEVEL_LEAST_LENGTH, key->name));
    return history;
}
