#include "store/lib/select/select.h"

#include "store/lib/base/utf8.h"

bool select_would_count(const struct run_set *run_set, struct standing standing,
                        enum purpose purpose)
{
    switch (purpose) {
    case FOR_REPORTS:
        return !standing.retired && !standing.other_build;
    case FOR_ALL_BUILDS:
        return !standing.retired;
    case FOR_RESUMING:
        return run_set->role == ROLE_TIMED && run_set->build && !standing.retired &&
               !standing.outdated;
    case FOR_ALL_RUNS:
    case FOR_COPYING:
        break;
    }
    return true;
}

bool select_counts(const struct run_set *run_set, struct standing standing, enum purpose purpose)
{
    if (run_set->excluded && purpose != FOR_COPYING)
        return false;
    return select_would_count(run_set, standing, purpose);
}

void exclusions_add(struct arena *arena, struct exclusions *exclusions, const char *why,
                    uint64_t runs)
{
    if (!runs || text_equal(why, REPLACED_REASON))
        return;
    size_t at = strings_place(&exclusions->reasons, why);
    if (at == exclusions->reasons.count)
        strings_add(arena, &exclusions->reasons, arena_text(arena, why));
    *list_at(arena, exclusions, at) += runs;
    exclusions->runs += runs;
}

const char *exclusions_describe(const struct exclusions *exclusions, struct arena *arena)
{
    enum { REASONS_SHOWN = 8 };
    struct strbuf text = {0};
    strbuf_format(&text, "%ju run%s excluded: ", (uintmax_t)exclusions->runs,
                  exclusions->runs == 1 ? " is" : "s are");
    for (size_t i = 0; i < MIN(exclusions->count, REASONS_SHOWN); i++) {
        strbuf_add(&text, i ? "; " : "");
        utf8_add_visible(&text, exclusions->reasons.items[i]);
        if (exclusions->count > 1)
            strbuf_format(&text, " (%ju)", (uintmax_t)exclusions->items[i]);
    }
    if (exclusions->count > REASONS_SHOWN)
        strbuf_format(&text, "; and %zu more, which `pb-store list --all` shows",
                      exclusions->count - REASONS_SHOWN);
    return strbuf_finish(&text, arena);
}
