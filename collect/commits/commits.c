#include "collect/commits/commits.h"

#include <math.h>

#include "collect/client/campaign_lock.h"
#include "collect/client/sink.h"
#include "collect/client/store_file.h"
#include "collect/commits/survey.h"
#include "collect/display/closing.h"
#include "collect/process/interrupt.h"
#include "collect/source/ancestry.h"
#include "collect/source/trees.h"
#include "store/lib/system/message.h"

/* Each tree of a group takes a descriptor, and each of its pairings memory and watched files. */
enum { GROUP_LIMIT = 100, GROUP_PAIRINGS_LIMIT = 20000 };

#define AT(member) offsetof(struct commits_flags, member)

const struct flag commits_flags[] = {
    {"commits", 0, FLAG_LIST, AT(revisions), "A..B",
     "build and measure the commits after A up to B, or a list such as v1.0,v1.1,HEAD"},
    {"every", 0, FLAG_COUNT, AT(every), "N", "take every Nth commit of a range, and its last"},
    {"reference", 0, FLAG_TEXT, AT(reference), "REV",
     "measure this commit beside each one, so that a change of machine cancels out"},
    {0},
};

struct sides {
    LIST_OF(struct side);
};

struct follower {
    struct request request;
    struct arena *arena;
    double deadline;
    struct trees trees;
    struct commits selected;
    struct survey survey;
    struct commits unrecorded; /* what the store must learn from the next batch */
    struct tree *reference;    /* once it is built */
    LIST(size_t) queue;        /* the places of the selected commits that lack runs */
    size_t taken;              /* of those */
};

bool commits_check(const struct request *request, const struct commits_flags *flags,
                   struct error *error)
{
    if (!flags->revisions.count)
        return (flags->every < 0 && !flags->reference) ||
               error_set(error, "--every and --reference belong to --commits; add it, as in "
                                "--commits v1.0..HEAD");
    if (flags->every == 0)
        return error_set(error, "--every must be at least 1");
    if (flags->every > 0 &&
        !strstr(strings_join(request->invocation->arena, &flags->revisions, ","), ".."))
        return error_set(error,
                         "--every thins a range, and --commits has none; write it like A..B");
    if (request->flags.precision >= 0)
        return error_set(error, "--precision does not go with --commits; give a number with -n");
    return request_check(request, error);
}

static const char *store_of(const struct follower *follower)
{
    const char *store = follower->request.flags.store;
    return text_equal(store, "-") ? NULL : store;
}

static bool select_commits(struct follower *follower, const struct commits_flags *flags,
                           struct error *error)
{
    struct repository *repository = &follower->trees.repository;
    if (!repository_need_history(repository, error))
        return false;
    if (!repository_select(repository, &flags->revisions, flags->every, &follower->selected, error))
        return error_prefix(error, "--commits: ");
    if (!flags->reference)
        return true;
    follower->survey.reference = repository_find(repository, flags->reference, error);
    return follower->survey.reference || error_prefix(error, "--reference: ");
}

/* Runs that wait in a spool must count, and no build is begun for a store that cannot take runs. */
static bool take_store(const struct follower *follower, struct error *error)
{
    const char *store = store_of(follower);
    if (!store || follower->request.flags.dry_run)
        return true;
    if (!sink_check(follower->arena, store, error))
        return false;
    if (!campaign_lock(follower->request.campaign, store, follower->arena, error))
        return false;
    return sink_recover(follower->arena, store, error);
}

/*
 * The newest comes first, and then ever finer steps through the range. So each group spans all of
 * it, and a machine that changes between two groups does not look like a step at one commit.
 */
static void fill_queue(struct follower *follower)
{
    size_t count = follower->selected.count, slots = 1;
    while (slots < count)
        slots *= 2;
    for (size_t slot = 0; slot < slots; slot++) {
        size_t back = 0;
        for (size_t bit = 1; bit < slots; bit *= 2)
            back = 2 * back + ((slot & bit) != 0);
        if (back < count && follower->survey.wanted[count - 1 - back])
            *list_add(follower->arena, &follower->queue) = count - 1 - back;
    }
}

