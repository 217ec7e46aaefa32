#include "collect/fingerprint/fingerprint.h"

#include "collect/fingerprint/loader/libraries.h"
#include "collect/fingerprint/loader/preload.h"
#include "collect/fingerprint/possible.h"
#include "collect/fingerprint/runnable.h"
#include "collect/process/jobs.h"
#include "store/lib/system/message.h"
#include "store/lib/system/path.h"

enum { PART_LENGTH = 8, INTERPRETER_DEPTH = 4 };

/* The prefix comes first, since it may change the environment of the others. */
enum line { LINE_PREFIX, LINE_COMMAND, LINE_SERVER, LINE_COUNT };

struct recipe {
    const struct campaign *campaign;
    const struct pairing *pairing;
    const struct strings *lines[LINE_COUNT];
    struct program_words programs[LINE_COUNT], possible[LINE_COUNT];
    struct scope open; /* leaves the placeholders of keys as they are */
};

/* A program, and where it starts. */
struct start {
    struct executable file;
    struct environment environment;
    bool is_measured;
};

/* One fingerprint in the making. It never takes in where a file lies. */
struct taking {
    const struct recipe *recipe;
    struct contents *contents;
    struct arena *arena;
    struct scope scope; /* of the point */
    LIST(struct start) starts;
    struct names hashed; /* the files among the parts, by device and inode */
    bool skips_hashed;
    struct hasher whole;
    struct fingerprint *fingerprint;
    struct error *error;
};

static void add_part(struct taking *taking, const char *name, struct hash hash)
{
    hasher_add(&taking->whole, &hash, sizeof hash);
    pairs_set(taking->arena, &taking->fingerprint->parts, arena_text(taking->arena, name),
              hash_text(taking->arena, hash, PART_LENGTH));
}

static void add_source(struct taking *taking, size_t number, bool is_code)
{
    const struct content *content = &taking->contents->items[number];
    *list_add(taking->arena, &taking->fingerprint->sources) = (struct source_file){
        .content = number, .version = content->version, .hash = content->hash, .is_code = is_code};
}

/* For paths whose contents do not count, but where a change may lead to other files. */
static void add_places(struct taking *taking, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        add_source(taking, contents_watch(taking->contents, paths->items[i]), true);
}

static bool add_contents(struct taking *taking, const char *path, bool is_code)
{
    size_t number;
    if (!contents_read(taking->contents, path, &number, taking->error))
        return false;
    const struct content *content = &taking->contents->items[number];
    size_t known = taking->hashed.count;
    size_t place = names_add_bytes(&taking->hashed, &content->identity, sizeof content->identity);
    if (place == known || !taking->skips_hashed)
        add_part(taking, *path_name(path) ? path_name(path) : path, content->hash);
    add_source(taking, number, is_code);
    return true;
}

/* Stores hold fingerprints, so the order of these parts can never change. */
static bool add_code(struct taking *taking, struct start start, int depth)
{
    struct arena *arena = taking->arena;
    if (!add_contents(taking, start.file.path, true))
        return false;
    if (start.file.kind == EXECUTABLE_SCRIPT) {
        struct program_word word = {
            .word = template_escape(arena, start.file.interpreter ? start.file.interpreter : "")};
        struct job job = environment_job(arena, &start.environment);
        struct found_program interpreter = program_at(arena, &word, &taking->scope, &job);
        if (!interpreter.path || depth == INTERPRETER_DEPTH)
            return true;
        add_places(taking, &interpreter.tried);
        start.file = executable_read(arena, interpreter.path);
        return add_code(taking, start, depth + 1);
    }
    *list_add(arena, &taking->starts) = start;
    struct pairs libraries = libraries_linked(arena, &start.environment, &start.file);
    if (start.environment.job->launcher)
        job_warn_of_foreign_mpi(arena, start.environment.job, start.file.path, &libraries);
    FOR_EACH (library, &libraries)
        if (library->value && !add_contents(taking, library->value, true))
            return false;
    return true;
}

