#include <unistd.h>

#include "collect/client/call.h"
#include "collect/client/campaign_lock.h"
#include "collect/client/sink.h"
#include "collect/commands.h"
#include "collect/parse/reread.h"
#include "collect/plan/point_index.h"
#include "collect/plan/rule_check.h"
#include "store/lib/record/builtin.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/record/rules.h"
#include "store/lib/system/file.h"
#include "store/lib/system/message.h"

struct reparse_flags {
    struct campaign_flags campaign;
    const char *store;
};

struct bare_run {
    const char *id;
    uint64_t values;
};

/* A metric of a benchmark that may have values without a unit. */
struct bare_metric {
    const char *unit;           /* that its other values have, or get by converting; or NULL */
    LIST(struct bare_run) left; /* those with values that have none */
};

struct reparsing {
    struct point_index points;
    struct arena *arena;
    int staged; /* the amendments, which are stored in one commit or not at all */
    struct strbuf line;
    struct names bare_names;
    struct {
        LIST_OF(struct bare_metric);
    } bare;
    struct names excluded_ids;
    LIST(bool) is_excluded; /* for each of those, since an exclusion may be undone */
    struct names voided;    /* excluded runs that become invalid */
    struct json_parser parser;
    struct arena scratch;
    uint64_t amended, made_ok, unchanged, cut, unparsed, passed_by;
    const char *reason;       /* why the first of those could not be parsed */
    struct names corrected;   /* the benchmarks whose values change */
    struct names uncorrected; /* the ids of the runs that stay as other rules may have read them */
    bool is_checking;         /* in a second pass, through the runs that reports use */
};

/* A run is invalid for its output, or for its preload or its ranks, which no parsing can mend. */
static bool may_be_mended(const struct run *run)
{
    return run->status == STATUS_OK ||
           (run->status == STATUS_INVALID &&
            !text_after(run->reason ? run->reason : "", "the preload ") &&
            !strstr(run->reason ? run->reason : "", " ranks reported "));
}

static bool brings_news(const struct results *parsed, const struct results *stored)
{
    uint64_t rows = rows_digest(parsed, NULL);
    bool same = !parsed->series.count && (!rows || rows == rows_digest(stored, NULL));
    for (size_t i = 0; same && i < parsed->metrics.count; i++) {
        const struct metric *was = metrics_find(&stored->metrics, parsed->metrics.items[i].name);
        same = was && was->value == parsed->metrics.items[i].value;
    }
    FOR_EACH (read, &parsed->distributions)
        same = same && distributions_digest(parsed, read->metric) ==
                           distributions_digest(stored, read->metric);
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

/* A rule holds for the run only where it has replaced the old one's value. */
static struct pairs rules_applied(struct pairs all, const struct run *parsed,
                                  const struct run *stored, struct arena *arena)
{
    struct pairs applied = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.items[i].name;
        if (results_have(&parsed->results, name) ||
            (parsed->status == STATUS_OK && !results_have(&stored->results, name)))
            *list_add(arena, &applied) = all.items[i];
    }
    return applied;
}

/* Other keys move values between a run and its rows, and none may stay in its old place too. */
static void clear_old_places(struct amendment *amendment, const struct results *stored,
                             struct arena *arena)
{
    const struct results *parsed = &amendment->results;
    for (size_t i = 0; i < parsed->metrics.count; i++)
        amendment->has_rows |= rows_digest(stored, parsed->metrics.items[i].name) != 0;
    for (size_t i = 0; parsed->rows.count && i < stored->metrics.count; i++) {
        const char *name = stored->metrics.items[i].name;
        bool is_in_rows = rows_digest(parsed, name) || pairs_get(&parsed->rows.items[0].keys, name);
        if (is_in_rows && !rows_digest(stored, name) && !builtin_find(name))
            strings_add(arena, &amendment->removes, name);
    }
}

