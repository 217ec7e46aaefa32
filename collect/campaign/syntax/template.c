#include "collect/campaign/syntax/template.h"

#include "collect/campaign/syntax/secrets.h"

#include <ctype.h>

struct walk {
    const struct scope *scope;
    struct arena *arena;
    struct strings *keys;
    const char *open_vars[TEMPLATE_DEPTH_LIMIT];
    size_t depth;
    size_t growth;       /* what vars have added; bounded, since they can multiply each other */
    struct error *error; /* NULL while filling, which cannot fail */
};

static size_t name_length(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    if (isdigit(*at) || *at == '.' || *at == '-')
        return 0;
    while (isalnum(*at) || *at >= 0x80 || (*at && strchr("_.-", *at)))
        at++;
    return (size_t)(at - (const unsigned char *)text);
}

bool template_is_name(const char *name)
{
    return *name && !name[name_length(name)] && !text_after(name, "env.");
}

const char *template_escape(struct arena *arena, const char *text)
{
    struct strbuf escaped = {0};
    for (; *text; text++)
        strbuf_add_repeated(&escaped, *text, *text == '{' || *text == '}' ? 2 : 1);
    return strbuf_finish(&escaped, arena);
}

static struct pairs as_placeholders(struct arena *arena, const struct pairs *pairs)
{
    struct pairs open = pairs_copy(arena, pairs);
    FOR_EACH (pair, &open)
        pair->value = arena_format(arena, "{%s}", pair->name);
    return open;
}

struct scope scope_left_open(struct arena *arena, const struct scope *scope)
{
    return (struct scope){.keys = as_placeholders(arena, &scope->keys),
                          .fixed = as_placeholders(arena, &scope->fixed),
                          .vars = scope->vars};
}

static const struct pair *find(const struct pairs *pairs, const char *name, size_t length)
{
    FOR_EACH (pair, pairs) {
        if (!strncmp(pair->name, name, length) && !pair->name[length])
            return pair;
    }
    return NULL;
}

static void add_names(struct arena *arena, struct strings *names, const struct pairs *pairs)
{
    FOR_EACH (pair, pairs)
        strings_add(arena, names, pair->name);
}

static bool report_unknown(const struct walk *walk, const char *name)
{
    struct strings known = {0};
    add_names(walk->arena, &known, &walk->scope->keys);
    add_names(walk->arena, &known, &walk->scope->vars);
    add_names(walk->arena, &known, &walk->scope->fixed);
    error_write(walk->error, "unknown placeholder {%.100s}", name);
    if (text_equal(name, "tree"))
        return error_append(walk->error, "; it needs the key source, and works in commands, paths "
                                         "and variables, but not in args or facts");
    if (error_suggest(walk->error, name, known.items, known.count))
        return false;
    error_list(walk->error, "there are", known.items, known.count);
    return error_append(walk->error,
                        "; add it to args or vars, or write {{%.100s}} for the braces themselves",
                        name);
}

static void add_to_buffer(void *buffer, const char *bytes, size_t size, bool is_value)
{
    (void)is_value;
    strbuf_add_bytes(buffer, bytes, size);
}

static bool walk_text(struct walk *walk, const char *text, const struct template_output *output);

static bool add_value(const struct template_output *output, const char *value)
{
    if (output)
        output->add(output->context, value ? value : "", value ? strlen(value) : 0, true);
    return true;
}

static bool walk_var(struct walk *walk, const struct pair *var,
                     const struct template_output *output)
{
    if (walk->error) {
        for (size_t i = 0; i < walk->depth; i++) {
            if (walk->open_vars[i] == var->name)
                return error_set(walk->error, "the var {%.100s} refers to itself; rename one use",
                                 var->name);
        }
        walk->growth += strlen(var->value) + 16;
        if (walk->depth == TEMPLATE_DEPTH_LIMIT || walk->growth > TEMPLATE_GROWTH_LIMIT)
            return error_set(walk->error,
                             "the var {%.100s} is past the limit of %d levels or 1 MiB of text; "
                             "use fewer vars inside vars",
                             var->name, TEMPLATE_DEPTH_LIMIT);
    }
    SCOPED(strbuf) value = {0};
    struct template_output gather = {add_to_buffer, &value};
    walk->open_vars[walk->depth++] = var->name;
    bool done = walk_text(walk, var->value, output ? &gather : NULL);
    walk->depth--;
    add_value(output, strbuf_text(&value));
    return done;
}

