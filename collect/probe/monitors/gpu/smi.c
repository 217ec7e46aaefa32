/* A looping nvidia-smi, for where NVML cannot be loaded. */
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "collect/probe/monitors/gpu/gpu.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/child.h"
#include "store/lib/system/path.h"

#define MIB (1024.0 * 1024)
#define SILENCE_LIMIT 3.0

static const char query[] = "--query-gpu=index,utilization.gpu,memory.used,memory.total,power.draw,"
                            "temperature.gpu,clocks.sm,clocks.mem,uuid,name";
static const char format[] = "--format=csv,noheader,nounits";

/* Those of the query between its index and its UUID. */
static const struct {
    enum gpu_quantity quantity;
    double times;
} fields[] = {{GPU_UTILIZATION, 1},      {GPU_MEMORY, MIB},    {GPU_MEMORY_TOTAL, MIB},
              {GPU_POWER_AND_ENERGY, 1}, {GPU_TEMPERATURE, 1}, {GPU_SM_CLOCK, 1e6},
              {GPU_MEMORY_CLOCK, 1e6}};

struct line {
    const char *index, *uuid, *model;
    double values[COUNT_OF(fields)];
};

/* A GPU's last line. It was printed between these two times, by clock_seconds. */
struct latest {
    double values[COUNT_OF(fields)];
    double printed_after, heard;
};

static struct child loop = {.in = {STREAM_DISCARD}, .out = {STREAM_PIPE}, .err = {STREAM_DISCARD}};
static struct strbuf unread;
static double last_look;
static char complaint[200];

static const char *next_cell(char **cells)
{
    return *cells ? text_trim(strsep(cells, ",")) : NULL;
}

/* A value such as [N/A] becomes NaN. Any other line is kept as the complaint. */
static bool parse_line(char *text, struct line *line)
{
    int64_t index;
    line->index = next_cell(&text);
    if (!text || !integer_parse(line->index, &index)) {
        if (*line->index)
            snprintf(complaint, sizeof complaint, ": %s", line->index);
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!text || !number_scan(next_cell(&text), &line->values[i]))
            line->values[i] = NAN;
    line->uuid = next_cell(&text);
    line->model = next_cell(&text);
    return true;
}

static void keep(struct latest *latest, const struct line *line)
{
    memcpy(latest->values, line->values, sizeof latest->values);
    latest->printed_after = last_look;
    latest->heard = clock_seconds();
}

static bool list_gpus(struct arena *arena, struct gpus *gpus, struct error *error)
{
    struct child once = {.words = STRINGS("nvidia-smi", query, format), .in = {STREAM_DISCARD}};
    SCOPED(strbuf) out = {0}, err = {0};
    if (!child_run(&once, NULL, &out, &err, error))
        return false;
    if (once.status)
        return error_set(
            error, "nvidia-smi ended with status %d: %.300s", once.status,
            text_trim(arena_format(arena, "%s%s", strbuf_text(&out), strbuf_text(&err))));
    for (char *rest = strbuf_finish(&out, arena); rest;) {
        struct line line;
        if (!parse_line(strsep(&rest, "\n"), &line))
            continue;
        struct latest *latest = arena_new(arena, 1, sizeof *latest);
        keep(latest, &line);
        *list_add(arena, gpus) = (struct gpu){
            .index = line.index, .uuid = line.uuid, .model = line.model, .state = latest};
    }
    return true;
}

static bool open_driver(struct meters *meters, struct gpus *gpus, struct error *error)
{
    struct arena *arena = &meters->arena;
    if (!path_find_program(arena, "nvidia-smi", NULL, NULL))
        return error_set(
            error,
            "neither NVML (libnvidia-ml.so.1) nor nvidia-smi is here; install the NVIDIA driver");
    last_look = clock_seconds();
    if (!list_gpus(arena, gpus, error))
        return false;
    strings_add_all(arena, &loop.words, &STRINGS("nvidia-smi", query, format, "-lms"));
    strings_add_format(arena, &loop.words, "%ld", lround(fmin(meters->request->interval, 1) * 1e3));
    if (!child_start(&loop, error))
        return false;
    return fcntl(loop.out.descriptor, F_SETFL, O_NONBLOCK) == 0 ||
           error_system(error, "cannot read from nvidia-smi");
}

static void take_lines(const struct gpus *gpus)
{
    char *text = unread.text;
    for (char *feed; (feed = strchr(text, '\n')); text = feed + 1) {
        struct line line;
        *feed = '\0';
        if (!parse_line(text, &line))
            continue;
        FOR_EACH (gpu, gpus)
            if (text_equal(gpu->index, line.index))
                keep(gpu->state, &line);
    }
    size_t left = unread.length - (size_t)(text - unread.text);
    memmove(unread.text, text, left);
    strbuf_set_length(&unread, left);
}

/* Returns whether nvidia-smi still runs. */
static bool take_output(const struct gpus *gpus)
{
    ssize_t got;
    while ((got = read(loop.out.descriptor, strbuf_reserve(&unread, BUFSIZ), BUFSIZ)) > 0) {
        strbuf_set_length(&unread, unread.length + (size_t)got);
        take_lines(gpus);
    }
    last_look = clock_seconds();
    return got != 0;
}

static bool read_driver(struct meters *meters, const struct gpus *gpus, struct error *error)
{
    if (!take_output(gpus))
        return error_set(error, "nvidia-smi has ended%s", complaint);
    bool done = true;
    FOR_EACH (gpu, gpus) {
        const struct latest *latest = gpu->state;
        if (!gpu->is_watched)
            continue;
        if (last_look - latest->heard >= SILENCE_LIMIT) {
            done =
                error_set(error, "nvidia-smi has fallen silent on GPU %s%s", gpu->index, complaint);
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            meter_earlier_level(meters, &gpu_quantities[fields[i].quantity], gpu->index,
                                latest->values[i] * fields[i].times,
                                latest->printed_after - meters->began);
    }
    return done;
}

const struct gpu_driver smi_driver = {.open = open_driver, .read = read_driver};
