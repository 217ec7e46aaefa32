#include "report/query/profiles.h"

bool profiles_find(struct arena *arena, struct store *store, const struct query_flags *flags,
                   struct profiles *profiles, struct error *error)
{
    struct query query = {*flags, .without_values = true, .keep_runs = true, .allow_empty = true};
    query.flags.roles = (struct strings){0};
    strings_add(arena, &query.flags.roles, role_names[ROLE_PROFILE]);
    *profiles = (struct profiles){query_select(arena, store, &query, error)};
    for (size_t i = 0; profiles->selection && i < profiles->selection->groups.count; i++) {
        struct profile profile = {profiles->selection->groups.items[i]};
        for (size_t at = profile.group->runs.count; at-- > 0;) {
            if (!store_read_run(store, profile.group->runs.items[at], WITH_AMENDMENTS | WITH_SERIES,
                                arena, &profile.run, error))
                return false;
            if (profile.run.status != STATUS_OK ||
                !metrics_find(&profile.run.results.metrics, METRIC_ALLOCATIONS))
                continue;
            profile.bins = size_bins_from_rows(arena, &profile.run.results);
            for (size_t bin = 0; bin < profile.bins.count; bin++)
                profile.calls += profile.bins.items[bin].calls;
            *list_add(arena, profiles) = profile;
            break;
        }
    }
    return profiles->selection &&
           (profiles->count || error_set(error,
                                         "%s has no allocation profile of the selected points; "
                                         "`pb-collect profile` makes them",
                                         store_path(store)));
}
