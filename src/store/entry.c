/*
 * entry.c
 *	  What lies at a name in the directory, and whose it is.
 */
#include "postgres.h"

#include <unistd.h>

#include "store/entry.h"
#include "store/fs.h"

static const char *
marker_file(EntryKind kind)
{
	return kind == ENTRY_SERIES ? SERIES_FILE : MANIFEST_FILE;
}

const char *
entry_noun(EntryKind kind)
{
	return kind == ENTRY_SERIES ? "series" : "export";
}

/* A loader's group may add files to the folder, so a marker counts only if its owner made it. */
static bool
has_marker(DIR *listing, const struct stat *folder, EntryKind kind)
{
	struct stat st;

	return fs_stat(dirfd(listing), marker_file(kind), &st) && S_ISREG(st.st_mode) &&
		   st.st_uid == folder->st_uid;
}

EntryKind
entry_kind(const Directory *directory, const char *path)
{
	struct stat st;
	DIR *listing;
	EntryKind kind;

	if (!fs_stat(directory->root, path, &st))
	{
		if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != EACCES)
			directory_report(directory, ERROR, "stat", path);
		return ENTRY_NONE;
	}
	if (!S_ISDIR(st.st_mode))
		return ENTRY_OTHER;
	listing = fs_list_open(directory->root, path);
	if (listing == NULL)
	{
		if (errno != ENOENT && errno != EACCES)
			directory_report(directory, ERROR, "open folder", path);
		return errno == ENOENT ? ENTRY_NONE : ENTRY_FOLDER;
	}
	if (has_marker(listing, &st, ENTRY_SERIES))
		kind = ENTRY_SERIES;
	else if (has_marker(listing, &st, ENTRY_EXPORT))
		kind = ENTRY_EXPORT;
	else
		kind = fs_list_next(listing) != NULL ? ENTRY_FOLDER : ENTRY_NONE;
	fs_list_close(listing);
	return kind;
}

Entry
entry_read(const Directory *directory, const char *path)
{
	Entry entry = {.kind = entry_kind(directory, path)};

	if (entry.kind != ENTRY_EXPORT && entry.kind != ENTRY_SERIES)
		return entry;
	document_read(&entry.marker, directory->root, name_join(path, marker_file(entry.kind)));
	document_id(&entry.marker, entry.marker.root, "id", entry.id);
	entry.owner = owner_read(&entry.marker);
	if (entry.id[0] == '\0')
		strlcpy(entry.id, UNKNOWN_ID, ID_SIZE);
	return entry;
}

bool
entry_remains(const Directory *directory, const char *path, const char *id)
{
	return strcmp(entry_read(directory, path).id, id) == 0;
}

/* The shortest prefix of path that is no plain folder, or all of it. */
static char *
first_obstacle(const Directory *directory, const char *path, EntryKind *kind)
{
	char *prefix = pstrdup(path);

	for (char *slash = strchr(prefix, '/');; slash = strchr(slash + 1, '/'))
	{
		if (slash != NULL)
			*slash = '\0';
		*kind = entry_kind(directory, prefix);
		if (slash == NULL || *kind != ENTRY_FOLDER)
			return prefix;
		*slash = '/';
	}
}

char *
entry_enclosing(const Directory *directory, const char *path)
{
	EntryKind kind;
	char *prefix = first_obstacle(directory, path, &kind);

	return kind == ENTRY_EXPORT || kind == ENTRY_SERIES ? prefix : NULL;
}

/* The rename comes after the commit, so find out now what would stop it. */
static void
check_renamable(const Directory *directory, const char *path)
{
	int parent = fs_open_parent(directory->root, path, 0);
	struct stat staging;
	struct stat st;

	/* It went with its last export just now, and will be made again. */
	if (parent < 0 && errno == ENOENT)
		return;
	if (parent < 0 || faccessat(parent, ".", W_OK | X_OK, 0) != 0 ||
		fstat(directory->staging, &staging) != 0 ||
		(!fs_stat(parent, fs_leaf(path), &st) && fstat(parent, &st) != 0) ||
		(faccessat(parent, fs_leaf(path), W_OK | X_OK, 0) != 0 && errno != ENOENT))
		directory_report(directory, ERROR, "write", path);
	else if (st.st_dev != staging.st_dev)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("\"%s\" is on another file system than hfile_export.directory", path),
				 errhint("Set hfile_export.directory to a folder on that file system.")));
	fs_close(parent);
}

void
entry_check_place(const Directory *directory, const char *name)
{
	EntryKind kind;
	char *prefix = first_obstacle(directory, name, &kind);

	if (strcmp(prefix, name) != 0 && kind != ENTRY_NONE)
		ereport(ERROR, (errcode(ERRCODE_INVALID_NAME), errmsg("cannot use name \"%s\"", name),
						kind == ENTRY_OTHER
							? errdetail("\"%s\" is a file or a link, not a folder.", prefix)
							: errdetail("It lies inside %s \"%s\".", entry_noun(kind), prefix)));
	if (kind != ENTRY_OTHER)
		check_renamable(directory, prefix);
}

void
entry_check_rights(const Entry *entry, const char *name)
{
	const char *problem = entry->marker.problem;

	if (!owner_permits(&entry->owner))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied for %s \"%s\"", entry_noun(entry->kind), name),
				 problem == NULL ? errdetail("It belongs to another role.")
								 : errdetail("Its owner is unknown. %s", problem),
				 problem == NULL ? 0 : errhint("A superuser can remove it with hfile_remove().")));
}

int
entry_lock(const Directory *directory, const char *name, EntryKind kind)
{
	char *path = name_join(name, marker_file(kind));
	struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
	int fd = fs_open_file(directory->root, path, O_RDWR, 0, NULL);

	if (fd >= 0 && fcntl(fd, F_SETLK, &lock) == 0)
		return fd;
	if (fd < 0 || (errno != EACCES && errno != EAGAIN))
		directory_report(directory, ERROR, "lock file", path);
	fs_close(fd);
	return -1;
}
