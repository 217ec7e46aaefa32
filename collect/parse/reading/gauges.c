#include "collect/parse/reading/gauges.h"

static bool add_sample(struct reading *reading, size_t key_set, size_t column, double time,
                       double value, struct error *error)
{
    struct gauges *gauges = reading->state;
    struct results *results = &reading->run.results;
    const struct gauge *gauge = &gauges->columns[column];
    size_t *number = &gauges->series.items[key_set * gauges->sheet.headings.count + column];
    if (++gauges->samples > (reading->in_campaign ? 10 * OUTPUT_ROWS_LIMIT : 10 * FILE_ROWS_LIMIT))
        return error_set(error,
                         "there are more samples than the limit for one run; split the file");
    if (!*number) {
        *list_add(&reading->arena, &results->series) =
            (struct series){gauge->name, results->rows.items[key_set].keys};
        results_declare(&reading->arena, results, (struct meaning){gauge->name, gauge->unit});
        *number = results->series.count;
    }
    struct conversion conversion = unit_conversion(gauge->unit);
    series_add(&reading->arena, &results->series.items[*number - 1], time,
               conversion_apply(&conversion, value));
    return true;
}

static bool read_row(struct reading *reading, const char *const *cells, struct error *error)
{
    struct gauges *gauges = reading->state;
    struct results *results = &reading->run.results;
    size_t width = gauges->sheet.headings.count;
    struct pairs keys = {0};
    SCOPED(strbuf) identity = {0};
    const char *stamp = NULL;
    double time = 0;
    for (size_t i = 0; i < width; i++) {
        if (gauges->columns[i].use == GAUGE_KEY &&
            figure_read(cells[i], DECIMAL_POINT).kind != FIGURE_ABSENT)
            pairs_set(&reading->scratch, &keys, gauges->columns[i].name, cells[i]);
        stamp = gauges->columns[i].use == GAUGE_TIME ? (cells[i] ? cells[i] : "") : stamp;
    }
    gauges->first_time =
        gauges->first_time ? gauges->first_time : arena_text(&reading->arena, stamp);
    if (stamp && !gauges->seconds(gauges->first_time, stamp, &time))
        return error_set(error, "\"%.40s\" is no time", stamp);
    keys_identity(&keys, &identity);
    size_t at = stamp ? names_add_bytes(&reading->names, identity.text, identity.length)
                      : results->rows.count;
    if (at == results->rows.count) {
        if (!reading_add_row(reading, error))
            return false;
        results->rows.items[at].keys = pairs_copy(&reading->arena, &keys);
        for (size_t i = 0; stamp && i < width; i++)
            (void)list_add(&reading->arena, &gauges->series);
    }
    for (size_t i = 0; i < width; i++) {
        const struct gauge *gauge = &gauges->columns[i];
        if (gauge->use != GAUGE_METRIC)
            continue;
        struct figure figure = figure_read_output(cells[i], gauges->sheet.decimal);
        if (figure.kind == FIGURE_AMBIGUOUS)
            return error_set(error, "\"%.40s\" is ambiguous; say which sign is decimal with %s",
                             cells[i], reading_setting(reading, "decimal", "comma|point"));
        if (figure.kind == FIGURE_NUMBER && figure.value < 0 && gauge->negative_is_unknown)
            continue;
        if (figure.kind == FIGURE_NUMBER && !stamp)
            reading_set(reading, &results->rows.items[at],
                        text_equal(unit_conversion(gauge->unit).base, "s")
                            ? meaning_in(gauge->name, gauge->unit)
                            : (struct meaning){gauge->name, gauge->unit},
                        figure.value);
        else if (figure.kind == FIGURE_NUMBER &&
                 !add_sample(reading, at, i, time, figure.value, error))
            return false;
    }
    return true;
}

static bool begin(struct reading *reading, const struct sheet_rows *rows, struct error *error)
{
    struct gauges *gauges = reading->state;
    const struct strings *headings = &gauges->sheet.headings;
    (void)rows, (void)error;
    gauges->columns = arena_new(&reading->arena, headings->count, sizeof *gauges->columns);
    for (size_t i = 0; i < headings->count; i++) {
        char *name = arena_text(&reading->arena, headings->items[i]);
        gauges->columns[i] = gauges->describe(headings, name, heading_take_unit(name));
    }
    return true;
}

bool gauges_read_line(struct reading *reading, char *line, struct error *error)
{
    struct sheet *sheet = reading->state;
    sheet->begin = begin;
    sheet->row = read_row;
    return sheet_read_line(reading, line, error);
}

bool gauges_finish(struct reading *reading, struct error *error)
{
    struct gauges *gauges = reading->state;
    struct results *results = &reading->run.results;
    if (!sheet_finish(reading, error))
        return false;
    reading->run.role = ROLE_MONITOR;
    for (size_t i = 0; i < gauges->series.count; i++) {
        if (!gauges->series.items[i])
            continue;
        const struct series *series = &results->series.items[gauges->series.items[i] - 1];
        struct row *row = &results->rows.items[i / gauges->sheet.headings.count];
        struct meaning meaning = *meanings_find(&results->meanings, series->metric);
        double sum = 0, peak = series->values[0];
        for (size_t at = 0; at < series->count; at++) {
            sum += series->values[at];
            peak = series->values[at] > peak ? series->values[at] : peak;
        }
        reading_set(reading, row, meaning, sum / (double)series->count);
        meaning.metric = arena_format(&reading->scratch, "%s_peak", series->metric);
        if (series->count > 1)
            reading_set(reading, row, meaning, peak);
    }
    return true;
}
