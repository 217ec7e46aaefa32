/* The JSON Schema of report files, made from the flags that their entries take. */
#include "report/spec/report_file.h"
#include "store/lib/cli/flags.h"
#include "store/lib/notation/json.h"

static const char *types_of(const struct flag *flag)
{
    if (flag->type == FLAG_SWITCH)
        return "\"boolean\"";
    if (flag->type == FLAG_LIST || flag->type == FLAG_REPEATED)
        return "\"array\",\"object\",\"string\",\"number\"";
    return "\"string\",\"number\"";
}

/* Those that `seen` lacks. */
static void add_flags(struct strbuf *out, const struct command *section, struct names *seen)
{
    SCOPED(arena) arena = {0};
    FOR_FLAGS (group, flag, section) {
        struct strings choices = {0};
        if (!names_insert(seen, flag->name))
            continue;
        strbuf_format(out, "%s\n  \"%s\":{", seen->count > 1 ? "," : "", flag->name);
        json_add_text_member(out, "description", flag->help);
        strbuf_format(out, ",\"type\":[%s,\"null\"]", types_of(flag));
        if (flag->choices && flag->type == FLAG_TEXT) {
            text_split(&arena, flag->choices, '|', &choices);
            strbuf_format(out, ",\"enum\":[\"%s\",null]", strings_join(&arena, &choices, "\",\""));
        }
        strbuf_add_char(out, '}');
    }
}

#define MAP "\"type\":[\"object\",\"null\"]"
#define ONLY_THESE MAP ",\"additionalProperties\":false,\"properties\":{"

void report_file_add_schema(struct strbuf *out)
{
    SCOPED(names) defaults = {0};
    strbuf_add(out, "{\"$schema\":\"http://json-schema.org/draft-07/schema#\","
                    "\"title\":\"permbench report file\",\n" ONLY_THESE);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        add_flags(out, &report_sections[kind], &defaults);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        const struct command *section = &report_sections[kind];
        SCOPED(names) own = {0};
        strbuf_format(out, ",\n\"%s\":{", section->name);
        json_add_text_member(out, "description", section->summary);
        strbuf_add(out, "," MAP ",\"additionalProperties\":{" ONLY_THESE);
        add_flags(out, section, &own);
        strbuf_add(out, "}}}");
    }
    strbuf_add(out, "}}\n");
}
