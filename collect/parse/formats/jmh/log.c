/* What JMH prints while it runs. As in its JSON, a fork is a run. */
#include <math.h>

#include "collect/parse/formats/jmh/scores.h"
#include "collect/parse/reading/pattern.h"

enum { LABEL = 1, SCORE, UNIT };

/* "Iteration   1: 8.1 us/op", with an error in some modes; or a profiler's line below it. */
#define SCORE_LINE                                                                                 \
    "^(?:Iteration +\\d+: +|(\\S+): +)?(\\d+[.,]\\d+)(?: \\S+\\([\\d.,]+%\\) +\\S+)? +(\\S+)$"

static const char *mode_named(const char *text)
{
    static const struct pair modes[] = {
        {"Throughput", "thrpt"}, {"Average", "avgt"}, {"Sampling", "sample"}, {"Single", "ss"}};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (text_after(text, modes[i].name))
            return modes[i].value;
    return "unknown";
}

/* "(kind = a, b, size = 16)" */
static struct pairs read_parameters(struct arena *arena, const char *text)
{
    struct pairs parameters = {0};
    char *name = arena_bytes(arena, text, strlen(text) - text_ends_with(text, ")"));
    for (char *sign = strstr(name, " = "); sign;) {
        char *value = sign + strlen(" = "), *next = strstr(value, " = ");
        char *comma = next ? memrchr(value, ',', (size_t)(next - value)) : NULL;
        *sign = '\0';
        if (comma)
            *comma = '\0';
        pairs_set(arena, &parameters, text_trim(name), value);
        name = comma ? comma + 1 : NULL;
        sign = comma ? next : NULL;
    }
    return parameters;
}

static void begin_run(struct reading *reading)
{
    struct jmh *jmh = reading->state;
    struct point *point = &jmh->run.point;
    point->benchmark = jmh->benchmark;
    point->args = pairs_copy(&reading->run_arena, &jmh->arguments);
    jmh_add_keys(&reading->run_arena, &point->args, jmh->mode, jmh->threads);
}

static bool read_remark(struct reading *reading, const char *remark, struct error *error)
{
    struct jmh *jmh = reading->state;
    struct arena *arena = &reading->arena;
    const char *rest;
    if (text_after(remark, "Warmup Iteration"))
        return true;
    if (!jmh_give(reading, error))
        return false;
    jmh->in_fork = jmh->awaits_score = jmh->has_score = false;
    if ((rest = text_after(remark, "VM version: "))) {
        reading_state(reading, "vm", rest);
    } else if ((rest = text_after(remark, "VM options: "))) {
        reading_state(reading, "vm_options", rest);
    } else if ((rest = text_after(remark, "Threads: "))) {
        jmh->threads = arena_bytes(arena, rest, strcspn(rest, " "));
    } else if ((rest = text_after(remark, "Benchmark mode: "))) {
        jmh->mode = mode_named(rest);
    } else if ((rest = text_after(remark, "Benchmark: "))) {
        jmh->benchmark = arena_text(arena, rest);
        jmh->arguments = (struct pairs){0};
    } else if ((rest = text_after(remark, "Parameters: ("))) {
        jmh->arguments = read_parameters(arena, rest);
    } else if (text_after(remark, "Fork: ") && jmh->benchmark && jmh->mode) {
        jmh->in_fork = true;
        begin_run(reading);
    }
    return true;
}

static bool read_score(struct reading *reading, const char *line, struct error *error)
{
#define PART(group) pattern_group_text(pattern, group, line, &reading->scratch)
    struct jmh *jmh = reading->state;
    struct pattern *pattern = pattern_compile(SCORE_LINE, error);
    if (pattern_search(pattern, line, strlen(line), 0) <= 0)
        return true;
    const char *label = PART(LABEL);
    if (label ? !jmh->has_score : !jmh->awaits_score)
        return true;
    if (!label && reading->options.each_repetition) {
        if (!jmh_give(reading, error))
            return false;
        begin_run(reading);
    }
    repeats_add(&reading->run_arena, &jmh->scores,
                label ? jmh_secondary(label, PART(UNIT)) : jmh_primary(jmh->mode, PART(UNIT)),
                jmh_number(PART(SCORE)));
    jmh->awaits_score = false;
    jmh->has_score = jmh->has_logged = true;
    return true;
#undef PART
}

bool jmh_read_log(struct reading *reading, char *line, struct error *error)
{
    struct jmh *jmh = reading->state;
    if (jmh->in_fork && (text_ends_with(line, "<failure>") || strstr(line, "<forked VM failed"))) {
        jmh->run.status = STATUS_FAILED;
        jmh->run.reason = "the fork failed";
        return true;
    }
    if (text_after(line, "# "))
        return read_remark(reading, line + strlen("# "), error);
    if (text_after(line, "Result ") || text_after(line, "Result:"))
        jmh->in_fork = false;
    /* The benchmark's own output may come between these words and the score. */
    if (text_after(line, "Iteration ")) {
        jmh->awaits_score = true;
        jmh->has_score = false;
    }
    return !jmh->in_fork || read_score(reading, line, error);
}
