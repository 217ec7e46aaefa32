/* Crosses a campaign's benchmarks with their targets. */
#ifndef PB_CAMPAIGN_PAIRINGS_H
#define PB_CAMPAIGN_PAIRINGS_H

#include "collect/campaign/campaign.h"

enum { CAMPAIGN_PAIRINGS_LIMIT = 100000 };

/* The campaign has its folder, labels and slice. `top` has passed keys_check. */
bool pairings_read(struct arena *arena, struct node *top, const struct campaign_flags *flags,
                   struct campaign *campaign, struct error *error);

#endif
