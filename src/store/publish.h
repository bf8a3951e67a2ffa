/*
 * publish.h
 *	  Carries out the steps of a committed transaction.
 *
 * It may be repeated after a crash at any point.  Nothing here raises an error:
 * a failure is reported at elevel, and the workspace must then be kept.
 */
#ifndef STORE_PUBLISH_H
#define STORE_PUBLISH_H

#include "store/intent.h"

/* Whether a step still has something to do. */
extern bool publish_is_pending(int workspace, const Step *step);

/* Does the renames.  The caller holds the directory's lock. */
extern bool publish_steps(const Directory *directory, int workspace, List *steps, int elevel);

/* Puts them on disk. */
extern bool publish_sync(const Directory *directory, List *steps, int elevel);

/* Deletes what a step displaced, and what it has not published. */
extern bool publish_clean(int workspace, const Step *step);

#endif /* STORE_PUBLISH_H */
