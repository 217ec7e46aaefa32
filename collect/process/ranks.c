#include "collect/process/ranks.h"

#include <sys/param.h>

#include "collect/spawner/hex.h"

enum { MARK_LENGTH = sizeof RANK_MARK - 1 };

static void add_report(struct ranks *ranks, const char *text)
{
    struct spawn_reply rank, *total = &ranks->total;
    hex_decode(&rank, sizeof rank, text);
    ranks->count++;
    ranks->peak_sum += rank.exit_peak ? rank.exit_peak : rank.usage.peak_rss;
    /* Nothing is subtracted: one rank may sleep, or hold the CPU, while another waits for it. */
    total->queueing.known = rank.queueing.known && (ranks->count == 1 || total->queueing.known);
    total->wall_ns = MAX(total->wall_ns, rank.wall_ns);
    total->usage =
        (struct usage){total->usage.user_us + rank.usage.user_us,
                       total->usage.system_us + rank.usage.system_us,
                       total->usage.minor_faults + rank.usage.minor_faults,
                       total->usage.major_faults + rank.usage.major_faults,
                       total->usage.voluntary_switches + rank.usage.voluntary_switches,
                       total->usage.involuntary_switches + rank.usage.involuntary_switches,
                       MAX(total->usage.peak_rss, rank.usage.peak_rss)};
    total->exit_peak = MAX(total->exit_peak, rank.exit_peak);
    total->traced_ns += rank.traced_ns;
    total->unloaded_ns += rank.unloaded_ns;
    total->wrappers += rank.wrappers;
    total->orphan_suspended |= rank.orphan_suspended;
    if (*rank.unloaded_program)
        memcpy(total->unloaded_program, rank.unloaded_program, PROGRAM_NAME_SIZE - 1);
    if (rank.excused && !ranks->excused_status)
        ranks->excused_status = rank.status;
    /* The first rank to fail is the cause; the launcher then ends the others. */
    if (!total->failed_step && !total->status && !rank.stopped) {
        total->failed_step = rank.failed_step;
        total->failure = rank.failure;
        total->status = rank.excused ? 0 : rank.status;
    }
    /* Launchers end ranks with SIGCONT before SIGTERM, which then shows no suspension. */
    total->stopped |= rank.stopped;
    total->spawner_suspended |= rank.spawner_suspended;
    ranks->saw_command_stop |= rank.command_suspended;
    bool may_be_ending = total->status || total->stopped || ranks->excused_status;
    total->command_suspended =
        ranks->saw_command_stop || (total->spawner_suspended && !may_be_ending);
    for (size_t i = 0; i < EVENT_LIMIT; i++) {
        struct event_count *sum = &total->events[i], *count = &rank.events[i];
        bool whole = count->enabled && (ranks->count == 1 || sum->enabled);
        *sum = whole
                   ? (struct event_count){sum->count + count->count, sum->enabled + count->enabled,
                                          sum->running + count->running}
                   : (struct event_count){0};
    }
}

static bool continues_report(const struct strbuf *held, char next)
{
    if (held->length < MARK_LENGTH)
        return next == RANK_MARK[held->length];
    return held->length < MARK_LENGTH + 2 * sizeof(struct spawn_reply) && next &&
           strchr("0123456789abcdef", next);
}

void ranks_sift(struct ranks *ranks, enum channel channel, const char *bytes, size_t size,
                pass_bytes *pass, void *context)
{
    struct strbuf *held = &ranks->held[channel];
    for (const char *end = bytes + size; bytes < end;) {
        if (continues_report(held, *bytes)) {
            strbuf_add_char(held, *bytes++);
        } else if (held->length > MARK_LENGTH && *bytes == '\n') {
            add_report(ranks, held->text + MARK_LENGTH);
            strbuf_set_length(held, 0);
            bytes++;
        } else if (held->length) {
            pass(context, channel, held->text, held->length);
            strbuf_set_length(held, 0);
        } else {
            const char *mark = memchr(bytes, RANK_MARK[0], (size_t)(end - bytes));
            pass(context, channel, bytes, (size_t)((mark ? mark : end) - bytes));
            bytes = mark ? mark : end;
        }
    }
}

void ranks_finish(struct ranks *ranks, pass_bytes *pass, void *context)
{
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (ranks->held[channel].length)
            pass(context, (enum channel)channel, ranks->held[channel].text,
                 ranks->held[channel].length);
        strbuf_release(&ranks->held[channel]);
    }
}
