/*
 * fs.h
 *	  File system calls that start from a descriptor and follow no link.
 *
 * They run in commit and abort callbacks too, so they return -1, NULL or false
 * with errno set.  Only an interrupt, or memory for a result, raises an error.
 * A descriptor counts against the backend's limit, and is closed if the
 * subtransaction that opened it aborts.  Modes ignore the umask.
 */
#ifndef STORE_FS_H
#define STORE_FS_H

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "lib/stringinfo.h"

/* The one call that follows links: the administrator chose this path. */
extern int fs_open_root(const char *path);

/* Opens a folder; "" is dir itself. */
extern int fs_open_folder(int dir, const char *path);

/* Opens the folder that holds path, first making what is missing unless mode is 0. */
extern int fs_open_parent(int dir, const char *path, mode_t mode);

/* The last component of a path. */
extern const char *fs_leaf(const char *path);

/* Opens a regular file, and fails with EINVAL on any other kind.  st may be NULL. */
extern int fs_open_file(int dir, const char *path, int flags, mode_t mode, struct stat *st);

/* Exempts a descriptor from being closed on abort, and returns it. */
extern int fs_keep(int fd);

/* Accepts -1.  Changes errno only if it fails. */
extern bool fs_close(int fd);

/* Closes what was opened since the given subtransaction began. */
extern void fs_abort(SubTransactionId subid);

/* A listing leaves out "." and "..".  At its end fs_list_next() sets errno, to 0 if all is well. */
extern DIR *fs_list_open(int dir, const char *path);
extern const char *fs_list_next(DIR *listing);
extern void fs_list_close(DIR *listing);

extern bool fs_stat(int dir, const char *path, struct stat *st);
extern bool fs_exists(int dir, const char *path);

/* Succeeds if the name exists already. */
extern bool fs_make_folder(int dir, const char *name, mode_t mode);

/* Removes a file or a whole tree.  Succeeds if there is none. */
extern bool fs_remove(int dir, const char *name);

/* Removes the folders above path while they are empty and could be ours. */
extern void fs_remove_empty_parents(int dir, const char *path);

extern bool fs_write(int fd, const void *data, size_t len, off_t offset);

/* Fails with EIO if the file ends early. */
extern bool fs_read(int fd, void *buffer, size_t len, off_t offset);

/* Creates a file, which must not exist. */
extern bool fs_write_file(int dir, const char *path, const void *data, size_t len, mode_t mode);

/* Initializes contents.  Fails with EFBIG on a file longer than limit. */
extern bool fs_read_file(int dir, const char *path, size_t limit, StringInfo contents);

/* Asks the kernel to start writing, so that a later sync has little to wait for. */
extern void fs_start_writeback(int fd, off_t offset, off_t len);

extern bool fs_sync_file(int dir, const char *path);
extern bool fs_sync_folder(int dir, const char *path);
extern bool fs_sync_tree(int dir, const char *name);

/*
 * Syncs the whole file system.  It fails with ENOTSUP where that would not report
 * every write that went wrong since dir was opened.
 */
extern bool fs_sync_all(int dir);

#endif /* STORE_FS_H */
