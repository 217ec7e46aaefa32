/* pb-store's subcommands, each defined in the file of its name. */
#ifndef PB_STORE_COMMANDS_H
#define PB_STORE_COMMANDS_H

#include "store/lib/base/command.h"

extern const struct command append_command, list_command, export_command, merge_command,
    verify_command, recover_command, tally_command;

#endif
