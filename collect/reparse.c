#include "collect/commands.h"
#include "collect/parse/parser.h"
#include "collect/parse/reading.h"
#include "collect/run/plan.h"
#include "collect/run/sibling.h"
#include "collect/run/sink.h"
#include "store/lib/base/message.h"
#include "store/lib/record/builtin.h"
#include "store/lib/record/jsonl.h"

struct reparse_flags {
    struct campaign_flags campaign;
    const char *store;
};

struct reparsing {
    struct plan plan; /* for finding points */
    struct sink *sink;
    struct json_parser parser;
    struct arena scratch;
    uint64_t amended, made_ok, unchanged, cut, unparsed;
    const char *reason; /* why the first of those could not be parsed */
};

/* A run is invalid for its output, or for its preload or its ranks, which no parsing can mend. */
static bool may_be_mended(const struct run *run)
{
    return run->status == STATUS_OK ||
           (run->status == STATUS_INVALID &&
            !text_after(run->reason ? run->reason : "", "the preload ") &&
            !strstr(run->reason ? run->reason : "", " ranks reported "));
}

static bool is_same(const struct metrics *parsed, const struct metrics *stored)
{
    for (size_t i = 0; i < parsed->count; i++) {
        const struct metric *was = metrics_find(stored, parsed->items[i].name);
        if (!was || was->value != parsed->items[i].value)
            return false;
    }
    return true;
}

static bool brings_news(const struct results *parsed, const struct results *stored)
{
    bool same = is_same(&parsed->metrics, &stored->metrics) &&
                (!parsed->rows.count || parsed->rows.count == stored->rows.count) &&
                !parsed->series.count;
    for (size_t i = 0; same && i < parsed->rows.count; i++)
        same = is_same(&parsed->rows.items[i].metrics, &stored->rows.items[i].metrics) &&
               pairs_include(&stored->rows.items[i].keys, &parsed->rows.items[i].keys);
    for (size_t i = 0; same && i < parsed->meanings.count; i++) {
        const struct meaning *now = &parsed->meanings.items[i],
                             *was = meanings_find(&stored->meanings, now->metric);
        same = builtin_find(now->metric) || ((!now->unit || (was && was->unit)) &&
                                             (!now->better || (was && was->better == now->better)));
    }
    return !same;
}

/* An amendment extends a series, so those that the run has must not come again. */
static void drop_known_series(struct results *parsed, const struct results *stored)
{
    size_t kept = 0;
    for (size_t i = 0; i < parsed->series.count; i++) {
        bool known = false;
        for (size_t j = 0; j < stored->series.count; j++)
            known |= text_equal(stored->series.items[j].metric, parsed->series.items[i].metric);
        if (!known)
            parsed->series.items[kept++] = parsed->series.items[i];
    }
    parsed->series.count = kept;
}

static bool reparse_run(struct reparsing *reparsing, const struct run *run, size_t point,
                        struct error *error)
{
    const struct campaign *campaign = reparsing->plan.campaign;
    struct settings settings =
        campaign_fill(campaign, point, run->round > 0 ? run->round : 0, &reparsing->scratch);
    if (parse_settings_are_empty(&settings.parse) && run->status == STATUS_OK) {
        reparsing->unchanged++;
        return true;
    }
    if (run->out.cut_bytes || run->err.cut_bytes || (!run->out.bytes && !run->err.bytes)) {
        reparsing->cut++;
        return true;
    }
    struct run parsed = {.point = run->point};
    struct parser *parser = parser_start(&settings.parse);
    parser_hear(parser, CHANNEL_OUT, run->out.bytes, run->out.size);
    parser_hear(parser, CHANNEL_ERR, run->err.bytes, run->err.size);
    parser_finish(parser, campaign->folder, &reparsing->scratch, &parsed);
    if (parsed.status != STATUS_OK && !reparsing->unparsed++)
        reparsing->reason = arena_text(reparsing->plan.arena, parsed.reason);
    drop_known_series(&parsed.results, &run->results);
    /* A run that was ok stays so: a mistyped expression must not cost it its other figures. */
    bool mended = run->status != STATUS_OK && parsed.status == STATUS_OK;
    if (!mended && !brings_news(&parsed.results, &run->results)) {
        reparsing->unchanged += parsed.status == STATUS_OK;
        return true;
    }
    reparsing->amended++;
    reparsing->made_ok += mended;
    struct amendment amendment = {
        record_new_id(&reparsing->scratch), run->id,       mended, STATUS_OK, NULL,
        parsed.results.rows.count > 0,      parsed.results};
    return sink_add_amendment(reparsing->sink, &amendment, error);
}

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct reparsing *reparsing = context;
    struct record record;
    arena_reset(&reparsing->scratch);
    if (!record_read(&reparsing->parser, &reparsing->scratch, lines->text, lines->length, &record,
                     error))
        return false;
    if (record.kind != RECORD_RUN || record.run.role != ROLE_TIMED || !may_be_mended(&record.run))
        return true;
    /* Without --label, the runs of every label are meant. */
    struct point point = record.run.point;
    point.labels = reparsing->plan.campaign->labels;
    size_t number = pairs_include(&record.run.point.labels, &point.labels)
                        ? plan_find(&reparsing->plan, &point)
                        : NAME_ABSENT;
    return number == NAME_ABSENT || reparse_run(reparsing, &record.run, number, error);
}

