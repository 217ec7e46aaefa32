/* The subcommands of pb-report, each in the file of its name. */
#ifndef PB_REPORT_COMMANDS_H
#define PB_REPORT_COMMANDS_H

#include "store/lib/base/command.h"

extern const struct command summary_command;
extern const struct command runs_command;
extern const struct command compare_command;
extern const struct command history_command;

#endif
