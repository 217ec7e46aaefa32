/* hyperfine's --export-json, in both schemas. Each command is a target, and its parameters are
 * arguments. */
#include "collect/parse/reading/reading.h"
#include "store/lib/record/builtin.h"

struct command {
    const char *text; /* its name, if it has one */
    const char *target;
    int64_t start;
    struct pairs parameters;
    size_t
        template_number; /* hyperfine gives, for each set of parameters, every template in turn */
};

static const char *replaced(struct arena *arena, const char *text, const char *part, const char *by)
{
    struct strbuf result = {0};
    for (const char *at; *part && (at = strstr(text, part)) && result.length < RECORD_VALUE_LIMIT;
         text = at + strlen(part))
        strbuf_format(&result, "%.*s%s", (int)(at - text), text, by);
    strbuf_add(&result, text);
    return strbuf_finish(&result, arena);
}

static const char *substituted(struct arena *arena, const char *text,
                               const struct pairs *parameters, bool fill)
{
    FOR_EACH (parameter, parameters) {
        const char *placeholder = arena_format(arena, "{%s}", parameter->name),
                   *value = parameter->value;
        text = replaced(arena, text, fill ? placeholder : value, fill ? value : placeholder);
    }
    return text;
}

/* The file lacks the templates. One counts as found if it gives back all of its commands. */
static const char *find_template(struct arena *arena, const struct command *commands, size_t count,
                                 size_t first)
{
    enum { ATTEMPTS = 16 };
    for (size_t i = count, attempts = 0; i-- > first && attempts < ATTEMPTS;) {
        if (commands[i].template_number != commands[first].template_number)
            continue;
        const char *guess = substituted(arena, commands[i].text, &commands[i].parameters, false);
        size_t at = first;
        while (at < count && (commands[at].template_number != commands[first].template_number ||
                              text_equal(substituted(arena, guess, &commands[at].parameters, true),
                                         commands[at].text)))
            at++;
        if (at == count)
            return guess;
        attempts++;
    }
    return commands[first].text;
}

/* Schema 2 has an object for each. */
static struct pairs read_parameters(struct arena *arena, struct json_object *parameters)
{
    struct pairs pairs = json_get_pairs(arena, parameters);
    FOR_MEMBERS (member, parameters) {
        const char *value = json_get_text(arena, json_get(member_value(member), "value"));
        if (value)
            pairs_set(arena, &pairs, member_name(member), value);
    }
    return pairs;
}

static bool read_commands(struct arena *arena, struct json_object *results,
                          struct command *commands, struct error *error)
{
    size_t count = json_length(results), *uses = arena_new(arena, count, sizeof *uses);
    const char **templates = arena_new(arena, count, sizeof *templates);
    SCOPED(names) sets = {0};
    for (size_t i = 0; i < count; i++) {
        SCOPED(strbuf) set = {0};
        struct json_object *result = json_at(results, i), *name = json_get(result, "name");
        commands[i].text = json_get_text(arena, name ? name : json_get(result, "command"));
        commands[i].parameters = read_parameters(arena, json_get(result, "parameters"));
        keys_identity(&commands[i].parameters, &set);
        commands[i].template_number =
            set.length ? uses[names_add_bytes(&sets, set.text, set.length)]++ : SIZE_MAX;
        if (!commands[i].text)
            return error_set(error, "a result has no \"command\"");
    }
    for (size_t i = 0; i < count; i++) {
        size_t template_number = commands[i].template_number;
        if (template_number != SIZE_MAX && !templates[template_number])
            templates[template_number] = find_template(arena, commands, count, i);
        commands[i].target =
            template_number == SIZE_MAX ? commands[i].text : templates[template_number];
    }
    return true;
}

static struct run run_of(const struct command *command)
{
    struct run run = run_blank();
    run.point = (struct point){
        .benchmark = "command", .target = command->target, .args = command->parameters};
    run.command = command->text;
    run.start = command->start;
    return run;
}

/* null stands for a signal. */
static void set_exit_code(struct arena *arena, struct run *run, struct json_object *code)
{
    double number;
    if (json_get_number(code, &number) && number >= 0 && number <= UINT8_MAX)
        run->exit_code = (int32_t)number;
    if (run->exit_code == 0)
        return;
    run->status = STATUS_FAILED;
    run->reason = run->exit_code > 0 ? arena_format(arena, "exit code %d", (int)run->exit_code)
                                     : "killed by a signal";
}