/* Adds what the loader brings in beyond the parts so far, such as the preloads of a shell line. */
static bool add_loaded(struct taking *taking, const struct start *start)
{
    struct arena *arena = taking->arena;
    struct loading loading = loader_ask(arena, &start->environment, &start->file, LOADER_PRELOADS);
    struct binary binary = {.path = start->file.path};
    add_places(taking, &loading.tried);
    FOR_EACH (library, &loading) {
        if (!library->path)
            continue;
        if (!add_contents(taking, library->path, true))
            return false;
        strings_add(arena, library->is_preload ? &binary.preloads : &binary.libraries,
                    library->path);
    }
    if (start->is_measured)
        *list_add(arena, &taking->fingerprint->binaries) = binary;
    return true;
}

static void add_text(const struct taking *taking, struct hasher *hasher, const char *unfilled)
{
    const char *text = template_fill(unfilled, &taking->recipe->open, taking->arena),
               *folder = taking->recipe->campaign->folder;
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
            word =
                programs->items[j].index == i
                    ? template_escape(taking->arena,
                                      path_name(template_fill(
                                          words->items[i], &taking->recipe->open, taking->arena)))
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
    FOR_EACH (variable, env) {
        const char *name = variable->name;
        struct hasher one = {0};
        hasher_add_text(&one, name);
        add_text(taking, &one, variable->value);
        /* These only lead to files, whose contents count. */
        if (!text_equal(name, "LD_PRELOAD") && !text_equal(name, "PATH"))
            sum = (struct hash){sum.low + hasher_result(&one).low,
                                sum.high + hasher_result(&one).high};
    }
    hasher_add(hasher, &sum, sizeof sum);
}

static void add_settings(struct taking *taking, size_t point)
{
    const struct pairing *pairing = taking->recipe->pairing;
    const struct settings *settings = &pairing->settings;
    struct hasher command = {0}, start = {0}, server = {0};
    add_words(taking, &command, taking->recipe->lines[LINE_COMMAND],
              &taking->recipe->programs[LINE_COMMAND]);
    add_part(taking, "the command", hasher_result(&command));
    add_words(taking, &start, taking->recipe->lines[LINE_PREFIX],
              &taking->recipe->programs[LINE_PREFIX]);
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
    add_words(taking, &server, taking->recipe->lines[LINE_SERVER],
              &taking->recipe->programs[LINE_SERVER]);
    add_words(taking, &server, &settings->server.prepare.command.words, NULL);
    hasher_add_text(&server, settings->server.restart_per_target ? "target" : "run");
    add_part(taking, "the server", hasher_result(&server));
}

static bool add_line(struct taking *taking, const struct program_words *words,
                     const struct job *job, bool is_measured)
{
    FOR_EACH (word, words) {
        struct found_program program = program_at(taking->arena, word, &taking->scope, job);
        add_places(taking, &program.tried);
        if (!program.path)
            continue;
        struct start start = {.file = executable_read(taking->arena, program.path),
                              .environment = program.environment,
                              .is_measured = is_measured};
        if (!add_code(taking, start, 0))
            return false;
    }
    return true;
}

static bool lies_in(struct arena *arena, const char *path, const char *folder)
{
    return text_after(arena_format(arena, "%s/", path),
                      arena_format(arena, "%s/", path_real(arena, folder)));
}

/* Following such a link could take in the whole disk. */
static void warn_of_links_outside(const struct taking *taking, const struct strings *depends)
{
    static bool warned;
    const struct names *links = &taking->contents->folder_links;
    for (size_t i = 0; depends->count && !warned && i < links->count; i++) {
        const char *link = links->items[i].text, *target = path_real(taking->arena, link);
        const char *place = path_real(taking->arena, path_folder(taking->arena, link));
        bool is_met = false, is_inside = false;
        for (size_t j = 0; j < depends->count; j++) {
            is_met |= lies_in(taking->arena, place, depends->items[j]);
            is_inside |= lies_in(taking->arena, target, depends->items[j]);
        }
        warned = is_met && !is_inside;
        if (warned)
            message_warning("depends: %s is a link to a folder outside, whose changes make no new "
                            "build; name it under depends too",
                            link);
    }
}

static bool add_all_loaded(struct taking *taking)
{
    FOR_EACH (start, &taking->starts)
        if (!add_loaded(taking, start))
            return false;
    taking->starts.count = 0;
    return true;
}

