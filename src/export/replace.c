/*
 * replace.c
 *	  Puts a family delete in front of a row's cells.
 *
 * The marker is older than every cell of the row, so it hides none of them.  It
 * has an empty qualifier, and so belongs after the cells that have one too and
 * before all others.
 *
 * There HBase can miss it: a read that skips the older versions of the empty
 * qualifier may skip the marker with them (StoreScanner.trySkipToNextColumn).
 * So beside an empty qualifier a NULL keeps a marker of its own.  The absent keys
 * of an object cannot have one, and that combination is refused.
 */
#include "postgres.h"

#include "export/replace.h"

typedef enum Progress
{
	LEFT_ALONE = 0,
	NEEDS_MARKER,
	CLEARED
} Progress;

static inline HFileCell
family_marker(int64 timestamp)
{
	return (HFileCell){.qualifier = hfile_text(""),
					   .value = hfile_text(""),
					   .timestamp = timestamp,
					   .ttl = HFILE_NO_TTL,
					   .kind = HFILE_DELETE_FAMILY};
}

void
clear_families(Writers *writers, HFileBytes key, int64 timestamp, const FamilySet *families)
{
	HFileCell marker = family_marker(timestamp_before(timestamp, key));

	writers_begin_row(writers, key);
	for (int i = 0; i < families->count; i++)
		writers_add(writers, (CellSpan){families->members[i], 1, &marker});
}

/* A NULL in a later version of the row must hide the earlier ones; one in the first need not. */
static inline bool
is_needless_null(const Row *row, const Family *family, const HFileCell *cell)
{
	return cell->kind == HFILE_DELETE_COLUMN && cell->timestamp == row->timestamp &&
		   !row->schema->has_kinds && !family->has_empty_qualifier;
}

static void
refuse_empty_qualifier(const Row *row, int family)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		 errmsg("cannot replace a row that has cell \"%s\" in the family of a jsonb object",
				schema_describe_cell(row->schema, row->key, (Column){family, hfile_text("")})),
		 errdetail(
			 "Beside an empty qualifier, HBase may go on serving keys that the object has lost."),
		 errhint(
			 "Give the empty qualifier a family of its own, or remove that key from the object.")));
}

static Progress
write_span(Writers *writers, const Row *row, CellSpan span, const HFileCell *marker,
		   Progress progress)
{
	const Family *family = &row->schema->families[span.family];
	HFileCell cells[MAX_SPAN_CELLS + 1];
	int ncells = 0;

	for (const HFileCell *cell = span.cells; cell < span.cells + span.ncells; cell++)
	{
		if (cell->qualifier.len == 0 && cell->kind == HFILE_PUT && family->has_object)
			refuse_empty_qualifier(row, span.family);
		if (progress == NEEDS_MARKER && cell->qualifier.len > 0)
		{
			cells[ncells++] = *marker;
			progress = CLEARED;
		}
		/* The row's own family delete does at least what ours would. */
		if (cell->kind == HFILE_DELETE_FAMILY)
			progress = CLEARED;
		if (!is_needless_null(row, family, cell))
			cells[ncells++] = *cell;
	}
	if (ncells > 0)
		writers_add(writers, (CellSpan){span.family, ncells, cells});
	return progress;
}

void
replace_families(Writers *writers, Row *row, const FamilySet *families)
{
	HFileCell marker = family_marker(timestamp_before(row->timestamp, row->key));
	uint8 progress[MAX_FAMILIES] = {LEFT_ALONE};
	CellSpan span;

	for (int i = 0; i < families->count; i++)
		progress[families->members[i]] = NEEDS_MARKER;

	writers_begin_row(writers, row->key);
	while (row_next(row, &span))
	{
		if (progress[span.family] != LEFT_ALONE)
			progress[span.family] = write_span(writers, row, span, &marker, progress[span.family]);
	}
	for (int i = 0; i < families->count; i++)
	{
		if (progress[families->members[i]] == NEEDS_MARKER)
			writers_add(writers, (CellSpan){families->members[i], 1, &marker});
	}
}
