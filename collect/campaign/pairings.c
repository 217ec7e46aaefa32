#include "collect/campaign/pairings.h"

#include "collect/campaign/keys.h"
#include "collect/campaign/suite.h"
#include "store/lib/base/names.h"
#include "store/lib/notation/amount.h"
#include "store/lib/notation/color.h"
#include "store/lib/system/path.h"

struct crossing {
    struct arena *arena;
    struct campaign *campaign;
    const struct campaign_flags *flags;
    struct node *top, *overrides, *flag_targets;
    struct slice slice;
    struct names declared; /* the arguments that the file has anywhere */
    struct names benchmarks;
    struct strings keys; /* for messages: the names that a filter could have */
    uint64_t permutations;
    size_t pairings;
    struct error *error;
};

static void note_declared(struct crossing *crossing, const struct node *map)
{
    for (size_t i = 0; i < node_size(map); i++) {
        const struct node *member = map->items[i];
        for (size_t j = 0; text_equal(member->key, "args") && j < node_size(member); j++)
            names_add(&crossing->declared, member->items[j]->key);
        note_declared(crossing, member);
    }
}

static bool is_launcher_key(const struct layers *layers, const char *name)
{
    return layers_get(layers, "launcher") && strings_contain(&launcher_point_keys, name);
}

static bool add_argument(struct crossing *crossing, const struct layers *layers,
                         const struct node *node)
{
    struct sweep *sweep = &layers->pairing->sweep;
    struct values values;
    if (key_is_reserved(node->key) || is_launcher_key(layers, node->key))
        return node_error(node, layers->error,
                          "the name \"%s\" is reserved; call the argument something else",
                          node->key);
    if (pairs_get(&crossing->campaign->labels, node->key))
        return node_error(node, layers->error, "\"%s\" is both an argument and a label; rename one",
                          node->key);
    if (!record_check_name("argument", node->key, layers->error))
        return node_blame(node, layers->error);
    if (sweep->arguments.count >= RECORD_KEYS_LIMIT / 2)
        return node_error(node, layers->error,
                          "a benchmark has more arguments than the limit of %d",
                          RECORD_KEYS_LIMIT / 2);
    if (!values_from_node(layers->arena, node, &layers->constants, &values, layers->error))
        return false;
    sweep_add(layers->arena, sweep, node->key, values, node);
    return true;
}

/* -p replaces the values of an argument, and adds one that no benchmark has to all. */
static bool read_arguments(struct crossing *crossing, const struct layers *layers)
{
    struct layers in_file = *layers;
    in_file.maps[LAYER_FLAGS] = NULL;
    const struct node *args = layers_get(&in_file, "args"),
                      *flags = node_get(crossing->overrides, "args");
    if (!node_need_map(args, layers->error))
        return false;
    for (size_t i = 0; i < node_size(args); i++) {
        const struct node *flag = node_get(flags, args->items[i]->key);
        if (!add_argument(crossing, layers, flag ? flag : args->items[i]))
            return false;
    }
    for (size_t i = 0; i < node_size(flags); i++) {
        const char *name = flags->items[i]->key;
        if (!is_launcher_key(layers, name) &&
            names_find(&crossing->declared, name) == NAME_ABSENT &&
            !add_argument(crossing, layers, flags->items[i]))
            return false;
    }
    const struct suite_test *test = layers->pairing->benchmark->test;
    for (size_t i = 0; test && i < 2; i++) {
        const struct strings *sets = i ? &test->environment_sets : &test->argument_sets;
        if (sets->count)
            sweep_add(layers->arena, &layers->pairing->sweep, i ? "test_env" : "test_args",
                      (struct values){sets->count, *sets}, crossing->top);
    }
    return sweep_zip(layers->arena, &layers->pairing->sweep, layers_get(layers, "zip"),
                     layers->error);
}

static void declare_keys(const struct layers *layers)
{
    struct pairing *pairing = layers->pairing;
    FOR_EACH (argument, &pairing->sweep.arguments)
        *list_add(layers->arena, &pairing->scope.keys) = (struct pair){argument->name};
    *list_add(layers->arena, &pairing->scope.keys) = (struct pair){"round"};
    for (size_t i = 0; layers_get(layers, "launcher") && i < launcher_point_keys.count; i++)
        *list_add(layers->arena, &pairing->scope.keys) =
            (struct pair){launcher_point_keys.items[i]};
}

