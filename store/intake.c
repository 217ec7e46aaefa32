#include "store/intake.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/lib/base/file.h"
#include "store/lib/base/message.h"
#include "store/parsing.h"

enum { REFUSALS_SHOWN = 5 };

static enum write_result add(struct intake *intake, const struct record *record,
                             struct error *error)
{
    enum write_result result = writer_add(intake->writer, record, error);
    intake->added += record->kind == RECORD_RUN && result == WRITE_ADDED;
    intake->known += record->kind == RECORD_RUN && result == WRITE_KNOWN;
    return result;
}

bool intake_record(struct intake *intake, const struct record *record, struct error *error)
{
    return add(intake, record, error) <= WRITE_KNOWN;
}

static bool set_aside(struct intake *intake, const struct parsed_line *line, struct error *error)
{
    if (intake->refused++ < REFUSALS_SHOWN)
        message_warning("%s\nthat record is set aside in %s", error->message, intake->set_aside);
    *error->message = '\0';
    int descriptor = open(intake->set_aside, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    bool done = descriptor >= 0 && write_all(descriptor, line->text, line->length) &&
                write_all(descriptor, "\n", 1) && fdatasync(descriptor) == 0;
    return ((descriptor < 0 || close(descriptor) == 0) && done) ||
           error_system(error, "cannot write %s", intake->set_aside);
}

static bool take_line(struct intake *intake, const char *name, const struct parsed_line *line,
                      struct error *error)
{
    if (intake->set_aside && !line->ended)
        return true;
    enum write_result result = WRITE_REFUSED;
    if (line->fault)
        error_write(error, "%s", line->fault);
    else
        result = add(intake, &line->record, error);
    if (result != WRITE_REFUSED)
        return result != WRITE_FAILED;
    error_write_before(error, "%s:%zu: ", name, line->number);
    return intake->set_aside && set_aside(intake, line, error);
}

bool intake_lines(struct intake *intake, struct lines *lines, struct error *error)
{
    struct parsing *parsing = parsing_start(lines);
    bool done = true;
    for (const struct parsed_line *line; done && (line = parsing_next(parsing));)
        done = take_line(intake, lines->name, line, error);
    struct error unread;
    if (!parsing_end(parsing, &unread) && done)
        return error_set(error, "%s", unread.message);
    return done;
}
