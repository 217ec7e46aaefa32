/* How much room text takes, and how to make it take less. Lengths are in points. */
#ifndef PB_CHART_LETTERING_H
#define PB_CHART_LETTERING_H

#include "store/lib/base/strings.h"

/* The size of small text, such as the values on bars, as a share of the font's. */
#define SMALL_TEXT 0.875

struct lettering {
    double size, line; /* of the font, and from one line to the next */
    double gap;        /* between a text and what it names */
    double cell;       /* in a terminal, the width of every character; 0 elsewhere */
};

/* That of small text. A terminal has none, and gives its own. */
struct lettering lettering_small(const struct lettering *lettering);

/* With control codes spelled out, so that the only line breaks are those made here. */
const char *text_visible(struct arena *arena, const char *text);
size_t line_count(const char *text);
/* Of its widest line. */
double text_width(const struct lettering *lettering, const char *text);
/* Breaks lines between words. Only a word that is wider than the room is itself broken. */
const char *text_wrapped(struct arena *arena, const struct lettering *lettering, const char *text,
                         double room);
/* As it is if it fits. Otherwise as two lines that are broken between words, fitting or not. */
const char *text_on_two_lines(struct arena *arena, const struct lettering *lettering,
                              const char *text, double room);
/* The same, but also after a hyphen or another sign that joins the words of a name. */
const char *name_on_two_lines(struct arena *arena, const struct lettering *lettering,
                              const char *name, double room);
/*
 * Replaces a part of each name that does not fit by "…", such that names which differ still do.
 * Adds a sentence that explains each of those.
 */
void names_shorten(struct arena *arena, const struct lettering *lettering, struct strings *names,
                   double room, struct strings *explanations);

#endif
