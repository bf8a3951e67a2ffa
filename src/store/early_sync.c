/*
 * early_sync.c
 *	  Syncs a file that is still being written.
 */
#include "postgres.h"

#include <fcntl.h>
#include <unistd.h>

#include "miscadmin.h"

#include "store/early_sync.h"
#include "store/thread.h"

static void *
sync_main(void *arg)
{
	EarlySync *sync = arg;

	if (fdatasync(sync->fd) != 0)
		sync->error = errno;
	atomic_store(&sync->done, true);
	return NULL;
}

bool
early_sync_start(EarlySync *sync, int fd)
{
	if (!enableFsync || (sync->has_thread && !atomic_load(&sync->done)))
		return true;
	if (!early_sync_finish(sync))
		return false;
	sync->fd = fd;
	atomic_store(&sync->done, false);

	/* If the system has no thread to give, we do without. */
	sync->has_thread = thread_start(&sync->thread, sync_main, sync);
	return true;
}

bool
early_sync_finish(EarlySync *sync)
{
	if (sync->has_thread)
		pthread_join(sync->thread, NULL);
	sync->has_thread = false;
	if (sync->error != 0)
		errno = sync->error;
	return sync->error == 0;
}
