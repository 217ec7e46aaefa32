#include "collect/campaign/suite.h"

#include <unistd.h>

#include "collect/campaign/syntax/words.h"
#include "store/lib/base/names.h"
#include "store/lib/system/lines.h"
#include "store/lib/system/path.h"

enum { LINE_LIMIT = RECORD_NAME_LIMIT };

struct rules {
    LIST_OF(struct suite_rule);
};

static bool read_rules(const struct layers *layers, struct node *node, struct rules *rules)
{
    if (!node) {
        struct suite_rule pair = {.ranks = 2}, sweep = {.least_ranks = 2};
        text_split(layers->arena, "pt-to-pt", ',', &pair.folders);
        text_split(layers->arena, "coll,init", ',', &sweep.folders);
        *list_add(layers->arena, rules) = pair;
        *list_add(layers->arena, rules) = sweep;
    }
    for (size_t i = 0; i < node_length(node); i++) {
        const struct node *map = node_at(node, i);
        struct suite_rule *rule = list_add(layers->arena, rules);
        if (!layers_constants(layers, node_get(map, "match"), &rule->folders) ||
            !layers_count(layers, node_get(map, "ranks"), 1, &rule->ranks) ||
            !layers_count(layers, node_get(map, "least_ranks"), 1, &rule->least_ranks))
            return false;
        if (!rule->folders.count || !rule->ranks == !rule->least_ranks)
            return node_error(map, layers->error,
                              "a rule has match and either ranks or least_ranks, as in {match: "
                              "pt-to-pt, ranks: 2}");
    }
    return true;
}

static const struct suite_rule *rule_for(struct arena *arena, const struct rules *rules,
                                         const char *name)
{
    const char *path = arena_format(arena, "/%s/", name);
    FOR_EACH (rule, rules)
        for (size_t j = 0; j < rule->folders.count; j++)
            if (strstr(path, arena_format(arena, "/%s/", rule->folders.items[j])))
                return rule;
    return NULL;
}

static bool read_sets(struct arena *arena, const char *program, const char *ending,
                      struct strings *sets, struct error *error)
{
    const char *path = arena_format(arena, "%s%s", program, ending);
    struct lines lines;
    if (access(path, F_OK) != 0)
        return true;
    if (!lines_open(&lines, path, RECORD_VALUE_LIMIT, error))
        return false;
    bool done = true;
    while (done && lines_next(&lines, error)) {
        const char *line = text_trim(lines.text);
        struct strings words = {0};
        if (!*line || *line == '#' || strings_contain(sets, line))
            continue;
        done =
            (words_split(arena, line, &words, NULL, error) &&
             (!text_equal(ending, ".env") || words.count % 2 == 0 ||
              error_set(
                  error,
                  "an odd number of words (%zu); write VAR value VAR value, with a value for each",
                  words.count))) ||
            error_prefix(error, "%s:%zu: ", path, lines.number);
        strings_add(arena, sets, arena_text(arena, line));
    }
    lines_close(&lines);
    return done && !lines.failed;
}

struct listing {
    const struct layers *layers;
    const char *root;
    const char *arguments; /* for every test; or NULL */
    bool include_skipped;
    struct rules rules;
    struct names seen;
    struct suite *suite;
};

static void add_common_arguments(const struct listing *listing, struct strings *sets)
{
    struct arena *arena = listing->layers->arena;
    if (!listing->arguments || !*listing->arguments)
        return;
    FOR_EACH (set, sets)
        *set = arena_format(arena, "%s %s", *set, listing->arguments);
    if (!sets->count)
        strings_add(arena, sets, listing->arguments);
}

