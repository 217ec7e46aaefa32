/* Chooses and sorts the groups of a summary. */
#include <math.h>

#include "report/view/summary/pivot.h"
#include "report/view/summary/summaries.h"
#include "store/lib/notation/number.h"

size_t summaries_table_end(const struct summaries *summaries, size_t first)
{
    const struct group *const *groups = summaries->groups.items;
    size_t end = first + 1;
    while (end < summaries->groups.count && !groups[end]->parent == !groups[first]->parent &&
           text_equal(pairs_get(&groups[end]->keys, "benchmark"),
                      pairs_get(&groups[first]->keys, "benchmark")))
        end++;
    return end;
}

static int by_metric(const void *left, const void *right)
{
    size_t a = (*(const struct sample *const *)left)->metric,
           b = (*(const struct sample *const *)right)->metric;
    return COMPARE(a, b);
}

struct meanings summaries_metrics(const struct summaries *summaries, size_t first, size_t end)
{
    struct names seen = {0};
    struct meanings meanings = {0};
    struct {
        LIST_OF(const struct sample *);
    } samples = {0};
    for (size_t i = first; i < end; i++)
        for (size_t j = 0; j < summaries->groups.items[i]->samples.count; j++)
            if (names_add(&seen, summaries->groups.items[i]->samples.items[j].meaning->metric) ==
                samples.count)
                *list_add(summaries->arena, &samples) =
                    &summaries->groups.items[i]->samples.items[j];
    if (samples.count)
        qsort(samples.items, samples.count, sizeof *samples.items, by_metric);
    for (size_t i = 0; i < samples.count; i++)
        *list_add(summaries->arena, &meanings) = *samples.items[i]->meaning;
    names_release(&seen);
    return meanings;
}

/*
 * A printed table is the rows of one point that differ in their numbers alone; without any, all its
 * rows.
 */
static size_t printed_table(const struct group *group, struct names *tables)
{
    struct strbuf identity = {0};
    bool has_number = false;
    double number;
    for (size_t i = 0; i < group->keys.count; i++) {
        const struct pair *key = &group->keys.items[i];
        bool is_own = !pairs_get(&group->parent->keys, key->name),
             numeric = number_parse(key->value, &number);
        has_number |= is_own && numeric;
        if (is_own && !numeric)
            pair_pack(&identity, key->name, key->value);
    }
    strbuf_set_length(&identity, has_number ? identity.length : 0);
    strbuf_add_bytes(&identity, &group->parent, sizeof group->parent);
    size_t table = names_add_bytes(tables, identity.text, identity.length);
    strbuf_release(&identity);
    return table;
}

static void keep_ends(struct summaries *summaries)
{
    struct groups *groups = &summaries->groups;
    size_t *first = arena_new(summaries->arena, groups->count, sizeof *first),
           *last = arena_new(summaries->arena, groups->count, sizeof *last), kept = 0;
    struct names tables = {0};
    for (size_t i = 0; i < groups->count; i++) {
        size_t table =
                   groups->items[i]->parent ? printed_table(groups->items[i], &tables) : SIZE_MAX,
               order = groups->items[i]->order;
        if (table == SIZE_MAX)
            continue;
        first[table] = first[table] && first[table] < order ? first[table] : order;
        last[table] = last[table] > order ? last[table] : order;
    }
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = groups->items[i];
        size_t table = group->parent ? printed_table(group, &tables) : 0;
        if (!group->parent || group->order == first[table] || group->order == last[table])
            groups->items[kept++] = group;
    }
    groups->count = kept;
    names_release(&tables);
}

struct sorted_group {
    const struct group *group;
    size_t table, place;
    const char *text;
    enum value_kind kind;
    double number;
    int sign;
};

static int by_sort_value(const void *left, const void *right)
{
    const struct sorted_group *a = left, *b = right;
    int order =
        a->table != b->table ? COMPARE(a->table, b->table) : isnan(a->number) - isnan(b->number);
    if (!order)
        order = a->sign * (a->text || b->text ? value_compare(a->kind, a->text, b->text)
                                              : COMPARE(a->number, b->number));
    return order ? order : COMPARE(a->place, b->place);
}

