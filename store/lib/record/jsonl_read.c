/* The reading half of jsonl.h. */
#include "store/lib/base/utf8.h"
#include "store/lib/notation/base64.h"
#include "store/lib/record/fields.h"
#include "store/lib/record/filter.h"
#include "store/lib/record/jsonl.h"

/* In a longer line the metrics hardly count, and a copy would. */
enum { LONGEST_LIFTED_LINE = 16 * 1024 };
/* In a shorter line, the memory that json-c takes for the samples does not matter. */
enum { SHORTEST_LINE_OF_SAMPLES = 64 * 1024 };

/* Reads the member of `object` that has the name. */
#define READ(kind, name, into) field_##kind(fields, name, json_get(object, name), into)

static bool read_status(const struct fields *fields, struct json_object *object,
                        enum status *status)
{
    size_t chosen = STATUS_OK;
    bool done = field_choice(fields, "status", json_get(object, "status"), status_names,
                             STATUS_COUNT, &chosen);
    *status = (enum status)chosen;
    return done;
}

static bool narrow_to_latin_1(char *bytes, size_t *size)
{
    size_t kept = 0;
    for (size_t at = 0, length; at < *size; at += length) {
        uint32_t code_point = 0;
        length = utf8_decode(bytes + at, *size - at, &code_point);
        if (!length || code_point > 0xff)
            return false;
        bytes[kept++] = (char)code_point;
    }
    *size = kept;
    return true;
}

/* The names of one stream's members in "output". */
enum { STREAM_TEXT, STREAM_ENCODING, STREAM_BASE64, STREAM_CUT, STREAM_MEMBERS };

static bool read_text(const struct fields *fields, const char *name, struct json_object *text,
                      struct json_object *encoding, struct output *output)
{
    if (!text || !field_has_type(fields, name, text, json_type_string))
        return !text;
    output->size = (size_t)json_object_get_string_len(text);
    char *bytes = arena_bytes(fields->arena, json_object_get_string(text), output->size);
    output->bytes = bytes;
    if (encoding && (!text_equal(json_object_get_string(encoding), "latin-1") ||
                     !narrow_to_latin_1(bytes, &output->size)))
        return error_set(fields->error,
                         "\"%s_encoding\" can only be \"latin-1\", for text that fits it", name);
    return true;
}

static bool read_base64(const struct fields *fields, const char *name, struct json_object *text,
                        const struct output *lifted, struct output *output)
{
    if (!text || !field_has_type(fields, name, text, json_type_string))
        return !text;
    if (output->bytes)
        return error_set(fields->error, "\"%s\" gives its stream a second time; remove one", name);
    if (lifted->bytes)
        *output = *lifted;
    else
        output->bytes = base64_decode(fields->arena, json_object_get_string(text),
                                      (size_t)json_object_get_string_len(text), &output->size);
    return output->bytes ||
           error_set(fields->error, "\"%s\" must be base64, padded and without line ends", name);
}

static bool read_cut(const struct fields *fields, const char *name, struct json_object *cut,
                     struct output *output)
{
    double at, count;
    if (!cut || !output->bytes)
        return true;
    if (!json_get_number(json_get(cut, "at"), &at) ||
        !json_get_number(json_get(cut, "bytes"), &count) || at < 0 || at > (double)output->size ||
        count < 0 || count > 0x1p62)
        return error_set(fields->error, "\"%s\" needs \"at\", within the text, and \"bytes\"",
                         name);
    output->cut_at = (size_t)at;
    output->cut_bytes = (uint64_t)count;
    return true;
}

static bool read_stream(const struct fields *fields, struct json_object *object,
                        const char *const *names, const struct output *lifted,
                        struct output *output)
{
    struct json_object *members[STREAM_MEMBERS];
    for (size_t i = 0; i < STREAM_MEMBERS; i++)
        members[i] = json_get(object, names[i]);
    if (!read_text(fields, names[STREAM_TEXT], members[STREAM_TEXT], members[STREAM_ENCODING],
                   output))
        return false;
    if (!read_base64(fields, names[STREAM_BASE64], members[STREAM_BASE64], lifted, output))
        return false;
    return read_cut(fields, names[STREAM_CUT], members[STREAM_CUT], output);
}

static bool read_output(const struct fields *fields, struct json_object *output, struct run *run)
{
    static const char *const known[] = {"stdout",        "stdout_encoding", "stdout_base64",
                                        "stdout_cut",    "stderr",          "stderr_encoding",
                                        "stderr_base64", "stderr_cut",      NULL};
    static const struct long_output none;
    const struct long_output *lifted = fields->long_output ? fields->long_output : &none;
    if (!json_object_is_type(output, json_type_object))
        return read_text(fields, "output", output, NULL, &run->out);
    return fields_check(fields, "\"output\"", output, known) &&
           read_stream(fields, output, known, &lifted->out, &run->out) &&
           read_stream(fields, output, known + STREAM_MEMBERS, &lifted->err, &run->err);
}

