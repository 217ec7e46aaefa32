/* Tells the guard which files a campaign reads, before logs or reports are written among them. */
#ifndef PB_RUN_INPUTS_H
#define PB_RUN_INPUTS_H

#include "collect/campaign/campaign.h"
#include "collect/run/runner.h"

/* It looks at every point, so it is only for a batch that writes files besides its store. */
void inputs_guard(const struct request *request, const struct campaign_flags *flags);

#endif
