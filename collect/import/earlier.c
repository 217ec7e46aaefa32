#include "collect/import/earlier.h"

#include <inttypes.h>

#include "collect/client/call.h"
#include "collect/import/beginnings.h"
#include "store/lib/record/jsonl.h"

/* After the file's id come 8 bits that count readings, and 32 that count runs. Stores hold these.
 */
enum { FILE_ID_LENGTH = 22, ID_LENGTH = 32, RUN_BITS = 32 };

static void print_hexadecimal(uint64_t number, char *digits, size_t count)
{
    for (; count--; number >>= 4)
        digits[count] = "0123456789abcdef"[number & 15];
}

/* The flags that place a file's runs, as its id takes them in. */
static struct strbuf place_of(const struct import_request *request, const char *benchmark)
{
    struct strbuf place = {0};
    struct point point = {.benchmark = benchmark ? benchmark : "",
                          .target = request->target,
                          .labels = request->labels};
    point_identity(&point, &place);
    return place;
}

static void print_file_id(const struct strbuf *place, struct hash contents,
                          char id[FILE_ID_LENGTH + 1])
{
    struct hasher hasher = {.state = contents};
    hasher_add(&hasher, place->text, place->length);
    struct hash hash = hasher_result(&hasher);
    print_hexadecimal(hash.high, id, 16);
    print_hexadecimal(hash.low >> 40, id + 16, FILE_ID_LENGTH - 16);
    id[FILE_ID_LENGTH] = '\0';
}

static const char *file_id(struct earlier *earlier, const char *benchmark, struct hash contents)
{
    SCOPED(strbuf) place = place_of(earlier->request, benchmark);
    char *id = arena_new(&earlier->arena, FILE_ID_LENGTH + 1, 1);
    print_file_id(&place, contents, id);
    return id;
}

static const char *metric_in_file(struct arena *arena, const char *id, const char *metric)
{
    return arena_format(arena, "%.*s%s", FILE_ID_LENGTH, id, metric);
}

/*
 * The store adds percentiles, which the first release did not. And a detail that we have since
 * learnt to read makes no other reading.
 */
static bool is_incidental(struct earlier *earlier, const struct results *results,
                          const char *metric, bool is_stored)
{
    FOR_EACH (distribution, &results->distributions)
        if (metric_is_percentile_of(metric, distribution->metric))
            return true;
    const struct meaning *meaning = is_stored ? NULL : meanings_find(&results->meanings, metric);
    if (!meaning || !meaning->probe)
        return false;
    FOR_EACH (id, &earlier->versions)
        if (names_find(&earlier->metrics, metric_in_file(&earlier->scratch, *id, metric)) !=
            NAME_ABSENT)
            return false;
    return true;
}

/* A sum, so that the order of metrics and rows does not count. */
static uint64_t row_sum(struct earlier *earlier, const struct run *run, const struct row *row,
                        bool is_stored)
{
    SCOPED(strbuf) keys = {0};
    struct hasher start = {0};
    uint64_t sum = 0;
    keys_identity(&row->keys, &keys);
    hasher_add(&start, keys.text, keys.length);
    FOR_EACH (metric, &row->metrics) {
        if (is_incidental(earlier, &run->results, metric->name, is_stored))
            continue;
        if (is_stored)
            names_add(&earlier->metrics, metric_in_file(&earlier->scratch, run->id, metric->name));
        struct hasher hasher = start;
        double value = metric->value == 0 ? 0 : metric->value; /* never -0 */
        hasher_add_text(&hasher, metric->name);
        hasher_add(&hasher, &value, sizeof value);
        const struct meaning *asked = meanings_find(&earlier->request->meanings, metric->name);
        const struct meaning *meaning =
            asked ? meanings_find(&run->results.meanings, metric->name) : NULL;
        if (meaning) {
            hasher_add_text(&hasher, asked->unit ? meaning->unit : NULL);
            hasher_add_text(&hasher, asked->better ? direction_name(meaning->better) : NULL);
        }
        sum += hasher_result(&hasher).low;
    }
    return sum;
}

/* Equal for a run that is read again as it was stored. */
static uint64_t digest_of(struct earlier *earlier, const struct run *run, bool is_stored)
{
    SCOPED(strbuf) identity = {0};
    point_identity(&run->point, &identity);
    pair_pack(&identity, status_names[run->status], role_names[run->role]);
    uint64_t sum = hash_bytes(identity.text, identity.length).low;
    sum += row_sum(earlier, run, &(struct row){.metrics = run->results.metrics}, is_stored);
    FOR_EACH (row, &run->results.rows)
        sum += row_sum(earlier, run, row, is_stored);
    return sum;
}

