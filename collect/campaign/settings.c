#include "collect/campaign/layers.h"
#include "collect/campaign/suite.h"
#include "collect/parse/described/library.h"
#include "collect/parse/reading/pattern.h"
#include "collect/probe/counters.h"
#include "collect/probe/monitors/monitors.h"
#include "store/lib/notation/amount.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/path.h"

enum { USUAL_RUNS = 20, USUAL_WARMUP = 1, READY_TIMEOUT = 60, USUAL_OUTPUT = 256 * 1024 };

const char *const hook_names[HOOK_COUNT] = {"setup",     "before_target", "before_run",
                                            "after_run", "after_target",  "teardown"};

bool settings_read_vars(struct layers *layers)
{
    struct pairs *vars = &layers->pairing->settings.vars;
    for (size_t layer = LAYER_COUNT; layer-- > 0;) {
        const struct node *map = node_get(layers->maps[layer], "vars");
        for (size_t i = 0; i < node_size(map); i++) {
            const struct node *var = map->items[i];
            if (!template_is_name(var->key) || key_is_reserved(var->key))
                return node_error(var, layers->error,
                                  "a var cannot be called \"%.100s\"; use letters, digits and _, "
                                  "and no reserved name",
                                  var->key);
            pairs_set(layers->arena, vars, var->key, var->text);
        }
    }
    layers->constants.vars = layers->pairing->scope.vars = *vars;
    return true;
}

/* With a server, what the target says of the environment is for the server alone. */
static bool read_start(const struct layers *layers, struct settings *settings)
{
    for (size_t layer = LAYER_COUNT; layer-- > 0;) {
        const struct node *env = node_get(layers->maps[layer], "env");
        bool shared = layer == LAYER_FLAGS || layer >= LAYER_BENCHMARK;
        if (!layers_pairs(layers, env, &settings->env) ||
            (shared && !layers_pairs(layers, env, &settings->shared_env)))
            return false;
    }
    struct strings cpus = {0};
    bool done = layers_words(layers, layers_get(layers, "prefix"), &settings->prefix) &&
                layers_templates(layers, layers_get(layers, "preload"), &settings->preload) &&
                layers_template(layers, layers_get(layers, "cwd"), &settings->cwd) &&
                layers_template(layers, layers_get(layers, "stdin"), &settings->stdin_path) &&
                layers_templates(layers, layers_get(layers, "cpus"), &cpus) &&
                layers_templates(layers, layers_get(layers, "depends"), &settings->depends);
    struct scope open = scope_left_open(layers->arena, &layers->pairing->scope);
    settings->starts_in_tree =
        done && layers->pairing->tree && settings->cwd &&
        text_after(template_fill(settings->cwd, &open, layers->arena), "{" TREE_PLACEHOLDER "}");
    settings->preload_place =
        settings->preload.count ? node_place(layers->arena, layers_get(layers, "preload")) : NULL;
    settings->cpus = cpus.count ? strings_join(layers->arena, &cpus, ",") : NULL;
    /* What must exist adds up, since no level can lift another's need. */
    for (size_t layer = LAYER_COUNT; done && layer-- > 0;)
        done = layers_templates(layers, node_get(layers->maps[layer], "requires"),
                                &settings->requires);
    return done;
}

static bool read_command(const struct layers *layers, struct settings *settings)
{
    const struct benchmark *benchmark = layers->pairing->benchmark;
    if (benchmark->test) {
        settings->command.place = benchmark->test->place;
        strings_add(layers->arena, &settings->command.words,
                    template_escape(layers->arena, benchmark->test->program));
        settings->skip_reason = benchmark->test->skip_reason;
        return true;
    }
    for (size_t layer = 0; layer < LAYER_COUNT && !settings->command.words.count; layer++) {
        struct node *map = layers->maps[layer];
        if ((layer == LAYER_BENCHMARK || node_size(map)) &&
            !layers_command(layers, map, &settings->command))
            return false;
    }
    const struct node *place =
        layers->maps[LAYER_BENCHMARK] ? layers->maps[LAYER_BENCHMARK] : layers->maps[LAYER_TOP];
    const struct target *target = layers->pairing->target;
    return settings->command.words.count ||
           node_error(
               place, layers->error,
               "the benchmark \"%s\" has no command%s%s; add command: or shell:", benchmark->name,
               target ? " for the target " : "", target ? target->name : "");
}

