/*
 * claim.c
 *	  Reserves a name for one workspace, among all servers that share the directory.
 *
 * A claim on "a/b" is the link .staging/names/a/b, which is never followed: its
 * text names the holder.  The file system then refuses "a" and "a/b/c" by
 * itself, and a claim costs no descriptor, no search and no disk block.  Unlike
 * a lock it outlives a crash, so the name of an export that is committed or in
 * doubt stays taken until recovery settles it.
 */
#include "postgres.h"

#include <unistd.h>

#include "store/claim.h"
#include "store/fs.h"
#include "store/name.h"

static int
open_claims(const Directory *directory)
{
	int claims = fs_open_folder(directory->staging, CLAIMS_FOLDER);

	if (claims < 0)
		directory_report(directory, ERROR, "open folder", STAGING_FOLDER "/" CLAIMS_FOLDER);
	return claims;
}

/*
 * Removes the claims at or under name whose holder is gone or is the one given.
 * Returns the holder of one that is left, or NULL.
 */
static char *
sweep(const Directory *directory, int dir, const char *name, const char *ended)
{
	DIR *listing = fs_list_open(dir, name);
	char holder[MAXPGPATH] = "";
	char *left = NULL;

	if (listing != NULL)
	{
		const char *child;

		while ((child = fs_list_next(listing)) != NULL)
		{
			char *found = sweep(directory, dirfd(listing), child, ended);

			left = left != NULL ? left : found;
		}
		fs_list_close(listing);
		if (left == NULL && name[0] != '\0')
			(void) unlinkat(dir, name, AT_REMOVEDIR);
		return left;
	}
	if (readlinkat(dir, name, holder, sizeof(holder) - 1) < 0 && errno != EINVAL)
	{
		if (errno != ENOENT)
			directory_report(directory, ERROR, "read a claim in", STAGING_FOLDER "/" CLAIMS_FOLDER);
		return NULL;
	}
	if (name_is_plain_path(holder) && strcmp(holder, ended) != 0 &&
		(fs_exists(directory->staging, holder) || errno != ENOENT))
		return pstrdup(holder);
	(void) unlinkat(dir, name, 0);
	return NULL;
}

/* Sweeps the claims that stand in the way of a name. */
static char *
find_rival(const Directory *directory, int claims, const char *name)
{
	char *prefix = pstrdup(name);
	struct stat st;
	char *slash;
	char *rival;
	int parent;

	while (!fs_stat(claims, prefix, &st) && (slash = strrchr(prefix, '/')) != NULL)
		*slash = '\0';
	parent = fs_open_parent(claims, prefix, 0);
	rival = sweep(directory, parent, fs_leaf(prefix), "");
	fs_close(parent);
	return rival;
}

static bool
write_claim(int claims, const char *name, const char *holder)
{
	int parent = fs_open_parent(claims, name, PRIVATE_FOLDER);
	bool ok = parent >= 0 && symlinkat(holder, parent, fs_leaf(name)) == 0;

	fs_close(parent);
	return ok;
}

char *
claim_take(const Directory *directory, const char *name, const char *holder)
{
	int claims = open_claims(directory);
	bool taken = write_claim(claims, name, holder);
	char *rival = NULL;

	if (!taken && (errno == EEXIST || errno == ENOTDIR || errno == ELOOP))
	{
		rival = find_rival(directory, claims, name);
		taken = rival == NULL && write_claim(claims, name, holder);
	}
	if (!taken && rival == NULL)
	{
		int failure = errno;

		(void) sweep(directory, claims, "", "");
		errno = failure;
		directory_report(directory, ERROR, "claim a name in", STAGING_FOLDER "/" CLAIMS_FOLDER);
	}
	fs_close(claims);
	return rival;
}

void
claim_release(const Directory *directory, const char *name)
{
	int claims = fs_open_folder(directory->staging, CLAIMS_FOLDER);

	if (claims >= 0 && unlinkat(claims, name, 0) == 0)
		fs_remove_empty_parents(claims, name);
	fs_close(claims);
}

void
claim_release_all(const Directory *directory, const char *holder)
{
	int claims = open_claims(directory);

	(void) sweep(directory, claims, "", holder);
	fs_close(claims);
}
