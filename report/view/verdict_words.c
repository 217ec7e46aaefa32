/* Verdicts in words: what a gate's outcome claims, what is still open, and what would settle it. */
#include <math.h>

#include "report/query/contrast/gate.h"
#include "report/table/digits.h"
#include "report/view/contrasts.h"

enum { FOOTNOTES_SHOWN = 10 };

const char *verdict_word(const struct contrast *line)
{
    if (line->verdict != VERDICT_MISSING)
        return verdict_names[line->verdict];
    return line->after.count ? "added" : "removed";
}

const char *contrast_name(const struct contrasts *contrasts, const struct contrast *line)
{
    return keys_text(contrasts->selection, &line->keys);
}

static const char *line_name(const struct contrasts *contrasts, const struct contrast *line)
{
    return arena_format(contrasts->selection->arena, "%s of %s",
                        metric_text(contrasts->selection, line->meaning),
                        contrast_name(contrasts, line));
}

/* Upwards, since it is a bound. */
static const char *how_bad(struct arena *arena, const struct contrast *line)
{
    double worst = contrast_worst(line);
    const char *way = line->meaning->better == BETTER_UNKNOWN ? "off" : "worse";
    if (isinf(worst))
        return arena_format(arena, "any amount %s", way);
    return arena_format(arena, "%.1f%% %s", ceil(worst * 1000) / 10, way);
}

static const char *pairs_to_settle(struct arena *arena, const struct contrast *line)
{
    double needed = ceil(line->pairs_needed), step = pow(10, fmax(floor(log10(needed)) - 1, 0));
    if (!(needed >= 1))
        return "more pairs";
    if (needed >= 1e6)
        return "over a million more pairs";
    return arena_format(arena, "about %.0f more pair%s", ceil(needed / step) * step,
                        plural((size_t)needed));
}

static const char *failures_of(struct arena *arena, const struct contrast *line)
{
    const struct contrast_side *before = &line->before, *after = &line->after,
                               *side = after->failed ? after : before;
    size_t runs = side->failed + side->ok;
    struct strbuf text = {0};
    strbuf_format(&text, "%zu of %zu run%s%s failed", side->failed, runs, plural(runs),
                  side == before ? " of the baseline" : "");
    if (side == after && before->failed)
        strbuf_format(&text, ", and %zu of the baseline's %zu", before->failed,
                      before->failed + before->ok);
    if (side->message && !text_equal(side->message, status_names[STATUS_FAILED]))
        strbuf_format(&text, ": %s", side->message);
    return strbuf_finish(&text, arena);
}

static bool is_open(const struct contrast *line)
{
    return line->verdict == VERDICT_UNCLEAR && line->changes && !line->exemption;
}

const char *contrast_note(const struct contrasts *contrasts, const struct contrast *line)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings parts = {0};
    if (line->excuse && *line->excuse && line->verdict < VERDICT_BETTER)
        strings_add(arena, &parts, line->excuse);
    if (line->before.failed || line->after.failed)
        strings_add(arena, &parts, failures_of(arena, line));
    const struct contrast_side *after = &line->after;
    if (after->count && after->count < after->ok && line->before.count >= line->before.ok)
        strings_add_format(arena, &parts, "only %zu of %zu good runs have it", after->count,
                           after->ok);
    if (line->has_page_slack && line->verdict >= VERDICT_WITHIN &&
        worsening(line->meaning, line->shift.ratio.value) > USUAL_THRESHOLD)
        strings_add(arena, &parts,
                    arena_format(arena,
                                 "%.3g%% is allowed, since identical programs differ by "
                                 "their files' pages",
                                 100 * line->threshold));
    if (is_open(line))
        strings_add(arena, &parts,
                    arena_format(arena, "could be %s; needs %s", how_bad(arena, line),
                                 pairs_to_settle(arena, line)));
    return parts.count ? strings_join(arena, &parts, "; ") : NULL;
}

static void add_count(struct arena *arena, struct strings *parts, size_t count, const char *word)
{
    if (count)
        strings_add(arena, parts, arena_format(arena, "%zu %s", count, word));
}

