/* Google Benchmark and iree-benchmark-module: the format, and its JSON. */
#include "collect/parse/formats/gbench/reports.h"
#include "collect/parse/text/dates.h"

static void read_context(struct reading *reading, struct json_object *context)
{
    struct gbench *gbench = reading->state;
    gbench->process = NULL;
    gbench->next = (struct process){0};
    reading_forget_conditions(reading);
    FOR_MEMBERS (member, context) {
        const char *name = member_name(member);
        if (!json_object_is_type(member_value(member), json_type_string))
            continue;
        const char *text = json_get_text(&reading->arena, member_value(member));
        if (text && text_equal(name, "date"))
            date_read(text, DATE_ORDER_UNKNOWN, &gbench->next.start);
        else if (text && text_equal(name, "host_name"))
            gbench->next.host = *text ? text : NULL;
        else
            reading_state(reading, name, text);
    }
}

static void read_counters(struct reading *reading, struct json_object *result,
                          struct report *report)
{
    const char *unit = json_get_text(&reading->scratch, json_get(result, "time_unit"));
    FOR_MEMBERS (member, result) {
        const char *field = member_name(member);
        double value;
        if (!json_get_number(member_value(member), &value))
            continue;
        if (text_equal(field, "iterations"))
            report->iterations = value;
        else if (text_equal(field, "repetition_index"))
            report->repetition = value;
        else if (text_equal(field, "family_index"))
            report->family = value;
        else if (report->kind != VARIATION && TEXT_IS_ONE_OF(field, "real_time", "cpu_time"))
            report_count(reading, report, field, unit ? unit : "ns", value);
        else if (!TEXT_IS_ONE_OF(field, "per_family_instance_index", "repetitions", "threads"))
            report_count(reading, report, field, NULL, value);
    }
}

static bool read_result(struct reading *reading, struct json_object *result, struct error *error)
{
#define TEXT(name) json_get_text(&reading->arena, json_get(result, name))
    const char *name = TEXT(json_get(result, "run_name") ? "run_name" : "name");
    const char *statistic = TEXT("aggregate_name");
    bool failed = json_object_get_boolean(json_get(result, "error_occurred"));
    bool skipped = json_object_get_boolean(json_get(result, "skipped"));
    if (!name)
        return error_set(error, "an entry of \"benchmarks\" has no name");
    if (!failed && !skipped && !json_get(result, "real_time")) {
        reading_omit(reading, "fits of complexity, and other entries without a time", name);
        return true;
    }
    struct report *report = report_add(reading, name, error);
    if (!report)
        return false;
    if (statistic)
        report->kind = statistic_named(statistic);
    else if (!json_get(result, "run_type"))
        report->kind = UNTOLD;
    read_counters(reading, result, report);
    if (failed || skipped) {
        const char *message = TEXT(failed ? "error_message" : "skip_message");
        report->status = failed ? STATUS_FAILED : STATUS_SKIPPED;
        report->reason = failed && !message ? "error" : message;
    }
    return true;
#undef TEXT
}

static bool read_json(struct reading *reading, struct json_object *document, struct error *error)
{
    struct json_object *results = json_get(document, "benchmarks");
    if (results)
        read_context(reading, json_get(document, "context"));
    else
        reading_omit(reading, "JSON documents without \"benchmarks\"", NULL);
    bool done = true;
    for (size_t i = 0; done && i < json_length(results); i++, arena_reset(&reading->scratch))
        done = read_result(reading, json_at(results, i), error);
    return done;
}

const struct format gbench_format = {
    .name = "gbench",
    .signature = "^Benchmark +Time(?:\\(\\w+\\))? +CPU(?:\\(\\w+\\))? +Iterations"
                 "|^[A-Za-z_][^|\\n]*? [\\d.]+ (ns|us|ms|s) +[\\d.]+ \\1 {2,}\\d+(?: \\S|$)"
                 "|" GBENCH_CSV_HEADING
                 "|\"mhz_per_cpu\"\\s*:|\"benchmarks\"\\s*:\\s*\\[\\s*\\{[^{}]*?\"time_unit\"\\s*:",
    .own_metric = "latency",
    .state_size = sizeof(struct gbench),
    .read_line = gbench_read_line,
    .read_json = read_json,
    .finish = reports_give};
