/* The script that each task of the array runs. shard_files.h describes its files. */
#include "collect/client/call.h"
#include "collect/cluster/shard_files.h"
#include "collect/cluster/slurm.h"
#include "store/lib/system/file.h"
#include "store/lib/system/path.h"

static bool keep_line(void *text, const struct lines *lines, struct error *error)
{
    (void)error;
    strbuf_format(text, "%s\n", lines->text);
    return true;
}

static bool write_tally(const struct request *request, const char *folder, struct error *error)
{
    struct arena *arena = request->invocation->arena;
    SCOPED(strbuf) text = {0};
    struct call tally = {"pb-store", "tally", call_filters(arena, request->campaign, NULL),
                         request->flags.store, .taker = {keep_line, &text}};
    return call_run(&tally, error) == EXIT_DONE &&
           file_replace(path_join(arena, folder, "counted"), strbuf_text(&text), text.length,
                        error);
}

/* The user's own words, with flags after them that override or add. */
static void add_command(const struct request *request, size_t shards, struct strbuf *script)
{
    const struct strings *words = &request->invocation->words;
    bool added = false;
    for (size_t i = 1; i <= words->count; i++) {
        const char *word = i < words->count ? words->items[i] : NULL;
        if (!added && (!word || text_equal(word, "--"))) {
            strbuf_format(script,
                          " --store=- --quiet --any-host --no-setup --counted \"$folder/counted\" "
                          "--made \"$scratch/made\" --shard \"$shard/%zu\"",
                          shards);
            if (request->campaign->text)
                strbuf_add(script, " --campaign-copy \"$scratch/campaign\"");
            added = true;
        }
        if (!word || (!added && (TEXT_IS_ONE_OF(word, "--slurm", "--fresh", "--detach") ||
                                 text_after(word, "--slurm=") || text_after(word, "--junit="))))
            continue;
        if (!added && text_equal(word, "--junit")) {
            i++;
            continue;
        }
        strbuf_add_char(script, ' ');
        strbuf_add_shell_word(script, word);
    }
}

const char *slurm_write_script(const struct request *request, const char *folder, size_t shards,
                               struct error *error)
{
    struct arena *arena = request->invocation->arena;
    const char *own = path_own(arena, OWN_PROGRAMS, "pb-collect", error),
               *path = path_join(arena, folder, "shard.sh");
    SCOPED(strbuf) script = {0};
    if (!own || !write_tally(request, folder, error))
        return NULL;
    strbuf_add(&script, "#!/bin/sh\nprograms=");
    strbuf_add_shell_word(&script, path_folder(arena, own));
    strbuf_add(&script, "\nfolder=");
    strbuf_add_shell_word(&script, folder);
    strbuf_add(&script, "\n# The paths in the command start where it was typed.\ncd ");
    strbuf_add_shell_word(&script, path_real(arena, "."));
    strbuf_add(&script,
               "\nshard=$SLURM_ARRAY_TASK_ID\n"
               "rm -f \"$folder/$shard.ended\"\n"
               "scratch=\n"
               "trap 'rm -rf \"$scratch\"; : >\"$folder/$shard.ended\"' EXIT\n"
               "trap : TERM\n"
               "exec >\"$folder/$shard.$(date +%s)-$$.jsonl\"\n"
               "# A sign of life, where the filesystem has locks.\n"
               "flock -w 5 1 2>/dev/null\n"
               "scratch=$(mktemp -d) || exit 2\n"
               "tail -n +3 \"$folder/" SUBMISSION_FILE "\" >\"$scratch/campaign\" || exit 2\n"
               "# A shard that was requeued counts what it had finished.\n"
               "for earlier in \"$folder/$shard\".*.jsonl; do\n"
               "    [ ! -s \"$earlier\" ] || \"$programs/pb-store\" append -q --set-aside "
               "/dev/null \"$scratch/own.h5\" \"$earlier\"\n"
               "done\n"
               "\"$programs/pb-store\" tally \"$scratch/own.h5\" >\"$scratch/made\" || exit 2\n"
               "\"$programs/pb-collect\"");
    add_command(request, shards, &script);
    strbuf_add(&script, "\n");
    return file_replace(path, script.text, script.length, error) ? path : NULL;
}
