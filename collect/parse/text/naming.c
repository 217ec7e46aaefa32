#include "collect/parse/text/naming.h"

#include <ctype.h>
#include <strings.h>

#include "store/lib/base/text.h"

enum { WORDS_LIMIT = 16, WORD_SIZE = 24 };

struct words {
    char items[WORDS_LIMIT][WORD_SIZE];
    size_t count;
};

/* Each list has its words between spaces, in small letters. */
static const char times[] = " time latency lat duration elapsed runtime walltime cputime delay ",
                  durations[] = " wall cpu real user sys system total rtt ",
                  seconds[] = " s sec second ",
                  rates[] =
                      " throughput bandwidth bw tput speed speedup flops mflops gflops tflops "
                      "mbps gbps kbps mops ",
                  counted_rates[] = " qps rps tps fps iops ",
                  scales[] = " k m g kilo mega giga thousand million millions billion ",
                  allocations[] = " alloc allocs allocations allocated malloc mallocs ",
                  troubles[] = " err errors error failures failed fails misses faults timeouts "
                               "drops dropped lost retries retransmits reconnects switches errs "
                               "failure miss fault timeout drop loss losses retry retransmissions "
                               "gc pause pauses stall stalls stalled eviction evictions evicted "
                               "abort aborts aborted conflicts collisions deadlocks rollbacks "
                               "rejected rejects rejections refused throttled exceptions crashes "
                               "restarts resets interrupts migrations swaps spills waits wakeups "
                               "overruns underruns overflows mispredicts mispredictions leaks "
                               "leaked wasted violations bad invalid slow late expired ",
                  work[] = " operations request transactions transaction txn txns tx trans query "
                           "calls iterations iters loops runs jobs tasks packets pkts lines files "
                           "pages docs documents words chars keys elements elems entries objects "
                           "reads writes inserts updates deletes lookups gets puts sets commits "
                           "hits hashes signs verifies signatures handshakes responses steps token "
                           "batches inferences predictions examples sequences img imgs pixels rays "
                           "cells points nodes edges blocks bits transfer transferred processed "
                           "completed flop flops gflop gflops tflop tflops gas mgas ",
                  plenties[] = " free available avail saved savings reclaimed remaining headroom "
                               "capacity idle uptime lifetime mtbf mttf between until ",
                  centres[] = " mean avg average median min max score value result best ",
                  spreads[] = " stddev stdev std sd cv variance variation error ",
                  settings[] =
                      " n np threads thread nthreads procs nprocs processes ranks nodes "
                      "workers clients connections concurrency parallelism cores cpus gpus "
                      "batchsize blocksize bs iodepth dim dimension producers consumers "
                      "batch build status ",
                  tunings[] = " compression compress opt optimization optimisation effort "
                              "isolation concurrency ",
                  sizes[] = " size sizes bytes length lengths len elements items rows depth width ",
                  outcomes[] = " mem memory rss heap stack peak max min avg mean total used output "
                               "compressed binary code read written sent received ",
                  counters[] = " run rep repeat repetition iter iteration trial sample seq seed "
                               "attempt id idx index no nr pass epoch step round ";

static bool is_in(const char *word, const char *list)
{
    char wanted[WORD_SIZE + 2] = " ";
    size_t length = 1;
    for (; *word; word++)
        wanted[length++] = (char)tolower((unsigned char)*word);
    wanted[length] = ' ';
    return length > 1 && strstr(list, wanted);
}

static bool starts_word(const char *word, size_t length, char next)
{
    bool follows_small = length > 1 && islower((unsigned char)word[length - 1]);
    return isupper((unsigned char)next) && follows_small &&
           (length > 2 || islower((unsigned char)*word));
}

/* A slash is the word "per", and opsPerSec has three words. Of a long name, none count. */
static struct words words_of(const char *name)
{
    struct words words = {0};
    for (size_t length = 0; *name; name++) {
        bool is_letter = isalnum((unsigned char)*name) || (*name & 0x80);
        if (!is_letter || (length && starts_word(words.items[words.count - 1], length, *name)))
            length = 0;
        if (!length && (is_letter || *name == '/') && ++words.count > WORDS_LIMIT)
            return (struct words){0};
        if (*name == '/')
            memcpy(words.items[words.count - 1], "per", sizeof "per");
        else if (is_letter && length + 1 < WORD_SIZE)
            words.items[words.count - 1][length++] = *name;
    }
    return words;
}

/* 0 is the last. "" where there is none. */
static const char *from_end(const struct words *words, size_t back)
{
    return back < words->count ? words->items[words->count - 1 - back] : "";
}

