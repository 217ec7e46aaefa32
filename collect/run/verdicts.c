#include "collect/run/verdicts.h"

#include "store/lib/base/file.h"
#include "store/lib/base/markup.h"
#include "store/lib/base/message.h"
#include "store/lib/base/utf8.h"

struct verdicts {
    FILE *out;
    bool ends;
    size_t counts[STATUS_COUNT];
};

static void print_line(FILE *out, struct strbuf *line)
{
    struct strbuf visible = {0};
    utf8_add_visible(&visible, line->text);
    fprintf(out, "%s\n", visible.text);
    strbuf_release(&visible);
    strbuf_release(line);
}

/* Rows are of one table if they differ in their size alone. */
static bool share_table(const struct results *results, size_t one, size_t other)
{
    if (other >= results->rows.count)
        return false;
    const struct pairs *keys = &results->rows.items[one].keys,
                       *others = &results->rows.items[other].keys;
    for (size_t i = 0; i < keys->count; i++)
        if (!text_ends_with(keys->items[i].name, "size") &&
            !text_equal(keys->items[i].value, pairs_get(others, keys->items[i].name)))
            return false;
    return true;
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
    message_status(NULL);
    print_line(verdicts->out, &line);
    if (verdicts->ends)
        print_ends(verdicts->out, &run->results);
    fflush(verdicts->out);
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
    return true;
}

struct observer verdicts_observer(struct arena *arena, FILE *out, bool ends)
{
    struct verdicts *verdicts = arena_new(arena, 1, sizeof *verdicts);
    *verdicts = (struct verdicts){out, ends};
    return (struct observer){verdicts, .finished = print_verdict, .closing = print_counts};
}

/* Returns how the point counts: ok, failed or skipped. */
static enum status add_test_case(const struct plan *plan, size_t number, struct arena *arena,
                                 struct strbuf *out)
{
    const struct standing *standing = &plan->points[number];
    const struct failure *failure = plan_failure(plan, number);
    struct point point = campaign_point(plan->campaign, number, arena);
    struct strbuf name = {0};
    point_describe(&point, &name);
    markup_add(out, "  <testcase classname=\"", point.benchmark, "\"");
    markup_add(out, " name=\"", strbuf_finish(&name, arena),
               arena_format(arena, "\" time=\"%.3f\">", standing->seconds));
    if (failure) {
        markup_add(out, "<failure message=\"", failure->reason, "\">");
        markup_add(out, "", failure->command, "\n");
        markup_add(out, "", failure->err_tail, "</failure>");
    }
    strbuf_add(out, failure || standing->ok ? "</testcase>\n" : "<skipped/></testcase>\n");
    return failure ? STATUS_FAILED : standing->ok ? STATUS_OK : STATUS_SKIPPED;
}

/* It has every point, also those that earlier batches or shards ran. */
static bool write_junit(void *path, const struct plan *plan, struct error *error)
{
    struct strbuf cases = {0}, out = {0};
    struct arena arena = {0};
    size_t counts[STATUS_COUNT] = {0};
    for (size_t point = 0; point < plan->campaign->point_count; point++, arena_reset(&arena))
        counts[add_test_case(plan, point, &arena, &cases)]++;
    markup_add(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"",
               plan->campaign->path ? plan->campaign->path : "permbench", "\"");
    strbuf_format(&out,
                  " tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                  "skipped=\"%zu\">\n%s</testsuite>\n</testsuites>\n",
                  plan->campaign->point_count, counts[STATUS_FAILED], counts[STATUS_SKIPPED],
                  strbuf_text(&cases));
    bool done = file_replace(path, out.text, out.length, error);
    strbuf_release(&cases);
    strbuf_release(&out);
    arena_release(&arena);
    return done;
}

struct observer junit_observer(const char *path)
{
    return (struct observer){(void *)path, .closing = write_junit};
}
