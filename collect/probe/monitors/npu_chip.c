/* Which chip an NPU has, from `npu-smi info -m` or from the user. */
#include "collect/probe/monitors/npu.h"
#include "store/lib/system/child.h"
#include "store/lib/system/path.h"

/* These are the chips that Ascend's own tool for system profiles, asys, accepts. */
static const struct {
    const char *mark; /* in the chip's name */
    struct npu_family family;
} families[] = {
    {.mark = "910B"},
    {.mark = "910_93"},
    {.mark = "910_96", .family = {.has_low_power_unit = true, .lacks_dvpp = true}},
    {.mark = "950", .family = {.has_low_power_unit = true, .lacks_memory_access = true}},
};

/* A heading or a chip's name may hold single spaces, so columns part at tabs and wider gaps. */
static struct strings cells_of(struct arena *arena, const char *line)
{
    struct strings cells = {0};
    while (*(line += strspn(line, " \t\r"))) {
        size_t length = strcspn(line, " \t\r");
        while (line[length] == ' ' && !strchr(" \t\r", line[length + 1]))
            length += 1 + strcspn(line + length + 1, " \t\r");
        strings_add(arena, &cells, arena_bytes(arena, line, length));
        line += length;
    }
    return cells;
}

/* msprof takes a chip's logical number. A table without those has one chip on each NPU. */
static size_t id_column(const struct strings *headings)
{
    size_t logical = strings_place(headings, "Chip Logic ID");
    return logical < headings->count ? logical : strings_place(headings, "NPU ID");
}

static const char *find_in_table(struct arena *arena, char *table, const char *id,
                                 struct error *error)
{
    struct strings headings = {0};
    while (table && !strings_contain(&headings, "Chip Name"))
        headings = cells_of(arena, strsep(&table, "\n"));
    size_t name_at = strings_place(&headings, "Chip Name"), id_at = id_column(&headings);
    if (name_at == headings.count || id_at == headings.count) {
        error_write(error, "`npu-smi info -m` prints no table of chips that we can read");
        return NULL;
    }
    while (table) {
        struct strings cells = cells_of(arena, strsep(&table, "\n"));
        if (cells.count <= name_at || cells.count <= id_at || !text_equal(cells.items[id_at], id))
            continue;
        const char *name = cells.items[name_at];
        if (text_equal(name, "Mcu"))
            continue;
        /* An A3 hides its model, and differs from the first 910 by this column. */
        bool is_a3 = text_equal(name, "Ascend910") && strings_contain(&headings, "Chip Phy-ID");
        return is_a3 ? "Ascend910_93" : name;
    }
    error_write(error, "there is no NPU %s; `npu-smi info -m` lists them", id);
    return NULL;
}

static const char *ask_for_chip(struct arena *arena, const char *id, struct error *error)
{
    struct child smi = {.words = STRINGS("npu-smi", "info", "-m"), .in = {STREAM_DISCARD}};
    SCOPED(strbuf) out = {0}, err = {0};
    if (!child_run(&smi, NULL, &out, &err, error))
        return NULL;
    if (!smi.status)
        return find_in_table(arena, arena_text(arena, strbuf_text(&out)), id, error);
    error_write(error, "npu-smi ended with status %d: %.300s", smi.status,
                text_trim(arena_format(arena, "%s%s", strbuf_text(&out), strbuf_text(&err))));
    return NULL;
}

bool npu_find(struct arena *arena, const struct monitor_request *request, struct npu *npu,
              struct error *error)
{
    char *chip = arena_text(arena, request_devices(arena, request, "npu").items[0]);
    *npu = (struct npu){.id = strsep(&chip, ":")};
    npu->chip = chip;
    if (path_find_program(arena, "npu-smi", NULL, NULL)) {
        const char *listed = ask_for_chip(arena, npu->id, error);
        if (!listed)
            return false;
        npu->chip = chip ? chip : listed;
    }
    if (!npu->chip)
        return true;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (strstr(npu->chip, families[i].mark))
            npu->family = &families[i].family;
    return npu->family ||
           error_set(error,
                     "the chip %.100s is not supported, but only 910B, 910_93, 910_96 and 950; if "
                     "it is one of those, name it, as in npu:%s:910B",
                     npu->chip, npu->id);
}
