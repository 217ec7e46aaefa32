/*
 * The parts of page_write, for the files that write them. Whatever tells the reader what happened
 * is plain HTML. Tables and figures are data in JSON, which the script in data/page/ renders; its
 * data.js has their types.
 */
#ifndef PB_PAGE_WRITING_H
#define PB_PAGE_WRITING_H

#include "report/page/aspects.h"
#include "report/page/origins.h"
#include "report/query/causes.h"
#include "report/query/query.h"
#include "report/table/table.h"
#include "store/lib/notation/json.h"
#include "store/lib/notation/markup.h"

struct page {
    const struct result *result;
    const struct selection *selection;
    struct arena *arena;
    struct strbuf *html; /* what has not yet gone to the descriptor */
    int descriptor;
    int write_errno;    /* of the first write that failed, or 0 */
    struct strbuf menu; /* a link to each section so far */
    struct origins origins;
    struct causes causes;
    struct aspects aspects; /* of a comparison */
    struct error *error;
};

struct filter_keys {
    const struct pairs *keys;
    struct pairs own;     /* the page's own: `metric` and `verdict` */
    struct groups groups; /* for their batches, their hosts and their places in a history */
};

/* parts.c: writes out the HTML so far. */
void page_flush(struct page *page);
/* Starts a section, which the caller ends with page_end_section. */
void page_start_section(struct page *page, const char *id, const char *heading);
void page_end_section(struct page *page);
/* Adds an attribute with all by which the filter finds an element. */
void page_add_filter_keys(struct page *page, struct filter_keys found_by);
/* The name by which the filter knows a key. It differs for one that is named like our own. */
const char *page_key_name(struct arena *arena, const char *key);
/* A member "keys", for data. */
void page_json_keys(struct strbuf *json, const struct pairs *keys, const char *metric);
/* A block of data, in as many parts as suit. Each part is emptied. */
void page_start_data(struct page *page, const char *id);
void page_pass_data(struct page *page, struct strbuf *json);
void page_end_data(struct page *page, struct strbuf *json);

/* vocabulary.c: the data about keys, their values and units. */
void page_add_vocabulary(struct page *page);

/* What opens each kind of page, in answer.c and regressions.c. */
bool page_add_answer(struct page *page);
void page_add_history_answer(struct page *page);
/* candidates.c: a list with the answer for each of them. */
void page_add_candidates(struct page *page, const struct contrasts *contrasts,
                         const struct aspects *aspects);
/* conditions.c: what was left out, pooled or set, and the warnings. */
void page_add_conditions(struct page *page);

/* The sections, each in the file of its name. */
void page_add_overview(struct page *page);
bool page_add_verdicts(struct page *page);
bool page_add_measurements(struct page *page);
void page_add_tails(struct page *page);
void page_add_regressions(struct page *page);
void page_add_series(struct page *page);
bool page_add_changes(struct page *page);
bool page_add_failures(struct page *page);
bool page_add_batches(struct page *page);

#endif
