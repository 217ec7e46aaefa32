/* The mode `link`: network and InfiniBand traffic and errors. */
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "collect/probe/monitors/kernel_files.h"

/* It lists our own network namespace, whereas /sys shows that of whoever mounted it. */
#define INTERFACE_TABLE "/proc/net/dev"

static const struct {
    const char *file;
    struct quantity quantity;
    double times;
    int column; /* in INTERFACE_TABLE, after the name; 0 for a port */
} counters[] = {
    {"net/*/statistics/rx_bytes",
     {"net_receive_rate", "B/s", "net_received", "B", "interface"},
     1,
     1},
    {"net/*/statistics/tx_bytes", {"net_send_rate", "B/s", "net_sent", "B", "interface"}, 1, 9},
    {"net/*/statistics/rx_errors",
     {"net_receive_error_rate", "1/s", "net_receive_errors", NULL, "interface"},
     1,
     3},
    {"net/*/statistics/tx_errors",
     {"net_send_error_rate", "1/s", "net_send_errors", NULL, "interface"},
     1,
     11},
    /* InfiniBand counts its data in words of four bytes. */
    {"infiniband/*/ports/*/counters/port_rcv_data",
     {"ib_receive_rate", "B/s", "ib_received", "B", "port"},
     4},
    {"infiniband/*/ports/*/counters/port_xmit_data",
     {"ib_send_rate", "B/s", "ib_sent", "B", "port"},
     4},
    {"infiniband/*/ports/*/counters/port_rcv_errors",
     {"ib_receive_error_rate", "1/s", "ib_receive_errors", NULL, "port"},
     1},
    {"infiniband/*/ports/*/counters/port_xmit_discards",
     {"ib_discard_rate", "1/s", "ib_discards", NULL, "port"},
     1},
};

/* Those that are read from INTERFACE_TABLE. */
static struct strings interfaces;

struct survey {
    struct meters *meters;
    struct strings named, found;
};

static bool is_wanted(const struct survey *survey, const char *name, bool is_up)
{
    if (survey->named.count)
        return strings_contain(&survey->named, name);
    return is_up && !text_after(name, "veth");
}

/* Takes the next line of the table that is an interface's, or returns NULL. */
static const char *next_interface(char **table, const char **figures)
{
    while (*table) {
        char *line = strsep(table, "\n"), *name = strsep(&line, ":");
        *figures = line;
        if (line)
            return text_trim(name);
    }
    return NULL;
}

static bool is_running(int any_socket, const char *name)
{
    struct ifreq request = {0};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    return ioctl(any_socket, SIOCGIFFLAGS, &request) != 0 || (request.ifr_flags & IFF_RUNNING);
}

static void add_own_interfaces(struct survey *survey)
{
    struct arena *arena = &survey->meters->arena;
    char *table = arena_text(arena, kernel_text(INTERFACE_TABLE));
    int any_socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    for (const char *name, *figures; (name = next_interface(&table, &figures));)
        if (is_wanted(survey, name, is_running(any_socket, name)))
            strings_add(arena, &interfaces, name);
    if (any_socket >= 0)
        close(any_socket);
    strings_add_all(arena, &survey->found, &interfaces);
}

static void add_file(struct survey *survey, size_t counter, const char *path)
{
    struct arena *arena = &survey->meters->arena;
    bool is_port = !counters[counter].column;
    const char *name = sysfs_owner(arena, path, is_port ? 4 : 2);
    bool is_up = is_port || !text_equal(sysfs_text_beside(arena, path, "../operstate"), "down");
    struct number_file file = {
        .path = path,
        .device = is_port ? arena_format(arena, "%s/%s", name, sysfs_owner(arena, path, 2)) : name,
        .quantity = &counters[counter].quantity,
        .times = counters[counter].times,
        .is_counter = true};
    if (is_wanted(survey, name, is_up) && number_file_watch(survey->meters, file))
        strings_add(arena, &survey->found, name);
}

static bool open_source(struct meters *meters, struct error *error)
{
    struct arena *arena = &meters->arena;
    struct survey survey = {.meters = meters,
                            .named = request_devices(arena, meters->request, "net")};
    if (!sysfs_is_chosen())
        add_own_interfaces(&survey);
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        if (counters[i].column && !sysfs_is_chosen())
            continue;
        struct strings paths = sysfs_find(arena, arena_format(arena, "class/%s", counters[i].file));
        FOR_EACH (path, &paths)
            add_file(&survey, i, *path);
    }
    FOR_EACH (name, &survey.named)
        if (!strings_contain(&survey.found, *name))
            return error_set(error,
                             "there is no network device \"%s\"; `ip link` and "
                             "/sys/class/infiniband list them",
                             *name);
    return survey.found.count || error_set(error, "no network device is up");
}

static bool read_source(struct meters *meters, struct error *error)
{
    SCOPED(arena) arena = {0};
    char *table = arena_text(&arena, kernel_text(INTERFACE_TABLE));
    size_t seen = 0;
    for (const char *name, *figures; (name = next_interface(&table, &figures));) {
        if (!strings_contain(&interfaces, name))
            continue;
        seen++;
        for (size_t i = 0; counters[i].column; i++)
            meter_count(meters, &counters[i].quantity, name,
                        kernel_column(figures, counters[i].column - 1), 0, 1);
    }
    if (!number_files_read(meters, error))
        return false;
    return seen == interfaces.count || error_set(error, "a network interface has gone");
}

const struct source link_source = {.mode = "link", .open = open_source, .read = read_source};
