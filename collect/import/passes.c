#include "collect/import/passes.h"

#include <sys/stat.h>
#include <unistd.h>

#include "collect/import/placing.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/path.h"

/* Most keys show within the first runs, and a few files can stay open from pass to pass. */
enum { TRIAL_RUNS = 2000, OPEN_FILES = 16 };

static bool has_store(const struct passes *passes)
{
    return !text_equal(passes->request->store, "-");
}

static void apply_conditions(struct passes *passes, struct run *run)
{
    const struct pairs *stated = &passes->reading->conditions;
    struct conditions *conditions = &passes->conditions;
    size_t keys_before = conditions->key_count;
    conditions_see(conditions, &run->point, stated);
    passes->must_repeat |= conditions->key_count > keys_before;
    conditions_apply(conditions, &passes->scratch, run, stated);
    conditions_note(&passes->scratch, run, stated);
}

static void watch_host(struct passes *passes, const struct run *run)
{
    struct pair host = {.name = "host", .value = run->host};
    size_t before = passes->hosts.key_count;
    conditions_see(&passes->hosts, &run->point, &(struct pairs){.items = &host, .count = 1});
    if (!before && passes->hosts.key_count)
        account_add_warning(&passes->source->account,
                            "runs from several hosts are pooled; to keep them apart, name host in "
                            "--keys, or report with --by host");
}

/* A store that has time_ms without a unit goes on without, since its values were never scaled. */
static void check_units(struct passes *passes, const struct run *run)
{
    struct import_source *source = passes->source;
    struct error conflict;
    const struct meaning *meaning = units_check(&passes->units, run, &conflict);
    if (!meaning) {
        /* In a dry run, no store is there to say so. */
        if (passes->request->dry_run && !*passes->conflict.message &&
            !units_convert(&passes->units, run, &conflict))
            error_write(&passes->conflict, "%s:%zu: %s", source->file.name,
                        passes->reading->line_number, conflict.message);
        return;
    }
    const char *metric = meaning->metric;
    bool may_be_guess = meaning->unit && source->file.format->is_generic &&
                        !pairs_have(&passes->request->options.units, metric);
    if (may_be_guess && !strings_contain(&passes->reading->options.unguessed, metric)) {
        if (!strings_contain(&source->unguessed, metric))
            strings_add(passes->arena, &source->unguessed, arena_text(passes->arena, metric));
        passes->must_repeat = true;
    } else if (!*passes->conflict.message) {
        error_write(&passes->conflict,
                    "%s:%zu: %s, so they may differ in scale; import all of their files together "
                    "with --unit, or this one under another --benchmark",
                    source->file.name, passes->reading->line_number, conflict.message);
    }
}

static bool take(void *context, const struct run *read, struct error *error)
{
    struct passes *passes = context;
    struct arena *arena = &passes->scratch;
    struct run run = *read;
    const struct format *format = passes->source->file.format;
    arena_reset(arena);
    place_point(arena, passes->request, format, passes->unnamed, &run);
    place_units(arena, passes->request, &run);
    apply_conditions(passes, &run);
    if (!record_check_name("benchmark", run.point.benchmark, error) ||
        !record_check_keys(&run.point.args, error))
        return false;
    check_units(passes, &run);
    passes->is_cut_short |= ++passes->runs_seen == TRIAL_RUNS && passes->must_repeat;
    if (passes->is_cut_short)
        return error_set(error, "the files must be read again");
    if (passes->must_repeat)
        return true;
    passes->source->names_benchmark |= !read->point.benchmark;
    if (run.host && format->is_generic)
        watch_host(passes, &run);
    if (format->is_history)
        earlier_enter_measurement(&passes->earlier, format, read);
    bool is_known = earlier_identify(&passes->earlier, arena, &run);
    passes->known += is_known;
    const char *commit = pairs_get(&read->point.labels, COMMIT_LABEL);
    if (commit && !is_known)
        names_add(&passes->new_commits, commit);
    account_add_run(&passes->source->account, &run);
    if (passes->request->dry_run)
        return true;
    run_write(&run, &passes->outlet.lines);
    return outlet_flow(&passes->outlet, error);
}

/* Only a batch can describe commits. This one has no runs. */
static void write_commits(struct passes *passes)
{
    struct batch batch = batch_blank();
    if (!passes->commits.count || passes->request->dry_run)
        return;
    batch.id = record_new_id(passes->arena);
    batch.start = moment_now();
    batch.command = "pb-collect import";
    batch.commits = passes->commits;
    batch.commit_url = passes->commit_url;
    batch_write(&batch, &passes->outlet.lines);
}