const char *verdicts_counted(const struct contrasts *contrasts)
{
    struct arena *arena = contrasts->selection->arena;
    size_t counts[VERDICT_COUNT] = {0}, added = 0, excused = 0;
    struct strings parts = {0};
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        const struct contrast *line = &contrasts->lines.items[i];
        if (line->exemption && line->verdict < VERDICT_BETTER)
            excused++;
        else if (line->verdict == VERDICT_MISSING && line->after.count)
            added++;
        else
            counts[line->verdict]++;
    }
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
        add_count(arena, &parts, counts[verdict],
                  verdict == VERDICT_MISSING ? "removed" : verdict_names[verdict]);
    add_count(arena, &parts, added, "added");
    add_count(arena, &parts, excused, "excused by the policy");
    add_count(arena, &parts, contrasts->unmeasured.count, "not measured");
    for (size_t i = 0; !counts[VERDICT_WORSE] && i < contrasts->overalls.count; i++)
        if (gate_of_overall(&contrasts->overalls.items[i]) == EXIT_BAD_NEWS)
            strings_add_once(arena, &parts, "but worse on average");
    return parts.count ? strings_join(arena, &parts, ", ") : "nothing compared";
}

/* Of the lines with that verdict which the policy does not excuse. NULL if there is none. */
static const struct contrast *find_worst(const struct contrasts *contrasts, enum verdict verdict,
                                         size_t *count)
{
    const struct contrast *worst = NULL;
    *count = 0;
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        const struct contrast *line = &contrasts->lines.items[i];
        if (line->verdict != verdict || line->exemption)
            continue;
        ++*count;
        if (!worst || contrast_worst(line) > contrast_worst(worst))
            worst = line;
    }
    return worst;
}

static bool is_speed(const struct meaning *meaning)
{
    return meaning->unit && (text_equal(meaning->unit, "s") || text_ends_with(meaning->unit, "/s"));
}

/* What every judged line was shown to keep to. */
static const char *claim_of(const struct contrasts *contrasts)
{
    double least = INFINITY, most = 0;
    bool all_times = true, has_speed = false, has_excused = false;
    struct strings metrics = {0};
    for (size_t i = 0; i < contrasts->lines.count; i++) {
        const struct contrast *line = &contrasts->lines.items[i];
        has_excused |= line->exemption && line->verdict < VERDICT_BETTER;
        if (line->exemption || line->verdict < VERDICT_BETTER)
            continue;
        least = fmin(least, line->must_catch);
        most = fmax(most, line->must_catch);
        all_times = all_times && text_equal(line->meaning->unit, "s");
        has_speed |= is_speed(line->meaning);
        if (metrics.count < 10)
            strings_add_once(contrasts->selection->arena, &metrics,
                             metric_text(contrasts->selection, line->meaning));
    }
    if (isinf(least))
        return "the policy excuses every comparison";
    struct strbuf text = {0};
    strbuf_format(&text, "nothing is %s by ", all_times ? "slower" : "worse");
    if (most > least)
        strbuf_format(&text, "its limit of %.3g%% to ", 100 * least);
    strbuf_format(&text, "%.3g%% or more%s", 100 * most,
                  has_excused ? ", apart from what the policy excuses" : "");
    if (!has_speed)
        strbuf_format(&text, "; it judged no time, only %s",
                      strings_some(contrasts->selection->arena, &metrics));
    return strbuf_finish(&text, contrasts->selection->arena);
}

static const char *doubt_of(const struct contrasts *contrasts)
{
    struct arena *arena = contrasts->selection->arena;
    size_t count;
    const struct contrast *line = find_worst(contrasts, VERDICT_UNCLEAR, &count);
    if (!line || contrast_worst(line) <= line->threshold)
        return "";
    return arena_format(arena, ", but it cannot rule out that %s is %s", line_name(contrasts, line),
                        how_bad(arena, line));
}

