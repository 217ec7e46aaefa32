#include "collect/fingerprint/programs.h"

#include <sys/stat.h>

#include "collect/campaign/syntax/words.h"
#include "store/lib/system/path.h"

#define WRAPPERS                                                                                   \
    " env exec command time taskset numactl nice ionice chrt stdbuf setarch setsid nohup timeout " \
    "sudo perf strace ltrace valgrind "                                                            \
    "mpirun mpiexec oshrun srun xargs flock prlimit unshare setpriv "                              \
    "ld-linux-x ld-linux-aarch if then elif else do while until ! { {{ "
#define KEYWORDS " if then else do {{ "
#define SHELLS " sh bash dash zsh ksh "
#define INTERPRETERS                                                                               \
    SHELLS "python pypy perl ruby node nodejs deno bun lua luajit php Rscript julia java tclsh "   \
           "awk gawk guile racket dotnet mono wasmtime "

#define BUILTINS " echo printf true false test [ pwd kill "

enum { SCRIPT_DEPTH_LIMIT = 3, SUBSHELL_LIMIT = 8, NESTING_LIMIT = 32 };

struct search {
    struct arena *arena;
    const struct scope *scope;
    const struct job *job;
    struct program_words found;
    bool is_close; /* see programs_read_closely */
    /* Of the place in a script that the close reading has reached. */
    bool has_branched, exports_all, in_substitution;
};

/* A version at the end of the name does not count, as in python3.11. */
static bool is_among(struct arena *arena, const char *list, const char *program)
{
    const char *name = path_name(program);
    return strstr(list, arena_format(arena, " %.*s ", (int)strcspn(name, "0123456789."), name));
}

static bool is_assignment(const char *word)
{
    size_t length = variable_name_length(word);
    return length && word[length] == '=';
}

static const char *file_for(struct arena *arena, const struct program_word *word, const char *name,
                            const struct job *job)
{
    const char *path = path_join(arena, job->cwd, name);
    struct stat facts;
    if (!word->is_script)
        return job_find_program(arena, job, name);
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? path : NULL;
}

struct found_program program_at(struct arena *arena, const struct program_word *word,
                                const struct scope *scope, const struct job *job)
{
    const char *name = template_fill(word->word, scope, arena);
    struct found_program program = {.environment =
                                        environment_after(arena, job, word->changes, scope)};
    if (word->index == SIZE_MAX)
        name = environment_expand(arena, &program.environment, name);
    struct job changed = environment_job(arena, &program.environment);
    program.path = file_for(arena, word, name, &changed);
    /* A change that we cannot follow, such as to a folder that a command prints, hides nothing. */
    if (!program.path)
        program.path = file_for(arena, word, name, job);
    if (word->is_script || strchr(name, '/'))
        return program;
    const char *search = environment_get(arena, &program.environment, "PATH");
    char *rest = arena_text(arena, search);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = path_join(arena, path_join(arena, changed.folder, folder), name);
        if (text_equal(path, program.path))
            break;
        strings_add(arena, &program.tried, path);
    }
    return program;
}

bool program_is_the_systems(const char *path)
{
    return text_after(path, "/usr/bin/") || text_after(path, "/bin/");
}

static bool can_be_filled(const struct search *search, const char *word)
{
    struct error unknown;
    return template_check(word, search->scope, search->arena, NULL, &unknown);
}

/* The shell's own commands, and the likes of $(nproc), would only outdate stored builds. */
static bool is_incidental(const struct search *search, const char *path)
{
    if (!search->is_close || !program_is_the_systems(path))
        return false;
    return search->in_substitution || is_among(search->arena, BUILTINS, path);
}

static bool add_if_file(struct search *search, struct program_word word)
{
    if (!can_be_filled(search, word.word))
        return false;
    const char *path = program_at(search->arena, &word, search->scope, search->job).path;
    if (path && (strchr(word.word, '$') || !is_incidental(search, path)))
        *list_add(search->arena, &search->found) = word;
    return path != NULL;
}

