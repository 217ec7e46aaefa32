/* --junit: a file for CI, with a test case for each point. */
#ifndef PB_RUN_JUNIT_H
#define PB_RUN_JUNIT_H

#include "collect/run/observer.h"

struct observer junit_observer(const char *path);

#endif
