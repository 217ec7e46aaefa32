#include "collect/cluster/queue.h"

#include <ctype.h>
#include <unistd.h>

#include "store/lib/system/child.h"

/* Users set such variables for their own listings, and they would hide our job or stall us. */
static const struct strings hiding = {
    .items = (const char *[]){"SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS="}, .count = 3};
static const struct strings stalling = {.items = (const char *[]){"SBATCH_WAIT="}, .count = 1};

static struct strings environment_without(struct arena *arena, const struct strings *prefixes)
{
    struct strings kept = {0};
    for (char **variable = environ; *variable; variable++) {
        bool is_wanted = true;
        FOR_EACH (prefix, prefixes)
            is_wanted = is_wanted && !text_after(*variable, *prefix);
        if (is_wanted)
            strings_add(arena, &kept, *variable);
    }
    return kept;
}

/* Returns the lines that it printed, or fails with its complaint. */
static bool ask(struct arena *arena, const struct strings *words, const struct strings *unwanted,
                struct strings *lines, struct error *error)
{
    struct child child = {.words = *words,
                          .environment = environment_without(arena, unwanted).items,
                          .own_group = true,
                          .in = {STREAM_DISCARD}};
    SCOPED(strbuf) out = {0}, err = {0};
    if (!child_run(&child, NULL, &out, &err, error))
        return false;
    text_split(arena, strbuf_text(&out), '\n', lines);
    const char *complaint = text_trim(strbuf_finish(&err, arena));
    if (child.status && !*complaint)
        return error_set(error, "%s ended with status %d", words->items[0], child.status);
    return !child.status || error_set(error, "%s", complaint);
}

/* Adds the flag for the job's cluster, if it has one, and returns its id. */
static const char *address(struct arena *arena, const char *job, struct strings *words)
{
    size_t length = strcspn(job, ";");
    if (job[length])
        strings_add_format(arena, words, "--clusters=%s", job + length + 1);
    return arena_bytes(arena, job, length);
}

const char *queue_submit(struct arena *arena, const struct strings *arguments, struct error *error)
{
    struct strings words = STRINGS("sbatch", "--parsable"), lines = {0};
    strings_add_all(arena, &words, arguments);
    if (!ask(arena, &words, &stalling, &lines, error)) {
        error_write_before(error, "Slurm refused the submission: ");
        return NULL;
    }
    /* A site's wrapper may print a greeting first. */
    FOR_EACH (line, &lines) {
        const char *text = text_trim(arena_text(arena, *line));
        size_t digits = strspn(text, "0123456789");
        if (digits && (!text[digits] || text[digits] == ';'))
            return text;
    }
    error_write(error, "sbatch printed no job's id, but \"%.300s\"",
                strings_join(arena, &lines, " "));
    return NULL;
}

bool queue_count(const char *job, size_t *count, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings words = STRINGS("squeue", "--noheader", "--array", "--format=%i"), lines = {0};
    const char *id = address(&arena, job, &words);
    strings_add_format(&arena, &words, "--jobs=%s", id);
    *count = 0;
    /* The controller forgets a job some minutes after its end. */
    if (!ask(&arena, &words, &hiding, &lines, error))
        return strstr(error->message, "Invalid job id") != NULL;
    /* With --clusters there is a line "CLUSTER: NAME" as well. */
    FOR_EACH (line, &lines)
        *count += isdigit((unsigned char)(*line)[strspn(*line, " ")]) != 0;
    return true;
}

bool queue_cancel(const char *job, struct error *error)
{
    SCOPED(arena) arena = {0};
    struct strings words = STRINGS("scancel"), lines = {0};
    const char *id = address(&arena, job, &words);
    strings_add(&arena, &words, id);
    return ask(&arena, &words, &hiding, &lines, error);
}
