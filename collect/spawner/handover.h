/*
 * Between two timed runs, pb-collect and its spawner take turns. Each has the other wake on its own
 * CPU, which is about to fall idle, since waking an idle one takes longer than the turn itself.
 * Whoever wakes frees itself first of all, so no command inherits the bond, and no timed span has
 * it.
 */
#ifndef PB_SPAWNER_HANDOVER_H
#define PB_SPAWNER_HANDOVER_H

#include <sched.h>
#include <sys/types.h>

/* Before the message. `cpus` gets those that the receiver had, or none if it is not bound. */
static inline void handover_bind(pid_t receiver, cpu_set_t *cpus)
{
    cpu_set_t here;
    int cpu = sched_getcpu();
    CPU_ZERO(&here);
    if (cpu >= 0 && cpu < CPU_SETSIZE)
        CPU_SET(cpu, &here);
    if (sched_getaffinity(receiver, sizeof *cpus, cpus) != 0 ||
        sched_setaffinity(receiver, sizeof here, &here) != 0)
        CPU_ZERO(cpus);
}

/* After the message, which carries those CPUs. */
static inline void handover_release(const cpu_set_t *cpus)
{
    if (CPU_COUNT(cpus))
        sched_setaffinity(0, sizeof *cpus, cpus);
}

#endif
