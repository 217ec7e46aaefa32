#include "report/files/result_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lib/hdf5/scan.h"
#include "store/lib/system/child.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

#define AT(member) offsetof(struct file_flags, member)

const struct flag file_flags[] = {
    {"as", 0, FLAG_TEXT, AT(format), "FORMAT", "the files' format, where it cannot be told"},
    {"keys", 0, FLAG_LIST, AT(keys), "NAME,NAME", "the columns or fields that tell results apart"},
    {"unit", 0, FLAG_REPEATED, AT(units), "METRIC=UNIT",
     "a metric's unit, which way is better, or both: t=ms, score=higher, t=ms,lower"},
    {"decimal", 0, FLAG_TEXT, AT(decimal), "SIGN", "the decimal sign", NULL, "point|comma"},
    {"each-repetition", 0, FLAG_SWITCH, AT(each_repetition), NULL,
     "count repetitions inside one process as runs, which makes intervals too narrow"},
    {0},
};

/* What one side has, to see how the two can be matched. */
struct outline {
    struct names benchmarks, stems; /* the second without Go's endings */
    struct pairs sole;              /* the keys of the whole side; NULL for one that varies */
};

struct side {
    const char *path;
    bool is_file;
    struct store *store;
    struct outline outline;
};

const char *file_flags_given(const struct file_flags *flags)
{
    const bool given[] = {flags->format, flags->keys.count, flags->units.count, flags->decimal,
                          flags->each_repetition};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (given[i])
            return file_flags[i].name;
    return NULL;
}

bool is_result_file(const char *path)
{
    struct stat facts;
    char start[4] = "";
    if (text_equal(path, "-"))
        return true;
    if (text_ends_with(path, ".h5") || stat(path, &facts) != 0 || S_ISDIR(facts.st_mode))
        return false;
    if (!S_ISREG(facts.st_mode))
        return true;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_other = read(descriptor, start, sizeof start) > 0 && memcmp(start, "\211HDF", 4) != 0;
    close(descriptor);
    return is_other;
}

static struct strings import_words(struct arena *arena, const struct file_flags *flags)
{
    struct strings words = {0};
    if (flags->format)
        strings_add_format(arena, &words, "--as=%s", flags->format);
    if (flags->decimal)
        strings_add_format(arena, &words, "--decimal=%s", flags->decimal);
    if (flags->each_repetition)
        strings_add(arena, &words, "--each-repetition");
    FOR_EACH (key, &flags->keys) {
        struct strbuf word = {0};
        strbuf_add(&word, "--keys=");
        strbuf_add_replacing(&word, *key, ",", "\\,");
        strings_add(arena, &words, strbuf_finish(&word, arena));
    }
    FOR_EACH (unit, &flags->units)
        strings_add_format(arena, &words, "--unit=%s", *unit);
    return words;
}

static bool run_import(struct arena *arena, const struct strings *words, struct error *error)
{
    const char *program = path_own(arena, OWN_PROGRAMS, "pb-collect", error);
    if (!program)
        return false;
    int reply = memfd_create("reply", 0);
    if (reply < 0)
        return error_system(error, "cannot start pb-collect");
    struct child child = {0};
    strings_add(arena, &child.words, program);
    strings_add_format(arena, &child.words, REPLY_FLAG "%d", reply);
    strings_add(arena, &child.words, "import");
    strings_add_all(arena, &child.words, words);
    bool done = child_run(&child, NULL, NULL, NULL, error);
    if (done && child.status) {
        reply_read(reply, &(struct reply){0}, error);
        done = *error->message ? false
                               : error_set(error, "pb-collect ended with status %d", child.status);
    }
    close(reply);
    return done;
}

/* The store loses its name once it is open, so that nothing stays behind. */
static struct store *import_file(struct arena *arena, const char *path, struct strings words,
                                 struct error *error)
{
    char *folder = path_join(arena, path_temporary_folder(), "permbench-XXXXXX");
    if (!mkdtemp(folder)) {
        error_write_system(error, "cannot make a folder in %s", path_temporary_folder());
        return NULL;
    }
    const char *made = path_join(arena, folder, "side.h5");
    words = strings_with(arena, &words, arena_format(arena, "--store=%s", made));
    strings_add(arena, &words, "--");
    strings_add(arena, &words, path);
    struct store *store = run_import(arena, &words, error) ? store_open(made, error) : NULL;
    unlink(made);
    rmdir(folder);
    if (store)
        store_give_name(store, path);
    return store;
}

