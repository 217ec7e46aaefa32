#include "report/spec/report_file.h"

#include <unistd.h>

#include "report/spec/flags.h"
#include "store/lib/base/utf8.h"
#include "store/lib/cli/flags.h"
#include "store/lib/system/lines.h"
#include "store/lib/system/path.h"
#include "store/lib/yaml/document.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NOT_IN_FILE_NAMES "/\\%#{}~^$&\""

struct entry_flags {
    struct spec_flags spec;
    struct number_layout number;
};

#define AT(member) offsetof(struct entry_flags, number.member)

static const struct flag number_flags[] = {
    {"statistic", 0, FLAG_TEXT, AT(statistic), "NAME",
     "which value of the point; the median by default", NULL, "median|mean|sd|min|max|n"},
    {"percent", 0, FLAG_SWITCH, AT(as_percent), NULL,
     "a ratio as its distance from 1, in per cent"},
    {"decimals", 0, FLAG_COUNT, AT(decimals), "N",
     "print this many, whatever the interval supports"},
    {0},
};

const struct command report_sections[ENTRY_KIND_COUNT] = {
    [ENTRY_FIGURE] = {.name = "figures",
                      .summary = "by file name: .pdf, .svg, .png or .tex",
                      .groups = (const struct flag_group[]){{NULL, scope_flags},
                                                            {NULL, naming_flags},
                                                            {NULL, chart_flags},
                                                            {NULL, history_flags},
                                                            {NULL, look_flags},
                                                            {0}},
                      .settings_size = sizeof(struct entry_flags)},
    [ENTRY_TABLE] = {.name = "tables",
                     .summary = "by file name: .tex, .md, .txt, .csv or .json",
                     .groups = (const struct flag_group[]){{NULL, scope_flags},
                                                           {NULL, naming_flags},
                                                           {NULL, baseline_flags},
                                                           {NULL, judging_flags},
                                                           {NULL, overall_flags},
                                                           {NULL, pivot_flags},
                                                           {NULL, summary_flags},
                                                           {0}},
                     .settings_size = sizeof(struct entry_flags)},
    [ENTRY_NUMBER] = {.name = "numbers",
                      .summary = "by the name of their LaTeX macro",
                      .groups = (const struct flag_group[]){{NULL, scope_flags},
                                                            {NULL, naming_flags},
                                                            {NULL, baseline_flags},
                                                            {NULL, judging_flags},
                                                            {NULL, overall_flags},
                                                            {NULL, number_flags},
                                                            {0}},
                      .settings_size = sizeof(struct entry_flags)},
};

struct reading {
    struct arena *arena;
    const char *path;
    const struct node *top;
    struct error *error;
};

/* One entry in the making: its keys as a command line. Names may hold any text, so they stay pairs.
 */
struct draft {
    const struct command *section;
    struct strings words;
    struct pairs names;
    struct strings ordered;  /* the keys that have an order */
    struct strings defaults; /* the flags that come from the top of the file */
};

static const struct flag *flag_named(const struct command *section, const char *name)
{
    FOR_FLAGS (group, flag, section)
        if (text_equal(flag->name, name))
            return flag;
    return NULL;
}

static void add_flag_names(struct arena *arena, const struct command *section,
                           struct strings *names)
{
    FOR_FLAGS (group, flag, section)
        strings_add_once(arena, names, flag->name);
}

static void add_word(const struct reading *reading, struct draft *draft, const char *flag,
                     const char *value)
{
    strings_add_format(reading->arena, &draft->words, "--%s=%s", flag, value);
}

static bool add_switch(const struct reading *reading, struct draft *draft,
                       const struct node *member)
{
    if (node_is_true(member))
        strings_add_format(reading->arena, &draft->words, "--%s", member->key);
    return node_need_switch(member, reading->error);
}

/* A style may also be the name of one of ours, so a file that is not there stays as typed. */
static const char *beside_report(const struct reading *reading, const char *name)
{
    const char *path = path_join(reading->arena, path_folder(reading->arena, reading->path), name);
    return access(path, F_OK) == 0 ? path : name;
}

