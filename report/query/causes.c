#include "report/query/causes.h"

#include <ctype.h>

enum { LAST_WORDS_LENGTH = 200 };

struct search {
    const struct selection *selection;
    const char *along;
    struct causes *causes;
    struct names identities; /* of the causes */
    struct names distinct;   /* the same without their points */
    struct arena scratch;
    struct error *error;
};

static bool is_wordlike(char byte)
{
    return isalnum((unsigned char)byte) || !isascii((unsigned char)byte);
}

static bool ends_line(char byte)
{
    return !byte || byte == '\r' || byte == '\n';
}

/* The last line that has more than signs, such as a compiler's caret. */
static const char *last_words_of(struct arena *arena, const struct output *output)
{
    size_t end = output->size, start;
    while (end && !is_wordlike(output->bytes[end - 1]))
        end--;
    while (end && end < output->size && !ends_line(output->bytes[end]))
        end++;
    for (start = end; start && end - start < LAST_WORDS_LENGTH; start--)
        if (ends_line(output->bytes[start - 1]))
            break;
    if (start == end)
        return NULL;
    char *line = arena_bytes(arena, output->bytes + start, end - start);
    line[text_strip_escapes(line, end - start)] = '\0';
    return text_trim(line);
}

/* Addresses, process numbers and times differ between runs that fail alike. */
static void add_without_numbers(struct strbuf *identity, const char *text)
{
    for (const char *at = text; at && *at; at++) {
        if (isdigit((unsigned char)*at))
            at += strspn(at, "0123456789abcdefx") - 1;
        else
            strbuf_add_char(identity, *at);
    }
}

static void add_run(struct search *search, const struct group *group, uint32_t number,
                    const struct run *run)
{
    struct arena *arena = search->selection->arena;
    const char *reason = run->reason ? run->reason : status_names[run->status];
    const char *last_words = last_words_of(&search->scratch, &run->err);
    struct pairs keys = keys_without(&search->scratch, &group->keys, search->along, NULL);
    SCOPED(strbuf) identity = {0};
    strbuf_format(&identity, "%d %d %d ", run->status, run->exit_code, run->signal);
    add_without_numbers(&identity, reason);
    /* A run that is stopped at its time limit may be saying anything. */
    add_without_numbers(&identity, run->status == STATUS_TIMEOUT ? NULL : last_words);
    names_add_bytes(&search->distinct, identity.text, identity.length);
    strbuf_add_char(&identity, '\0');
    keys_identity(&keys, &identity);

    size_t at = names_add_bytes(&search->identities, identity.text, identity.length);
    struct cause *cause = list_at(arena, search->causes, at);
    if (!cause->runs)
        cause->keys = keys_without(arena, &group->keys, search->along, NULL);
    if (!cause->runs++ || number > cause->newest_run) {
        cause->newest_run = number;
        cause->reason = arena_text(arena, reason);
        cause->last_words = arena_text(arena, last_words);
    }
    if (cause->groups.count && cause->groups.items[cause->groups.count - 1] == group)
        return;
    *list_add(arena, &cause->groups) = group;
    const char **reasons = &search->causes->reasons[group->order];
    if (!*reasons)
        *reasons = arena_text(arena, reason);
    else if (!strstr(*reasons, reason) && strlen(*reasons) < LAST_WORDS_LENGTH)
        *reasons = arena_format(arena, "%s; %s", *reasons, reason);
}

static bool add_failed_runs(struct search *search, const struct group *group)
{
    size_t found = 0;
    for (size_t i = 0; i < group->runs.count && found < group->failed; i++) {
        struct run run;
        arena_reset(&search->scratch);
        if (!store_read_run(search->selection->store, group->runs.items[i],
                            WITH_AMENDMENTS | WITH_OUTPUT | WITHOUT_MEANINGS, &search->scratch,
                            &run, search->error))
            return false;
        if (run.status == STATUS_OK || run.status == STATUS_SKIPPED)
            continue;
        add_run(search, group, group->runs.items[i], &run);
        found++;
    }
    search->causes->failed += found;
    return true;
}

static void list_points(const struct selection *selection, struct causes *causes)
{
    size_t most = 0;
    FOR_EACH (group, &selection->groups)
        most = MAX(most, (*group)->order);
    /* A row's group is made after that of its runs. */
    bool *is_listed = memory_new(most + 1, sizeof *is_listed);
    FOR_EACH (group, &selection->groups) {
        const struct group *point = (*group)->parent ? (*group)->parent : *group;
        if (!is_listed[point->order])
            *list_add(selection->arena, &causes->points) = point;
        is_listed[point->order] = true;
    }
    free(is_listed);
    causes->reasons = arena_new(selection->arena, most + 1, sizeof *causes->reasons);
}

static void count_all_runs(struct search *search)
{
    SCOPED(names) points = {0};
    LIST(size_t) counts = {0};
    FOR_EACH (group, &search->causes->points) {
        arena_reset(&search->scratch);
        struct pairs keys = keys_without(&search->scratch, &(*group)->keys, search->along, NULL);
        size_t at = keys_number(&points, &keys);
        *list_at(search->selection->arena, &counts, at) += (*group)->ok + (*group)->failed;
    }
    FOR_EACH (cause, search->causes) {
        size_t at = keys_number(&points, &cause->keys);
        cause->all_runs = *list_at(search->selection->arena, &counts, at);
    }
}

bool causes_find(const struct selection *selection, const char *along, struct causes *causes,
                 struct error *error)
{
    struct search search = {
        .selection = selection, .along = along, .causes = causes, .error = error};
    bool done = true;
    list_points(selection, causes);
    FOR_EACH (group, &causes->points)
        done = done && add_failed_runs(&search, *group);
    if (done && causes->count)
        count_all_runs(&search);
    causes->distinct = search.distinct.count;
    names_release(&search.distinct);
    names_release(&search.identities);
    arena_release(&search.scratch);
    return done;
}

const char *causes_of_point(const struct causes *causes, const struct group *point)
{
    return causes->reasons[point->order];
}
