#include "collect/run/builds.h"

#include "collect/run/jobs.h"
#include "collect/run/libraries.h"
#include "collect/run/preload.h"
#include "collect/run/programs.h"
#include "store/lib/base/path.h"

enum { BUILD_ID_LENGTH = 16, PART_LENGTH = 8 };

enum line { LINE_COMMAND, LINE_PREFIX, LINE_SERVER, LINE_COUNT };

/* One fingerprint in the making. It never takes in where a file lies. */
struct taking {
    struct builds *builds;
    struct arena *arena; /* for what is not kept */
    const struct pairing *pairing;
    const struct strings *lines[LINE_COUNT];
    struct program_words programs[LINE_COUNT];
    struct scope scope; /* of the point */
    struct scope open;  /* leaves the placeholders of keys as they are */
    struct hasher whole;
    struct build *build;
    struct error *error;
};

static const char *shortened(struct arena *arena, struct hash hash, size_t length)
{
    char text[HASH_TEXT_SIZE];
    hash_print(hash, text);
    return arena_bytes(arena, text, length);
}

static void add_part(struct taking *taking, const char *name, struct hash hash)
{
    struct arena *arena = taking->builds->arena;
    hasher_add(&taking->whole, &hash, sizeof hash);
    pairs_set(arena, &taking->build->parts, arena_text(arena, name),
              shortened(arena, hash, PART_LENGTH));
}

static bool add_contents(struct taking *taking, const char *path)
{
    struct hash hash;
    if (!contents_hash(&taking->builds->contents, path, &hash, taking->error))
        return false;
    add_part(taking, path_name(path), hash);
    return true;
}

static bool add_code(struct taking *taking, const struct job *job, const char *path, int depth)
{
    struct executable file = executable_read(taking->arena, path);
    struct pairs libraries = {0};
    const char *interpreter = file.kind == EXECUTABLE_SCRIPT && file.interpreter && depth < 4
                                  ? job_find_program(taking->arena, job, file.interpreter)
                                  : NULL;
    bool done = add_contents(taking, path) &&
                (!interpreter || add_code(taking, job, interpreter, depth + 1));
    libraries_list(taking->arena, job, &file, &libraries);
    for (size_t i = 0; done && i < libraries.count; i++)
        done = !libraries.items[i].value || add_contents(taking, libraries.items[i].value);
    return done;
}

static void add_text(const struct taking *taking, struct hasher *hasher, const char *unfilled)
{
    const char *text = template_fill(unfilled, &taking->open, taking->arena),
               *folder = taking->builds->campaign->folder;
    for (const char *at; text && strlen(folder) > 1 && (at = strstr(text, folder));
         text = at + strlen(folder))
        hasher_add(hasher, text, (size_t)(at - text));
    hasher_add_text(hasher, text);
}

static void add_words(const struct taking *taking, struct hasher *hasher,
                      const struct strings *words, const struct program_words *programs)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        /* Of a program only the name counts, which one file may have several of. */
        for (size_t j = 0; programs && j < programs->count; j++)
            word = programs->items[j].index == i
                       ? template_escape(taking->arena,
                                         path_name(template_fill(words->items[i], &taking->open,
                                                                 taking->arena)))
                       : word;
        add_text(taking, hasher, word);
    }
    hasher_add_text(hasher, NULL);
}

/* In any order. */
static void add_variables(const struct taking *taking, struct hasher *hasher,
                          const struct pairs *env)
{
    struct hash sum = {0};
    for (size_t i = 0; i < env->count; i++) {
        const char *name = env->items[i].name;
        struct hasher one = {0};
        hasher_add_text(&one, name);
        add_text(taking, &one, env->items[i].value);
        /* These only lead to files, whose contents count. */
        if (!text_equal(name, "LD_PRELOAD") && !text_equal(name, "PATH"))
            sum = (struct hash){sum.low + hasher_result(&one).low,
                                sum.high + hasher_result(&one).high};
    }
    hasher_add(hasher, &sum, sizeof sum);
}

static void add_settings(struct taking *taking, size_t point)
{
    const struct pairing *pairing = taking->pairing;
    const struct settings *settings = &pairing->settings;
    struct hasher command = {0}, start = {0}, server = {0};
    add_words(taking, &command, taking->lines[LINE_COMMAND], &taking->programs[LINE_COMMAND]);
    add_part(taking, "the command", hasher_result(&command));
    add_words(taking, &start, taking->lines[LINE_PREFIX], &taking->programs[LINE_PREFIX]);
    add_variables(taking, &start, &settings->env);
    add_text(taking, &start, settings->cwd);
    add_text(taking, &start, settings->stdin_path);
    add_text(taking, &start, settings->cpus);
    if (pairing->launchers.count) {
        const struct launcher *launcher =
            &pairing->launchers
                 .items[argument_index(sweep_find(&pairing->sweep, "launcher"),
                                       pairing->sweep.permutations[point - pairing->first_point])];
        hasher_add_text(&start, launcher->kind);
        hasher_add(&start, &launcher->hosts.count, sizeof launcher->hosts.count);
        add_text(taking, &start, launcher->bind);
        add_words(taking, &start, &launcher->wrapper, NULL);
        add_words(taking, &start, &launcher->options, NULL);
        add_variables(taking, &start, &launcher->env);
    }
    add_part(taking, "the start settings", hasher_result(&start));
    if (!settings->server.command.words.count)
        return;
    add_words(taking, &server, taking->lines[LINE_SERVER], &taking->programs[LINE_SERVER]);
    add_words(taking, &server, &settings->server.prepare.command.words, NULL);
    hasher_add_text(&server, settings->server.restart_per_target ? "target" : "run");
    add_part(taking, "the server", hasher_result(&server));
}

