/* What the demo's workloads share: PROGRAM THREADS SIZE [ROUNDS], timed by themselves. */
#ifndef PB_WORKLOAD_H
#define PB_WORKLOAD_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_THREADS = 256 };

struct workload {
    long threads, size, rounds;
};

static inline void *checked(void *block)
{
    if (!block) {
        perror("malloc");
        exit(1);
    }
    return block;
}

static inline struct workload workload_read(int count, char **words, long usual_rounds)
{
    struct workload workload = {count > 2 ? strtol(words[1], NULL, 10) : 0,
                                count > 2 ? strtol(words[2], NULL, 10) : 0,
                                count > 3 ? strtol(words[3], NULL, 10) : usual_rounds};
    if (workload.threads < 1 || workload.threads > MOST_THREADS || workload.size < 1 ||
        workload.rounds < 1) {
        fprintf(stderr, "usage: %s THREADS SIZE [ROUNDS]\n", words[0]);
        exit(2);
    }
    return workload;
}

/* Gives each thread its own argument, and prints the rounds a second that all made together. */
static inline int workload_run(struct workload workload, void *(*work)(void *), void **arguments)
{
    pthread_t threads[MOST_THREADS];
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < workload.threads; i++)
        if (pthread_create(&threads[i], NULL, work, arguments[i]) != 0)
            return 1;
    for (long i = 0; i < workload.threads; i++)
        pthread_join(threads[i], NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds =
        (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
    return printf("Throughput = %.0f per second\n",
                  (double)(workload.rounds * workload.threads) / seconds) < 0;
}

#endif
