#include <unistd.h>

#include "store/commands.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/hdf5/layout/upkeep.h"
#include "store/lib/record/jsonl.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/transfer/salvage.h"

struct recover_flags {
    const char *output;
    bool spools_only, no_wait;
};

/* Another user's spool may be ours to read and not to remove. */
static void discard_spool(struct arena *arena, const char *store, struct spool *spool)
{
    struct error cause;
    if (spool_remove(spool, &cause) || spool_has_receipt(spool->path, store))
        return;
    message_note("%s; all its runs are in %s, and %s can delete it", cause.message, store,
                 spool_owner(arena, spool->path));
    spool_write_receipt(spool->path, store);
}

static int take_spool(struct arena *arena, const char *store, struct spool *spool, bool wait,
                      struct error *error)
{
    if (spool_has_receipt(spool->path, store) && access(spool->path, W_OK) != 0) {
        discard_spool(arena, store, spool);
        return EXIT_DONE;
    }
    bool busy = false;
    struct intake intake = {.writer = writer_open(store, wait ? NULL : &busy, error),
                            .set_aside = spool_refused_path(arena, store),
                            .origin = spool_suffix(spool->path)};
    struct lines lines;
    lines_from_descriptor(&lines, spool->descriptor, spool->path, RECORD_LINE_LIMIT);
    bool done = intake.writer && intake_lines(&intake, &lines, error) &&
                writer_commit(intake.writer, error);
    lines_close(&lines);
    writer_close(intake.writer);
    if (!done) {
        close(spool->descriptor);
        return busy ? EXIT_LOCKED : EXIT_NOT_DONE;
    }
    if (intake.added)
        message_note("took in %ju run%s that an interrupted campaign had left in %s",
                     (uintmax_t)intake.added, plural(intake.added), spool->path);
    discard_spool(arena, store, spool);
    return intake.refused ? EXIT_BAD_NEWS : EXIT_DONE;
}

/* The spools lie beside `beside`, which differs from `store` only where that one is damaged. */
static int take_spools(struct arena *arena, const char *beside, const char *store, bool wait,
                       struct error *error)
{
    struct strings paths = {0};
    int status = spool_list(arena, beside, &paths, error) ? EXIT_DONE : EXIT_NOT_DONE;
    for (size_t i = 0; i < paths.count && status <= EXIT_BAD_NEWS; i++) {
        struct spool spool;
        bool claimed;
        struct error cause;
        int taken = EXIT_DONE;
        if (!spool_claim(paths.items[i], &spool, &claimed, &cause)) {
            message_warning(
                "%s; any runs in it are left for %s to take in with `pb-store recover %s`",
                cause.message, spool_owner(arena, paths.items[i]), beside);
            taken = EXIT_BAD_NEWS;
        } else if (claimed) {
            taken = take_spool(arena, store, &spool, wait, error);
        }
        status = taken > status ? taken : status;
    }
    return status;
}

static int rescue(struct arena *arena, const char *path, const char *output, struct error *error)
{
    struct error fault = *error;
    struct store *damaged = store_open_damaged(path, error);
    if (!damaged) {
        error_write_after(error, "; nothing can be saved from it");
        return EXIT_NOT_DONE;
    }
    message_warning("%s", fault.message);
    int stem = (int)strlen(path) - (text_ends_with(path, ".h5") ? 3 : 0);
    output = output ? output : arena_format(arena, "%.*s.recovered.h5", stem, path);
    struct intake intake = {0};
    bool lost = false;
    bool done = (access(output, F_OK) != 0 ||
                 error_set(error, "%s exists; remove it, or name another file with -o", output)) &&
                guard_check(output, error) && (intake.writer = writer_open(output, NULL, error)) &&
                salvage_store(damaged, &intake, &lost, error) &&
                writer_commit(intake.writer, error);
    writer_close(intake.writer);
    store_close(damaged);
    if (!done)
        return EXIT_NOT_DONE;
    printf("%ju sound run%s written to %s%s; %s is unchanged\n", (uintmax_t)intake.added,
           plural(intake.added), output, lost ? "" : ", and nothing is gone", path);
    int status = take_spools(arena, path, output, true, error);
    return status == EXIT_DONE && lost ? EXIT_BAD_NEWS : status;
}

static int recover(const struct invocation *invocation, struct error *error)
{
    const struct recover_flags *flags = invocation->settings;
    const char *path = store_operand(invocation);
    if (!flags->spools_only && access(path, F_OK) == 0) {
        upkeep_omit_recovery_advice();
        struct store *store = store_open(path, error);
        bool sound = store && store_verify(store, error);
        store_close(store);
        enum storage storage = upkeep_storage(path);
        /* Such a store is not damaged, and the error has the remedy. */
        if (!sound && storage == STORAGE_UNDECODABLE)
            return EXIT_NOT_DONE;
        if (sound && storage == STORAGE_REPACKED)
            sound = error_set(
                error, "%s was rewritten by a tool such as h5repack, and cannot be added to", path);
        if (!sound)
            return rescue(invocation->arena, path, flags->output, error);
        if (!upkeep_clear_stale_mark(path, error))
            return EXIT_NOT_DONE;
    }
    int status = take_spools(invocation->arena, path, path, !flags->no_wait, error);
    if (flags->spools_only || status > EXIT_BAD_NEWS)
        return status;
    /* Opening it to write also applies a commit that was cut short, for other programs' sake. */
    bool exists = access(path, F_OK) == 0 || error_system(error, "cannot read the store %s", path);
    if (exists && access(path, W_OK) == 0) {
        struct writer *writer = writer_open(path, NULL, error);
        if (!writer)
            message_warning("%s", error->message);
        writer_close(writer);
    }
    if (exists)
        printf("%s is sound\n", path);
    return exists ? status : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"output", 'o', FLAG_TEXT, offsetof(struct recover_flags, output), "FILE",
     "where the sound part of a damaged store goes (default NAME.recovered.h5)"},
    {"spools-only", 0, FLAG_SWITCH, offsetof(struct recover_flags, spools_only), NULL,
     "take in spools without checking the store"},
    {"no-wait", 0, FLAG_SWITCH, offsetof(struct recover_flags, no_wait), NULL,
     "exit with status 75 if the store is locked"},
    {0},
};

const struct command recover_command = {
    .name = "recover",
    .summary = "take in leftover spools, or save what is sound of a damaged store",
    .usage = "[FILE]",
    .description =
        "Takes in the spools that interrupted campaigns left beside the store, and leaves live "
        "ones alone. Records that the store refuses go to FILE.refused.jsonl.\n\n"
        "A store that is damaged, or that h5repack rewrote, is left as it is, and what is sound in "
        "it goes to a new file. The mark of a program that died with the store open for writing is "
        "cleared. The exit status is 1 if anything was refused, unreadable or is gone.",
    .examples = "pb-store recover results.h5\npb-store recover damaged.h5 -o saved.h5",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct recover_flags),
    .most_operands = 1,
    .run = recover,
};
