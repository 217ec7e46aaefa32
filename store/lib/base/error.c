#include "store/lib/base/error.h"

#include <errno.h>
#include <stdarg.h>

#include "store/lib/base/nearest.h"

enum { NAMES_LISTED = 40 };

static void add_formatted(struct error *error, const char *format, va_list arguments)
{
    /* The arguments may point into the message, so it cannot be the destination. */
    struct error addition;
    vsnprintf(addition.message, sizeof addition.message, format, arguments);
    size_t used = strlen(error->message);
    size_t size = strnlen(addition.message, sizeof error->message - used - 1);
    memcpy(error->message + used, addition.message, size);
    error->message[used + size] = '\0';
}

void error_write(struct error *error, const char *format, ...)
{
    struct error written = {""};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&written, format, arguments);
    va_end(arguments);
    *error = written;
}

void error_write_system(struct error *error, const char *format, ...)
{
    int cause = errno;
    struct error written = {""};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&written, format, arguments);
    va_end(arguments);
    error_write(error, "%s: %s", written.message, strerror(cause));
    errno = cause;
}

void error_write_before(struct error *error, const char *format, ...)
{
    struct error place = {""};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&place, format, arguments);
    va_end(arguments);
    error_write(error, "%s%s", place.message, error->message);
}

void error_write_after(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(error, format, arguments);
    va_end(arguments);
}

bool error_suggest(struct error *error, const char *typed, const char *const *names, size_t count)
{
    const char *nearest = nearest_name(typed, names, count);
    if (nearest)
        error_write_after(error, "; did you mean \"%s\"?", nearest);
    return nearest != NULL;
}

void error_list(struct error *error, const char *lead, const char *const *names, size_t count)
{
    error_write_after(error, "; %s %s", lead, count ? "" : "none");
    for (size_t i = 0; i < count && i < NAMES_LISTED; i++)
        error_write_after(error, "%s%s", i ? ", " : "", names[i]);
    if (count > NAMES_LISTED)
        error_write_after(error, " and %zu more", count - NAMES_LISTED);
}
