/* Shell completion, from the tables of flags and from the store named on the command line. */
#include <unistd.h>

#include "store/lib/cli/flags.h"
#include "store/lib/cli/help.h"

static const struct flag *flag_awaiting_value(const struct command *command, const char *word)
{
    FOR_FLAGS (group, flag, command) {
        bool named = text_equal(text_after(word, "--"), flag->name) ||
                     (flag->letter && word[0] == '-' && word[1] == flag->letter && !word[2]);
        if (named && flag->type != FLAG_SWITCH && flag->type != FLAG_OPTIONAL)
            return flag;
    }
    return NULL;
}

static const char *store_among(const struct command *command, const struct strings *words)
{
    for (size_t i = 2; i + 1 < words->count; i++)
        if (!flag_awaiting_value(command, words->items[i - 1]) &&
            !text_equal(words->items[i], command->name) && access(words->items[i], R_OK) == 0)
            return words->items[i];
    return NULL;
}

void completion_print(const struct program *program, struct arena *arena,
                      const struct strings *words)
{
    const char *typed = words->count > 2 ? words->items[words->count - 1] : "";
    const struct command *command =
        words->count > 3 ? program_find(program, words->items[2]) : NULL;
    command = command ? command : program->fallback;
    const struct flag *flag = command && words->count > 3
                                  ? flag_awaiting_value(command, words->items[words->count - 2])
                                  : NULL;
    struct strings candidates = {0};
    if (flag && flag->choices) {
        text_split(arena, flag->choices, '|', &candidates);
    } else if (flag) {
        const char *store = store_among(command, words);
        if (program->complete)
            program->complete(arena, store, flag->value, &candidates);
    } else if (*typed == '-' && command) {
        FOR_FLAGS (group, each, command)
            strings_add_format(arena, &candidates, "--%s", each->name);
    } else if (words->count <= 3) {
        for (const struct command *const *each = program->commands; *each; each++)
            strings_add(arena, &candidates, (*each)->name);
    }
    /* In a list, only the part after the last comma is being typed. */
    const char *comma = flag && flag->type == FLAG_LIST ? strrchr(typed, ',') : NULL;
    int done = comma ? (int)(comma + 1 - typed) : 0;
    size_t printed = 0;
    for (size_t i = 0; i < candidates.count; i++)
        if (text_after(candidates.items[i], typed + done) && !strchr(candidates.items[i], '\n'))
            printed += printf("%.*s%s\n", done, typed, candidates.items[i]) > 0;
    if (!printed && (!flag || TEXT_IS_ONE_OF(flag->value, "FILE", "DIR", "FORMAT")))
        puts(":files");
}
