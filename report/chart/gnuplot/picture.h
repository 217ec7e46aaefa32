/*
 * Turns figures into files. Add each figure, render them together, and write them:
 *
 *     SCOPED(pictures) pictures = {0};
 *     pictures_add(&pictures, &figure, &style, "overview.pdf", error);
 *     pictures_render(&pictures, error) && pictures_write(&pictures, error);
 *
 * The same figure gives the same bytes, whenever and beside whichever others it is rendered.
 */
#ifndef PB_CHART_PICTURE_H
#define PB_CHART_PICTURE_H

#include "report/chart/gnuplot/script.h"

struct picture {
    const char *path; /* NULL for standard output */
    enum medium medium;
    const char *caption;     /* what the figure does not say itself, as plain text; may be empty */
    struct strings warnings; /* of what had no room in it */
    /* Once rendered. LaTeX has its text in `bytes`, and the rest in a PDF. */
    struct strbuf bytes, graphics;
    const char *terminal, *script; /* private: what stands before and after `set output` */
};

struct pictures {
    struct arena arena;
    LIST_OF(struct picture);
};

/*
 * Lays the figure out for the format that the path ends in. The picture borrows nothing, so the
 * figure may then be released. It stays where it is until the next is added. NULL on failure.
 */
const struct picture *pictures_add(struct pictures *pictures, const struct figure *figure,
                                   const struct style *style, const char *path,
                                   struct error *error);
/* Runs one gnuplot for each CPU, and writes none of the paths. */
bool pictures_render(struct pictures *pictures, struct error *error);
/* NAME.tex gets NAME-graphics.pdf beside it, and finds it wherever the two are moved. */
bool pictures_write(const struct pictures *pictures, struct error *error);
void pictures_release(struct pictures *pictures);

/* The file that goes with a .tex picture, or NULL for another format. */
const char *picture_graphics_path(struct arena *arena, const struct picture *picture);
/* Adds the script from which gnuplot draws the picture into `output`, or to its standard output. */
void picture_add_script(const struct picture *picture, const char *output, struct strbuf *script);

#endif
