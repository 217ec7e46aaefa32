#include <math.h>
#include <sys/param.h>

#include "collect/probe/monitors/source.h"
#include "collect/probe/samples.h"

/* The kernel counts CPU time in hundredths, so a rate over much less would be noise. */
#define SHORTEST_RATE_SPAN 0.02
/* A span may hold one step of a counter too many or too few, which is then a tenth at most. */
#define FEWEST_STEPS 10
/* So many missed readings in a row are made up for by their neighbours. */
#define BRIDGED_READINGS 1

struct meter {
    struct quantity quantity;
    const char *device;
    struct samples samples;
    double last, last_time; /* `last` is NaN before a reading */
    double weighted_sum, span, peak, total;
    double unsampled_increase, unsampled_span; /* of a counter, since its last sample */
    bool is_offered;                           /* in this run, even if no reading could be used */
    size_t last_reading;                       /* the last that gave it a value, from 1 */
    bool has_gap;                              /* a part of the run is unknown */
};

static const char *meter_name(const struct quantity *quantity, const char *device)
{
    static char name[256];
    snprintf(name, sizeof name, "%s:%s", quantity->name, device ? device : "");
    return name;
}

static struct meter *meter_for(struct meters *meters, const struct quantity *quantity,
                               const char *device)
{
    size_t at = names_add(&meters->names, meter_name(quantity, device));
    if (at == meters->count) {
        struct meter *meter = *list_add(&meters->arena, meters) =
            arena_new(&meters->arena, 1, sizeof *meter);
        meter->quantity = *quantity;
        meter->device = arena_text(&meters->arena, device);
        meter->last = meter->peak = NAN;
    }
    meters->items[at]->is_offered = true;
    return meters->items[at];
}

/* A quantity that never had a value is one that the device does not offer. */
static void note_miss(struct meters *meters, const struct quantity *quantity, const char *device)
{
    size_t at = names_find(&meters->names, meter_name(quantity, device));
    if (at != NAME_ABSENT && !quantity->is_transient)
        meters->items[at]->is_offered = true;
}

/* Returns how many readings in a row were missed before this one. */
static size_t note_value(const struct meters *meters, struct meter *meter)
{
    size_t missed = meters->readings - MIN(meter->last_reading + 1, meters->readings);
    meter->has_gap |= missed && !meter->last_reading;
    meter->last_reading = meters->readings;
    return missed;
}

void meter_earlier_level(struct meters *meters, const struct quantity *quantity, const char *device,
                         double value, double taken)
{
    if (!isfinite(value)) {
        note_miss(meters, quantity, device);
        return;
    }
    struct meter *meter = meter_for(meters, quantity, device);
    if (note_value(meters, meter) > BRIDGED_READINGS)
        meter->has_gap = true;
    /* A monitor without a run describes the machine, whatever ran on it before. */
    if (meters->request->root && taken < quantity->window)
        return;
    double span = isnan(meter->last) ? 0 : meters->now - meter->last_time;
    /* The first reading is the average of the run up to it, and so stands for all that time. */
    if (isnan(meter->last) && quantity->window)
        meter->total = value * meters->now;
    if (span > 0) {
        double area = (value + meter->last) / 2 * span;
        meter->weighted_sum += area;
        meter->total += area;
        meter->span += span;
    }
    meter->peak = fmax(meter->peak, value);
    meter->last = value;
    meter->last_time = meters->now;
    samples_add(&meter->samples, meters->now, value);
}

void meter_level(struct meters *meters, const struct quantity *quantity, const char *device,
                 double value)
{
    meter_earlier_level(meters, quantity, device, value, meters->now);
}

static double capped(const struct quantity *quantity, double rate)
{
    return quantity->ceiling ? fmin(rate, quantity->ceiling) : rate;
}

static double shortest_rate_span(const struct meters *meters, const struct quantity *quantity)
{
    if (quantity->step)
        return FEWEST_STEPS * quantity->step;
    return fmin(SHORTEST_RATE_SPAN, meters->request->interval / 2);
}

