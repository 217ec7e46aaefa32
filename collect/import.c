#include "collect/commands.h"
#include "collect/import/passes.h"
#include "collect/import/placing.h"
#include "collect/parse/reading/figures.h"
#include "collect/parse/text/dates.h"
#include "store/lib/system/message.h"

static void warn_of_idle_unit(const struct passes *passes, const struct meaning *asked)
{
    const char *base = unit_conversion(asked->unit).base;
    const struct meaning *read = NULL;
    FOR_EACH (source, &passes->sources)
        read = read ? read : account_meaning(&source->account, asked->metric);
    if (!read)
        message_warning("--unit %s is not used, since no metric has that name", asked->metric);
    else if (base && read->unit && !text_equal(base, read->unit))
        message_warning("--unit %s=%s is not used, since the file gives that metric in %s",
                        asked->metric, asked->unit, read->unit);
}

static void warn_of_idle_key(const struct passes *passes, const char *typed)
{
    if (!*typed || TEXT_IS_ONE_OF(typed, "benchmark", "target"))
        return;
    char *key = arena_text(passes->arena, typed);
    heading_take_unit(key);
    const char *renamed = arena_format(passes->arena, "%s_", key);
    FOR_EACH (source, &passes->sources)
        FOR_EACH (name, &source->account.keys)
            if (TEXT_IS_ONE_OF(name->text, typed, key, renamed, text_after(key, "key.")))
                return;
    message_warning("--keys %s is not used, since no result states it", typed);
}

static void tell_findings(const struct passes *passes)
{
    const struct import_request *request = passes->request;
    FOR_EACH (source, &passes->sources) {
        if (request->dry_run)
            account_preview(&source->account);
        else if (!request->quiet)
            account_tell(&source->account);
        account_warn(&source->account);
        FOR_EACH (metric, &source->unguessed)
            message_warning("%s: %s gets no unit, since its earlier values have none; to give it "
                            "one, import all of their files together with --unit",
                            source->account.path, *metric);
    }
    FOR_EACH (asked, &request->meanings)
        warn_of_idle_unit(passes, asked);
    FOR_EACH (key, &request->options.keys)
        warn_of_idle_key(passes, *key);
}

static void tell_replacement(const struct passes *passes)
{
    const struct replacement *replacement = &passes->replacement;
    size_t count = replacement->ids.count;
    if (count && !passes->request->quiet)
        message_note("this %s %zu run%s that an earlier import read in another way",
                     passes->request->dry_run ? "would replace" : "replaces", count, plural(count));
    if (replacement->excluded)
        message_warning("%zu of the replaced runs had been excluded, and their successors are not; "
                        "repeat `pb-store exclude`",
                        replacement->excluded);
}

static void tell_dry_run(const struct passes *passes)
{
    uint64_t runs = 0;
    FOR_EACH (source, &passes->sources)
        runs += source->account.runs;
    runs -= passes->known;
    message_note("%ju run%s would be stored in %s, %ju there already", (uintmax_t)runs,
                 plural(runs), passes->request->store, (uintmax_t)passes->known);
}

static bool import_files(struct arena *arena, struct import_request request, struct error *error)
{
    if (!record_check_keys(&request.labels, error))
        return error_prefix(error, "--label: ");
    if (!placing_read_units(arena, &request, error))
        return false;
    SCOPED(passes) passes = {.request = &request, .arena = arena};
    if (!passes_run(&passes, error))
        return false;
    tell_findings(&passes);
    if (request.dry_run)
        tell_dry_run(&passes);
    else if (!outlet_commit(&passes.outlet, error))
        return false;
    tell_replacement(&passes);
    return true;
}

static int import(const struct invocation *invocation, struct error *error)
{
    struct import_request request = *(const struct import_request *)invocation->settings;
    request.paths = invocation->operands;
    /* The two files that pb-report compares must not become two benchmarks by their names. */
    request.unnamed = invocation->has_caller ? "results" : NULL;
    return import_files(invocation->arena, request, error) ? EXIT_DONE : EXIT_NOT_DONE;
}

#define AT(member) offsetof(struct import_request, member)

static const struct flag flags[] = {
    {"store", 's', FLAG_TEXT, AT(store), "FILE",
     "where runs are kept; - writes records to standard output", USUAL_STORE},
    {"as", 0, FLAG_TEXT, AT(format), "FORMAT",
     "the format, where it cannot be told: its name, or the path of your own format file"},
    {"keys", 0, FLAG_LIST, AT(options.keys), "NAME,NAME",
     "the columns or fields that tell results apart (default: those with text, and swept numbers)"},
    {"benchmark", 'b', FLAG_TEXT, AT(benchmark), "NAME",
     "the runs' benchmark (default: from the file, or its name)"},
    {"target", 't', FLAG_TEXT, AT(target), "NAME", "the runs' target"},
    {"label", 'l', FLAG_PAIRS, AT(labels), "KEY=VALUE", "a further key of every run"},
    {"columns", 0, FLAG_LIST, AT(options.columns), "NAME,NAME",
     "the heading of a table that has none"},
    {"unit", 0, FLAG_PAIRS, AT(options.units), "METRIC=UNIT",
     "the unit of a metric that has none, which way is better, or both: t=ms, score=higher, "
     "t=ms,lower"},
    {"delimiter", 0, FLAG_TEXT, AT(options.delimiter), "CHARACTER",
     "what separates a table's cells; write tab for a tab"},
    {"decimal", 0, FLAG_TEXT, AT(options.decimal), "SIGN", "the decimal sign", NULL, "point|comma"},
    {"dates", 0, FLAG_TEXT, AT(options.dates), "ORDER", "how to read a date such as 01/02/2026",
     NULL, DATE_ORDER_CHOICES},
    {"each-repetition", 0, FLAG_SWITCH, AT(options.each_repetition), NULL,
     "count repetitions inside one process as runs, which makes intervals too narrow"},
    {"dry-run", 0, FLAG_SWITCH, AT(dry_run), NULL, "show what would be read, and store nothing"},
    {"quiet", 'q', FLAG_SWITCH, AT(quiet), NULL, "do not say what was found"},
    {0},
};

const struct command import_command = {
    .name = "import",
    .summary = "store the results that other tools wrote",
    .usage = "FILE... [options]",
    .description =
        "Tells each file's format by its contents, and says what it found and what it "
        "left out. Either all files are stored or none is. A file that was imported "
        "before is not stored again, and of one that has grown only the new runs are. "
        "If other options make a file read differently, the new runs replace the earlier ones.",
    .examples = "pb-collect import hyperfine.json\n"
                "pb-collect import times.csv --dry-run\n"
                "pb-collect import old.txt --target old -s go.h5\n"
                "pb-collect import sizes.csv --keys allocator,threads --label commit=3f9a",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct import_request),
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = import,
};
