/*
 * workspace.c
 *	  One transaction's changes to one directory, from the first until it ends.
 *
 * An abort sends nothing to the client, since pg_cron would take the last
 * message for the job's outcome.
 */
#include "postgres.h"

#include <sys/file.h>

#include "access/parallel.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "store/claim.h"
#include "store/commit.h"
#include "store/fs.h"
#include "store/publish.h"
#include "store/recovery.h"
#include "store/settings.h"
#include "store/workspace.h"

typedef struct NamedStage
{
	char name[MAX_NAME_LEN + 1];
	Stage *stage;
} NamedStage;

/* In TopTransactionContext.  There are several only if the setting changes midway. */
static List *workspaces;

Workspace *
workspace_find(const char *path)
{
	ListCell *cell;

	foreach(cell, workspaces)
	{
		Workspace *workspace = lfirst(cell);

		if (strcmp(workspace->directory.path, path) == 0)
			return workspace;
	}
	return NULL;
}

/* Under the directory's lock, so that recovery never sees the folder before it is locked. */
static void
create_folder(Workspace *workspace)
{
	const Directory *directory = &workspace->directory;
	int lock = directory_lock(directory, ERROR);
	int parent = fs_open_parent(directory->root, workspace->path, 0);

	if (parent < 0 || !fs_make_folder(parent, fs_leaf(workspace->path), PRIVATE_FOLDER))
		directory_report(directory, ERROR, "create folder", workspace->path);
	workspace->alive = -1;
	workspace->fd = fs_open_folder(parent, fs_leaf(workspace->path));
	if (workspace->fd >= 0)
		workspace->alive =
			fs_open_file(workspace->fd, ALIVE_FILE, O_RDWR | O_CREAT, PRIVATE_FILE, NULL);
	if (workspace->alive < 0 || flock(workspace->alive, LOCK_EX | LOCK_NB) != 0)
	{
		int failure = errno;

		(void) fs_remove(parent, fs_leaf(workspace->path));
		errno = failure;
		directory_report(directory, ERROR, "lock folder", workspace->path);
	}
	fs_close(parent);
	fs_close(lock);
}