static void keep_new_commits(struct passes *passes, const struct reading *reading)
{
    struct arena *arena = passes->arena;
    FOR_EACH (commit, &reading->commits)
        if (names_find(&passes->new_commits, commit->hash) != NAME_ABSENT &&
            names_insert(&passes->kept_commits, commit->hash))
            *list_add(arena, &passes->commits) =
                (struct commit){.hash = arena_text(arena, commit->hash),
                                .date = commit->date,
                                .subject = arena_text(arena, commit->subject)};
    if (reading->commit_url)
        passes->commit_url = arena_text(arena, reading->commit_url);
}

static const char *stem_of(struct arena *arena, const char *path)
{
    char *stem = arena_text(arena, text_equal(path, "-") ? "stdin" : path_name(path));
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    return stem;
}

static void close_source(struct import_source *source)
{
    if (source->is_open)
        result_file_close(&source->file);
    source->is_open = false;
}

static bool open_source(const struct import_request *request, struct import_source *source,
                        const char *path, struct error *error)
{
    bool is_table = request->options.keys.count || request->options.columns.count;
    if (!source->is_open)
        source->is_open = result_file_open(&source->file, path, request->format, is_table, error);
    return source->is_open;
}

/* A pipe can stay open for days, so it is read to its end before the store is locked. */
static bool drain_streams(struct passes *passes, struct error *error)
{
    FOR_EACH (path, &passes->request->paths) {
        struct import_source *source = list_add(passes->arena, &passes->sources);
        struct stat facts;
        source->stem = stem_of(passes->arena, *path);
        bool is_regular =
            !text_equal(*path, "-") && stat(*path, &facts) == 0 && S_ISREG(facts.st_mode);
        if (!is_regular && !open_source(passes->request, source, *path, error))
            return false;
    }
    return true;
}

/* The first file with the same contents, which may be this one. */
static const struct import_source *find_original(struct passes *passes,
                                                 const struct import_source *source)
{
    size_t at = names_add_bytes(&passes->contents, &source->file.contents, sizeof(struct hash));
    if (at == passes->first_with_contents.count)
        *list_add(passes->arena, &passes->first_with_contents) = source;
    return passes->first_with_contents.items[at];
}

/* See earlier.h. A file was not renamed if the command names its earlier name too. */
static bool is_twin(struct passes *passes, const struct import_source *source,
                    const struct import_source *original)
{
    if (passes->request->benchmark || passes->request->unnamed)
        return false;
    const char *stored = earlier_benchmark_of(&passes->earlier, &source->file);
    if (text_equal(stored, source->stem))
        return false;
    if (original->names_benchmark && !text_equal(original->stem, source->stem))
        return true;
    FOR_EACH (other, &passes->sources)
        if (stored && text_equal(stored, other->stem))
            return true;
    return false;
}

static void warn_of_copy(struct passes *passes, struct import_source *source,
                         const struct import_source *original)
{
    struct arena *arena = &passes->scratch;
    uint64_t lookalikes = earlier_count_lookalikes(&passes->earlier);
    bool name_counts =
        source->names_benchmark && !passes->request->benchmark && !passes->request->unnamed;
    const char *warning = NULL;
    if (original != source && (!name_counts || text_equal(original->stem, source->stem)))
        warning = arena_format(arena, "it has the same contents as %s, so its runs count once",
                               original->account.path);
    else if (name_counts && !text_equal(passes->unnamed, source->stem))
        warning = arena_format(arena,
                               "it has the contents that were stored as the benchmark %s, and is "
                               "taken for that file; if it is another, import both in one command",
                               passes->unnamed);
    else if (lookalikes)
        warning =
            arena_format(arena,
                         "%ju of its runs equal runs from an earlier import, and are stored "
                         "beside them; if it is an edited copy, exclude the earlier ones with "
                         "`pb-store exclude`",
                         (uintmax_t)lookalikes);
    if (warning)
        account_add_warning(&source->account, warning);
}

