/*
 * writers.h
 *	  One open file for each family, rolled between rows.
 */
#ifndef EXPORT_WRITERS_H
#define EXPORT_WRITERS_H

#include "export/output.h"
#include "export/row.h"

typedef struct Writers Writers;

extern Writers *writers_create(Output *output, const Schema *schema, const ExportOptions *options);

/* Keys must ascend.  The key must stay valid while the row's cells are added. */
extern void writers_begin_row(Writers *writers, HFileBytes key);

/* A family's cells must come in HBase's order. */
extern void writers_add(Writers *writers, CellSpan span);

/* Closes all files, and returns their summaries by family and then by key. */
extern List *writers_finish(Writers *writers);

#endif /* EXPORT_WRITERS_H */