static struct earlier_run *find_run(const struct earlier *earlier, const char *id)
{
    size_t at = names_find(&earlier->ids, id);
    return at == NAME_ABSENT ? NULL : &earlier->items[at];
}

struct exporting {
    struct earlier *earlier;
    struct conditions *conditions; /* when loading */
    struct names surviving;        /* when looking for emptied benchmarks */
    void (*take)(struct exporting *exporting, const struct record *record);
    struct json_parser parser;
};

static bool take_line(void *context, const struct lines *lines, struct error *error)
{
    struct exporting *exporting = context;
    struct arena *arena = &exporting->earlier->scratch;
    struct record record;
    arena_reset(arena);
    if (!record_read(&exporting->parser, arena, lines->text, lines->length, &record, error))
        return false;
    exporting->take(exporting, &record);
    return true;
}

static bool export(struct exporting *exporting, const char *request, struct strings where,
                   struct error *error)
{
    struct call call = {.program = "pb-store",
                        .request = request,
                        .arguments = where,
                        .store = exporting->earlier->request->store,
                        .taker = {take_line, exporting}};
    bool done = call_run(&call, error) == EXIT_DONE;
    json_parser_release(&exporting->parser);
    return done;
}

static void add_run(struct earlier *earlier, const struct run *run)
{
    if (!names_insert(&earlier->ids, run->id))
        return;
    size_t file = names_add_bytes(&earlier->files, run->id, FILE_ID_LENGTH);
    uint32_t *last = list_at(&earlier->arena, &earlier->last_in_file, file);
    uint64_t digest = digest_of(earlier, run, true), dated = digest + (uint64_t)run->start;
    names_add_bytes(&earlier->dated_digests, &dated, sizeof dated);
    *list_add(NULL, earlier) = (struct earlier_run){
        .digest = digest,
        .benchmark = (uint32_t)names_add(&earlier->benchmarks, run->point.benchmark),
        .before_in_file = *last};
    *last = (uint32_t)earlier->count;
}

static void add_exclusion(struct earlier *earlier, const struct correction *exclusion)
{
    FOR_EACH (id, &exclusion->runs) {
        struct earlier_run *run = find_run(earlier, *id);
        if (!run)
            continue;
        run->is_excluded = !exclusion->undo;
        run->is_gone = run->is_excluded && text_equal(exclusion->why, REPLACED_REASON);
    }
}

static void take_stored(struct exporting *exporting, const struct record *record)
{
    if (record->kind == RECORD_CORRECTION && !record->correction.rename.key)
        add_exclusion(exporting->earlier, &record->correction);
    if (record->kind != RECORD_RUN)
        return;
    const struct run *run = &record->run;
    bool is_measured_here = run->batch && run->command;
    if (is_measured_here || strlen(run->id) != ID_LENGTH)
        return;
    add_run(exporting->earlier, run);
    conditions_see_stored(exporting->conditions, run);
}

void earlier_load(struct earlier *earlier, struct conditions *conditions)
{
    struct exporting exporting = {
        .earlier = earlier, .conditions = conditions, .take = take_stored};
    struct campaign labelled = {.labels = earlier->request->labels};
    /* It fails for a label that no run has yet. Any other fault stops the storing too. */
    export(&exporting, "export", call_filters(&earlier->arena, &labelled, NULL),
           &(struct error){0});
}

void earlier_rewind(struct earlier *earlier)
{
    FOR_EACH (run, earlier)
        run->is_claimed = run->is_matched = false;
}

static uint32_t last_run_of(const struct earlier *earlier, const char *id)
{
    size_t file = names_find(&earlier->files, id);
    return file == NAME_ABSENT ? 0 : earlier->last_in_file.items[file];
}

static void add_version(struct earlier *earlier, const char *id)
{
    uint32_t number = last_run_of(earlier, id);
    if (!number || strings_contain(&earlier->versions, id))
        return;
    strings_add(&earlier->arena, &earlier->versions, arena_text(&earlier->arena, id));
    for (; number; number = earlier->items[number - 1].before_in_file) {
        struct earlier_run *run = &earlier->items[number - 1];
        if (run->is_gone)
            continue;
        size_t digest = names_add_bytes(&earlier->alike, &run->digest, sizeof run->digest);
        uint32_t *first = list_at(&earlier->arena, &earlier->first_alike, digest);
        run->next_alike = *first;
        *first = number;
    }
}

struct version_search {
    struct earlier *earlier;
    struct strbuf place, twin_place; /* the second is empty where no twin can be stored */
};

