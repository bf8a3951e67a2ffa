/*
 * lookup.h
 *	  Finds the files that a user's name stands for, for those who read them.
 *
 * The name is an export or a run, one that this transaction has staged, or any
 * folder or file under the directory.  Rights are checked and no link is
 * followed.  Results are in the current memory context and hold no descriptor.
 */
#ifndef STORE_LOOKUP_H
#define STORE_LOOKUP_H

#include "store/manifest.h"
#include "store/source.h"

/* A region's folder keeps this beside its families. */
#define EDITS_FOLDER "recovered.edits"

/* A file or folder.  Its strings hold the bytes on disk, which need not be valid UTF-8. */
typedef struct StoredItem
{
	char *path;	  /* inside Lookup.folder */
	char *shown;  /* the absolute path that it has or will have, fit for messages and results */
	char *family; /* the family's folder that it lies in; NULL if that is not known */
	FileSummary *summary; /* from the manifest; NULL if there is none, and in lookup_list() */

	/* Only from lookup_list(). */
	mode_t type; /* for S_ISREG() and its kin; a link is a link */
	int64 size;
} StoredItem;

typedef struct Lookup
{
	char *root;	  /* the directory */
	char *folder; /* inside it: the export, the folder named, or the folder of the file named */
	char *shown;  /* the absolute path that the folder has or will have */
	char *part;	  /* what the name picks inside the folder; "" for all of it */
	Manifest *manifest; /* of the whole export; NULL outside one */
	char *problem;		/* a sentence, if the export's manifest is damaged */

	/*
	 * StoredItems, by family and then by key or name.  In an export they are the
	 * manifest's files, there or not.  Elsewhere they are the regular files in
	 * the folder's subfolders or, if those have none, in the folder itself,
	 * leaving out those whose names start with "." or "_".
	 */
	List *files;

	struct LookupBasis *basis; /* private to lookup.c */
} Lookup;

/* A damaged manifest is an error unless damaged_ok, and then there are no files. */
extern Lookup *lookup_name(const char *given, bool damaged_ok);

/*
 * Whether the name still means the same files, and the current user may still
 * read them.  It takes one system call.
 */
extern bool lookup_is_current(const Lookup *lookup);

/*
 * What really lies at the name: StoredItems for everything in the folder and in
 * its subfolders, by path.  It does not look inside hidden folders and other exports.
 */
extern List *lookup_list(const Lookup *lookup);

/* Those of such a list that count as files where there is no manifest. */
extern List *lookup_store_files(List *items);

/* An item for a path inside the folder, such as that of a run's state. */
extern StoredItem *lookup_item(const Lookup *lookup, const char *path);

/* See source.h.  A file that is missing, or not the size that its manifest gives, is an error. */
extern HFileSource lookup_open(const Lookup *lookup, const StoredItem *file);

/* The same, but it leaves the size unchecked and returns false with errno set. */
extern bool lookup_try_open(const Lookup *lookup, const StoredItem *file, HFileSource *source);

#endif /* STORE_LOOKUP_H */
