#include "collect/parse/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/parse/formats/formats.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/reading/pattern.h"
#include "collect/parse/reading/prefixes.h"
#include "store/lib/system/file.h"

enum { SNIFF_SIZE = 256 * 1024, BINARY_LIMIT = 64 * 1024 * 1024 };

static bool holds_records(const char *text)
{
    return strstr(text, "\"benchmark\":") && strstr(text, "\"metrics\":");
}

/* The start of a file, in the forms in which a signature may fit it. */
struct opening {
    struct strbuf plain, stripped; /* the second is without prefixes */
    size_t lines, prefixed;        /* that are not blank */
    size_t assigning;              /* of those, the ones with a name and a value */
    bool starts_prefixed, is_hdf5;
    size_t indent; /* the least of those lines that have any */
};

static void opening_release(struct opening *opening)
{
    strbuf_release(&opening->plain);
    strbuf_release(&opening->stripped);
}

static void add_line(struct opening *opening, const char *line, size_t length)
{
    SCOPED(strbuf) source = {0};
    size_t prefix = prefixes_length(line, length, &source), indent = strspn(line + prefix, " ");
    strbuf_add_bytes(&opening->plain, line, length);
    strbuf_add_char(&opening->plain, '\n');
    strbuf_add_bytes(&opening->stripped, line + prefix, length - prefix);
    strbuf_add_char(&opening->stripped, '\n');
    if (prefix + indent == length)
        return;
    opening->starts_prefixed |= !opening->lines++ && prefix;
    opening->prefixed += prefix > 0;
    opening->assigning += strchr(line + prefix, '=') || strstr(line + prefix, ": ");
    if (indent && (!opening->indent || indent < opening->indent))
        opening->indent = indent;
}

static struct opening read_opening(const struct result_file *file)
{
    struct opening opening = {0};
    char *start = memory_new(SNIFF_SIZE, 1);
    ssize_t got = pread(file->descriptor, start, SNIFF_SIZE, 0);
    struct lines lines;
    struct error unread;
    opening.is_hdf5 = memcmp(start, "\211HDF\r\n", 6) == 0;
    lines_from_bytes(&lines, start, got > 0 ? (size_t)got : 0, file->name);
    while (lines_next(&lines, &unread))
        add_line(&opening, lines.text, text_strip_escapes(lines.text, lines.length));
    lines_close(&lines);
    free(start);
    if (opening.stripped.length && strlen(opening.stripped.text) == opening.stripped.length)
        strbuf_set_length(&opening.stripped, strlen(spaces_made_plain(opening.stripped.text)));
    return opening;
}

/* With a format, whether that one fits; else the first that does, which may be generic. */
static const struct format *fitting(const struct format *format, const struct strbuf *text)
{
    struct error unfit;
    if (!format)
        return format_recognise(strbuf_text(text), text->length, &unfit);
    struct pattern *signature =
        format->signature ? pattern_compile(format->signature, &unfit) : NULL;
    bool fits = signature && pattern_search(signature, strbuf_text(text), text->length, 0) > 0;
    return fits ? format : NULL;
}

static bool is_final(const struct result_file *file, const struct format *found)
{
    return found && (!file->is_guessed || !found->is_generic);
}

/*
 * Finds a program's own output, also where it was pasted with an indent. Returns what fits the
 * text without prefixes, which may be generic.
 */
static const struct format *find_program(struct result_file *file, const struct opening *opening)
{
    const struct format *unindented = fitting(file->format, &opening->stripped);
    const struct format *found = unindented;
    if (!is_final(file, found) && opening->indent) {
        SCOPED(strbuf) text = {0};
        for (const char *line = opening->stripped.text, *end; (end = strchr(line, '\n'));
             line = end + 1) {
            line += MIN(strspn(line, " "), opening->indent);
            strbuf_add_bytes(&text, line, (size_t)(end + 1 - line));
        }
        found = fitting(file->format, &text);
        file->indent = is_final(file, found) ? opening->indent : 0;
    }
    file->format = is_final(file, found) ? found : file->format;
    return unindented;
}

static const char *find_other_program(const struct format *format, const struct strbuf *text)
{
    SCOPED(arena) arena = {0};
    struct strings names = {0};
    struct error unused;
    formats_of_programs(&arena, strbuf_text(text), text->length, &names, &unused);
    FOR_EACH (name, &names)
        if (!text_equal(*name, format->name))
            return *name;
    return NULL;
}

