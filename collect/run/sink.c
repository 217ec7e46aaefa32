#include "collect/run/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "collect/run/sibling.h"
#include "store/lib/base/file.h"
#include "store/lib/base/message.h"
#include "store/lib/base/path.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/record/spool.h"

#define COMMIT_PAUSE 2.0
/* Commits that are slow, as on a network filesystem, take at most this share of a campaign. */
#define COMMIT_SHARE 0.1

struct sink {
    const char *store; /* NULL for standard output */
    struct spool spool;
    off_t committed, written;
    double due;
    bool complained, refused;
    struct strbuf line;
};

/* Runs pb-store. Returns its exit status, with its complaint in the error. */
static int call_store(const struct sink *sink, const char *words, bool wait, int input,
                      struct error *error)
{
    struct arena arena = {0};
    struct child child = {.own_group = !wait,
                          .in = {input < 0 ? STREAM_DISCARD : STREAM_DESCRIPTOR, input},
                          .out = {STREAM_DISCARD}};
    struct strings arguments = {0};
    text_split(&arena, words, ' ', &arguments);
    if (input >= 0)
        strings_add(
            &arena, &arguments,
            arena_format(&arena, "--set-aside=%s", spool_refused_path(&arena, sink->store)));
    if (!wait)
        strings_add(&arena, &arguments, "--no-wait");
    strings_add(&arena, &arguments, "--");
    strings_add(&arena, &arguments, sink->store);
    int status = sibling_run(&arena, "pb-store", &arguments, &child, NULL, error);
    arena_release(&arena);
    return status;
}

struct sink *sink_open(struct arena *arena, const char *store, struct error *error)
{
    struct sink *sink = arena_new(arena, 1, sizeof *sink);
    if (text_equal(store, "-"))
        return sink;
    sink->store = store;
    sink->due = clock_seconds() + COMMIT_PAUSE;
    if (!sink_check(arena, store, error) || !spool_create(arena, store, &sink->spool, error))
        return NULL;
    return sink;
}

bool sink_check(struct arena *arena, const char *store, struct error *error)
{
    if (text_equal(store, "-"))
        return true;
    if (!*store)
        return error_set(error, "the store has an empty name; give one such as results.h5");
    if ((access(store, W_OK) != 0 && errno != ENOENT) ||
        access(path_folder(arena, store), W_OK | X_OK) != 0) {
        error_write_system(error, "cannot write the store %s", store);
        return error_append(error, "; name another with -s");
    }
    return true;
}

bool sink_recover(struct arena *arena, const char *store, struct error *error)
{
    struct strings spools = {0};
    bool has_leftover = false;
    if (!text_equal(store, "-") && !spool_list(arena, store, &spools, error))
        return false;
    for (size_t i = 0; i < spools.count; i++)
        has_leftover |= !spool_is_live(spools.items[i]);
    return !has_leftover || call_store(&(struct sink){store}, "recover --spools-only", true, -1,
                                       error) <= EXIT_BAD_NEWS;
}

static bool write_line(struct sink *sink, struct error *error)
{
    bool done = write_all(sink->store ? sink->spool.descriptor : STDOUT_FILENO, sink->line.text,
                          sink->line.length);
    sink->written += done ? (off_t)sink->line.length : 0;
    strbuf_set_length(&sink->line, 0);
    return done || error_system(error, "cannot write to %s",
                                sink->store ? sink->spool.path : "standard output");
}

bool sink_add_run(struct sink *sink, const struct run *run, struct error *error)
{
    run_write(run, &sink->line);
    return write_line(sink, error);
}

bool sink_add_amendment(struct sink *sink, const struct amendment *amendment, struct error *error)
{
    amendment_write(amendment, &sink->line);
    return write_line(sink, error);
}

bool sink_add_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    batch_write(batch, &sink->line);
    return write_line(sink, error);
}

static int commit(struct sink *sink, bool wait, struct error *error)
{
    if (!sink->store || sink->committed == sink->written)
        return EXIT_DONE;
    int input = open(sink->spool.path, O_RDONLY | O_CLOEXEC), status = EXIT_NOT_DONE;
    if (input >= 0 && lseek(input, sink->committed, SEEK_SET) >= 0)
        status = call_store(sink, "append --quiet", wait, input, error);
    else
        error_write_system(error, "cannot read %s", sink->spool.path);
    if (input >= 0)
        close(input);
    sink->refused |= status == EXIT_BAD_NEWS;
    /* What the store has taken need not be kept twice, in a campaign of weeks. */
    if (status <= EXIT_BAD_NEWS)
        sink->committed = sink->written =
            ftruncate(sink->spool.descriptor, 0) == 0 ? 0 : sink->written;
    else
        fdatasync(sink->spool.descriptor);
    return status;
}

bool sink_commit_first(struct sink *sink, struct error *error)
{
    if (commit(sink, false, error) != EXIT_NOT_DONE) {
        sink->due = sink->written ? 0 : clock_seconds() + COMMIT_PAUSE;
        return true;
    }
    sink->committed = sink->written;
    return false;
}

bool sink_is_due(const struct sink *sink)
{
    return sink->store && sink->committed < sink->written && clock_seconds() >= sink->due;
}

void sink_commit_if_due(struct sink *sink)
{
    struct error error;
    if (!sink_is_due(sink))
        return;
    double began = clock_seconds();
    bool failed = commit(sink, false, &error) > EXIT_BAD_NEWS;
    if (failed && !sink->complained)
        message_warning("%s; the campaign goes on, and its runs wait in the spool %s",
                        error.message, sink->spool.path);
    sink->complained = failed;
    sink->due =
        clock_seconds() + fmax(COMMIT_PAUSE, failed ? 0 : (clock_seconds() - began) / COMMIT_SHARE);
}

bool sink_commit(struct sink *sink, struct error *error)
{
    return commit(sink, true, error) <= EXIT_BAD_NEWS;
}

bool sink_close(struct sink *sink, bool wait, struct error *error)
{
    strbuf_release(&sink->line);
    if (!sink->store)
        return true;
    int status = commit(sink, wait, error);
    if (status <= EXIT_BAD_NEWS)
        return spool_remove(&sink->spool, error) &&
               (!sink->refused ||
                error_set(error, "%s refused some runs, which are kept in %s.refused.jsonl",
                          sink->store, sink->store));
    error_write_after(
        error, "; the runs are safe in the spool %s, and `pb-store recover %s` takes them in",
        sink->spool.path, sink->store);
    if (status != EXIT_NOT_DONE)
        message_note("%s", error->message);
    return spool_leave(&sink->spool, error) && status != EXIT_NOT_DONE;
}