static bool is_new_doubt(const char *subject)
{
    static struct names subjects;
    size_t known = subjects.count;
    return names_add(&subjects, subject) == known;
}

static bool is_covered(const struct taking *taking, const struct strings *depends, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return true;
    struct identity identity = {.device = facts.st_dev, .inode = facts.st_ino};
    FOR_EACH (folder, depends)
        if (lies_in(taking->arena, path_real(taking->arena, path), *folder))
            return true;
    return names_find_bytes(&taking->hashed, &identity, sizeof identity) != NAME_ABSENT;
}

static void warn_of_gaps(const struct taking *taking, const struct strings *depends, enum line line,
                         const struct job *job)
{
    const char *unknown = taking->recipe->possible[line].unknown;
    if (unknown && !depends->count && is_new_doubt(unknown))
        message_warning("cannot tell which programs and libraries `%.80s` leads to, so a rebuild "
                        "of them would go unnoticed; name them under depends, or with --depends",
                        unknown);
    struct strings mentioned = programs_mentioned(taking->arena, job);
    FOR_EACH (path, &mentioned)
        if (!is_covered(taking, depends, *path) && is_new_doubt(path_name(*path)))
            message_warning("the command names the program %s, which is no part of its build; if "
                            "it runs that, name it under depends, or with --depends, so that a "
                            "rebuild is noticed",
                            *path);
}

/* These come last and add only new files, so a build in which none was missed keeps its id. */
static bool add_possible(struct taking *taking, const struct settings *settings, struct jobs *jobs)
{
    const struct job *measured = jobs_measured(jobs), *command = &jobs->command;
    for (size_t line = 0; line < LINE_COUNT; line++)
        if (!add_line(taking, &taking->recipe->possible[line],
                      line == LINE_COMMAND ? command : measured, false))
            return false;
    if (!add_all_loaded(taking))
        return false;
    warn_of_gaps(taking, &settings->depends, LINE_COMMAND, command);
    if (measured != command)
        warn_of_gaps(taking, &settings->depends, LINE_SERVER, measured);
    return true;
}

static bool add_files(struct taking *taking, const struct settings *settings, struct jobs *jobs)
{
    const struct job *measured = jobs_measured(jobs), *command = &jobs->command;
    const struct program_words *programs = taking->recipe->programs;
    bool done = add_line(taking, &programs[LINE_COMMAND], command, command == measured);
    done = done && add_line(taking, &programs[LINE_PREFIX], measured, false);
    done = done && add_line(taking, &programs[LINE_SERVER], measured, true);
    for (size_t i = 0; done && i < measured->preloads.count; i++) {
        struct start start = {.file = executable_read(taking->arena, measured->preloads.items[i]),
                              .environment = {.job = measured}};
        done = add_code(taking, start, 0);
    }
    if (done && command->launcher && command->launcher->wrapper.count) {
        const char *wrapper = command->launcher->wrapper.items[0];
        const char *path = job_need_program(taking->arena, command, wrapper, taking->error);
        done = path && add_contents(taking, path, true);
    }
    for (size_t i = 0; done && i < settings->depends.count; i++)
        done = add_contents(taking, settings->depends.items[i], false) ||
               error_prefix(taking->error, "depends: ");
    warn_of_links_outside(taking, &settings->depends);
    taking->skips_hashed = true;
    return done && add_all_loaded(taking) && add_possible(taking, settings, jobs);
}

static bool check_hooks(struct taking *taking, const struct settings *settings)
{
    for (size_t kind = HOOK_BEFORE_TARGET; kind <= HOOK_TEARDOWN; kind++) {
        const struct hook *hook = &settings->hooks[kind];
        struct job job = job_for_hook(taking->recipe->campaign, hook, &settings->env);
        if (job.words.count &&
            !job_need_program(taking->arena, &job, job.words.items[0], taking->error))
            return error_prefix(taking->error, "%s: %s: ", hook->command.place, hook_names[kind]);
    }
    return true;
}

