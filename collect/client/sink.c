#include "collect/client/sink.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

#include "collect/client/backlog.h"
#include "collect/client/call.h"
#include "collect/client/store_file.h"
#include "collect/process/interrupt.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/file.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

#define COMMIT_PAUSE 2.0
/* Seeing that the store and the spool are in place costs 2% of a no-op, so such runs share a look.
 */
#define LOOK_PAUSE 0.005
/* Commits that are slow, as on a network filesystem, take at most this share of a campaign. */
#define COMMIT_SHARE 0.1

/* A commit is repeated if the store was moved in the middle of it, or overwritten before. */
enum { COMMIT_ATTEMPTS = 3 };

struct sink {
    bool has_store; /* else it is standard output */
    struct backlog backlog;
    double due, next_look;
    bool complained;
    const char *refused_path; /* once the store has refused something */
    struct arena *arena;
    struct strbuf line;
    /* The ids of the last record that was added, and of the last that the store is known to have.
     */
    struct strbuf last_added, last_stored;
};

struct sink *sink_open(struct arena *arena, const char *store, struct error *error)
{
    struct sink *sink = arena_new(arena, 1, sizeof *sink);
    if (text_equal(store, "-"))
        return sink;
    *sink = (struct sink){.has_store = true, .due = clock_seconds() + COMMIT_PAUSE, .arena = arena};
    if (!sink_check(arena, store, error) || !backlog_open(&sink->backlog, arena, store, error))
        return NULL;
    store_file_attach(arena, store);
    return sink;
}

bool sink_check(struct arena *arena, const char *store, struct error *error)
{
    if (text_equal(store, "-"))
        return true;
    if (!*store)
        return error_set(error, "the store has an empty name; give one such as results.h5");
    if ((access(store, W_OK) != 0 && errno != ENOENT) ||
        access(path_folder(arena, path_follow(arena, store)), W_OK | X_OK) != 0) {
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
    struct call recover = {"pb-store", "recover --spools-only", .store = store};
    return !has_leftover || call_run(&recover, error) <= EXIT_BAD_NEWS;
}

static bool look_after_files(struct sink *sink, struct error *error)
{
    double now = clock_seconds();
    if (now < sink->next_look)
        return true;
    sink->next_look = now + LOOK_PAUSE;
    /* If this fails, the next commit tries again and reports it. */
    struct error ignored;
    store_file_follow(&ignored);
    return backlog_mend_spool(&sink->backlog, store_file_name(), error);
}

static bool write_line(struct sink *sink, struct error *error)
{
    bool done;
    if (sink->has_store) {
        done = backlog_add(&sink->backlog, sink->line.text, sink->line.length, error) &&
               look_after_files(sink, error);
    } else {
        done = write_all(STDOUT_FILENO, sink->line.text, sink->line.length) ||
               error_system(error, "cannot write to standard output");
    }
    strbuf_set_length(&sink->line, 0);
    return done;
}

/* A reader that has had enough stops the batch as SIGPIPE would. */
static bool fail_to_print(struct error *error)
{
    error_write_system(error, "cannot write to standard output");
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) == 1)
        interrupt_by_closed_output();
    return false;
}

static void note_added(struct sink *sink, const char *id)
{
    strbuf_set_length(&sink->last_added, 0);
    strbuf_add(&sink->last_added, id);
}

bool sink_add_run(struct sink *sink, const struct run *run, struct error *error)
{
    if (!sink->has_store)
        return run_print(run, STDOUT_FILENO, &sink->line) || fail_to_print(error);
    run_write_compact(run, &sink->line);
    bool done = write_line(sink, error);
    note_added(sink, done ? run->id : "");
    return done;
}

bool sink_add_amendment(struct sink *sink, const struct amendment *amendment, struct error *error)
{
    amendment_write(amendment, &sink->line);
    return write_line(sink, error);
}

bool sink_add_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    batch_write(batch, &sink->line);
    bool done = write_line(sink, error);
    note_added(sink, done ? batch->id : "");
    return done;
}

/* Returns pb-store's exit status, with its complaint in the error. */
static int send_backlog(struct sink *sink, bool wait, bool *lacks_earlier, struct error *error)
{
    int input = backlog_read(&sink->backlog, error);
    if (input < 0)
        return EXIT_NOT_DONE;
    struct arena arena = {0};
    struct call call = {"pb-store", "commit --quiet --set-aside", .store = store_file_name(),
                        .input = &input, .uninterruptible = !wait};
    strings_add(&arena, &call.arguments, spool_refused_path(&arena, call.store));
    if (!wait)
        strings_add(&arena, &call.arguments, "--no-wait");
    if (sink->last_stored.length)
        strings_add(&arena, &call.arguments,
                    arena_format(&arena, "--after=%s", sink->last_stored.text));
    int status = call_run(&call, error);
    *lacks_earlier = call.reply.lacks_earlier;
    arena_release(&arena);
    return status;
}