const char *gate_outcome(const struct contrasts *contrasts, int status)
{
    static const char *const outcomes[] = {[EXIT_DONE] = "passed",
                                           [EXIT_BAD_NEWS] = "failed",
                                           [EXIT_NOT_DONE] = "has nothing to judge",
                                           [EXIT_UNDECIDED] = "cannot decide"};
    struct arena *arena = contrasts->selection->arena;
    bool is_check = contrasts->selection->spec->baseline.sequential;
    const char *detail = "";
    if (status == EXIT_DONE)
        detail = is_check ? arena_format(arena, ": %s", claim_of(contrasts)) : doubt_of(contrasts);
    return arena_format(arena, "%s %s%s", is_check ? "check" : "gate", outcomes[status], detail);
}

static void remark_on_overalls(const struct contrasts *contrasts, struct strings *remarks)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings parts = {0};
    for (size_t i = 0; i < contrasts->overalls.count; i++) {
        const struct overall *overall = &contrasts->overalls.items[i];
        if (gate_of_overall(overall) == EXIT_BAD_NEWS)
            strings_add(
                arena, &parts,
                arena_format(arena, "%s of %s (%s over %zu points)", overall->meaning->metric,
                             overall->keys.count ? keys_text(contrasts->selection, &overall->keys)
                                                 : overall->candidate,
                             cell_change(arena, overall->ratio.value).text, overall->lines.count));
    }
    if (parts.count)
        strings_add(
            arena, remarks,
            arena_format(arena, "The geometric mean is worse in %s.", strings_some(arena, &parts)));
}

static void remark_on_open(const struct contrasts *contrasts, struct strings *remarks)
{
    struct arena *arena = contrasts->selection->arena;
    size_t count;
    const struct contrast *line = find_worst(contrasts, VERDICT_UNCLEAR, &count);
    /* More pairs cannot mend a check that has failed. */
    if (!line || !line->changes || gate_of_all(contrasts) == EXIT_BAD_NEWS)
        return;
    struct strbuf text = {0};
    if (count > 1)
        strbuf_format(&text, "Of %zu open comparisons, the most doubtful is", count);
    strbuf_format(
        &text,
        "%s %s, which could be %s after %zu pair%s. It needs %s, which a larger --budget allows",
        count > 1 ? "" : "The open comparison is", line_name(contrasts, line), how_bad(arena, line),
        line->pairs_used, plural(line->pairs_used), pairs_to_settle(arena, line));
    if (contrast_worst(line) < 1)
        strbuf_format(&text, ", or a --catch of about %.0f%%",
                      floor(100 * contrast_worst(line)) + 1);
    if (text_ends_with(line->meaning->metric, "wall_time"))
        strbuf_add(
            &text,
            ". On a busy machine --judge cpu_time settles sooner, but it does not see waiting");
    else if (text_equal(line->meaning->metric, "cpu_time") &&
             !pairs_get(&line->keys, CHECK_MODE_LABEL))
        strbuf_add(&text, ". With --duet, noise affects both sides alike");
    strbuf_add_char(&text, '.');
    strings_add(arena, remarks, strbuf_finish(&text, arena));
}

static void remark_on_directions(const struct contrasts *contrasts, struct strings *remarks)
{
    struct arena *arena = contrasts->selection->arena;
    size_t count;
    const struct contrast *line = find_worst(contrasts, VERDICT_CHANGED, &count);
    if (!line || !contrasts->selection->spec->gate.is_on)
        return;
    const char *metric = meaning_stored_name(line->meaning);
    strings_add(arena, remarks,
                arena_format(
                    arena,
                    "%s changed, but nothing says whether lower or higher is better. Give its rule "
                    "`better: lower` or `better: higher`, import it with `--unit %s=lower` or "
                    "`=higher`, or judge other metrics by naming them.",
                    metric, metric));
}

