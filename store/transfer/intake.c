#include "store/transfer/intake.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/lib/system/file.h"
#include "store/lib/system/message.h"
#include "store/transfer/parsing.h"

enum { REFUSALS_SHOWN = 5 };

/* Reports would show " loop " and "loop" alike. */
static void warn_of_blanks(struct intake *intake, const char *what, const char *name)
{
    if (intake->has_warned || !name || !*name || (*name != ' ' && !text_ends_with(name, " ")))
        return;
    intake->has_warned = true;
    message_warning(
        "the %s \"%.100s\" starts or ends with a space, and so differs from one without; "
        "`pb-store rename` can mend that",
        what, name);
}

static void check_names(struct intake *intake, const struct point *point)
{
    warn_of_blanks(intake, "benchmark", point->benchmark);
    warn_of_blanks(intake, "target", point->target);
    FOR_EACH (argument, &point->args)
        warn_of_blanks(intake, argument->name, argument->value);
    FOR_EACH (label, &point->labels)
        warn_of_blanks(intake, label->name, label->value);
}

enum write_result intake_add(struct intake *intake, const struct record *record,
                             struct error *error)
{
    enum write_result result = writer_add(intake->writer, record, error);
    intake->added += record->kind == RECORD_RUN && result == WRITE_ADDED;
    intake->known += record->kind == RECORD_RUN && result == WRITE_KNOWN;
    return result;
}

static bool set_aside(struct intake *intake, const struct parsed_line *line, struct error *error)
{
    int descriptor = file_create(intake->set_aside, O_APPEND, error);
    if (descriptor < 0)
        return false;
    if (intake->refused++ < REFUSALS_SHOWN)
        message_warning("%s\nthat record is set aside in %s", error->message, intake->set_aside);
    *error->message = '\0';
    bool done = write_all(descriptor, line->text, line->length) && write_all(descriptor, "\n", 1) &&
                fdatasync(descriptor) == 0;
    return (close(descriptor) == 0 && done) ||
           error_system(error, "cannot write %s", intake->set_aside);
}

static enum write_result add_line(struct intake *intake, const struct parsed_line *line,
                                  struct error *error)
{
    if (!intake->origin || line->record.kind != RECORD_RUN || line->record.run.id)
        return intake_add(intake, &line->record, error);
    struct hasher hasher = {0};
    hasher_add_text(&hasher, intake->origin);
    hasher_add(&hasher, &line->number, sizeof line->number);
    hasher_add(&hasher, line->text, line->length);
    char id[HASH_TEXT_SIZE];
    hash_print(hasher_result(&hasher), id);
    struct record record = line->record;
    record.run.id = id;
    return intake_add(intake, &record, error);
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
        result = add_line(intake, line, error);
    /* A campaign's runs have a batch, and come in many commits. */
    if (result == WRITE_ADDED && line->record.kind == RECORD_RUN && !line->record.run.batch)
        check_names(intake, &line->record.run.point);
    if (result != WRITE_REFUSED)
        return result != WRITE_FAILED;
    if (intake->reply) {
        intake->reply->refused_line = line->number;
        intake->reply->refusal = *error;
    }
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
