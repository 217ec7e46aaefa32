/* Splits text into words by the shell's rules for quotes and backslashes, and expands nothing. */
#ifndef PB_SYNTAX_WORDS_H
#define PB_SYNTAX_WORDS_H

#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

/*
 * Adds the words. `shell_syntax`, unless NULL, is set to the first unquoted word that a shell would
 * have taken for a pipe, a redirection or the like, and is otherwise left alone.
 */
bool words_split(struct arena *arena, const char *text, struct strings *words,
                 const char **shell_syntax, struct error *error);
/*
 * Adds each stretch of the word that could be a file's name: those between blanks, quotes, a
 * shell's operators and the separators of options, as in `if=in.txt` and `-Wl,a.o`.
 */
void words_add_parts(struct arena *arena, const char *word, struct strings *parts);

#endif