static void take_version(void *context, struct hash contents, bool is_resaved)
{
    struct version_search *search = context;
    char id[FILE_ID_LENGTH + 1];
    print_file_id(&search->place, contents, id);
    add_version(search->earlier, id);
    if (is_resaved || !search->twin_place.length)
        return;
    print_file_id(&search->twin_place, contents, id);
    add_version(search->earlier, id);
}

static bool add_beginnings(struct earlier *earlier, const struct result_file *file,
                           const char *unnamed, struct error *error)
{
    const struct import_request *request = earlier->request;
    struct version_search search = {.earlier = earlier,
                                    .place = place_of(request, request->benchmark)};
    if (!request->benchmark && names_find(&earlier->benchmarks, unnamed) != NAME_ABSENT)
        search.twin_place = place_of(request, unnamed);
    bool done = beginnings_find(file, take_version, &search, error);
    strbuf_release(&search.place);
    strbuf_release(&search.twin_place);
    return done;
}

/* The benchmark that all of a stored file's runs have, or NULL. */
static const char *only_benchmark(const struct earlier *earlier, const char *id)
{
    const char *only = NULL;
    for (uint32_t number = last_run_of(earlier, id); number;) {
        const struct earlier_run *run = &earlier->items[number - 1];
        const char *own = earlier->benchmarks.items[run->benchmark].text;
        number = run->before_in_file;
        if (run->is_gone)
            continue;
        if (only && only != own)
            return NULL;
        only = own;
    }
    return only;
}

/* `benchmark` is the one that the id takes in. */
static void begin_contents(struct earlier *earlier, const char *benchmark, struct hash contents)
{
    earlier->file_id = file_id(earlier, benchmark, contents);
    earlier->run_count = earlier->versions.count = earlier->first_alike.count = 0;
    names_release(&earlier->alike);
    add_version(earlier, earlier->file_id);
    /* --benchmark corrects the name that the file got for want of one. */
    if (earlier->request->benchmark && !earlier->versions.count)
        add_version(earlier, file_id(earlier, NULL, contents));
    earlier->whole_versions = earlier->versions.count;
}

const char *earlier_benchmark_of(struct earlier *earlier, const struct result_file *file)
{
    return only_benchmark(earlier, file_id(earlier, NULL, file->contents));
}

bool earlier_begin_file(struct earlier *earlier, const struct result_file *file, bool is_twin,
                        const char **unnamed, struct error *error)
{
    const char *benchmark = earlier->request->benchmark;
    if (!benchmark &&
        (is_twin || only_benchmark(earlier, file_id(earlier, *unnamed, file->contents))))
        benchmark = *unnamed;
    begin_contents(earlier, benchmark, file->contents);
    earlier->measurement = (struct hash){0};
    earlier->likeness = (struct likeness){0};
    names_release(&earlier->measurements);
    if (!earlier->count || file->format->is_history)
        return true;
    const char *stored_name = only_benchmark(earlier, earlier->file_id);
    *unnamed = stored_name ? stored_name : *unnamed;
    return add_beginnings(earlier, file, *unnamed, error);
}

/* Without the names of its keys, so that a better reading of those replaces the run. */
static struct hash measurement_of(const struct format *format, const struct run *run)
{
    SCOPED(strbuf) identity = {0};
    struct point point = {.benchmark = run->point.benchmark, .labels = run->point.labels};
    point_identity(&point, &identity);
    strbuf_format(&identity, "%" PRId64, run->start);
    FOR_EACH (key, &run->point.args)
        if (!text_equal(key->name, format->late_key))
            pair_pack(&identity, "", key->value);
    return hash_bytes(identity.text, identity.length);
}

void earlier_enter_measurement(struct earlier *earlier, const struct format *format,
                               const struct run *run)
{
    struct hash measurement = measurement_of(format, run);
    if (memcmp(&measurement, &earlier->measurement, sizeof measurement) == 0)
        return;
    earlier->measurement = measurement;
    /* One that recurs further on is another. */
    while (!names_insert_bytes(&earlier->measurements, &measurement, sizeof measurement))
        measurement = hash_bytes(&measurement, sizeof measurement);
    earlier_end_file(earlier);
    begin_contents(earlier, earlier->request->benchmark, measurement);
}

static char *run_id(struct arena *arena, const char *file, uint64_t number)
{
    char *id = arena_new(arena, ID_LENGTH + 1, 1);
    memcpy(id, file, FILE_ID_LENGTH);
    print_hexadecimal(number, id + FILE_ID_LENGTH, ID_LENGTH - FILE_ID_LENGTH);
    return id;
}

