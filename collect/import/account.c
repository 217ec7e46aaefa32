#include "collect/import/account.h"

#include <math.h>
#include <strings.h>

#include "store/lib/base/utf8.h"
#include "store/lib/notation/scale.h"
#include "store/lib/record/builtin.h"
#include "store/lib/system/message.h"

enum { NAMES_SHOWN = 12, POINTS_SHOWN = 20, ROWS_SHOWN = 3, OTHER_UNITS_SHOWN = 100 };

static struct meaning meaning_of(const struct results *results, const char *metric)
{
    const struct meaning *given = meanings_find(&results->meanings, metric);
    given = given ? given : builtin_find(metric);
    return given ? *given : (struct meaning){.metric = metric};
}

static void keep_meaning(struct account *account, struct meanings *kept, struct meaning meaning)
{
    *list_add(&account->arena, kept) =
        (struct meaning){.metric = arena_text(&account->arena, meaning.metric),
                         .unit = arena_text(&account->arena, meaning.unit),
                         .better = meaning.better};
}

/* Most runs have the metrics of the first, in the same order. */
static void add_metrics(struct account *account, const struct results *results,
                        const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++) {
        const char *name = metrics->items[i].name;
        if (i < account->metrics.count && strcmp(account->metrics.items[i].text, name) == 0)
            continue;
        if (names_insert(&account->metrics, name))
            keep_meaning(account, &account->meanings, meaning_of(results, name));
    }
}

static void add_keys(struct account *account, const struct pairs *keys)
{
    FOR_EACH (key, keys)
        names_add(&account->keys, key->name);
}

const struct meaning *account_meaning(const struct account *account, const char *metric)
{
    size_t at = names_find(&account->metrics, metric);
    return at == NAME_ABSENT ? NULL : &account->meanings.items[at];
}

static void describe_values(const struct results *results, const struct metrics *metrics,
                            struct strbuf *text)
{
    for (size_t i = 0; i < MIN(metrics->count, NAMES_SHOWN); i++) {
        const struct metric *metric = &metrics->items[i];
        const char *unit = meaning_of(results, metric->name).unit;
        strbuf_add(text, i ? ", " : "");
        utf8_add_visible(text, metric->name);
        strbuf_add(text, " = ");
        struct scale scale = unit_scale(unit, fabs(metric->value));
        strbuf_format(text, "%.10g%s", metric->value / scale.divisor, *scale.label ? " " : "");
        utf8_add_visible(text, scale.label);
    }
    strbuf_add(text, metrics->count > NAMES_SHOWN ? ", ...\n" : "\n");
}

static const char *describe_run(struct account *account, const struct run *run)
{
    const struct results *results = &run->results;
    struct strbuf text = {0};
    if (run->status != STATUS_OK) {
        strbuf_format(&text, "      %s: ", status_names[run->status]);
        utf8_add_visible(&text, run->reason ? run->reason : "the file gives no reason");
        strbuf_add_char(&text, '\n');
    }
    if (results->metrics.count) {
        strbuf_add(&text, "      ");
        describe_values(results, &results->metrics, &text);
    }
    for (size_t i = 0; i < MIN(results->rows.count, ROWS_SHOWN); i++) {
        SCOPED(strbuf) keys = {0};
        keys_describe(&results->rows.items[i].keys, &keys);
        strbuf_add(&text, "      ");
        utf8_add_visible(&text, strbuf_text(&keys));
        strbuf_add(&text, ": ");
        describe_values(results, &results->rows.items[i].metrics, &text);
    }
    size_t more = results->rows.count - MIN(results->rows.count, ROWS_SHOWN);
    if (more)
        strbuf_format(&text, "      and %zu more row%s\n", more, plural(more));
    return strbuf_finish(&text, &account->arena);
}

static bool has_unit(const struct meanings *meanings, const struct meaning *wanted)
{
    FOR_EACH (meaning, meanings)
        if (text_equal(meaning->metric, wanted->metric) && text_equal(meaning->unit, wanted->unit))
            return true;
    return false;
}

static void add_other_units(struct account *account, const struct results *results)
{
    struct meanings *others = &account->other_meanings;
    FOR_EACH (meaning, &results->meanings) {
        const struct meaning *first = account_meaning(account, meaning->metric);
        if (first && !text_equal(first->unit, meaning->unit) && others->count < OTHER_UNITS_SHOWN &&
            !has_unit(others, meaning))
            keep_meaning(account, others, *meaning);
    }
}

static void add_field(struct account *account, const struct run *run, const char *name, bool is_set)
{
    if (!is_set)
        return;
    FOR_EACH (key, &run->point.args)
        if (strncasecmp(key->name, name, strlen(name)) == 0 &&
            TEXT_IS_ONE_OF(key->name + strlen(name), "", "_"))
            return;
    names_add(&account->fields, name);
}

static void add_fields(struct account *account, const struct run *run)
{
    add_field(account, run, "host", run->host != NULL);
    add_field(account, run, "build", run->build != NULL);
    add_field(account, run, "batch", run->batch != NULL);
    add_field(account, run, "round", run->round != run_blank().round);
    add_field(account, run, "date", run->start != MOMENT_UNKNOWN);
}

