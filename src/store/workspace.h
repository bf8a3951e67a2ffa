/*
 * workspace.h
 *	  One transaction's changes to one directory, from the first until it ends.
 *
 * A workspace is a locked folder, .staging/<system id>/<random id>, with a
 * numbered folder for each stage.  However many stages it has, it holds only
 * a few descriptors.  This header is for src/store alone.
 */
#ifndef STORE_WORKSPACE_H
#define STORE_WORKSPACE_H

#include "datatype/timestamp.h"
#include "lib/ilist.h"
#include "utils/hsearch.h"

#include "store/entry.h"
#include "store/intent.h"
#include "store/stage.h"

/* A folder can be searched by whoever can read its files. */
#define FOLDER_MODE(file_mode) ((file_mode) | (((file_mode) &0444) >> 2))

typedef struct Workspace
{
	MemoryContext context;
	Directory directory;
	char *path; /* in the directory */
	int fd;
	int alive;
	dlist_head stages; /* in the order of their last change */
	HTAB *names;	   /* the latest stage of each claimed name */
	int folders;	   /* numbers handed out */
	int64 files;
	int64 bytes;
	TimestampTz recovered; /* the statement that last ran recovery */
	bool took_timestamp;

	/* Set just before the commit. */
	List *steps;
	bool has_xid;
	bool synced;   /* the intent is on disk */
	int locks[16]; /* that keep loaders out */
	int nlocks;
} Workspace;

typedef enum StageState
{
	STAGE_OPEN,
	STAGE_READY, /* it takes effect at commit */
	STAGE_DISCARDED
} StageState;

/* One change: an export, a run or a removal.  Its memory lasts until the transaction ends. */
struct Stage
{
	dlist_node node;
	Workspace *workspace;
	SubTransactionId subid;
	StageState state;
	Step step;

	char *claim;			/* the name that it holds: the export's or the series' */
	Stage *removal;			/* an earlier stage that frees this name, and holds it for us */
	EntryKind found;		/* what was at that name when it was claimed */
	char found_id[ID_SIZE]; /* which must not change before the commit */

	Owner owner; /* who may read it before the commit */
	mode_t file_mode;
	int64 started;
	bool syncs_early;
	dlist_head open_files;
	int64 files;
	int64 bytes;

	/* Only for a run of a series. */
	int run;
	char predecessor[ID_SIZE];
	int64 snapshot;
};

/* This transaction's workspace in the directory at path, or NULL. */
extern Workspace *workspace_find(const char *path);

/* Runs recovery, and adds an open stage to the current directory's workspace. */
extern Stage *workspace_add_stage(StepKind kind);

/* Starts a step with a folder name of its own. */
extern Step workspace_new_step(Workspace *workspace, StepKind kind);

/* The stage that last claimed a name, or NULL. */
extern Stage *workspace_stage_named(Workspace *workspace, const char *name);

/* Takes a name for an open stage, and returns what it would displace. */
extern Entry workspace_claim(Stage *stage, const char *name);

/* entry_lock() on what workspace_claim() found, and an error if a loader is at work. */
extern int workspace_lock_out_loaders(const Stage *stage);

/* Makes the stage displace what workspace_claim() found, if the user may and no loader minds. */
extern void workspace_displace(Stage *stage, const Entry *entry);

/* Raises an error if the stage was rolled back. */
extern void workspace_check_open(const Stage *stage);

extern void workspace_set_ready(Stage *stage);
extern void workspace_discard(Stage *stage);

/* The path in the directory of a stage's folder, or of something inside it. */
extern char *workspace_stage_path(const Stage *stage, const char *inside);

/* The name of the export or run that a finished stage holds, and where that lies for now. */
extern char *workspace_export_name(const Stage *stage);
extern char *workspace_export_path(const Stage *stage);

/* In staged_file.c: closes and frees the files that a stage still has open. */
extern void staged_files_abandon(Stage *stage);

#endif /* STORE_WORKSPACE_H */