static void add_change(struct search *search, enum change_kind kind, const char *text, int depth)
{
    if (!can_be_filled(search, text))
        return;
    struct change *change = arena_new(search->arena, 1, sizeof *change);
    *change = (struct change){
        .kind = kind, .text = text, .in_shell = depth > 0, .earlier = search->found.changes};
    search->found.changes = change;
}

/* Takes the option of env at `at`. Returns how many further words belong to it. */
static size_t take_env_option(struct search *search, const struct strings *words, size_t at,
                              int depth)
{
    static const struct {
        const char *letter, *name;
        enum change_kind kind;
    } with_values[] = {{"-u", "--unset", CHANGE_UNSET}, {"-C", "--chdir", CHANGE_FOLDER}};
    const char *word = words->items[at];
    if (TEXT_IS_ONE_OF(word, "-", "-i", "--ignore-environment"))
        add_change(search, CHANGE_CLEAR, "", depth);
    for (size_t i = 0; i < COUNT_OF(with_values); i++) {
        const char *value = text_after(word, with_values[i].name);
        if (value && *value == '=') {
            add_change(search, with_values[i].kind, value + 1, depth);
            return 0;
        }
        value = value ? value : text_after(word, with_values[i].letter);
        if (!value || (!*value && at + 1 == words->count))
            continue;
        add_change(search, with_values[i].kind, *value ? value : words->items[at + 1], depth);
        return *value ? 0 : 1;
    }
    return 0;
}

static void add_lasting_change(struct search *search, enum change_kind kind, const char *text,
                               int depth)
{
    struct change *before = search->found.changes;
    add_change(search, kind == CHANGE_ASSIGN && search->exports_all ? CHANGE_SET : kind, text,
               depth);
    if (search->found.changes != before)
        search->found.changes->is_optional = search->has_branched;
}

/* Notes what makes later commands uncertain. `words` start after keywords such as `then`. */
static void follow_control(struct search *search, const struct strings *words, int depth)
{
    const char *name = words->items[0];
    if (TEXT_IS_ONE_OF(name, "for", "case", "while", "until"))
        search->has_branched = true;
    if (TEXT_IS_ONE_OF(name, ".", "source", "eval"))
        search->found.unknown = strings_join(search->arena, words, " ");
    for (size_t i = 3; text_equal(name, "for") && i < words->count; i++)
        add_lasting_change(search, CHANGE_ASSIGN,
                           arena_format(search->arena, "%s=%s", words->items[1], words->items[i]),
                           depth);
    for (size_t i = 1; text_equal(name, "set") && i < words->count; i++) {
        const char *option = words->items[i];
        if (text_equal(option, "allexport") || (*option == '-' && strchr(option, 'a')))
            search->exports_all = true;
    }
}

/* Takes a shell's command if it changes the environment of the commands that follow it. */
static bool take_lasting_change(struct search *search, struct strings words, int depth)
{
    static const struct {
        const char *name;
        enum change_kind kind;
    } builtins[] = {{"export", CHANGE_SET},   {"declare", CHANGE_SET},     {"typeset", CHANGE_SET},
                    {"local", CHANGE_ASSIGN}, {"readonly", CHANGE_ASSIGN}, {"unset", CHANGE_UNSET},
                    {"cd", CHANGE_FOLDER},    {"pushd", CHANGE_FOLDER}};
    for (; words.count && is_among(search->arena, KEYWORDS, *words.items); words.count--)
        search->has_branched |= text_equal(*words.items++, "if");
    if (!words.count)
        return false;
    if (search->is_close)
        follow_control(search, &words, depth);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!text_equal(words.items[0], builtins[i].name))
            continue;
        for (size_t j = 1; j < words.count && !strpbrk(words.items[j], "<>"); j++)
            if (*words.items[j] != '-')
                add_lasting_change(search, builtins[i].kind, words.items[j], depth);
        return true;
    }
    FOR_EACH (word, &words)
        if (!is_assignment(*word))
            return false;
    FOR_EACH (word, &words)
        add_lasting_change(search, CHANGE_ASSIGN, *word, depth);
    return true;
}