/* One pass over the members, since looking each name up costs more than all else here. */
static bool read_run_member(const struct fields *fields, const char *name,
                            struct json_object *value, struct run *run)
{
    const struct {
        const char *name, **text;
    } names[] = {
        {"id", &run->id}, {"host", &run->host}, {"build", &run->build}, {"batch", &run->batch}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i].name) == 0)
            return field_name(fields, name, value, names[i].text);
    if (strcmp(name, "reason") == 0 || strcmp(name, "command") == 0)
        return field_text(fields, name, value, *name == 'r' ? &run->reason : &run->command);
    if (strcmp(name, "round") == 0 || strcmp(name, "exit_code") == 0 || strcmp(name, "signal") == 0)
        return field_integer(fields, name, value,
                             *name == 'r'   ? &run->round
                             : *name == 'e' ? &run->exit_code
                                            : &run->signal);
    if (strcmp(name, "start") == 0)
        return field_moment(fields, name, value, &run->start);
    if (strcmp(name, "notes") == 0)
        return field_pairs(fields, name, value, &run->notes);
    if (strcmp(name, "rules") == 0)
        return field_pairs(fields, name, value, &run->rules);
    if (strcmp(name, "output") == 0)
        return read_output(fields, value, run);
    size_t role = run->role;
    bool done = strcmp(name, "role") != 0 ||
                field_choice(fields, name, value, role_names, ROLE_COUNT, &role);
    run->role = (enum role)role;
    return done;
}

static bool read_run(const struct fields *fields, struct json_object *object, struct run *run)
{
    static const char *const known[] = {
        "id",     "benchmark", "target",    "args",          "labels", "metrics", "status",
        "units",  "rows",      "series",    "role",          "start",  "round",   "host",
        "build",  "batch",     "exit_code", "signal",        "reason", "command", "notes",
        "output", "kind",      "rules",     "distributions", NULL};
    *run = run_blank();
    if (!fields_check(fields, "a run", object, known) ||
        !fields_point(fields, object, &run->point) || !read_status(fields, object, &run->status) ||
        !fields_results(fields, object, &run->results) ||
        !results_add_percentiles(fields->arena, &run->results, fields->error))
        return false;
    FOR_MEMBERS (member, object)
        if (!read_run_member(fields, member_name(member), member_value(member), run))
            return false;
    return run->status != STATUS_OK || json_get(object, "metrics") || json_get(object, "rows") ||
           json_get(object, "series") || json_get(object, "distributions") ||
           error_set(fields->error,
                     "\"metrics\" is missing; add it, or a \"status\" that says why");
}

static bool add_amended_percentiles(const struct fields *fields, struct amendment *amendment)
{
    if (!results_add_percentiles(fields->arena, &amendment->results, fields->error))
        return false;
    return amendment->has_rows || !amendment->results.rows.count ||
           error_set(fields->error,
                     "a distribution with keys makes a row, and an amendment replaces all rows or "
                     "none; add \"rows\" with the others to keep, or as []");
}

static bool read_amendment(const struct fields *fields, struct json_object *object,
                           struct amendment *amendment)
{
    static const char *const known[] = {
        "kind",   "id",    "run",   "status",  "reason",        "metrics", "rows",
        "series", "units", "rules", "removes", "distributions", NULL};
    *amendment = (struct amendment){.has_status = json_get(object, "status"),
                                    .has_rows = json_get(object, "rows")};
    return fields_check(fields, "an amendment", object, known) &&
           READ(name, "id", &amendment->id) && READ(name, "run", &amendment->run) &&
           read_status(fields, object, &amendment->status) &&
           READ(text, "reason", &amendment->reason) && READ(pairs, "rules", &amendment->rules) &&
           READ(strings, "removes", &amendment->removes) &&
           fields_results(fields, object, &amendment->results) &&
           add_amended_percentiles(fields, amendment) &&
           (amendment->run ||
            error_set(fields->error, "\"run\" is missing; an amendment names its run's id"));
}

static bool read_target(const struct fields *fields, struct json_object *object,
                        struct batch_target *target)
{
    static const char *const known[] = {"name", "color", NULL};
    return fields_check(fields, "a batch's target", object, known) &&
           READ(name, "name", &target->name) && READ(text, "color", &target->color) &&
           (target->name || error_set(fields->error, "a batch's target lacks its \"name\""));
}

static bool read_benchmark(const struct fields *fields, struct json_object *object,
                           struct batch_benchmark *benchmark)
{
    static const char *const known[] = {"name", "description", "primary", NULL};
    return fields_check(fields, "a batch's benchmark", object, known) &&
           READ(name, "name", &benchmark->name) &&
           READ(text, "description", &benchmark->description) &&
           READ(name, "primary", &benchmark->primary) &&
           (benchmark->name || error_set(fields->error, "a batch's benchmark lacks its \"name\""));
}