static int reparse(const struct invocation *invocation, struct error *error)
{
    const struct reparse_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    struct reparsing reparsing = {
        {campaign_load(invocation, &flags->campaign, error), .arena = arena}};
    struct strings words = {0};
    text_split(arena, "export --amended", ' ', &words);
    if (!reparsing.plan.campaign || !sink_recover(arena, flags->store, error) ||
        !(reparsing.sink = sink_open(arena, flags->store, error)))
        return EXIT_NOT_DONE;
    struct error later;
    bool done = sibling_ask(arena, "pb-store", &words, flags->store,
                            &(struct line_taker){take_line, &reparsing}, error);
    done = sink_close(reparsing.sink, true, done ? error : &later) && done;
    json_parser_release(&reparsing.parser);
    arena_release(&reparsing.scratch);
    names_release(&reparsing.plan.identities);
    if (done && !(reparsing.amended + reparsing.unchanged + reparsing.cut + reparsing.unparsed))
        done = error_set(
            error, "%s has no run of this campaign's points; `pb-store list %s` shows what it has",
            flags->store, flags->store);
    if (!done)
        return EXIT_NOT_DONE;
    message_note("%ju run%s amended, %ju of them now ok; %ju unchanged; %ju skipped since their "
                 "output was cut or not kept",
                 (uintmax_t)reparsing.amended, plural(reparsing.amended),
                 (uintmax_t)reparsing.made_ok, (uintmax_t)reparsing.unchanged,
                 (uintmax_t)reparsing.cut);
    if (reparsing.unparsed)
        message_warning("%ju run%s could not be parsed in full, and kept their status: %s",
                        (uintmax_t)reparsing.unparsed, plural(reparsing.unparsed),
                        reparsing.reason);
    return reparsing.unparsed ? EXIT_BAD_NEWS : EXIT_DONE;
}

static const struct flag flags[] = {
    {"store", 's', FLAG_TEXT, offsetof(struct reparse_flags, store), "FILE", "the store to amend",
     USUAL_STORE},
    {0},
};

const struct command reparse_command = {
    .name = "reparse",
    .summary = "read new metrics from stored output",
    .usage = "CAMPAIGN.yaml [options]",
    .description =
        "Reads the stored output of the campaign's runs again, by its present parse and metrics, "
        "and amends those runs. It runs no benchmark and adds no run. An invalid run whose metrics "
        "are now all found becomes ok. The exit status is 1 if some output could not be parsed.",
    .examples = "pb-collect reparse campaign.yaml -s results.h5",
    .groups = (const struct flag_group[]){{"Options", flags},
                                          {"Which runs", campaign_point_flags,
                                           offsetof(struct reparse_flags, campaign)},
                                          {0}},
    .settings_size = sizeof(struct reparse_flags),
    .most_operands = ANY_NUMBER,
    .run = reparse,
};
