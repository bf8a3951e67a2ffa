/*
 * early_sync.h
 *	  Syncs a file that is still being written, on a thread that only waits.
 *
 * Writeback moves data as far as the disk's cache, which on a virtual disk can
 * hold a whole export.  Flushing that meanwhile leaves little for the commit to
 * wait for.  This is for speed alone: the commit still syncs every file.
 */
#ifndef STORE_EARLY_SYNC_H
#define STORE_EARLY_SYNC_H

#include <pthread.h>
#include <stdatomic.h>

/* Zeroed, it is idle. */
typedef struct EarlySync
{
	bool has_thread;
	pthread_t thread;
	int fd;
	int error;
	atomic_bool done;
} EarlySync;

/*
 * Starts a sync, unless one is running.  These return false with errno set if an
 * earlier one failed.  The kernel reports that only once, so the caller must.
 */
extern bool early_sync_start(EarlySync *sync, int fd);

/* Waits for a running sync.  Only then may its descriptor be closed. */
extern bool early_sync_finish(EarlySync *sync);

#endif /* STORE_EARLY_SYNC_H */
