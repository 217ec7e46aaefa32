/* Puts commits in the order of their first parents, whatever the order of measuring. */
#include "report/query/history/following.h"

enum { LEAST_PREFIX = 7 };

struct link {
    const struct commit *commit;
    size_t parent;     /* the first one; NAME_ABSENT if the store does not describe it */
    const char *value; /* of the history's key, if it was measured */
    bool is_ancestor;  /* of a measured commit */
    bool is_placed;
    bool is_on_asked_line; /* as a tip */
};

struct graph {
    struct arena *arena;
    struct names hashes;
    struct link *asked; /* the newest that the latest --commits asked for; or NULL */
    LIST_OF(struct link);
};

static void read_commits(struct graph *graph, struct history *history)
{
    const struct catalogue *catalogue = store_catalogue(history->selection->store);
    const char *asked = NULL;
    for (size_t i = 0; i < catalogue->batches.count; i++) {
        const struct batch *batch = &catalogue->batches.items[i];
        if (pairs_get(&batch->notes, NEWEST_COMMIT_NOTE))
            asked = pairs_get(&batch->notes, NEWEST_COMMIT_NOTE);
        if (batch->commit_url)
            history->lineage.url = batch->commit_url;
        for (size_t j = 0; j < batch->commits.count; j++) {
            const struct commit *commit = &batch->commits.items[j];
            size_t at = names_add(&graph->hashes, commit->hash);
            if (at == graph->count)
                (void)list_add(graph->arena, graph);
            /* A shallow clone hides the parents of its oldest commit. */
            if (!graph->items[at].commit || commit->parents.count)
                graph->items[at].commit = commit;
        }
    }
    FOR_EACH (link, graph) {
        const struct strings *parents = &link->commit->parents;
        link->parent = parents->count ? names_find(&graph->hashes, parents->items[0]) : NAME_ABSENT;
    }
    size_t at = asked ? names_find(&graph->hashes, asked) : NAME_ABSENT;
    graph->asked = at == NAME_ABSENT ? NULL : &graph->items[at];
}

/* Runs that were labelled by hand may have short hashes. */
static struct link *link_of(struct graph *graph, const char *value)
{
    size_t at = names_find(&graph->hashes, value);
    if (at != NAME_ABSENT)
        return &graph->items[at];
    struct link *found = NULL;
    for (size_t i = 0; strlen(value) >= LEAST_PREFIX && i < graph->count; i++) {
        if (!text_after(graph->items[i].commit->hash, value))
            continue;
        if (found)
            return NULL;
        found = &graph->items[i];
    }
    return found;
}

static struct link *parent_of(const struct graph *graph, const struct link *link)
{
    return link->parent == NAME_ABSENT ? NULL : &graph->items[link->parent];
}

struct links {
    LIST_OF(struct link *);
};

static int newest_first(const void *left, const void *right)
{
    const struct link *a = *(struct link *const *)left, *b = *(struct link *const *)right;
    if (a->is_on_asked_line != b->is_on_asked_line)
        return COMPARE(b->is_on_asked_line, a->is_on_asked_line);
    return a->commit->date != b->commit->date ? COMPARE(b->commit->date, a->commit->date)
                                              : COMPARE(b, a);
}

static bool descends_from_asked(const struct graph *graph, const struct link *link)
{
    for (size_t i = 0; graph->asked && link && i < graph->count; i++, link = parent_of(graph, link))
        if (link == graph->asked)
            return true;
    return false;
}

/* The measured commits that no other descends from, with the one to follow first. */
static struct links find_tips(struct graph *graph)
{
    struct links tips = {0};
    for (size_t i = 0; i < graph->count; i++) {
        struct link *link = graph->items[i].value ? parent_of(graph, &graph->items[i]) : NULL;
        for (; link && !link->is_ancestor; link = parent_of(graph, link))
            link->is_ancestor = true;
    }
    for (size_t i = 0; i < graph->count; i++)
        if (graph->items[i].value && !graph->items[i].is_ancestor)
            *list_add(graph->arena, &tips) = &graph->items[i];
    FOR_EACH (tip, &tips)
        (*tip)->is_on_asked_line = descends_from_asked(graph, *tip);
    if (tips.count)
        qsort(tips.items, tips.count, sizeof(struct link *), newest_first);
    return tips;
}

/*
 * Adds the tip and its ancestors, newest first. If they lead into commits that are placed already,
 * they are a side branch, and it adds none.
 */
static bool add_line(struct graph *graph, struct link *tip, struct links *line)
{
    size_t start = line->count;
    struct link *link = tip;
    for (; link && !link->is_placed; link = parent_of(graph, link)) {
        link->is_placed = true;
        *list_add(graph->arena, line) = link;
    }
    if (link)
        line->count = start;
    return !link;
}

