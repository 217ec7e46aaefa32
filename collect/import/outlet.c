#include "collect/import/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "store/lib/system/file.h"

enum { FLUSH_SIZE = 256 * 1024, PIPE_SIZE = 1024 * 1024 };

static bool prints(const struct outlet *outlet)
{
    return text_equal(outlet->store, "-");
}

static void *run_store(void *context)
{
    struct outlet *outlet = context;
    char text[BUFSIZ];
    snprintf(text, sizeof text, "commit%s --confirmation=%d", outlet->quiet ? " --quiet" : "",
             outlet->confirmation);
    outlet->call = (struct call){
        .program = "pb-store", .request = text, .store = outlet->store, .input = &outlet->source};
    outlet->status = call_run(&outlet->call, &outlet->failure);
    /* After a refusal, further writes must neither block nor break the pipe. */
    while (TEMP_FAILURE_RETRY(read(outlet->source, text, sizeof text)) > 0)
        continue;
    return NULL;
}

static bool start_store(struct outlet *outlet, struct error *error)
{
    int ends[2];
    outlet->confirmation = memfd_create("confirmation", 0);
    if (outlet->confirmation < 0)
        return error_system(error, "cannot start pb-store");
    if (pipe2(ends, O_CLOEXEC) != 0) {
        close(outlet->confirmation);
        return error_system(error, "cannot start pb-store");
    }
    outlet->source = ends[0];
    outlet->sink = ends[1];
    /* Fewer turns between the two programs. A smaller pipe works too. */
    fcntl(outlet->sink, F_SETPIPE_SZ, PIPE_SIZE);
    if (pthread_create(&outlet->thread, NULL, run_store, outlet) != 0)
        memory_exhausted();
    return true;
}

static bool open_outlet(struct outlet *outlet, struct error *error)
{
    if (!prints(outlet))
        return start_store(outlet, error);
    outlet->sink = file_temporary(error);
    return outlet->sink >= 0;
}

static bool flush(struct outlet *outlet, struct error *error)
{
    outlet->is_open = outlet->is_open || open_outlet(outlet, error);
    if (!outlet->is_open)
        return false;
    bool done = write_all(outlet->sink, outlet->lines.text, outlet->lines.length);
    strbuf_set_length(&outlet->lines, 0);
    return done || error_system(error, "cannot pass the runs on to %s",
                                prints(outlet) ? "TMPDIR" : "pb-store");
}

bool outlet_flow(struct outlet *outlet, struct error *error)
{
    return outlet->lines.length < FLUSH_SIZE || flush(outlet, error);
}

static void close_outlet(struct outlet *outlet)
{
    if (!outlet->is_open)
        return;
    outlet->is_open = false;
    close(outlet->sink);
    if (prints(outlet))
        return;
    pthread_join(outlet->thread, NULL);
    close(outlet->source);
    close(outlet->confirmation);
}

void outlet_abandon(struct outlet *outlet)
{
    close_outlet(outlet);
    strbuf_set_length(&outlet->lines, 0);
}

bool outlet_commit(struct outlet *outlet, struct error *error)
{
    if (!flush(outlet, error))
        return false;
    if (prints(outlet))
        return (lseek(outlet->sink, 0, SEEK_SET) == 0 &&
                descriptor_copy(outlet->sink, STDOUT_FILENO)) ||
               error_system(error, "cannot write to standard output");
    if (!write_all(outlet->confirmation, "y", 1))
        return error_system(error, "cannot tell pb-store to commit");
    close_outlet(outlet);
    if (outlet->status == EXIT_DONE)
        return true;
    if (outlet->call.reply.refused_line)
        return error_set(error, "the store refuses an imported run: %s",
                         outlet->call.reply.refusal.message);
    *error = outlet->failure;
    return false;
}

void outlet_release(struct outlet *outlet)
{
    close_outlet(outlet);
    strbuf_release(&outlet->lines);
}
