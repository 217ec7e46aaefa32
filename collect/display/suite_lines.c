#include "collect/display/suite_lines.h"

#include <errno.h>

#include "store/lib/base/utf8.h"
#include "store/lib/notation/scale.h"
#include "store/lib/system/message.h"

struct verdicts {
    FILE *out;
    bool ends;
    size_t counts[STATUS_COUNT];
};

/* A reader that has gone is no failure of the campaign. */
static void flush(FILE *out)
{
    if ((fflush(out) != 0 || ferror(out)) && errno == EPIPE)
        clearerr(out);
}

static void print_line(FILE *out, struct strbuf *line)
{
    struct strbuf visible = {0};
    utf8_add_visible(&visible, line->text);
    fprintf(out, "%s\n", visible.text);
    strbuf_release(&visible);
    strbuf_release(line);
}

static const char *first_metric(const struct row *row)
{
    return row->metrics.count ? row->metrics.items[0].name : NULL;
}

/* Rows are of one table if they measure the same thing, and differ in their size alone. */
static bool share_table(const struct results *results, size_t one, size_t other)
{
    if (other >= results->rows.count)
        return false;
    const struct row *row = &results->rows.items[one], *neighbour = &results->rows.items[other];
    FOR_EACH (key, &row->keys)
        if (!text_ends_with(key->name, "size") &&
            !text_equal(key->value, pairs_get(&neighbour->keys, key->name)))
            return false;
    return text_equal(first_metric(row), first_metric(neighbour));
}

static void print_ends(FILE *out, const struct results *results)
{
    for (size_t at = 0; at < results->rows.count; at++) {
        const struct row *row = &results->rows.items[at];
        struct strbuf line = {0};
        if (share_table(results, at, at - 1) && share_table(results, at, at + 1))
            continue;
        strbuf_add(&line, "       ");
        keys_describe(&row->keys, &line);
        for (size_t i = 0; i < row->metrics.count; i++) {
            const struct meaning *meaning =
                meanings_find(&results->meanings, row->metrics.items[i].name);
            strbuf_format(&line, "  %s ", row->metrics.items[i].name);
            strbuf_add_quantity(&line, row->metrics.items[i].value, meaning ? meaning->unit : NULL);
        }
        print_line(out, &line);
    }
}

static bool lacks_table(const struct trial *trial)
{
    const struct parse_settings *parse = &trial->settings.parse;
    return trial->run.status == STATUS_OK && parse->optional && !parse->metrics.count &&
           !trial->run.results.rows.count;
}

static bool print_verdict(void *context, struct trial *trial, struct error *error)
{
    static const char *const words[STATUS_COUNT] = {"PASSED", "FAILED", "TIMEOUT", "FAILED",
                                                    "SKIPPED"};
    struct verdicts *verdicts = context;
    const struct run *run = &trial->run;
    const struct metric *time = metrics_find(&run->results.metrics, "wall_time");
    struct strbuf line = {0};
    (void)error;
    if (!trial->pairing->benchmark->test)
        return true;
    verdicts->counts[run->status]++;
    strbuf_format(&line, "%-8s", words[run->status]);
    point_describe(&run->point, &line);
    if (time || run->status == STATUS_TIMEOUT)
        strbuf_format(&line, " (%.2f s)", time ? time->value : trial->settings.timeout);
    if (run->reason)
        strbuf_format(&line, ": %s", run->reason);
    else if (lacks_table(trial))
        strbuf_add(&line,
                   ": no table was read from its output, so only time and memory are stored");
    message_status(NULL);
    print_line(verdicts->out, &line);
    if (verdicts->ends)
        print_ends(verdicts->out, &run->results);
    flush(verdicts->out);
    return true;
}

static bool print_counts(void *context, const struct plan *plan, struct error *error)
{
    const struct verdicts *verdicts = context;
    const size_t *counts = verdicts->counts;
    (void)plan, (void)error;
    if (counts[STATUS_OK] + counts[STATUS_FAILED] + counts[STATUS_INVALID] +
        counts[STATUS_TIMEOUT] + counts[STATUS_SKIPPED])
        fprintf(verdicts->out, "%zu passed, %zu failed, %zu timed out, %zu skipped\n",
                counts[STATUS_OK], counts[STATUS_FAILED] + counts[STATUS_INVALID],
                counts[STATUS_TIMEOUT], counts[STATUS_SKIPPED]);
    flush(verdicts->out);
    return true;
}

struct observer suite_lines_observer(struct arena *arena, FILE *out, bool ends)
{
    struct verdicts *verdicts = arena_new(arena, 1, sizeof *verdicts);
    *verdicts = (struct verdicts){out, ends};
    return (struct observer){verdicts, .finished = print_verdict, .closing = print_counts};
}
