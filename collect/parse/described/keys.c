/* The keys of a format file. */
#include "collect/parse/described/description.h"

static const struct known_key source_keys[] = {
    {"regex", SHAPE_TEXT, "a regular expression whose group is the value"},
    {"path", SHAPE_TEXT, "a path into JSON, a table's column, or a named group of each"},
    {"text", SHAPE_TEXT, "a fixed value"},
    {"where", SHAPE_PAIRS, "paths, and what their values must match for the rule to apply"},
    {"outer", SHAPE_TEXT, "search all of the enclosing part", NULL, SWITCH},
    {"match", SHAPE_TEXT, "which of several values count", NULL, PICK_CHOICES},
    {"except", SHAPE_TEXT, "a regular expression for the names to pass over"},
    {"before", SHAPE_TEXT, "the name at which to stop"},
    {"optional", SHAPE_TEXT, "whether a result without it is whole", NULL, SWITCH},
    {0},
};

static const struct known_key key_keys[] = {
    {"name", SHAPE_EITHER, "finds what {name} stands for", source_keys},
    {.inner = source_keys},
};

static const struct known_key metric_keys[] = {
    {"unit", SHAPE_EITHER, "the unit of a value without one, or a rule that finds it", source_keys},
    {"better", SHAPE_TEXT, "its direction", NULL, "lower|higher"},
    {"exact", SHAPE_TEXT, "whether every run gives the same value", NULL, SWITCH},
    {"per", SHAPE_EITHER, "finds what each value is divided by", source_keys},
    {"counts", SHAPE_EITHER, "finds how often each sample occurred", source_keys},
    {"cumulative", SHAPE_TEXT, "whether a count includes all lesser samples", NULL, SWITCH},
    {"repetitions", SHAPE_EITHER, "finds the values for --each-repetition", source_keys},
    {"summary", SHAPE_TEXT, "whether the value stands for runs that are not given", NULL, SWITCH},
    {.inner = key_keys},
};

static const struct known_key level_keys[] = {
    {"regex", SHAPE_TEXT, "each match begins a part"},
    {"until", SHAPE_TEXT, "each match ends a part"},
    {"path", SHAPE_TEXT, "each value is a part"},
    {"by", SHAPE_LIST, "paths; neighbours that agree in them become one part, as a list"},
    {"where", SHAPE_PAIRS, "paths, and what their values must match in a part"},
    {0},
};

static const struct known_key form_keys[] = {
    {"input", SHAPE_TEXT, "what is read; text by default", NULL, INPUT_CHOICES},
    {"heading", SHAPE_TEXT, "a regular expression that a table's heading matches"},
    {"where", SHAPE_PAIRS, "paths, and what their values must match in a JSON document"},
    {"fallback", SHAPE_TEXT, "read it only if the others gave nothing", NULL, SWITCH},
    {"each", SHAPE_EITHER, "cuts the input into results; a list cuts again", level_keys},
    {"unique", SHAPE_TEXT, "whether one process lists each result once", NULL, SWITCH},
    {"if_repeated", SHAPE_TEXT, "a warning for when one process lists a result twice"},
    {"benchmark", SHAPE_EITHER, "finds the result's name", source_keys},
    {"title", SHAPE_EITHER, "finds a name that tells no results apart", source_keys},
    {"keys", SHAPE_NAMED, "what tells results apart", key_keys},
    {"conditions", SHAPE_NAMED, "keys only where runs would otherwise be pooled", key_keys},
    {"metrics", SHAPE_NAMED, "the figures", metric_keys},
    {"details", SHAPE_NAMED, "optional figures that default tables leave out", metric_keys},
    {"failed", SHAPE_EITHER, "finds why the result is a failure", source_keys},
    {"skipped", SHAPE_EITHER, "finds why the result was skipped", source_keys},
    {"left_out", SHAPE_NAMED, "what the input holds and the runs do not", source_keys},
    {"warnings", SHAPE_NAMED, "sentences to say where their rules find something", source_keys},
    {"date", SHAPE_EITHER, "finds when it was measured", source_keys},
    {"host", SHAPE_EITHER, "finds the machine's name", source_keys},
    {"commit", SHAPE_EITHER, "finds the hash of the commit that was measured", source_keys},
    {"commit_date", SHAPE_EITHER, "finds the date, by which commits are ordered", source_keys},
    {"commit_subject", SHAPE_EITHER, "finds the commit's subject", source_keys},
    {"commit_url", SHAPE_EITHER, "finds the address of the commit's web page", source_keys},
    {"units", SHAPE_PAIRS, "units as the program prints them, and what they mean"},
    {"decimal", SHAPE_TEXT, "the decimal sign", NULL, "point|comma"},
    {0},
};

const struct known_key format_keys[] = {
    {"recognise", SHAPE_LIST, "regular expressions, of which such a file matches one"},
    {"wraps", SHAPE_TEXT, "whether it surrounds other programs' output", NULL, SWITCH},
    {"ignore", SHAPE_TEXT, "a regular expression for what to remove from each line of text"},
    {"json_after", SHAPE_TEXT, "text that may stand before a JSON document on its line"},
    {"repeats_names", SHAPE_TEXT, "whether JSON may have a name twice; the last counts", NULL,
     SWITCH},
    {"forms", SHAPE_EITHER, "the kinds of output; the keys beside it are defaults", form_keys},
    {.inner = form_keys},
};
