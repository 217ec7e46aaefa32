#include "collect/campaign/flags.h"

#include <ctype.h>

#include "collect/campaign/syntax/range.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/utf8.h"

#define AT(member) offsetof(struct campaign_flags, member)

enum { LONGEST_MADE_NAME = 200 };

const struct flag campaign_point_flags[] = {
    {"command", 'c', FLAG_REPEATED, AT(commands), "COMMAND",
     "a command to measure; each is a target"},
    {"name", 0, FLAG_REPEATED, AT(names), "NAME", "a shorter name for each -c, in their order"},
    {"shell", 0, FLAG_SWITCH, AT(shell), NULL,
     "run each -c, and the hooks given by flags, with /bin/sh"},
    {"parameter", 'p', FLAG_REPEATED, AT(parameters), "NAME=VALUES",
     "an argument to sweep: A,B or FROM..TO[:STEP] or FROM..TO:xFACTOR; \\, is a comma"},
    {"target", 't', FLAG_REPEATED, AT(targets), "NAME[:VAR=VALUE]",
     "a target and its environment; with a file, only these targets run"},
    {"benchmark", 'b', FLAG_REPEATED, AT(benchmarks), "NAME",
     "run only this benchmark; without a file, its name"},
    {"where", 'w', FLAG_REPEATED, AT(where), "KEY=VALUE",
     "run only the points that pass this filter"},
    {"label", 'l', FLAG_PAIRS, AT(labels), "KEY=VALUE",
     "a further key of every point, such as commit=3f9a"},
    {"var", 0, FLAG_PAIRS, AT(vars), "NAME=VALUE", "the value of a placeholder"},
    {"env", 'e', FLAG_PAIRS, AT(env), "NAME=VALUE", "a variable of the commands' environment"},
    {"depends", 0, FLAG_REPEATED, AT(depends), "PATH",
     "a file or folder whose change makes a new build, as a rebuilt program does"},
    {"timeout", 0, FLAG_TEXT, AT(timeout), "DURATION", "the time limit of a run"},
    {"parse", 0, FLAG_TEXT, AT(parse), "FORMAT",
     "read metrics from output of this format, or by this format file"},
    {"metric", 'm', FLAG_PAIRS, AT(metrics), "NAME=REGEX",
     "read a metric from the output; NAME[UNIT,higher] gives its unit and direction"},
    {"shard", 0, FLAG_TEXT, AT(shard), "I/N",
     "run the Ith of N parts, from 1; targets that are compared stay together"},
    {"include-skipped", 0, FLAG_SWITCH, AT(include_skipped), NULL,
     "also run the tests that a suite's list comments out"},
    {0},
};

const struct flag campaign_count_flags[] = {
    {"runs", 'n', FLAG_TEXT, AT(runs), "N", "bring every point to N runs (default 20)"},
    {0},
};

const struct flag campaign_run_flags[] = {
    {"warmup", 0, FLAG_TEXT, AT(warmup), "N",
     "runs of each point that come first, and are not stored (default 1)"},
    {"ok-exit", 0, FLAG_TEXT, AT(ok_exit), "CODE,CODE", "further exit codes that count as success"},
    {"cpus", 0, FLAG_TEXT, AT(cpus), "LIST", "pin the command to these CPUs, such as 0-3,8"},
    {"output", 0, FLAG_TEXT, AT(output), "SIZE",
     "how much of each stream to store: a size, all or discard (default 256KiB)"},
    {"events", 0, FLAG_LIST, AT(events), "EVENT,EVENT",
     "count these events, by perf's or libpfm4's names; detailed is a usual set"},
    {"monitor", 0, FLAG_LIST, AT(monitor), "MODE,MODE",
     "watch gpu, os, memory, link or power during each run"},
    {"device", 0, FLAG_LIST, AT(device), "KIND:ID",
     "watch only these devices, such as gpu:0, gpu:UUID, net:eth0, disk:sda or npu:0"},
    {"interval", 0, FLAG_TEXT, AT(interval), "DURATION", "the time between samples"},
    {"pss", 0, FLAG_SWITCH, AT(pss), NULL,
     "also sample the proportional set size, which slows large jobs"},
    {"stop-at-exit", 0, FLAG_SWITCH, AT(stop_at_exit), NULL,
     "read exact memory figures from a stop at each exit, through ptrace"},
    {"setup", 0, FLAG_TEXT, AT(setup), "COMMAND", "an untimed command before all runs"},
    {"before-run", 0, FLAG_TEXT, AT(before_run), "COMMAND", "an untimed command before each run"},
    {"after-run", 0, FLAG_TEXT, AT(after_run), "COMMAND", "an untimed command after each run"},
    {"teardown", 0, FLAG_TEXT, AT(teardown), "COMMAND", "an untimed command after all runs"},
    {0},
};

