/*
 * commit.c
 *	  The two halves of a workspace's commit.
 *
 * Everything that can fail happens before the commit record: the last checks,
 * the syncs, and the intent.  The renames come after it, where an error would
 * be a PANIC, so a failure there only warns and leaves the rest to recovery.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "catalog/pg_control.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "store/commit.h"
#include "store/fs.h"
#include "store/ledger.h"
#include "store/publish.h"

/* In files and exports. */
#define BULK_SYNC_THRESHOLD 200

/* Our claim binds other servers, but not people and loaders. */
static void
recheck(const Stage *stage)
{
	const Directory *directory = &stage->workspace->directory;
	Entry entry;

	if (stage->removal != NULL)
		return;
	entry_check_place(directory, stage->claim);
	entry = entry_read(directory, stage->claim);
	if (entry.kind != stage->found || strcmp(entry.id, stage->found_id) != 0)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
						errmsg("\"%s/%s\" was changed during this transaction", directory->path,
							   stage->claim)));
}

/* Descriptors are few.  Past them, a loader that starts in the next instant fails and is run again.
 */
static void
hold_lock(Workspace *workspace, int lock)
{
	if (lock >= 0 && workspace->nlocks < (int) lengthof(workspace->locks))
		workspace->locks[workspace->nlocks++] = fs_keep(lock);
	else
		fs_close(lock);
}

void
commit_release_locks(Workspace *workspace)
{
	while (workspace->nlocks > 0)
		fs_close(workspace->locks[--workspace->nlocks]);
}

static void
add_step(Workspace *workspace, Step step)
{
	MemoryContext caller = MemoryContextSwitchTo(workspace->context);
	Step *copy = palloc(sizeof(Step));

	*copy = step;
	copy->name = pstrdup(step.name);
	workspace->steps = lappend(workspace->steps, copy);
	MemoryContextSwitchTo(caller);
}

/* The ledger is read with loaders locked out, so that no table joins unseen. */
static void
add_prunes(const Stage *stage)
{
	Workspace *workspace = stage->workspace;
	int lock = entry_lock(&workspace->directory, stage->claim, ENTRY_SERIES);
	List *runs = lock >= 0 ? ledger_spent_runs(&workspace->directory, stage->claim) : NIL;
	ListCell *cell;

	foreach(cell, runs)
	{
		Step step = workspace_new_step(workspace, STEP_PRUNE);

		step.name = lfirst(cell);
		strlcpy(step.displaced, entry_read(&workspace->directory, step.name).id, ID_SIZE);
		add_step(workspace, step);
	}
	hold_lock(workspace, lock);
}

static void
prepare_stage(const Stage *stage, bool synced)
{
	Workspace *workspace = stage->workspace;

	if (!synced && stage->step.kind == STEP_PUBLISH &&
		!fs_sync_tree(workspace->fd, stage->step.folder))
		directory_report(&workspace->directory, ERROR, "sync the files in",
						 workspace_stage_path(stage, ""));
	recheck(stage);
	add_step(workspace, stage->step);
	if (stage->step.displaced[0] != '\0')
		hold_lock(workspace, workspace_lock_out_loaders(stage));
	else if (stage->run > 1)
		add_prunes(stage);
}

/*
 * After a crash, an xid that never reached the WAL is given out again, and its
 * status is then a stranger's.  And the renames must not be on disk before the
 * commit record, whatever synchronous_commit says.
 */
static void
make_xid_trustworthy(void)
{
	char filler = 0;

	XLogBeginInsert();
	XLogRegisterData(&filler, sizeof(filler));
	XLogFlush(XLogInsert(RM_XLOG_ID, XLOG_NOOP));
	ForceSyncCommit();
}

/* One rename with no xid to agree with is atomic by itself, which saves the intent's syncs. */
static bool
needs_durable_intent(const Workspace *workspace)
{
	const Step *first = linitial(workspace->steps);

	return workspace->has_xid || list_length(workspace->steps) > 1 ||
		   (first->kind == STEP_PUBLISH && first->displaced[0] != '\0');
}

static bool
sync_workspace(const Workspace *workspace)
{
	return fs_sync_folder(workspace->fd, "") &&
		   fs_sync_folder(workspace->directory.staging, workspace->directory.system);
}

/*
 * Each fsync() waits for the disk.  With many files it is far quicker to sync the
 * file system once, though that also waits for what others have written to it.
 */
static bool
sync_in_bulk(const Workspace *workspace)
{
	if (workspace->files + workspace->folders < BULK_SYNC_THRESHOLD)
		return false;
	if (fs_sync_all(workspace->fd))
		return true;
	if (errno != ENOTSUP)
		directory_report(&workspace->directory, ERROR, "sync the files in", workspace->path);
	return false;
}

/* Syncing only now lets one commit of the file system's journal serve every stage. */
void
commit_prepare(Workspace *workspace)
{
	const Directory *directory = &workspace->directory;
	FullTransactionId xid = GetTopFullTransactionIdIfAny();
	bool synced = sync_in_bulk(workspace);
	MemoryContext scratch =
		AllocSetContextCreate(workspace->context, "hfile commit", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	dlist_mutable_iter iter;

	dlist_foreach_modify(iter, &workspace->stages)
	{
		Stage *stage = dlist_container(Stage, node, iter.cur);

		CHECK_FOR_INTERRUPTS();
		if (stage->state == STAGE_READY)
			prepare_stage(stage, synced);
		else
			workspace_discard(stage);
		MemoryContextReset(scratch);
	}
	if (workspace->steps != NIL)
	{
		if (workspace->took_timestamp)
			directory_sync_clock(directory);
		workspace->has_xid = FullTransactionIdIsValid(xid);
		if (workspace->has_xid)
			make_xid_trustworthy();
		intent_write(directory, workspace->path, xid, workspace->steps);
		workspace->synced = needs_durable_intent(workspace);
		if (workspace->synced &&
			!(fs_sync_file(workspace->fd, INTENT_FILE) && sync_workspace(workspace)))
			directory_report(directory, ERROR, "sync folder", workspace->path);
	}
	MemoryContextSwitchTo(caller);
}

bool
commit_finish(Workspace *workspace)
{
	const Directory *directory = &workspace->directory;
	bool ok;
	int lock;

	if (workspace->steps == NIL)
		return true;

	/* With no xid, the mark is all that tells recovery to finish what we begin. */
	(void) intent_mark_committed(workspace->fd, workspace->synced && !workspace->has_xid);
	lock = directory_lock(directory, WARNING);
	ok = lock >= 0 && publish_steps(directory, workspace->fd, workspace->steps, WARNING);
	fs_close(lock);
	if (ok && publish_sync(directory, workspace->steps, WARNING))
		return true;
	if (!intent_mark_committed(workspace->fd, true) || !sync_workspace(workspace))
		ereport(
			WARNING,
			(errcode_for_file_access(),
			 errmsg("could not record the commit in \"%s/%s\": %m", directory->path,
					workspace->path),
			 errhint("Clear the cause, then check with hfile_list() that nothing is missing.")));
	return false;
}
