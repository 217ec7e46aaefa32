#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "collect/spawner/handover.h"
#include "collect/spawner/spawner.h"

static bool receive(void *bytes, size_t size)
{
    return recv(STDIN_FILENO, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static char *take_text(char **texts)
{
    char *text = *texts;
    *texts += strlen(text) + 1;
    return text;
}

static char **take_list(char ***pointers, char **texts, size_t count)
{
    char **list = *pointers;
    for (size_t i = 0; i < count; i++)
        list[i] = take_text(texts);
    list[count] = NULL;
    *pointers += count + 1;
    return list;
}

static bool receive_request(struct spawn *spawn)
{
    static void *buffer;
    static size_t capacity;
    const struct spawn_request *request = &spawn->request;
    /* Blocked in recv, we would also be woken when our last reply is read. */
    poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, -1);
    if (!receive(&spawn->request, sizeof spawn->request))
        return false;
    handover_release(&request->spawner_cpus);
    size_t pointers_size =
        ((size_t)request->word_count + request->variable_count + 2) * sizeof(char *);
    size_t size = pointers_size + request->text_size;
    /* A long command line must not stay in our memory, or it would count for later commands. */
    if (!buffer || size > capacity || size < capacity / 4) {
        if (buffer)
            munmap(buffer, capacity);
        capacity = size * 2;
        buffer = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    char **pointers = buffer, *texts = (char *)buffer + pointers_size;
    if (buffer == MAP_FAILED || !receive(texts, request->text_size))
        return false;
    spawn->program = take_text(&texts);
    spawn->folder = take_text(&texts);
    spawn->input = take_text(&texts);
    spawn->preloads = take_text(&texts);
    spawn->words = take_list(&pointers, &texts, request->word_count);
    spawn->variables = take_list(&pointers, &texts, request->variable_count);
    return true;
}

int main(int count, char **words)
{
    static struct spawn spawn;
    if (!supervise_prepare())
        return 2;
    if (count > 4 && strcmp(words[1], "--rank") == 0)
        return rank_main(words + 2);
    /* In a session of its own it outlives a kill of pb-collect's whole group, and can clean up. */
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGNAL_QUIT) != 0)
        return 2;
    pid_t collector = getppid();
    while (receive_request(&spawn) && supervise(&spawn)) {
        if (spawn.request.kind == SPAWN_TIMED)
            handover_bind(collector, &spawn.reply.collector_cpus);
        send(STDIN_FILENO, &spawn.reply, sizeof spawn.reply, MSG_NOSIGNAL);
        if (spawn.request.kind == SPAWN_HOOK) {
            supervise_leftovers(spawn.request.serial);
            break;
        }
    }
    return 0;
}
