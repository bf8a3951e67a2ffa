/*
 * directory.c
 *	  hfile_export.directory, and the bookkeeping under its .staging folder.
 */
#include "postgres.h"

#include <sys/file.h>

#include "access/xlog.h"
#include "miscadmin.h"

#include "store/directory.h"
#include "store/fs.h"
#include "store/name.h"
#include "store/settings.h"

#define LOCK_FILE "lock"
#define CLOCK_FILE "clock"

/* Always this many digits, so that one small write replaces the value. */
#define CLOCK_DIGITS 19

void
directory_report_at(const Directory *directory, int elevel, const char *action, const char *path)
{
	int failure = errno;

	ereport(
		elevel,
		(errcode_for_file_access(),
		 errmsg("could not %s \"%s\": %m", action, name_join(directory->path, name_shown(path))),
		 failure == ENOSPC || failure == EDQUOT
			 ? errhint("Free some space in hfile_export.directory, or remove old exports.")
			 : 0));
}

static void
check_setting(void)
{
	if (store_directory[0] == '\0')
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("hfile_export.directory is not set"),
						errhint("As a superuser, set it to a directory that the server may write: "
								"ALTER DATABASE ... SET hfile_export.directory = '/srv/hfiles'.")));
	if (!is_absolute_path(store_directory))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("hfile_export.directory must be an absolute path"),
						errdetail("It is \"%s\".", store_directory)));
}

static bool
lies_within(const char *outer, const char *inner)
{
	return strcmp(outer, "/") == 0 || path_is_prefix_of_path(outer, inner);
}

/* Inside the data directory exports would swell base backups; above it, a name could reach in. */
static void
check_apart_from_data(const char *path)
{
	char ours[PATH_MAX];
	char data[PATH_MAX];

	if (realpath(path, ours) == NULL || realpath(DataDir, data) == NULL)
		ereport(ERROR,
				(errcode_for_file_access(), errmsg("could not resolve path \"%s\": %m", path)));
	if (lies_within(data, ours) || lies_within(ours, data))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("hfile_export.directory cannot be inside or above the data directory"),
				 errhint("Give exports a directory of their own.")));
}

/* The folder of claims comes last, so finding it and ours proves that the rest is on disk. */
static void
open_staging(Directory *directory)
{
	int staging = fs_open_folder(directory->root, STAGING_FOLDER);

	if (staging < 0 && errno == ENOENT &&
		fs_make_folder(directory->root, STAGING_FOLDER, PRIVATE_FOLDER))
		staging = fs_open_folder(directory->root, STAGING_FOLDER);
	if (staging < 0)
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not open or create folder \"%s/%s\": %m", directory->path,
							   STAGING_FOLDER),
						errhint("The server's operating system user must be able to write "
								"hfile_export.directory.")));
	directory->staging = staging;
	if (fs_exists(staging, CLAIMS_FOLDER) && fs_exists(staging, directory->system))
		return;
	if (!fs_make_folder(staging, directory->system, PRIVATE_FOLDER) ||
		!fs_sync_folder(staging, "") || !fs_sync_folder(directory->root, "") ||
		!fs_make_folder(staging, CLAIMS_FOLDER, PRIVATE_FOLDER))
		directory_report(directory, ERROR, "set up folder", STAGING_FOLDER);
}

void
directory_open(Directory *directory, bool staging)
{
	check_setting();
	directory->path = pstrdup(store_directory);
	canonicalize_path(directory->path);
	snprintf(directory->system, sizeof(directory->system), UINT64_FORMAT, GetSystemIdentifier());
	directory->staging = -1;
	directory->root = fs_open_root(directory->path);
	if (directory->root < 0)
		ereport(ERROR,
				(errcode_for_file_access(),
				 errmsg("could not open hfile_export.directory \"%s\": %m", directory->path),
				 errhint("Create it, and make the server's operating system user its owner.")));
	check_apart_from_data(directory->path);
	if (staging)
		open_staging(directory);
}

void
directory_close(Directory *directory)
{
	fs_close(directory->staging);
	fs_close(directory->root);
	directory->staging = directory->root = -1;
}

int
directory_lock(const Directory *directory, int elevel)
{
	int fd = fs_open_file(directory->staging, LOCK_FILE, O_RDWR | O_CREAT, PRIVATE_FILE, NULL);

	/* A blocking flock() is restarted after a signal, so it could not be cancelled. */
	while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0)
	{
		if (errno != EWOULDBLOCK && errno != EINTR)
		{
			fs_close(fd);
			fd = -1;
			break;
		}
		CHECK_FOR_INTERRUPTS();
		pg_usleep(500);
	}
	if (fd < 0)
		directory_report(directory, elevel, "lock file", STAGING_FOLDER "/" LOCK_FILE);
	return fd;
}

static int64
read_clock(const Directory *directory, int fd)
{
	char text[CLOCK_DIGITS + 1] = "";
	int64 last;

	if (!fs_read(fd, text, CLOCK_DIGITS, 0) && errno != EIO)
		directory_report(directory, ERROR, "read file", STAGING_FOLDER "/" CLOCK_FILE);
	last = strtoi64(text, NULL, 10);
	if (strspn(text, "0123456789") != CLOCK_DIGITS || last == PG_INT64_MAX)
		ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
						errmsg("file \"%s/%s\" is damaged", directory->path,
							   STAGING_FOLDER "/" CLOCK_FILE),
						errhint("Make sure that the system clock is right, and delete the file.")));
	return last;
}

int64
directory_take_timestamp(const Directory *directory, int64 wanted)
{
	int lock = directory_lock(directory, ERROR);
	struct stat st;
	int fd = fs_open_file(directory->staging, CLOCK_FILE, O_RDWR | O_CREAT, PRIVATE_FILE, &st);
	char text[CLOCK_DIGITS + 2];
	int64 lowest = 0;

	if (fd < 0)
		directory_report(directory, ERROR, "open file", STAGING_FOLDER "/" CLOCK_FILE);
	else if (st.st_size > 0)
		lowest = read_clock(directory, fd) + 1;
	wanted = Max(wanted, lowest);
	snprintf(text, sizeof(text), "%0*lld\n", CLOCK_DIGITS, (long long) wanted);
	if (!fs_write(fd, text, CLOCK_DIGITS + 1, 0) || !fs_close(fd) ||
		(lowest == 0 && !fs_sync_folder(directory->staging, "")))
		directory_report(directory, ERROR, "write file", STAGING_FOLDER "/" CLOCK_FILE);
	fs_close(lock);
	return wanted;
}

void
directory_sync_clock(const Directory *directory)
{
	if (!fs_sync_file(directory->staging, CLOCK_FILE))
		directory_report(directory, ERROR, "sync file", STAGING_FOLDER "/" CLOCK_FILE);
}