static int try_commit(struct sink *sink, bool wait, struct error *error)
{
    if (!store_file_follow(error))
        return EXIT_NOT_DONE;
    /* With nothing to commit, we only ask whether our runs are still there, and wait for no lock.
     */
    bool is_waiting = backlog_is_waiting(&sink->backlog), was_touched = store_file_was_touched();
    if (!is_waiting && !was_touched)
        return EXIT_DONE;
    bool lacks_earlier = false;
    int status = send_backlog(sink, wait && is_waiting, &lacks_earlier, error);
    if (lacks_earlier) {
        strbuf_set_length(&sink->last_stored, 0);
        message_warning(
            "%s was overwritten or emptied during the campaign, and what it held before is gone; "
            "%s of this campaign are stored in it again",
            store_file_name(),
            backlog_rewind(&sink->backlog) ? "all runs" : "only the latest runs");
        return EXIT_DONE;
    }
    /* What cannot be opened any more may have lost our runs, so the spool gets them all. */
    if (status == EXIT_NOT_DONE && was_touched)
        backlog_rewind(&sink->backlog);
    if (status == EXIT_BAD_NEWS)
        sink->refused_path = spool_refused_path(sink->arena, store_file_name());
    if (status > EXIT_BAD_NEWS)
        return backlog_is_waiting(&sink->backlog) ? status : EXIT_DONE;
    if (!store_file_confirm())
        return status;
    backlog_settle(&sink->backlog);
    if (is_waiting && status == EXIT_DONE && sink->last_added.length) {
        strbuf_set_length(&sink->last_stored, 0);
        strbuf_add(&sink->last_stored, sink->last_added.text);
    }
    return status;
}

static int commit(struct sink *sink, bool wait, struct error *error)
{
    if (!sink->has_store)
        return EXIT_DONE;
    for (int attempt = 0; attempt < COMMIT_ATTEMPTS; attempt++) {
        int status = try_commit(sink, wait, error);
        if (status > EXIT_BAD_NEWS || !backlog_is_waiting(&sink->backlog))
            return status;
    }
    error_write(error, "something keeps moving the store %s", store_file_name());
    return EXIT_NOT_DONE;
}

/* Says why the runs are not in the store, and where they are, once until a commit succeeds. */
static void complain(struct sink *sink, const char *cause)
{
    struct error fault;
    bool secured = backlog_secure(&sink->backlog, store_file_name(), &fault);
    if (secured && !sink->complained)
        message_warning("%s; the campaign goes on, and its runs wait in the spool %s", cause,
                        sink->backlog.spool.path);
    else if (!sink->complained)
        message_warning("%s; and %s", cause, fault.message);
    sink->complained = true;
}

bool sink_commit_first(struct sink *sink, struct error *error)
{
    int status = commit(sink, false, error);
    if (status == EXIT_NOT_DONE) {
        backlog_settle(&sink->backlog);
        return false;
    }
    sink->due = status > EXIT_BAD_NEWS ? 0 : clock_seconds() + COMMIT_PAUSE;
    return true;
}

bool sink_is_due(const struct sink *sink)
{
    return sink->has_store && backlog_is_waiting(&sink->backlog) && clock_seconds() >= sink->due;
}

void sink_commit_if_due(struct sink *sink)
{
    struct error error;
    if (!sink_is_due(sink))
        return;
    double began = clock_seconds();
    bool failed = commit(sink, false, &error) > EXIT_BAD_NEWS;
    if (failed)
        complain(sink, error.message);
    sink->complained = failed;
    sink->due =
        clock_seconds() + fmax(COMMIT_PAUSE, failed ? 0 : (clock_seconds() - began) / COMMIT_SHARE);
}

bool sink_commit(struct sink *sink, struct error *error)
{
    return commit(sink, true, error) <= EXIT_BAD_NEWS;
}

/* Adds to the error where the runs are. False if they may be lost. */
static bool leave_runs(struct sink *sink, struct error *error)
{
    struct error fault;
    if (!backlog_leave(&sink->backlog, store_file_name(), &fault))
        return error_append(error, "; the runs since the last commit may be lost: %s",
                            fault.message);
    const char *spool = sink->backlog.spool.path;
    if (sink->backlog.is_astray)
        error_write_after(error, "; the runs are in %s, and `pb-store append %s %s` takes them in",
                          spool, store_file_name(), spool);
    else
        error_write_after(
            error, "; the runs are safe in the spool %s, and `pb-store recover %s` takes them in",
            spool, store_file_name());
    return true;
}

bool sink_close(struct sink *sink, bool wait, struct error *error)
{
    struct error cause = {""};
    int status = commit(sink, wait, &cause);
    strbuf_release(&sink->line);
    strbuf_release(&sink->last_added);
    strbuf_release(&sink->last_stored);
    if (!sink->has_store)
        return true;
    if (status <= EXIT_BAD_NEWS) {
        if (!backlog_remove(&sink->backlog, store_file_name(), error))
            return false;
        return !sink->refused_path || error_set(error, "%s refused some runs, which are kept in %s",
                                                store_file_name(), sink->refused_path);
    }
    if (!leave_runs(sink, &cause) || status == EXIT_NOT_DONE)
        return error_set(error, "%s", cause.message);
    message_note("%s", cause.message);
    return true;
}