static bool walk_environment(struct walk *walk, char *name, const struct template_output *output)
{
    char *choice = name;
    strsep(&choice, ":");
    const char *value = getenv(name);
    secrets_notice(name, value);
    bool is_set = value && *value;
    if (choice && is_set == (*choice == '+'))
        return walk_var(walk, &(struct pair){name, choice + 1}, output);
    if (choice && !is_set)
        value = "";
    if (!value && walk->error)
        return error_set(walk->error,
                         "the environment variable %.100s is not set; set it, or give a fallback "
                         "as in {env.%.100s:-TEXT}",
                         name, name);
    return add_value(output, value);
}

static bool walk_placeholder(struct walk *walk, const char *name, size_t length,
                             const struct template_output *output)
{
    if (text_after(name, "env."))
        return walk_environment(walk, arena_bytes(walk->arena, name + 4, length - 4), output);
    const struct pair *found = find(&walk->scope->keys, name, length);
    if (found && walk->keys && !strings_contain(walk->keys, found->name))
        strings_add(walk->arena, walk->keys, found->name);
    if (found || (found = find(&walk->scope->fixed, name, length)))
        return add_value(output, found->value);
    if ((found = find(&walk->scope->vars, name, length)))
        return walk_var(walk, found, output);
    /* A key that only some points have, such as per_node, is empty in the others. */
    return walk->error ? report_unknown(walk, arena_bytes(walk->arena, name, length))
                       : add_value(output, "");
}

/* The partner of an opening brace, or the end of the text. */
static const char *closing_brace(const char *brace)
{
    size_t open = 0;
    for (; *brace; brace++) {
        open += *brace == '{';
        if (*brace == '}' && !--open)
            break;
    }
    return brace;
}

/* The length of what stands between the braces, if a placeholder starts here; else 0. */
static size_t placeholder_length(const char *brace)
{
    size_t length = name_length(brace + 1);
    const char *after = brace + 1 + length;
    if (text_after(brace + 1, "env.") && (text_after(after, ":-") || text_after(after, ":+")))
        after = closing_brace(brace);
    return *after == '}' ? (size_t)(after - brace) - 1 : 0;
}

/* "{ size }" and "{size:04d}" would be passed on as they are, which nobody means. */
static bool check_near_miss(const struct walk *walk, const char *brace)
{
    const char *name = brace + 1 + strspn(brace + 1, " ");
    size_t length = name_length(name);
    const char *after = name + length + strspn(name + length, " ");
    if (!walk->error || !length || (*after != '}' && *after != ':') ||
        (!find(&walk->scope->keys, name, length) && !find(&walk->scope->vars, name, length)))
        return true;
    return error_set(walk->error,
                     "a placeholder is just a name in braces, as in {%.*s}; write {{ and }} for "
                     "the braces themselves",
                     (int)length, name);
}

static size_t shell_parameter_length(const char *dollar)
{
    const char *end = closing_brace(dollar + 1);
    return (size_t)(end - dollar) + (*end != '\0');
}

static bool walk_text(struct walk *walk, const char *text, const struct template_output *output)
{
    size_t open = 0; /* braces that are not ours, whose partners must not be taken for }} */
    for (const char *at = text; *at;) {
        size_t kept = 1, skipped = 0, length;
        if (at[0] == '$' && at[1] == '{' && at[2] != '{') {
            kept = shell_parameter_length(at);
        } else if (at[0] == '}' && open) {
            open--;
        } else if ((at[0] == '{' || at[0] == '}') && at[1] == at[0]) {
            skipped = 1;
        } else if (at[0] == '{' && (length = placeholder_length(at))) {
            if (!walk_placeholder(walk, at + 1, length, output))
                return false;
            at += length + 2;
            continue;
        } else if (at[0] == '{') {
            if (!check_near_miss(walk, at))
                return false;
            open++;
        } else {
            kept += strcspn(at + 1, "${}");
        }
        if (output)
            output->add(output->context, at, kept, false);
        at += kept + skipped;
    }
    if (open && walk->error)
        return error_set(
            walk->error,
            "a { is never closed in \"%.200s\"; close it, or write {{ for the brace itself", text);
    return true;
}

bool template_check(const char *text, const struct scope *scope, struct arena *arena,
                    struct strings *keys, struct error *error)
{
    struct walk walk = {.scope = scope, .arena = arena, .keys = keys, .error = error};
    return walk_text(&walk, text, NULL);
}

void template_write(const char *text, const struct scope *scope, struct arena *arena,
                    const struct template_output *output)
{
    struct walk walk = {.scope = scope, .arena = arena};
    walk_text(&walk, text, output);
}

const char *template_fill(const char *text, const struct scope *scope, struct arena *arena)
{
    if (!text || !strpbrk(text, "{}"))
        return text;
    struct strbuf filled = {0};
    template_write(text, scope, arena, &(struct template_output){add_to_buffer, &filled});
    return strbuf_finish(&filled, arena);
}
