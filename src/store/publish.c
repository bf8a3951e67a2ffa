/*
 * publish.c
 *	  Carries out the steps of a committed transaction.
 *
 * A step is at most two renames: what is displaced moves into the workspace as
 * "<folder>.trash", and the staged folder moves to its name.  Which of the two
 * the workspace holds tells how far the step has come.
 */
#include "postgres.h"

#include "store/fs.h"
#include "store/publish.h"

typedef struct TrashName
{
	char text[32];
} TrashName;

static TrashName
trash_name(const Step *step)
{
	TrashName name;

	snprintf(name.text, sizeof(name.text), "%s.trash", step->folder);
	return name;
}

/* If that cannot be told, the step is tried and reports the cause. */
static bool
may_exist(int workspace, const char *name)
{
	return fs_exists(workspace, name) || errno != ENOENT;
}

bool
publish_is_pending(int workspace, const Step *step)
{
	if (step->kind == STEP_PUBLISH)
		return may_exist(workspace, step->folder);
	return step->displaced[0] != '\0' && !fs_exists(workspace, trash_name(step).text);
}

static bool
move_to_trash(const Directory *directory, int workspace, const Step *step)
{
	int parent = fs_open_parent(directory->root, step->name, 0);
	bool ok = (parent >= 0 &&
			   renameat(parent, fs_leaf(step->name), workspace, trash_name(step).text) == 0) ||
			  errno == ENOENT;

	fs_close(parent);
	return ok;
}

/* rename() replaces a folder only if it is empty, and an export never is. */
static bool
move_into_place(const Directory *directory, int workspace, const Step *step)
{
	struct stat st;
	int parent;
	bool ok;

	if (!fs_stat(workspace, step->folder, &st))
		return false;
	/* Whoever may read the export may reach it, but only we may write the way there. */
	parent = fs_open_parent(directory->root, step->name, st.st_mode & 0755);
	ok = parent >= 0 && renameat(workspace, step->folder, parent, fs_leaf(step->name)) == 0;
	fs_close(parent);
	return ok;
}

static bool
carry_out(const Directory *directory, int workspace, const Step *step)
{
	if (publish_is_pending(workspace, step))
	{
		if (step->displaced[0] != '\0' && !move_to_trash(directory, workspace, step))
			return false;
		if (step->kind == STEP_PUBLISH)
			return move_into_place(directory, workspace, step);
	}
	if (step->kind == STEP_REMOVE)
		fs_remove_empty_parents(directory->root, step->name);
	return true;
}

bool
publish_steps(const Directory *directory, int workspace, List *steps, int elevel)
{
	bool ok = true;
	ListCell *cell;

	foreach(cell, steps)
	{
		const Step *step = lfirst(cell);

		if ((step->kind == STEP_PRUNE && !ok) || carry_out(directory, workspace, step))
			continue;
		ok = false;
		ereport(elevel, (errcode_for_file_access(),
						 errmsg("could not %s \"%s/%s\": %m",
								step->kind == STEP_PUBLISH ? "publish" : "remove", directory->path,
								step->name),
						 errdetail("The transaction has committed, and its files are kept."),
						 errhint("Clear the cause, then call hfile_list() to finish the job.")));
	}
	return ok;
}

/* Syncs the folders above name, except those that are above the previous name too. */
static bool
sync_parents(const Directory *directory, const char *name, const char *previous)
{
	char folder[MAXPGPATH];

	for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
	{
		size_t len = slash - name + 1;

		strlcpy(folder, name, Min(len, sizeof(folder)));
		if (strncmp(name, previous, len) != 0 && !fs_sync_folder(directory->root, folder) &&
			errno != ENOENT)
			return false;
	}
	return true;
}

bool
publish_sync(const Directory *directory, List *steps, int elevel)
{
	const char *previous = "";
	bool ok = fs_sync_folder(directory->root, "");

	for (int i = 0; ok && i < list_length(steps); i++)
	{
		const Step *step = list_nth(steps, i);

		ok = sync_parents(directory, step->name, previous);
		previous = step->name;
	}
	if (!ok)
		directory_report(directory, elevel, "sync a folder in", "");
	return ok;
}

bool
publish_clean(int workspace, const Step *step)
{
	return fs_remove(workspace, step->folder) && fs_remove(workspace, trash_name(step).text);
}