static void announce(const struct follower *follower)
{
    size_t count = follower->selected.count, lacking = follower->queue.count;
    if (follower->request.flags.quiet)
        return;
    if (!lacking)
        message_note("nothing to do: the store has the runs of %zu commit%s already", count,
                     plural(count));
    else if (lacking < count)
        message_note("%zu of %zu commits lack%s runs", lacking, count, lacking == 1 ? "s" : "");
    if (follower->survey.failed)
        message_note("%zu commit%s failed earlier; --retry-failed tries again",
                     follower->survey.failed, plural(follower->survey.failed));
}

static struct pairs labels_of(struct arena *arena, const char *commit, const char *reference)
{
    struct pairs labels = {0};
    pairs_set(arena, &labels, COMMIT_LABEL, commit);
    if (reference)
        pairs_set(arena, &labels, REFERENCE_LABEL, reference);
    return labels;
}

static void add_sides(const struct follower *follower, struct sides *sides, struct tree *tree,
                      struct tree *reference, const bool *wanted)
{
    struct arena *arena = follower->arena;
    const char *hash = tree->commit->hash;
    *list_add(arena, sides) =
        (struct side){.tree = tree, .labels = labels_of(arena, hash, NULL), .wanted = wanted};
    if (reference && !tree->failure.reason)
        *list_add(arena, sides) =
            (struct side){.tree = reference,
                          .labels = labels_of(arena, hash, reference->commit->hash),
                          .wanted = wanted};
}

/* Finds what is wrong with the campaign before the first build, which may take long. */
static bool check_campaign(struct follower *follower, struct error *error)
{
    const struct campaign *campaign = follower->request.campaign;
    struct tree *tree = trees_pretend(&follower->trees, &follower->selected.items[0]);
    struct sides sides = {0};
    add_sides(follower, &sides, tree, follower->survey.reference ? tree : NULL, NULL);
    for (size_t i = 0; i < campaign->warnings.count; i++)
        message_warning("%s", campaign->warnings.items[i]);
    return campaign_of_sides(campaign, sides.items, sides.count, follower->arena, error);
}

static bool prepare(struct follower *follower, const struct commits_flags *flags,
                    struct error *error)
{
    const struct runner_flags *asked = &follower->request.flags;
    struct loudness loudness = runner_loudness(asked);
    if (!trees_open(&follower->trees, follower->request.campaign, loudness, follower->arena, error))
        return false;
    follower->survey = (struct survey){
        .campaign = follower->request.campaign,
        .commits = &follower->selected,
        .goal = {.more = asked->more, .fresh = asked->fresh, .retry_failed = asked->retry_failed},
        .arena = follower->arena};
    if (!select_commits(follower, flags, error) || !check_campaign(follower, error))
        return false;
    if (!take_store(follower, error) || !survey_take(&follower->survey, store_of(follower), error))
        return false;
    fill_queue(follower);
    announce(follower);
    return ancestry_connect(&follower->trees.repository, &follower->selected,
                            &follower->survey.stored, &follower->unrecorded, error);
}

static struct tree *get_tree(struct follower *follower, const struct commit *commit,
                             struct error *error)
{
    if (follower->request.flags.dry_run)
        return trees_pretend(&follower->trees, commit);
    return trees_get(&follower->trees, commit, error);
}

static bool build_reference(struct follower *follower, struct error *error)
{
    if (!follower->survey.reference || !follower->queue.count)
        return true;
    follower->trees.progress = "the reference: ";
    follower->reference = get_tree(follower, follower->survey.reference, error);
    if (!follower->reference || !follower->reference->failure.reason)
        return follower->reference;
    failure_print(follower->reference->name, &follower->reference->failure);
    return error_set(error,
                     "the reference does not build; mend the cause above, or name another commit "
                     "with --reference");
}

/* The next tree is taken to be of the mean size. Half of the budget is kept for measuring. */
static bool has_room(const struct follower *follower, size_t members, double began)
{
    const struct campaign *campaign = follower->request.campaign;
    uint64_t size = follower->trees.held_size;
    if (!members || follower->request.flags.dry_run)
        return true;
    if (members >= GROUP_LIMIT || members * campaign->pairings.count >= GROUP_PAIRINGS_LIMIT)
        return false;
    if (size + size / (members + (follower->reference != NULL)) > campaign->source->cache_limit)
        return false;
    return clock_seconds() - began < (follower->deadline - began) / 2;
}