static bool take(struct taking *taking, size_t point)
{
    const struct campaign *campaign = taking->recipe->campaign;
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
        return error_prefix(
            taking->error, "%s: %s%s%s",
            settings.preload_place ? settings.preload_place : settings.command.place,
            taking->recipe->pairing->target ? "target \"" : "",
            taking->recipe->pairing->target ? taking->recipe->pairing->target->name : "",
            taking->recipe->pairing->target ? "\": " : "");
    taking->fingerprint->preloads = measured->preloads;
    taking->scope = campaign_scope(campaign, point, 1, taking->arena);
    add_settings(taking, point);
    return check_hooks(taking, &settings) &&
           (add_files(taking, &settings, &jobs) ||
            error_prefix(taking->error, "%s: ", settings.command.place));
}

bool fingerprint_take(struct arena *arena, const struct recipe *recipe, size_t point,
                      struct contents *contents, struct fingerprint *fingerprint,
                      struct error *error)
{
    struct taking taking = {.recipe = recipe,
                            .contents = contents,
                            .arena = arena,
                            .fingerprint = fingerprint,
                            .error = error};
    *fingerprint = (struct fingerprint){0};
    bool done = recipe->pairing->settings.skip_reason || take(&taking, point);
    fingerprint->id = hash_text(arena, hasher_result(&taking.whole), BUILD_ID_LENGTH);
    if (recipe->pairing->definition)
        fingerprint->id = arena_format(arena, "%s%s", fingerprint->id, recipe->pairing->definition);
    names_release(&taking.hashed);
    return done;
}

const struct recipe *recipe_for(struct arena *arena, const struct campaign *campaign,
                                const struct pairing *pairing)
{
    const struct settings *unfilled = &pairing->settings;
    struct settings settings = campaign_fill(campaign, pairing->first_point, 1, arena);
    struct scope scope = campaign_scope(campaign, pairing->first_point, 1, arena);
    struct jobs jobs = jobs_for(campaign, &settings);
    const struct job *measured = jobs_measured(&jobs);
    struct recipe *recipe = arena_new(arena, 1, sizeof *recipe);
    *recipe = (struct recipe){.campaign = campaign,
                              .pairing = pairing,
                              .lines = {[LINE_COMMAND] = &unfilled->command.words,
                                        [LINE_PREFIX] = &unfilled->prefix,
                                        [LINE_SERVER] = &unfilled->server.command.words},
                              .open = scope_left_open(arena, &pairing->scope)};
    for (size_t line = 0; line < LINE_COUNT; line++) {
        const struct job *job = line == LINE_COMMAND ? &jobs.command : measured;
        bool is_prefixed = line != LINE_PREFIX && job == measured;
        struct change *changes = is_prefixed ? recipe->programs[LINE_PREFIX].changes : NULL;
        const struct strings *words = recipe->lines[line];
        recipe->programs[line] = programs_in(arena, words, changes, &scope, job);
        recipe->possible[line] = programs_possible(arena, words, changes, &scope, job);
    }
    return recipe;
}

static void add_leading_texts(struct arena *arena, const struct program_words *programs,
                              const struct pairs *env, struct strings *texts)
{
    FOR_EACH (program, programs) {
        strings_add(arena, texts, program->word);
        environment_add_texts(arena, env, program->word, program->changes, texts);
    }
}

struct strings recipe_texts(struct arena *arena, const struct recipe *recipe)
{
    const struct pairing *pairing = recipe->pairing;
    const struct settings *unfilled = &pairing->settings;
    struct strings texts = {0};
    for (size_t line = 0; line < LINE_COUNT; line++) {
        add_leading_texts(arena, &recipe->programs[line], &unfilled->env, &texts);
        add_leading_texts(arena, &recipe->possible[line], &unfilled->env, &texts);
    }
    strings_add_all(arena, &texts, &unfilled->preload);
    strings_add_all(arena, &texts, &unfilled->depends);
    struct strings others = STRINGS(
        unfilled->cwd, unfilled->stdin_path, unfilled->cpus, pairs_get(&unfilled->env, "PATH"),
        pairs_get(&unfilled->env, "LD_PRELOAD"), pairs_get(&unfilled->env, "LD_LIBRARY_PATH"),
        pairing->launchers.count ? "{launcher}" : NULL,
        sweep_find(&pairing->sweep, "test_env") ? "{test_env}" : NULL);
    strings_add_all(arena, &texts, &others);
    return texts;
}