bool layers_hook(const struct layers *layers, struct node *node, double timeout, struct hook *hook)
{
    hook->timeout = timeout;
    return layers_command(layers, node, &hook->command) &&
           layers_duration(layers, node_get(node, "timeout"), &hook->timeout) &&
           (!node_size(node) || hook->command.words.count ||
            node_error(node, layers->error,
                       "%s has no command; add command: or shell:", node->key));
}

static bool read_ready(const struct layers *layers, struct node *ready,
                       struct server_settings *server)
{
    struct node *port = node_size(ready) ? node_get(ready, "port") : ready,
                *socket = node_get(ready, "socket"), *output = node_get(ready, "output");
    int64_t number;
    server->ready_timeout = READY_TIMEOUT;
    if (node_is_empty(ready))
        return true;
    if (!layers_duration(layers, node_get(ready, "timeout"), &server->ready_timeout) ||
        (node_size(ready) && !layers_command(layers, ready, &server->ready_command)))
        return false;
    if ((port != NULL) + (socket != NULL) + (output != NULL) +
                (server->ready_command.words.count > 0) !=
            1 ||
        (port &&
         (!port->text || (!strchr(port->text, '{') && (!integer_parse(port->text, &number) ||
                                                       number < 1 || number > UINT16_MAX)))))
        return node_error(ready, layers->error,
                          "ready takes one of {port: NUMBER}, {socket: PATH}, {output: REGEX} and "
                          "{command: COMMAND}");
    server->ready = port     ? READY_PORT
                    : socket ? READY_SOCKET
                    : output ? READY_OUTPUT
                             : READY_COMMAND;
    if (!output)
        return layers_template(layers, port ? port : socket, &server->ready_text);
    server->ready_text = output->text;
    return pattern_compile(output->text, layers->error) || node_blame(output, layers->error);
}

static bool read_hooks_and_server(const struct layers *layers, struct settings *settings)
{
    struct layers hooks = *layers;
    double timeout = HOOK_TIMEOUT;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++)
        hooks.maps[layer] = node_get(layers->maps[layer], "hooks");
    bool done = layers_duration(layers, layers_get(&hooks, "timeout"), &timeout);
    for (size_t kind = 0; done && kind < HOOK_COUNT; kind++)
        done = layers_hook(layers, layers_get(&hooks, hook_names[kind]), timeout,
                           &settings->hooks[kind]);
    for (size_t kind = 0; kind < HOOK_COUNT; kind++)
        settings->hooks[kind].of_target = node_get(hooks.maps[LAYER_PAIRING], hook_names[kind]) ||
                                          node_get(hooks.maps[LAYER_TARGET], hook_names[kind]);
    struct node *node = layers_get(layers, "server"), *restart = node_get(node, "restart");
    struct server_settings *server = &settings->server;
    server->restart_per_target = restart && text_equal(restart->text, "target");
    return done &&
           (!node || (layers_command(layers, node, &server->command) &&
                      read_ready(layers, node_get(node, "ready"), server) &&
                      layers_hook(layers, node_get(node, "prepare"), timeout, &server->prepare) &&
                      (server->command.words.count ||
                       node_error(node, layers->error,
                                  "the server has no command; add command: or shell:"))));
}

/* From 1, or 0 for anything else. */
static size_t choice_of(const struct node *node, struct strings choices)
{
    size_t at = strings_place(&choices, node ? node->text : NULL);
    return at < choices.count ? at + 1 : 0;
}

