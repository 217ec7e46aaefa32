#include <unistd.h>

#include "report/commands.h"
#include "report/page/links.h"
#include "report/page/page.h"
#include "store/lib/system/file.h"
#include "store/lib/system/guard.h"
#include "store/lib/system/path.h"

struct html_flags {
    struct spec_flags spec;
    const char *output, *title, *feed, *url;
};

static bool check_feed(struct arena *arena, const struct html_flags *flags, struct error *error)
{
    if (!flags->feed)
        return !flags->url || error_set(error, "--url belongs to --feed");
    if (flags->url && (!link_is_web(flags->url) || strpbrk(flags->url, "# ")))
        return error_set(
            error, "--url %s: write the page's whole address, as in https://example.org/nightly/",
            flags->url);
    if (text_equal(flags->output, "-") || text_equal(flags->feed, "-"))
        return error_set(error, "the page and its feed link to each other, so both must be files");
    const char *page_folder = path_real(arena, path_folder(arena, flags->output));
    if (!text_equal(page_folder, path_real(arena, path_folder(arena, flags->feed))))
        return error_set(
            error, "--feed %s: the feed must lie beside the page, as in --feed %s", flags->feed,
            path_join(arena, path_folder(arena, flags->output), path_name(flags->feed)));
    if (text_equal(path_real(arena, flags->feed), path_real(arena, flags->output)))
        return error_set(error, "--feed %s: that is the page itself; choose another name",
                         flags->feed);
    return true;
}

static bool choose_subject(const struct html_flags *flags, struct specification *spec,
                           struct error *error)
{
    bool follows = spec->along || spec->since || spec->order || flags->feed;
    bool compares = spec->baseline.value || spec->baseline.candidate || spec->baseline.sequential;
    if (follows && compares)
        return error_set(
            error,
            "a page is either a comparison (--baseline, --candidate, --sequential) or a history "
            "(--along, --since, --order FILE, --feed); write one page for each");
    if (flags->spec.must_catch && !spec->baseline.sequential)
        return error_set(error, "--catch belongs to --sequential");
    if (!compares)
        spec->subject = follows ? SUBJECT_HISTORY : SUBJECT_OVERVIEW;
    return true;
}

static bool write_html(const char *path, const struct result *result,
                       const struct publication *publication, struct error *error)
{
    struct file_draft file;
    if (text_equal(path, "-"))
        return page_write(result, publication, STDOUT_FILENO, "to standard output", error);
    if (!file_draft_start(result->selection->arena, path, &file, error))
        return false;
    if (page_write(result, publication, file.descriptor, path, error))
        return file_draft_finish(&file, error);
    file_draft_abandon(&file);
    return false;
}

static bool write_files(const struct html_flags *flags, const struct result *result,
                        struct error *error)
{
    const struct publication publication = {
        .title = flags->title ? flags->title : path_name(store_path(result->selection->store)),
        .page_name = flags->feed ? path_name(flags->output) : NULL,
        .feed_name = flags->feed ? path_name(flags->feed) : NULL,
        .url = flags->url};
    SCOPED(strbuf) feed = {0};
    if (flags->feed && !guard_check(flags->feed, error))
        return false;
    if (!write_html(flags->output, result, &publication, error))
        return false;
    if (!flags->feed)
        return true;
    feed_write(&result->history, &publication, &feed);
    return file_replace(flags->feed, feed.text, feed.length, error);
}

static int write_page(const void *context, const struct result *result, struct error *error)
{
    if (!write_files(context, result, error))
        return EXIT_NOT_DONE;
    warnings_print(result->selection);
    return EXIT_DONE;
}

static int html(const struct invocation *invocation, struct error *error)
{
    const struct html_flags *flags = invocation->settings;
    struct specification spec;
    if (!check_feed(invocation->arena, flags, error) ||
        !report_specify(invocation, SUBJECT_CONTRASTS, &spec, error) ||
        !choose_subject(flags, &spec, error))
        return EXIT_NOT_DONE;
    return report_run_with(invocation, &spec, page_query, write_page, flags, error);
}

#define AT(member) offsetof(struct html_flags, member)

static const struct flag page_flags[] = {
    {"output", 'o', FLAG_TEXT, AT(output), "FILE", "the page; - is standard output", "report.html"},
    {"title", 0, FLAG_TEXT, AT(title), "TEXT", "its title (default: the store's name)"},
    {0},
};

static const struct flag publishing_flags[] = {
    {"since", 0, FLAG_TEXT, AT(spec.plain.since), "VALUE",
     "leave out the changes before this value"},
    {"feed", 0, FLAG_TEXT, AT(feed), "FILE",
     "also write an Atom feed of the regressions that stand, beside the page"},
    {"url", 0, FLAG_TEXT, AT(url), "URL",
     "where the page will be published, so that the feed's links are absolute"},
    {0},
};

const struct command html_command = {
    .name = "html",
    .summary = "one page to share or publish, which needs no network",
    .usage = "[FILE] -o REPORT.html [options]",
    .description =
        "A comparison opens with the answer for speed and for memory, in sentences and in one "
        "figure. Without --baseline, the first target is the baseline.\n\n"
        "A store with three or more commits gets a history instead, as does any store with "
        "--along. That opens with the regressions that stand, and has a chart of every series. Its "
        "threshold is 1% unless it is set.\n\n"
        "Both have tables that sort, filter and download as CSV, the output of failed runs, and "
        "the batches and machines.",
    .examples = "pb-report html results.h5 -o report.html --title 'Allocators, March'\n"
                "pb-report html nightly.h5 -o site/index.html --feed site/regressions.xml",
    .groups = (const struct flag_group[]){{"Page", page_flags},
                                          {NULL, naming_flags},
                                          {"Comparison", baseline_flags},
                                          {NULL, judging_flags},
                                          {"History", history_flags},
                                          {NULL, publishing_flags},
                                          {"Selection", scope_flags},
                                          {0}},
    .settings_size = sizeof(struct html_flags),
    .most_operands = 1,
    .run = html,
};
