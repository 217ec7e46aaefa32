#include "collect/fingerprint/possible.h"

#include <unistd.h>

#include "collect/campaign/syntax/words.h"
#include "collect/fingerprint/loader/executable.h"
#include "store/lib/system/path.h"

/* Each optional change doubles the environments. */
enum { OPTIONAL_LIMIT = 6 };

struct changes {
    LIST_OF(struct change);
};

/* The latest first. Only those that bear on the files of the word stay optional. */
static struct changes changes_for(struct arena *arena, const struct program_word *word,
                                  const char **unknown)
{
    struct strings bearing = {0};
    environment_add_texts(arena, &(struct pairs){0}, word->word, word->changes, &bearing);
    struct changes changes = {0};
    for (const struct change *change = word->changes; change; change = change->earlier) {
        bool bears = strings_contain(&bearing, change->text);
        if (bears && strstr(change->text, SUBSTITUTION))
            *unknown = change->text;
        struct change *copy = list_add(arena, &changes);
        *copy = *change;
        copy->is_optional &= bears;
    }
    return changes;
}

/* Each bit of `passed_by` stands for one of the optional changes. */
static const struct change *chain(struct arena *arena, const struct changes *changes,
                                  unsigned passed_by)
{
    const struct change *last = NULL;
    for (size_t i = changes->count; i-- > 0;) {
        const struct change *change = &changes->items[i];
        bool is_passed_by = change->is_optional && passed_by % 2;
        if (change->is_optional)
            passed_by /= 2;
        if (is_passed_by)
            continue;
        struct change *link = arena_new(arena, 1, sizeof *link);
        *link = *change;
        link->earlier = last;
        last = link;
    }
    return last;
}

struct program_words programs_possible(struct arena *arena, const struct strings *unfilled,
                                       struct change *changes, const struct scope *scope,
                                       const struct job *job)
{
    struct program_words read = programs_read_closely(arena, unfilled, changes, scope, job);
    struct program_words possible = {.unknown = read.unknown};
    FOR_EACH (word, &read) {
        if (word->index != SIZE_MAX)
            continue;
        struct changes all = changes_for(arena, word, &possible.unknown);
        unsigned optional = 0;
        FOR_EACH (change, &all)
            optional += change->is_optional;
        if (optional > OPTIONAL_LIMIT)
            possible.unknown = word->word;
        for (unsigned passed_by = 0; passed_by < 1U << MIN(optional, OPTIONAL_LIMIT); passed_by++) {
            struct program_word *variant = list_add(arena, &possible);
            *variant = *word;
            variant->changes = chain(arena, &all, passed_by);
        }
    }
    return possible;
}

static bool is_own_program(struct arena *arena, const char *path)
{
    if (access(path, X_OK) != 0 || program_is_the_systems(path))
        return false;
    enum executable_kind kind = executable_read(arena, path).kind;
    return kind != EXECUTABLE_OTHER && kind != EXECUTABLE_LIBRARY;
}

struct strings programs_mentioned(struct arena *arena, const struct job *job)
{
    struct strings parts = {0}, paths = {0};
    FOR_EACH (word, &job->words)
        words_add_parts(arena, *word, &parts);
    for (size_t i = 1; i < parts.count; i++) {
        const char *path = path_join(arena, job->cwd, parts.items[i]);
        bool is_written = TEXT_IS_ONE_OF(parts.items[i - 1], "-o", "--output", "of");
        if (!is_written && is_own_program(arena, path))
            strings_add_once(arena, &paths, path_real(arena, path));
    }
    return paths;
}