/* Nor may a distribution stay, with its percentiles, once its rule reads something else. */
static void clear_old_samples(struct amendment *amendment, const struct results *stored,
                              struct arena *arena)
{
    const struct results *parsed = &amendment->results;
    FOR_EACH (old, &stored->distributions) {
        if (!results_have(parsed, old->metric))
            continue;
        amendment->has_rows |= old->keys.count > 0;
        if (old->keys.count)
            continue;
        strings_add_once(arena, &amendment->removes, old->metric);
        FOR_EACH (metric, &stored->metrics)
            if (metric_is_percentile_of(metric->name, old->metric))
                strings_add_once(arena, &amendment->removes, metric->name);
    }
    FOR_EACH (read, &parsed->distributions) {
        if (!results_replace_samples(stored, parsed, read->metric))
            continue;
        amendment->has_rows |= rows_digest(stored, read->metric) != 0;
        strings_add_once(arena, &amendment->removes, read->metric);
    }
}

static bool stage(struct reparsing *reparsing, const struct amendment *amendment,
                  struct error *error)
{
    strbuf_set_length(&reparsing->line, 0);
    amendment_write(amendment, &reparsing->line);
    return write_all(reparsing->staged, reparsing->line.text, reparsing->line.length) ||
           error_system(error, "cannot stage the amendments in TMPDIR");
}

/* `results` gets what was read. */
static bool reparse_run(struct reparsing *reparsing, const struct run *run, size_t point,
                        struct results *results, struct error *error)
{
    const struct campaign *campaign = reparsing->points.campaign;
    struct arena *arena = &reparsing->scratch;
    struct settings settings =
        campaign_fill(campaign, point, run->round > 0 ? run->round : 0, arena);
    if (parse_settings_are_empty(&settings.parse) && run->status == STATUS_OK) {
        reparsing->unchanged++;
        return true;
    }
    struct pairs rules = rules_at_point(campaign, point, arena);
    if (!reread_is_possible(run)) {
        if (!run->rules.count || rules_first_changed(&run->rules, &rules))
            names_add(&reparsing->uncorrected, run->id);
        reparsing->cut++;
        return true;
    }
    struct run parsed = reread(run, &settings.parse, campaign->folder, arena);
    if (parsed.status != STATUS_OK && !reparsing->unparsed++)
        reparsing->reason = arena_text(reparsing->arena, parsed.reason);
    drop_known_series(&parsed.results, &run->results);
    *results = parsed.results;
    struct amendment amendment = {
        .id = record_new_id(arena),
        .run = run->id,
        /* A run that was ok stays so: a mistyped expression must not cost it its other figures. */
        .has_status = run->status != STATUS_OK && parsed.status == STATUS_OK,
        .status = STATUS_OK,
        .has_rows = parsed.results.rows.count > 0,
        .results = parsed.results,
        .rules = rules_applied(rules, &parsed, run, arena)};
    clear_old_places(&amendment, &run->results, arena);
    clear_old_samples(&amendment, &run->results, arena);
    if (run->status == STATUS_OK && results_first_changed(results, &run->results))
        names_add(&reparsing->corrected, run->point.benchmark);
    if (amendment.rules.count < rules.count && !pairs_include(&run->rules, &rules))
        names_add(&reparsing->uncorrected, run->id);
    if (!amendment.has_status && !brings_news(&parsed.results, &run->results) &&
        !rules_first_changed(&run->rules, &amendment.rules)) {
        reparsing->unchanged += parsed.status == STATUS_OK;
        return true;
    }
    reparsing->amended++;
    reparsing->made_ok += amendment.has_status;
    return stage(reparsing, &amendment, error);
}

static struct bare_metric *bare_metric(struct reparsing *reparsing, const struct run *run,
                                       const char *metric)
{
    const char *name =
        arena_format(&reparsing->scratch, "\"%s\" of \"%s\"", metric, run->point.benchmark);
    size_t at = names_add(&reparsing->bare_names, name);
    return at == reparsing->bare.count ? list_add(reparsing->arena, &reparsing->bare)
                                       : &reparsing->bare.items[at];
}

static void note_bare_value(struct arena *arena, struct bare_metric *bare, const char *run)
{
    if (!bare->left.count || !text_equal(bare->left.items[bare->left.count - 1].id, run))
        list_add(arena, &bare->left)->id = arena_text(arena, run);
    bare->left.items[bare->left.count - 1].values++;
}

