/* The writing half of jsonl.h. */
#include <errno.h>

#include "store/lib/base/utf8.h"
#include "store/lib/notation/base64.h"
#include "store/lib/notation/number.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/file.h"

/* Output is escaped piece by piece. From the second size on, it counts as long. */
enum { PIECE_SIZE = 64 * 1024, LONG_OUTPUT = 1024 * 1024 };

/* How a run's output is written. */
struct line {
    struct strbuf *out;
    bool compact;   /* long output goes in base64 */
    int descriptor; /* that takes the line's start whenever it grows long; or -1 */
    int failure;    /* the errno of a write to it */
};

static void add_integer(struct strbuf *out, const char *name, int64_t value)
{
    if (value == NUMBER_UNKNOWN)
        return;
    json_add_name(out, name);
    strbuf_add_integer(out, value);
}

void moment_add_member(struct strbuf *out, const char *name, int64_t moment)
{
    char text[MOMENT_TEXT_SIZE];
    if (moment == MOMENT_UNKNOWN)
        return;
    moment_print(moment, text);
    json_add_text_member(out, name, text);
}

static void add_metrics(struct strbuf *out, const struct metrics *metrics)
{
    json_open(out, "metrics", '{');
    FOR_EACH (metric, metrics) {
        json_add_name(out, metric->name);
        json_add_number(out, metric->value);
    }
    strbuf_add_char(out, '}');
}

static void add_numbers(struct strbuf *out, const char *name, const double *values, size_t count)
{
    json_open(out, name, '[');
    for (size_t i = 0; i < count; i++) {
        json_add_separator(out);
        json_add_number(out, values[i]);
    }
    strbuf_add_char(out, ']');
}

void meanings_write(const struct meanings *meanings, struct strbuf *out)
{
    if (!meanings->count)
        return;
    json_open(out, "units", '{');
    FOR_EACH (meaning, meanings) {
        json_open(out, meaning->metric, '{');
        json_add_text_member(out, "unit", meaning->unit);
        json_add_text_member(out, "better", direction_name(meaning->better));
        json_add_true_member(out, "probe", meaning->probe);
        json_add_true_member(out, "exact", meaning->exact);
        json_add_text_member(out, "counted", meaning->counted);
        strbuf_add_char(out, '}');
    }
    strbuf_add_char(out, '}');
}

static void add_distribution(struct strbuf *out, const struct distribution *distribution)
{
    json_open(out, NULL, '{');
    json_add_text_member(out, "metric", distribution->metric);
    json_add_pairs_member(out, "keys", &distribution->keys);
    json_open(out, "values", '[');
    FOR_EACH (bin, &distribution->histogram) {
        json_add_separator(out);
        json_add_number(out, bin->value);
    }
    strbuf_add_char(out, ']');
    json_open(out, "counts", '[');
    FOR_EACH (bin, &distribution->histogram) {
        json_add_separator(out);
        strbuf_add_integer(out, (int64_t)bin->count);
    }
    strbuf_add(out, "]}");
}

static void add_results(struct strbuf *out, const struct results *results, bool with_rows)
{
    add_metrics(out, &results->metrics);
    if (with_rows) {
        json_open(out, "rows", '[');
        FOR_EACH (row, &results->rows) {
            json_open(out, NULL, '{');
            json_add_pairs_member(out, "keys", &row->keys);
            add_metrics(out, &row->metrics);
            strbuf_add_char(out, '}');
        }
        strbuf_add_char(out, ']');
    }
    if (results->series.count) {
        json_open(out, "series", '[');
        FOR_EACH (series, &results->series) {
            json_open(out, NULL, '{');
            json_add_text_member(out, "metric", series->metric);
            json_add_pairs_member(out, "keys", &series->keys);
            add_numbers(out, "time", series->time, series->count);
            add_numbers(out, "values", series->values, series->count);
            strbuf_add_char(out, '}');
        }
        strbuf_add_char(out, ']');
    }
    if (results->distributions.count) {
        json_open(out, "distributions", '[');
        FOR_EACH (distribution, &results->distributions)
            add_distribution(out, distribution);
        strbuf_add_char(out, ']');
    }
    meanings_write(&results->meanings, out);
}

static void flush(struct line *line)
{
    if (!line->failure && !write_all(line->descriptor, line->out->text, line->out->length))
        line->failure = errno;
    strbuf_set_length(line->out, 0);
}

/* Bytes that are no UTF-8 travel as the code points of the same numbers, so none is lost. */
static void add_widened(struct strbuf *out, const char *bytes, size_t size)
{
    SCOPED(strbuf) widened = {0};
    for (size_t i = 0; i < size; i++)
        utf8_add(&widened, (unsigned char)bytes[i]);
    json_add_escaped(out, widened.text, widened.length);
}

