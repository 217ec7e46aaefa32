#include "collect/run/hooks.h"

#include "collect/display/closing.h"
#include "collect/process/interrupt.h"
#include "collect/process/jobs.h"
#include "store/lib/system/message.h"

/* The `setup` of a pairing's points. */
struct setups {
    struct variants variants;
    struct failure *failures; /* by variant; without a reason where it went well */
};

/* The hooks of one kind that have run. */
struct ran {
    struct names identities;
    LIST_OF(struct failure);
};

bool hooks_run_named(const struct hooks *hooks, struct arena *arena, const char *name,
                     const struct hook *hook, const struct pairs *env, struct failure *failure,
                     struct error *error)
{
    if (!hook->command.words.count)
        return true;
    struct job job = job_for_hook(hooks->campaign, hook, env);
    struct listening listening = {.show = hooks->show_output};
    struct outcome outcome;
    if (hooks->verbose)
        message_note("%s: %s", name, job_command_line(arena, &job));
    if (!supervisor_run(hooks->supervisor, arena, &job, &listening, &outcome, error))
        return false;
    if (outcome.run.status == STATUS_OK && !outcome.interrupted)
        return true;
    const char *reason = outcome.interrupted ? "interrupted" : outcome.run.reason;
    *failure = (struct failure){arena_format(arena, "%s failed: %s", name, reason),
                                job_command_line(arena, &job), outcome.err_tail};
    return true;
}

bool hooks_run(const struct hooks *hooks, struct arena *arena, enum hook_kind kind,
               const struct settings *settings, struct failure *failure, struct error *error)
{
    const struct hook *hook = &settings->hooks[kind];
    if (kind >= HOOK_AFTER_RUN && hook->command.words.count)
        interrupt_acknowledge();
    return hooks_run_named(hooks, arena, hook_names[kind], hook, hook_variables(settings, kind),
                           failure, error);
}

static bool run_closing(struct hooks *hooks, struct arena *arena, enum hook_kind kind,
                        const struct settings *settings, struct error *error)
{
    struct failure failure = {0};
    bool done = hooks_run(hooks, arena, kind, settings, &failure, error);
    hooks->closing_failed |= failure.reason != NULL;
    if (failure.reason)
        failure_print(settings->hooks[kind].command.place, &failure);
    return done;
}

/* `failure` gets the result of this run of the hook, or of an earlier one of the same. */
static bool run_once(struct hooks *hooks, enum hook_kind kind, size_t point, struct ran *ran,
                     struct failure *failure, struct error *error)
{
    struct settings settings = campaign_fill(hooks->campaign, point, 0, hooks->arena);
    const struct command_line *command = &settings.hooks[kind].command;
    struct strbuf identity = {0};
    for (size_t i = 0; i < command->words.count; i++)
        pair_pack(&identity, command->place, command->words.items[i]);
    if (settings.hooks[kind].of_target)
        keys_identity(&settings.env, &identity);
    size_t at = names_add_bytes(&ran->identities, identity.text, identity.length);
    strbuf_release(&identity);
    if (at < ran->count) {
        *failure = ran->items[at];
        return true;
    }
    bool done = kind == HOOK_SETUP ? hooks_run(hooks, hooks->arena, kind, &settings, failure, error)
                                   : run_closing(hooks, hooks->arena, kind, &settings, error);
    *list_add(hooks->arena, ran) = *failure;
    return done;
}

static bool run_each_once(struct hooks *hooks, enum hook_kind kind, struct setups **results,
                          struct error *error)
{
    struct setups *setups = *results =
        arena_new(hooks->arena, hooks->campaign->pairings.count, sizeof *setups);
    struct ran ran = {0};
    bool done = true;
    for (size_t i = 0; i < hooks->campaign->pairings.count; i++) {
        const struct pairing *pairing = &hooks->campaign->pairings.items[i];
        const struct strings *words = &pairing->settings.hooks[kind].command.words;
        struct variants variants = campaign_variants(pairing, words, hooks->arena);
        setups[i] = (struct setups){
            variants, arena_new(hooks->arena, variants.firsts.count, sizeof(struct failure))};
        for (size_t j = 0; done && words->count && j < variants.firsts.count; j++)
            if (!pairing_build_failure(pairing) && (kind == HOOK_TEARDOWN || !interrupt_signal()))
                done = run_once(hooks, kind, variants.firsts.items[j], &ran, &setups[i].failures[j],
                                error);
    }
    names_release(&ran.identities);
    return done;
}

bool hooks_set_up(struct hooks *hooks, struct error *error)
{
    return run_each_once(hooks, HOOK_SETUP, &hooks->setups, error);
}

bool hooks_tear_down(struct hooks *hooks, struct error *error)
{
    struct setups *unused;
    return run_each_once(hooks, HOOK_TEARDOWN, &unused, error);
}

const struct failure *hooks_setup_failure(const struct hooks *hooks, size_t point)
{
    if (!hooks->setups)
        return NULL;
    const struct pairing *pairing = campaign_pairing(hooks->campaign, point);
    const struct setups *setups = &hooks->setups[pairing - hooks->campaign->pairings.items];
    const struct failure *failure =
        &setups->failures[variant_of(&setups->variants, pairing, point)];
    return failure->reason ? failure : NULL;
}

bool hooks_open_stage(struct hooks *hooks, size_t point, int32_t round, struct error *error)
{
    hooks->stage.open = true;
    hooks->stage.settings = campaign_fill(hooks->campaign, point, round, &hooks->stage.arena);
    return hooks_run(hooks, &hooks->stage.arena, HOOK_BEFORE_TARGET, &hooks->stage.settings,
                     &hooks->stage.failure, error);
}

bool hooks_close_stage(struct hooks *hooks, struct error *error)
{
    if (!hooks->stage.open)
        return true;
    bool done =
        run_closing(hooks, &hooks->stage.arena, HOOK_AFTER_TARGET, &hooks->stage.settings, error);
    arena_release(&hooks->stage.arena);
    memset(&hooks->stage, 0, sizeof hooks->stage);
    return done;
}