static void search_command(struct search *search, const struct strings *words, int depth);

/* Those that stand before the program, as in `<in ./prog`. */
static void skip_redirections(struct strings *words)
{
    while (words->count) {
        const char *sign = words->items[0] + strspn(words->items[0], "0123456789");
        size_t length = strspn(sign, "<>");
        if (!length)
            return;
        size_t skipped = sign[length] || words->count == 1 ? 1 : 2;
        words->items += skipped;
        words->count -= skipped;
    }
}

static void search_shell_command(struct search *search, const char *command, int depth)
{
    struct strings words = {0};
    struct error unclosed_quote;
    words_split(search->arena, command, &words, NULL, &unclosed_quote);
    skip_redirections(&words);
    if (take_lasting_change(search, words, depth))
        return;
    struct change *lasting = search->found.changes;
    search_command(search, &words, depth);
    search->found.changes = lasting;
}

/* Ends the command at each `)` of a subshell, a case or a function. */
static char *with_groups_ended(struct arena *arena, const char *script)
{
    struct strbuf text = {0};
    char quote = 0;
    int substitutions = 0;
    for (const char *at = script; *at; at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        if (!quote && *at == '(' && (substitutions || (at > script && strchr("$<>", at[-1]))))
            substitutions++;
        if (!quote && *at == ')' && !substitutions)
            strbuf_add(&text, ";);");
        else
            strbuf_add_char(&text, *at);
        substitutions -= !quote && *at == ')' && substitutions;
    }
    return strbuf_finish(&text, arena);
}

/* Splits inside quotes too. Stores hold fingerprints of what this finds, so it cannot change. */
static void search_script_roughly(struct search *search, const char *script, int depth)
{
    struct change *outside[SUBSHELL_LIMIT];
    size_t subshells = 0;
    char *rest = with_groups_ended(search->arena, script);
    while (depth < SCRIPT_DEPTH_LIMIT && *rest) {
        size_t length = strcspn(rest, ";|&(`\n");
        const char *command = arena_bytes(search->arena, rest, length);
        search_shell_command(search, command, depth + 1);
        for (const char *at = command; subshells && (at = strchr(at, ')')); at++)
            search->found.changes = outside[--subshells];
        rest += length;
        if (*rest == '(' && subshells < SUBSHELL_LIMIT)
            outside[subshells++] = search->found.changes;
        rest += *rest != '\0';
    }
}

static const char *search_list(struct search *search, const char *at, char closer, int depth);

static const char *search_substitution(struct search *search, const char *at, int depth)
{
    if (text_after(at, "$((")) {
        const char *end = strstr(at, "))");
        return end ? end + strlen("))") : at + strlen(at);
    }
    bool was_inside = search->in_substitution;
    search->in_substitution = true;
    at = *at == '`' ? search_list(search, at + 1, '`', depth + 1)
                    : search_list(search, at + 2, ')', depth + 1);
    search->in_substitution = was_inside;
    return at;
}

/* Searches the command that starts here, and returns its end. */
static const char *search_next(struct search *search, const char *at, char closer, int depth)
{
    SCOPED(strbuf) command = {0};
    char quote = 0;
    while (*at && (quote || (*at != closer && !strchr(";|&()\n", *at)))) {
        if (quote != '\'' && (*at == '`' || text_after(at, "$("))) {
            at = search_substitution(search, at, depth);
            strbuf_add(&command, SUBSTITUTION);
            continue;
        }
        /* An array's elements are no command. What uses them is unknown, like a substitution. */
        if (!quote && text_after(at, "=(") && strchr(at, ')')) {
            if (command.length && at[-1] == '+')
                strbuf_set_length(&command, command.length - 1);
            strbuf_add(&command, "=" SUBSTITUTION);
            at = strchr(at, ')') + 1;
            continue;
        }
        if (!quote && *at == '#' && (!command.length || at[-1] == ' ')) {
            at = strchrnul(at, '\n');
            break;
        }
        size_t length = quote != '\'' && *at == '\\' && at[1] ? 2 : 1;
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        strbuf_add_bytes(&command, at, length);
        at += length;
    }
    search_shell_command(search, strbuf_text(&command), depth);
    return at;
}

