#include "report/commands.h"
#include "report/view/view.h"

struct runs_flags {
    struct query_flags query;
    struct table_flags table;
};

static int runs(const struct invocation *invocation, struct error *error)
{
    const struct runs_flags *flags = invocation->settings;
    bool exact = table_format_chosen(&flags->table)->exact;
    struct query query = {flags->query, exact ? METRICS_ALL : METRICS_MAIN, .without_values = true,
                          .keep_runs = true};
    struct store *store = report_open(invocation, 0, error);
    struct selection *selection =
        store ? query_select(invocation->arena, store, &query, error) : NULL;
    struct tables tables = {0};
    bool done = selection && view_runs(selection, &flags->query.pool, exact, &tables, error);
    if (done) {
        tables_print(&tables, &flags->table);
        warnings_print(&selection->warnings);
    }
    store_close(store);
    return done ? EXIT_DONE : EXIT_NOT_DONE;
}

const struct command runs_command = {
    .name = "runs",
    .summary = "one line for each run",
    .usage = "[FILE] [options]",
    .description = "Lists the runs in the order stored, with a further line for each row that they "
                   "printed. --by adds the columns host, build, batch, round and date.",
    .examples = "pb-report runs results.h5 --where target=jemalloc --by round\npb-report runs "
                "results.h5 --format csv >runs.csv",
    .groups =
        (const struct flag_group[]){
            {"Selection", query_flag_table, offsetof(struct runs_flags, query)},
            {"Output", table_flag_table, offsetof(struct runs_flags, table)},
            {0}},
    .settings_size = sizeof(struct runs_flags),
    .most_operands = 1,
    .run = runs,
};