static bool build_group(struct follower *follower, struct sides *sides, struct error *error)
{
    double began = clock_seconds();
    for (size_t members = 0;
         follower->taken < follower->queue.count && has_room(follower, members, began); members++) {
        size_t place = follower->queue.items[follower->taken++];
        follower->trees.progress =
            arena_format(follower->arena, "%zu/%zu: ", follower->taken, follower->queue.count);
        struct tree *tree = get_tree(follower, &follower->selected.items[place], error);
        if (!tree)
            return false;
        add_sides(follower, sides, tree, follower->reference, follower->survey.wanted[place]);
    }
    return true;
}

/* The first batch tells the store of the other commits, and with --fresh that their runs are old.
 */
static void add_outlook(struct follower *follower, struct campaign *group)
{
    SCOPED(names) measured = {0};
    for (size_t i = 0; i < group->commits.count; i++)
        names_add(&measured, group->commits.items[i].hash);
    for (size_t i = 0; i < follower->unrecorded.count; i++)
        if (names_insert(&measured, follower->unrecorded.items[i].hash))
            *list_add(follower->arena, &group->other_commits) = follower->unrecorded.items[i];
    follower->unrecorded.count = 0;
    group->newest_commit = follower->selected.items[follower->selected.count - 1].hash;
    for (size_t i = follower->taken; follower->request.flags.fresh && i < follower->queue.count;
         i++)
        strings_add(follower->arena, &group->later_commits,
                    follower->selected.items[follower->queue.items[i]].hash);
}

/* Also one without commits makes a batch, since that stores the campaign's policy. */
static int run_group(struct follower *follower, struct error *error)
{
    struct request request = follower->request;
    struct sides sides = {0};
    if (!build_group(follower, &sides, error))
        return EXIT_NOT_DONE;
    struct campaign *group =
        campaign_of_sides(request.campaign, sides.items, sides.count, follower->arena, error);
    if (!group)
        return EXIT_NOT_DONE;
    add_outlook(follower, group);
    request.campaign = group;
    request.flags.quiet |= !sides.count;
    if (request.flags.budget >= 0)
        request.flags.budget = fmax(follower->deadline - clock_seconds(), 0);
    int status = runner_run(&request, error);
    trees_let_go(&follower->trees, follower->reference ? 1 : 0);
    follower->request.flags.fresh = false;
    if (store_file_name())
        follower->request.flags.store = store_file_name();
    return status;
}

static int run_groups(struct follower *follower, struct error *error)
{
    int worst = EXIT_DONE;
    bool may_go_on = true;
    while (may_go_on) {
        int status = run_group(follower, error);
        worst = MAX(worst, status);
        may_go_on = follower->taken < follower->queue.count &&
                    clock_seconds() < follower->deadline &&
                    worst <= (follower->request.flags.fail_fast ? EXIT_DONE : EXIT_BAD_NEWS);
    }
    return worst;
}

static void conclude(const struct follower *follower, const struct runner_flags *asked)
{
    size_t left = follower->queue.count - follower->taken;
    const char *store = store_of(follower);
    if (left && store && asked->more < 0)
        message_note("%zu commit%s not begun; the same command%s goes on from here", left,
                     left == 1 ? " was" : "s were", asked->fresh ? " without --fresh" : "");
    else if (left)
        message_note("%zu commit%s not begun", left, left == 1 ? " was" : "s were");
    if (store && !asked->quiet && !asked->dry_run && !interrupt_signal())
        message_note("`pb-report history %s` shows what changed", store);
}

int commits_run(const struct request *request, const struct commits_flags *flags,
                struct error *error)
{
    double budget = request->flags.budget;
    struct follower follower = {.request = *request,
                                .arena = request->invocation->arena,
                                .deadline = budget >= 0 ? clock_seconds() + budget : INFINITY};
    follower.request.flags.any_host = true;
    bool is_ready = prepare(&follower, flags, error) && build_reference(&follower, error);
    int status = is_ready ? run_groups(&follower, error) : EXIT_NOT_DONE;
    trees_release(&follower.trees);
    if (interrupt_signal())
        status = EXIT_SIGNALLED + interrupt_signal();
    if (status != EXIT_NOT_DONE)
        conclude(&follower, &request->flags);
    return status;
}
