/* Each thread keeps a window of blocks of up to SIZE bytes, and replaces one at random each round.
 */
#include <stdint.h>

#include "workload.h"

enum { WINDOW = 1024, USUAL_ROUNDS = 400000 };

static struct workload workload;

static void *replace_blocks(void *seed)
{
    char *blocks[WINDOW] = {0};
    uint64_t state = (uintptr_t)seed;
    for (long round = 0; round < workload.rounds; round++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        char **block = &blocks[(state >> 54) % WINDOW];
        free(*block);
        *block = checked(malloc(1 + ((state >> 20 & 0xffffff) * (uint64_t)workload.size >> 24)));
        *(volatile char *)*block = 1;
    }
    for (size_t i = 0; i < WINDOW; i++)
        free(blocks[i]);
    return NULL;
}

int main(int count, char **words)
{
    void *seeds[MOST_THREADS];
    workload = workload_read(count, words, USUAL_ROUNDS);
    for (uintptr_t i = 0; i < MOST_THREADS; i++)
        seeds[i] = (void *)i;
    return workload_run(workload, replace_blocks, seeds);
}
