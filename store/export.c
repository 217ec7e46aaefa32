#include "store/commands.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/system/message.h"
#include "store/transfer/selection.h"

struct export_flags {
    struct strings where;
    bool amended, printed_rows, current;
};

static int export_records(const struct invocation *invocation, struct error *error)
{
    const struct export_flags *flags = invocation->settings;
    struct record_selection selection = {.amended = flags->amended || flags->printed_rows,
                                         .printed_rows = flags->printed_rows,
                                         .purpose = flags->current ? FOR_REPORTS : FOR_COPYING};
    struct store *store = NULL;
    uint64_t runs = 0;
    if (filters_parse(invocation->arena, &flags->where, &selection.where, error))
        store = store_open(store_operand(invocation), error);
    /* Our own programs need no note about a filter that leaves nothing out. */
    bool done =
        store && (invocation->has_caller ? record_selection_check : record_selection_settle)(
                     invocation->arena, &selection, (struct filtered_stores){&store, 1}, error);
    done = done && records_print(store, selection, &runs, error);
    store_close(store);
    if (done && !runs && !invocation->has_caller)
        message_warning("no run of %s was exported%s; `pb-store list %s` shows what it has",
                        store_operand(invocation),
                        flags->where.count ? ", since none passes the filters" : "",
                        store_operand(invocation));
    if (done)
        spool_warn(store_operand(invocation));
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

static const struct flag flags[] = {
    {"where", 'w', FLAG_REPEATED, offsetof(struct export_flags, where), "KEY=VALUE",
     "only the runs that pass this filter on a key, status, id, start or a metric"},
    {"amended", 0, FLAG_SWITCH, offsetof(struct export_flags, amended), NULL,
     "print runs as amendments and renames have left them"},
    {"printed-rows", 0, FLAG_SWITCH, offsetof(struct export_flags, printed_rows), NULL,
     "as --amended, but the keys of rows keep the values that the programs printed"},
    {"current", 0, FLAG_SWITCH, offsetof(struct export_flags, current), NULL,
     "only the runs that reports use: none excluded, of other builds, or from before --fresh"},
    {0},
};

const struct command export_command = {
    .name = "export",
    .summary = "print a store's records as JSON Lines",
    .usage = "[FILE]",
    .description = "Prints every batch, run, amendment and correction. Appending them to a new "
                   "file makes an equal store.",
    .examples = "pb-store export results.h5 >runs.jsonl\n"
                "pb-store export results.h5 --where target=jemalloc | jq .metrics.wall_time",
    .groups = (const struct flag_group[]){{"Options", flags}, {0}},
    .settings_size = sizeof(struct export_flags),
    .most_operands = 1,
    .run = export_records,
};
