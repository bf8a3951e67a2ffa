/*
 * cell_sort.h
 *	  Orders any cells of one row, however many, and finds those that clash.
 *
 * Exact repeats are dropped.  Two values for one cell, and a put that a marker
 * of its own timestamp would hide, are errors.
 */
#ifndef EXPORT_CELL_SORT_H
#define EXPORT_CELL_SORT_H

#include "export/pool.h"
#include "export/schema.h"

typedef struct CellSort CellSort;

/* Cells beyond this memory spill. */
extern CellSort *cell_sort_create(Pool *pool, size_t memory, const Schema *schema);

/* Forgets all cells, and deletes any temporary file. */
extern void cell_sort_reset(CellSort *sort);

/* Copies the cell. */
extern void cell_sort_add(CellSort *sort, int family, const HFileCell *cell);

/* Ends the input, or starts reading again.  The row's key is for messages. */
extern void cell_sort_read(CellSort *sort, HFileBytes key);

/* Returns the next cell's family, or -1 at the end.  The cell is valid until the next call. */
extern int cell_sort_next(CellSort *sort, HFileCell *cell);

/* How many it has dropped, from all rows. */
extern int64 cell_sort_repeats(const CellSort *sort);

#endif /* EXPORT_CELL_SORT_H */