static bool add_test(struct listing *listing, const struct lines *lines)
{
    const struct layers *layers = listing->layers;
    struct arena *arena = layers->arena;
    char *name = text_trim(lines->text);
    bool commented = *name == '#';
    name = text_trim(name + strspn(name, "#"));
    /* After a #, words with spaces between them are a remark and no path. */
    if (!*name || (commented && strpbrk(name, " \t")))
        return true;
    size_t at = names_add(&listing->seen, name);
    if (at < listing->suite->count && (commented || !listing->suite->items[at].skip_reason))
        return true;
    struct suite_test *test =
        at < listing->suite->count ? &listing->suite->items[at] : list_add(arena, listing->suite);
    *test = (struct suite_test){arena_text(arena, name),
                                path_join(arena, listing->root, name + strspn(name, "/")),
                                arena_format(arena, "%s:%zu", lines->name, lines->number),
                                .rule = rule_for(arena, &listing->rules, name)};
    if (commented && !listing->include_skipped) {
        test->skip_reason = "commented out in the list";
        return true;
    }
    if (!test->rule && layers_get(layers, "launcher"))
        strings_add_format(arena, layers->warnings,
                           "%s: no rule matches the test \"%s\", so it runs on the "
                           "launcher's own ranks, or on 2; add one under suite: rules",
                           test->place, name);
    if (!read_sets(arena, test->program, ".args", &test->argument_sets, layers->error))
        return false;
    add_common_arguments(listing, &test->argument_sets);
    return read_sets(arena, test->program, ".env", &test->environment_sets, layers->error);
}

bool suite_read(const struct layers *layers, const struct node *node, const char *folder,
                bool include_skipped, struct suite *suite)
{
    struct listing listing = {.layers = layers, .include_skipped = include_skipped, .suite = suite};
    const char *list = NULL;
    struct lines lines;
    if (!layers_constant(layers, node_get(node, "list"), &list) ||
        !layers_constant(layers, node_get(node, "root"), &listing.root) ||
        !layers_constant(layers, node_get(node, "args"), &listing.arguments) ||
        !read_rules(layers, node_get(node, "rules"), &listing.rules))
        return false;
    if (listing.arguments &&
        !words_split(layers->arena, listing.arguments, &(struct strings){0}, NULL, layers->error))
        return node_blame(node_get(node, "args"), layers->error);
    if (!list)
        return node_error(node, layers->error,
                          "the suite has no list; write suite: {list: FILE, root: FOLDER}");
    list = path_join(layers->arena, folder, list);
    listing.root = listing.root ? path_join(layers->arena, folder, listing.root)
                                : path_folder(layers->arena, list);
    if (!lines_open(&lines, list, LINE_LIMIT, layers->error))
        return node_blame(node, layers->error);
    bool done = true;
    while (done && lines_next(&lines, layers->error))
        done = add_test(&listing, &lines);
    lines_close(&lines);
    names_release(&listing.seen);
    return done && !lines.failed &&
           (suite->count || node_error(node, layers->error, "%s lists no test", list));
}

static bool is_set_for_target(const struct layers *layers, const char *variable)
{
    for (size_t layer = 0; layer < LAYER_BENCHMARK; layer++)
        if (node_get(node_get(layers->maps[layer], "env"), variable))
            return true;
    return false;
}

void suite_warn_of_overruled(const struct layers *layers)
{
    const struct suite_test *test = layers->pairing->benchmark->test;
    struct arena *arena = layers->arena;
    FOR_EACH (set, &test->environment_sets) {
        struct strings words = {0};
        struct error checked_before;
        words_split(arena, *set, &words, NULL, &checked_before);
        for (size_t i = 0; i < words.count; i += 2)
            if (is_set_for_target(layers, words.items[i]))
                strings_add_once(
                    arena, layers->warnings,
                    arena_format(arena,
                                 "%s.env sets %s, so on those lines the value from a target or "
                                 "--env has no effect; set it in only one place",
                                 test->program, words.items[i]));
    }
}

void suite_fill(struct arena *arena, const struct pairs *args, struct settings *settings)
{
    const char *arguments = pairs_get(args, "test_args"),
               *environment = pairs_get(args, "test_env");
    struct strings words = {0};
    struct error ignored; /* both were split when they were read */
    if (arguments)
        words_split(arena, arguments, &settings->command.words, NULL, &ignored);
    if (environment)
        words_split(arena, environment, &words, NULL, &ignored);
    for (size_t i = 0; i + 1 < words.count; i += 2)
        pairs_set(arena, &settings->env, words.items[i], words.items[i + 1]);
}