static bool has_any(const struct words *words, const char *list)
{
    for (size_t i = 0; i < words->count; i++)
        if (is_in(words->items[i], list))
            return true;
    return false;
}

static bool is_statistic(const char *word)
{
    bool is_percentile = tolower((unsigned char)*word) == 'p' && isdigit((unsigned char)word[1]);
    return is_percentile || is_in(word, centres) || is_in(word, spreads);
}

/* latency_ms_p99 says what latency_ms says. */
static struct words words_before_statistics(const char *name)
{
    struct words words = words_of(name);
    while (words.count > 1 && is_statistic(from_end(&words, 0)))
        words.count--;
    return words;
}

/* Not kb or mb, which are 1000 or 1024, nor min, which is a minimum as often as a minute. */
static const char *plain_unit(const char *word)
{
    static const struct pair spellings[] = {
        {"s", " secs seconds "},
        {"ms", " ms msec msecs millis milliseconds "},
        {"us", " us µs μs usec usecs micros microseconds "},
        {"ns", " ns nsec nsecs nanos nanoseconds "},
        {"B", " bytes "},
        {"KiB", " kib "},
        {"MiB", " mib "},
        {"GiB", " gib "},
        {"J", " joules "},
        {"W", " watts "},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (is_in(word, spellings[i].value))
            return spellings[i].name;
    struct strings exact = STRINGS("kB", "KB", "MB", "GB", "TB", "Mbps", "Gbps", "MHz", "GHz");
    size_t at = strings_place(&exact, word);
    return at < exact.count ? exact.items[at] : NULL;
}

static bool is_amount(const char *word)
{
    return is_in(word, " op ops req reqs requests msg msgs messages items iter it tokens tok "
                       "frames queries events rows records samples images bytes kb mb gb kib mib "
                       "gib kops mops ");
}

/* How many words at the end say "per second": ops_per_sec has two, and ops_sec one. */
static size_t per_second_length(const struct words *words)
{
    if (!is_in(from_end(words, 0), seconds))
        return 0;
    return is_in(from_end(words, 1), " per ") ? 2 : is_amount(from_end(words, 1));
}

static const char *rate_unit(struct arena *arena, const char *amount, const char *before)
{
    const char *unit = plain_unit(amount);
    if (is_in(before, scales) || !is_amount(amount) || is_in(amount, " kops mops "))
        return NULL;
    if (unit)
        return arena_format(arena, "%s/s", unit);
    return is_in(amount, " kb mb gb ") ? NULL : "1/s";
}

const char *name_unit(struct arena *arena, const char *name)
{
    struct words words = words_before_statistics(name);
    const char *last = from_end(&words, 0), *before = from_end(&words, 1);
    size_t per_second = per_second_length(&words);
    if (has_any(&words, " cv variance variation "))
        return NULL;
    if (per_second)
        return rate_unit(arena, from_end(&words, per_second), from_end(&words, per_second + 1));
    if (is_in(last, counted_rates))
        return is_in(before, scales) ? NULL : "1/s";
    if (is_in(before, " per ")) {
        bool is_per_time = plain_unit(last) || is_in(last, " min minute h hour ");
        return is_per_time ? NULL : plain_unit(from_end(&words, 2));
    }
    if (is_in(last, seconds)) {
        bool is_time = is_in(before, " in ") || is_in(before, times) || is_in(before, durations);
        return is_time && !has_any(&words, rates) ? "s" : NULL;
    }
    const char *unit = plain_unit(last), *base = unit_conversion(unit).base;
    bool may_be_rate = has_any(&words, rates) || (text_equal(base, "s") && is_amount(before));
    return may_be_rate && !text_equal(base, "B/s") ? NULL : unit;
}

bool name_is_adverse(const char *name)
{
    struct words words = words_of(name);
    return has_any(&words, troubles) || has_any(&words, allocations);
}

static bool counts_work(const struct words *words)
{
    const char *amount = from_end(words, per_second_length(words));
    /* "score (1/s)" has its unit in its name. */
    return is_amount(amount) || text_equal(amount, "1") || has_any(words, work) ||
           has_any(words, rates) || has_any(words, counted_rates);
}

enum direction name_direction(const char *name, const char *unit)
{
    struct words all = words_of(name), words = words_before_statistics(name);
    const char *last = from_end(&words, 0);
    bool is_rate = per_second_length(&words) || is_in(last, counted_rates) ||
                   unit_usual_direction(unit) == BETTER_HIGHER;
    bool is_adverse = name_is_adverse(name) || (is_rate && unit && name_is_adverse(unit));
    bool is_survival = has_any(&all, " to ") && has_any(&all, troubles);
    if (has_any(&all, spreads) || has_any(&all, plenties) || is_survival ||
        (is_adverse && (is_rate || has_any(&words, rates))))
        return BETTER_UNKNOWN;
    /* Of something unknown, more in a second may be better or worse. */
    if (per_second_length(&words) && !counts_work(&words) &&
        !text_equal(unit_conversion(unit).base, "B/s"))
        return BETTER_UNKNOWN;
    if (has_any(&words, allocations))
        return BETTER_LOWER;
    /* A throughput in MB is per some time that goes unsaid. */
    if (is_in(last, rates) && text_equal(unit_conversion(unit).base, "B"))
        return BETTER_HIGHER;
    if (unit_usual_direction(unit))
        return unit_usual_direction(unit);
    if (is_rate || is_in(last, rates) || (has_any(&words, rates) && is_amount(last)))
        return BETTER_HIGHER;
    return !unit && (is_in(last, times) || is_in(last, " kb mb gb ")) ? BETTER_LOWER
                                                                      : BETTER_UNKNOWN;
}

bool name_is_per_second(const char *name)
{
    struct words words = words_before_statistics(name);
    return per_second_length(&words) > 0;
}

bool name_is_measured(const char *name)
{
    struct words words = words_of(name);
    return name_direction(name, NULL) || name_is_adverse(name) || name_is_per_second(name) ||
           has_any(&words, times) || has_any(&words, durations) || has_any(&words, outcomes) ||
           plain_unit(from_end(&words, 0)) || is_statistic(from_end(&words, 0)) ||
           has_any(&words, " count cycles instructions ops calls hits ");
}

bool name_is_given(const char *name)
{
    enum name_role role = name_role(name);
    return role != NAME_OF_OTHER && role != NAME_OF_STATISTIC;
}

bool name_takes_plain_unit(const char *name)
{
    struct words words = words_of(name);
    for (size_t i = 0; i < words.count; i++)
        if (!is_statistic(words.items[i]) && !is_in(words.items[i], " values samples "))
            return false;
    return words.count && !has_any(&words, " cv variance variation ");
}

/* Such as 7, run7, r7, #7, or a hash. */
static bool is_serial(const char *name, const char *text)
{
    size_t letters = strcspn(text, "0123456789");
    if (!text[letters])
        return false;
    if (strlen(text) >= 6 && !text[strspn(text, "0123456789abcdefABCDEF-")])
        return true;
    char prefix[WORD_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s", (int)strcspn(text, "0123456789 #_-"), text);
    bool is_initial = strlen(prefix) == 1 && strncasecmp(prefix, name, 1) == 0;
    return (!*prefix || is_initial || is_in(prefix, counters) || is_in(prefix, " round ")) &&
           !text[letters + strspn(text + letters, "0123456789./:-_ TZ")];
}

bool name_is_id(const char *name, const char *text)
{
    struct words words = words_of(name);
    if (is_in(from_end(&words, 0), " uuid guid pid "))
        return true;
    bool is_counter = !words.count || name_role(name) == NAME_OF_COUNTER;
    return is_counter && (words.count > 1 || is_serial(name, text));
}

enum name_role name_role(const char *name)
{
    struct words words = words_of(name);
    const char *first = words.items[0];
    bool is_count = is_in(from_end(&words, 0), " count ");
    const char *last = from_end(&words, is_count);
    if (words.count <= 2 && (is_in(first, " percentile percentiles quantile pctl ") ||
                             (is_in(first, " percentage ") && is_in(last, " served "))))
        return NAME_OF_PERCENTILE;
    if (is_in(first, counters) &&
        (words.count == 1 || is_in(last, counters) || is_in(last, " number num ")))
        return NAME_OF_COUNTER;
    if (has_any(&words, " per ") || has_any(&words, allocations))
        return NAME_OF_OTHER;
    bool is_bare = words.count == 1U + is_count || is_in(first, " n num number nb no omp mpi ");
    if ((is_bare && is_in(last, settings)) || is_in(first, " param parameter "))
        return NAME_OF_SETTING;
    if (is_in(last, " version revision ") || (is_in(last, " level ") && is_in(first, tunings)))
        return NAME_OF_SETTING;
    if (has_any(&words, " size ") && is_in(first, " batch block buffer message msg chunk input "
                                                  "problem array matrix payload window "))
        return NAME_OF_SETTING;
    if (words.count > 1 && has_any(&words, outcomes) && !is_statistic(last))
        return NAME_OF_OTHER;
    if (is_in(last, " batch build status "))
        return NAME_OF_OTHER;
    if (is_in(last, sizes) || is_in(first, " size ") || is_in(last, settings))
        return NAME_OF_SIZE;
    return is_statistic(last) ? NAME_OF_STATISTIC : NAME_OF_OTHER;
}