/* Goes through values that the run will have afterwards. */
static void note_values(struct reparsing *reparsing, const struct run *run,
                        const struct metrics *values, const struct results *parsed)
{
    for (size_t i = 0; i < values->count; i++) {
        const char *name = values->items[i].name;
        const struct meaning *was = meanings_find(&run->results.meanings, name);
        const struct meaning *now = meanings_find(&parsed->meanings, name);
        const char *stored_unit = was ? was->unit : NULL;
        bool is_bare = now ? !now->unit : !stored_unit;
        if (builtin_find(name) || values->items[i].value == 0)
            continue;
        struct bare_metric *bare = bare_metric(reparsing, run, name);
        const char *unit = now && now->converted ? now->unit : NULL;
        if (is_bare && stored_unit && unit_is_known(stored_unit))
            unit = stored_unit;
        if (is_bare)
            note_bare_value(reparsing->arena, bare, run->id);
        if (unit && !bare->unit)
            bare->unit = arena_text(reparsing->arena, unit);
    }
}

static void note_units(struct reparsing *reparsing, const struct run *run,
                       const struct results *parsed)
{
    struct run after = *run;
    struct amendment amendment = {.has_rows = parsed->rows.count > 0, .results = *parsed};
    if (run->status != STATUS_OK && !parsed->meanings.count)
        return;
    amendment.results.meanings.count = amendment.results.series.count = 0;
    run_amend(&reparsing->scratch, &after, &amendment);
    note_values(reparsing, run, &after.results.metrics, parsed);
    for (size_t i = 0; i < after.results.rows.count; i++)
        note_values(reparsing, run, &after.results.rows.items[i].metrics, parsed);
}

static void note_exclusion(struct reparsing *reparsing, const struct correction *exclusion)
{
    FOR_EACH (id, &exclusion->runs) {
        size_t at = names_add(&reparsing->excluded_ids, *id);
        *list_at(reparsing->arena, &reparsing->is_excluded, at) = !exclusion->undo;
    }
}

static bool is_excluded(const struct reparsing *reparsing, const char *run)
{
    size_t at = names_find(&reparsing->excluded_ids, run);
    return at != NAME_ABSENT && reparsing->is_excluded.items[at];
}

/* If its exclusion is undone, its bare values must not come back as values in the new unit. */
static bool void_run(struct reparsing *reparsing, const char *run, const char *metric,
                     struct error *error)
{
    struct arena *arena = &reparsing->scratch;
    if (!names_insert(&reparsing->voided, run))
        return true;
    arena_reset(arena);
    struct amendment amendment = {
        .id = record_new_id(arena),
        .run = run,
        .has_status = true,
        .status = STATUS_INVALID,
        .reason =
            arena_format(arena, "reparse gave %s a unit, which this run's values lack", metric)};
    return stage(reparsing, &amendment, error);
}

/* A benchmark's metric has one unit, which would also be lent to the values that stay bare. */
static bool settle_units(struct reparsing *reparsing, struct error *error)
{
    for (size_t i = 0; i < reparsing->bare.count; i++) {
        const struct bare_metric *bare = &reparsing->bare.items[i];
        const char *metric = reparsing->bare_names.items[i].text;
        uint64_t left = 0;
        if (!bare->unit)
            continue;
        FOR_EACH (run, &bare->left) {
            if (!is_excluded(reparsing, run->id))
                left += run->values;
            else if (!void_run(reparsing, run->id, metric, error))
                return false;
        }
        if (left)
            return error_set(
                error,
                "nothing was amended: %ju value%s of %s would stay without a unit, and pass "
                "for %s, since the output was cut, or the campaign lacks the point or its "
                "unit; include those points, leave their runs out with `pb-store exclude`, "
                "or give the metric another name",
                (uintmax_t)left, plural(left), metric, bare->unit);
    }
    return true;
}

/* Without --label, the runs of every label are meant. */
static size_t point_of(struct reparsing *reparsing, const struct run *run)
{
    struct point labelled = {.labels = reparsing->points.campaign->labels}, point = run->point;
    point.labels = point_as_stored(&reparsing->scratch, labelled).labels;
    bool was_timed = run->role == ROLE_TIMED || run->role == ROLE_REFERENCE;
    if (!was_timed || !may_be_mended(run) || !pairs_include(&run->point.labels, &point.labels))
        return NAME_ABSENT;
    return point_index_find(&reparsing->points, &point);
}

