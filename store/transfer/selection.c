#include "store/transfer/selection.h"

#include "store/lib/base/names.h"
#include "store/lib/hdf5/vocabulary.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/message.h"
#include "store/transfer/correction_feed.h"

static bool is_only_row_key(struct store *store, const char *name)
{
    const struct catalogue *catalogue = store_catalogue(store);
    FOR_EACH (benchmark, &catalogue->benchmarks) {
        const struct stored_key *key = store_key(store, benchmark, name);
        if (key && key->place != AS_ROW_KEY)
            return false;
    }
    return !key_is_reserved(name);
}

static bool check_filter(struct filtered_stores stores, const char *flag,
                         const struct filter *filter, struct error *error)
{
    for (size_t i = 0; i < stores.count; i++) {
        if (!store_check_filter(stores.items[i], flag, filter, error))
            continue;
        if (!is_only_row_key(stores.items[i], filter->key)) {
            *error->message = '\0';
            return true;
        }
        error_write(error, "%s: \"%s\" is a key of rows, and only whole runs can be chosen", flag,
                    filter->key);
    }
    return false;
}

static bool settle_for_runs(struct arena *arena, const struct filters *filters,
                            struct filtered_stores stores, const char *flag, struct error *error)
{
    if (!filters_settle(arena, filters, stores, flag, error))
        return false;
    FOR_EACH (filter, filters)
        if (filter->subject == ABOUT_KEY && !check_filter(stores, flag, filter, error))
            return false;
    return true;
}

static bool settle_both(struct arena *arena, struct record_selection *selection,
                        struct filtered_stores stores, struct error *error)
{
    return settle_for_runs(arena, &selection->where, stores, "--where", error) &&
           settle_for_runs(arena, &selection->drop, stores, "--drop", error);
}

bool record_selection_check(struct arena *arena, struct record_selection *selection,
                            struct filtered_stores stores, struct error *error)
{
    if (!settle_both(arena, selection, stores, error))
        return false;
    filters_note_unknown_values(&selection->where, stores);
    return true;
}

bool record_selection_settle(struct arena *arena, struct record_selection *selection,
                             struct filtered_stores stores, struct error *error)
{
    return settle_both(arena, selection, stores, error) &&
           filters_note_idle(&selection->where, stores, false, error) &&
           filters_note_idle(&selection->drop, stores, true, error);
}

struct choice {
    bool *runs;
    struct names batches_kept, batches_left;
};

/* A batch goes with its runs, and with it what it said of the earlier ones. */
static void warn_of_revived(const struct store *store, const struct run_sets *run_sets,
                            const struct standing *standings, const bool *is_taken,
                            const struct choice *choice)
{
    const struct catalogue *catalogue = store_catalogue(store);
    for (size_t i = 0; i < run_sets->count; i++) {
        uint32_t place = standings[i].displaced_by;
        const char *batch = place ? catalogue->batches.items[place - 1].id : NULL;
        if (!is_taken[i] || !batch || names_find(&choice->batches_kept, batch) != NAME_ABSENT ||
            names_find(&choice->batches_left, batch) == NAME_ABSENT)
            continue;
        message_warning(
            "all runs of batch %s are left out, so the earlier runs that its --fresh or its "
            "new build replaced may count again in the copy; `pb-store exclude` avoids that",
            batch);
        return;
    }
}

static bool choose_runs(struct store *store, const struct record_selection *selection,
                        const bool *passes, struct choice *choice, struct error *error)
{
    struct scan *scan = scan_start(store, &(struct filters){0}, error);
    if (!scan)
        return false;
    const struct run_sets *run_sets = scan_run_sets(scan);
    SCOPED(arena) arena = {0};
    const struct standing *standings = standings_find(store, run_sets, false, &arena);
    bool *sampled = arena_new(&arena, run_sets->count, sizeof *sampled);
    bool *is_taken = arena_new(&arena, run_sets->count, sizeof *is_taken);
    struct scan_request request = {0};
    scan_request(scan, &request);
    for (const struct block *block; (block = scan_next(scan));) {
        for (size_t i = 0; i < block->count; i++) {
            uint32_t at = block->run_set[i];
            const struct run_set *run_set = &run_sets->items[at];
            bool chosen = (!passes || passes[block->first + i]) &&
                          select_counts(run_set, standings[at], selection->purpose);
            choice->runs[block->first + i] = chosen;
            is_taken[at] |= chosen;
            if (chosen && selection->samples && !store_amendment_count(store, block->first + i)) {
                choice->runs[block->first + i] = !sampled[at] && !standings[at].retired;
                sampled[at] = true;
            }
            if (run_set->batch)
                names_add(chosen ? &choice->batches_kept : &choice->batches_left, run_set->batch);
        }
    }
    if (passes && !selection->samples && selection->purpose == FOR_COPYING)
        warn_of_revived(store, run_sets, standings, is_taken, choice);
    return scan_end(scan, error);
}

