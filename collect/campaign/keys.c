#include "collect/campaign/keys.h"

#include "collect/launch/launcher.h"
#include "collect/parse/rules.h"

static const struct known_key command_keys[] = {
    {"command", SHAPE_LIST,
     "the program and its arguments, as one string or a list; no shell runs"},
    {"shell", SHAPE_TEXT, "a script for /bin/sh, in place of command"},
    {0},
};

static const struct known_key hook_keys[] = {
    {"timeout", SHAPE_TEXT, "its time limit"},
    {.inner = command_keys},
};

static const struct known_key hooks_keys[] = {
    {"setup", SHAPE_EITHER, "once, before anything is measured", hook_keys},
    {"before_target", SHAPE_EITHER, "before a target's runs in each round", hook_keys},
    {"before_run", SHAPE_EITHER, "before each run", hook_keys},
    {"after_run", SHAPE_EITHER, "after each run", hook_keys},
    {"after_target", SHAPE_EITHER, "after a target's runs in each round", hook_keys},
    {"teardown", SHAPE_EITHER, "once, at the end", hook_keys},
    {"timeout", SHAPE_TEXT, "the time limit of each hook; 1h by default"},
    {0},
};

static const struct known_key ready_keys[] = {
    {"port", SHAPE_TEXT, "a TCP port on loopback that accepts connections"},
    {"socket", SHAPE_TEXT, "a Unix socket that accepts connections"},
    {"output", SHAPE_TEXT, "a regular expression that a line of the server's output matches"},
    {"timeout", SHAPE_TEXT, "how long to wait; 60s by default"},
    {.inner = command_keys},
};

static const struct known_key server_keys[] = {
    {"ready", SHAPE_EITHER, "how to tell that it has started", ready_keys},
    {"prepare", SHAPE_EITHER, "an untimed command, once it is ready", hook_keys},
    {"restart", SHAPE_TEXT, "how often it starts anew", NULL, "run|target"},
    {.inner = command_keys},
};

static const struct known_key parse_keys[] = {
    {"format", SHAPE_TEXT, "the name of a format, or the path of a format file"},
    {"stream", SHAPE_TEXT, "which output to read", NULL, SOURCE_CHOICES},
    {"keys", SHAPE_LIST, "the columns or fields that tell rows apart"},
    {"columns", SHAPE_LIST, "the header of a table that has none"},
    {"delimiter", SHAPE_TEXT, "what parts the cells: one character, or tab"},
    {"decimal", SHAPE_TEXT, "the decimal sign", NULL, "point|comma"},
    {.inner = command_keys},
};

static const struct known_key metric_keys[] = {
    {"regex", SHAPE_TEXT, "a regular expression whose group is the number"},
    {"path", SHAPE_TEXT, "the name under which the format finds it"},
    {"file_size", SHAPE_TEXT, "a file whose size after the run is the number"},
    {"unit", SHAPE_TEXT, "the unit in which it is printed"},
    {"better", SHAPE_TEXT, "its direction", NULL, "lower|higher"},
    {"stream", SHAPE_TEXT, "which output to search", NULL, SOURCE_CHOICES},
    {"match", SHAPE_TEXT, "which matches count", NULL, MATCH_CHOICES},
    {"optional", SHAPE_TEXT, "whether a run without it is still ok", NULL, SWITCH},
    {"exact", SHAPE_TEXT, "whether every run gives the same value", NULL, SWITCH},
    {0},
};

static const struct known_key launcher_keys[] = {
    {"kind", SHAPE_TEXT, "the family of its flags", NULL, LAUNCHER_CHOICES},
    {"name", SHAPE_TEXT, "the value of the key launcher; the kind by default"},
    {"path", SHAPE_TEXT, "its program"},
    {"ranks", SHAPE_FREE, "the ranks in all: a number, list or range"},
    {"per_node", SHAPE_FREE, "the ranks on each host: a number, list or range"},
    {"max_per_node", SHAPE_TEXT, "leave out what needs more ranks on a host"},
    {"hosts", SHAPE_LIST, "each as NAME or NAME:SLOTS"},
    {"bind", SHAPE_TEXT, "none, core, socket, numa or hwthread"},
    {"wrapper", SHAPE_LIST, "a command that goes before the command on each rank"},
    {"options", SHAPE_LIST, "further words for the launcher"},
    {"env", SHAPE_PAIRS, "variables for the launcher and its ranks"},
    {0},
};

static const struct known_key rule_keys[] = {
    {"match", SHAPE_LIST, "the folders whose tests it applies to"},
    {"ranks", SHAPE_TEXT, "this many ranks, spread over the hosts"},
    {"least_ranks", SHAPE_TEXT, "sweep the ranks per node, with at least this many in all"},
    {0},
};

static const struct known_key suite_keys[] = {
    {"list", SHAPE_TEXT, "a file with one test's path a line"},
    {"root", SHAPE_TEXT, "the folder that those paths start at"},
    {"args", SHAPE_TEXT, "further arguments for every test"},
    {"rules", SHAPE_EITHER, "on how many ranks each test runs", rule_keys},
    {0},
};