static void remark_on_gaps(const struct contrasts *contrasts, struct strings *remarks)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings names = {0};
    for (size_t i = 0; i < contrasts->unmeasured.count; i++) {
        struct strbuf text = {0};
        point_describe(contrasts->unmeasured.items[i], &text);
        strings_add(arena, &names, strbuf_finish(&text, arena));
    }
    if (names.count)
        strings_add(arena, remarks,
                    arena_format(arena,
                                 "There are no runs yet of %s. A larger --budget allows them.",
                                 strings_some(arena, &names)));
    if (contrasts->unjudged.count)
        strings_add(arena, remarks,
                    arena_format(arena,
                                 "Nothing was judged in %s, whose runs lack the usual metrics. "
                                 "Name those to judge with --judge.",
                                 strings_some(arena, &contrasts->unjudged)));
    if (contrasts->runs_needed)
        strings_add(
            arena, remarks,
            arena_format(arena,
                         "Too few runs: with %zu comparison%s, each side needs at least %zu runs.",
                         contrasts->compared, plural(contrasts->compared), contrasts->runs_needed));
}

/* The first line that only the baseline has, or only the candidate; or NULL. */
static const struct contrast *first_one_sided(const struct contrasts *contrasts, bool is_baseline)
{
    FOR_EACH (line, &contrasts->lines)
        if (!line->before.group != is_baseline && !line->after.group == is_baseline)
            return line;
    return NULL;
}

/* Imports name benchmarks after their files, and Go names them after its number of CPUs. */
static void remark_on_names(const struct contrasts *contrasts, struct strings *remarks)
{
    struct arena *arena = contrasts->selection->arena;
    const struct contrast *gone = first_one_sided(contrasts, true);
    const struct contrast *added = first_one_sided(contrasts, false);
    if (contrasts->compared || !gone || !added)
        return;
    const char *older = pairs_get(&gone->keys, "benchmark"),
               *newer = pairs_get(&added->keys, "benchmark");
    if (!older || !newer || text_equal(older, newer))
        return;
    size_t stem = go_stem_length(older);
    if (stem == go_stem_length(newer) && strncmp(older, newer, stem) == 0)
        strings_add_format(
            arena, remarks,
            "%s and %s differ only in Go's number of CPUs. To match them, import both "
            "files again with `--keys " GO_PROCS_KEY "`, and compare with `--pool " GO_PROCS_KEY
            "`.",
            older, newer);
    else
        strings_add_format(arena, remarks,
                           "Nothing is on both sides. If %s and %s are one benchmark, import both "
                           "files again with the same `-b NAME`, or use `pb-store rename`.",
                           older, newer);
}

struct strings verdicts_remarks(const struct contrasts *contrasts)
{
    struct strings remarks = {0};
    remark_on_overalls(contrasts, &remarks);
    remark_on_directions(contrasts, &remarks);
    remark_on_open(contrasts, &remarks);
    remark_on_gaps(contrasts, &remarks);
    remark_on_names(contrasts, &remarks);
    return remarks;
}

/* A failure is the point's, so it is told once for all of the point's metrics. */
static const char *footnote(const struct contrasts *contrasts, const struct contrast *line)
{
    const char *note = contrast_note(contrasts, line);
    if (!note)
        return NULL;
    bool is_failure = line->verdict == VERDICT_FAILED;
    return arena_format(contrasts->selection->arena, "%s: %s.",
                        is_failure ? contrast_name(contrasts, line) : line_name(contrasts, line),
                        note);
}

struct strings verdicts_footnotes(const struct contrasts *contrasts)
{
    struct arena *arena = contrasts->selection->arena;
    struct strings notes = {0}, remarks = verdicts_remarks(contrasts);
    struct names seen = {0};
    size_t more = 0, open;
    (void)find_worst(contrasts, VERDICT_UNCLEAR, &open);
    for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        for (size_t i = 0; i < contrasts->lines.count; i++) {
            const struct contrast *line = &contrasts->lines.items[i];
            bool is_remarked = open == 1 && is_open(line) && !line->after.failed;
            const char *note =
                line->verdict == verdict && !is_remarked ? footnote(contrasts, line) : NULL;
            if (!note || !names_insert(&seen, note))
                continue;
            if (notes.count < FOOTNOTES_SHOWN)
                strings_add(arena, &notes, note);
            else
                more++;
        }
    }
    if (more)
        strings_add(arena, &notes,
                    arena_format(arena, "--format markdown shows %zu more such note%s.", more,
                                 plural(more)));
    strings_add_all(arena, &notes, &remarks);
    names_release(&seen);
    return notes;
}
