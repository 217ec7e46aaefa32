#include "report/commands.h"
#include "report/paper/paper.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

struct make_flags {
    const char *folder;
};

static void guard_inputs(const struct report_entries *entries)
{
    FOR_EACH (entry, entries) {
        const char *const inputs[] = {entry->spec.order, entry->spec.baseline.policy_file};
        for (size_t i = 0; i < COUNT_OF(inputs); i++)
            if (inputs[i])
                guard_input(inputs[i]);
    }
}

/* A name may serve only one of the entries, such as the one that derives its metric. */
static void warn_of_unknown_names(struct paper *paper, const struct report_entries *entries)
{
    struct specification all = {0};
    FOR_EACH (entry, entries) {
        strings_add_all(paper->arena, &all.scope.derive, &entry->spec.scope.derive);
        FOR_EACH (name, &entry->spec.naming.names)
            pairs_set(paper->arena, &all.naming.names, name->name, name->value);
        FOR_EACH (order, &entry->spec.naming.orders)
            *list_add(paper->arena, &all.naming.orders) = *order;
    }
    warn_of_idle_naming(paper->arena, paper->store, &all);
}

static bool make_entries(struct paper *paper, const struct report_entries *entries,
                         struct error *error)
{
    FOR_EACH (entry, entries)
        if (!paper_add(paper, entry, error))
            return false;
    warn_of_unknown_names(paper, entries);
    store_unlock(paper->store);
    return paper_finish(paper, error);
}

static bool write_files(const struct paper *paper, const char *folder, struct error *error)
{
    struct new_files files = {0};
    size_t changed;
    FOR_EACH (file, &paper->files)
        *list_add(paper->arena, &files) = (struct new_file){
            .path = path_join(paper->arena, folder, file->name), .contents = &file->contents};
    if (!folder_make(folder, error) || !files_update(&files, &changed, error))
        return false;
    FOR_EACH (warning, &paper->warnings)
        message_warning("%s: %s", strings_some(paper->arena, &warning->entries), warning->text);
    message_note("wrote %zu file%s to %s; %zu %s unchanged", changed, plural(changed), folder,
                 files.count - changed, files.count - changed == 1 ? "is" : "are");
    return true;
}

static int make(const struct invocation *invocation, struct error *error)
{
    const struct make_flags *flags = invocation->settings;
    const struct strings *operands = &invocation->operands;
    const char *path = operands->count > 1 ? operands->items[1] : USUAL_STORE;
    struct report_entries entries = {0};
    guard_input(operands->items[0]);
    if (!report_file_read(invocation->arena, operands->items[0], &entries, error))
        return EXIT_NOT_DONE;
    guard_inputs(&entries);
    spool_warn(path);
    struct paper paper = {.arena = invocation->arena, .store = store_open(path, error)};
    bool done = paper.store && make_entries(&paper, &entries, error) &&
                write_files(&paper, flags->folder, error);
    paper_release(&paper);
    store_close(paper.store);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"output", 'o', FLAG_TEXT, offsetof(struct make_flags, folder), "DIR", "the folder to write to",
     "report"},
    {0},
};

const struct command make_command = {
    .name = "make",
    .summary = "build every figure, table and number of a paper from one report file",
    .usage = "REPORT.yaml [FILE] -o DIR",
    .description =
        "A report file lists figures, tables and numbers. The keys of an entry are the long flags "
        "of plot, summary and compare, and such a key at the top of the file is a default for all "
        "entries. `pb-report init` writes one to start from.\n\n"
        "Each figure and table gets a CSV of its values. The numbers go to numbers.tex, as macros, "
        "and to numbers.json. The same store gives the same bytes, and a file that would not "
        "change is left alone. After an error nothing is written.",
    .examples = "pb-report make report.yaml results.h5 -o paper/generated",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct make_flags),
    .least_operands = 1,
    .most_operands = 2,
    .run = make,
};
