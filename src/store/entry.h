/*
 * entry.h
 *	  What lies at a name in the directory, and whose it is.
 */
#ifndef STORE_ENTRY_H
#define STORE_ENTRY_H

#include "store/directory.h"
#include "store/owner.h"

typedef enum EntryKind
{
	ENTRY_NONE, /* nothing, or an empty folder */
	ENTRY_EXPORT,
	ENTRY_SERIES,
	ENTRY_FOLDER, /* any other folder */
	ENTRY_OTHER	  /* a file, a link or a device */
} EntryKind;

/* Stands for the id of an export or series that is too damaged to tell. */
#define UNKNOWN_ID "unknown"

typedef struct Entry
{
	EntryKind kind;
	char id[ID_SIZE]; /* empty unless it is an export or a series */
	Owner owner;
	Document marker; /* its _manifest.json or _series.json, read as far as the id and the owner */
} Entry;

/* Paths are relative to the directory, and follow no link. */
extern EntryKind entry_kind(const Directory *directory, const char *path);
extern Entry entry_read(const Directory *directory, const char *path);

/*
 * Whether the entry with this id is still at path.  Only then do the rights that
 * were checked on it cover what has since been read from under that path.
 */
extern bool entry_remains(const Directory *directory, const char *path, const char *id);

/* "export" or "series", for messages. */
extern const char *entry_noun(EntryKind kind);

/* The outermost export or series that path is or lies in; NULL if there is none. */
extern char *entry_enclosing(const Directory *directory, const char *path);

/* Raises an error unless only plain folders lie above the name, and it can be renamed. */
extern void entry_check_place(const Directory *directory, const char *name);

/* Raises an error unless the current user has the owner's privileges. */
extern void entry_check_rights(const Entry *entry, const char *name);

/*
 * Locks loaders out of an export or a series, until fs_close() or until its
 * _manifest.json or _series.json is next read.  Returns -1 if one is at work.
 */
extern int entry_lock(const Directory *directory, const char *name, EntryKind kind);

#endif /* STORE_ENTRY_H */
