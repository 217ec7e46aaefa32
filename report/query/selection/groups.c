/* Sorts the chosen runs, and their rows, into groups. */
#include "report/query/selection/gathering.h"
#include "report/query/selection/samples.h"
#include "store/lib/base/hash.h"

struct grouping {
    struct gathering *gathering;
    struct arena *arena, scratch;
    bool shows_role;
    struct names identities; /* in the order of the gathering's groups */
    struct strbuf identity;
    struct pairs keys; /* those of the group in hand */
    struct filling **of_run_set;
    struct names
        shortcuts; /* from a run set and a run's own keys, or a group and a row's, to a group */
    struct {
        LIST_OF(struct filling *);
    } targets;
    struct names members; /* a group with one of its hosts or batches */
    struct sampling sampling;
};

static void add_key(struct grouping *grouping, const char *name, const char *value)
{
    if (value && !strings_contain(&grouping->gathering->query.scope.pool, name))
        *list_add(NULL, &grouping->keys) = (struct pair){name, value};
}

static struct filling *group_with(struct grouping *grouping, enum role role,
                                  const struct filling *parent)
{
    const struct pairs *keys = &grouping->keys;
    struct gathering *gathering = grouping->gathering;
    strbuf_set_length(&grouping->identity, 0);
    strbuf_add_bytes(&grouping->identity, (char[]){(char)role, parent != NULL}, 2);
    keys_identity(keys, &grouping->identity);
    size_t at =
        names_add_bytes(&grouping->identities, grouping->identity.text, grouping->identity.length);
    if (at == gathering->groups.count) {
        struct filling *filling = arena_new(grouping->arena, 1, sizeof *filling);
        struct pair *items = arena_new(grouping->arena, keys->count, sizeof *items);
        for (size_t i = 0; i < keys->count; i++)
            items[i] = keys->items[i];
        filling->group =
            (struct group){.keys = {.items = items, .count = keys->count, .capacity = keys->count},
                           .role = role,
                           .benchmark = parent ? parent->group.benchmark : NULL,
                           .parent = parent ? &parent->group : NULL,
                           .order = at,
                           .first_start = MOMENT_UNKNOWN,
                           .last_start = MOMENT_UNKNOWN};
        filling->pool = parent ? NULL : arena_new(grouping->arena, 1, sizeof *filling->pool);
        filling->expected_runs = parent ? parent->expected_runs : 0;
        *list_add(grouping->arena, &gathering->groups) = &filling->group;
    }
    return (struct filling *)gathering->groups.items[at];
}

static void add_member(struct grouping *grouping, struct strings *members, const char *name)
{
    if (!name || (members->count && text_equal(members->items[members->count - 1], name)))
        return;
    if (members->count) {
        strbuf_set_length(&grouping->identity, 0);
        strbuf_add_bytes(&grouping->identity, &members, sizeof members);
        strbuf_add(&grouping->identity, name);
        if (text_equal(members->items[0], name) ||
            !names_insert_bytes(&grouping->members, grouping->identity.text,
                                grouping->identity.length))
            return;
    }
    strings_add(grouping->arena, members, name);
}

static struct filling *group_of_run_set(struct grouping *grouping, const struct run_set *run_set,
                                        const char *round, const char *date)
{
    const struct strings *by = &grouping->gathering->query.scope.by;
    const struct point *point = run_set->point;
    grouping->keys.count = 0;
    add_key(grouping, "benchmark", point->benchmark);
    add_key(grouping, "target", point->target);
    for (size_t i = 0; i < point->args.count + point->labels.count; i++) {
        const struct pair *key = i < point->args.count
                                     ? &point->args.items[i]
                                     : &point->labels.items[i - point->args.count];
        add_key(grouping, key->name, key->value);
    }
    for (size_t i = 0; i < by->count; i++)
        if (key_is_reserved(by->items[i]) && !pairs_get(&grouping->keys, by->items[i]))
            add_key(grouping, by->items[i],
                    text_equal(by->items[i], "round")  ? round
                    : text_equal(by->items[i], "date") ? date
                                                       : run_set_get(run_set, by->items[i]));
    if (grouping->shows_role) {
        const char *name = pairs_get(&grouping->keys, "role") ? "run_role" : "role";
        *list_add(NULL, &grouping->keys) = (struct pair){name, role_names[run_set->role]};
    }
    struct filling *filling = group_with(grouping, run_set->role, NULL);
    struct doubts *doubts = &grouping->gathering->selection->doubts;
    if (!filling->group.benchmark) {
        filling->group.benchmark = run_set->benchmark;
        filling->group.build = run_set->build;
        filling->group.origin = (struct origin){&doubts->machines, run_set->host, run_set->batch};
    }
    const struct run_sets *run_sets = grouping->gathering->run_sets;
    doubts_pool(doubts, filling->pool, run_sets, (size_t)(run_set - run_sets->items));
    add_member(grouping, &filling->group.hosts, run_set->host);
    add_member(grouping, &filling->group.batches, run_set->batch);
    return filling;
}

