/*
 * fs.c
 *	  File system calls that start from a descriptor and follow no link.
 *
 * PostgreSQL's own wrappers take whole paths, which the kernel resolves through
 * links, so we use the *at() calls and track their descriptors here.
 */
#include "postgres.h"

#include <limits.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#endif

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/fd.h"

#include "store/fs.h"

/* Walks of a tree hold one descriptor a level, so this also bounds their recursion. */
#define MAX_TRACKED 64

typedef struct Tracked
{
	int fd;
	DIR *listing;
	SubTransactionId subid;
} Tracked;

static Tracked tracked[MAX_TRACKED];
static int ntracked;

static int
open_tracked(int dir, const char *name, int flags, mode_t mode)
{
	mode_t saved_umask = 0;
	int fd;

	if (ntracked == MAX_TRACKED)
	{
		errno = EMFILE;
		return -1;
	}
	ReserveExternalFD();
	if (flags & O_CREAT)
		saved_umask = umask(0);
	fd = openat(dir, name, flags | O_CLOEXEC, mode);
	if (flags & O_CREAT)
		umask(saved_umask);
	if (fd < 0)
		ReleaseExternalFD();
	else
		tracked[ntracked++] = (Tracked){fd, NULL, GetCurrentSubTransactionId()};
	return fd;
}

static Tracked *
find_tracked(int fd)
{
	for (int i = ntracked - 1; i >= 0; i--)
		if (tracked[i].fd == fd)
			return &tracked[i];
	return NULL;
}

int
fs_keep(int fd)
{
	Tracked *entry = find_tracked(fd);

	if (entry != NULL)
		*entry = tracked[--ntracked];
	return fd;
}

bool
fs_close(int fd)
{
	int saved_errno = errno;
	Tracked *entry = find_tracked(fd);
	DIR *listing = entry != NULL ? entry->listing : NULL;

	if (fd < 0)
		return true;
	fs_keep(fd);
	ReleaseExternalFD();
	if ((listing != NULL ? closedir(listing) : close(fd)) != 0)
		return false;
	errno = saved_errno;
	return true;
}

void
fs_abort(SubTransactionId subid)
{
	for (int i = ntracked - 1; i >= 0; i--)
		if (tracked[i].subid >= subid)
			fs_close(tracked[i].fd);
}

int
fs_open_root(const char *path)
{
	return open_tracked(AT_FDCWD, path, O_RDONLY | O_DIRECTORY, 0);
}

/* Opens the folder named by the first len bytes of path, one component at a time. */
static int
walk(int dir, const char *path, size_t len, mode_t mode)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW;
	int fd = dir;

	if (len == 0)
		return open_tracked(dir, ".", flags, 0);
	for (size_t at = 0; at < len && fd >= 0;)
	{
		char name[NAME_MAX + 1];
		size_t name_len = strcspn(path + at, "/");
		int next = -1;

		strlcpy(name, path + at, Min(name_len + 1, sizeof(name)));
		if (name_len > NAME_MAX)
			errno = ENAMETOOLONG;
		else if (mode == 0 || fs_make_folder(fd, name, mode))
			next = open_tracked(fd, name, flags, 0);
		if (fd != dir)
			fs_close(fd);
		fd = next;
		at += name_len + 1;
	}
	return fd;
}

int
fs_open_folder(int dir, const char *path)
{
	return walk(dir, path, strlen(path), 0);
}

const char *
fs_leaf(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? slash + 1 : path;
}

int
fs_open_parent(int dir, const char *path, mode_t mode)
{
	return walk(dir, path, fs_leaf(path) - path, mode);
}

/* Like fs_open_parent(), but saves the work when that is dir.  Pair it with leave_parent(). */
static int
enter_parent(int dir, const char *path)
{
	return fs_leaf(path) == path ? dir : fs_open_parent(dir, path, 0);
}

static void
leave_parent(int dir, int parent)
{
	if (parent != dir)
		fs_close(parent);
}