static bool add_files(struct taking *taking, const struct settings *settings, struct jobs *jobs)
{
    const struct job *measured = jobs_measured(jobs), *command = &jobs->command;
    bool done = true;
    for (size_t line = 0; line < LINE_COUNT; line++) {
        const struct job *job = line == LINE_COMMAND ? command : measured;
        for (size_t i = 0; done && i < taking->programs[line].count; i++) {
            const char *path = program_word_file(taking->arena, &taking->programs[line].items[i],
                                                 &taking->scope, job);
            done = !path || add_code(taking, job, path, 0);
        }
    }
    for (size_t i = 0; done && i < measured->preloads.count; i++)
        done = add_code(taking, measured, measured->preloads.items[i], 0);
    if (done && command->launcher && command->launcher->wrapper.count)
        done = add_contents(
            taking, job_find_program(taking->arena, command, command->launcher->wrapper.items[0]));
    for (size_t i = 0; done && i < settings->depends.count; i++)
        done = add_contents(taking, settings->depends.items[i]) ||
               error_prefix(taking->error, "depends: ");
    return done;
}

static bool check_hooks(struct taking *taking, const struct settings *settings)
{
    for (size_t kind = HOOK_BEFORE_TARGET; kind <= HOOK_TEARDOWN; kind++) {
        const struct hook *hook = &settings->hooks[kind];
        struct job job = job_for_hook(taking->builds->campaign, hook, &settings->env);
        if (job.words.count &&
            !job_need_program(taking->arena, &job, job.words.items[0], taking->error))
            return error_prefix(taking->error, "%s: %s: ", hook->command.place, hook_names[kind]);
    }
    return true;
}

static bool take(struct taking *taking, size_t point)
{
    const struct campaign *campaign = taking->builds->campaign;
    struct settings settings = campaign_fill(campaign, point, 1, taking->arena);
    struct jobs jobs = jobs_for(campaign, &settings);
    struct job *measured = jobs_measured(&jobs);
    bool prepared = settings.hooks[HOOK_BEFORE_TARGET].command.words.count ||
                    settings.hooks[HOOK_BEFORE_RUN].command.words.count ||
                    measured != &jobs.command;
    if (measured != &jobs.command && !job_check(taking->arena, measured, true, taking->error))
        return error_prefix(taking->error, "%s: ", settings.server.command.place);
    if (!job_check(taking->arena, &jobs.command, prepared, taking->error))
        return error_prefix(taking->error, "%s: ", settings.command.place);
    if (!preloads_resolve(taking->arena, measured, &settings.preload, taking->error))
        return error_prefix(taking->error, "%s: %s%s%s",
                            settings.preload_place ? settings.preload_place
                                                   : settings.command.place,
                            taking->pairing->target ? "target \"" : "",
                            taking->pairing->target ? taking->pairing->target->name : "",
                            taking->pairing->target ? "\": " : "");
    for (size_t i = 0; i < measured->preloads.count; i++)
        strings_add(taking->builds->arena, &taking->build->preloads,
                    arena_text(taking->builds->arena, measured->preloads.items[i]));
    taking->scope = campaign_scope(campaign, point, 1, taking->arena);
    add_settings(taking, point);
    return check_hooks(taking, &settings) &&
           (add_files(taking, &settings, &jobs) ||
            error_prefix(taking->error, "%s: ", settings.command.place));
}

static struct pairs as_placeholders(struct arena *arena, const struct pairs *pairs)
{
    struct pairs open = pairs_copy(arena, pairs);
    for (size_t i = 0; i < open.count; i++)
        open.items[i].value = arena_format(arena, "{%s}", open.items[i].name);
    return open;
}

/*
 * Finds the words that name code, and from them and the other paths which points share their files.
 */