static void add_text(struct line *line, const char *name, const struct output *output)
{
    bool is_utf8 = utf8_is_valid(output->bytes, output->size);
    json_open(line->out, name, '"');
    for (size_t at = 0, end; at < output->size; at = end) {
        end = output->size - at < PIECE_SIZE ? output->size : at + PIECE_SIZE;
        while (is_utf8 && end < output->size && (output->bytes[end] & 0xc0) == 0x80)
            end++;
        if (is_utf8)
            json_add_escaped(line->out, output->bytes + at, end - at);
        else
            add_widened(line->out, output->bytes + at, end - at);
        if (line->descriptor >= 0 && line->out->length > LONG_OUTPUT)
            flush(line);
    }
    strbuf_add_char(line->out, '"');
    if (!is_utf8)
        strbuf_format(line->out, ",\"%s_encoding\":\"latin-1\"", name);
}

static void add_stream(struct line *line, const char *name, const struct output *output)
{
    struct strbuf *out = line->out;
    if (!output->bytes)
        return;
    if (line->compact && output->size >= LONG_OUTPUT) {
        json_add_separator(out);
        strbuf_format(out, "\"%s_base64\":\"", name);
        base64_add(out, output->bytes, output->size);
        strbuf_add_char(out, '"');
    } else {
        add_text(line, name, output);
    }
    if (output->cut_bytes)
        strbuf_format(out, ",\"%s_cut\":{\"at\":%zu,\"bytes\":%ju}", name, output->cut_at,
                      (uintmax_t)output->cut_bytes);
}

void point_write(const struct point *point, struct strbuf *out)
{
    json_add_text_member(out, "benchmark", point->benchmark);
    json_add_text_member(out, "target", point->target);
    json_add_pairs_member(out, "args", &point->args);
    json_add_pairs_member(out, "labels", &point->labels);
}

static void add_run(const struct run *run, struct line *line)
{
    struct strbuf *out = line->out;
    strbuf_add_char(out, '{');
    json_add_text_member(out, "id", run->id);
    point_write(&run->point, out);
    json_add_text_member(out, "status", status_names[run->status]);
    json_add_text_member(out, "role", run->role == ROLE_TIMED ? NULL : role_names[run->role]);
    json_add_text_member(out, "reason", run->reason);
    moment_add_member(out, "start", run->start);
    add_integer(out, "round", run->round);
    json_add_text_member(out, "host", run->host);
    json_add_text_member(out, "build", run->build);
    json_add_text_member(out, "batch", run->batch);
    json_add_text_member(out, "command", run->command);
    add_integer(out, "exit_code", run->exit_code);
    add_integer(out, "signal", run->signal);
    add_results(out, &run->results, run->results.rows.count > 0);
    json_add_pairs_member(out, "rules", &run->rules);
    json_add_pairs_member(out, "notes", &run->notes);
    if (run->out.bytes || run->err.bytes) {
        json_open(out, "output", '{');
        add_stream(line, "stdout", &run->out);
        add_stream(line, "stderr", &run->err);
        strbuf_add_char(out, '}');
    }
    strbuf_add(out, "}\n");
}

void run_write(const struct run *run, struct strbuf *out)
{
    add_run(run, &(struct line){.out = out, .descriptor = -1});
}

void run_write_compact(const struct run *run, struct strbuf *out)
{
    add_run(run, &(struct line){.out = out, .compact = true, .descriptor = -1});
}

bool run_print(const struct run *run, int descriptor, struct strbuf *scratch)
{
    struct line line = {.out = scratch, .descriptor = descriptor};
    add_run(run, &line);
    flush(&line);
    errno = line.failure;
    return !line.failure;
}

void amendment_write(const struct amendment *amendment, struct strbuf *out)
{
    strbuf_add(out, "{\"kind\":\"amend\"");
    json_add_text_member(out, "id", amendment->id);
    json_add_text_member(out, "run", amendment->run);
    if (amendment->has_status) {
        json_add_text_member(out, "status", status_names[amendment->status]);
        json_add_text_member(out, "reason", amendment->reason);
    }
    add_results(out, &amendment->results, amendment->has_rows);
    json_add_pairs_member(out, "rules", &amendment->rules);
    json_add_strings_member(out, "removes", &amendment->removes);
    strbuf_add(out, "}\n");
}

static void add_target(struct strbuf *out, const struct batch_target *target)
{
    json_open(out, NULL, '{');
    json_add_text_member(out, "name", target->name);
    json_add_text_member(out, "color", target->color);
    strbuf_add_char(out, '}');
}

