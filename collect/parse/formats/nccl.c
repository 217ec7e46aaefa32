/* nccl-tests. Each table is a run, and each line gives two rows: out of place, and in place. */
#include <ctype.h>

#include "collect/parse/reading/columns.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"
#include "store/lib/notation/number.h"

/* A row that was pasted without its heading. */
#define BARE_ROW                                                                                   \
    "^ *\\d+ +\\d+ +(?:b?float\\d*|half|double|u?int\\d+|f8e\\w+) +(?:[a-z]+ +)?(?:-?\\d+ "        \
    "+)?(?:(?:[\\d.]+ +){3}\\S+ *){2}$"
#define USUAL_HEADING "size count type redop root time algbw busbw #wrong time algbw busbw #wrong"

struct nccl {
    struct columns leading, group;
    size_t group_count;
    size_t ranks, unnamed_runs;
};

static bool end_run(struct reading *reading, struct error *error)
{
    struct nccl *nccl = reading->state;
    if (results_are_empty(&reading->run.results) && reading->run.status == STATUS_OK)
        return true;
    if (!pairs_have(&reading->conditions, "collective") && nccl->unnamed_runs++)
        reading_warn(reading,
                     "several tables do not name their collective, so they count as runs of one",
                     NULL);
    return reading_next_run(reading, error);
}

/* "# nThread 1 nGpus 2 minBytes 8 ... warmup iters: 5 iters: 20 agg iters: 1 graph: 0" */
static void read_options(struct reading *reading, const char *line)
{
    static const struct pair options[] = {{"threads", "nThread "},
                                          {"gpus", " nGpus "},
                                          {"agg_iters", " agg iters: "},
                                          {"graph", " graph: "}};
    ((struct nccl *)reading->state)->ranks = 0;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = strstr(line, options[i].value);
        if (value) {
            value += strlen(options[i].value);
            value = arena_bytes(&reading->scratch, value, strcspn(value, " "));
        }
        reading_state(reading, options[i].name, value);
    }
}

/* "#  Rank  0 Group  0 Pid 7 on node1 device  0 [0x07] NVIDIA H100" */
static void read_rank(struct reading *reading, const char *line)
{
    struct nccl *nccl = reading->state;
    const char *model = strstr(line, "] ");
    if (!nccl->ranks++ && model)
        reading_state(reading, "device", model + strlen("] "));
    reading_state(reading, "ranks", arena_format(&reading->scratch, "%zu", nccl->ranks));
}

static void read_heading(struct reading *reading, struct nccl *nccl, char *line)
{
    char *words[COLUMNS_LIMIT];
    size_t count = split_blanks(line, words, COUNT_OF(words), NULL);
    nccl->leading.count = nccl->group.count = nccl->group_count = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_time = text_equal(words[i], "time") || text_equal(words[i], "cputime");
        nccl->group_count += is_time;
        const char *unit = is_time ? "(us)" : text_ends_with(words[i], "bw") ? "(GB/s)" : "";
        if (nccl->group_count < 2 && !text_equal(words[i], "timestamp"))
            columns_add(reading, nccl->group_count ? &nccl->group : &nccl->leading,
                        arena_format(&reading->scratch, "%s%s", words[i], unit));
    }
}

static bool read_row(struct reading *reading, const struct nccl *nccl, char **cells, size_t count,
                     struct error *error)
{
    struct pairs keys = {0};
    size_t at = 0, figures = nccl->group_count * nccl->group.count;
    for (size_t i = 0; i < nccl->leading.count && at < count; i++) {
        const char *name = nccl->leading.items[i].meaning.metric;
        int64_t root;
        /* redop and root may be blank. */
        if ((text_equal(name, "redop") && !isalpha((unsigned char)*cells[at])) ||
            (text_equal(name, "root") &&
             (count - at <= figures || !integer_parse(cells[at], &root))))
            continue;
        if (nccl->leading.items[i].use == COLUMN_KEY && !text_equal(cells[at], "-1") &&
            !text_equal(cells[at], "none"))
            pairs_set(&reading->scratch, &keys, name, cells[at]);
        at++;
    }
    if (count - at < figures)
        return error_set(error, "a row has %zu figures where its heading has %zu; it was cut short",
                         count - at, figures);
    for (size_t group = 0; group < nccl->group_count; group++, at += nccl->group.count) {
        if (nccl->group_count > 1)
            pairs_set(&reading->scratch, &keys, "placement", group ? "in-place" : "out-of-place");
        if (!columns_read(reading, &nccl->group, cells + at, nccl->group.count, &keys, error))
            return false;
    }
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct nccl *nccl = reading->state;
    char *cells[COLUMNS_LIMIT];
    double value;
    line = text_trim(line);
    const char *colon = strchrnul(line, ':'), *said = colon + strspn(colon, ": ");
    bool is_heading = *line == '#' && strstr(line, " size ") && strstr(line, "busbw");
    bool is_title = text_after(line, "# Collective test starting");
    bool has_options = text_after(line, "# nThread ");
    if ((is_heading || is_title || has_options) && !end_run(reading, error))
        return false;
    if (!nccl->group_count &&
        pattern_search(pattern_compile(BARE_ROW, error), line, strlen(line), 0) > 0)
        read_heading(reading, nccl, arena_text(&reading->scratch, USUAL_HEADING));
    if (is_heading) {
        read_heading(reading, nccl, line + 1);
    } else if (is_title) {
        reading_state(reading, "collective", said);
    } else if (has_options) {
        read_options(reading, line);
    } else if (*line == '#' && strstr(line, " Rank ") && strstr(line, " Pid ")) {
        read_rank(reading, line);
    } else if (strstr(line, "Test NCCL failure") || strstr(line, "Test CUDA failure")) {
        reading->run.status = STATUS_FAILED;
        reading->run.reason = arena_format(&reading->arena, "%.200s", strstr(line, "Test "));
    } else if (text_after(line, "# Avg bus bandwidth") && number_scan(said, &value)) {
        reading_set(reading, NULL, meaning_in("avg_busbw", "GB/s"), value);
    } else if (text_after(line, "# Out of bounds values") && strstr(said, "FAILED")) {
        reading->run.status = STATUS_FAILED;
        reading->run.reason = "nccl-tests found wrong values";
    } else if (nccl->group_count && columns_line_has_figures(line) && strstr(line, "NCCL ")) {
        reading_omit(reading, "rows that a log message broke up", line);
    } else if (nccl->group_count && columns_line_has_figures(line)) {
        size_t count = split_blanks(line, cells, COUNT_OF(cells), NULL);
        /* What is left of a broken row starts with a time. */
        return count < 2 || strchr(cells[0], '.') || cells[1][strspn(cells[1], "0123456789")] ||
               read_row(reading, nccl, cells, count, error);
    }
    return true;
}

const struct format nccl_format = {.name = "nccl",
                                   .signature = "#\\s+size\\s+count\\s.*busbw|" BARE_ROW,
                                   .state_size = sizeof(struct nccl),
                                   .read_line = read_line,
                                   .finish = end_run};
