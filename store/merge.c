#include <sys/stat.h>

#include "store/commands.h"
#include "store/intake.h"
#include "store/lib/base/message.h"
#include "store/lib/record/spool.h"
#include "store/selection.h"

struct merge_flags {
    struct strings where, drop;
};

static bool take(void *intake, const struct record *record, struct error *error)
{
    return intake_record(intake, record, error);
}

static bool is_same_file(const char *left, const char *right)
{
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Filters are checked against all inputs at once, since a key may be in only one of them. */
static bool check_inputs(const struct invocation *invocation,
                         const struct record_selection *selection, struct error *error)
{
    const struct strings *paths = &invocation->operands;
    bool filtered = selection->where.count || selection->drop.count, done = true;
    struct store **stores = arena_new(invocation->arena, paths->count, sizeof *stores);
    for (size_t i = 1; done && i < paths->count; i++) {
        if (is_same_file(paths->items[0], paths->items[i]))
            done = error_set(
                error, "%s is both the output and an input; merge into a new file, and rename that",
                paths->items[i]);
        else if (filtered)
            done = (stores[i - 1] = store_open(paths->items[i], error)) != NULL;
    }
    done = done &&
           record_filters_check(stores, paths->count - 1, "--where", &selection->where, error) &&
           record_filters_check(stores, paths->count - 1, "--drop", &selection->drop, error);
    for (size_t i = 0; i < paths->count; i++)
        store_close(stores[i]);
    return done;
}

static int merge(const struct invocation *invocation, struct error *error)
{
    const struct merge_flags *flags = invocation->settings;
    const struct strings *paths = &invocation->operands;
    struct intake intake = {0};
    struct record_selection selection = {.take = take, .context = &intake};
    bool done = filters_parse(invocation->arena, &flags->where, &selection.where, error) &&
                filters_parse(invocation->arena, &flags->drop, &selection.drop, error) &&
                check_inputs(invocation, &selection, error) &&
                (intake.writer = writer_open(paths->items[0], NULL, error));
    uint64_t offered = 0;
    for (size_t i = 1; done && i < paths->count; i++) {
        struct store *store = store_open(paths->items[i], error);
        done = store && (records_select(store, &selection, error) ||
                         error_prefix(error, "while merging %s: ", paths->items[i]));
        offered += store ? store_catalogue(store)->run_count : 0;
        store_close(store);
        spool_warn(paths->items[i]);
    }
    done = done && writer_commit(intake.writer, error);
    writer_close(intake.writer);
    if (done)
        message_note("%ju run%s added to %s, %ju there already, %ju left out",
                     (uintmax_t)intake.added, plural(intake.added), paths->items[0],
                     (uintmax_t)intake.known, (uintmax_t)(offered - intake.added - intake.known));
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"where", 'w', FLAG_REPEATED, offsetof(struct merge_flags, where), "KEY=VALUE",
     "take only the runs that pass all of these filters"},
    {"drop", 0, FLAG_REPEATED, offsetof(struct merge_flags, drop), "KEY=VALUE",
     "leave out the runs that pass any of these"},
    {0},
};

const struct command merge_command = {
    .name = "merge",
    .summary = "join stores, or copy one without some runs",
    .usage = "OUT IN...",
    .description = "Adds the runs of each IN to OUT, in one commit. It can be repeated, since no "
                   "run is stored twice. The filters apply to the inputs, so runs are removed by "
                   "merging into a new file.",
    .examples = "pb-store merge all.h5 node1.h5 node2.h5\n"
                "pb-store merge clean.h5 results.h5 --drop host=laptop",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct merge_flags),
    .least_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = merge,
};