static bool read_source(struct passes *passes, struct import_source *source, const char *path,
                        struct error *error)
{
    const struct import_request *request = passes->request;
    if (!open_source(request, source, path, error))
        return false;
    account_release(&source->account);
    source->account = (struct account){.path = path, .previews = request->dry_run};
    passes->source = source;
    passes->unnamed = request->unnamed ? request->unnamed : source->stem;
    const struct import_source *original = find_original(passes, source);
    bool has_own_id = is_twin(passes, source, original);
    if (!earlier_begin_file(&passes->earlier, &source->file, has_own_id, &passes->unnamed, error))
        return false;

    SCOPED(reading)
    reading = {.format = source->file.format,
               .options = request->options,
               .take = take,
               .context = passes};
    reading.options.unguessed = source->unguessed;
    passes->reading = &reading;
    bool done = result_file_read(&source->file, &reading, error);
    passes->reading = NULL;
    earlier_end_file(&passes->earlier);
    account_add_reading(&source->account, &reading);
    warn_of_copy(passes, source, original);
    keep_new_commits(passes, &reading);
    if (!source->file.is_stream && passes->sources.count > OPEN_FILES)
        close_source(source);
    return done;
}

static bool begin_pass(struct passes *passes, struct error *error)
{
    passes->must_repeat = passes->is_cut_short = false;
    passes->known = 0;
    *passes->conflict.message = '\0';
    earlier_rewind(&passes->earlier);
    conditions_release(&passes->hosts);
    passes->hosts = (struct conditions){0};
    outlet_abandon(&passes->outlet);
    struct correction exclusion = {
        .time = moment_now(), .why = REPLACED_REASON, .runs = passes->replacement.ids};
    if (exclusion.runs.count)
        correction_write(&exclusion, &passes->outlet.lines);
    units_release(&passes->units);
    passes->units = (struct units){.forgotten = &passes->emptied};
    return !has_store(passes) || units_enter_store(&passes->units, passes->request->store, error);
}

static bool same_runs(const struct strings *one, const struct strings *other)
{
    size_t size = one->count * sizeof *one->items;
    return one->count == other->count && (!size || memcmp(one->items, other->items, size) == 0);
}

/* After a pass that was final in all else. */
static bool plan_replacement(struct passes *passes, struct error *error)
{
    struct replacement found = earlier_find_replaced(&passes->earlier, passes->arena);
    if (same_runs(&found.ids, &passes->replacement.ids))
        return true;
    bool is_first = !passes->replacement.ids.count;
    passes->replacement = found;
    passes->must_repeat = true;
    outlet_abandon(&passes->outlet); /* which unlocks the store */
    names_release(&passes->emptied);
    if (!earlier_find_emptied(&passes->earlier, &passes->emptied, error))
        return false;
    FOR_EACH (source, &passes->sources)
        if (is_first && passes->emptied.count)
            source->unguessed.count = 0;
    return true;
}

static bool read_sources(struct passes *passes, struct error *error)
{
    const struct strings *paths = &passes->request->paths;
    for (size_t i = 0; i < paths->count; i++)
        if (!read_source(passes, &passes->sources.items[i], paths->items[i], error))
            return false;
    return true;
}

bool passes_run(struct passes *passes, struct error *error)
{
    passes->earlier.request = passes->request;
    passes->conditions.named = passes->request->options.keys;
    passes->outlet.store = passes->request->store;
    passes->outlet.quiet = passes->request->quiet;
    if (!drain_streams(passes, error))
        return false;
    if (has_store(passes) && access(passes->request->store, F_OK) == 0)
        earlier_load(&passes->earlier, &passes->conditions);
    do {
        if (!begin_pass(passes, error))
            return false;
        if (!read_sources(passes, error) && !passes->is_cut_short)
            return false;
        *error->message = '\0';
        if (!passes->must_repeat && !plan_replacement(passes, error))
            return false;
    } while (passes->must_repeat);
    if (*passes->conflict.message)
        return error_set(error, "%s", passes->conflict.message);
    write_commits(passes);
    return true;
}

void passes_release(struct passes *passes)
{
    FOR_EACH (source, &passes->sources) {
        close_source(source);
        account_release(&source->account);
    }
    outlet_release(&passes->outlet);
    earlier_release(&passes->earlier);
    conditions_release(&passes->conditions);
    conditions_release(&passes->hosts);
    names_release(&passes->contents);
    names_release(&passes->emptied);
    names_release(&passes->new_commits);
    names_release(&passes->kept_commits);
    units_release(&passes->units);
    arena_release(&passes->scratch);
}