int
fs_open_file(int dir, const char *path, int flags, mode_t mode, struct stat *st)
{
	int parent = enter_parent(dir, path);
	struct stat unused;
	int fd;

	if (parent < 0)
		return -1;
	/* Without O_NONBLOCK a FIFO would hang us before we could refuse it. */
	fd = open_tracked(parent, fs_leaf(path), flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, mode);
	leave_parent(dir, parent);
	if (fd < 0)
		return -1;
	if (st == NULL)
		st = &unused;
	if (fstat(fd, st) == 0)
	{
		if (S_ISREG(st->st_mode))
			return fd;
		errno = EINVAL;
	}
	fs_close(fd);
	return -1;
}

DIR *
fs_list_open(int dir, const char *path)
{
	int fd = fs_open_folder(dir, path);
	DIR *listing = fd < 0 ? NULL : fdopendir(fd);

	if (listing == NULL)
		fs_close(fd);
	else
		find_tracked(fd)->listing = listing;
	return listing;
}

const char *
fs_list_next(DIR *listing)
{
	struct dirent *entry;

	CHECK_FOR_INTERRUPTS();
	do
	{
		errno = 0;
		entry = readdir(listing);
	} while (entry != NULL &&
			 (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
	return entry != NULL ? entry->d_name : NULL;
}

void
fs_list_close(DIR *listing)
{
	fs_close(dirfd(listing));
}

bool
fs_stat(int dir, const char *path, struct stat *st)
{
	int parent = enter_parent(dir, path);
	bool ok = parent >= 0 && fstatat(parent, fs_leaf(path), st, AT_SYMLINK_NOFOLLOW) == 0;

	leave_parent(dir, parent);
	return ok;
}

bool
fs_exists(int dir, const char *path)
{
	struct stat st;

	return fs_stat(dir, path, &st);
}

bool
fs_make_folder(int dir, const char *name, mode_t mode)
{
	/* A later chmod() could drop the set-group-ID bit that the folder inherits. */
	mode_t saved_umask = umask(0);
	bool ok = mkdirat(dir, name, mode) == 0 || errno == EEXIST;

	umask(saved_umask);
	return ok;
}

/* Visits every entry of a folder, even after a failure, and reports the first one. */
static bool
visit_children(int dir, const char *name, bool (*visit)(int dir, const char *name))
{
	DIR *listing = fs_list_open(dir, name);
	const char *child;
	int failure = 0;

	if (listing == NULL)
		return false;
	while ((child = fs_list_next(listing)) != NULL)
		if (!visit(dirfd(listing), child) && failure == 0)
			failure = errno;
	if (failure != 0)
		errno = failure;
	fs_list_close(listing);
	return errno == 0;
}

bool
fs_remove(int dir, const char *name)
{
	struct stat st;

	if (!fs_stat(dir, name, &st))
		return errno == ENOENT;
	if (S_ISDIR(st.st_mode) && !visit_children(dir, name, fs_remove))
		return false;
	return unlinkat(dir, name, S_ISDIR(st.st_mode) ? AT_REMOVEDIR : 0) == 0;
}

/* A folder with an owner or group of its own was set up by someone, who will want it kept. */
static bool
remove_empty_folder(int dir, const char *path)
{
	int parent = fs_open_parent(dir, path, 0);
	struct stat outer;
	struct stat st;
	bool removed = parent >= 0 && fstat(parent, &outer) == 0 &&
				   fs_stat(parent, fs_leaf(path), &st) && st.st_uid == geteuid() &&
				   st.st_gid == ((outer.st_mode & S_ISGID) ? outer.st_gid : getegid()) &&
				   unlinkat(parent, fs_leaf(path), AT_REMOVEDIR) == 0;

	fs_close(parent);
	return removed;
}

void
fs_remove_empty_parents(int dir, const char *path)
{
	char folder[MAXPGPATH];
	char *slash;

	strlcpy(folder, path, sizeof(folder));
	while ((slash = strrchr(folder, '/')) != NULL)
	{
		*slash = '\0';
		if (!remove_empty_folder(dir, folder) && errno != ENOENT)
			break;
	}
}

bool
fs_write(int fd, const void *data, size_t len, off_t offset)
{
	for (size_t done = 0; done < len;)
	{
		ssize_t n = pwrite(fd, (const char *) data + done, len - done, offset + (off_t) done);

		if (n > 0)
			done += n;
		else if (n == 0 || errno != EINTR)
		{
			if (n == 0)
				errno = ENOSPC;
			return false;
		}
	}
	return true;
}

bool
fs_read(int fd, void *buffer, size_t len, off_t offset)
{
	for (size_t done = 0; done < len;)
	{
		ssize_t n = pread(fd, (char *) buffer + done, len - done, offset + (off_t) done);

		if (n > 0)
			done += n;
		else if (n == 0 || errno != EINTR)
		{
			if (n == 0)
				errno = EIO;
			return false;
		}
	}
	return true;
}

bool
fs_write_file(int dir, const char *path, const void *data, size_t len, mode_t mode)
{
	int fd = fs_open_file(dir, path, O_WRONLY | O_CREAT | O_EXCL, mode, NULL);
	bool ok = fd >= 0 && fs_write(fd, data, len, 0);

	return fs_close(fd) && ok;
}

bool
fs_read_file(int dir, const char *path, size_t limit, StringInfo contents)
{
	struct stat st;
	int fd;
	bool ok = false;

	initStringInfo(contents);
	fd = fs_open_file(dir, path, O_RDONLY, 0, &st);
	if (fd < 0)
		return false;
	if (st.st_size > (off_t) limit)
		errno = EFBIG;
	else
	{
		enlargeStringInfo(contents, (int) st.st_size);
		ok = fs_read(fd, contents->data, st.st_size, 0);
		contents->len = ok ? (int) st.st_size : 0;
		contents->data[contents->len] = '\0';
	}
	fs_close(fd);
	return ok;
}

void
fs_start_writeback(int fd, off_t offset, off_t len)
{
	/* Not pg_flush_data(), for which a failure is a PANIC.  The sync will report it. */
#ifdef HAVE_SYNC_FILE_RANGE
	if (enableFsync)
		(void) sync_file_range(fd, offset, len, SYNC_FILE_RANGE_WRITE);
#endif
}

bool
fs_sync_file(int dir, const char *path)
{
	int fd = fs_open_file(dir, path, O_RDWR, 0, NULL);
	bool ok = fd >= 0 && pg_fdatasync(fd) == 0;

	return fs_close(fd) && ok;
}

bool
fs_sync_folder(int dir, const char *path)
{
	int fd = fs_open_folder(dir, path);

	/* Like fsync_fname(), bear with file systems that cannot sync a folder. */
	bool ok = fd >= 0 && (pg_fsync(fd) == 0 || errno == EBADF || errno == EINVAL);

	return fs_close(fd) && ok;
}

bool
fs_sync_tree(int dir, const char *name)
{
	struct stat st;

	if (!enableFsync)
		return true;
	if (!fs_stat(dir, name, &st))
		return false;
	if (!S_ISDIR(st.st_mode))
		return fs_sync_file(dir, name);
	return visit_children(dir, name, fs_sync_tree) && fs_sync_folder(dir, name);
}

#ifdef __linux__
/* syncfs() reports failed writes since Linux 5.8, and only some file systems honor it. */
static bool
syncfs_is_sound(int dir)
{
	struct utsname system;
	struct statfs fs;
	char *rest;
	long major;

	if (uname(&system) != 0 || fstatfs(dir, &fs) != 0 ||
		(fs.f_type != EXT4_SUPER_MAGIC && fs.f_type != XFS_SUPER_MAGIC))
		return false;
	major = strtol(system.release, &rest, 10);
	return major > 5 || (major == 5 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 8);
}
#endif

bool
fs_sync_all(int dir)
{
#ifdef __linux__
	/* ext4 with no journal writes its last blocks after it has flushed the disk's cache. */
	if (enableFsync && syncfs_is_sound(dir))
		return syncfs(dir) == 0 && fs_sync_folder(dir, "");
#endif
	errno = ENOTSUP;
	return false;
}
