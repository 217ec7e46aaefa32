/* Keeps two processes on a machine from filling the same gaps of a store. */
#ifndef PB_RUN_CLAIM_H
#define PB_RUN_CLAIM_H

#include "collect/campaign/campaign.h"

/* The claim lasts as long as this process. */
bool claim_campaign(const struct campaign *campaign, const char *store, struct arena *arena,
                    struct error *error);

#endif
