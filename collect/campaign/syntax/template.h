/*
 * Text with placeholders: {name}, {env.NAME}, {env.NAME:-if unset} and {env.NAME:+if set}. {{ and
 * }} are braces, ${…} is a shell's, and so are paired braces around anything but a name, as in `awk
 * '{print $1}'`.
 */
#ifndef PB_SYNTAX_TEMPLATE_H
#define PB_SYNTAX_TEMPLATE_H

#include "store/lib/base/error.h"
#include "store/lib/base/strbuf.h"
#include "store/lib/base/text.h"

enum { TEMPLATE_DEPTH_LIMIT = 16, TEMPLATE_GROWTH_LIMIT = 1024 * 1024 };

/* What placeholders stand for. A name is looked for in this order. */
struct scope {
    struct pairs keys; /* a point's arguments and round; NULL values where they are not known yet */
    struct pairs fixed; /* benchmark, target and the labels */
    struct pairs vars;  /* their values are templates too */
};

/* Adds text or a placeholder's value to what is being made. */
struct template_output {
    void (*add)(void *context, const char *bytes, size_t size, bool is_value);
    void *context;
};

/* Whether a placeholder can have this name. */
bool template_is_name(const char *name);
/* A template that stands for just this text. */
const char *template_escape(struct arena *arena, const char *text);

/* The scope that fills in vars, and leaves the other placeholders as they are. */
struct scope scope_left_open(struct arena *arena, const struct scope *scope);

/* Checks the template. Unless `keys` is NULL, adds the scope's keys that it uses, each once. */
bool template_check(const char *text, const struct scope *scope, struct arena *arena,
                    struct strings *keys, struct error *error);
/* These two take a template that passed the check. NULL stays NULL. */
const char *template_fill(const char *text, const struct scope *scope, struct arena *arena);
void template_write(const char *text, const struct scope *scope, struct arena *arena,
                    const struct template_output *output);

#endif
