#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/commands.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/transfer/intake.h"

struct append_flags {
    bool no_wait, quiet;
    const char *set_aside, *after, *confirmation;
};

/*
 * A pipe can stay open for days, so it is drained before the store is locked. `staged` is -1 for a
 * regular file, which is opened when its turn comes.
 */
static bool prepare_input(const char *path, int *staged, struct error *error)
{
    bool standard = text_equal(path, "-");
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0)
        return error_system(error, "cannot open %s", path);
    if (standard && isatty(descriptor))
        message_note("reading records from the terminal; end them with Ctrl-D");
    *staged = S_ISREG(facts.st_mode) ? -1
                                     : lines_stage(descriptor, standard ? "standard input" : path,
                                                   RECORD_LINE_LIMIT, error);
    if (!standard)
        close(descriptor);
    return S_ISREG(facts.st_mode) || *staged >= 0;
}

static bool take_input(struct intake *intake, const char *path, int staged, struct error *error)
{
    struct lines lines;
    if (staged >= 0)
        lines_from_descriptor(&lines, staged, text_equal(path, "-") ? "standard input" : path,
                              RECORD_LINE_LIMIT);
    else if (!lines_open(&lines, path, RECORD_LINE_LIMIT, error))
        return false;
    bool done = intake_lines(intake, &lines, error);
    lines_close(&lines);
    return done;
}

static bool check_set_aside(const char *set_aside, const char *store, const char *const *inputs,
                            size_t count, struct error *error)
{
    spool_guard_store(store);
    for (size_t i = 0; i < count; i++)
        guard_input(inputs[i]);
    return guard_check(set_aside, error) || error_prefix(error, "--set-aside: ");
}

/* A pipe also ends when its writer is killed. */
static bool is_confirmed(const char *descriptor)
{
    char byte;
    return pread((int)strtol(descriptor, NULL, 10), &byte, 1, 0) == 1;
}

static int append(const struct invocation *invocation, struct error *error)
{
    const struct append_flags *flags = invocation->settings;
    const char *store = invocation->operands.items[0];
    size_t count = invocation->operands.count > 1 ? invocation->operands.count - 1 : 1;
    const char *const *paths = invocation->operands.count > 1 ? invocation->operands.items + 1
                                                              : (const char *const[]){"-"};
    int *staged = arena_new(invocation->arena, count, sizeof *staged);
    if (flags->set_aside && !check_set_aside(flags->set_aside, store, paths, count, error))
        return EXIT_NOT_DONE;
    for (size_t i = 0; i < count; i++) {
        staged[i] = -1;
        if (!flags->confirmation && !prepare_input(paths[i], &staged[i], error))
            return EXIT_NOT_DONE;
    }

    bool busy = false;
    struct intake intake = {writer_open(store, flags->no_wait ? &busy : NULL, error),
                            flags->set_aside, .reply = invocation->reply};
    if (busy)
        return EXIT_LOCKED;
    bool done = intake.writer != NULL;
    if (done && flags->after && !writer_has(intake.writer, flags->after)) {
        invocation->reply->lacks_earlier = true;
        writer_close(intake.writer);
        return EXIT_DONE;
    }
    for (size_t i = 0; done && i < count; i++)
        done = take_input(&intake, paths[i], staged[i], error);
    if (done && flags->confirmation && !is_confirmed(flags->confirmation))
        done = error_set(error, "the records were not confirmed, so none is stored");
    done = done && writer_commit(intake.writer, error);
    writer_close(intake.writer);
    if (done && !flags->quiet && (intake.known || isatty(STDERR_FILENO)))
        message_note("%ju run%s stored in %s, %ju there already", (uintmax_t)intake.added,
                     plural(intake.added), store, (uintmax_t)intake.known);
    return !done ? EXIT_NOT_DONE : intake.refused ? EXIT_BAD_NEWS : EXIT_DONE;
}

static const struct flag flags[] = {
    {"no-wait", 0, FLAG_SWITCH, offsetof(struct append_flags, no_wait), NULL,
     "exit with status 75 if the store is locked"},
    {"set-aside", 0, FLAG_TEXT, offsetof(struct append_flags, set_aside), "FILE",
     "add refused lines to this file, store the others and exit with status 1; drop a last line "
     "that has no line end"},
    {"quiet", 'q', FLAG_SWITCH, offsetof(struct append_flags, quiet), NULL,
     "do not say how many runs were stored"},
    {0},
};

const struct command append_command = {
    .name = "append",
    .summary = "add records to a store",
    .usage = "FILE [RECORDS.jsonl...]",
    .description = "Adds run records, one JSON object a line, and creates the store if need be. "
                   "Without a file of records it reads standard input. Either all are stored or "
                   "none is. A run whose id is stored already is not stored again.",
    .examples = "pb-store append results.h5 runs.jsonl\n"
                "echo '{\"benchmark\":\"boot\",\"metrics\":{\"wall_time\":1.9}}' | pb-store append "
                "results.h5",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct append_flags),
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = append,
};

static const struct flag commit_flags[] = {
    {"after", 0, FLAG_TEXT, offsetof(struct append_flags, after), "ID",
     "the last record of the commit before"},
    {"confirmation", 0, FLAG_TEXT, offsetof(struct append_flags, confirmation), "DESCRIPTOR",
     "take records as they come, and commit only if this file is not empty at their end"},
    {0},
};

/*
 * `append` for a running campaign, which must learn if the store has lost its earlier runs, and for
 * an import, which may take its records back.
 */
const struct command commit_command = {
    .name = "commit",
    .usage = "FILE",
    .groups = (const struct flag_group[]){{NULL, flags}, {NULL, commit_flags}, {0}},
    .settings_size = sizeof(struct append_flags),
    .least_operands = 1,
    .most_operands = 1,
    .run = append,
};
