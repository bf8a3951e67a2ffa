/*
 * directory.h
 *	  hfile_export.directory, and the bookkeeping under its .staging folder.
 */
#ifndef STORE_DIRECTORY_H
#define STORE_DIRECTORY_H

#define STAGING_FOLDER ".staging"
#define CLAIMS_FOLDER "names"

/* Modes under .staging, which is the server's alone. */
#define PRIVATE_FOLDER 0700
#define PRIVATE_FILE 0600

typedef struct Directory
{
	char *path;
	int root;
	int staging;	 /* -1 if opened only to read */
	char system[24]; /* this cluster's folder under .staging */
} Directory;

/* Checks the setting and opens the directory.  With staging, it sets that up if need be. */
extern void directory_open(Directory *directory, bool staging);
extern void directory_close(Directory *directory);

/* Reports errno as "could not <action> "<directory>/<path>"". */
#define directory_report(directory, elevel, action, path)                                          \
	do                                                                                             \
	{                                                                                              \
		directory_report_at(directory, elevel, action, path);                                      \
		if ((elevel) >= ERROR)                                                                     \
			pg_unreachable();                                                                      \
	} while (0)

extern void directory_report_at(const Directory *directory, int elevel, const char *action,
								const char *path);

/*
 * Takes the lock that orders every change to claims, workspaces, the clock and
 * published names, among all servers that share the directory.  fs_close() or
 * an abort releases it.  Returns -1 after a report below ERROR.
 */
extern int directory_lock(const Directory *directory, int elevel);

/* The lowest timestamp from wanted on that is above all earlier results. */
extern int64 directory_take_timestamp(const Directory *directory, int64 wanted);

/* Makes that hold after a power failure too. */
extern void directory_sync_clock(const Directory *directory);

#endif /* STORE_DIRECTORY_H */
