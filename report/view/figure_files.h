/* The files of some figures. All are made in memory and checked before the first is written. */
#ifndef PB_VIEW_FIGURE_FILES_H
#define PB_VIEW_FIGURE_FILES_H

#include "report/chart/gnuplot/picture.h"
#include "report/query/query.h"

/* A file that goes with a picture. */
struct companion {
    const char *path;
    struct strbuf text;
};

/* Zeroed, it has none. It borrows nothing. */
struct figure_files {
    struct pictures pictures;
    LIST(struct companion) companions;
    struct strings warnings; /* each once */
};

/* Any may be NULL: the picture then goes to standard output, and the others are not written. */
struct figure_paths {
    const char *picture, *script, *csv, *caption;
};

bool figure_files_add(struct figure_files *files, const struct figure *figure,
                      const struct style *style, struct figure_paths paths, struct error *error);
/* Adds an empty file, and returns its text. */
struct strbuf *figure_files_add_text(struct figure_files *files, const char *path);
void figure_files_warn(struct figure_files *files, const struct strings *warnings);
/* Fails if a path is there twice, or would harm a store or an input. */
bool figure_files_check(const struct figure_files *files, struct error *error);
bool figure_files_write(struct figure_files *files, struct error *error);
void figure_files_release(struct figure_files *files);

struct figure_folder {
    const char *path, *format;
    const struct style *style;
};

/* all_figures.c: for --all, each panel of each benchmark, metric and argument, with its CSV. */
bool all_figures_add(const struct selection *survey, struct figure_folder folder,
                     struct figure_files *files, struct error *error);

#endif
