/* Stands between a launcher and one rank, and reports through the rank's standard error. */
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/spawner/hex.h"
#include "collect/spawner/spawn.h"

static bool ok_exit[UINT8_MAX + 1];

static bool obey_item(char *item)
{
    if (*item == RANK_SET)
        return putenv(item + 1) == 0;
    if (*item == RANK_UNSET)
        return unsetenv(item + 1) == 0;
    ok_exit[(uint8_t)strtoul(item + 1, NULL, 10)] = true;
    return true;
}

/* Returns the command's words, or NULL. */
static char **obey_items(char **items)
{
    for (; *items && **items != RANK_WORD; items++)
        if (!obey_item(*items))
            return NULL;
    for (char **word = items; *word; word++)
        *word += **word == RANK_WORD;
    return *items ? items : NULL;
}

/* A binding that the launcher chose by itself stands only if it lies within the CPUs. */
static void narrow_cpus(struct spawn_request *request)
{
    cpu_set_t bound, common;
    if (sched_getaffinity(0, sizeof bound, &bound) != 0)
        return;
    CPU_AND(&common, &request->cpus, &bound);
    if (request->keeps_binding || CPU_EQUAL(&common, &bound))
        request->cpus = common;
}

int rank_main(char **words)
{
    static struct spawn spawn;
    static char line[sizeof RANK_MARK + 2 * sizeof spawn.reply + 1] = RANK_MARK;
    hex_decode(&spawn.request, sizeof spawn.request, words[0]);
    spawn.preloads = strcmp(words[1], "-") == 0 ? "" : words[1];
    spawn.words = obey_items(words + 2);
    if (!spawn.words)
        return 2;
    spawn.program = spawn.words[0];
    spawn.variables = environ;
    if (spawn.request.event_count > EVENT_LIMIT || prctl(PR_SET_PDEATHSIG, SIGNAL_QUIT) != 0)
        return 2;
    if (spawn.request.pinned)
        narrow_cpus(&spawn.request);
    supervise(&spawn);
    int status = spawn.reply.status;
    spawn.reply.excused = WIFEXITED(status) && ok_exit[WEXITSTATUS(status)] && !spawn.reply.stopped;

    size_t length = strlen(RANK_MARK);
    length += hex_encode(line + length, &spawn.reply, sizeof spawn.reply);
    line[length++] = '\n';
    if (write(STDERR_FILENO, line, length) < 0 || spawn.reply.failed_step)
        return 127;
    if (WIFEXITED(status))
        return spawn.reply.excused ? 0 : WEXITSTATUS(status);
    /* The launcher should see the rank's own end. */
    sigset_t all;
    sigfillset(&all);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    raise(WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &all, NULL);
    return 128 + WTERMSIG(status);
}
