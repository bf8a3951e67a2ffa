/*
 * claim.h
 *	  Reserves a name for one workspace, among all servers that share the directory.
 *
 * The caller holds the directory's lock.  A holder is a workspace's path under
 * .staging.
 */
#ifndef STORE_CLAIM_H
#define STORE_CLAIM_H

#include "store/directory.h"

/* Returns NULL, or the holder of this name or of one above or inside it. */
extern char *claim_take(const Directory *directory, const char *name, const char *holder);

/* Raises no error: a claim that stays behind ends with its workspace. */
extern void claim_release(const Directory *directory, const char *name);

/* For a workspace whose list of names died with its process. */
extern void claim_release_all(const Directory *directory, const char *holder);

#endif /* STORE_CLAIM_H */
