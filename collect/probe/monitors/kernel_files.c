#include "collect/probe/monitors/kernel_files.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "store/lib/notation/number.h"

enum { TEXT_LIMIT = 256 * 1024, WATCH_LIMIT = 400 };

static struct {
    LIST_OF(struct number_file);
} watched;

const char *kernel_text(const char *path)
{
    static struct names paths;
    static struct {
        LIST_OF(int);
    } descriptors;
    static char text[TEXT_LIMIT];
    size_t at = names_add(&paths, path), length = 0;
    if (at == descriptors.count)
        *list_add(NULL, &descriptors) = open(path, O_RDONLY | O_CLOEXEC);
    /* The kernel gives a page at a time, and makes the text anew for each read from the start. */
    for (ssize_t got = 1; got > 0 && length < sizeof text - 1; got = got < 2048 ? 0 : got) {
        got = pread(descriptors.items[at], text + length, sizeof text - 1 - length, (off_t)length);
        length += got > 0 ? (size_t)got : 0;
    }
    text[length] = '\0';
    return text;
}

double kernel_field(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    double value;
    if (!at)
        return NAN;
    at += strlen(label);
    return number_scan(at + strspn(at, " \t"), &value) ? value : NAN;
}

double kernel_column(const char *text, int column)
{
    while (column--) {
        text += strspn(text, " ");
        text += strcspn(text, " \n");
    }
    return kernel_field(text, "");
}

static double number_in(const struct number_file *file)
{
    double number = kernel_field(kernel_text(file->path), "");
    return file->unknown && number == file->unknown ? NAN : number * file->times;
}

bool number_file_watch(struct meters *meters, struct number_file file)
{
    bool usable = watched.count < WATCH_LIMIT && !isnan(number_in(&file));
    if (usable)
        *list_add(&meters->arena, &watched) = file;
    return usable;
}

bool number_files_read(struct meters *meters, struct error *error)
{
    const char *lost = NULL;
    for (size_t i = 0; i < watched.count; i++) {
        const struct number_file *file = &watched.items[i];
        double value = number_in(file);
        lost = isnan(value) ? file->path : lost;
        if (file->is_counter)
            meter_count(meters, file->quantity, file->device, value, file->range * file->times, 1);
        else
            meter_level(meters, file->quantity, file->device, value);
    }
    return !lost || error_set(error, "%s can no longer be read", lost);
}