static const struct known_key setting_keys[] = {
    {"description", SHAPE_TEXT, "shown in reports"},
    {"args", SHAPE_FREE,
     "the arguments to sweep: each a value, a list, or {from, to, step or factor}"},
    {"zip", SHAPE_FREE, "lists of arguments that move together"},
    {"exclude", SHAPE_FREE, "permutations to leave out"},
    {"vars", SHAPE_PAIRS, "values for placeholders that are no keys"},
    {"prefix", SHAPE_LIST, "a command that goes before the command"},
    {"env", SHAPE_PAIRS, "variables added to the environment"},
    {"preload", SHAPE_LIST, "libraries to preload"},
    {"cwd", SHAPE_TEXT, "the folder to start in"},
    {"stdin", SHAPE_TEXT, "a file for standard input"},
    {"cpus", SHAPE_LIST, "the CPUs to run on, such as 0-3,8"},
    {"runs", SHAPE_TEXT, "the runs that each point should have; 20 by default"},
    {"warmup", SHAPE_TEXT, "the runs before those, which are not stored; 1 by default"},
    {"timeout", SHAPE_TEXT, "the time limit of a run"},
    {"ok_exit", SHAPE_LIST, "further exit codes that count as success"},
    {"requires", SHAPE_LIST, "programs and files that must exist"},
    {"depends", SHAPE_LIST, "files and folders that count towards the build"},
    {"hooks", SHAPE_MAP, "untimed commands", hooks_keys},
    {"server", SHAPE_MAP, "a process that gets the target's settings, while command is its client",
     server_keys},
    {"parse", SHAPE_EITHER, "the format of the output, or a script that reads it", parse_keys},
    {"metrics", SHAPE_NAMED, "what to read from the output", metric_keys},
    {"output", SHAPE_TEXT, "how much of each stream is kept: a size, all or discard"},
    {"events", SHAPE_LIST, "performance counters, by perf's names"},
    {"monitor", SHAPE_LIST, "further probes"},
    {"device", SHAPE_LIST, "the devices that monitors watch, such as gpu:0"},
    {"interval", SHAPE_TEXT, "the time between samples"},
    {"pss", SHAPE_TEXT, "also sample the proportional set size", NULL, SWITCH},
    {"stop_at_exit", SHAPE_TEXT, "read memory from a stop at each exit", NULL, SWITCH},
    {"aic_metrics", SHAPE_TEXT, "msprof's group of AI Core metrics"},
    {"raw_dir", SHAPE_TEXT, "where msprof's own files are kept"},
    {"launcher", SHAPE_EITHER, "starts the command on many ranks; may be a list", launcher_keys},
    {.inner = command_keys},
};

static const struct known_key target_keys[] = {
    {"color", SHAPE_TEXT, "its colour in figures, as \"#rrggbb\" or a name"},
    {.inner = setting_keys},
};

static const struct known_key benchmark_keys[] = {
    {"targets", SHAPE_NAMED, "the things compared", target_keys},
    {"primary", SHAPE_TEXT, "the metric that reports show for `primary`; the first by default"},
    {"suite", SHAPE_MAP, "benchmarks read from a test list", suite_keys},
    {.inner = setting_keys},
};

static const struct known_key gate_rule_keys[] = {
    {"where", SHAPE_LIST, "filters that a comparison must pass, such as 'benchmark~parse*'"},
    {"metric", SHAPE_TEXT, "the name of a metric, or a glob"},
    {"threshold", SHAPE_TEXT, "a change must be shown to exceed this to fail"},
    {"catch", SHAPE_TEXT, "a change must be shown to stay below this to pass"},
    {"ignore", SHAPE_TEXT, "whether these comparisons go unjudged", NULL, SWITCH},
    {0},
};

static const struct known_key accepted_keys[] = {
    {"at", SHAPE_TEXT, "the commit that brought it, as a label has it"},
    {"where", SHAPE_LIST, "filters that a comparison must pass"},
    {"metric", SHAPE_TEXT, "the name of a metric, or a glob"},
    {"why", SHAPE_TEXT, "the reason"},
    {0},
};

static const struct known_key gate_keys[] = {
    {"judge", SHAPE_LIST, "the metrics to judge"},
    {"threshold", SHAPE_TEXT, "a change must be shown to exceed this to fail, such as 2%"},
    {"catch", SHAPE_TEXT, "a change must be shown to stay below this to pass, such as 5%"},
    {"rules", SHAPE_EITHER, "exceptions; the last that matches wins", gate_rule_keys},
    {"accepted", SHAPE_EITHER, "known regressions", accepted_keys},
    {0},
};

static const struct known_key source_keys[] = {
    {"git", SHAPE_TEXT, "the folder of the repository; the campaign's by default"},
    {"build", SHAPE_EITHER, "the command that builds a tree, in which it runs", hook_keys},
    {"url", SHAPE_TEXT, "the address of a commit's web page, with {commit} for its hash"},
    {"cache", SHAPE_TEXT, "the most disk space for built commits; 10GiB by default"},
    {0},
};

const struct known_key campaign_keys[] = {
    {"benchmarks", SHAPE_NAMED, "the commands to measure", benchmark_keys},
    {"gate", SHAPE_MAP, "the policy of the regression check", gate_keys},
    {"source", SHAPE_MAP, "the repository whose commits can be measured, as {tree}", source_keys},
    {"facts", SHAPE_NAMED, "commands whose output is stored with each batch", hook_keys},
    {.inner = benchmark_keys},
};