static const char *match(struct earlier *earlier, const struct run *run)
{
    arena_reset(&earlier->scratch);
    names_add(&earlier->given, run->point.benchmark);
    uint64_t digest = digest_of(earlier, run, false);
    size_t at = names_find_bytes(&earlier->alike, &digest, sizeof digest);
    uint32_t number = at == NAME_ABSENT ? 0 : earlier->first_alike.items[at];
    if (!number)
        return NULL;
    earlier->items[number - 1].is_matched = true;
    earlier->first_alike.items[at] = earlier->items[number - 1].next_alike;
    return earlier->ids.items[number - 1].text;
}

static void note_likeness(struct earlier *earlier, const struct run *run)
{
    struct likeness *likeness = &earlier->likeness;
    arena_reset(&earlier->scratch);
    uint64_t dated = digest_of(earlier, run, false) + (uint64_t)run->start;
    bool is_equal = names_find_bytes(&earlier->dated_digests, &dated, sizeof dated) != NAME_ABSENT;
    likeness->leading += is_equal && likeness->leading == likeness->runs;
    likeness->equal += is_equal;
    likeness->runs++;
}

/* A few equal values are chance. */
uint64_t earlier_count_lookalikes(const struct earlier *earlier)
{
    const struct likeness *likeness = &earlier->likeness;
    return likeness->leading > 1 || 2 * likeness->equal > likeness->runs ? likeness->equal : 0;
}

bool earlier_identify(struct earlier *earlier, struct arena *arena, struct run *run)
{
    uint64_t number = earlier->run_count++;
    run->id = earlier->versions.count ? match(earlier, run) : NULL;
    if (run->id)
        return true;
    if (earlier->count && !earlier->versions.count)
        note_likeness(earlier, run);
    run->id = run_id(arena, earlier->file_id, number);
    for (uint64_t reading = 1; earlier->versions.count && find_run(earlier, run->id); reading++)
        run->id = reading <= UINT8_MAX
                      ? run_id(arena, earlier->file_id, reading << RUN_BITS | number)
                      : record_new_id(arena);
    return false;
}

/* A file of another name may begin alike by chance, and then its runs are of another benchmark. */
void earlier_end_file(struct earlier *earlier)
{
    for (size_t i = 0; i < earlier->versions.count; i++) {
        uint32_t number = last_run_of(earlier, earlier->versions.items[i]);
        for (; number; number = earlier->items[number - 1].before_in_file) {
            struct earlier_run *run = &earlier->items[number - 1];
            const char *benchmark = earlier->benchmarks.items[run->benchmark].text;
            run->is_claimed |= i < earlier->whole_versions ||
                               names_find(&earlier->given, benchmark) != NAME_ABSENT;
        }
    }
    names_release(&earlier->given);
}

static bool is_replaced(const struct earlier_run *run)
{
    return run && run->is_claimed && !run->is_matched && !run->is_gone;
}

struct replacement earlier_find_replaced(const struct earlier *earlier, struct arena *arena)
{
    struct replacement replacement = {0};
    for (size_t i = 0; i < earlier->count; i++) {
        if (!is_replaced(&earlier->items[i]))
            continue;
        strings_add(arena, &replacement.ids, earlier->ids.items[i].text);
        replacement.excluded += earlier->items[i].is_excluded;
    }
    return replacement;
}

static void take_survivor(struct exporting *exporting, const struct record *record)
{
    if (record->kind == RECORD_RUN && !is_replaced(find_run(exporting->earlier, record->run.id)))
        names_add(&exporting->surviving, record->run.point.benchmark);
}

bool earlier_find_emptied(struct earlier *earlier, struct names *emptied, struct error *error)
{
    struct exporting exporting = {.earlier = earlier, .take = take_survivor};
    bool done = export(&exporting, "export --current --amended", (struct strings){0}, error);
    FOR_EACH (run, earlier) {
        const char *benchmark = earlier->benchmarks.items[run->benchmark].text;
        if (is_replaced(run) && names_find(&exporting.surviving, benchmark) == NAME_ABSENT)
            names_add(emptied, benchmark);
    }
    names_release(&exporting.surviving);
    return done;
}

void earlier_release(struct earlier *earlier)
{
    names_release(&earlier->ids);
    names_release(&earlier->files);
    names_release(&earlier->benchmarks);
    names_release(&earlier->metrics);
    names_release(&earlier->alike);
    names_release(&earlier->given);
    names_release(&earlier->dated_digests);
    names_release(&earlier->measurements);
    free(earlier->items);
    arena_release(&earlier->arena);
    arena_release(&earlier->scratch);
}