static void add_text(struct arena *arena, struct node *map, const char *key, const char *text,
                     const char *flag)
{
    if (text)
        node_add(arena, map, key, node_new_text(arena, text, flag));
}

static struct node *add_map(struct arena *arena, struct node *map, const char *key,
                            const char *flag)
{
    return node_add(arena, map, key, node_new(arena, NODE_MAP, flag));
}

static void add_list(struct arena *arena, struct node *map, const char *key,
                     const struct strings *list, const char *flag)
{
    if (list->count)
        node_add(arena, map, key, node_new_list(arena, list, flag));
}

static void add_pairs(struct arena *arena, struct node *map, const char *key,
                      const struct pairs *pairs, const char *flag)
{
    struct node *inner = add_map(arena, map, key, flag);
    FOR_EACH (pair, pairs)
        add_text(arena, inner, pair->name, pair->value, flag);
}

static void add_command(struct arena *arena, struct node *map, const char *key, const char *command,
                        bool shell, const char *flag)
{
    if (command)
        add_text(arena, add_map(arena, map, key, flag), shell ? "shell" : "command", command, flag);
}

static struct node *value_node(struct arena *arena, const char *text, const char *flag)
{
    struct range_text range;
    if (!range_split(arena, text, &range))
        return node_new_text(arena, text, flag);
    struct node *map = node_new(arena, NODE_MAP, flag);
    add_text(arena, map, "from", range.from, flag);
    add_text(arena, map, "to", range.to, flag);
    add_text(arena, map, "step", range.step, flag);
    add_text(arena, map, "factor", range.factor, flag);
    return map;
}

static bool add_parameter(struct arena *arena, struct node *args, const char *text,
                          struct error *error)
{
    struct pair pair;
    struct strings values = {0};
    if (!pair_parse(arena, text, &pair))
        return error_set(error, "-p %s: write NAME=A,B or NAME=FROM..TO", text);
    const char *flag = arena_format(arena, "-p %s", pair.name);
    if (node_get(args, pair.name))
        return error_set(error, "%s is given twice; list its values with commas", flag);
    text_split(arena, pair.value, ',', &values);
    struct node *list = node_new(arena, NODE_LIST, flag);
    for (size_t i = 0; i < values.count; i++)
        node_add(arena, list, NULL, value_node(arena, values.items[i], flag));
    node_add(arena, args, pair.name, list->count == 1 ? list->items[0] : list);
    return true;
}

static void add_metric(struct arena *arena, struct node *metrics, struct pair metric)
{
    char *name = arena_text(arena, metric.name),
         *bracket = text_ends_with(name, "]") ? strchr(name, '[') : NULL;
    struct strings facts = {0};
    if (bracket) {
        name[strlen(name) - 1] = '\0';
        *bracket = '\0';
        text_split(arena, bracket + 1, ',', &facts);
    }
    struct node *map = add_map(arena, metrics, name, "--metric");
    add_text(arena, map, "regex", metric.value, "--metric");
    for (size_t i = 0; i < facts.count; i++)
        add_text(arena, map, TEXT_IS_ONE_OF(facts.items[i], "lower", "higher") ? "better" : "unit",
                 facts.items[i], "--metric");
}

struct node *flags_overrides(struct arena *arena, const struct campaign_flags *flags,
                             struct error *error)
{
    struct node *map = node_new(arena, NODE_MAP, "the flags"),
                *args = add_map(arena, map, "args", "-p"),
                *hooks = add_map(arena, map, "hooks", "the flags");
    for (size_t i = 0; i < flags->parameters.count; i++)
        if (!add_parameter(arena, args, flags->parameters.items[i], error))
            return NULL;
    struct node *metrics = flags->metrics.count ? add_map(arena, map, "metrics", "--metric") : NULL;
    for (size_t i = 0; i < flags->metrics.count; i++)
        add_metric(arena, metrics, flags->metrics.items[i]);
    add_pairs(arena, map, "vars", &flags->vars, "--var");
    add_pairs(arena, map, "env", &flags->env, "--env");
    add_text(arena, map, "timeout", flags->timeout, "--timeout");
    add_text(arena, map, "parse", flags->parse, "--parse");
    add_text(arena, map, "runs", flags->runs, "-n");
    add_text(arena, map, "warmup", flags->warmup, "--warmup");
    add_text(arena, map, "ok_exit", flags->ok_exit, "--ok-exit");
    add_text(arena, map, "cpus", flags->cpus, "--cpus");
    add_text(arena, map, "output", flags->output, "--output");
    add_text(arena, map, "interval", flags->interval, "--interval");
    add_text(arena, map, "pss", flags->pss ? "true" : NULL, "--pss");
    add_text(arena, map, "stop_at_exit", flags->stop_at_exit ? "true" : NULL, "--stop-at-exit");
    add_list(arena, map, "depends", &flags->depends, "--depends");
    add_list(arena, map, "events", &flags->events, "--events");
    add_list(arena, map, "monitor", &flags->monitor, "--monitor");
    add_list(arena, map, "device", &flags->device, "--device");
    add_command(arena, hooks, "setup", flags->setup, flags->shell, "--setup");
    add_command(arena, hooks, "before_run", flags->before_run, flags->shell, "--before-run");
    add_command(arena, hooks, "after_run", flags->after_run, flags->shell, "--after-run");
    add_command(arena, hooks, "teardown", flags->teardown, flags->shell, "--teardown");
    return map;
}

