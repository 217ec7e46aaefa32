/* The subcommands of pb-report, each in the file of its name, and what they share. */
#ifndef PB_REPORT_COMMANDS_H
#define PB_REPORT_COMMANDS_H

#include "report/spec/flags.h"
#include "report/view/view.h"

extern const struct command summary_command, runs_command, samples_command, show_command,
    machines_command, compare_command, history_command, plot_command, allocations_command,
    html_command, make_command, report_init_command, imprecise_command, check_command;

/* Reads the flags with which the subcommand's settings start. */
bool report_specify(const struct invocation *invocation, enum subject subject,
                    struct specification *spec, struct error *error);
/* What a subcommand does with its result. Returns the exit status. */
typedef int report_output(const void *context, const struct result *result, struct error *error);
/* Queries the stores that the operands name, or else results.h5, and warns of waiting spools. */
int report_run(const struct invocation *invocation, const struct specification *spec,
               report_output *output, const void *context, struct error *error);
/* The same with something in the place of query_run. */
typedef const struct result *report_query(struct arena *arena, struct sources sources,
                                          const struct specification *spec, struct error *error);
int report_run_with(const struct invocation *invocation, const struct specification *spec,
                    report_query *query, report_output *output, const void *context,
                    struct error *error);
/* The same on stores that are open, and which it closes. */
int report_run_on(const struct invocation *invocation, struct sources sources,
                  const struct specification *spec, report_query *query, report_output *output,
                  const void *context, struct error *error);
void warn_of_idle_naming(struct arena *arena, struct store *store,
                         const struct specification *spec);
void warnings_print(const struct selection *selection);
/* Prints the tables, and then the warnings. */
void report_print(const struct selection *selection, const struct tables *tables);
/* All of a subcommand that only prints tables. */
int report_tables(const struct invocation *invocation, enum subject subject, view_function *view,
                  struct error *error);

/* compare.c: chooses the usual metrics and the layout of contrasts. */
void specify_verdicts(struct specification *spec);
/* compare.c: prints contrasts, and gives the gate's status if it is on. Takes no context. */
report_output print_verdicts;

#endif
