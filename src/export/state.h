/*
 * state.h
 *	  What a series remembers of its last run: a hash for each row and family.
 *
 * The state is an HFile with the rows' keys.  A cell's qualifier is the name of
 * a family, and its value the hash of that family's cells.  A row that has no
 * cells at all is kept as one empty cell.
 */
#ifndef EXPORT_STATE_H
#define EXPORT_STATE_H

#include "export/output.h"
#include "export/row.h"
#include "store/series.h"

#define STATE_HASH_LEN 16

/* The hashes of one row, by family number. */
typedef struct RowState
{
	HFileBytes key;
	bool present[MAX_FAMILIES];
	uint8 hashes[MAX_FAMILIES][STATE_HASH_LEN];
} RowState;

typedef struct StateHasher StateHasher;
typedef struct StateReader StateReader;
typedef struct StateWriter StateWriter;

/* These three live in the current memory context.  The schema gains no family afterwards. */
extern StateHasher *state_hasher_create(const Schema *schema);
extern StateReader *state_reader_create(const SeriesHead *head, const Schema *schema);
extern StateWriter *state_writer_create(Output *output, const Schema *schema, int64 timestamp);

/* Reads all of the row's cells.  The result is valid until the next call. */
extern const RowState *state_hash_row(StateHasher *hasher, Row *row);

/* The next row of the last run, valid until the next call; NULL at the end. */
extern const RowState *state_read(StateReader *reader);

extern void state_write(StateWriter *writer, const RowState *row);

/* NULL if no row was written. */
extern FileSummary *state_writer_finish(StateWriter *writer);

#endif /* EXPORT_STATE_H */
