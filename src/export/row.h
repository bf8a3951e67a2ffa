/*
 * row.h
 *	  Merges the records of one row key into that row's cells.
 *
 * The cells come family by family, each family's in HBase's order.  Exact
 * repeats are dropped, and cells that contradict each other are an error.
 */
#ifndef EXPORT_ROW_H
#define EXPORT_ROW_H

#include "export/cell_sort.h"
#include "export/record.h"

/* Cells of one family.  A family may take several spans, with no other in between. */
typedef struct CellSpan
{
	int family;
	int ncells;
	const HFileCell *cells;
} CellSpan;

typedef enum CellSource
{
	CELLS_IN_RECORD,
	CELLS_DECODED, /* on a second reading of a record that is a single span */
	CELLS_GATHERED,
	CELLS_SORTED
} CellSource;

typedef struct Gathered Gathered;

#define MAX_SPAN_CELLS 64

typedef struct Row
{
	HFileBytes key;
	int64 timestamp; /* the earliest of its records */
	bool has_put;	 /* these two describe the cells read so far */
	bool has_family_delete;
	const Schema *schema;

	/* private */
	const ExportOptions *options;
	bool is_open; /* more records of this key are to come */
	CellSource source;
	const uint8 *start; /* the reader's first cell */
	RecordReader reader;
	int nspans; /* read from the record */
	CellSpan last_span;
	Gathered *gathered;
	CellSort *sort;
	HFileCell cells[MAX_SPAN_CELLS];
	PrintedValue printed[MAX_SPAN_CELLS];
} Row;

/* A row that needs more than this memory spills. */
extern Row *row_create(Pool *pool, size_t memory, const Schema *schema,
					   const ExportOptions *options);

/*
 * Adds a record.  Once key_repeats is false the row is whole, and can be read
 * for as long as that last record is valid.
 */
extern void row_add(Row *row, SortRecord record, bool key_repeats);

/* Returns false at the end.  The cells are valid until the next call. */
extern bool row_next(Row *row, CellSpan *span);

/* Starts again from the first cell, after the last has been read. */
extern void row_rewind(Row *row);

/* Deletes any temporary file, and returns how many repeats were dropped from all rows. */
extern int64 row_finish(Row *row);

#endif /* EXPORT_ROW_H */