static bool read_metric(const struct layers *layers, const struct node *node, bool only_named,
                        struct metric_rule *rule)
{
    const struct node *regex = only_named               ? NULL
                               : node->kind == NODE_MAP ? node_get(node, "regex")
                                                        : node,
                      *better = node_get(node, "better");
    *rule = (struct metric_rule){
        .name = only_named ? node->text : node->key,
        .regex = node_is_empty(regex) ? NULL : regex->text,
        .stream = (enum streams)choice_of(node_get(node, "stream"), STRINGS("stdout", "stderr")),
        .match = (enum match)choice_of(node_get(node, "match"),
                                       STRINGS("first", "last", "all", "samples")),
        .optional = node_is_true(node_get(node, "optional")),
        .exact = node_is_true(node_get(node, "exact")),
        .place = node_place(layers->arena, regex ? regex : node),
    };
    direction_parse(better ? better->text : NULL, &rule->better);
    return (!regex || node_need_text(regex, layers->error)) &&
           layers_constant(layers, node_get(node, "unit"), &rule->unit) &&
           layers_constant(layers, node_get(node, "path"), &rule->path);
}

static bool read_size(const struct layers *layers, const struct node *node, struct size_rule *rule)
{
    static const char *const of_output[] = {"regex", "path", "unit", "stream", "match"};
    const struct node *better = node_get(node, "better"), *exact = node_get(node, "exact"),
                      *path = node_get(node, "file_size");
    *rule = (struct size_rule){.meaning = {.metric = node->key,
                                           .unit = "B",
                                           .better = BETTER_LOWER,
                                           .exact = !exact || node_is_true(exact)},
                               .optional = node_is_true(node_get(node, "optional")),
                               .place = node_place(layers->arena, path)};
    if (better)
        direction_parse(better->text, &rule->meaning.better);
    for (size_t i = 0; i < COUNT_OF(of_output); i++)
        if (node_get(node, of_output[i]))
            return node_error(node, layers->error, "the size of a file takes no %s; remove one",
                              of_output[i]);
    if (!metric_check_declared_name(node->key, layers->error))
        return node_blame(node, layers->error);
    if (node_is_empty(path))
        return node_error(node, layers->error, "file_size needs the path of a file");
    return layers_template(layers, path, &rule->path);
}

static bool read_metrics(const struct layers *layers, struct settings *settings)
{
    struct node *metrics = layers_get(layers, "metrics");
    bool only_named = metrics && metrics->kind != NODE_MAP, done = true;
    for (size_t i = 0; done && i < (only_named ? node_length(metrics) : node_size(metrics)); i++) {
        const struct node *node = only_named ? node_at(metrics, i) : metrics->items[i];
        if (!only_named && node_get(node, "file_size"))
            done = read_size(layers, node, list_add(layers->arena, &settings->sizes));
        else
            done = read_metric(layers, node, only_named,
                               list_add(layers->arena, &settings->parse.metrics));
    }
    return done;
}

/* A flag's path starts where it was typed, and a campaign's in the campaign's folder. */
static const char *format_file_path(const struct layers *layers, const struct node *node,
                                    const char *typed)
{
    const char *folder = node->line ? layers->folder : path_real(layers->arena, ".");
    return path_join(layers->arena, folder, typed);
}

static bool read_parsing(const struct layers *layers, struct settings *settings)
{
    struct parse_settings *parse = &settings->parse;
    struct node *node = layers_get(layers, "parse");
    struct command_line script = {0};
    parse->place = node ? node_place(layers->arena, node) : NULL;
    parse->stream = (enum streams)choice_of(node_get(node, "stream"), STRINGS("stdout", "stderr"));
    bool done = layers_constant(layers, node_size(node) ? node_get(node, "format") : node,
                                &parse->format) &&
                (!node_size(node) || layers_command(layers, node, &script)) &&
                layers_constants(layers, node_get(node, "keys"), &parse->options.keys) &&
                layers_constants(layers, node_get(node, "columns"), &parse->options.columns) &&
                layers_constant(layers, node_get(node, "delimiter"), &parse->options.delimiter) &&
                layers_constant(layers, node_get(node, "decimal"), &parse->options.decimal);
    parse->optional = !node && layers->pairing->benchmark->test;
    parse->format = parse->optional ? "nvshmem" : parse->format;
    if (done && parse->format && format_is_path(parse->format))
        parse->format = format_file_path(layers, node, parse->format);
    parse->command = script.words;
    parse->shell = script.shell;
    return done && read_metrics(layers, settings) && parse_settings_check(parse, layers->error);
}

