#include <unistd.h>

#include "collect/campaign/keys.h"
#include "collect/commands.h"
#include "collect/parse/described/description.h"
#include "store/lib/system/file.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

static const char first_campaign[] = {
#include "data/templates/campaign.yaml.inc"
};

struct init_flags {
    bool schema, format_schema;
};

static int init(const struct invocation *invocation, struct error *error)
{
    const struct init_flags *flags = invocation->settings;
    bool is_schema = flags->schema || flags->format_schema;
    const char *usual = is_schema ? "-" : "campaign.yaml";
    const char *path = invocation->operands.count ? invocation->operands.items[0] : usual;
    struct strbuf text = {0};
    if (flags->schema && flags->format_schema) {
        error_write(error, "give either --schema or --format-schema");
        return EXIT_NOT_DONE;
    }
    if (flags->format_schema) {
        keys_write_schema(format_keys, "permbench format", &text);
    } else if (flags->schema) {
        keys_write_schema(campaign_keys, "permbench campaign", &text);
    } else {
        const char *schema = path_own(invocation->arena, OWN_DATA, "campaign.schema.json", error);
        char *real = schema ? realpath(schema, NULL) : NULL;
        if (real)
            strbuf_format(&text, "# yaml-language-server: $schema=%s\n", real);
        strbuf_add_bytes(&text, first_campaign, sizeof first_campaign);
        free(real);
    }
    bool done = (text_equal(path, "-") || access(path, F_OK) != 0 ||
                 error_set(error, "%s exists already; name another file", path)) &&
                file_replace_or_print(path, &text, error);
    if (done && !is_schema && !text_equal(path, "-"))
        message_note("wrote %s; `pb-collect %s` runs it", path, path);
    strbuf_release(&text);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"schema", 0, FLAG_SWITCH, offsetof(struct init_flags, schema), NULL,
     "print the JSON Schema of campaign files instead"},
    {"format-schema", 0, FLAG_SWITCH, offsetof(struct init_flags, format_schema), NULL,
     "print the JSON Schema of format files instead"},
    {0},
};

const struct command init_command = {
    .name = "init",
    .summary = "write a commented campaign to start from",
    .usage = "[FILE]",
    .description = "Writes campaign.yaml, or the named file, and never replaces one. Its first "
                   "line points editors to the JSON Schema.",
    .examples = "pb-collect init\npb-collect init --schema >campaign.schema.json",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct init_flags),
    .most_operands = 1,
    .run = init,
};
