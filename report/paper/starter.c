#include "report/paper/starter.h"

#include <ctype.h>

#include "report/paper/paper.h"
#include "store/lib/notation/json.h"
#include "store/lib/system/path.h"

enum { MOST_OWN_FIGURES = 12, MOST_NUMBERS = 8, MOST_BARS = 120, MOST_LISTED = 20 };

struct starting {
    struct arena *arena;
    struct store *store;
    const struct selection *selection; /* of the primary metrics */
    const struct key *rivals;          /* the key whose values are compared, or NULL */
    const char *baseline;              /* as a key of an entry, after a comma; or "" */
    struct strbuf sections[ENTRY_KIND_COUNT];
    struct names taken;
};

/* As YAML reads it back. */
static const char *quoted(struct arena *arena, const char *text)
{
    struct strbuf out = {0};
    bool is_plain = isalpha((unsigned char)*text) && !text_equal(text, "null");
    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-.=", *at);
    if (is_plain)
        return text;
    json_add_string(&out, text);
    return strbuf_finish(&out, arena);
}

static const char *only(struct arena *arena, const char *key, const char *value)
{
    return quoted(arena, filter_text(arena, key, &STRINGS(value)));
}

/* Keeps the entry if it can be made from the store. */
static void offer(struct starting *starting, enum entry_kind kind, const char *name,
                  const char *keys)
{
    SCOPED(arena) arena = {0};
    const char *line = arena_format(&arena, "  %s: {%s}\n", quoted(&arena, name), keys);
    const char *text = arena_format(&arena, "%s:\n%s", report_sections[kind].name, line);
    struct paper paper = {.arena = &arena, .store = starting->store};
    struct report_entries entries = {0};
    struct error unfit;
    if (report_file_parse(&arena, text, "", &entries, &unfit) &&
        paper_add(&paper, entries.items, &unfit) && names_insert(&starting->taken, name))
        strbuf_add(&starting->sections[kind], line);
    paper_release(&paper);
}

#define OFFER(starting, kind, name, ...)                                                           \
    offer(starting, kind, name, arena_format((starting)->arena, __VA_ARGS__))

/* The numeric key in which the benchmark has most values, or NULL if none varies. */
static const struct key *swept_key(const struct selection *selection, const char *benchmark)
{
    const struct key *swept = NULL;
    size_t most = 1;
    FOR_EACH (key, &selection->keys) {
        SCOPED(names) values = {0};
        if (!key->by_meaning || (key->kind != KEY_ARGUMENT && key->kind != KEY_ROW))
            continue;
        FOR_EACH (group, &selection->groups)
            if (text_equal((*group)->benchmark->name, benchmark) &&
                pairs_get(&(*group)->keys, key->name))
                names_add(&values, pairs_get(&(*group)->keys, key->name));
        swept = values.count > most ? key : swept;
        most = MAX(most, values.count);
    }
    return swept;
}

static void offer_own_figure(struct starting *starting, const char *benchmark)
{
    struct arena *arena = starting->arena;
    const struct key *commits = selection_key(starting->selection, COMMIT_LABEL);
    const struct key *swept = swept_key(starting->selection, benchmark);
    const char *stem = path_name_for(arena, benchmark),
               *where = only(arena, "benchmark", benchmark);
    if (commits && commits->values.count > 2)
        OFFER(starting, ENTRY_FIGURE, arena_format(arena, "%s-history.pdf", stem),
              "kind: history, along: commit, metric: primary, where: [%s]", where);
    else if (swept)
        OFFER(starting, ENTRY_FIGURE,
              arena_format(arena, "%s-by-%s.pdf", stem, path_name_for(arena, swept->name)),
              "kind: line, x: %s, metric: primary, where: [%s]", quoted(arena, swept->name), where);
    else if (!starting->rivals)
        OFFER(starting, ENTRY_FIGURE, arena_format(arena, "%s-runs.pdf", stem),
              "kind: box, metric: primary, where: [%s]", where);
}

static void offer_figures(struct starting *starting)
{
    const struct key *benchmarks = selection_key(starting->selection, "benchmark");
    if (starting->rivals && starting->selection->groups.count <= MOST_BARS) {
        OFFER(starting, ENTRY_FIGURE, "overview.pdf",
              "kind: bar, x: benchmark, metric: primary%s, size: 7x2.2in", starting->baseline);
        OFFER(starting, ENTRY_FIGURE, "memory.pdf",
              "kind: bar, x: benchmark, metric: memory%s, size: 7x2.2in", starting->baseline);
    }
    for (size_t i = 0; i < benchmarks->values.count && i < MOST_OWN_FIGURES; i++)
        offer_own_figure(starting, benchmarks->values.items[i]);
}

