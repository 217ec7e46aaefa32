/* The least that timing a program can report: the median of 1000 bare rounds of clone, exec and
 * wait. */
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/stats/order.h"
#include "store/lib/base/clock.h"

enum { ROUNDS = 1000 };

static volatile double started;

static int child_main(void *context)
{
    char **words = context;
    started = clock_seconds();
    execv(words[0], words);
    _exit(127);
}

int main(int count, char **words)
{
    static alignas(64) char stack[64 * 1024];
    static double seconds[ROUNDS];
    for (int round = 0, status; round < ROUNDS; round++) {
        pid_t child = count < 2 ? -1
                                : clone(child_main, stack + sizeof stack,
                                        CLONE_VM | CLONE_VFORK | SIGCHLD, words + 1);
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
            return 1;
        seconds[round] = clock_seconds() - started;
    }
    printf("%.9f\n", order_median(seconds, ROUNDS));
    return 0;
}
