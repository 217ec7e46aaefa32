/* The files of /proc and /sys that sources read again and again. Each is opened once. */
#ifndef PB_MONITORS_KERNEL_FILES_H
#define PB_MONITORS_KERNEL_FILES_H

#include "collect/probe/monitors/source.h"
#include "collect/probe/sysfs.h"

/* Its contents, lent until the next call; "" if it is unreadable. */
const char *kernel_text(const char *path);
/* The number after the label, or NaN. */
double kernel_field(const char *text, const char *label);
/* The number after so many words of the first line, or NaN. */
double kernel_column(const char *text, int column);

/* A file that holds one number. */
struct number_file {
    const char *path, *device;
    const struct quantity *quantity;
    double times;
    bool is_counter;
    double range;   /* at which a counter wraps, or 0 */
    double unknown; /* a number that stands for no reading, or 0 */
};

/* Adds the file to those that number_files_read reads, if it holds a number now. */
bool number_file_watch(struct meters *meters, struct number_file file);
bool number_files_read(struct meters *meters, struct error *error);

#endif