/* A batch goes with its runs. One that ran nothing stays, unless a filter speaks against it. */
static bool keeps_batch(const struct record_selection *selection, const struct choice *choice,
                        const struct batch *batch)
{
    if (names_find(&choice->batches_kept, batch->id) != NAME_ABSENT)
        return true;
    bool kept = names_find(&choice->batches_left, batch->id) == NAME_ABSENT;
    for (size_t i = 0; i < selection->where.count + selection->drop.count; i++) {
        bool drops = i >= selection->where.count;
        const struct filter *filter =
            drops ? &selection->drop.items[i - selection->where.count] : &selection->where.items[i];
        const char *value = text_equal(filter->key, "batch") ? batch->id
                            : text_equal(filter->key, "host")
                                ? batch->host
                                : pairs_get(&batch->labels, filter->key);
        kept = kept && (!value || filter_accepts(filter, value) != drops);
        for (size_t j = 0; text_equal(filter->key, "build") && j < batch->builds.count; j++)
            kept = kept && filter_accepts(filter, batch->builds.items[j].build) != drops;
    }
    return kept;
}

static bool give_run(struct store *store, const struct record_selection *selection, uint64_t number,
                     struct arena *arena, struct error *error)
{
    struct record record = {RECORD_RUN};
    unsigned parts = selection->samples ? WITHOUT_MEANINGS : WITH_SERIES | WITH_OUTPUT;
    parts |= WITH_DISTRIBUTIONS;
    if (selection->amended)
        parts |= WITH_AMENDMENTS;
    if (selection->printed_rows)
        parts |= WITHOUT_ROW_RENAMES;
    bool done = store_read_run(store, number, parts, arena, &record.run, error) &&
                selection->take(selection->context, &record, error);
    record.kind = RECORD_AMENDMENT;
    for (size_t i = 0; done && !selection->amended && i < store_amendment_count(store, number);
         i++) {
        arena_reset(arena);
        done = store_read_amendment(store, number, i, arena, &record.amendment, error) &&
               selection->take(selection->context, &record, error);
    }
    return done;
}

static bool give_runs(struct store *store, const struct record_selection *selection,
                      const struct choice *choice, struct error *error)
{
    uint64_t count = store_catalogue(store)->run_count;
    SCOPED(arena) arena = {0};
    SCOPED(correction_feed)
    corrections = {.store = store,
                   .runs = choice->runs,
                   .batches = &choice->batches_kept,
                   .runs_are_renamed = selection->amended,
                   .take = selection->take,
                   .context = selection->context};
    for (uint64_t i = 0; i < count; i++, arena_reset(&arena)) {
        if (choice->runs && !choice->runs[i])
            continue;
        if (!selection->samples && !correction_feed_advance(&corrections, i, error))
            return false;
        if (!give_run(store, selection, i, &arena, error))
            return false;
    }
    return selection->samples || correction_feed_advance(&corrections, count, error);
}

bool records_select(struct store *store, const struct record_selection *selection,
                    struct error *error)
{
    const struct catalogue *catalogue = store_catalogue(store);
    SCOPED(arena) arena = {0};
    struct choice choice = {0};
    const bool *passes = NULL;
    if (selection->where.count || selection->drop.count) {
        passes = runs_mark_passing(store, &selection->where, &selection->drop, &arena, error);
        if (!passes) {
            arena_release(&arena);
            return false;
        }
    }
    if (passes || selection->samples || selection->purpose != FOR_COPYING)
        choice.runs = memory_new(catalogue->run_count, sizeof *choice.runs);
    bool done = !choice.runs || choose_runs(store, selection, passes, &choice, error);
    for (size_t i = 0; done && i < catalogue->batches.count; i++, arena_reset(&arena)) {
        struct record record = {RECORD_BATCH};
        if (!keeps_batch(selection, &choice, &catalogue->batches.items[i]))
            continue;
        names_add(&choice.batches_kept, catalogue->batches.items[i].id);
        done = store_read_stored_batch(store, i, &arena, &record.batch, error) &&
               selection->take(selection->context, &record, error);
    }
    done = done && give_runs(store, selection, &choice, error);
    free(choice.runs);
    names_release(&choice.batches_kept);
    names_release(&choice.batches_left);
    return done;
}

struct printing {
    struct strbuf line;
    uint64_t runs;
};

static bool print_record(void *context, const struct record *record, struct error *error)
{
    struct printing *printing = context;
    struct strbuf *line = &printing->line;
    printing->runs += record->kind == RECORD_RUN;
    strbuf_set_length(line, 0);
    record_write(record, line);
    return fwrite(line->text, 1, line->length, stdout) == line->length ||
           error_system(error, "cannot write to standard output");
}

bool records_print(struct store *store, struct record_selection selection, uint64_t *runs,
                   struct error *error)
{
    struct printing printing = {0};
    selection.take = print_record;
    selection.context = &printing;
    bool done = records_select(store, &selection, error);
    strbuf_release(&printing.line);
    if (runs)
        *runs = printing.runs;
    return done;
}
