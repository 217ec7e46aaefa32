#include "report/commands.h"

#include <unistd.h>

#include "store/lib/exchange/spool.h"
#include "store/lib/select/run_filters.h"
#include "store/lib/system/message.h"

bool report_specify(const struct invocation *invocation, enum subject subject,
                    struct specification *spec, struct error *error)
{
    if (!specification_read(invocation->arena, invocation->settings, spec, error))
        return false;
    spec->subject = subject;
    if (!specification_check_table(spec, error))
        return false;
    spec->table.exact = table_format_named(spec->table.format)->exact;
    spec->table.is_colorless = table_format_named(spec->table.format) == &terminal_format &&
                               !terminal_takes_color(STDOUT_FILENO);
    bool lists_values = subject == SUBJECT_POINTS || subject == SUBJECT_RUNS;
    if (spec->table.exact && lists_values && spec->scope.usual == METRICS_MAIN)
        spec->scope.usual = METRICS_ALL;
    return true;
}

/* Our own programs name only keys, and mean their values to the letter. */
static bool settle_filters(const struct invocation *invocation, struct sources sources,
                           const struct specification *spec, struct error *error)
{
    struct store *const both[] = {sources.store, sources.older};
    struct filtered_stores stores = {.items = both, .count = sources.older ? 2 : 1};
    if (invocation->has_caller)
        return true;
    if (!filters_settle(invocation->arena, &spec->scope.filters, stores, "--where", error))
        return false;
    return spec->table.quiet || filters_note_idle(&spec->scope.filters, stores, false, error);
}

void warn_of_idle_naming(struct arena *arena, struct store *store, const struct specification *spec)
{
    struct strings unknown = naming_find_unknown(arena, store, spec);
    if (unknown.count)
        message_warning("the names or the order list what %s does not have: %s", store_path(store),
                        strings_some(arena, &unknown));
    if (spec->order && spec->subject != SUBJECT_HISTORY)
        message_warning("--order %s is not used, since only a history takes a file; write KEY=A,B",
                        spec->order);
}

int report_run(const struct invocation *invocation, const struct specification *spec,
               report_output *output, const void *context, struct error *error)
{
    return report_run_with(invocation, spec, query_run, output, context, error);
}

int report_run_with(const struct invocation *invocation, const struct specification *spec,
                    report_query *query, report_output *output, const void *context,
                    struct error *error)
{
    const struct strings *paths = &invocation->operands;
    struct sources sources = {0};
    for (size_t i = 0; i == 0 || (sources.store && i < paths->count); i++) {
        const char *path = paths->count ? paths->items[i] : USUAL_STORE;
        spool_warn(path);
        sources.older = sources.store;
        sources.store = store_open(path, error);
    }
    return report_run_on(invocation, sources, spec, query, output, context, error);
}

int report_run_on(const struct invocation *invocation, struct sources sources,
                  const struct specification *spec, report_query *query, report_output *output,
                  const void *context, struct error *error)
{
    const struct result *result = NULL;
    if (sources.store && settle_filters(invocation, sources, spec, error))
        result = query(invocation->arena, sources, spec, error);
    if (result)
        warn_of_idle_naming(invocation->arena, sources.store, spec);
    if (sources.older)
        store_unlock(sources.older);
    int status = result ? output(context, result, error) : EXIT_NOT_DONE;
    store_close(sources.store);
    store_close(sources.older);
    return status;
}

void warnings_print(const struct selection *selection)
{
    for (size_t i = 0; i < selection->warnings.count; i++)
        message_warning("%s", selection->warnings.items[i]);
}

void report_print(const struct selection *selection, const struct tables *tables)
{
    /* Writers may come in, since a pager can take long, unless the table still reads the store. */
    if (selection->spec->subject != SUBJECT_RUNS && selection->spec->subject != SUBJECT_SAMPLES)
        store_unlock(selection->store);
    tables_print(tables, &selection->spec->table);
    if (!selection->spec->table.quiet)
        warnings_print(selection);
}

static int print_view(const void *context, const struct result *result, struct error *error)
{
    view_function *const *view = context;
    struct tables tables = {0};
    if (!(*view)(result, &tables, error))
        return EXIT_NOT_DONE;
    report_print(result->selection, &tables);
    return EXIT_DONE;
}

int report_tables(const struct invocation *invocation, enum subject subject, view_function *view,
                  struct error *error)
{
    struct specification spec;
    if (!report_specify(invocation, subject, &spec, error))
        return EXIT_NOT_DONE;
    return report_run(invocation, &spec, print_view, &view, error);
}
