#include "report/page/links.h"

#include <ctype.h>
#include <strings.h>

const char *link_encode(struct arena *arena, const char *text)
{
    struct strbuf encoded = {0};
    for (const char *at = text; *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("-._~", *at))
            strbuf_add_char(&encoded, *at);
        else
            strbuf_format(&encoded, "%%%02X", (unsigned char)*at);
    }
    return strbuf_finish(&encoded, arena);
}

bool link_is_web(const char *url)
{
    return !strncasecmp(url, "http://", strlen("http://")) ||
           !strncasecmp(url, "https://", strlen("https://"));
}

const char *link_to_commit(const struct history *history, size_t position)
{
    struct arena *arena = history->selection->arena;
    const struct commit *commit = history_commit(history, position);
    const char *url = commit ? commit_address(arena, history->lineage.url, commit) : NULL;
    return url && link_is_web(url) ? url : NULL;
}

const char *link_series_id(struct arena *arena, const struct history_track *track)
{
    struct strings words = {0};
    FOR_EACH (key, &track->keys)
        strings_add_format(arena, &words, "%s=%s", key->name, key->value);
    strings_add(arena, &words, track->meaning->metric);
    return strings_shell_line(arena, &words);
}

const char *link_to_step(struct arena *arena, const struct history_track *track,
                         const struct history_step *step)
{
    return arena_format(arena, "#series=%s&at=%s", link_encode(arena, link_series_id(arena, track)),
                        link_encode(arena, step->at));
}
