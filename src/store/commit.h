/*
 * commit.h
 *	  The two halves of a workspace's commit.  This header is for src/store alone.
 */
#ifndef STORE_COMMIT_H
#define STORE_COMMIT_H

#include "store/workspace.h"

/* Before the commit record: drops unfinished stages, syncs the rest and records the intent. */
extern void commit_prepare(Workspace *workspace);

/* After it.  Raises no error, and returns false if the workspace must be left to recovery. */
extern bool commit_finish(Workspace *workspace);

/* Lets loaders in again, however the transaction ended. */
extern void commit_release_locks(Workspace *workspace);

#endif /* STORE_COMMIT_H */
