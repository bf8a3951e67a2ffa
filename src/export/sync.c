/*
 * sync.c
 *	  Merges the sorted rows of a query with the state of the last run.
 *
 * A new row is replaced in every family that the query names, and every row in a
 * new family, also where it has no cells: a table that another tool filled may
 * have some.  Otherwise a row is replaced in the families whose hash differs,
 * and a vanished one is deleted from those where it had cells.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "export/replace.h"
#include "export/state.h"
#include "export/sync.h"

struct Sync
{
	const Schema *schema;
	const ExportOptions *options;
	Writers *writers;
	Manifest *manifest;
	int64 rows_before;
	int64 rows_lost;
	bool known[MAX_FAMILIES]; /* an earlier run named this family */
	StateHasher *hasher;
	StateReader *reader;
	StateWriter *writer;
	const RowState *old; /* the first row of the last run that is not yet settled */
};

/* The manifest lists every family of the series, so that the state's names can be checked. */
static List *
gather_families(Schema *schema, const Manifest *last, bool *known)
{
	List *names = NIL;
	ListCell *item;

	for (int i = 0; i < schema->nfamilies; i++)
	{
		if (schema->families[i].has_columns)
			names = lappend(names, pstrdup((const char *) schema->families[i].name.data));
	}
	foreach(item, last != NULL ? last->run.families : NIL)
	{
		int family = schema_family(schema, hfile_text(lfirst(item)));

		known[family] = true;
		if (!schema->families[family].has_columns)
			names = lappend(names, lfirst(item));
	}
	return names;
}

Sync *
sync_create(const SeriesHead *head, Schema *schema, const ExportOptions *options, Output *output,
			Writers *writers, Manifest *manifest)
{
	Sync *sync = palloc0(sizeof(Sync));

	manifest->run.number = head->next_number;
	manifest->run.full = options->full || head->last == NULL;
	manifest->run.families = gather_families(schema, head->last, sync->known);

	sync->schema = schema;
	sync->options = options;
	sync->writers = writers;
	sync->manifest = manifest;
	sync->rows_before = head->last != NULL ? head->last->run.rows : 0;
	sync->hasher = state_hasher_create(schema);
	sync->reader = state_reader_create(head, schema);
	sync->writer = state_writer_create(output, schema, options->timestamp);
	sync->old = state_read(sync->reader);
	return sync;
}

/* Counts a row that leaves HBase, because the query no longer has it or any value in it. */
static void
count_lost_row(Sync *sync)
{
	int64 deleted = ++sync->rows_lost;

	if ((double) deleted / (double) sync->rows_before > sync->options->max_deleted)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("too many rows have vanished since the last run"),
			 errdetail(
				 "At least %lld of %lld rows are gone or have become all NULL, and max_deleted is %g.",
				 (long long) deleted, (long long) sync->rows_before, sync->options->max_deleted),
			 errhint(
				 "Check the source tables and their row security. If the rows should leave HBase, set the option \"max_deleted\" to 1 for this run.")));
}

static void
delete_old_row(Sync *sync)
{
	FamilySet families;

	CHECK_FOR_INTERRUPTS();
	count_lost_row(sync);
	sync->manifest->totals.rows_deleted++;
	families.count = 0;
	for (int i = 0; i < sync->schema->nfamilies; i++)
	{
		if (sync->old->present[i])
			family_set_add(&families, i);
	}
	clear_families(sync->writers, sync->old->key, sync->options->timestamp, &families);
	sync->old = state_read(sync->reader);
}

/* Deletes the old rows before a key, and tells whether the last run had that key. */
static bool
advance_to(Sync *sync, HFileBytes key)
{
	while (sync->old != NULL)
	{
		int order = hfile_bytes_compare(sync->old->key, key);

		if (order >= 0)
			return order == 0;
		delete_old_row(sync);
	}
	return false;
}

/* old is NULL for a new row. */
static bool
must_replace(const Sync *sync, int family, const RowState *old, const RowState *now)
{
	if ((old == NULL || sync->manifest->run.full || !sync->known[family]) &&
		sync->schema->families[family].has_columns)
		return true;
	if (old == NULL)
		return false;
	if (old->present[family] && now->present[family])
		return memcmp(old->hashes[family], now->hashes[family], STATE_HASH_LEN) != 0;
	return old->present[family] != now->present[family];
}

void
sync_row(Sync *sync, Row *row)
{
	Manifest *manifest = sync->manifest;
	const RowState *old = advance_to(sync, row->key) ? sync->old : NULL;
	const RowState *now = state_hash_row(sync->hasher, row);
	FamilySet changed;

	changed.count = 0;
	for (int i = 0; i < sync->schema->nfamilies; i++)
	{
		if (must_replace(sync, i, old, now))
			family_set_add(&changed, i);
	}

	manifest->run.rows++;
	if (changed.count == 0)
		manifest->run.rows_unchanged++;
	else
	{
		if (row->has_put)
			manifest->totals.rows_put++;
		else
			manifest->totals.rows_empty++;
		if (!row->has_put && old != NULL &&
			memchr(old->present, true, sync->schema->nfamilies) != NULL)
			count_lost_row(sync);
		row_rewind(row);
		replace_families(sync->writers, row, &changed);
	}

	state_write(sync->writer, now);
	if (old != NULL)
		sync->old = state_read(sync->reader);
}

void
sync_finish(Sync *sync)
{
	while (sync->old != NULL)
		delete_old_row(sync);
	sync->manifest->run.state = state_writer_finish(sync->writer);
}
