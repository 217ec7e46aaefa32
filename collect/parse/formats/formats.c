#include "collect/parse/formats/formats.h"

#include "collect/parse/described/library.h"
#include "collect/parse/reading/pattern.h"

/* In the order in which `import` tries them. */
static const struct format *const formats[] = {
    &allocbench_format, &asv_format,      &hyperfine_format,    &jmh_format,
    &gbench_format,     &rebench_format,  &gobench_format,      &nvshmem_format,
    &nccl_format,       &osu_format,      &perf_format,         &nvidia_smi_format,
    &msprof_format,     &memusage_format, &chattymalloc_format, &json_values_format,
    &csv_values_format, &keyvalue_format,
};

static int alphabetically(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool format_names(struct arena *arena, struct strings *names, struct error *error)
{
    const struct strings *shipped = library_names(error);
    if (!shipped)
        return false;
    FOR_EACH (name, shipped)
        strings_add(arena, names, *name);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        strings_add(arena, names, formats[i]->name);
    list_sort(names, alphabetically);
    return true;
}

static void list_formats(const char *typed, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings names = {0};
    if (format_names(&arena, &names, error) &&
        !error_suggest(error, typed, names.items, names.count))
        error_write_after(error, "; the formats are %s", strings_join(&arena, &names, ", "));
}

const struct format *format_find(const char *name, struct error *error)
{
    if (format_is_path(name))
        return library_load_own(name, error);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equal(formats[i]->name, name))
            return formats[i];
    const struct strings *shipped = library_names(error);
    if (!shipped)
        return NULL;
    if (strings_contain(shipped, name))
        return library_load(name, error);
    error_write(error, "unknown format \"%.100s\"", name);
    list_formats(name, error);
    return NULL;
}

static bool fits(const struct format *format, const char *text, size_t length)
{
    struct error unused;
    struct pattern *signature = pattern_compile(format->signature, &unused);
    return signature && pattern_search(signature, text, length, 0) > 0;
}

bool formats_of_programs(struct arena *arena, const char *text, size_t length,
                         struct strings *names, struct error *error)
{
    struct recognised shipped;
    if (!library_recognise(arena, text, length, &shipped, error))
        return false;
    *names = shipped.programs;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!formats[i]->is_generic && fits(formats[i], text, length))
            strings_add(arena, names, formats[i]->name);
    FOR_EACH (wrapper, &shipped.wrappers)
        strings_add(arena, names, *wrapper);
    return true;
}

static const struct format *recognise_generic(const char *text, size_t length, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->is_generic && fits(formats[i], text, length))
            return formats[i];
    error_write(error,
                "cannot tell its format; name it with --as, or describe it in a format file");
    list_formats("", error);
    return NULL;
}

const struct format *format_recognise(const char *text, size_t length, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings names;
    if (!formats_of_programs(&arena, text, length, &names, error))
        return NULL;
    if (names.count)
        return format_find(names.items[0], error);
    return recognise_generic(text, length, error);
}