/* A colon parts two variables only before NAME=, so that PATH=a:b keeps its own. */
static char *next_variable(char *text)
{
    for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const char *end = colon + 1;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        if (end > colon + 1 && *end == '=') {
            *colon = '\0';
            return colon + 1;
        }
    }
    return NULL;
}

struct node *flags_targets(struct arena *arena, const struct campaign_flags *flags,
                           struct error *error)
{
    struct node *targets = node_new(arena, NODE_MAP, "-t");
    for (size_t i = 0; i < flags->targets.count; i++) {
        char *name = arena_text(arena, flags->targets.items[i]), *next = next_variable(name);
        const char *flag = arena_format(arena, "-t %s", name);
        if (node_get(targets, name)) {
            error_write(error, "%s is given twice; give each target its own name", flag);
            return NULL;
        }
        struct node *env = add_map(arena, add_map(arena, targets, name, flag), "env", flag);
        for (char *variable; (variable = next);) {
            struct pair pair;
            next = next_variable(variable);
            if (pair_parse(arena, variable, &pair))
                add_text(arena, env, pair.name, pair.value, flag);
        }
    }
    return targets;
}

static const char *name_for(struct arena *arena, const char *command)
{
    struct strbuf name = {0};
    size_t length = strnlen(command, LONGEST_MADE_NAME);
    while (length && (command[length] & 0xc0) == 0x80)
        length--;
    utf8_add_repaired(&name, command, length);
    if (command[length])
        strbuf_format(&name, "...%s", hash_text(arena, hash_bytes(command, strlen(command)), 8));
    return strbuf_finish(&name, arena);
}

static bool add_commands(struct arena *arena, const struct campaign_flags *flags, struct node *map,
                         const char *only_name, struct error *error)
{
    for (size_t i = 0; i < flags->commands.count; i++) {
        const char *command = flags->commands.items[i];
        const char *name = only_name                ? only_name
                           : i < flags->names.count ? flags->names.items[i]
                                                    : name_for(arena, command);
        if (node_get(map, name))
            return error_set(error, "two commands are called \"%s\"; tell them apart with --name",
                             name);
        if (!command[strspn(command, " \t")])
            return error_set(error, "-c: the command is empty");
        add_command(arena, map, name, command, flags->shell, "-c");
    }
    return true;
}

struct node *flags_campaign(struct arena *arena, const struct campaign_flags *flags,
                            const struct strings *words, struct error *error)
{
    struct node *top = node_new(arena, NODE_MAP, "the command"),
                *benchmarks = add_map(arena, top, "benchmarks", "the command");
    const char *name = flags->benchmarks.count ? flags->benchmarks.items[0] : NULL;
    bool done = true;
    if (flags->benchmarks.count > 1 || flags->names.count > flags->commands.count) {
        done = error_set(
            error,
            "there are more names than commands; give one --benchmark, and a --name for each -c");
    } else if (words->count && flags->commands.count) {
        done = error_set(error, "there is both -c and a command after --; remove one");
    } else if (words->count && flags->shell) {
        const char *script = strings_join(arena, words, " ");
        add_command(arena, benchmarks, name ? name : name_for(arena, script), script, true,
                    "the command");
    } else if (words->count) {
        add_list(arena,
                 add_map(arena, benchmarks,
                         name ? name : name_for(arena, strings_join(arena, words, " ")),
                         "the command"),
                 "command", words, "the command");
    } else if (flags->targets.count) {
        /* -t has the targets, so each command is a benchmark. */
        done =
            add_commands(arena, flags, benchmarks, flags->commands.count == 1 ? name : NULL, error);
    } else {
        done =
            add_commands(arena, flags,
                         add_map(arena, add_map(arena, benchmarks, name ? name : "command", "-c"),
                                 "targets", "-c"),
                         NULL, error);
    }
    return done ? top : NULL;
}