static bool check_timeouts(const struct layers *layers)
{
    const struct pairing *pairing = layers->pairing;
    SCOPED(arena) scratch = {0};
    struct variants variants =
        campaign_variants(pairing, &STRINGS(pairing->settings.timeout_text), &scratch);
    for (size_t i = 0; pairing->settings.timeout_text && i < variants.firsts.count; i++) {
        struct scope scope = pairing->scope;
        double seconds;
        scope.keys = sweep_arguments(&pairing->sweep,
                                     variants.firsts.items[i] - pairing->first_point, &scratch);
        const char *text = template_fill(pairing->settings.timeout_text, &scope, &scratch);
        if (!text_equal(text, "none") && !duration_parse(text, &seconds, layers->error))
            return node_blame(layers_get(layers, "timeout"), layers->error);
    }
    return true;
}

static bool passes_by_name(const struct crossing *crossing, const struct pairs *fixed)
{
    FOR_EACH (each, &crossing->slice)
        if (key_is_reserved(each->filter.key) &&
            !slice_accepts(each, pairs_get(fixed, each->filter.key)))
            return false;
    return true;
}

static bool start_pairing(struct crossing *crossing, struct layers *layers, struct pairing *pairing)
{
    struct pairs *fixed = &pairing->scope.fixed;
    *fixed = pairs_copy(crossing->arena, &crossing->campaign->labels);
    pairs_set(crossing->arena, fixed, "benchmark", pairing->benchmark->name);
    if (pairing->target)
        pairs_set(crossing->arena, fixed, "target", pairing->target->name);
    layers->pairing = pairing;
    layers->constants = pairing->scope;
    return settings_read_vars(layers);
}

static bool add_pairing(struct crossing *crossing, struct layers layers,
                        const struct benchmark *benchmark, const struct target *target)
{
    struct pairing pairing = {benchmark, target, .labels = crossing->campaign->labels};
    if (++crossing->pairings > CAMPAIGN_PAIRINGS_LIMIT)
        return node_error(
            crossing->top, crossing->error,
            "benchmarks times targets is past the limit of %d; make some of them arguments",
            CAMPAIGN_PAIRINGS_LIMIT);
    if (!start_pairing(crossing, &layers, &pairing))
        return false;
    if (!passes_by_name(crossing, &pairing.scope.fixed))
        return true;
    if (!read_arguments(crossing, &layers))
        return false;
    declare_keys(&layers);
    if (!source_declare(&layers, crossing->campaign) || !launchers_read(&layers) ||
        !settings_read(&layers))
        return false;
    if (pairing.settings.skip_reason)
        pairing.sweep.arguments.count = pairing.launchers.count = 0;
    FOR_EACH (argument, &pairing.sweep.arguments)
        if (!strings_contain(&crossing->keys, argument->name))
            strings_add(crossing->arena, &crossing->keys, argument->name);
    struct node *exclude = layers_get(&layers, "exclude");
    struct sweep_cuts cuts = {exclude, &crossing->slice, &pairing.scope.fixed,
                              !benchmark->test &&
                                  exclude == node_get(layers.maps[LAYER_BENCHMARK], "exclude")};
    if (!sweep_expand(crossing->arena, &pairing.sweep, &cuts, &crossing->permutations,
                      crossing->error))
        return false;
    if (pairing.sweep.count)
        *list_add(crossing->arena, &crossing->campaign->pairings) = pairing;
    return !pairing.sweep.count || check_timeouts(&layers);
}

/* Targets may be a map, or just a list of names. */
static struct node *as_map(struct arena *arena, struct node *targets)
{
    if (node_is_empty(targets) || targets->kind == NODE_MAP)
        return targets;
    struct node *map = node_new(arena, NODE_MAP, targets->source);
    SCOPED(names) seen = {0};
    for (size_t i = 0; i < node_length(targets); i++) {
        struct node *entry = node_new(arena, NODE_MAP, targets->source);
        entry->line = node_at(targets, i)->line;
        if (names_insert(&seen, node_at(targets, i)->text))
            node_add(arena, map, node_at(targets, i)->text, entry);
    }
    return map;
}

