#include "report/view/summary/leads.h"

void contest_enter(struct arena *arena, struct contest *contest, size_t race,
                   struct entrant entrant)
{
    if (race == contest->races.count)
        list_add(arena, &contest->races)->metric = entrant.metric;
    *list_add(arena, &contest->races.items[race].sides) = entrant.group;
    entrant.race = race;
    *list_add(arena, contest) = entrant;
}

bool contest_mark_leads(struct selection *selection, struct contest *contest, struct error *error)
{
    if (selection->spec->table.is_colorless)
        return true;
    if (!races_judge(selection, &contest->races, error))
        return false;
    FOR_EACH (entrant, contest)
        if (contest->races.items[entrant->race].leader == entrant->group &&
            entrant->cell->has_number)
            entrant->cell->tone = TONE_BEST;
    return true;
}
