/* The CSV files of msprof, the profiler of Ascend NPUs. */
#include "collect/parse/reading/gauges.h"

/* Its microseconds since 1970 have more digits than a double, so whole ones are taken apart. */
static bool seconds(const char *first, const char *cell, double *span)
{
    char *first_rest, *rest;
    long long origin = strtoll(first, &first_rest, 10), whole = strtoll(cell, &rest, 10);
    if (rest == cell || origin < 0 || whole < 0)
        return false;
    *span = ((double)(whole - origin) + (*rest == '.' ? strtod(rest, NULL) : 0) -
             (*first_rest == '.' ? strtod(first_rest, NULL) : 0)) /
            1e6;
    return *span > -1e12 && *span < 1e12;
}

static enum gauge_use use_of(const char *name, bool has_unit)
{
    static const char *const keys[] = {"name",      "type",      "level",   "metric", "event",
                                       "mode",      "device_id", "core_id", "cpu_id", "dvpp_id",
                                       "engine_id", "pid",       "core"};
    static const char *const ignored[] = {"_id",      "start_time", "_shapes", "_types",
                                          "_formats", "_dim",       "_state",  "eligible"};
    if (text_equal(name, "timestamp"))
        return GAUGE_TIME;
    /* These tell apart the parts of the software, the ports and the channels of one device. */
    if (TEXT_IS_ONE_OF(name, "component", "module", "function", "node", "funcid", "portid",
                       "channel_id"))
        return GAUGE_KEY;
    for (size_t i = 0; i < COUNT_OF(keys) && !has_unit; i++)
        if (text_ends_with(name, keys[i]))
            return GAUGE_KEY;
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (text_ends_with(name, ignored[i]))
            return GAUGE_IGNORED;
    return *name ? GAUGE_METRIC : GAUGE_IGNORED;
}

static struct gauge describe(const struct strings *headings, char *name, const char *unit)
{
    (void)headings;
    name_simplified(name);
    return (struct gauge){.use = use_of(name, unit),
                          .name = name,
                          .unit = TEXT_IS_ONE_OF(unit, "KB", "kB") ? "KiB" : unit,
                          .negative_is_unknown = text_equal(name, "total_reserved")};
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    struct gauges *gauges = reading->state;
    gauges->describe = describe;
    gauges->seconds = seconds;
    return gauges_read_line(reading, line, error);
}

const struct format msprof_format = {.name = "msprof",
                                     .signature =
                                         "^\"?Device_id\"?[,;\\t]|Accelerator Core\"?[,;\\t]",
                                     .state_size = sizeof(struct gauges),
                                     .read_line = read_line,
                                     .finish = gauges_finish,
                                     .release = sheet_release};