static bool check_corrected(const struct reparsing *reparsing, const struct run *run,
                            struct error *error)
{
    if (run->status != STATUS_OK || names_find(&reparsing->uncorrected, run->id) == NAME_ABSENT ||
        names_find(&reparsing->corrected, run->point.benchmark) == NAME_ABSENT)
        return true;
    return error_set(error,
                     "nothing was amended: the runs of \"%s\" would be read in two ways, since the "
                     "output of some was cut, or the new way finds nothing in it; "
                     "--fresh measures anew, and `pb-store exclude` leaves runs out",
                     run->point.benchmark);
}

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct reparsing *reparsing = context;
    struct record record;
    struct results parsed = {0};
    arena_reset(&reparsing->scratch);
    if (!record_read(&reparsing->parser, &reparsing->scratch, lines->text, lines->length, &record,
                     error))
        return false;
    if (record.kind == RECORD_CORRECTION && !record.correction.rename.key)
        note_exclusion(reparsing, &record.correction);
    if (record.kind != RECORD_RUN)
        return true;
    if (reparsing->is_checking)
        return check_corrected(reparsing, &record.run, error);
    size_t point = point_of(reparsing, &record.run);
    reparsing->passed_by += point == NAME_ABSENT && record.run.status == STATUS_OK;
    if (point != NAME_ABSENT && !reparse_run(reparsing, &record.run, point, &parsed, error))
        return false;
    note_units(reparsing, &record.run, &parsed);
    return true;
}

static bool amend_store(struct reparsing *reparsing, const char *store, struct error *error)
{
    /* Rows are compared with the output, and the store goes on renaming those that are new. */
    struct call export = {"pb-store", "export --printed-rows", .store = store,
                          .taker = {take_line, reparsing}};
    if (call_run(&export, error) != EXIT_DONE || !settle_units(reparsing, error))
        return false;
    /* A campaign that is under way would go on by its old rules. */
    if (reparsing->corrected.count &&
        !campaign_lock(reparsing->points.campaign, store, reparsing->arena, error))
        return error_prefix(error, "nothing was amended: ");
    export.request = "export --amended --current";
    reparsing->is_checking = reparsing->corrected.count && reparsing->uncorrected.count;
    if (reparsing->is_checking && call_run(&export, error) != EXIT_DONE)
        return false;
    if (lseek(reparsing->staged, 0, SEEK_SET) != 0)
        return error_system(error, "cannot stage the amendments in TMPDIR");
    struct call append = {"pb-store", "append --quiet", .store = store,
                          .input = &reparsing->staged};
    return call_run(&append, error) == EXIT_DONE;
}

static int reparse(const struct invocation *invocation, struct error *error)
{
    const struct reparse_flags *flags = invocation->settings;
    struct arena *arena = invocation->arena;
    struct reparsing reparsing = {{campaign_load(invocation, &flags->campaign, error)}, arena};
    if (!reparsing.points.campaign || !sink_check(arena, flags->store, error) ||
        !sink_recover(arena, flags->store, error) || (reparsing.staged = file_temporary(error)) < 0)
        return EXIT_NOT_DONE;
    bool done = amend_store(&reparsing, flags->store, error);
    bool is_filtered = flags->campaign.targets.count || flags->campaign.where.count;
    bool is_partial = is_filtered && reparsing.corrected.count && reparsing.passed_by;
    close(reparsing.staged);
    json_parser_release(&reparsing.parser);
    strbuf_release(&reparsing.line);
    arena_release(&reparsing.scratch);
    names_release(&reparsing.bare_names);
    names_release(&reparsing.corrected);
    names_release(&reparsing.uncorrected);
    names_release(&reparsing.points.hashes);
    size_t voided = reparsing.voided.count;
    names_release(&reparsing.voided);
    names_release(&reparsing.excluded_ids);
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
    if (is_partial)
        message_warning("only the chosen points were read again, so the others may now be in "
                        "another unit; reparse without -t and --where reads them all");
    if (voided)
        message_note("%zu excluded run%s now invalid too, for values that stay without a unit",
                     voided, voided == 1 ? " is" : "s are");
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
