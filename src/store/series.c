/*
 * series.c
 *	  A numbered sequence of exports, each the difference from the one before.
 *
 * A transaction claims the series' name before it looks for the last run, and
 * keeps it until its own run is published.  So a series cannot fork.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "store/ledger.h"
#include "store/series.h"
#include "store/source.h"
#include "store/workspace.h"

static void
report_damage(const char *series, const char *problem)
{
	ereport(ERROR,
			(errcode(ERRCODE_DATA_CORRUPTED), errmsg("series \"%s\" is damaged", series),
			 errdetail_internal("%s", problem),
			 errhint("To start again, call hfile_remove('%s'), empty the HBase table and sync once "
					 "more.",
					 series)));
}

/* Pruning takes runs from the front, so those left have no gap. */
static int
find_newest_run(const Directory *directory, const char *series)
{
	List *runs = ledger_runs(directory, series);

	if (runs == NIL)
		report_damage(series, "It has no run.");
	for (int i = 1; i < list_length(runs); i++)
		if (list_nth_int(runs, i) != list_nth_int(runs, i - 1) + 1)
			report_damage(series, psprintf("Run %d is missing.", list_nth_int(runs, i - 1) + 1));
	return llast_int(runs);
}

static Manifest *
read_run(const Directory *directory, const char *series, int number)
{
	char *path = name_join(series, name_of_run(number));
	char *problem;
	Manifest *manifest = manifest_read(directory->root, path, &problem);

	if (manifest == NULL)
		report_damage(series, psprintf("Run %d has no valid manifest. %s", number, problem));
	else if (manifest->run.number != number || entry_kind(directory, path) != ENTRY_EXPORT)
		report_damage(series, psprintf("The folder of run %d holds something else.", number));
	return manifest;
}

/* A difference from any other run than the one that HBase has would leave it wrong. */
static void
check_ledger(const Directory *directory, const char *series, const Manifest *last)
{
	char *problem;
	List *tables = ledger_read(directory, series, &problem);
	ListCell *cell;

	if (problem != NULL)
		ereport(WARNING, (errcode(ERRCODE_DATA_CORRUPTED),
						  errmsg("could not read the ledger of series \"%s\"", series),
						  errdetail("%s No run will be pruned.", problem)));
	foreach(cell, tables)
	{
		const LoadedTable *table = lfirst(cell);

		if (table->run > last->run.number)
			report_damage(series,
						  psprintf("A table has loaded run %d, but the newest run here is %d.",
								   table->run, last->run.number));
		if (table->run == last->run.number && strcmp(table->id, last->id) != 0)
			report_damage(series, psprintf("A table has loaded another run %d than the one here.",
										   table->run));
	}
}

/* How many xids had ended when a snapshot was taken, which orders the snapshots of a server. */
static int64
snapshot_position(Snapshot snapshot)
{
	uint64 next = U64FromFullTransactionId(ReadNextFullTransactionId());
	int64 xmax = (int64) next - (uint32) ((TransactionId) next - snapshot->xmax);
	TransactionId own = GetTopTransactionIdIfAny();

	if (snapshot->takenDuringRecovery)
		return xmax - snapshot->subxcnt;
	return xmax - snapshot->xcnt -
		   (TransactionIdIsValid(own) && TransactionIdPrecedes(own, snapshot->xmax) ? 1 : 0);
}

/*
 * A run from an older snapshot than the last one's would take HBase back in
 * time.  Refuse it only if a retry would do better, since after a restore from
 * backup the older data is the right data.
 */
static void
check_snapshot(const char *series, int64 ours, int64 last)
{
	if (ours < last && snapshot_position(GetLatestSnapshot()) >= last)
		ereport(ERROR, (errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
						errmsg("could not serialize access to series \"%s\"", series),
						errdetail("Its last run saw newer data than this transaction does."),
						errhint("The transaction might succeed if retried.")));
}

static void
open_state(const Workspace *workspace, const char *series, SeriesHead *head)
{
	const FileSummary *state = head->last->run.state;
	int number = head->last->run.number;
	char *path = name_join(name_join(series, name_of_run(number)), state->path);
	MemoryContext caller;

	head->state_path = name_join(workspace->directory.path, name_shown(path));
	caller = MemoryContextSwitchTo(workspace->context);
	if (!source_open(workspace->directory.path, path, head->state_path, &head->state))
	{
		if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != EINVAL)
			directory_report(&workspace->directory, ERROR, "open file", path);
		report_damage(series, psprintf("The state of run %d is missing.", number));
	}
	MemoryContextSwitchTo(caller);
	if (head->state.size != state->stats.bytes || source_crc32c(head->state) != state->crc32c)
		report_damage(series, psprintf("The state of run %d does not have the size and checksum "
									   "that its manifest gives.",
									   number));
}

static void
check_is_series(const Directory *directory, const char *series, const Entry *entry)
{
	if (entry->kind == ENTRY_FOLDER && ledger_runs(directory, series) != NIL)
		ereport(ERROR,
				(errcode(ERRCODE_DATA_CORRUPTED), errmsg("series \"%s\" is damaged", series),
				 errdetail("It has runs but no %s.", SERIES_FILE),
				 errhint("To start again, delete the folder, empty the HBase table and sync once "
						 "more.")));
	if (entry->kind != ENTRY_SERIES)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
						errmsg("\"%s\" already exists and is not a series", series),
						errhint("Choose another name.")));
	entry_check_rights(entry, series);
	if (entry->marker.problem != NULL)
		report_damage(series, entry->marker.problem);
}

SeriesHead *
series_claim(Stage *stage, const char *series)
{
	Workspace *workspace = stage->workspace;
	const Directory *directory = &workspace->directory;
	SeriesHead *head = palloc0(sizeof(SeriesHead));
	Entry entry = workspace_claim(stage, series);
	int newest;

	stage->snapshot = snapshot_position(GetActiveSnapshot());
	stage->run = head->next_number = 1;
	if (entry.kind == ENTRY_NONE)
		return head;

	check_is_series(directory, series, &entry);
	newest = find_newest_run(directory, series);
	head->last = read_run(directory, series, newest);
	check_ledger(directory, series, head->last);
	check_snapshot(series, stage->snapshot, head->last->run.snapshot);
	if (head->last->run.state != NULL)
		open_state(workspace, series, head);

	stage->run = head->next_number = newest + 1;
	stage->step.name =
		MemoryContextStrdup(workspace->context, name_join(series, name_of_run(stage->run)));
	strlcpy(stage->predecessor, head->last->id, ID_SIZE);
	return head;
}
