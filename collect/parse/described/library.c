#include "collect/parse/described/library.h"

#include <dirent.h>

#include "collect/parse/described/reader.h"
#include "store/lib/base/hash.h"
#include "store/lib/base/names.h"
#include "store/lib/base/utf8.h"
#include "store/lib/system/lines.h"
#include "store/lib/system/path.h"
#include "store/lib/yaml/document.h"

#define SUFFIX ".yaml"

enum { VERSION_LENGTH = 12 };

static const struct document_kind format_kind = {
    .noun = "format file", .how_to_start = "start with metrics: {time: 'took (\\S+ ms)'}"};

/* Its expressions are searched one by one, which is several times faster than all as one. */
struct signature {
    LIST_OF(struct pattern *);
    bool wraps;
};

static struct {
    struct arena arena;
    const char *folder;
    struct strings names;
    LIST(struct signature) signatures; /* by name */
    struct names paths;
    LIST(const struct format *) formats; /* by path */
} library;

bool format_is_path(const char *name)
{
    return strpbrk(name, "/.") != NULL;
}

static const char *read_file(struct arena *arena, const char *path, struct error *error)
{
    SCOPED(strbuf) text = {0};
    return file_read_text(path, FORMAT_FILE_LIMIT, &text, error) ? strbuf_finish(&text, arena)
                                                                 : NULL;
}

/* One expression for all of `recognise`, or NULL. Each alternative numbers its groups from 1. */
static const char *signature_of(struct arena *arena, struct node *root)
{
    struct node *list = node_get(root, "recognise");
    struct strings alternatives = {0};
    for (size_t i = 0; i < node_length(list); i++)
        strings_add_format(arena, &alternatives, "(?:%s)", node_at(list, i)->text);
    return alternatives.count
               ? arena_format(arena, "(?|%s)", strings_join(arena, &alternatives, "|"))
               : NULL;
}

static struct format *compile(struct arena *arena, const char *text, const char *path,
                              struct error *error)
{
    struct described_format *described = arena_new(arena, 1, sizeof *described);
    struct node *root = document_parse(arena, text, path, &format_kind, error);
    if (!root || !description_read(arena, root, &described->description, error))
        return NULL;
    const char *signature = signature_of(arena, root);
    if (signature && !pattern_compile(signature, error)) {
        node_write_place(node_get(root, "recognise"), error);
        return NULL;
    }
    const struct node *lead = node_get(root, "json_after");
    /* Comments and layout are no part of it. */
    const char *content = node_as_line(arena, root);
    described->format = (struct format){
        .name = arena_text(arena, path_name(path)),
        .signature = signature,
        .version = hash_text(arena, hash_bytes(content, strlen(content)), VERSION_LENGTH),
        .repeats_names = node_is_true(node_get(root, "repeats_names")),
        .json_after = node_is_empty(lead) ? NULL : lead->text};
    described_format_equip(described);
    return &described->format;
}

const struct format *library_compile(struct arena *arena, const char *text, const char *path,
                                     struct error *error)
{
    return compile(arena, text, path, error);
}

/* A shipped one has a name, and like a format in C no version to keep. */
static const struct format *load(const char *path, const char *shipped_name, struct error *error)
{
    struct arena *arena = &library.arena;
    size_t at = names_add(&library.paths, path);
    if (*list_at(arena, &library.formats, at))
        return library.formats.items[at];
    const char *text = read_file(arena, path, error);
    struct format *format = text ? compile(arena, text, library.paths.items[at].text, error) : NULL;
    if (format && shipped_name) {
        format->name = arena_text(arena, shipped_name);
        format->version = NULL;
    }
    return library.formats.items[at] = format;
}

const struct format *library_load_own(const char *path, struct error *error)
{
    return load(path, NULL, error);
}

static int is_format_file(const struct dirent *entry)
{
    return *entry->d_name != '.' && text_ends_with(entry->d_name, SUFFIX);
}

const struct strings *library_names(struct error *error)
{
    struct dirent **entries;
    if (library.folder)
        return &library.names;
    const char *folder = path_own(&library.arena, OWN_DATA, "formats", error);
    if (!folder)
        return NULL;
    int count = scandir(folder, &entries, is_format_file, alphasort);
    if (count < 0) {
        error_write_system(error, "cannot list %s", folder);
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        strings_add(&library.arena, &library.names,
                    arena_bytes(&library.arena, file, strlen(file) - strlen(SUFFIX)));
        free(entries[i]);
    }
    free(entries);
    library.folder = folder;
    return &library.names;
}

static const char *shipped_path(struct arena *arena, const char *name)
{
    return arena_format(arena, "%s/%s" SUFFIX, library.folder, name);
}

const struct format *library_load(const char *name, struct error *error)
{
    SCOPED(arena) arena = {0};
    return load(shipped_path(&arena, name), name, error);
}

/* The rules are not compiled, which would take longer than most imports. */
static bool read_shipped_signatures(struct error *error)
{
    const struct strings *names = library_names(error);
    for (size_t i = library.signatures.count; names && i < names->count; i++) {
        SCOPED(arena) arena = {0};
        const char *path = shipped_path(&arena, names->items[i]);
        const char *text = read_file(&arena, path, error);
        struct node *root = text ? document_parse(&arena, text, path, &format_kind, error) : NULL;
        if (!root || !keys_check(&arena, root, format_keys, error))
            return false;
        struct signature signature = {.wraps = node_is_true(node_get(root, "wraps"))};
        struct node *regexes = node_get(root, "recognise");
        for (size_t at = 0; at < node_length(regexes); at++) {
            struct pattern *pattern = pattern_compile(node_at(regexes, at)->text, error);
            if (!pattern)
                return node_blame(node_at(regexes, at), error);
            *list_add(&library.arena, &signature) = pattern;
        }
        *list_add(&library.arena, &library.signatures) = signature;
    }
    return names != NULL;
}

static bool fits(const struct signature *signature, const char *text, size_t length)
{
    FOR_EACH (pattern, signature)
        if (pattern_search_valid(*pattern, text, length, 0) > 0)
            return true;
    return false;
}

bool library_recognise(struct arena *arena, const char *text, size_t length,
                       struct recognised *recognised, struct error *error)
{
    *recognised = (struct recognised){0};
    if (!read_shipped_signatures(error))
        return false;
    if (!utf8_is_valid(text, length))
        return true;
    for (size_t i = 0; i < library.signatures.count; i++) {
        const struct signature *signature = &library.signatures.items[i];
        if (fits(signature, text, length))
            strings_add(arena, signature->wraps ? &recognised->wrappers : &recognised->programs,
                        library.names.items[i]);
    }
    return true;
}