static struct variants prepare(struct taking *taking)
{
    const struct campaign *campaign = taking->builds->campaign;
    const struct pairing *pairing = taking->pairing;
    const struct settings *unfilled = &pairing->settings;
    struct arena *arena = taking->builds->arena;
    struct settings settings = campaign_fill(campaign, pairing->first_point, 1, arena);
    struct scope scope = campaign_scope(campaign, pairing->first_point, 1, arena);
    struct jobs jobs = jobs_for(campaign, &settings);
    struct strings texts = {0};
    taking->open =
        (struct scope){as_placeholders(arena, &pairing->scope.keys),
                       as_placeholders(arena, &pairing->scope.fixed), pairing->scope.vars};
    taking->lines[LINE_COMMAND] = &unfilled->command.words;
    taking->lines[LINE_PREFIX] = &unfilled->prefix;
    taking->lines[LINE_SERVER] = &unfilled->server.command.words;
    for (size_t line = 0; line < LINE_COUNT; line++) {
        taking->programs[line] =
            programs_in(arena, taking->lines[line], &scope,
                        line == LINE_COMMAND ? &jobs.command : jobs_measured(&jobs));
        for (size_t i = 0; i < taking->programs[line].count; i++)
            strings_add(arena, &texts, taking->programs[line].items[i].word);
    }
    strings_add_all(arena, &texts, &unfilled->preload);
    strings_add_all(arena, &texts, &unfilled->depends);
    const char *others[] = {unfilled->cwd,
                            unfilled->stdin_path,
                            unfilled->cpus,
                            pairs_get(&unfilled->env, "PATH"),
                            pairs_get(&unfilled->env, "LD_PRELOAD"),
                            pairs_get(&unfilled->env, "LD_LIBRARY_PATH"),
                            pairing->launchers.count ? "{launcher}" : NULL,
                            sweep_find(&pairing->sweep, "test_env") ? "{test_env}" : NULL};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        strings_add(arena, &texts, others[i]);
    return campaign_variants(pairing, &texts, arena);
}

/* A suite goes on without a test whose binary is missing. */
static bool lacks_test(struct arena *arena, const struct pairing *pairing)
{
    return pairing->benchmark->test &&
           !path_find_program(
               arena,
               template_fill(pairing->settings.command.words.items[0], &pairing->scope, arena),
               NULL, NULL);
}

bool builds_find(struct builds *builds, bool (*excused)(void *context, size_t point), void *context,
                 struct error *error)
{
    const struct campaign *campaign = builds->campaign;
    struct arena scratch = {0};
    bool done = true;
    builds->pairings = arena_new(builds->arena, campaign->pairings.count, sizeof *builds->pairings);
    for (size_t i = 0; done && i < campaign->pairings.count; i++) {
        struct taking taking = {builds, &scratch, &campaign->pairings.items[i], .error = error};
        struct pairing_builds *found = &builds->pairings[i];
        found->variants = prepare(&taking);
        found->builds =
            arena_new(builds->arena, found->variants.firsts.count, sizeof *found->builds);
        for (size_t j = 0; done && j < found->variants.firsts.count; j++, arena_reset(&scratch)) {
            size_t point = found->variants.firsts.items[j];
            taking.build = &found->builds[j];
            taking.whole = (struct hasher){0};
            if (taking.pairing->settings.skip_reason || take(&taking, point)) {
                taking.build->id =
                    shortened(builds->arena, hasher_result(&taking.whole), BUILD_ID_LENGTH);
                continue;
            }
            *taking.build =
                (struct build){NO_BUILD, .fault = arena_text(builds->arena, error->message)};
            done =
                builds->lenient || excused(context, point) || lacks_test(&scratch, taking.pairing);
        }
    }
    arena_release(&scratch);
    return done;
}

struct build *builds_of(const struct builds *builds, size_t point)
{
    const struct pairing *pairing = campaign_pairing(builds->campaign, point);
    const struct pairing_builds *found =
        &builds->pairings[pairing - builds->campaign->pairings.items];
    return &found->builds[variant_of(&found->variants, pairing, point)];
}

static void record_build(const struct builds *builds, size_t number,
                         const struct strings *arguments, bool with_parts, struct batch *batch)
{
    const struct build *build = builds_of(builds, number);
    struct point point = campaign_point(builds->campaign, number, builds->arena);
    struct found_build found = {point.benchmark, point.target, .build = build->id,
                                .parts = with_parts ? build->parts : (struct pairs){0}};
    for (size_t i = 0; i < point.args.count; i++)
        if (!arguments || strings_contain(arguments, point.args.items[i].name))
            *list_add(builds->arena, &found.args) = point.args.items[i];
    if (!build->fault)
        *list_add(builds->arena, &batch->builds) = found;
}

void builds_record(const struct builds *builds, struct batch *batch)
{
    for (size_t i = 0; i < builds->campaign->pairings.count; i++) {
        const struct pairing *pairing = &builds->campaign->pairings.items[i];
        const struct variants *variants = &builds->pairings[i].variants;
        /* One shard must not retire the runs of another. */
        for (size_t place = 0;
             batch->fresh && builds->campaign->shards && place < pairing->sweep.count; place++)
            record_build(builds, pairing->first_point + place, NULL, place == 0, batch);
        for (size_t j = 0;
             !(batch->fresh && builds->campaign->shards) && j < variants->firsts.count; j++)
            record_build(builds, variants->firsts.items[j], &variants->arguments, true, batch);
    }
}
