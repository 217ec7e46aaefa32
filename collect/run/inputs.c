#include "collect/run/inputs.h"

#include <sys/stat.h>

#include "collect/campaign/suite.h"
#include "collect/campaign/syntax/words.h"
#include "collect/fingerprint/loader/environment.h"
#include "store/lib/base/names.h"
#include "store/lib/exchange/spool.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/path.h"

struct survey {
    struct arena arena;
    struct settings settings; /* of the current point */
    struct names seen;        /* most points repeat the words of others */
};

static bool is_new(struct survey *survey, const char *key)
{
    size_t known = survey->seen.count;
    return names_add(&survey->seen, key) == known;
}

static void add_path(struct survey *survey, const char *path)
{
    if (path && is_new(survey, path))
        guard_input(path);
}

static void add_paths(struct survey *survey, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (*paths->items[i] == '/')
            add_path(survey, paths->items[i]);
}

/* Any word may name a file that is read, or a program in the PATH. */
static void add_name(struct survey *survey, const char *folder, const char *word)
{
    struct arena *arena = &survey->arena;
    const char *search = pairs_get(&survey->settings.env, "PATH");
    if (!is_new(survey, arena_format(arena, "%s\n%s\n%s", folder, search ? search : "", word)))
        return;
    struct stat facts;
    const char *path = path_join(arena, folder, word);
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        add_path(survey, path);
    add_path(survey, path_find_program(arena, word, search, folder));
}

/* So may a part of it, as in `if=in.txt`, `-iin.txt` and `sh -c 'sort <in.txt'`. */
static void add_word(struct survey *survey, const char *folder, const char *word)
{
    struct strings names = STRINGS(word);
    const char *value = strchr(word, '=');
    if (value)
        strings_add(&survey->arena, &names, value + 1);
    if (word[0] == '-' && word[1])
        strings_add(&survey->arena, &names, word + 2);
    words_add_parts(&survey->arena, word, &names);
    FOR_EACH (name, &names)
        add_name(survey, folder, *name);
}

static void add_words(struct survey *survey, const char *folder, const struct strings *words,
                      size_t most)
{
    for (size_t i = 0; i < words->count && i < most; i++)
        add_word(survey, folder, words->items[i]);
}

static void add_command(struct survey *survey, const char *folder, const struct command_line *line,
                        size_t most)
{
    struct strings words = line->words;
    if (line->shell && words.count) {
        char *script = arena_text(&survey->arena, words.items[words.count - 1]);
        struct job job = {.cwd = folder, .env = survey->settings.env};
        struct environment environment = {.job = &job};
        words = (struct strings){0};
        for (const char *word; (word = strsep(&script, " \t\n;&|<>()'\""));)
            if (*word)
                strings_add(&survey->arena, &words,
                            environment_expand(&survey->arena, &environment, word));
    }
    add_words(survey, folder, &words, most);
}

/* A test's place is LIST:LINE, and its sets of arguments and variables lie beside its program. */
static void add_test(struct survey *survey, const struct suite_test *test)
{
    struct arena *arena = &survey->arena;
    add_path(survey,
             arena_bytes(arena, test->place, (size_t)(strrchr(test->place, ':') - test->place)));
    add_path(survey, arena_format(arena, "%s.args", test->program));
    add_path(survey, arena_format(arena, "%s.env", test->program));
}

static void add_point(struct survey *survey, const struct campaign *campaign, size_t point)
{
    /* Only a hook's program and script count: the rest may well name last time's logs. */
    enum { HOOK_WORDS = 2 };
    survey->settings = campaign_fill(campaign, point, 1, &survey->arena);
    const struct settings *settings = &survey->settings;
    const struct suite_test *test = campaign_pairing(campaign, point)->benchmark->test;
    if (test)
        add_test(survey, test);
    add_path(survey, settings->stdin_path);
    add_paths(survey, &settings->depends);
    add_paths(survey, &settings->preload);
    add_words(survey, campaign->folder, &settings->requires, SIZE_MAX);
    add_words(survey, settings->cwd, &settings->prefix, SIZE_MAX);
    add_words(survey, settings->cwd, &settings->launcher.wrapper, SIZE_MAX);
    add_words(survey, campaign->folder, &settings->parse.command, SIZE_MAX);
    add_command(survey, settings->cwd, &settings->command, SIZE_MAX);
    add_command(survey, settings->cwd, &settings->server.command, SIZE_MAX);
    add_command(survey, campaign->folder, &settings->server.prepare.command, HOOK_WORDS);
    for (size_t kind = 0; kind < HOOK_COUNT; kind++)
        add_command(survey, campaign->folder, &settings->hooks[kind].command, HOOK_WORDS);
}

static void guard_campaign(const struct campaign *campaign)
{
    struct survey survey = {0};
    add_path(&survey, campaign->path);
    for (size_t point = 0; point < campaign->point_count; point++) {
        add_point(&survey, campaign, point);
        arena_reset(&survey.arena);
    }
    names_release(&survey.seen);
    arena_release(&survey.arena);
}

/* The points that the flags leave out have inputs too. NULL if there are none to be had. */
static const struct campaign *load_whole(const struct request *request,
                                         const struct campaign_flags *chosen)
{
    struct stat facts;
    struct campaign_flags all = *chosen;
    bool is_file = request->campaign->path && stat(request->campaign->path, &facts) == 0 &&
                   S_ISREG(facts.st_mode);
    bool is_narrowed = all.where.count || all.benchmarks.count || all.targets.count || all.shard;
    if (!is_narrowed)
        return NULL;
    if (request->campaign->path && !is_file)
        return NULL;
    all.where = (struct strings){0};
    all.shard = NULL;
    if (is_file)
        all.benchmarks = all.targets = (struct strings){0};
    struct error error;
    return campaign_load(request->invocation, &all, &error);
}

void inputs_guard(const struct request *request, const struct campaign_flags *flags)
{
    guard_campaign(request->campaign);
    const struct campaign *whole = load_whole(request, flags);
    if (whole)
        guard_campaign(whole);
    if (request->flags.counted)
        guard_input(request->flags.counted);
    if (!text_equal(request->flags.store, "-"))
        spool_guard_store(request->flags.store);
}