/* Schema 1 has a list for each kind of figure. */
static bool read_lists(struct reading *reading, struct json_object *result,
                       const struct command *command, double *highest, struct error *error)
{
    size_t count = json_length(json_get(result, "times"));
    for (size_t i = 0; i < (count ? count : 1); i++, arena_reset(&reading->scratch)) {
        struct run run = run_of(command);
        double time, memory;
        run.role = count ? ROLE_TIMED : ROLE_SUMMARY;
        struct json_object *summary =
            json_get(result, json_get(result, "median") ? "median" : "mean");
        if (!json_get_number(count ? json_at(json_get(result, "times"), i) : summary, &time))
            return error_set(error, "the result of \"%.100s\" has no time", command->text);
        metrics_set(&reading->scratch, &run.results.metrics, "wall_time", time);
        if (i < json_length(json_get(result, "exit_codes")))
            set_exit_code(&reading->scratch, &run, json_at(json_get(result, "exit_codes"), i));
        /* It is the largest of all runs so far, so only a rise is this run's own. */
        bool has_memory =
            json_get_number(json_at(json_get(result, "memory_usage_byte"), i), &memory);
        if (has_memory && memory > *highest)
            metrics_set(&reading->scratch, &run.results.metrics, "peak_rss", *highest = memory);
        else if (has_memory)
            reading_omit(reading,
                         "memory figures that may have been carried over from earlier runs", NULL);
        if (!reading_give(reading, &run, error))
            return false;
    }
    reading_omit(reading, "means of user and system time, which belong to no single run", NULL);
    return true;
}

static void put_quantity(struct reading *reading, struct run *run, const char *name,
                         struct json_object *quantity)
{
    static const struct pair ours[] = {{"time_wall_clock", "wall_time"},
                                       {"time_cpu", "cpu_time"},
                                       {"time_user", "user_time"},
                                       {"time_system", "system_time"},
                                       {"memory_peak_resident", "peak_rss"}};
    struct json_object *number = json_get(quantity, "value");
    struct meaning meaning = {.metric = name, .better = BETTER_LOWER, .probe = true};
    double value;
    if (!json_get_number(number ? number : quantity, &value))
        return;
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (text_equal(name, ours[i].name))
            meaning = *builtin_find(ours[i].value);
    const char *unit = json_get_text(&reading->scratch, json_get(quantity, "unit"));
    if (unit && !text_equal(unit, "count"))
        meaning.unit = unit;
    reading_put(reading, run, meaning, value);
}

/* Schema 2 has an object for each run. */
static bool read_measurements(struct reading *reading, struct json_object *result,
                              const struct command *command, struct error *error)
{
    struct json_object *measurements = json_get(result, "measurements");
    const char *text = json_get_text(&reading->arena, json_get(result, "command"));
    for (size_t i = 0; i < json_length(measurements); i++, arena_reset(&reading->scratch)) {
        struct run run = run_of(command);
        run.command = text;
        FOR_MEMBERS (member, json_at(measurements, i)) {
            if (text_equal(member_name(member), "exit_code"))
                set_exit_code(&reading->scratch, &run, member_value(member));
            else
                put_quantity(reading, &run, member_name(member), member_value(member));
        }
        if (!run.results.metrics.count)
            return error_set(error, "a measurement of \"%.100s\" has no time", command->text);
        if (!reading_give(reading, &run, error))
            return false;
    }
    return true;
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    struct json_object *results = json_get(document, "results");
    struct command *commands = arena_new(&reading->arena, json_length(results), sizeof *commands);
    double highest = 0;
    int64_t start = MOMENT_UNKNOWN;
    const char *started =
        json_get_text(&reading->scratch, json_get(json_get(document, "metadata"), "start_time"));
    if (started)
        moment_parse(started, &start);
    if (!results)
        reading_omit(reading, "JSON documents without \"results\"", NULL);
    reading_forget_entries(reading);
    bool done = read_commands(&reading->arena, results, commands, error);
    for (size_t i = 0; done && i < json_length(results); i++) {
        struct json_object *result = json_at(results, i);
        struct json_object *named = json_get(result, "name") ? json_get(result, "command") : NULL;
        commands[i].start = start;
        struct point point = run_of(&commands[i]).point;
        reading_state(reading, "command", json_get_text(&reading->scratch, named));
        reading_count_entry(reading, &point);
        if (json_length(json_get(result, "measurements")))
            done = read_measurements(reading, result, &commands[i], error);
        else
            done = read_lists(reading, result, &commands[i], &highest, error);
    }
    return done;
}

const struct format hyperfine_format = {
    .name = "hyperfine",
    .signature = "\"results\"\\s*:\\s*\\[\\s*\\{[^{}]*?\"command\"\\s*:|\"time_wall_clock\"\\s*:",
    .benchmark_names = NAMES_NOTHING,
    .target_key = "command",
    .read_json = read_json};