static bool add_values(const struct reading *reading, struct draft *draft, const struct flag *flag,
                       struct node *member)
{
    bool takes_several = flag->type == FLAG_LIST || flag->type == FLAG_REPEATED;
    bool is_file = text_equal(flag->value, "FILE") || text_equal(flag->name, "order");
    if (!takes_several && !node_need_text(member, reading->error))
        return false;
    for (size_t i = 0; i < node_length(member); i++) {
        const struct node *item = node_at(member, i);
        if (!node_need_text(item, reading->error))
            return false;
        add_word(reading, draft, flag->name,
                 is_file ? beside_report(reading, item->text) : item->text);
    }
    return true;
}

/* {target: [a, b]} stands for target=a,b. */
static bool add_assignment(const struct reading *reading, struct draft *draft, const char *flag,
                           struct node *member)
{
    struct strings values = {0};
    for (size_t i = 0; i < node_length(member); i++) {
        struct strbuf value = {0};
        if (!node_need_text(node_at(member, i), reading->error))
            return false;
        strbuf_add_replacing(&value, node_at(member, i)->text, ",",
                             member->kind == NODE_LIST ? "\\," : ",");
        strings_add(reading->arena, &values, strbuf_finish(&value, reading->arena));
    }
    if (!values.count)
        return node_error(member, reading->error, "%s: \"%.100s\" has no value", flag, member->key);
    if (text_equal(flag, "names")) {
        pairs_set(reading->arena, &draft->names, member->key, member->text);
        return node_need_text(member, reading->error);
    }
    if (text_equal(flag, "order") && strings_contain(&draft->ordered, member->key))
        return true;
    if (text_equal(flag, "order"))
        strings_add(reading->arena, &draft->ordered, member->key);
    add_word(reading, draft, flag,
             arena_format(reading->arena, "%s=%s", member->key,
                          strings_join(reading->arena, &values, ",")));
    return true;
}

static bool add_member(const struct reading *reading, struct draft *draft, struct node *member)
{
    const struct flag *flag = flag_named(draft->section, member->key);
    bool takes_map = TEXT_IS_ONE_OF(member->key, "names", "order", "where", "threshold", "derive");
    if (node_is_empty(member))
        return true;
    if (flag->type == FLAG_SWITCH)
        return add_switch(reading, draft, member);
    if (member->kind != NODE_MAP || !takes_map)
        return add_values(reading, draft, flag, member);
    for (size_t i = 0; i < member->count; i++)
        if (!add_assignment(reading, draft, member->key, member->items[i]))
            return false;
    return true;
}

static bool specify(const struct reading *reading, const struct draft *draft,
                    struct report_entry *entry)
{
    struct invocation invocation = {.arena = reading->arena, .words = draft->words};
    if (!flags_parse(draft->section, 0, &invocation, reading->error))
        return false;
    struct entry_flags flags = *(const struct entry_flags *)invocation.settings;
    flags.spec.plain.naming.names = draft->names;
    flags.spec.plain.chart.defaults = draft->defaults;
    entry->number = flags.number;
    if (flags.number.decimals > NUMBER_DECIMALS_LIMIT)
        return error_set(reading->error, "decimals: at most %d can be printed",
                         NUMBER_DECIMALS_LIMIT);
    return specification_read(reading->arena, &flags.spec, &entry->spec, reading->error);
}

/* By itself, so that the message can name its line. */
static bool check_member(const struct reading *reading, const struct command *section,
                         struct node *member)
{
    struct draft draft = {.section = section};
    struct report_entry entry;
    if (!add_member(reading, &draft, member))
        return false;
    return specify(reading, &draft, &entry) || node_blame(member, reading->error);
}

static bool check_name(const struct node *node, enum entry_kind kind, struct error *error)
{
    const char *name = node->key, *dot = strrchr(name, '.');
    if (kind == ENTRY_NUMBER) {
        bool is_macro = *name && !name[strspn(name, LETTERS)] && !text_after(name, "end");
        return is_macro || node_error(node, error,
                                      "\"%.100s\" cannot be a LaTeX macro, whose name has only "
                                      "letters and does not start with \"end\"",
                                      name);
    }
    SCOPED(strbuf) visible = {0};
    utf8_add_visible(&visible, name);
    if (strpbrk(name, NOT_IN_FILE_NAMES) || !text_equal(strbuf_text(&visible), name))
        return node_error(node, error,
                          "\"%.100s\" is no plain file name; leave out folders and the signs %s",
                          name, NOT_IN_FILE_NAMES);
    bool is_known = kind == ENTRY_FIGURE
                        ? TEXT_IS_ONE_OF(dot, ".pdf", ".svg", ".png", ".tex")
                        : TEXT_IS_ONE_OF(dot, ".tex", ".md", ".txt", ".csv", ".json");
    return (is_known && dot > name) ||
           node_error(node, error, "\"%.100s\" names no format; %s go %s", name,
                      report_sections[kind].name, report_sections[kind].summary);
}

