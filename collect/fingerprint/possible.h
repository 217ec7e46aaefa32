/* The code that a command may run, where that cannot be known without running it. */
#ifndef PB_FINGERPRINT_POSSIBLE_H
#define PB_FINGERPRINT_POSSIBLE_H

#include "collect/fingerprint/programs.h"

/*
 * Each program of the command's shell lines, once for every environment that their branches and
 * loops could leave it with. No condition is evaluated.
 */
struct program_words programs_possible(struct arena *arena, const struct strings *unfilled,
                                       struct change *changes, const struct scope *scope,
                                       const struct job *job);
/* The paths of the user's own programs that any part of any word names, as in `./driver ./prog`. */
struct strings programs_mentioned(struct arena *arena, const struct job *job);

#endif