/* Where the shortcut leads. `is_new` says that the caller must fill that in. */
static struct filling **shortcut(struct grouping *grouping, uint64_t from, uint64_t by,
                                 uint64_t and_by, bool *is_new)
{
    size_t at =
        names_add_bytes(&grouping->shortcuts, (uint64_t[]){from, by, and_by}, 3 * sizeof(uint64_t));
    *is_new = at == grouping->targets.count;
    return *is_new ? list_add(NULL, &grouping->targets) : &grouping->targets.items[at];
}

static struct filling *group_of_run(struct grouping *grouping, const struct block *block,
                                    size_t run)
{
    const struct gathering *gathering = grouping->gathering;
    uint32_t run_set = block->run_set[run];
    if (run_set == NO_RUN_SET || !gathering->by_run)
        return run_set == NO_RUN_SET ? NULL : grouping->of_run_set[run_set];
    if (gathering->run_sets->items[run_set].skipped ||
        (gathering->passes && !gathering->passes[block->first + run]))
        return NULL;
    char round_text[MOMENT_TEXT_SIZE], date_text[MOMENT_TEXT_SIZE];
    const char *round = round_key(block->round[run], round_text),
               *date = date_key(block->start[run], date_text);
    bool is_new, by_round = strings_contain(&gathering->query.scope.by, "round");
    struct filling **found = shortcut(grouping, run_set, by_round ? (uint32_t)block->round[run] : 0,
                                      date ? hash_bytes(date, DATE_LENGTH).low : 0, &is_new);
    if (is_new)
        *found = group_of_run_set(grouping, &gathering->run_sets->items[run_set],
                                  by_round ? arena_text(grouping->arena, round) : NULL,
                                  arena_text(grouping->arena, date));
    return *found;
}

static struct filling *group_of_row(struct grouping *grouping, const struct filling *parent,
                                    const struct stored_benchmark *benchmark,
                                    const struct pairs *row_keys)
{
    bool is_new;
    struct filling **found =
        shortcut(grouping, (uintptr_t)parent, (uintptr_t)row_keys, (uintptr_t)benchmark, &is_new);
    if (is_new && selection_accepts_row(grouping->gathering->selection, benchmark, row_keys)) {
        grouping->keys.count = 0;
        FOR_EACH (key, &parent->group.keys)
            *list_add(NULL, &grouping->keys) = *key;
        for (size_t i = 0; i < benchmark->keys.count; i++)
            if (benchmark->keys.items[i].place == AS_ROW_KEY)
                add_key(grouping, benchmark->keys.items[i].name,
                        pairs_get(row_keys, benchmark->keys.items[i].name));
        *found = group_with(grouping, parent->group.role, parent);
    }
    return *found;
}

