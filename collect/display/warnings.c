#include "collect/display/warnings.h"

#include "collect/parse/extraction.h"
#include "collect/process/outcome.h"
#include "store/lib/base/names.h"
#include "store/lib/notation/number.h"
#include "store/lib/system/message.h"

/* Starting a dynamic program takes about half a millisecond. */
#define SHORT_RUN 0.002
#define BUSY_SHARE 0.5

enum { RESULTS_TOLD = 20 };

static double fact(const struct pairs *facts, const char *name)
{
    double value;
    return pairs_get(facts, name) && number_parse(pairs_get(facts, name), &value) ? value : 0;
}

void warn_about_machine(const struct pairs *facts)
{
    const char *governor = pairs_get(facts, "governor");
    /* The load remembers the last minute, such as a build, so something must be running now too. */
    if (fact(facts, "load") >= BUSY_SHARE * fact(facts, "cores") && fact(facts, "running") > 1)
        message_warning("the machine is busy (a load of %.1f on %.0f cores), which adds noise; "
                        "stop other work if you can",
                        fact(facts, "load"), fact(facts, "cores"));
    if (governor && !text_equal(governor, "performance"))
        message_warning("the CPU governor is \"%s\", so the clock varies; `cpupower frequency-set "
                        "-g performance` steadies it",
                        governor);
}

/* Each line is told once, however many runs have it. */
static void warn_about_results(const struct run *run, const char *lead, const char *lines)
{
    static struct names told;
    struct strbuf text = {0};
    for (size_t length; *lines && told.count < RESULTS_TOLD; lines += length + !!lines[length]) {
        length = strcspn(lines, "\n");
        strbuf_set_length(&text, 0);
        point_describe(&run->point, &text);
        strbuf_format(&text, "%s: %.*s", lead, (int)length, lines);
        if (names_insert(&told, text.text))
            message_warning("%s%s", text.text,
                            told.count == RESULTS_TOLD ? ". Further ones are only stored" : "");
    }
    strbuf_release(&text);
}

void warn_about_run(const struct run *run)
{
    static bool said_short, said_left, said_scaled, said_stopped, said_held_up;
    const struct metric *wall = metrics_find(&run->results.metrics, "wall_time");
    if (!said_short && run->status == STATUS_OK && wall && wall->value < SHORT_RUN) {
        said_short = true;
        message_warning("\"%s\" is too short, at %.2f ms: much of that is the cost of starting a "
                        "process; give it more work",
                        run->point.benchmark, wall->value * 1e3);
    }
    for (size_t i = 0; i < run->notes.count; i++) {
        const char *note = run->notes.items[i].name;
        if (run->status == STATUS_OK && text_equal(note, FAILED_RESULT_NOTE)) {
            warn_about_results(run, " reports a failed result", run->notes.items[i].value);
        } else if (run->status == STATUS_OK && text_equal(note, DOUBTS_NOTE)) {
            warn_about_results(run, "", run->notes.items[i].value);
        } else if (!said_left && text_equal(note, LEFT_BEHIND_NOTE)) {
            said_left = true;
            message_warning(
                "\"%s\" left processes running, which were ended; make it wait for them",
                run->point.benchmark);
        } else if (!said_stopped && text_equal(note, STOPPED_PROCESSES_NOTE)) {
            said_stopped = true;
            message_warning("\"%s\" had a stopped process in every attempt, so that is taken to be "
                            "part of its work and its runs are kept",
                            run->point.benchmark);
        } else if (!said_held_up && text_equal(note, HELD_UP_NOTE)) {
            said_held_up = true;
            message_warning("\"%s\" was held up, so its time is too long: %s; leave out "
                            "--show-output, keep a warm-up, and give TMPDIR room for the output",
                            run->point.benchmark, run->notes.items[i].value);
        } else if (!said_scaled && text_ends_with(note, RUNNING_SHARE_NOTE)) {
            said_scaled = true;
            message_warning("events were multiplexed, so their counts are scaled estimates; count "
                            "fewer at once for exact ones");
        }
    }
}
