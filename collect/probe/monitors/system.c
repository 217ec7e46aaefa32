/* The mode `os`: CPU use, load, pressure and disk traffic. */
#include <math.h>
#include <unistd.h>

#include "collect/probe/monitors/kernel_files.h"
#include "store/lib/system/path.h"

enum { SECTOR_BYTES = 512 };
/* Columns of a disk's file `stat`. */
enum { SECTORS_READ = 2, SECTORS_WRITTEN = 6 };

static struct strings disks;

static bool has_traffic(const char *stat)
{
    const char *text = kernel_text(stat);
    return kernel_column(text, SECTORS_READ) + kernel_column(text, SECTORS_WRITTEN) > 0;
}

/* Older kernels count a multipath nvme0n1 only under its hidden paths, such as nvme0c1n1. */
static void add_disk(struct arena *arena, const char *stat)
{
    const char *numbers = text_after(sysfs_owner(arena, stat, 1), "nvme");
    const char *namespace = numbers ? strchr(numbers, 'n') : NULL;
    struct strings paths = {0};
    bool paths_count = false;
    if (namespace && !has_traffic(stat))
        paths = sysfs_find(arena, arena_format(arena, "block/nvme%.*sc*%s/stat",
                                               (int)(namespace - numbers), numbers, namespace));
    FOR_EACH (path, &paths)
        paths_count |= has_traffic(*path);
    if (paths_count)
        strings_add_all(arena, &disks, &paths);
    else
        strings_add(arena, &disks, stat);
}

/* Loops and volumes have no device. They, and a disk's hidden paths, would count bytes again. */
static void add_all_disks(struct arena *arena)
{
    struct strings devices = sysfs_find(arena, "block/*/device");
    FOR_EACH (device, &devices)
        if (!text_equal(sysfs_text_beside(arena, *device, "hidden"), "1"))
            add_disk(arena, path_join(arena, path_folder(arena, *device), "stat"));
}

static bool open_source(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->arena;
    struct strings named = request_devices(arena, meters->request, "disk");
    FOR_EACH (name, &named) {
        struct strings found = sysfs_find(arena, arena_format(arena, "class/block/%s/stat", *name));
        if (!found.count)
            return error_set(error, "there is no disk \"%s\"; lsblk lists them", *name);
        FOR_EACH (stat, &found)
            add_disk(arena, *stat);
    }
    if (!named.count)
        add_all_disks(arena);
    return *kernel_text("/proc/stat") || error_set(error, "/proc/stat is unreadable");
}

static bool read_source(struct meters *meters, struct error *error)
{
    enum { USER = 1, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL };
    static const struct quantity cpu = {"cpu_use", "%", "machine_cpu_time", "s", .ceiling = 100},
                                 steal = {"cpu_steal", "%", "stolen_time", "s", .ceiling = 100},
                                 load = {"load"},
                                 reads = {"disk_read_rate", "B/s", "disk_read", "B"},
                                 writes = {"disk_write_rate", "B/s", "disk_written", "B"},
                                 pressures[] = {{"cpu_pressure", "%", .ceiling = 100},
                                                {"memory_pressure", "%", .ceiling = 100},
                                                {"io_pressure", "%", .ceiling = 100}};
    static const char *const pressure_files[] = {"/proc/pressure/cpu", "/proc/pressure/memory",
                                                 "/proc/pressure/io"};
    static double ticks, percent;
    (void)error;
    ticks = ticks ? ticks : (double)sysconf(_SC_CLK_TCK);
    percent = percent ? percent : 100.0 / (double)sysconf(_SC_NPROCESSORS_ONLN);
    const char *stat = kernel_text("/proc/stat");
    meter_count(meters, &cpu, NULL,
                (kernel_column(stat, USER) + kernel_column(stat, NICE) +
                 kernel_column(stat, SYSTEM) + kernel_column(stat, IRQ) +
                 kernel_column(stat, SOFTIRQ)) /
                    ticks,
                0, percent);
    meter_count(meters, &steal, NULL, kernel_column(stat, STEAL) / ticks, 0, percent);
    meter_level(meters, &load, NULL, kernel_field(kernel_text("/proc/loadavg"), ""));
    for (size_t i = 0; i < COUNT_OF(pressures); i++)
        meter_count(meters, &pressures[i], NULL,
                    kernel_field(kernel_text(pressure_files[i]), "total=") / 1e6, 0, 100);
    double read = disks.count ? 0 : NAN, written = read;
    for (size_t i = 0; i < disks.count; i++) {
        const char *text = kernel_text(disks.items[i]);
        read += kernel_column(text, SECTORS_READ) * SECTOR_BYTES;
        written += kernel_column(text, SECTORS_WRITTEN) * SECTOR_BYTES;
    }
    meter_count(meters, &reads, NULL, read, 0, 1);
    meter_count(meters, &writes, NULL, written, 0, 1);
    return true;
}

const struct source os_source = {"os", open_source, read_source};
