#include "collect/parse/reading/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "store/lib/base/names.h"
#include "store/lib/base/utf8.h"

enum { MATCH_LIMIT = 10 * 1000 * 1000, HEAP_LIMIT_KIB = 16 * 1024 };

struct pattern {
    pcre2_code *code;
    /* Only for invalid text: with this option, the JIT of PCRE2 10.42 has \S miss an é. */
    pcre2_code *tolerant;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

static struct pattern *compile(const char *regex, struct error *error)
{
    int cause;
    PCRE2_SIZE offset;
    uint32_t options = PCRE2_MULTILINE | PCRE2_UTF;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED, options, &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[200];
        pcre2_get_error_message(cause, message, sizeof message);
        error_write(error, "bad regular expression '%.200s' at position %zu: %s", regex,
                    (size_t)offset + 1, (const char *)message);
        return NULL;
    }
    /* Where there is no JIT, the interpreter does the same more slowly. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pattern *pattern = memory_new(1, sizeof *pattern);
    *pattern = (struct pattern){.code = code,
                                .tolerant = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
                                                          options | PCRE2_MATCH_INVALID_UTF, &cause,
                                                          &offset, NULL),
                                .match = pcre2_match_data_create_from_pattern(code, NULL),
                                .limits = pcre2_match_context_create(NULL)};
    if (!pattern->tolerant || !pattern->match || !pattern->limits)
        memory_exhausted();
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
    return pattern;
}

struct pattern *pattern_compile(const char *regex, struct error *error)
{
    static struct names regexes;
    static LIST(struct pattern *) patterns;
    size_t at = names_add(&regexes, regex);
    struct pattern **pattern = list_at(NULL, &patterns, at);
    return *pattern ? *pattern : (*pattern = compile(regex, error));
}

size_t pattern_character_start(const char *text, size_t length, size_t place)
{
    while (place < length && (text[place] & 0xc0) == 0x80)
        place++;
    return place;
}

static int outcome(int result)
{
    if (result == PCRE2_ERROR_NOMATCH)
        return 0;
    return result >= 0 ? 1 : -1;
}

int pattern_search_valid(struct pattern *pattern, const char *text, size_t length, size_t start)
{
    start = pattern_character_start(text, length, start);
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, start, PCRE2_NO_UTF_CHECK,
                             pattern->match, pattern->limits);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, start,
                             PCRE2_NO_UTF_CHECK | PCRE2_NO_JIT, pattern->match, pattern->limits);
    return outcome(result);
}

int pattern_search(struct pattern *pattern, const char *text, size_t length, size_t start)
{
    if (utf8_is_valid(text, length))
        return pattern_search_valid(pattern, text, length, start);
    return outcome(pcre2_match(pattern->tolerant, (PCRE2_SPTR)text, length, start, 0,
                               pattern->match, pattern->limits));
}

size_t pattern_group_count(const struct pattern *pattern)
{
    return pcre2_get_ovector_count(pattern->match) - 1;
}

const char *pattern_group_name(const struct pattern *pattern, size_t group)
{
    uint32_t count = 0, size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    for (; count--; entry += size)
        if ((size_t)(entry[0] << 8 | entry[1]) == group)
            return (const char *)entry + 2;
    return NULL;
}

bool pattern_group(const struct pattern *pattern, size_t group, size_t *start, size_t *end)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->match);
    *start = offsets[2 * group];
    *end = offsets[2 * group + 1];
    return *start != PCRE2_UNSET && *start <= *end;
}

char *pattern_group_text(const struct pattern *pattern, size_t group, const char *text,
                         struct arena *arena)
{
    size_t start, end;
    return pattern_group(pattern, group, &start, &end)
               ? arena_bytes(arena, text + start, end - start)
               : NULL;
}