static bool read_build(const struct fields *fields, struct json_object *object,
                       struct found_build *found)
{
    static const char *const known[] = {"benchmark", "target", "args", "build", "parts", NULL};
    struct point point = {0};
    if (!fields_check(fields, "a batch's build", object, known) ||
        !fields_point(fields, object, &point))
        return false;
    *found = (struct found_build){point.benchmark, point.target, point.args};
    return READ(name, "build", &found->build) && READ(pairs, "parts", &found->parts) &&
           (found->build || error_set(fields->error, "an entry of \"builds\" lacks its \"build\""));
}

static bool read_grid(const struct fields *fields, struct json_object *object,
                      struct point_grid *grid)
{
    static const char *const known[] = {"benchmark", "target", "values", "labels", NULL};
    struct json_object *values = json_get(object, "values");
    struct point point = {0};
    if (!fields_check(fields, "an entry of \"points\"", object, known) ||
        !fields_point(fields, object, &point) ||
        !field_has_type(fields, "values", values, json_type_object))
        return false;
    *grid = (struct point_grid){
        .benchmark = point.benchmark, .target = point.target, .labels = point.labels};
    FOR_MEMBERS (member, values) {
        struct argument_values *argument = list_add(fields->arena, &grid->args);
        argument->name = arena_text(fields->arena, member_name(member));
        if (!field_strings(fields, argument->name, member_value(member), &argument->values))
            return false;
    }
    return true;
}

static bool read_commit(const struct fields *fields, struct json_object *object,
                        struct commit *commit)
{
    static const char *const known[] = {"hash", "parents", "date", "subject", NULL};
    *commit = (struct commit){.date = MOMENT_UNKNOWN};
    return fields_check(fields, "an entry of \"commits\"", object, known) &&
           READ(name, "hash", &commit->hash) && READ(strings, "parents", &commit->parents) &&
           READ(moment, "date", &commit->date) && READ(text, "subject", &commit->subject) &&
           (commit->hash || error_set(fields->error, "an entry of \"commits\" lacks its \"hash\""));
}

static bool read_source(const struct fields *fields, struct json_object *object,
                        struct batch *batch)
{
    struct json_object *commits = json_get(object, "commits");
    bool done = field_has_type(fields, "commits", commits, json_type_array);
    for (size_t i = 0; done && i < json_length(commits); i++)
        done = read_commit(fields, json_at(commits, i), list_add(fields->arena, &batch->commits));
    return done && READ(text, "commit_url", &batch->commit_url);
}

static bool read_batch_lists(const struct fields *fields, struct json_object *object,
                             struct batch *batch)
{
    struct json_object *targets = json_get(object, "targets"),
                       *benchmarks = json_get(object, "benchmarks"),
                       *builds = json_get(object, "builds"), *points = json_get(object, "points");
    bool done = field_has_type(fields, "targets", targets, json_type_array) &&
                field_has_type(fields, "benchmarks", benchmarks, json_type_array) &&
                field_has_type(fields, "builds", builds, json_type_array) &&
                field_has_type(fields, "points", points, json_type_array);
    for (size_t i = 0; done && i < json_length(targets); i++)
        done = read_target(fields, json_at(targets, i), list_add(fields->arena, &batch->targets));
    for (size_t i = 0; done && i < json_length(benchmarks); i++)
        done = read_benchmark(fields, json_at(benchmarks, i),
                              list_add(fields->arena, &batch->benchmarks));
    for (size_t i = 0; done && i < json_length(builds); i++)
        done = read_build(fields, json_at(builds, i), list_add(fields->arena, &batch->builds));
    for (size_t i = 0; done && i < json_length(points); i++)
        done = read_grid(fields, json_at(points, i), list_add(fields->arena, &batch->points));
    return done;
}

static bool read_batch(const struct fields *fields, struct json_object *object, struct batch *batch)
{
    static const char *const known[] = {
        "kind",   "id",    "start", "host",    "version",    "command", "campaign",   "seed",
        "labels", "where", "fresh", "machine", "notes",      "targets", "benchmarks", "builds",
        "points", "gate",  "facts", "commits", "commit_url", NULL};
    struct filters filters = {0};
    *batch = batch_blank();
    return fields_check(fields, "a batch", object, known) && READ(name, "id", &batch->id) &&
           READ(moment, "start", &batch->start) && READ(name, "host", &batch->host) &&
           READ(text, "version", &batch->version) && READ(text, "command", &batch->command) &&
           READ(text, "campaign", &batch->campaign) && READ(text, "seed", &batch->seed) &&
           READ(text, "gate", &batch->policy) && READ(keys, "labels", &batch->labels) &&
           READ(strings, "where", &batch->where) &&
           filters_parse(fields->arena, &batch->where, &filters, fields->error) &&
           READ(switch, "fresh", &batch->fresh) && READ(pairs, "machine", &batch->machine) &&
           READ(pairs, "notes", &batch->notes) && READ(pairs, "facts", &batch->facts) &&
           read_source(fields, object, batch) && read_batch_lists(fields, object, batch);
}