static void add_preview(struct account *account, const struct run *run)
{
    SCOPED(strbuf) name = {0};
    add_other_units(account, &run->results);
    point_describe(&run->point, &name);
    add_fields(account, run);
    size_t at = names_add(&account->points, name.text);
    if (at >= POINTS_SHOWN)
        return;
    struct previewed_point *point = list_at(&account->arena, &account->previewed, at);
    if (!point->runs++)
        point->first_run = describe_run(account, run);
}

void account_add_run(struct account *account, const struct run *run)
{
    account->runs++;
    account->skipped += run->status == STATUS_SKIPPED;
    account->failed += run->status != STATUS_OK && run->status != STATUS_SKIPPED;
    account->summaries += run->role == ROLE_SUMMARY;
    add_keys(account, &run->point.args);
    add_keys(account, &run->point.labels);
    add_metrics(account, &run->results, &run->results.metrics);
    FOR_EACH (row, &run->results.rows) {
        add_keys(account, &row->keys);
        add_metrics(account, &run->results, &row->metrics);
    }
    if (account->previews)
        add_preview(account, run);
}

void account_add_reading(struct account *account, const struct reading *reading)
{
    struct arena *arena = &account->arena;
    account->format = arena_text(arena, reading->format->name);
    FOR_EACH (omission, &reading->omissions)
        strings_add(arena, omission->is_warning ? &account->warnings : &account->left_out,
                    omission_describe(arena, omission));
}

void account_add_warning(struct account *account, const char *warning)
{
    strings_add(&account->arena, &account->warnings, arena_text(&account->arena, warning));
}

static void add_count(struct strbuf *text, uint64_t count, const char *what)
{
    if (count)
        strbuf_format(text, ", %ju %s", (uintmax_t)count, what);
}

static void add_names(struct strbuf *text, const char *lead, const struct names *names)
{
    for (size_t i = 0; i < MIN(names->count, NAMES_SHOWN); i++) {
        strbuf_add(text, i ? ", " : lead);
        utf8_add_visible(text, names->items[i].text);
    }
    strbuf_add(text, names->count > NAMES_SHOWN ? ", ..." : "");
}

static void add_heading(struct strbuf *text, const struct account *account)
{
    strbuf_format(text, "%s: %s, %ju run%s", account->path, account->format,
                  (uintmax_t)account->runs, plural(account->runs));
    add_count(text, account->failed, "failed");
    add_count(text, account->skipped, "skipped");
    add_count(text, account->summaries, "marked as a summary for want of raw runs");
    add_names(text, "; keys ", &account->keys);
}

static void add_left_out(struct strbuf *text, const struct account *account)
{
    FOR_EACH (what, &account->left_out) {
        strbuf_add(text, "\n  left out: ");
        utf8_add_visible(text, *what);
    }
}

void account_tell(const struct account *account)
{
    SCOPED(strbuf) text = {0};
    add_heading(&text, account);
    add_names(&text, "; metrics ", &account->metrics);
    add_left_out(&text, account);
    message_note("%s", text.text);
}

static void add_meaning(struct strbuf *text, const struct meaning *meaning, const char *where)
{
    strbuf_add(text, "    ");
    utf8_add_visible(text, meaning->metric);
    strbuf_add(text, where);
    strbuf_add(text, meaning->unit ? ": stored in " : ": ");
    utf8_add_visible(text, meaning->unit ? meaning->unit : "no unit");
    if (meaning->better)
        strbuf_format(text, ", %s is better\n", direction_name(meaning->better));
    else
        strbuf_add(text, ", no direction\n");
}

void account_preview(const struct account *account)
{
    SCOPED(strbuf) text = {0};
    add_heading(&text, account);
    add_left_out(&text, account);
    add_names(&text, "\n  fields of each run, which do not tell points apart: ", &account->fields);
    strbuf_add(&text, "\n  metrics:\n");
    FOR_EACH (meaning, &account->meanings) {
        add_meaning(&text, meaning, "");
        FOR_EACH (other, &account->other_meanings)
            if (text_equal(other->metric, meaning->metric))
                add_meaning(&text, other, ", in other benchmarks");
    }
    strbuf_add(&text, "  points, each with its first run:\n");
    for (size_t i = 0; i < account->previewed.count; i++) {
        const struct previewed_point *point = &account->previewed.items[i];
        strbuf_add(&text, "    ");
        utf8_add_visible(&text, account->points.items[i].text);
        strbuf_format(&text, " (%ju run%s)\n%s", (uintmax_t)point->runs, plural(point->runs),
                      point->first_run);
    }
    size_t more = account->points.count - account->previewed.count;
    if (more)
        strbuf_format(&text, "    and %zu more point%s; `--store -` prints every run\n", more,
                      plural(more));
    fputs(text.text, stdout);
    fflush(stdout);
}

void account_warn(const struct account *account)
{
    FOR_EACH (warning, &account->warnings)
        message_warning("%s: %s", account->path, *warning);
}

void account_release(struct account *account)
{
    names_release(&account->keys);
    names_release(&account->metrics);
    names_release(&account->points);
    names_release(&account->fields);
    arena_release(&account->arena);
}