static Workspace *
create_workspace(const Directory *directory)
{
	MemoryContext context =
		AllocSetContextCreate(TopTransactionContext, "hfile workspace", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Workspace *workspace = palloc0(sizeof(Workspace));
	HASHCTL names = {.keysize = MAX_NAME_LEN + 1, .entrysize = sizeof(NamedStage), .hcxt = context};
	char id[ID_SIZE];

	name_random_id(id);
	workspace->context = context;
	workspace->directory = *directory;
	workspace->directory.path = pstrdup(directory->path);
	workspace->path = psprintf(STAGING_FOLDER "/%s/%s", directory->system, id);
	workspace->names =
		hash_create("hfile names", 16, &names, HASH_ELEM | HASH_STRINGS | HASH_CONTEXT);
	workspace->recovered = GetCurrentStatementStartTimestamp();
	dlist_init(&workspace->stages);
	create_folder(workspace);
	workspaces = lappend(workspaces, workspace);
	fs_keep(workspace->directory.root);
	fs_keep(workspace->directory.staging);
	fs_keep(workspace->fd);
	fs_keep(workspace->alive);
	MemoryContextSwitchTo(caller);
	return workspace;
}

/* A statement may make thousands of exports, and one recovery serves them all. */
static Workspace *
current_workspace(void)
{
	char *path = pstrdup(store_directory);
	Workspace *workspace;
	Directory directory;

	canonicalize_path(path);
	workspace = workspace_find(path);
	pfree(path);
	if (workspace == NULL)
	{
		directory_open(&directory, true);
		recovery_run(&directory);
		return create_workspace(&directory);
	}
	if (workspace->recovered != GetCurrentStatementStartTimestamp())
		recovery_run(&workspace->directory);
	workspace->recovered = GetCurrentStatementStartTimestamp();
	return workspace;
}

Step
workspace_new_step(Workspace *workspace, StepKind kind)
{
	Step step = {.kind = kind};

	snprintf(step.folder, sizeof(step.folder), "%d", ++workspace->folders);
	return step;
}

Stage *
workspace_add_stage(StepKind kind)
{
	Workspace *workspace;
	Stage *stage;

	if (IsParallelWorker())
		ereport(ERROR, (errcode(ERRCODE_INVALID_TRANSACTION_STATE),
						errmsg("cannot write or remove an export in a parallel worker"),
						errhint("Mark the calling function PARALLEL UNSAFE.")));
	workspace = current_workspace();
	stage = MemoryContextAllocZero(workspace->context, sizeof(Stage));
	stage->workspace = workspace;
	stage->subid = GetCurrentSubTransactionId();
	stage->step = workspace_new_step(workspace, kind);
	dlist_init(&stage->open_files);
	dlist_push_tail(&workspace->stages, &stage->node);
	return stage;
}

char *
workspace_stage_path(const Stage *stage, const char *inside)
{
	return name_join(name_join(stage->workspace->path, stage->step.folder), inside);
}

char *
workspace_export_name(const Stage *stage)
{
	return name_join(stage->claim, stage->run > 0 ? name_of_run(stage->run) : "");
}

char *
workspace_export_path(const Stage *stage)
{
	return workspace_stage_path(stage, stage->run == 1 ? name_of_run(1) : "");
}

void
workspace_check_open(const Stage *stage)
{
	if (stage->state != STAGE_OPEN)
		ereport(ERROR, (errcode(ERRCODE_INVALID_TRANSACTION_STATE),
						errmsg("cannot continue an export that was rolled back")));
}

/* A cursor can carry a stage into a later savepoint, whose rollback must then undo it. */
static void
adopt(Stage *stage)
{
	workspace_check_open(stage);
	stage->subid = GetCurrentSubTransactionId();
	dlist_move_tail(&stage->workspace->stages, &stage->node);
}

void
workspace_set_ready(Stage *stage)
{
	adopt(stage);
	stage->state = STAGE_READY;
}

Stage *
workspace_stage_named(Workspace *workspace, const char *name)
{
	NamedStage *named = NULL;

	if (workspace != NULL && strlen(name) <= MAX_NAME_LEN)
		named = hash_search(workspace->names, name, HASH_FIND, NULL);
	return named != NULL ? named->stage : NULL;
}

/* The caller holds the directory's lock. */
static void
report_rival(const Workspace *workspace, const char *name, const char *holder)
{
	char *rival = name_join(STAGING_FOLDER, holder);

	if (strcmp(rival, workspace->path) == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_NAME), errmsg("cannot use name \"%s\"", name),
						errdetail("This transaction has used a name above or inside it.")));
	if (recovery_is_alive(&workspace->directory, rival))
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_IN_USE),
				 errmsg("name \"%s\" is in use by another transaction", name),
				 errdetail("That transaction is writing or removing this name, or one above or "
						   "inside it.")));
	ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
					errmsg("name \"%s\" is held by an interrupted transaction", name),
					errdetail("Its files are in \"%s/%s\".", workspace->directory.path, rival),
					errhint("Call hfile_list() on the server that ran it. If that shows the state "
							"in_doubt or blocked, see \"Recovery\" in the operations manual.")));
}

Entry
workspace_claim(Stage *stage, const char *name)
{
	Workspace *workspace = stage->workspace;
	const Directory *directory = &workspace->directory;
	Entry entry = {.kind = ENTRY_NONE};
	NamedStage *named;
	char *claim;

	Assert(stage->claim == NULL);
	adopt(stage);
	name_check(name);
	claim = MemoryContextStrdup(workspace->context, name);
	named = hash_search(workspace->names, name, HASH_FIND, NULL);
	if (named == NULL)
	{
		named = hash_search(workspace->names, name, HASH_ENTER, NULL);
		named->stage = NULL;
	}
	if (named->stage != NULL && named->stage->step.kind != STEP_REMOVE)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
						errmsg("name \"%s\" was already used in this transaction", name),
						errhint("Give each export its own name, or commit in between.")));
	if (named->stage == NULL)
	{
		int lock = directory_lock(directory, ERROR);
		char *rival = claim_take(directory, name, name_within(STAGING_FOLDER, workspace->path));

		if (rival != NULL)
			report_rival(workspace, name, rival);
		fs_close(lock);
	}
	stage->step.name = stage->claim = claim;
	stage->removal = named->stage;
	named->stage = stage;
	if (stage->removal == NULL)
	{
		entry_check_place(directory, name);
		entry = entry_read(directory, name);
	}
	stage->found = entry.kind;
	strlcpy(stage->found_id, entry.id, ID_SIZE);
	return entry;
}

int
workspace_lock_out_loaders(const Stage *stage)
{
	int lock = entry_lock(&stage->workspace->directory, stage->claim, stage->found);

	if (lock < 0)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
						errmsg("%s \"%s\" is being loaded", entry_noun(stage->found), stage->claim),
						errhint("Try again when hfile-load has finished.")));
	return lock;
}

void
workspace_displace(Stage *stage, const Entry *entry)
{
	entry_check_rights(entry, stage->claim);
	fs_close(workspace_lock_out_loaders(stage));
	strlcpy(stage->step.displaced, entry->id, ID_SIZE);
}

