/*
 * The main thread hands each thread one of several neighbouring blocks. The thread frees it, and
 * then allocates, writes and frees a block of that size each round. An allocator that hands the
 * freed block back keeps the threads writing to one cache line.
 */
#include "workload.h"

enum { WRITES = 32, USUAL_ROUNDS = 200000 };

static struct workload workload;

static void *scribble(void *gift)
{
    free(gift);
    for (long round = 0; round < workload.rounds; round++) {
        volatile char *block = checked(malloc((size_t)workload.size));
        block[0] = 0;
        for (int write = 0; write < WRITES; write++)
            block[0]++;
        free((void *)block);
    }
    return NULL;
}

int main(int count, char **words)
{
    static void *gifts[MOST_THREADS];
    workload = workload_read(count, words, USUAL_ROUNDS);
    for (long i = 0; i < workload.threads; i++)
        gifts[i] = checked(malloc((size_t)workload.size));
    return workload_run(workload, scribble, gifts);
}
