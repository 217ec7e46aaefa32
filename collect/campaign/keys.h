/* The keys of a campaign file. */
#ifndef PB_CAMPAIGN_KEYS_H
#define PB_CAMPAIGN_KEYS_H

#include "store/lib/yaml/shape.h"

extern const struct known_key campaign_keys[];

#endif