static bool read_correction(const struct fields *fields, struct json_object *object,
                            struct correction *correction)
{
    *correction = (struct correction){.time = MOMENT_UNKNOWN};
    return READ(name, "id", &correction->id) && READ(moment, "time", &correction->time) &&
           READ(switch, "undo", &correction->undo) && READ(text, "why", &correction->why) &&
           READ(strings, "runs", &correction->runs) &&
           READ(strings, "batches", &correction->batches);
}

static bool read_exclusion(const struct fields *fields, struct json_object *object,
                           struct correction *correction)
{
    static const char *const known[] = {"kind", "id", "time", "undo", "why", "runs", NULL};
    if (!fields_check(fields, "an exclusion", object, known) ||
        !read_correction(fields, object, correction))
        return false;
    return correction->undo || (correction->why && *correction->why) ||
           error_set(fields->error, "\"why\" is missing; an exclusion gives its reason");
}

static bool read_rename(const struct fields *fields, struct json_object *object,
                        struct correction *correction)
{
    static const char *const known[] = {"kind", "id",   "time", "undo",    "why", "runs",
                                        "key",  "from", "to",   "batches", NULL};
    struct rename *rename = &correction->rename;
    if (!fields_check(fields, "a rename", object, known) ||
        !read_correction(fields, object, correction))
        return false;
    if (!READ(name, "key", &rename->key) || !READ(text, "from", &rename->from) ||
        !READ(text, "to", &rename->to))
        return false;
    if (!rename->key || !rename->from || !rename->to)
        return error_set(fields->error, "a rename needs \"key\", \"from\" and \"to\"");
    return rename_check(rename, fields->error);
}

static bool read_kind(const struct fields *fields, struct json_object *object,
                      struct record *record)
{
    enum { KIND_RUN, KIND_AMEND, KIND_BATCH, KIND_EXCLUDE };
    static const char *const kinds[] = {"run", "amend", "batch", "exclude", "rename"};
    size_t kind = KIND_RUN;
    if (!field_choice(fields, "kind", json_get(object, "kind"), kinds, COUNT_OF(kinds), &kind))
        return false;
    switch (kind) {
    case KIND_RUN:
        record->kind = RECORD_RUN;
        return read_run(fields, object, &record->run);
    case KIND_AMEND:
        record->kind = RECORD_AMENDMENT;
        return read_amendment(fields, object, &record->amendment);
    case KIND_BATCH:
        record->kind = RECORD_BATCH;
        return read_batch(fields, object, &record->batch);
    case KIND_EXCLUDE:
        record->kind = RECORD_CORRECTION;
        return read_exclusion(fields, object, &record->correction);
    default:
        record->kind = RECORD_CORRECTION;
        return read_rename(fields, object, &record->correction);
    }
}

static bool read_record(struct json_parser *parser, const struct fields *fields, const char *line,
                        size_t length, struct record *record)
{
    struct json_object *object = json_parse(parser, line, length, fields->error);
    if (!object)
        return error_append(fields->error, "; a record is one JSON object on one line");
    bool done = read_kind(fields, object, record);
    json_object_put(object);
    return done;
}

bool record_read(struct json_parser *parser, struct arena *arena, const char *line, size_t length,
                 struct record *record, struct error *error)
{
    struct metrics metrics;
    struct long_output output;
    struct fields whole = {.arena = arena, .error = error}, lifted = whole;
    struct number_lists samples = {0};
    size_t rest_length = length;
    const char *rest;
    if (length <= LONGEST_LIFTED_LINE) {
        lifted.lifted = &metrics;
        rest = plain_metrics_lift(arena, line, &rest_length, &metrics);
    } else {
        lifted.long_output = &output;
        rest = long_output_lift(arena, line, &rest_length, &output);
    }
    if (length > SHORTEST_LINE_OF_SAMPLES) {
        const char *less =
            number_lists_lift(arena, rest ? rest : line, &rest_length, "\"distributions\"",
                              &STRINGS("\"values\"", "\"counts\""), &samples);
        lifted.samples = &samples;
        rest = less ? less : rest;
    }
    /* An error comes from the line as it was written. */
    bool done = rest && read_record(parser, &lifted, rest, rest_length, record) &&
                number_lists_are_taken(&samples);
    return done || read_record(parser, &whole, line, length, record);
}
