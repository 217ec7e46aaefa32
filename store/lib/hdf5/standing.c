/* Which cohorts are current, of another build, or retired: the rules are in scan.h. */
#include "store/lib/hdf5/cohorts.h"

struct finding {
    const struct batch *batch;
    const struct found_build *found;
    struct filters slice;
};

struct findings {
    LIST_OF(struct finding); /* newest first */
    bool has_fresh;
};

struct judge {
    struct store *store;
    bool by_host;
    struct arena arena;
    struct strbuf key;
    struct names pairings; /* a benchmark, target and set of labels */
    struct {
        LIST_OF(struct findings);
    } findings;
    struct names points; /* and hosts, if each has its own build */
    struct {
        LIST_OF(const struct cohort *);
    } latest;
};

static void spell_pairing(struct judge *judge, const char *benchmark, const char *target,
                          struct pairs labels)
{
    strbuf_set_length(&judge->key, 0);
    point_identity(&(struct point){benchmark, target, .labels = labels}, &judge->key);
}

static int newest_first(const void *left, const void *right)
{
    const struct batch *a = *(const struct batch *const *)left,
                       *b = *(const struct batch *const *)right;
    return a->start != b->start ? COMPARE(b->start, a->start) : COMPARE(b, a);
}

static void gather_findings(struct judge *judge)
{
    size_t count = judge->store->catalogue.batches.count;
    const struct batch **batches = arena_new(&judge->arena, count, sizeof *batches);
    for (size_t i = 0; i < count; i++)
        batches[i] = &judge->store->catalogue.batches.items[i];
    qsort(batches, count, sizeof *batches, newest_first);
    for (size_t i = 0; i < count; i++) {
        struct filters slice = {0};
        struct error ignored; /* they were parsed when the batch was read */
        filters_parse(&judge->arena, &batches[i]->where, &slice, &ignored);
        for (size_t j = 0; j < batches[i]->builds.count; j++) {
            const struct found_build *found = &batches[i]->builds.items[j];
            spell_pairing(judge, found->benchmark, found->target, batches[i]->labels);
            size_t at = names_add_bytes(&judge->pairings, judge->key.text, judge->key.length);
            if (at == judge->findings.count)
                (void)list_add(&judge->arena, &judge->findings);
            *list_add(&judge->arena, &judge->findings.items[at]) =
                (struct finding){batches[i], found, slice};
            judge->findings.items[at].has_fresh |= batches[i]->fresh;
        }
    }
}

static bool covers(const struct finding *finding, const struct cohort *cohort, bool on_its_host)
{
    return (!on_its_host || !finding->batch->host ||
            text_equal(finding->batch->host, cohort->host)) &&
           pairs_include(&cohort->point->args, &finding->found->args) &&
           filters_accept_point(&finding->slice, cohort->point);
}

static const struct cohort **latest_of(struct judge *judge, const struct cohort *cohort)
{
    strbuf_set_length(&judge->key, 0);
    strbuf_add_bytes(&judge->key, &cohort->point_number, sizeof cohort->point_number);
    strbuf_add(&judge->key, judge->by_host && cohort->host ? cohort->host : "");
    size_t at = names_add_bytes(&judge->points, judge->key.text, judge->key.length);
    return at == judge->latest.count ? list_add(&judge->arena, &judge->latest)
                                     : &judge->latest.items[at];
}

static enum standing judge_cohort(struct judge *judge, const struct cohort *cohort)
{
    spell_pairing(judge, cohort->point->benchmark, cohort->point->target, cohort->point->labels);
    size_t at = names_find_bytes(&judge->pairings, judge->key.text, judge->key.length);
    struct findings findings =
        at < judge->findings.count ? judge->findings.items[at] : (struct findings){0};
    const struct batch *own = store_batch(judge->store, cohort->batch);
    for (size_t i = 0; findings.has_fresh && i < findings.count; i++) {
        const struct batch *batch = findings.items[i].batch;
        if (own && newest_first(&batch, &own) >= 0)
            break;
        if (batch->fresh && covers(&findings.items[i], cohort, true))
            return STANDING_RETIRED;
    }
    const char *current = NULL;
    for (size_t i = 0; !current && i < findings.count; i++)
        if (covers(&findings.items[i], cohort, judge->by_host))
            current = findings.items[i].found->build;
    const struct cohort *latest = current ? NULL : *latest_of(judge, cohort);
    return text_equal(cohort->build, latest ? latest->build : current) ? STANDING_CURRENT
                                                                       : STANDING_OTHER_BUILD;
}

static bool has_standing(const struct cohort *cohort)
{
    return cohort->build && cohort->role == ROLE_TIMED;
}

void cohorts_judge(struct store *store, bool by_host, struct cohorts *cohorts)
{
    struct judge judge = {store, by_host};
    gather_findings(&judge);
    for (size_t i = 0; i < cohorts->count; i++) {
        const struct cohort *cohort = &cohorts->items[i],
                            **latest = has_standing(cohort) ? latest_of(&judge, cohort) : NULL;
        if (latest && (!*latest || (*latest)->last_run < cohort->last_run))
            *latest = cohort;
    }
    for (size_t i = 0; i < cohorts->count; i++)
        if (has_standing(&cohorts->items[i]))
            cohorts->items[i].standing = judge_cohort(&judge, &cohorts->items[i]);
    names_release(&judge.pairings);
    names_release(&judge.points);
    strbuf_release(&judge.key);
    arena_release(&judge.arena);
}