/* Searches the commands of a shell or subshell up to `closer`, and returns what follows that. */
static const char *search_list(struct search *search, const char *at, char closer, int depth)
{
    if (depth > NESTING_LIMIT)
        return at + strlen(at);
    struct change *outside = search->found.changes;
    while (*(at = search_next(search, at, closer, depth)) && *at != closer) {
        if (text_after(at, "&&") || text_after(at, "||"))
            search->has_branched = true;
        /* The body of `f() { ... }` runs only if it is called. */
        if (text_after(at, "()"))
            search->has_branched = true;
        at = *at == '(' ? search_list(search, at + 1, ')', depth + 1) : at + 1;
    }
    search->found.changes = outside;
    return *at ? at + 1 : at;
}

static void search_script(struct search *search, const char *script, int depth)
{
    char *text = arena_text(search->arena, script);
    /* The one substitution whose result we know. */
    for (char *at; (at = strstr(text, "$(pwd)"));)
        memcpy(at, "${PWD}", strlen("${PWD}")); /* NOLINT(bugprone-not-null-terminated-result) */
    if (search->is_close)
        search_list(search, text, '\0', depth + 1);
    else
        search_script_roughly(search, text, depth);
}

/* As awk takes one. The words after it are its data, and no script. */
static bool is_inline_program(const struct search *search, const char *word)
{
    return search->is_close && strpbrk(word, " ;|&(") && !strstr(word, SUBSTITUTION);
}

static void search_command(struct search *search, const struct strings *words, int depth)
{
    const char *variable = NULL; /* that may stand for the program */
    const char *interpreter = NULL;
    bool wrapped = false, after_env = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        struct program_word candidate = {.word = word,
                                         .index = depth ? SIZE_MAX : i,
                                         .is_script = interpreter != NULL,
                                         .changes = search->found.changes};
        if (interpreter && is_among(search->arena, SHELLS, interpreter) && *word == '-' &&
            text_ends_with(word, "c") && i + 1 < words->count) {
            search_script(search, words->items[i + 1], depth);
            return;
        }
        if (interpreter && (TEXT_IS_ONE_OF(word, "-c", "-m", "-e") || *word == '>'))
            return;
        if (*word == '-') {
            i += after_env ? take_env_option(search, words, i, depth) : 0;
            continue;
        }
        if (!interpreter && strchr(word, '=') && (wrapped || depth)) {
            if (is_assignment(word))
                add_change(search, CHANGE_SET, word, depth);
            continue;
        }
        bool added = add_if_file(search, candidate);
        if (!added && !depth && i == 0)
            *list_add(search->arena, &search->found) = candidate;
        const char *name = added ? template_fill(word, search->scope, search->arena) : word;
        after_env = text_equal(path_name(name), "env");
        if (!interpreter && is_among(search->arena, WRAPPERS, name))
            wrapped = true;
        else if (!interpreter && is_among(search->arena, INTERPRETERS, name))
            interpreter = name;
        else if (added || (interpreter && is_inline_program(search, word)))
            return;
        else if (depth && !variable && strchr(word, '$'))
            variable = word;
        if (!wrapped && !interpreter)
            break;
    }
    if (variable)
        search->found.unknown = variable;
}

struct program_words programs_in(struct arena *arena, const struct strings *unfilled,
                                 struct change *changes, const struct scope *scope,
                                 const struct job *job)
{
    struct search search = {.arena = arena, .scope = scope, .job = job, .found.changes = changes};
    search_command(&search, unfilled, 0);
    return search.found;
}

struct program_words programs_read_closely(struct arena *arena, const struct strings *unfilled,
                                           struct change *changes, const struct scope *scope,
                                           const struct job *job)
{
    struct search search = {
        .arena = arena, .scope = scope, .job = job, .found.changes = changes, .is_close = true};
    search_command(&search, unfilled, 0);
    return search.found;
}
