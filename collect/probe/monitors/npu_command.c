/* Which of msprof's flags give each mode. */
#include <math.h>

#include "collect/probe/monitors/npu.h"
#include "store/lib/system/path.h"

static const struct pair mode_flags[] = {
    {"aicore", "--ai-core=on --aic-mode=sample-based"},
    {"dvpp", "--dvpp-profiling=on"},
    {"os", "--sys-profiling=on"},
    {"link", "--sys-interconnection-profiling=on --sys-io-profiling=on"},
    {"memory", "--sys-hardware-mem=on --llc-profiling=read"},
    {"power", "--sys-lp=on"}};

static const char *const aic_metrics[] = {
    "PipeUtilization", "ArithmeticUtilization", "Memory",  "MemoryL0",
    "MemoryUB",        "ResourceConflictRatio", "L2Cache", "MemoryAccess"};

static const char *flags_of(const char *mode)
{
    return pairs_get(&(struct pairs){(struct pair *)mode_flags, COUNT_OF(mode_flags)}, mode);
}

bool npu_takes_mode(const struct monitor_request *request, const char *mode)
{
    for (size_t i = 0; i < request->devices.count; i++)
        if (text_after(request->devices.items[i], "npu:"))
            return flags_of(mode);
    return false;
}

bool npu_check_request(const struct monitor_request *request, struct error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < request->devices.count; i++) {
        const char *id = text_after(request->devices.items[i], "npu:");
        size_t digits = id ? strspn(id, "0123456789") : 0;
        if (id && (!digits || digits > 3 || (id[digits] && id[digits] != ':') || ++count > 1))
            return error_set(error, "\"%.100s\": name one NPU by its number, as in npu:0",
                             request->devices.items[i]);
    }
    if (!request->aic_metrics ||
        strings_contain(&(struct strings){(const char **)aic_metrics, COUNT_OF(aic_metrics)},
                        request->aic_metrics))
        return true;
    error_write(error, "unknown AI Core metrics \"%.100s\"", request->aic_metrics);
    error_list(error, "choose from", aic_metrics, COUNT_OF(aic_metrics));
    return false;
}

static bool check_mode(const struct npu *npu, const char *mode, const char *metrics,
                       struct error *error)
{
    if (!npu->family)
        return !text_equal(mode, "power") ||
               error_set(error, "the flags for power depend on the chip, and npu-smi is not here "
                                "to tell it; name it, as in npu:0:910B");
    if (text_equal(mode, "dvpp") && npu->family->lacks_dvpp)
        return error_set(error, "the chip %s does not support the mode dvpp; leave it out",
                         npu->chip);
    if (text_equal(mode, "aicore") && text_equal(metrics, "MemoryAccess") &&
        npu->family->lacks_memory_access)
        return error_set(
            error, "the chip %s does not support the AI Core metrics MemoryAccess; choose others",
            npu->chip);
    return true;
}

static bool add_mode(struct arena *arena, const struct monitor_request *request,
                     const struct npu *npu, const char *mode, struct strings *words,
                     struct error *error)
{
    const char *metrics = request->aic_metrics ? request->aic_metrics : aic_metrics[0];
    if (!check_mode(npu, mode, metrics, error))
        return false;
    if (!text_equal(mode, "power") || npu->family->has_low_power_unit)
        text_split(arena, flags_of(mode), ' ', words);
    else if (!strings_contain(&request->modes, "aicore"))
        strings_add(arena, words, "--ai-core=on");
    if (text_equal(mode, "aicore"))
        strings_add_format(arena, words, "--aic-metrics=%s", metrics);
    return true;
}

const char *npu_new_folder(struct arena *arena, const struct monitor_request *request)
{
    char now[MOMENT_TEXT_SIZE];
    moment_print(moment_now(), now);
    for (char *colon; (colon = strchr(now, ':'));)
        *colon = '-';
    return path_join(arena, request->raw_dir, arena_format(arena, "msprof-%s", now));
}

bool npu_command(struct arena *arena, const struct monitor_request *request, const struct npu *npu,
                 const char *folder, struct strings *words, struct error *error)
{
    strings_add(arena, words, "msprof");
    strings_add_format(arena, words, "--output=%s", folder);
    strings_add_format(arena, words, "--sys-period=%.0f",
                       request->duration > 0 ? ceil(request->duration) : NPU_LONGEST_PERIOD);
    strings_add_format(arena, words, "--sys-devices=%s", npu->id);
    for (size_t i = 0; i < COUNT_OF(mode_flags); i++)
        if (strings_contain(&request->modes, mode_flags[i].name) &&
            !add_mode(arena, request, npu, mode_flags[i].name, words, error))
            return false;
    return true;
}
