/* The table of formats. */
#ifndef PB_FORMATS_FORMATS_H
#define PB_FORMATS_FORMATS_H

#include "collect/parse/reading/format.h"

extern const struct format allocbench_format, asv_format, hyperfine_format, jmh_format,
    gbench_format, rebench_format, gobench_format, nvshmem_format, nccl_format, osu_format,
    perf_format, nvidia_smi_format, msprof_format, memusage_format, chattymalloc_format,
    json_values_format, csv_values_format, keyvalue_format;

/* Adds the names of the formats in C and of the shipped format files, sorted. */
bool format_names(struct arena *arena, struct strings *names, struct error *error);
/* By its name, or the path of a format file. NULL, with a message that lists them, for neither. */
const struct format *format_find(const char *name, struct error *error);
/* The names of the formats that fit the start of a file, the likeliest first, but no generic one.
 */
bool formats_of_programs(struct arena *arena, const char *text, size_t length,
                         struct strings *names, struct error *error);
/* The format of a file that starts with this text, or NULL with such a message. */
const struct format *format_recognise(const char *text, size_t length, struct error *error);

#endif