static bool read_output(const struct layers *layers, const struct node *node, uint64_t *limit)
{
    const char *text = NULL;
    if (!layers_constant(layers, node, &text))
        return false;
    *limit = !text ? USUAL_OUTPUT : text_equal(text, "all") ? UINT64_MAX : 0;
    if (!text || *limit || text_equal(text, "discard") || size_parse(text, limit, layers->error))
        return true;
    error_write_after(layers->error, ", or say all or discard");
    return node_blame(node, layers->error);
}

static bool read_probes(const struct layers *layers, struct settings *settings)
{
    struct node *events = layers_get(layers, "events"), *monitor = layers_get(layers, "monitor");
    settings->pss = node_is_true(layers_get(layers, "pss"));
    settings->stop_at_exit = node_is_true(layers_get(layers, "stop_at_exit"));
    if (settings->pss && layers_get(layers, "launcher"))
        strings_add_once(layers->arena, layers->warnings,
                         "pss has no effect under a launcher, whose ranks are not sampled; those "
                         "runs go without tree_peak_pss");
    if (!layers_constants(layers, events, &settings->events) ||
        !layers_constants(layers, monitor, &settings->monitor) ||
        !layers_constants(layers, layers_get(layers, "device"), &settings->devices) ||
        !layers_duration(layers, layers_get(layers, "interval"), &settings->interval) ||
        !layers_constant(layers, layers_get(layers, "aic_metrics"), &settings->aic_metrics) ||
        !layers_constant(layers, layers_get(layers, "raw_dir"), &settings->raw_dir))
        return false;
    if (events && !counters_check_names(&settings->events, layers->error))
        return node_blame(events, layers->error);
    struct monitor_request request = {settings->monitor, settings->interval, settings->devices,
                                      settings->aic_metrics};
    return !monitor || monitor_request_check(&request, layers->error) ||
           node_blame(monitor, layers->error);
}

static bool read_exits(const struct layers *layers, struct node *node, bool *ok)
{
    struct strings codes = {0};
    ok[0] = true;
    if (!layers_constants(layers, node, &codes))
        return false;
    for (size_t i = 0; i < codes.count; i++) {
        int64_t code;
        if (!integer_parse(codes.items[i], &code) || code < 0 || code > UINT8_MAX)
            return node_error(node, layers->error,
                              "\"%.80s\" is no exit code; they go from 0 to 255", codes.items[i]);
        ok[code] = true;
    }
    return true;
}

bool settings_read(const struct layers *layers)
{
    struct settings *settings = &layers->pairing->settings;
    settings->runs = layers->pairing->benchmark->test ? 1 : USUAL_RUNS;
    settings->warmup = layers->pairing->benchmark->test ? 0 : USUAL_WARMUP;
    if (layers->pairing->benchmark->test)
        suite_warn_of_overruled(layers);
    return read_command(layers, settings) && read_start(layers, settings) &&
           layers_count(layers, layers_get(layers, "runs"), 1, &settings->runs) &&
           layers_count(layers, layers_get(layers, "warmup"), 0, &settings->warmup) &&
           layers_template(layers, layers_get(layers, "timeout"), &settings->timeout_text) &&
           read_exits(layers, layers_get(layers, "ok_exit"), settings->ok_exit) &&
           read_hooks_and_server(layers, settings) && read_parsing(layers, settings) &&
           read_output(layers, layers_get(layers, "output"), &settings->output_limit) &&
           read_probes(layers, settings);
}