static void see_key(struct arena *arena, struct pairs *sole, const char *name, const char *value)
{
    if (!pairs_have(sole, name))
        pairs_set(arena, sole, arena_text(arena, name), arena_text(arena, value));
    else if (!text_equal(pairs_get(sole, name), value))
        pairs_set(arena, sole, arena_text(arena, name), NULL);
}

static bool find_outline(struct arena *arena, struct side *side, struct error *error)
{
    struct outline *outline = &side->outline;
    struct scan *scan = scan_start(side->store, &(struct filters){0}, error);
    if (!scan)
        return false;
    FOR_EACH (run_set, scan_run_sets(scan)) {
        const struct point *point = run_set->point;
        names_add(&outline->benchmarks, point->benchmark);
        names_add_bytes(&outline->stems, point->benchmark, go_stem_length(point->benchmark));
        if (point->target)
            see_key(arena, &outline->sole, "target", point->target);
        if (pairs_get(&point->args, GO_PROCS_KEY))
            see_key(arena, &outline->sole, GO_PROCS_KEY, pairs_get(&point->args, GO_PROCS_KEY));
        FOR_EACH (label, &point->labels)
            see_key(arena, &outline->sole, label->name, label->value);
    }
    return scan_end(scan, error);
}

static void forget_outline(struct outline *outline)
{
    names_release(&outline->benchmarks);
    names_release(&outline->stems);
    outline->sole = (struct pairs){0};
}

static bool open_sides(struct arena *arena, struct side sides[2], const struct strings *words,
                       struct error *error)
{
    for (struct side *side = sides; side < sides + 2; side++) {
        store_close(side->store);
        forget_outline(&side->outline);
        side->store = side->is_file ? import_file(arena, side->path, *words, error)
                                    : store_open(side->path, error);
        if (!side->store || !find_outline(arena, side, error))
            return false;
    }
    return true;
}

static bool share_any(const struct names *one, const struct names *other)
{
    FOR_EACH (name, one)
        if (names_find(other, name->text) != NAME_ABSENT)
            return true;
    return false;
}

static bool can_be_read_again(const struct side *side)
{
    struct stat facts;
    return side->is_file && stat(side->path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static bool differ_in_procs(const struct side sides[2])
{
    const struct outline *older = &sides[0].outline, *newer = &sides[1].outline;
    return !share_any(&older->benchmarks, &newer->benchmarks) &&
           share_any(&older->stems, &newer->stems) && can_be_read_again(&sides[0]) &&
           can_be_read_again(&sides[1]);
}

static void pool_sole_keys(struct arena *arena, const struct side sides[2], struct strings *pool)
{
    FOR_EACH (key, &sides[0].outline.sole) {
        const char *other = pairs_get(&sides[1].outline.sole, key->name);
        if (!key->value || !other || text_equal(key->value, other) ||
            strings_contain(pool, key->name))
            continue;
        strings_add(arena, pool, key->name);
        message_note("the two sides also differ in %s: \"%s\" and \"%s\"", key->name, key->value,
                     other);
    }
}

bool result_files_open(struct arena *arena, const struct strings *paths,
                       const struct file_flags *flags, struct sources *sources,
                       struct strings *pool, struct error *error)
{
    struct side sides[2] = {0};
    struct strings words = import_words(arena, flags);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] =
            (struct side){.path = paths->items[i], .is_file = is_result_file(paths->items[i])};
    bool done = open_sides(arena, sides, &words, error);
    if (done && differ_in_procs(sides)) {
        strings_add_all(arena, &words, &STRINGS("--quiet", "--keys=" GO_PROCS_KEY));
        done = open_sides(arena, sides, &words, error);
    }
    if (done)
        pool_sole_keys(arena, sides, pool);
    forget_outline(&sides[0].outline);
    forget_outline(&sides[1].outline);
    *sources = (struct sources){.older = sides[0].store, .store = sides[1].store};
    return done;
}
