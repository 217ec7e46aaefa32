#include "report/commands.h"
#include "report/view/view.h"

struct history_settings {
    struct query_flags query;
    struct history_flags history;
    struct table_flags table;
};

static int history(const struct invocation *invocation, struct error *error)
{
    const struct history_settings *flags = invocation->settings;
    bool has_key =
        flags->history.along ||
        error_set(error, "say which key to follow, as in --along commit or --along date");
    struct store *store = has_key ? report_open(invocation, 0, error) : NULL;
    struct history *found =
        store ? history_find(invocation->arena, store, &(struct query){flags->query},
                             &flags->history, error)
              : NULL;
    struct tables tables = {0};
    if (found) {
        view_history(found, table_format_chosen(&flags->table)->exact, &tables);
        report_print(store, &tables, &flags->table, &found->warnings);
    }
    store_close(store);
    return found ? EXIT_DONE : EXIT_NOT_DONE;
}

#define AT(member) offsetof(struct history_settings, member)

const struct command history_command = {
    .name = "history",
    .summary = "find where a metric changed its level",
    .usage = "[FILE] --along KEY [options]",
    .description = "Follows each point's medians along a key, and lists each change of level with "
                   "the first value at the new one. Numbers and dates ascend. Other values go in "
                   "the order first measured, or as --order says.",
    .examples =
        "pb-report history results.h5 --along date\n"
        "git rev-list --reverse HEAD | pb-report history results.h5 --along commit --order -",
    .groups = (const struct flag_group[]){{"History", history_flag_table, AT(history)},
                                          {"Selection", query_flag_table, AT(query)},
                                          {"Output", table_flag_table, AT(table)},
                                          {0}},
    .settings_size = sizeof(struct history_settings),
    .most_operands = 1,
    .run = history,
};