/* An entry's key replaces the file's, but its names and orders add to those of the file. */
static bool add_defaults(const struct reading *reading, struct draft *draft,
                         const struct node *entry)
{
    struct pairs own_names = draft->names;
    draft->names = (struct pairs){0};
    for (size_t i = 0; i < reading->top->count; i++) {
        struct node *member = reading->top->items[i];
        const struct node *own = node_get(entry, member->key);
        bool adds_up = TEXT_IS_ONE_OF(member->key, "names", "order") && !node_is_empty(own);
        if (flag_named(draft->section, member->key) && (!own || adds_up) &&
            !add_member(reading, draft, member))
            return false;
        if (!own)
            strings_add(reading->arena, &draft->defaults, member->key);
    }
    FOR_EACH (name, &own_names)
        pairs_set(reading->arena, &draft->names, name->name, name->value);
    return true;
}

static bool read_entry(const struct reading *reading, enum entry_kind kind, const struct node *node,
                       struct report_entry *entry)
{
    struct draft draft = {.section = &report_sections[kind]};
    struct strings known = {0};
    add_flag_names(reading->arena, draft.section, &known);
    *entry = (struct report_entry){
        .kind = kind, .name = node->key, .place = node_place(reading->arena, node)};
    if (!check_name(node, kind, reading->error) || !node_need_map(node, reading->error))
        return false;
    for (size_t i = 0; i < node_size(node); i++) {
        struct node *member = node->items[i];
        if (!node_need_key(member, &known, reading->error) ||
            !check_member(reading, draft.section, member) || !add_member(reading, &draft, member))
            return false;
    }
    if (!add_defaults(reading, &draft, node))
        return false;
    return specify(reading, &draft, entry) || node_blame(node, reading->error);
}

static bool check_defaults(const struct reading *reading)
{
    struct strings known = {0};
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        strings_add(reading->arena, &known, report_sections[kind].name);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        add_flag_names(reading->arena, &report_sections[kind], &known);
    for (size_t i = 0; i < node_size(reading->top); i++) {
        struct node *member = reading->top->items[i];
        if (!node_need_key(member, &known, reading->error))
            return false;
        for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++)
            if (flag_named(&report_sections[kind], member->key) &&
                !check_member(reading, &report_sections[kind], member))
                return false;
    }
    return true;
}

bool report_file_parse(struct arena *arena, const char *text, const char *path,
                       struct report_entries *entries, struct error *error)
{
    static const struct document_kind document = {"report file", "`pb-report init` writes one"};
    struct reading reading = {.arena = arena, .path = path, .error = error};
    reading.top = document_parse(arena, text, path, &document, error);
    if (!reading.top || !node_need_map(reading.top, error) || !check_defaults(&reading))
        return false;
    for (enum entry_kind kind = 0; kind <= ENTRY_NUMBER; kind++) {
        const struct node *section = node_get(reading.top, report_sections[kind].name);
        if (section && !node_need_map(section, error))
            return false;
        if (entries->count + node_size(section) > REPORT_ENTRIES_LIMIT)
            return node_error(section, error, "a report file may have %d entries",
                              REPORT_ENTRIES_LIMIT);
        for (size_t i = 0; i < node_size(section); i++)
            if (!read_entry(&reading, kind, section->items[i], list_add(arena, entries)))
                return false;
    }
    return entries->count ||
           error_set(error, "%s has no figures, tables or numbers; `pb-report init` writes some",
                     path);
}

bool report_file_read(struct arena *arena, const char *path, struct report_entries *entries,
                      struct error *error)
{
    SCOPED(strbuf) text = {0};
    if (!file_read_text(path, DOCUMENT_SIZE_LIMIT, &text, error))
        return false;
    if (strlen(strbuf_text(&text)) != text.length)
        return error_set(
            error,
            "%s is not text, so it is no report file; name that first, and the store after it",
            path);
    return report_file_parse(arena, strbuf_text(&text), path, entries, error);
}
