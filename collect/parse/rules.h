/* What a campaign's `parse` and `metrics` say. docs/parsing.md is the reference. */
#ifndef PB_PARSE_RULES_H
#define PB_PARSE_RULES_H

#include "collect/parse/reading/format.h"

/* The words that a campaign uses, in the order of the enums. */
#define SOURCE_CHOICES "both|stdout|stderr"
#define MATCH_CHOICES "first|last|all|samples"

enum streams { SOURCE_BOTH, SOURCE_STDOUT, SOURCE_STDERR };

/* The usual is the last match, or every match if named groups make rows. */
enum match { MATCH_USUAL, MATCH_FIRST, MATCH_LAST, MATCH_ALL, MATCH_SAMPLES };

/* One entry of `metrics`. Without `regex` it speaks of a metric that something else finds. */
struct metric_rule {
    const char *name;
    const char *regex;
    const char *path; /* the name under which the format finds it, if that is another */
    const char *unit;
    enum direction better;
    enum streams stream;
    enum match match;
    bool optional; /* a run without it is still ok */
    bool exact;
    const char *place; /* "campaign.yaml:7", to put before a message */
};

/* Zeroed, nothing is read from the output. */
struct parse_settings {
    const char *format;     /* its name or its file's absolute path; NULL for none */
    struct strings command; /* the words of a script that the output is piped through */
    bool shell;
    bool optional;       /* output that the format finds nothing in is still ok */
    enum streams stream; /* what the format or the script is given */
    struct read_options options;
    const char *place; /* of `parse` */
    LIST(struct metric_rule) metrics;
};

/* True if nothing is to be read, so that the output need not be heard. */
bool parse_settings_are_empty(const struct parse_settings *settings);
/* The `rules` of the runs that it reads. Stores hold these texts, so their wording must stay. */
struct pairs parse_settings_describe(const struct parse_settings *settings, struct arena *arena);
bool metric_check_declared_name(const char *name, struct error *error);
/* Checks names, expressions and how the settings fit together. The message starts with a place. */
bool parse_settings_check(const struct parse_settings *settings, struct error *error);

#endif