/* A macro's name has only letters, so "gcc-12" becomes "gccOneTwo". */
static const char *macro_name(struct arena *arena, const char *value, const char *ending)
{
    static const char *const digits[] = {"Zero", "One", "Two",   "Three", "Four",
                                         "Five", "Six", "Seven", "Eight", "Nine"};
    struct strbuf name = {0};
    for (const char *at = value; *at; at++) {
        if (isdigit((unsigned char)*at))
            strbuf_add(&name, digits[*at - '0']);
        else if (isalpha((unsigned char)*at))
            strbuf_add_char(&name, *at);
    }
    strbuf_add(&name, ending);
    return strbuf_finish(&name, arena);
}

static void offer_numbers(struct starting *starting)
{
    struct arena *arena = starting->arena;
    const struct key *rivals = starting->rivals;
    for (size_t i = 1; rivals && i < rivals->values.count && i <= MOST_NUMBERS; i++) {
        const char *value = rivals->values.items[i];
        const char *candidate = quoted(arena, arena_format(arena, "%s=%s", rivals->name, value));
        OFFER(starting, ENTRY_NUMBER, macro_name(arena, value, "Speedup"),
              "overall: true, metric: primary%s, candidate: %s", starting->baseline, candidate);
        OFFER(starting, ENTRY_NUMBER, macro_name(arena, value, "Memory"),
              "overall: true, metric: memory%s, candidate: %s", starting->baseline, candidate);
    }
    const struct group *first = starting->selection->groups.items[0];
    struct strings filters = {0};
    FOR_EACH (key, &first->keys)
        if (!text_equal(key->name, "role"))
            strings_add(arena, &filters, only(arena, key->name, key->value));
    OFFER(starting, ENTRY_NUMBER, macro_name(arena, first->benchmark->name, "Median"),
          "metric: primary, where: [%s]", strings_join(arena, &filters, ", "));
}

/* The targets, or else a label that has a few values, such as two versions. */
static void choose_rivals(struct starting *starting)
{
    FOR_EACH (key, &starting->selection->keys) {
        bool is_history = text_equal(key->name, COMMIT_LABEL) && key->values.count > 2;
        bool is_few = key->kind == KEY_LABEL && key->values.count <= MOST_NUMBERS && !is_history;
        if (!starting->rivals && key->values.count > 1 && (key->kind == KEY_TARGET || is_few))
            starting->rivals = key;
    }
    const struct key *rivals = starting->rivals;
    if (rivals)
        starting->baseline = arena_format(
            starting->arena, ", baseline: %s",
            quoted(starting->arena,
                   arena_format(starting->arena, "%s=%s", rivals->name, rivals->values.items[0])));
}

static void add_heading(const struct starting *starting, struct strbuf *out)
{
    struct strings values = {0};
    strbuf_add(out, "# The figures, tables and numbers that `pb-report make` builds. The keys of "
                    "an entry are the\n"
                    "# long flags of plot, summary and compare. Up here, such a key is a default "
                    "for all entries.\n"
                    "names: {}  # for print only, as in {peak_rss: Peak memory}\n");
    if (!starting->rivals || starting->rivals->values.count > MOST_LISTED)
        return;
    FOR_EACH (value, &starting->rivals->values)
        strings_add(starting->arena, &values, quoted(starting->arena, *value));
    strbuf_format(out, "order: {%s: [%s]}\n", quoted(starting->arena, starting->rivals->name),
                  strings_join(starting->arena, &values, ", "));
}

bool starter_write(struct arena *arena, struct store *store, struct strbuf *out,
                   struct error *error)
{
    struct specification spec = {.scope.metrics = STRINGS("primary")};
    const struct result *result = query_run(arena, (struct sources){.store = store}, &spec, error);
    if (!result)
        return false;
    struct starting starting = {
        .arena = arena, .store = store, .selection = result->selection, .baseline = ""};
    choose_rivals(&starting);
    offer_figures(&starting);
    if (starting.rivals)
        OFFER(&starting, ENTRY_TABLE, "results.tex", "pivot: %s, metric: primary%s",
              quoted(arena, starting.rivals->name), starting.baseline);
    else
        OFFER(&starting, ENTRY_TABLE, "results.tex", "metric: primary");
    offer_numbers(&starting);
    add_heading(&starting, out);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        strbuf_format(out, "\n%s:\n%s", report_sections[kind].name,
                      strbuf_text(&starting.sections[kind]));
        strbuf_release(&starting.sections[kind]);
    }
    names_release(&starting.taken);
    return true;
}
