/* Reads one pairing's settings from the maps that apply to it. The maps have passed keys_check. */
#ifndef PB_CAMPAIGN_LAYERS_H
#define PB_CAMPAIGN_LAYERS_H

#include "collect/campaign/campaign.h"

/* From the strongest to the weakest. */
enum layer {
    LAYER_FLAGS,
    LAYER_TARGET_FLAG,
    LAYER_PAIRING,
    LAYER_TARGET,
    LAYER_BENCHMARK,
    LAYER_TOP
};

enum { LAYER_COUNT = LAYER_TOP + 1 };

struct layers {
    struct node *maps[LAYER_COUNT]; /* any may be NULL */
    struct arena *arena;
    const char *folder; /* the campaign's */
    struct pairing *pairing;
    struct scope constants; /* what is known before the arguments are */
    struct strings *warnings;
    struct error *error;
};

/* The key's value in the strongest layer that has it, or NULL if there is none or it is empty. */
struct node *layers_get(const struct layers *layers, const char *key);

/* Each of these takes a node that may be NULL, and then leaves its result as it is. */

/* Text with placeholders for a point, checked but not filled. */
bool layers_template(const struct layers *layers, const struct node *node, const char **text);
bool layers_templates(const struct layers *layers, struct node *node, struct strings *texts);
/* A list is taken as it is, and a string is split into words. */
bool layers_words(const struct layers *layers, struct node *node, struct strings *words);
bool layers_pairs(const struct layers *layers, const struct node *map, struct pairs *pairs);
/* From a string, a list, or a map with `command` or `shell`. */
bool layers_command(const struct layers *layers, struct node *node, struct command_line *command);

enum { HOOK_TIMEOUT = 3600 };

/* The timeout counts unless the hook has its own. */
bool layers_hook(const struct layers *layers, struct node *node, double timeout, struct hook *hook);

/* Values that are the same for all points. Their placeholders are filled at once. */
bool layers_constant(const struct layers *layers, const struct node *node, const char **text);
/* A list, or a string with commas. */
bool layers_constants(const struct layers *layers, struct node *node, struct strings *texts);
bool layers_count(const struct layers *layers, const struct node *node, int64_t least,
                  int64_t *count);
/* Above 0. */
bool layers_duration(const struct layers *layers, const struct node *node, double *seconds);

/* The keys that a launcher gives to its points. */
extern const struct strings launcher_point_keys;

/* The parts of a pairing, in the order in which they are read. */
bool settings_read_vars(struct layers *layers);
bool source_declare(const struct layers *layers, const struct campaign *campaign);
bool launchers_read(const struct layers *layers);
bool settings_read(const struct layers *layers);

/* Before any pairing: the keys `source` and `facts`, from layers without one. */
bool source_read(struct layers layers, struct campaign *campaign);
/* Takes in each file that a text names as {folder}/PATH, since no commit's hash covers those. */
void source_hash_named_files(struct hasher *hasher, const char *text, const char *folder);

#endif
