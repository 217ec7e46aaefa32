/* The mode `power`: RAPL's counters of energy, and hwmon's sensors. */
#include <math.h>

#include "collect/parse/reading/figures.h"
#include "collect/probe/monitors/kernel_files.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

/* The files count microjoules and microwatts. */
#define MICRO 1e-6
/* What older kernels pass on from an ACPI meter that has no reading: 2^32 - 1 milliwatts. */
#define ACPI_UNKNOWN 4294967295000.0

static const struct quantity power = {
    .name = "power", .unit = "W", .total = "energy", .total_unit = "J", .device_key = "zone"};

struct survey {
    struct meters *meters;
    struct strings zones, sensors; /* that are watched; a sensor is such as "hwmon2-power1" */
    struct strings unreadable;     /* paths */
};

static double number_beside(struct arena *arena, const char *path, const char *name)
{
    return kernel_field(sysfs_text_beside(arena, path, name), "");
}

static bool watch(struct survey *survey, struct number_file file)
{
    struct arena *arena = &survey->meters->arena;
    bool is_readable = number_file_watch(survey->meters, file);
    if (is_readable)
        strings_add(arena, &survey->zones, file.device);
    else
        strings_add(arena, &survey->unreadable, file.path);
    return is_readable;
}

/* The folder intel-rapl:1:0 is a part of package 1, and its name alone does not say so. */
static void add_rapl(struct survey *survey, const char *path)
{
    struct arena *arena = &survey->meters->arena;
    const char *zone = sysfs_text_beside(arena, path, "name");
    const char *numbers = strchr(sysfs_owner(arena, path, 1), ':') + 1;
    if (strchr(numbers, ':'))
        zone = arena_format(arena, "%s-%ld", zone, strtol(numbers, NULL, 10));
    double range = number_beside(arena, path, "max_energy_range_uj");
    if (!strings_contain(&survey->zones, zone))
        watch(survey, (struct number_file){.path = path,
                                           .device = zone,
                                           .quantity = &power,
                                           .times = MICRO,
                                           .is_counter = true,
                                           .range = isnan(range) ? 0 : range});
}

/* With the times that the driver states, which are in milliseconds. */
static const struct quantity *hwmon_quantity(struct arena *arena, const char *path, bool is_counter)
{
    struct quantity *quantity = arena_new(arena, 1, sizeof *quantity);
    double update = fmax(number_beside(arena, path, "update_interval"), 0) / 1e3;
    double average =
        number_beside(arena, path, arena_format(arena, "%s_interval", path_name(path))) / 1e3;
    *quantity = power;
    if (is_counter)
        quantity->step = update;
    else
        quantity->window = fmax(average, update);
    return quantity;
}

static void add_hwmon(struct survey *survey, const char *path)
{
    struct arena *arena = &survey->meters->arena;
    const char *file = path_name(path), *channel = arena_bytes(arena, file, strcspn(file, "_"));
    bool is_acpi = text_equal(sysfs_owner(arena, path, 1), "device");
    bool is_counter = text_after(file, "energy");
    const char *sensor =
        arena_format(arena, "%s-%s", sysfs_owner(arena, path, is_acpi ? 2 : 1), channel);
    if (strings_contain(&survey->sensors, sensor))
        return;
    /* Grace has several meters of one name, and tells them apart as in "CPU Power Socket 0". */
    const char *zone = name_simplified(
        sysfs_text_beside(arena, path, arena_format(arena, "%s_oem_info", channel)));
    if (!is_acpi || !*zone || strings_contain(&survey->zones, zone))
        zone = arena_format(arena, "%s-%s", sysfs_text_beside(arena, path, "name"), sensor);
    if (watch(survey, (struct number_file){.path = path,
                                           .device = zone,
                                           .quantity = hwmon_quantity(arena, path, is_counter),
                                           .times = MICRO,
                                           .is_counter = is_counter,
                                           .unknown = is_counter ? 0 : ACPI_UNKNOWN}))
        strings_add(arena, &survey->sensors, sensor);
}

static bool open_source(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->arena;
    struct survey survey = {.meters = meters};
    struct strings paths = sysfs_find(arena, "class/powercap/*rapl:*/energy_uj");
    FOR_EACH (path, &paths)
        add_rapl(&survey, *path);
    const char *remedy = survey.unreadable.count
                             ? "; RAPL's files are for root alone, so run as root, or have them "
                               "made readable"
                             : "";
    struct strings patterns =
        STRINGS("energy*_input", "power*_input", "power*_average", "device/power*_average");
    FOR_EACH (pattern, &patterns) {
        paths = sysfs_find(arena, arena_format(arena, "class/hwmon/*/%s", *pattern));
        FOR_EACH (path, &paths)
            add_hwmon(&survey, *path);
    }
    const char *unreadable = strings_some(arena, &survey.unreadable);
    if (survey.zones.count && survey.unreadable.count)
        message_warning("the mode power goes without %s, which gave no reading%s", unreadable,
                        remedy);
    if (survey.zones.count)
        return true;
    if (survey.unreadable.count)
        return error_set(error, "there is no reading in %s%s", unreadable, remedy);
    return error_set(error, "this machine has no RAPL zone and no hwmon sensor of power, as is "
                            "usual for a virtual one");
}

const struct source power_source = {
    .mode = "power", .open = open_source, .read = number_files_read};