void meter_count(struct meters *meters, const struct quantity *quantity, const char *device,
                 double count, double range, double scale)
{
    if (!isfinite(count)) {
        note_miss(meters, quantity, device);
        return;
    }
    struct meter *meter = meter_for(meters, quantity, device);
    /* A counter goes on while we miss it, but one with a range may wrap more than once. */
    if (note_value(meters, meter) > BRIDGED_READINGS && range)
        meter->has_gap = true;
    double span = meters->now - meter->last_time,
           increase = count - meter->last + (count < meter->last ? range : 0);
    meter->has_gap |= increase < 0;
    if (increase >= 0 && span > 0) {
        meter->total += increase;
        meter->weighted_sum += increase * scale;
        meter->span += span;
        meter->unsampled_increase += increase;
        meter->unsampled_span += span;
    }
    if (meter->unsampled_span >= shortest_rate_span(meters, quantity)) {
        double rate = capped(quantity, meter->unsampled_increase * scale / meter->unsampled_span);
        meter->peak = fmax(meter->peak, rate);
        samples_add(&meter->samples, meters->now, rate);
        meter->unsampled_increase = meter->unsampled_span = 0;
    }
    meter->last = count;
    meter->last_time = meters->now;
}

void meters_reset(struct meters *meters)
{
    FOR_EACH (item, meters) {
        struct meter *meter = *item;
        *meter = (struct meter){
            .quantity = meter->quantity, .device = meter->device, .last = NAN, .peak = NAN};
    }
    arena_reset(&meters->run_arena);
    meters->made = (struct results){0};
    meters->notes = (struct pairs){0};
    meters->readings = 0;
    meters->has_failed = false;
    meters->began = clock_seconds();
}

static void add_figure(const struct meter *meter, const char *name, const char *ending,
                       const char *unit, double value, struct arena *arena, struct results *results)
{
    name = arena_format(arena, "%s%s%s%s", name, ending, meter->device ? ":" : "",
                        meter->device ? meter->device : "");
    results_set(arena, results, &results->metrics,
                (struct meaning){name, unit, text_equal(unit, "J") ? BETTER_LOWER : BETTER_UNKNOWN,
                                 .probe = true},
                value);
}

static void report_samples(struct meter *meter, struct arena *arena, struct results *results)
{
    const struct quantity *quantity = &meter->quantity;
    struct pairs keys = {0};
    if (meter->device)
        pairs_set(arena, &keys, quantity->device_key, meter->device);
    if (meter->samples.count)
        results_declare(
            arena, results,
            (struct meaning){.metric = quantity->name, .unit = quantity->unit, .probe = true});
    samples_store(&meter->samples, arena, quantity->name, &keys, results);
    meter->samples.count = 0;
}

static void report_figures(const struct meter *meter, struct arena *arena, struct results *results)
{
    const struct quantity *quantity = &meter->quantity;
    double mean =
        meter->span > 0 ? capped(quantity, meter->weighted_sum / meter->span) : meter->peak;
    add_figure(meter, quantity->name, "_mean", quantity->unit, mean, arena, results);
    add_figure(meter, quantity->name, "_peak", quantity->unit, meter->peak, arena, results);
    if (quantity->total && (meter->span > 0 || meter->total > 0))
        add_figure(meter, quantity->total, "", quantity->total_unit, meter->total, arena, results);
}

static bool is_too_short(const struct meter *meter)
{
    return isnan(meter->quantity.step ? meter->peak : meter->last);
}

static bool is_partial(const struct meters *meters, const struct meter *meter)
{
    if (meter->quantity.is_transient)
        return meters->has_failed;
    return meter->has_gap || meter->last_reading < meters->readings;
}

static void add_names(struct arena *arena, const struct quantity *quantity, struct strings *names)
{
    strings_add_once(arena, names, quantity->name);
    if (quantity->total)
        strings_add_once(arena, names, quantity->total);
}

void meters_report(struct meters *meters, struct arena *arena, struct run *run)
{
    struct strings absent = {0}, partial = {0};
    run->results = meters->made;
    run->notes = pairs_copy(arena, &meters->notes);
    meters->made = (struct results){0};
    FOR_EACH (item, meters) {
        struct meter *meter = *item;
        if (!meter->is_offered)
            continue;
        report_samples(meter, arena, &run->results);
        if (is_partial(meters, meter))
            add_names(arena, &meter->quantity, &partial);
        else if (is_too_short(meter))
            add_names(arena, &meter->quantity, &absent);
        else
            report_figures(meter, arena, &run->results);
    }
    if (partial.count)
        run->reason = arena_format(arena, "the readings of %s broke off or started again",
                                   strings_join(arena, &partial, ", "));
    if (absent.count && meters->request->root)
        pairs_set(arena, &run->notes, TOO_SHORT_NOTE, strings_join(arena, &absent, ", "));
}

struct strings request_devices(struct arena *arena, const struct monitor_request *request,
                               const char *kind)
{
    struct strings devices = {0};
    for (size_t i = 0; i < request->devices.count; i++) {
        const char *after = text_after(request->devices.items[i], kind);
        if (after && *after == ':')
            strings_add(arena, &devices, after + 1);
    }
    return devices;
}