static bool add_target(struct crossing *crossing, struct layers layers,
                       const struct benchmark *benchmark, const struct node *named)
{
    struct target *target = arena_new(crossing->arena, 1, sizeof *target);
    const struct node *color = layers_get(&layers, "color");
    uint32_t rgb;
    *target = (struct target){named->key, color ? color->text : NULL};
    if (!record_check_name("target", target->name, crossing->error))
        return node_blame(named, crossing->error);
    if (color && !color_parse(color->text, &rgb))
        return node_error(
            color, crossing->error,
            "\"%.80s\" is no colour; write \"#rrggbb\" in quotes, or a name such as blue",
            color->text);
    for (size_t layer = LAYER_PAIRING; layer <= LAYER_TARGET; layer++) {
        const struct node *uncolored = node_get(layers.maps[layer], "color");
        if (uncolored && node_is_empty(uncolored) && !*uncolored->text)
            return node_error(
                uncolored, crossing->error,
                "color is empty, since # starts a comment; write \"#rrggbb\" in quotes");
        if (!node_need_map(layers.maps[layer], crossing->error))
            return false;
    }
    return add_pairing(crossing, layers, benchmark, target);
}

static bool add_benchmark(struct crossing *crossing, struct layers layers, struct benchmark made)
{
    struct benchmark *benchmark =
        memcpy(arena_new(crossing->arena, 1, sizeof made), &made, sizeof made);
    const struct node *place = layers.maps[LAYER_BENCHMARK] ? layers.maps[LAYER_BENCHMARK]
                                                            : crossing->top,
                      *description = node_get(place, "description");
    benchmark->description = node_is_empty(description) || made.test ? NULL : description->text;
    const struct node *primary = layers_get(&layers, "primary");
    benchmark->primary = node_is_empty(primary) ? NULL : primary->text;
    if (benchmark->primary && !record_check_name("metric", benchmark->primary, crossing->error))
        return node_blame(primary, crossing->error);
    if (!record_check_name("benchmark", made.name, crossing->error))
        return node_blame(place, crossing->error);
    if (!names_insert(&crossing->benchmarks, made.name))
        return node_error(place, crossing->error, "two benchmarks are called \"%s\"; rename one",
                          made.name);
    struct node *own = as_map(crossing->arena, node_get(layers.maps[LAYER_BENCHMARK], "targets"));
    struct node *common = as_map(crossing->arena, node_get(crossing->top, "targets"));
    struct node *named = node_size(own)                      ? own
                         : node_size(crossing->flag_targets) ? crossing->flag_targets
                                                             : common;
    struct strings names = {0};
    for (size_t i = 0; i < node_size(named); i++)
        strings_add(crossing->arena, &names, named->items[i]->key);
    slice_compare_among(&crossing->slice, "target", &names);
    for (size_t i = 0; i < node_size(named); i++) {
        const char *name = named->items[i]->key;
        layers.maps[LAYER_TARGET_FLAG] = node_get(crossing->flag_targets, name);
        layers.maps[LAYER_PAIRING] = named == own ? own->items[i] : NULL;
        layers.maps[LAYER_TARGET] = named == common ? common->items[i] : node_get(common, name);
        if ((layers.maps[LAYER_TARGET_FLAG] || !node_size(crossing->flag_targets)) &&
            !add_target(crossing, layers, benchmark, named->items[i]))
            return false;
    }
    return node_size(named) || add_pairing(crossing, layers, benchmark, NULL);
}

/* `node` is an entry of `benchmarks`, or NULL for what the top level itself describes. */
static bool add_entry(struct crossing *crossing, struct node *node, const char *name)
{
    struct layers layers = {{[LAYER_FLAGS] = crossing->overrides,
                             [LAYER_BENCHMARK] = node,
                             [LAYER_TOP] = crossing->top},
                            crossing->arena,
                            .folder = crossing->campaign->folder,
                            .warnings = &crossing->campaign->warnings,
                            .error = crossing->error};
    const struct node *listed = node_get(node ? node : crossing->top, "suite");
    if (node_is_empty(listed))
        return add_benchmark(crossing, layers, (struct benchmark){name});
    struct suite suite = {0};
    struct pairing whole = {&(struct benchmark){name}};
    bool done = start_pairing(crossing, &layers, &whole) &&
                suite_read(&layers, listed, crossing->campaign->folder,
                           crossing->flags->include_skipped, &suite);
    for (size_t i = 0; done && i < suite.count; i++)
        done = add_benchmark(crossing, layers,
                             (struct benchmark){suite.items[i].name, .test = &suite.items[i]});
    return done;
}

