#include "collect/run/programs.h"

#include <sys/stat.h>

#include "collect/campaign/words.h"
#include "store/lib/base/path.h"

#define WRAPPERS                                                                                   \
    " env exec command time taskset numactl nice ionice chrt stdbuf setarch setsid nohup timeout " \
    "sudo perf strace ltrace valgrind "                                                            \
    "mpirun mpiexec oshrun srun xargs flock prlimit if then else do while until ! "
#define SHELLS " sh bash dash zsh ksh "
#define INTERPRETERS                                                                               \
    SHELLS "python pypy perl ruby node nodejs deno bun lua luajit php Rscript julia java tclsh "   \
           "awk gawk guile racket dotnet mono wasmtime "

enum { SCRIPT_DEPTH_LIMIT = 3 };

struct search {
    struct arena *arena;
    const struct scope *scope;
    const struct job *job;
    struct program_words found;
};

/* A version at the end of the name does not count, as in python3.11. */
static bool is_among(struct arena *arena, const char *list, const char *program)
{
    const char *name = path_name(program);
    return strstr(list, arena_format(arena, " %.*s ", (int)strcspn(name, "0123456789."), name));
}

const char *program_word_file(struct arena *arena, const struct program_word *word,
                              const struct scope *scope, const struct job *job)
{
    const char *name = template_fill(word->word, scope, arena),
               *path = path_join(arena, job->cwd, name);
    struct stat facts;
    if (!word->is_script)
        return job_find_program(arena, job, name);
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? path : NULL;
}

static bool add_if_file(struct search *search, struct program_word word)
{
    struct error unknown;
    bool exists = template_check(word.word, search->scope, search->arena, NULL, &unknown) &&
                  program_word_file(search->arena, &word, search->scope, search->job);
    if (exists)
        *list_add(search->arena, &search->found) = word;
    return exists;
}

static void search_command(struct search *search, const struct strings *words, int depth);

/* Roughly: a program that this misses can be named under `depends`. */
static void search_script(struct search *search, const char *script, int depth)
{
    char *rest = arena_text(search->arena, script);
    for (const char *command; depth < SCRIPT_DEPTH_LIMIT && (command = strsep(&rest, ";|&(`\n"));) {
        struct strings words = {0};
        struct error unclosed_quote;
        words_split(search->arena, command, &words, NULL, &unclosed_quote);
        search_command(search, &words, depth + 1);
    }
}

static void search_command(struct search *search, const struct strings *words, int depth)
{
    const char *interpreter = NULL;
    bool wrapped = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        struct program_word candidate = {word, depth ? SIZE_MAX : i, interpreter != NULL};
        if (interpreter && is_among(search->arena, SHELLS, interpreter) && *word == '-' &&
            text_ends_with(word, "c") && i + 1 < words->count) {
            search_script(search, words->items[i + 1], depth);
            return;
        }
        if (interpreter && (text_equal(word, "-c") || text_equal(word, "-m") ||
                            text_equal(word, "-e") || *word == '>'))
            return;
        if (*word == '-' || (!interpreter && strchr(word, '=') && (wrapped || depth)))
            continue;
        bool added = add_if_file(search, candidate);
        if (!added && !depth && i == 0)
            *list_add(search->arena, &search->found) = candidate;
        const char *name = added ? template_fill(word, search->scope, search->arena) : word;
        if (!interpreter && is_among(search->arena, WRAPPERS, name))
            wrapped = true;
        else if (!interpreter && is_among(search->arena, INTERPRETERS, name))
            interpreter = name;
        else if (added || (!wrapped && !interpreter))
            return;
    }
}

struct program_words programs_in(struct arena *arena, const struct strings *unfilled,
                                 const struct scope *scope, const struct job *job)
{
    struct search search = {arena, scope, job};
    search_command(&search, unfilled, 0);
    return search.found;
}