static bool sort_groups(struct summaries *summaries, const char *typed, struct error *error)
{
    const struct selection *selection = summaries->selection;
    const char *name = typed + (*typed == '-'), *metric = metric_named(&selection->metrics, name);
    const struct key *key = selection_key(selection, name);
    bool is_key = key != NULL,
         is_statistic = !isnan(summary_statistic(&(struct summary){0}, 0, name));
    if (!is_key && !metric && !is_statistic) {
        struct strings known = selection_key_names(selection, NULL);
        strings_add_all(summaries->arena, &known, &selection->metrics);
        text_split(summaries->arena, "n,failed,mean,sd,median,min,max", ',', &known);
        error_write(error, "--sort: \"%s\" is no key, shown metric or statistic", name);
        error_list(error, "choose from", known.items, known.count);
        return false;
    }
    struct sorted_group *sorted =
        arena_new(summaries->arena, summaries->groups.count, sizeof *sorted);
    for (size_t i = 0, table = 0, end = 0; i < summaries->groups.count; i++) {
        const struct group *group = summaries->groups.items[i];
        const struct sample *sample =
            metric ? group_sample(group, metric) : &group->samples.items[0];
        struct summary summary = sample_summary(is_key ? NULL : sample);
        if (i == end && !summaries->layout->exact && !text_equal(name, "benchmark"))
            end = summaries_table_end(summaries, table = i);
        sorted[i] = (struct sorted_group){.group = group,
                                          .table = table,
                                          .place = i,
                                          .kind = key ? key->value_kind : VALUES_TEXT,
                                          .sign = *typed == '-' ? -1 : 1};
        if (is_key)
            sorted[i].text = pairs_get(&group->keys, name);
        else
            sorted[i].number = summary_statistic(&summary, group->failed, metric ? "median" : name);
    }
    qsort(sorted, summaries->groups.count, sizeof *sorted, by_sort_value);
    for (size_t i = 0; i < summaries->groups.count; i++)
        summaries->groups.items[i] = sorted[i].group;
    return true;
}

static bool add_tables(const struct summaries *summaries, const struct key *pivot)
{
    const struct table_layout *layout = summaries->layout;
    struct pivots pivots = {0};
    if (!pivot && !layout->exact)
        return summaries_for_people(summaries);
    if (!pivot) {
        summaries_exact(summaries);
        return true;
    }
    if (layout->exact && !layout->lists_values && !summaries->contrasts) {
        summaries_pivoted_exact(summaries, pivot);
        return true;
    }
    if (!pivots_find(summaries, pivot, &pivots))
        return false;
    if (!layout->exact)
        return pivots_for_people(summaries, &pivots);
    if (layout->lists_values)
        pivots_list_values(summaries, &pivots);
    else
        pivots_add_exact(summaries, pivot, &pivots);
    return true;
}

/* With --candidate, the other sides are not shown. */
static bool is_shown(const struct contrasts *contrasts, const struct group *group)
{
    if (!contrasts)
        return true;
    const char *side = pairs_get(&group->keys, contrasts->key);
    if (!contrasts->selection->spec->baseline.candidate)
        return side != NULL;
    return text_equal(side, contrasts->baseline) || strings_contain(&contrasts->candidates, side);
}

bool view_summary(const struct result *result, struct tables *tables, struct error *error)
{
    struct selection *selection = result->selection;
    const struct table_layout *layout = &selection->spec->table;
    struct summaries summaries = {.selection = selection,
                                  .arena = selection->arena,
                                  .layout = layout,
                                  .tables = tables,
                                  .error = error};
    if (selection->spec->subject == SUBJECT_CONTRASTS)
        summaries.contrasts = &result->contrasts;
    FOR_EACH (group, &selection->groups)
        if (is_shown(summaries.contrasts, *group))
            *list_add(selection->arena, &summaries.groups) = *group;
    selection_summarise(selection);
    if (layout->ends)
        keep_ends(&summaries);
    const struct key *pivot =
        layout->pivot ? selection_need_key(selection, layout->pivot, "--pivot", error) : NULL;
    if ((layout->pivot && !pivot) ||
        (layout->sort && !sort_groups(&summaries, layout->sort, error)))
        return false;
    if (pivot && layout->percentiles.count)
        strings_add_once(selection->arena, &selection->warnings,
                         "--percentiles is not used, since --pivot shows only medians");
    if (!add_tables(&summaries, pivot))
        return false;
    return !layout->winner || summaries_name_winners(&summaries);
}
