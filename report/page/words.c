#include "report/page/words.h"

#include <math.h>

#include "report/table/digits.h"
#include "store/lib/record/builtin.h"

static const char *with_thousands(struct arena *arena, size_t count)
{
    const char *digits = arena_format(arena, "%zu", count);
    struct strbuf text = {0};
    for (const char *digit = digits; *digit; digit++) {
        if (digit > digits && strlen(digit) % 3 == 0)
            strbuf_add_char(&text, ',');
        strbuf_add_char(&text, *digit);
    }
    return strbuf_finish(&text, arena);
}

const char *words_count(struct arena *arena, size_t count, const char *noun)
{
    return arena_format(arena, "%s %s%s", with_thousands(arena, count), noun, plural(count));
}

const char *words_list(struct arena *arena, const struct strings *items)
{
    if (items->count < 2)
        return strings_join(arena, items, "");
    struct strings first = {.items = items->items, .count = items->count - 1};
    return arena_format(arena, "%s and %s", strings_join(arena, &first, ", "),
                        items->items[first.count]);
}

const char *words_date(struct arena *arena, int64_t moment)
{
    char text[MOMENT_TEXT_SIZE];
    return arena_text(arena, date_key(moment, text));
}

const char *words_moment(struct arena *arena, int64_t moment)
{
    char text[MOMENT_TEXT_SIZE];
    if (moment == MOMENT_UNKNOWN)
        return NULL;
    moment_print(moment, text);
    return arena_format(arena, "%.*s %.8s UTC", DATE_LENGTH, text, text + DATE_LENGTH + 1);
}

const char *words_quantity(struct arena *arena, double value, const char *unit)
{
    struct cell cell = cell_value(arena, value, unit);
    return cell.unit ? arena_format(arena, "%s %s", cell.text, cell.unit) : cell.text;
}

const char *words_share(struct arena *arena, double ratio)
{
    double percent = fabs(100 * (ratio - 1));
    return arena_format(arena, percent < 0.1 ? "%.2g%%" : "%.1f%%", percent);
}

const char *words_factor(struct arena *arena, double ratio)
{
    if (ratio >= 99.95)
        return arena_format(arena, "%.0f", ratio);
    return arena_format(arena, fabs(ratio - 1) < 0.05 ? "%.3f" : "%#.3g", ratio);
}

const char *words_factors(struct arena *arena, double low, double high)
{
    const char *from = words_factor(arena, low), *to = words_factor(arena, high);
    for (int digits = 4; text_equal(from, to) && digits <= 6; digits++) {
        from = arena_format(arena, "%#.*g", digits, low);
        to = arena_format(arena, "%#.*g", digits, high);
    }
    return arena_format(arena, "%s to %s", from, to);
}

const char *words_metric(const struct selection *selection, const char *metric)
{
    static const struct pair plain[] = {{"peak_rss", "peak memory"},
                                        {"server_peak_rss", "server peak memory"},
                                        {"cpu_time", "CPU time"},
                                        {"server_cpu_time", "server CPU time"}};
    const char *given = name_text(selection, metric);
    if (!text_equal(given, metric) || !builtin_find(metric))
        return given;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (text_equal(metric, plain[i].name))
            return plain[i].value;
    struct strbuf text = {0};
    strbuf_add_replacing(&text, metric, "_", " ");
    return strbuf_finish(&text, selection->arena);
}

const char *words_verdict(enum verdict verdict)
{
    if (verdict == VERDICT_TOO_FEW_RUNS)
        return "too few runs";
    return verdict == VERDICT_WITHIN ? "within limits" : verdict_names[verdict];
}

static bool is_remedy(const char *clause)
{
    return strstr(clause, " --") || strchr(clause, '`');
}

static const char *before_remedy(struct arena *arena, const char *message)
{
    for (const char *clause = strstr(message, "; "); clause; clause = strstr(clause + 1, "; ")) {
        const char *next = strstr(clause + 1, "; ");
        size_t length = next ? (size_t)(next - clause) : strlen(clause);
        if (is_remedy(arena_bytes(arena, clause, length)))
            return arena_bytes(arena, message, (size_t)(clause - message));
    }
    return message;
}

const char *words_without_remedy(struct arena *arena, const char *message)
{
    struct strbuf plain = {0};
    strbuf_add_replacing(&plain, before_remedy(arena, message), "--fresh", "fresh start");
    return strbuf_finish(&plain, arena);
}
