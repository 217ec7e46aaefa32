/* What a file may have held when it was imported earlier. */
#ifndef PB_IMPORT_BEGINNINGS_H
#define PB_IMPORT_BEGINNINGS_H

#include "collect/parse/file.h"

/* `is_resaved` says that the contents have other line ends, or another byte order mark. */
typedef void take_beginning(void *context, struct hash contents, bool is_resaved);

/*
 * Gives the hash of each beginning that ends after a line, with and without its line end, and as
 * an editor may have saved it. For a JSON list, it also gives the list closed after each item.
 */
bool beginnings_find(const struct result_file *file, take_beginning *take, void *context,
                     struct error *error);

#endif