/* Deletes a stage's files and gives up its name.  It raises no error. */
void
workspace_discard(Stage *stage)
{
	Workspace *workspace = stage->workspace;

	dlist_delete(&stage->node);
	stage->state = STAGE_DISCARDED;
	staged_files_abandon(stage);
	workspace->files -= stage->files;
	workspace->bytes -= stage->bytes;

	/* What stays is reported when the workspace goes. */
	(void) publish_clean(workspace->fd, &stage->step);
	if (stage->claim == NULL)
		return;
	((NamedStage *) hash_search(workspace->names, stage->claim, HASH_FIND, NULL))->stage =
		stage->removal;
	if (stage->removal == NULL)
	{
		int lock = directory_lock(&workspace->directory, LOG_SERVER_ONLY);

		if (lock >= 0)
			claim_release(&workspace->directory, stage->claim);
		fs_close(lock);
	}
}

/* The bulk of the deleting happens before we take the directory's lock. */
static void
delete_workspace(Workspace *workspace, int elevel)
{
	const Directory *directory = &workspace->directory;
	dlist_iter iter;
	ListCell *cell;
	int parent;
	int lock;

	if (!intent_erase(workspace->fd))
	{
		directory_report(directory, elevel, "remove the intent in", workspace->path);
		return;
	}
	foreach(cell, workspace->steps)
		(void) publish_clean(workspace->fd, lfirst(cell));
	lock = directory_lock(directory, elevel);
	if (lock < 0)
		return;
	dlist_foreach(iter, &workspace->stages)
	{
		Stage *stage = dlist_container(Stage, node, iter.cur);

		if (stage->removal == NULL)
			claim_release(directory, stage->claim);
	}
	parent = fs_open_parent(directory->root, workspace->path, 0);

	/* NFS cannot remove a folder while a file in it is open. */
	fs_close(workspace->alive);
	workspace->alive = -1;
	if (parent < 0 || !fs_remove(parent, fs_leaf(workspace->path)))
		directory_report(directory, elevel, "remove folder", workspace->path);
	fs_close(parent);
	fs_close(lock);
}

/* Ids only grow, so the stages of a subtransaction and of its children end the list. */
static void
discard_since(Workspace *workspace, SubTransactionId subid)
{
	while (!dlist_is_empty(&workspace->stages))
	{
		Stage *stage = dlist_tail_element(Stage, node, &workspace->stages);

		if (stage->subid < subid)
			break;
		workspace_discard(stage);
	}
}

static void
end_transaction(bool committed)
{
	List *ended = workspaces;
	ListCell *cell;

	workspaces = NIL;
	foreach(cell, ended)
	{
		Workspace *workspace = lfirst(cell);

		if (!committed)
		{
			/* An intent must never describe files that are half deleted. */
			(void) intent_erase(workspace->fd);
			discard_since(workspace, TopSubTransactionId);
			delete_workspace(workspace, LOG_SERVER_ONLY);
		}
		else if (commit_finish(workspace))
			delete_workspace(workspace, WARNING);
		commit_release_locks(workspace);
		fs_close(workspace->alive);
		fs_close(workspace->fd);
		directory_close(&workspace->directory);
	}
}

static void
refuse_prepare(Workspace *workspace)
{
	if (!dlist_is_empty(&workspace->stages))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot PREPARE a transaction that has written or removed an export")));
}

static void
transaction_callback(XactEvent event, void *arg)
{
	ListCell *cell;

	switch (event)
	{
		case XACT_EVENT_PRE_COMMIT:
			foreach(cell, workspaces)
				commit_prepare(lfirst(cell));
			break;
		case XACT_EVENT_PRE_PREPARE:
			foreach(cell, workspaces)
				refuse_prepare(lfirst(cell));
			break;
		case XACT_EVENT_COMMIT:
			end_transaction(true);
			break;
		case XACT_EVENT_PREPARE:
		case XACT_EVENT_ABORT:
		case XACT_EVENT_PARALLEL_ABORT:
			/* First, because the error may have left the directory locked. */
			fs_abort(TopSubTransactionId);
			end_transaction(false);
			break;
		default:
			break;
	}
}

static void
subtransaction_callback(SubXactEvent event, SubTransactionId subid, SubTransactionId parent,
						void *arg)
{
	ListCell *cell;

	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	fs_abort(subid);
	foreach(cell, workspaces)
		discard_since(lfirst(cell), subid);
}

void
stage_register_callbacks(void)
{
	RegisterXactCallback(transaction_callback, NULL);
	RegisterSubXactCallback(subtransaction_callback, NULL);
}
