#include <unistd.h>

#include "report/commands.h"
#include "report/paper/starter.h"
#include "report/spec/report_file.h"
#include "store/lib/system/file.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

struct init_flags {
    const char *output;
    bool schema;
};

static bool add_starter(struct arena *arena, const char *path, struct strbuf *text,
                        struct error *error)
{
    const char *schema = path_own(arena, OWN_DATA, "report.schema.json", error);
    if (schema)
        strbuf_format(text, "# yaml-language-server: $schema=%s\n", path_real(arena, schema));
    struct store *store = store_open(path, error);
    bool done = store && starter_write(arena, store, text, error);
    store_close(store);
    return done;
}

static int init(const struct invocation *invocation, struct error *error)
{
    const struct init_flags *flags = invocation->settings;
    const char *store = invocation->operands.count ? invocation->operands.items[0] : USUAL_STORE;
    const char *usual = flags->schema ? "-" : "report.yaml";
    const char *path = flags->output ? flags->output : usual;
    bool prints = text_equal(path, "-");
    SCOPED(strbuf) text = {0};
    if (!prints && access(path, F_OK) == 0) {
        error_write(error, "%s exists already; name another file with -o", path);
        return EXIT_NOT_DONE;
    }
    if (flags->schema)
        report_file_add_schema(&text);
    else if (!add_starter(invocation->arena, store, &text, error))
        return EXIT_NOT_DONE;
    if (!file_replace_or_print(path, &text, error))
        return EXIT_NOT_DONE;
    if (!prints && !flags->schema)
        message_note("wrote %s; `pb-report make %s %s -o DIR` builds it", path, path, store);
    return EXIT_DONE;
}

static const struct flag flags[] = {
    {"output", 'o', FLAG_TEXT, offsetof(struct init_flags, output), "FILE",
     "the file to write in place of report.yaml, or - to print it"},
    {"schema", 0, FLAG_SWITCH, offsetof(struct init_flags, schema), NULL,
     "print the JSON Schema of report files instead"},
    {0},
};

const struct command report_init_command = {
    .name = "init",
    .summary = "write a report file that suits a store",
    .usage = "[FILE] [-o REPORT.yaml]",
    .description = "Writes report.yaml with the figures, tables and numbers that the store allows, "
                   "for you to edit and for `pb-report make` to build. It never replaces a file.",
    .examples = "pb-report init results.h5\npb-report init results.h5 -o -",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct init_flags),
    .most_operands = 1,
    .run = init,
};