static void warn(struct history *history, size_t unknown, size_t aside, size_t pieces)
{
    struct arena *arena = history->selection->arena;
    struct strings *warnings = &history->selection->warnings;
    if (unknown)
        strings_add_format(arena, warnings,
                           "the store does not describe %zu value%s of %s as commits; they "
                           "stand first, in the order measured, unless --order gives another",
                           unknown, plural(unknown), history->along);
    if (aside)
        strings_add_format(arena, warnings,
                           "%zu commit%s off the first-parent line of %s %s left out; --order "
                           "can list those of another branch",
                           aside, plural(aside),
                           value_text(history->selection, history->along,
                                      history->values.items[history->values.count - 1]),
                           aside == 1 ? "is" : "are");
    if (pieces > 1)
        strings_add_format(arena, warnings,
                           "the commits form %zu lines that no stored parent connects, so "
                           "those lines stand in the order of their dates",
                           pieces);
}

static bool names_parents(const struct graph *graph)
{
    FOR_EACH (link, graph)
        if (link->commit->parents.count)
            return true;
    return false;
}

static bool may_hide_commits(const struct history *history)
{
    FOR_EACH (filter, &history->selection->spec->scope.filters)
        if (filter->subject != ABOUT_KEY ||
            TEXT_IS_ONE_OF(filter->key, history->along, "batch", "host"))
            return true;
    return false;
}

bool lineage_order(struct history *history)
{
    struct arena *arena = history->selection->arena;
    struct lineage *lineage = &history->lineage;
    struct graph graph = {.arena = arena};
    struct strings values = {0};
    size_t count = history->values.count;
    read_commits(&graph, history);
    for (size_t i = 0; i < count; i++) {
        struct link *link = link_of(&graph, history->values.items[i]);
        if (link && !link->value)
            link->value = history->values.items[i];
        else
            strings_add(arena, &values, history->values.items[i]);
    }
    names_release(&graph.hashes);
    size_t unknown = values.count, pieces = 0;
    if (unknown == count)
        return false;

    struct links tips = find_tips(&graph), line = {0};
    for (size_t i = 0; i < tips.count; i++)
        pieces += add_line(&graph, tips.items[i], &line);
    /* Only forged parents, which form a circle, leave no line. */
    if (!line.count)
        return false;
    lineage->places = arena_new(arena, count, sizeof *lineage->places);
    for (size_t i = 0; i < unknown; i++)
        lineage->places[i] = NAME_ABSENT;
    for (size_t i = line.count; i-- > 0;) {
        if (line.items[i]->value) {
            lineage->places[values.count] = lineage->count;
            strings_add(arena, &values, line.items[i]->value);
        }
        *list_add(arena, lineage) = line.items[i]->commit;
    }
    history->values = values;
    if (graph.asked && !graph.asked->value && !graph.asked->is_ancestor &&
        !may_hide_commits(history))
        lineage->unmeasured = graph.asked->commit->hash;
    /* An imported history names no parents at all, and is meant to be in the order of dates. */
    warn(history, unknown, count - values.count, names_parents(&graph) ? pieces : 1);
    return true;
}

struct strings commits_in_order(const struct selection *selection, const struct key *key)
{
    struct selection silent = *selection;
    struct history history = {.selection = &silent, .along = key->name, .values = key->values};
    silent.warnings = (struct strings){0};
    if (lineage_order(&history) && history.values.count < key->values.count)
        FOR_EACH (value, &key->values)
            strings_add_once(selection->arena, &history.values, *value);
    return history.values;
}

const struct commit *history_commit(const struct history *history, size_t position)
{
    const struct lineage *lineage = &history->lineage;
    bool is_known = lineage->count && lineage->places[position] != NAME_ABSENT;
    return is_known ? lineage->items[lineage->places[position]] : NULL;
}

const struct history_step *history_last_suspect(const struct history_change *change)
{
    return change->kind == CHANGE_EXCURSION ? change->first : change->last;
}

struct strings history_suspects(const struct history *history, const struct history_change *change)
{
    struct arena *arena = history->selection->arena;
    const struct lineage *lineage = &history->lineage;
    size_t good = change->previous->position, bad = history_last_suspect(change)->position;
    struct strings suspects = {0};
    if (history_commit(history, good))
        for (size_t i = lineage->places[good] + 1; i <= lineage->places[bad]; i++)
            strings_add(arena, &suspects, lineage->items[i]->hash);
    else
        for (size_t i = good + 1; i <= bad; i++)
            strings_add(arena, &suspects, history->values.items[i]);
    return suspects;
}
