/* Makes the entries of a report file into the contents of files. Writes none of them. */
#ifndef PB_PAPER_PAPER_H
#define PB_PAPER_PAPER_H

#include "report/chart/gnuplot/picture.h"
#include "report/paper/number.h"
#include "store/lib/system/file.h"

struct paper_file {
    const char *name;
    const struct report_entry *entry; /* NULL for those that serve all entries */
    struct strbuf contents;
};

struct paper_warning {
    const char *text;
    struct strings entries;
};

/* Set the arena and the store, and zero the rest. */
struct paper {
    struct arena *arena;
    struct store *store;
    LIST(struct paper_file) files;
    LIST(struct paper_warning) warnings;

    /* Private. */
    struct pictures pictures;
    LIST(const struct report_entry *) drawn; /* the entry of each picture */
    struct numbers numbers;
    struct pairs notes; /* by entry */
    struct names checked_filters;
};

/* An error names the entry and its line. */
bool paper_add(struct paper *paper, const struct report_entry *entry, struct error *error);
/* Draws the figures, and adds the files of the numbers and the notes. Needs the store no more. */
bool paper_finish(struct paper *paper, struct error *error);
void paper_release(struct paper *paper);

#endif