static bool check_slice(struct crossing *crossing)
{
    struct error *error = crossing->error;
    struct strings benchmarks = {0};
    FOR_EACH (benchmark, &crossing->benchmarks)
        strings_add(crossing->arena, &benchmarks, benchmark->text);
    FOR_EACH (each, &crossing->slice) {
        const struct filter *filter = &each->filter;
        bool names_benchmarks = text_equal(filter->key, "benchmark") && !filter_has_globs(filter);
        for (size_t j = 0; names_benchmarks && j < filter->values.count; j++) {
            if (strings_contain(&benchmarks, filter->values.items[j]))
                continue;
            error_write(error, "the campaign has no benchmark \"%s\"", filter->values.items[j]);
            error_list(error, "it has", benchmarks.items, benchmarks.count);
            return false;
        }
        if (strings_contain(&crossing->keys, filter->key) ||
            names_find(&crossing->declared, filter->key) != NAME_ABSENT)
            continue;
        error_write(error, "--where %s: the campaign has no key \"%s\"", filter->text, filter->key);
        error_list(error, "it has", crossing->keys.items, crossing->keys.count);
        error_suggest(error, filter->key, crossing->keys.items, crossing->keys.count);
        return false;
    }
    return crossing->campaign->pairings.count ||
           error_set(error, "%s leaves no point to run; --dry-run without filters lists the points",
                     crossing->slice.count ? "--where" : "exclude or -t");
}

/* The filter that --benchmark stands for comes after those that were typed. */
static void conclude_slice(const struct crossing *crossing)
{
    struct campaign *campaign = crossing->campaign;
    for (size_t i = 0; i < crossing->flags->where.count; i++) {
        const struct slice_filter *each = &crossing->slice.items[i];
        campaign->where.items[i] = slice_stored_text(crossing->arena, each);
        if (!each->excludes)
            strings_add_format(crossing->arena, &campaign->warnings,
                               "--where %s excludes nothing, since every point passes it",
                               each->filter.text);
    }
}

static bool add_entries(struct crossing *crossing)
{
    struct layers whole = {
        .maps = {[LAYER_FLAGS] = crossing->overrides, [LAYER_TOP] = crossing->top},
        .arena = crossing->arena,
        .folder = crossing->campaign->folder,
        .warnings = &crossing->campaign->warnings,
        .error = crossing->error};
    if (!source_read(whole, crossing->campaign))
        return false;
    struct node *top = crossing->top, *benchmarks = node_get(top, "benchmarks");
    if (!node_need_map(benchmarks, crossing->error))
        return false;
    for (size_t i = 0; i < node_size(benchmarks); i++)
        if (!add_entry(crossing, benchmarks->items[i], benchmarks->items[i]->key))
            return false;
    if (node_size(benchmarks) && !node_get(top, "suite"))
        return true;
    bool has_command = node_get(top, "suite") || node_get(top, "command") || node_get(top, "shell");
    for (size_t i = 0; i < node_size(node_get(top, "targets")); i++)
        has_command |= node_get(node_get(top, "targets")->items[i], "command") ||
                       node_get(node_get(top, "targets")->items[i], "shell");
    if (!has_command)
        return node_error(
            benchmarks ? benchmarks : top, crossing->error,
            "the campaign has no benchmark; add one as in benchmarks: {NAME: {command: ...}}");
    const char *file = path_name(top->source), *dot = strrchr(file, '.');
    return add_entry(crossing, NULL,
                     arena_bytes(crossing->arena, file,
                                 dot && dot > file ? (size_t)(dot - file) : strlen(file)));
}

bool pairings_read(struct arena *arena, struct node *top, const struct campaign_flags *flags,
                   struct campaign *campaign, struct error *error)
{
    struct crossing crossing = {arena, campaign, flags, top, .error = error};
    text_split(arena, "benchmark,target", ',', &crossing.keys);
    FOR_EACH (label, &campaign->labels)
        strings_add(arena, &crossing.keys, label->name);
    note_declared(&crossing, top);
    bool done = (crossing.overrides = flags_overrides(arena, flags, error)) &&
                keys_check(arena, crossing.overrides, campaign_keys, error) &&
                (crossing.flag_targets = flags_targets(arena, flags, error)) &&
                slice_parse(arena, &campaign->where, &crossing.slice, error) &&
                add_entries(&crossing) && check_slice(&crossing);
    if (done)
        conclude_slice(&crossing);
    slice_release(&crossing.slice);
    names_release(&crossing.declared);
    names_release(&crossing.benchmarks);
    return done;
}