static bool recognise(struct result_file *file, bool is_table, struct error *error)
{
    SCOPED(opening) opening = read_opening(file);
    /* A table's rows may start with a time too, but its heading does not. */
    file->is_prefixed = opening.starts_prefixed && 2 * opening.prefixed > opening.lines;
    file->is_guessed = !file->format;
    const struct format *generic = find_program(file, &opening);
    if (!file->is_guessed)
        return true;
    const struct strbuf *text = file->is_prefixed ? &opening.stripped : &opening.plain;
    if (opening.is_hdf5)
        return error_set(error, "this is an HDF5 file; `pb-store merge` joins stores");
    if (!opening.plain.length)
        return error_set(error, "the file is empty");
    if (file->format)
        file->other_format = find_other_program(file->format, &opening.stripped);
    else if (generic && text_equal(text->text, opening.stripped.text))
        file->format = generic;
    else
        file->format = format_recognise(text->text, text->length, error);
    if (file->format && file->format->matches_records && holds_records(text->text))
        return error_set(error, "these are run records, which `pb-store append` stores; to read "
                                "them as any JSON, give --as json");
    bool is_all_pairs =
        file->format && file->format->is_generic && opening.assigning == opening.lines;
    if (is_table && !is_all_pairs && (!file->format || file->format->matches_tables))
        file->format = &csv_values_format;
    return file->format != NULL;
}

bool result_file_open(struct result_file *file, const char *path, const char *format, bool is_table,
                      struct error *error)
{
    bool standard = text_equal(path, "-");
    int source = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    struct hasher hasher = {0};
    if (source < 0)
        return error_system(error, "cannot open %s", path);
    /* The contents are read more than once. */
    bool regular = fstat(source, &facts) == 0 && S_ISREG(facts.st_mode);
    *file = (struct result_file){.name = standard ? "standard input" : path};
    file->is_stream = standard || !regular;
    file->path = file->is_stream ? NULL : path;
    file->descriptor = regular ? source : lines_stage(source, file->name, FILE_LINE_LIMIT, error);
    bool done = file->descriptor >= 0 && (descriptor_hash(file->descriptor, &hasher) ||
                                          error_system(error, "cannot read %s", file->name));
    if (!regular)
        close(source);
    file->contents = hasher_result(&hasher);
    if (done && format && !(file->format = format_find(format, error)))
        done = error_prefix(error, "--as: ");
    if (done && !recognise(file, is_table, error))
        done = error_prefix(error, "%s:1: ", file->name);
    if (!done)
        result_file_close(file);
    return done;
}

bool result_file_read(const struct result_file *file, struct reading *reading, struct error *error)
{
    bool done = lseek(file->descriptor, 0, SEEK_SET) == 0 ||
                error_system(error, "cannot read %s", file->name);
    reading->is_guessed = file->is_guessed;
    reading->is_prefixed = file->is_prefixed && !reading->options.columns.count;
    reading->indent = file->indent;
    reading->path = file->path;
    reading_start(reading);
    if (file->other_format)
        reading_warn(reading,
                     "it also seems to hold another program's output, which only --as reads",
                     file->other_format);
    if (done && file->format->read_bytes) {
        SCOPED(strbuf) bytes = {0};
        done = (read_all(file->descriptor, BINARY_LIMIT, &bytes) ||
                error_system(error, "cannot read %s within the limit of 64 MiB", file->name)) &&
               (file->format->read_bytes(reading, (const unsigned char *)bytes.text, bytes.length,
                                         error) ||
                error_prefix(error, "%s: ", file->name));
    } else if (done) {
        struct lines lines;
        lines_from_descriptor(&lines, file->descriptor, file->name, FILE_LINE_LIMIT);
        done = reading_lines(reading, &lines, error);
        lines_close(&lines);
    }
    return done && (reading->run_count || reading->is_companion ||
                    error_set(error,
                              "%s:%zu: the file ends without any %s result; if it is of another "
                              "format, name that with --as",
                              file->name, reading->line_number ? reading->line_number : 1,
                              file->format->name));
}

void result_file_close(struct result_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
}
