/* Regular expressions (PCRE2) on bytes that may not be UTF-8, with a bound on backtracking. */
#ifndef PB_READING_PATTERN_H
#define PB_READING_PATTERN_H

#include "store/lib/base/error.h"

struct pattern;

/*
 * NULL on failure. ^ and $ match at each line. Compiling takes longer than a short run, so each
 * expression is compiled once for good, and all its users share its last match.
 */
struct pattern *pattern_compile(const char *regex, struct error *error);

/* 1 for a match at or after `start`, 0 for none, and -1 if the search was given up. */
int pattern_search(struct pattern *pattern, const char *text, size_t length, size_t start);
/* The same for text that is known to be UTF-8, which spares many searches of it a check each. */
int pattern_search_valid(struct pattern *pattern, const char *text, size_t length, size_t start);
/* The first place, from this one on, that is not in the middle of a character. */
size_t pattern_character_start(const char *text, size_t length, size_t place);
size_t pattern_group_count(const struct pattern *pattern);
/* Of a group from 1, or NULL. */
const char *pattern_group_name(const struct pattern *pattern, size_t group);
/* Where a group of the last match lies; 0 is all of it. False if it took no part. */
bool pattern_group(const struct pattern *pattern, size_t group, size_t *start, size_t *end);
/* A copy of that part of the text that was searched, or NULL. */
char *pattern_group_text(const struct pattern *pattern, size_t group, const char *text,
                         struct arena *arena);

#endif
