/*
 * recovery.h
 *	  Settles the workspaces that this cluster's processes left behind.
 */
#ifndef STORE_RECOVERY_H
#define STORE_RECOVERY_H

#include "store/intent.h"

/* A step that recovery had to leave. */
typedef struct Unsettled
{
	Step *step;
	char *workspace; /* its path in the directory */
	bool in_doubt;	 /* otherwise it is committed, but a rename failed */
} Unsettled;

/* Publishes what committed and deletes what did not.  Returns the rest, as Unsettled. */
extern List *recovery_run(const Directory *directory);

/* Whether a process still owns a workspace.  The caller holds the directory's lock. */
extern bool recovery_is_alive(const Directory *directory, const char *workspace);

#endif /* STORE_RECOVERY_H */
