/* Events by name: perf's generic ones, raw codes, and through libpfm4 the CPU's own. */
#ifndef PB_PROBE_EVENT_NAMES_H
#define PB_PROBE_EVENT_NAMES_H

#include "collect/spawner/protocol.h"
#include "store/lib/base/error.h"

/* The name's ending ":u", ":k" or ":uk", or NULL. */
const char *event_levels(const char *name);
bool event_find(const char *name, struct event_request *event);
/* As event_find, with an error that says what to write instead. */
bool event_check(const char *name, struct error *error);

#endif
