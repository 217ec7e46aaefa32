/* The places along an axis: a key's values, or for benchmarks, each of their points. */
#include <math.h>

#include "report/chart/charting.h"

/* Between benchmarks, where one has several points. A category is 1 wide. */
#define BENCHMARK_GAP 0.4

/* A category, while they are put in order. */
struct found {
    struct category category;
    size_t rank, number; /* of its value among the key's, and in the order first seen */
};

static int by_rank(const void *left, const void *right)
{
    const struct found *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->number, b->number);
}

static struct category category_of(struct arena *arena, const struct datum *datum,
                                   const struct key *key, const struct strings *inner_keys)
{
    struct category category = {.value = key ? pairs_get(&datum->keys, key->name) : NULL};
    FOR_EACH (name, inner_keys)
        if (pairs_get(&datum->keys, *name))
            pairs_set(arena, &category.inner, *name, pairs_get(&datum->keys, *name));
    return category;
}

static void spread(struct categories *categories)
{
    bool has_runs = false;
    for (size_t i = 1; i < categories->count; i++)
        has_runs |= text_equal(categories->items[i].value, categories->items[i - 1].value);
    for (size_t i = 1; i < categories->count; i++) {
        struct category *own = &categories->items[i];
        bool starts_run = has_runs && !text_equal(own->value, own[-1].value);
        own->at = own[-1].at + 1 + (starts_run ? BENCHMARK_GAP : 0);
    }
}

void categories_find(struct charting *charting, struct facet *facet, bool vertical,
                     const struct strings *inner_keys)
{
    struct arena *arena = charting->arena;
    struct categories *categories = vertical ? &facet->y : &facet->x;
    SCOPED(names) seen = {0}, values = {0};
    LIST(struct found) found = {0};
    for (size_t i = 0; categories->key && i < categories->key->values.count; i++)
        names_add(&values, categories->key->values.items[i]);
    FOR_EACH (datum, facet) {
        struct category category = category_of(arena, datum, categories->key, inner_keys);
        struct pairs identity = pairs_copy(arena, &category.inner);
        if (category.value)
            pairs_set(arena, &identity, "", category.value);
        size_t number = keys_number(&seen, &identity);
        *(vertical ? &datum->y : &datum->x) = number;
        if (number == found.count)
            *list_add(arena, &found) = (struct found){
                .category = category,
                .rank = category.value ? names_find(&values, category.value) : values.count,
                .number = number};
    }

    list_sort(&found, by_rank);
    size_t *places = arena_new(arena, found.count, sizeof *places);
    FOR_EACH (each, &found) {
        places[each->number] = categories->count;
        *list_add(arena, categories) = each->category;
    }
    FOR_EACH (datum, facet) {
        size_t *place = vertical ? &datum->y : &datum->x;
        *place = places[*place];
    }
    spread(categories);
}

/* NULL unless each is a number. */
static double *numbers_of(struct arena *arena, const struct categories *categories)
{
    double *numbers = arena_new(arena, categories->count, sizeof *numbers);
    if (!categories->key || !categories->key->numeric)
        return NULL;
    for (size_t i = 0; i < categories->count; i++) {
        if (!categories->items[i].value || categories->items[i].inner.count)
            return NULL;
        numbers[i] = strtod(categories->items[i].value, NULL);
    }
    return numbers;
}

bool categories_place_numbers(struct charting *charting, const struct categories *categories,
                              struct axis *axis)
{
    double *numbers = numbers_of(charting->arena, categories);
    if (!numbers)
        return false;
    for (size_t i = 0; i < categories->count; i++) {
        if (i && numbers[i] < numbers[i - 1])
            return false; /* --order has put them so */
    }
    for (size_t i = 0; i < categories->count; i++)
        categories->items[i].at = numbers[i];
    axis_of_numbers(charting->figure, axis, name_text(charting->selection, categories->key->name),
                    numbers, categories->count);
    return true;
}

/* Large numbers are short, as in 64Ki, unless they have print names. */
static struct strings labels_of(struct charting *charting, const struct categories *categories)
{
    const double *numbers = numbers_of(charting->arena, categories);
    struct axis short_forms = {0};
    struct strings labels = {0};
    if (numbers)
        axis_of_numbers(charting->figure, &short_forms, NULL, numbers, categories->count);
    for (size_t i = 0; i < categories->count; i++) {
        const char *value = categories->items[i].value;
        const char *label =
            value ? value_text(charting->selection, categories->key->name, value) : "";
        if (short_forms.ticks.count && numbers[i] >= 1000 && text_equal(label, value))
            label = short_forms.ticks.items[i].label;
        strings_add(charting->arena, &labels, label);
    }
    return labels;
}

/* "4", or "4/64" for two keys. With `with_names`, "threads=4 size=64". */
static const char *inner_label(struct charting *charting, const struct pairs *inner,
                               bool with_names)
{
    struct strings values = {0};
    if (with_names)
        return keys_text(charting->selection, inner);
    FOR_EACH (key, inner)
        strings_add(charting->arena, &values,
                    value_text(charting->selection, key->name, key->value));
    return strings_join(charting->arena, &values, "/");
}

/* The row has one heading if all benchmarks have the same keys, or none. */
static void add_inner_ticks(struct charting *charting, const struct categories *categories,
                            struct axis *axis)
{
    struct arena *arena = charting->arena;
    struct strings headings = {0};
    FOR_EACH (category, categories) {
        struct strings names = {0};
        FOR_EACH (key, &category->inner)
            strings_add(arena, &names, name_text(charting->selection, key->name));
        if (names.count)
            strings_add_once(arena, &headings, strings_join(arena, &names, "/"));
    }
    axis->inner_name = headings.count == 1 ? headings.items[0] : NULL;
    FOR_EACH (category, categories)
        if (category->inner.count)
            *list_add(arena, &axis->inner_ticks) =
                (struct tick){.at = category->at,
                              .label = inner_label(charting, &category->inner, !axis->inner_name)};
}

void categories_name_axis(struct charting *charting, const struct categories *categories,
                          struct axis *axis)
{
    const struct key *key = categories->key;
    const struct category *items = categories->items;
    struct strings labels = labels_of(charting, categories);
    const char *name =
        key && key->kind > KEY_TARGET ? name_text(charting->selection, key->name) : NULL;
    axis_of_categories(charting->figure, axis, name, &(struct strings){0});
    axis->high = items[categories->count - 1].at + 0.5;
    axis->is_sequence = key && key->numeric;
    for (size_t first = 0, last = 0; first < categories->count; first = ++last) {
        while (last + 1 < categories->count &&
               text_equal(items[last + 1].value, items[first].value))
            last++;
        *list_add(charting->arena, &axis->ticks) = (struct tick){
            .at = (items[first].at + items[last].at) / 2, .label = labels.items[first]};
    }
    add_inner_ticks(charting, categories, axis);
    charting->named_on_axes += key && text_equal(key->name, charting_series_key(charting));
}

void categories_name_rows(struct charting *charting, const struct categories *categories,
                          struct axis *axis)
{
    categories_name_axis(charting, categories, axis);
    if (axis->is_sequence)
        return;
    struct strings names = labels_of(charting, categories), rows = {0};
    for (size_t i = categories->count; i-- > 0;) {
        struct category *category = &categories->items[i];
        category->at = (double)rows.count;
        strings_add(charting->arena, &rows, names.items[i]);
        if (category->inner.count)
            rows.items[rows.count - 1] =
                arena_format(charting->arena, "%s %s", names.items[i],
                             inner_label(charting, &category->inner, true));
    }
    axis_of_categories(charting->figure, axis, axis->name, &rows);
}
