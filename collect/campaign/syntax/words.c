#include "collect/campaign/syntax/words.h"

#include "store/lib/base/strbuf.h"

#define BLANKS " \t\n\r"

static const char *skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, BLANKS);
        if (!text_after(text, "\\\n"))
            return text;
        text += 2;
    }
}

/* Adds the word that starts the text. Returns its end, or NULL if a quote stays open. */
static const char *read_word(const char *text, struct strbuf *word)
{
    char quote = 0;
    for (; *text && (quote || !strchr(BLANKS, *text)); text++) {
        if (*text == quote) {
            quote = 0;
        } else if (!quote && (*text == '\'' || *text == '"')) {
            quote = *text;
        } else if (*text == '\\' && text[1] &&
                   (!quote || (quote == '"' && strchr("\"\\$`\n", text[1])))) {
            if (*++text != '\n')
                strbuf_add_char(word, *text);
        } else {
            strbuf_add_char(word, *text);
        }
    }
    return quote ? NULL : text;
}

static bool starts_with_operator(const char *typed)
{
    return (*typed && strchr("|&;<>", *typed)) || text_after(typed, "2>") ||
           text_after(typed, "$(");
}

bool words_split(struct arena *arena, const char *text, struct strings *words,
                 const char **shell_syntax, struct error *error)
{
    SCOPED(strbuf) word = {0};
    const char *at = skip_blanks(text);
    while (at && *at) {
        const char *start = at;
        word.length = 0;
        at = read_word(start, &word);
        if (!at)
            break;
        strings_add(arena, words, arena_bytes(arena, strbuf_text(&word), word.length));
        if (shell_syntax && !*shell_syntax && starts_with_operator(start))
            *shell_syntax = words->items[words->count - 1];
        at = skip_blanks(at);
    }
    return at ||
           error_set(error,
                     "a quote is never closed in: %.200s; close it, or put a backslash before it",
                     text);
}

void words_add_parts(struct arena *arena, const char *word, struct strings *parts)
{
    char *rest = arena_text(arena, word);
    for (const char *part; (part = strsep(&rest, BLANKS ";&|<>()'\"`=,:@"));)
        if (*part)
            strings_add(arena, parts, part);
}
