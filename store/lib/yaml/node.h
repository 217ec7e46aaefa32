/*
 * What a document says, as a tree. A file and the flags both become one, so that one reader
 * serves both and every message can name its place. An alias shares the node of its anchor.
 */
#ifndef PB_YAML_NODE_H
#define PB_YAML_NODE_H

#include "store/lib/base/error.h"
#include "store/lib/base/text.h"

enum node_kind { NODE_TEXT, NODE_LIST, NODE_MAP };

struct node {
    const char *text;    /* as typed; NULL for a list or map */
    const char *key;     /* for a member of a map */
    struct node **items; /* of a list, or the members of a map */
    const char *source;  /* the file, or the flag */
    uint32_t count;
    uint32_t line;   /* from 1; 0 for a flag */
    uint32_t weight; /* roughly its bytes with aliases written out; 0 for a flag */
    enum node_kind kind;
    bool plain; /* written without quotes */
};

struct node *node_new(struct arena *arena, enum node_kind kind, const char *source);
struct node *node_new_text(struct arena *arena, const char *text, const char *source);
struct node *node_new_list(struct arena *arena, const struct strings *texts, const char *source);
/* Adds an item to a list, or with a key a member to a map. Returns the item. */
struct node *node_add(struct arena *arena, struct node *parent, const char *key, struct node *item);

/* The member, or NULL. Anything but a map, also NULL, has no members. */
struct node *node_get(const struct node *map, const char *key);
/* True for NULL, and for YAML's ways to say nothing: no value, ~ and null. */
bool node_is_empty(const struct node *node);
bool node_is_true(const struct node *node);
/* True, false, yes or no, in any case. */
bool node_need_switch(const struct node *node, struct error *error);

/* These two let a single value stand for a list of one, and an empty one for a list of none. */
size_t node_length(const struct node *node);
struct node *node_at(struct node *node, size_t index);
/* The number of members. */
size_t node_size(const struct node *map);

/* Each refuses a node of another kind. An empty node passes for a map. */
bool node_need_text(const struct node *node, struct error *error);
bool node_need_map(const struct node *node, struct error *error);

/* Refuses a member whose key is none of these. */
bool node_need_key(const struct node *member, const struct strings *keys, struct error *error);

/* "campaign.yaml:7", or the flag. */
const char *node_place(struct arena *arena, const struct node *node);
/* Puts the node's place before the message that is there. False. */
#define node_blame(node, error) (node_write_place(node, error), error_result())
/* Sets a message that starts with the node's place. False. */
#define node_error(node, error, ...) (error_write(error, __VA_ARGS__), node_blame(node, error))
void node_write_place(const struct node *node, struct error *error);

/* One line that document_parse reads as the same tree. It is also JSON, with numbers as text. */
const char *node_as_line(struct arena *arena, const struct node *node);

#endif
