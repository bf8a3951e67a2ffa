/*
 * recovery.c
 *	  Settles the workspaces that this cluster's processes left behind.
 *
 * It holds the directory's lock throughout, so whoever runs it next finds the
 * work done.  A workspace that cannot be settled keeps its names claimed, and
 * stands in the way of no other.
 */
#include "postgres.h"

#include <sys/file.h>

#include "store/claim.h"
#include "store/entry.h"
#include "store/fs.h"
#include "store/publish.h"
#include "store/recovery.h"

bool
recovery_is_alive(const Directory *directory, const char *workspace)
{
	int fd = fs_open_file(directory->root, name_join(workspace, ALIVE_FILE), O_RDWR, 0, NULL);
	bool alive = fd < 0 ? errno != ENOENT : flock(fd, LOCK_EX | LOCK_NB) != 0;

	fs_close(fd);
	return alive;
}

/* Never displace anything but what the transaction saw. */
static void
spare_strangers(const Directory *directory, List *steps)
{
	ListCell *cell;

	foreach(cell, steps)
	{
		Step *step = lfirst(cell);

		if (step->displaced[0] != '\0' &&
			strcmp(entry_read(directory, step->name).id, step->displaced) != 0)
			step->displaced[0] = '\0';
	}
}

static List *
list_unsettled(const char *workspace, int fd, List *steps, bool in_doubt)
{
	List *unsettled = NIL;
	ListCell *cell;

	foreach(cell, steps)
	{
		Unsettled *item = palloc(sizeof(Unsettled));

		*item = (Unsettled){lfirst(cell), pstrdup(workspace), in_doubt};
		if (publish_is_pending(fd, item->step))
			unsettled = lappend(unsettled, item);
	}
	return unsettled;
}

static List *
settle(const Directory *directory, int system, const char *workspace)
{
	int fd = fs_open_folder(system, fs_leaf(workspace));
	List *unsettled = NIL;
	List *steps;
	Outcome outcome;
	bool settled;

	if (fd < 0)
		return NIL;
	outcome = intent_read(directory, workspace, &steps);
	settled = outcome == OUTCOME_ABORTED;
	if (outcome == OUTCOME_COMMITTED)
	{
		/* If this has to wait, the commit log may be truncated meanwhile. */
		(void) intent_mark_committed(fd, false);
		spare_strangers(directory, steps);
		settled = publish_steps(directory, fd, steps, LOG) && publish_sync(directory, steps, LOG);
	}
	if (settled && intent_erase(fd))
	{
		claim_release_all(directory, name_within(STAGING_FOLDER, workspace));
		if (!fs_remove(system, fs_leaf(workspace)))
			directory_report(directory, LOG, "remove folder", workspace);
	}
	else if (outcome != OUTCOME_ABORTED)
		unsettled = list_unsettled(workspace, fd, steps, outcome == OUTCOME_IN_DOUBT);
	fs_close(fd);
	return unsettled;
}

List *
recovery_run(const Directory *directory)
{
	char *system = name_join(STAGING_FOLDER, directory->system);
	int lock = directory_lock(directory, ERROR);
	DIR *listing = fs_list_open(directory->staging, directory->system);
	List *unsettled = NIL;
	const char *name;

	if (listing == NULL)
		directory_report(directory, ERROR, "open folder", system);
	while ((name = fs_list_next(listing)) != NULL)
	{
		char *workspace = name_join(system, name);

		if (!recovery_is_alive(directory, workspace))
			unsettled = list_concat(unsettled, settle(directory, dirfd(listing), workspace));
	}
	if (errno != 0)
		directory_report(directory, ERROR, "read folder", system);
	fs_list_close(listing);
	fs_close(lock);
	return unsettled;
}