static void count_run(struct grouping *grouping, struct filling *filling, const struct block *block,
                      size_t run)
{
    struct group *group = &filling->group;
    enum status status = block->status[run];
    ++*(status == STATUS_OK        ? &group->ok
        : status == STATUS_SKIPPED ? &group->skipped
                                   : &group->failed);
    if (status == STATUS_OK)
        doubts_count(&grouping->gathering->selection->doubts, filling->pool,
                     grouping->gathering->run_sets, block, run);
    if (grouping->gathering->query.keep_runs) {
        if (!group->runs.items) {
            group->runs.capacity = filling->expected_runs;
            group->runs.items =
                arena_new(grouping->arena, group->runs.capacity, sizeof *group->runs.items);
        }
        *list_add(grouping->arena, &group->runs) = (uint32_t)(block->first + run);
    }
    int64_t start = block->start ? block->start[run] : MOMENT_UNKNOWN;
    if (start != MOMENT_UNKNOWN &&
        (group->first_start == MOMENT_UNKNOWN || start < group->first_start))
        group->first_start = start;
    group->last_start = start > group->last_start ? start : group->last_start;
}

static void read_block(struct grouping *grouping, const struct block *block)
{
    struct gathering *gathering = grouping->gathering;
    struct filling **runs = arena_new(&grouping->scratch, block->count, sizeof *runs),
                   **rows = arena_new(&grouping->scratch, block->rows.count, sizeof *rows);
    for (size_t run = 0; run < block->count; run++) {
        struct filling *filling = group_of_run(grouping, block, run);
        if (filling)
            count_run(grouping, filling, block, run);
        runs[run] = block->status[run] == STATUS_OK ? filling : NULL;
    }
    for (size_t row = 0; row < block->rows.count; row++) {
        uint32_t run = block->rows.items[row].run;
        rows[row] = runs[run]
                        ? group_of_row(grouping, runs[run],
                                       gathering->run_sets->items[block->run_set[run]].benchmark,
                                       block->rows.items[row].keys)
                        : NULL;
    }
    struct derived_block all = {block->columns, block->row_columns};
    if (!gathering->query.without_values)
        all = derive_block(&gathering->selection->derivations, &gathering->request,
                           gathering->run_sets, block, &grouping->scratch);
    for (size_t i = 0; i < all.columns.count; i++)
        samples_fill(&grouping->sampling, block, &all.columns.items[i], runs, false);
    for (size_t i = 0; i < all.row_columns.count; i++)
        samples_fill(&grouping->sampling, block, &all.row_columns.items[i], rows, true);
}

bool groups_gather(struct gathering *gathering, struct scan *scan)
{
    const struct run_sets *run_sets = gathering->run_sets;
    const struct strings *by = &gathering->query.scope.by;
    struct grouping grouping = {.gathering = gathering,
                                .arena = gathering->arena,
                                .shows_role = strings_contain(by, "role"),
                                .sampling.gathering = gathering};
    gathering->by_run = strings_contain(by, "round") || strings_contain(by, "date");
    gathering->by_run |= gathering->passes != NULL;
    for (size_t i = 0; i < run_sets->count; i++)
        grouping.shows_role |= !run_sets->items[i].skipped && run_sets->items[i].role != ROLE_TIMED;
    grouping.of_run_set = memory_new(run_sets->count, sizeof *grouping.of_run_set);
    for (size_t i = 0; !gathering->by_run && i < run_sets->count; i++) {
        if (run_sets->items[i].skipped)
            continue;
        grouping.of_run_set[i] = group_of_run_set(&grouping, &run_sets->items[i], NULL, NULL);
        grouping.of_run_set[i]->expected_runs += (uint32_t)run_sets->items[i].run_count;
    }
    gathering->request.with_rows = true;
    gathering->request.with_start = gathering->by_run || gathering->query.with_times ||
                                    gathering->query.spec->subject == SUBJECT_OVERVIEW;
    gathering->request.with_round = gathering->by_run || gathering->query.with_rounds ||
                                    gathering->selection->derivations.count;
    scan_request(scan, &gathering->request);
    for (const struct block *block; !grouping.sampling.failed && (block = scan_next(scan));
         arena_reset(&grouping.scratch))
        read_block(&grouping, block);
    free(grouping.of_run_set);
    free(grouping.targets.items);
    free(grouping.keys.items);
    sampling_release(&grouping.sampling);
    names_release(&grouping.identities);
    names_release(&grouping.shortcuts);
    names_release(&grouping.members);
    strbuf_release(&grouping.identity);
    arena_release(&grouping.scratch);
    return !grouping.sampling.failed;
}