static void add_benchmark(struct strbuf *out, const struct batch_benchmark *benchmark)
{
    json_open(out, NULL, '{');
    json_add_text_member(out, "name", benchmark->name);
    json_add_text_member(out, "description", benchmark->description);
    json_add_text_member(out, "primary", benchmark->primary);
    strbuf_add_char(out, '}');
}

static void add_builds(struct strbuf *out, const struct batch *batch)
{
    json_open(out, "builds", '[');
    FOR_EACH (found, &batch->builds) {
        json_open(out, NULL, '{');
        point_write(&(struct point){found->benchmark, found->target, found->args}, out);
        json_add_text_member(out, "build", found->build);
        json_add_pairs_member(out, "parts", &found->parts);
        strbuf_add_char(out, '}');
    }
    strbuf_add_char(out, ']');
}

static void add_grids(struct strbuf *out, const struct point_grids *grids)
{
    json_open(out, "points", '[');
    FOR_EACH (grid, grids) {
        json_open(out, NULL, '{');
        point_write(&(struct point){grid->benchmark, grid->target, .labels = grid->labels}, out);
        json_open(out, "values", '{');
        FOR_EACH (argument, &grid->args)
            json_add_strings_member(out, argument->name, &argument->values);
        strbuf_add(out, "}}");
    }
    strbuf_add_char(out, ']');
}

static void add_commits(struct strbuf *out, const struct commits *commits)
{
    json_open(out, "commits", '[');
    FOR_EACH (commit, commits) {
        json_open(out, NULL, '{');
        json_add_text_member(out, "hash", commit->hash);
        json_add_strings_member(out, "parents", &commit->parents);
        moment_add_member(out, "date", commit->date);
        json_add_text_member(out, "subject", commit->subject);
        strbuf_add_char(out, '}');
    }
    strbuf_add_char(out, ']');
}

void batch_write(const struct batch *batch, struct strbuf *out)
{
    strbuf_add(out, "{\"kind\":\"batch\"");
    json_add_text_member(out, "id", batch->id);
    moment_add_member(out, "start", batch->start);
    json_add_text_member(out, "host", batch->host);
    json_add_text_member(out, "version", batch->version);
    json_add_text_member(out, "command", batch->command);
    json_add_text_member(out, "seed", batch->seed);
    json_add_pairs_member(out, "labels", &batch->labels);
    json_add_strings_member(out, "where", &batch->where);
    json_add_true_member(out, "fresh", batch->fresh);
    if (batch->points.count)
        add_grids(out, &batch->points);
    json_add_pairs_member(out, "machine", &batch->machine);
    json_add_pairs_member(out, "notes", &batch->notes);
    for (size_t i = 0; i < batch->targets.count; i++) {
        strbuf_add(out, i ? "" : ",\"targets\":[");
        add_target(out, &batch->targets.items[i]);
        strbuf_add(out, i + 1 < batch->targets.count ? "" : "]");
    }
    for (size_t i = 0; i < batch->benchmarks.count; i++) {
        strbuf_add(out, i ? "" : ",\"benchmarks\":[");
        add_benchmark(out, &batch->benchmarks.items[i]);
        strbuf_add(out, i + 1 < batch->benchmarks.count ? "" : "]");
    }
    if (batch->builds.count)
        add_builds(out, batch);
    json_add_pairs_member(out, "facts", &batch->facts);
    if (batch->commits.count)
        add_commits(out, &batch->commits);
    json_add_text_member(out, "commit_url", batch->commit_url);
    json_add_text_member(out, "gate", batch->policy);
    json_add_text_member(out, "campaign", batch->campaign);
    strbuf_add(out, "}\n");
}

void correction_add_members(const struct correction *correction, struct strbuf *out)
{
    json_add_text_member(out, "kind", correction->rename.key ? "rename" : "exclude");
    json_add_text_member(out, "id", correction->id);
    moment_add_member(out, "time", correction->time);
    json_add_text_member(out, "key", correction->rename.key);
    json_add_text_member(out, "from", correction->rename.from);
    json_add_text_member(out, "to", correction->rename.to);
    json_add_true_member(out, "undo", correction->undo);
    json_add_text_member(out, "why", correction->why);
}

void correction_write(const struct correction *correction, struct strbuf *out)
{
    strbuf_add_char(out, '{');
    correction_add_members(correction, out);
    json_add_strings_member(out, "batches", &correction->batches);
    json_add_strings_member(out, "runs", &correction->runs);
    strbuf_add(out, "}\n");
}

void record_write(const struct record *record, struct strbuf *out)
{
    if (record->kind == RECORD_RUN)
        run_write(&record->run, out);
    else if (record->kind == RECORD_AMENDMENT)
        amendment_write(&record->amendment, out);
    else if (record->kind == RECORD_BATCH)
        batch_write(&record->batch, out);
    else
        correction_write(&record->correction, out);
}
