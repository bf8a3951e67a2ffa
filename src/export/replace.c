/*
 * replace.c
 *	  Puts a family delete in front of a row's cells.
 *
 * The marker is older than every cell of the row, so it hides none of them.  It
 * has an empty qualifier, and so belongs after the cells that have one too and
 * before all others.
 */
#include "postgres.h"

#include "export/replace.h"

typedef enum Progress
{
	LEFT_ALONE = 0,
	NEEDS_MARKER,
	CLEARED
} Progress;

static void
write_marker(Writers *writers, int family, int64 timestamp)
{
	HFileCell marker = {.qualifier = hfile_text(""),
						.value = hfile_text(""),
						.timestamp = timestamp,
						.ttl = HFILE_NO_TTL,
						.kind = HFILE_DELETE_FAMILY};

	writers_add(writers, (CellSpan){family, 1, &marker});
}

void
clear_families(Writers *writers, HFileBytes key, int64 timestamp, const FamilySet *families)
{
	writers_begin_row(writers, key);
	for (int i = 0; i < families->count; i++)
		write_marker(writers, families->members[i], timestamp_before(timestamp, key));
}

void
replace_families(Writers *writers, Row *row, const FamilySet *families)
{
	int64 before = timestamp_before(row->timestamp, row->key);
	uint8 progress[MAX_FAMILIES] = {LEFT_ALONE};
	CellSpan span;

	for (int i = 0; i < families->count; i++)
		progress[families->members[i]] = NEEDS_MARKER;

	writers_begin_row(writers, row->key);
	while (row_next(row, &span))
	{
		uint8 *state = &progress[span.family];

		while (*state == NEEDS_MARKER && span.ncells > 0)
		{
			if (span.cells->qualifier.len > 0)
			{
				write_marker(writers, span.family, before);
				*state = CLEARED;
				break;
			}
			/* The row's own family delete does more than ours would. */
			if (span.cells->kind == HFILE_DELETE_FAMILY)
				*state = CLEARED;
			writers_add(writers, (CellSpan){span.family, 1, span.cells});
			span.cells++;
			span.ncells--;
		}
		if (*state == CLEARED && span.ncells > 0)
			writers_add(writers, span);
	}

	for (int i = 0; i < families->count; i++)
	{
		if (progress[families->members[i]] == NEEDS_MARKER)
			write_marker(writers, families->members[i], before);
	}
}
