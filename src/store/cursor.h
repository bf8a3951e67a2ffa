/*
 * cursor.h
 *	  Reads many files as one, in HBase's order: by row, family and qualifier,
 *	  and then newest first.  It gives cells as stored, and applies no delete.
 *
 * A cursor lasts as long as the memory context that it was created in, and its
 * executor must have stopped by then.  After an ERROR it must not be used.
 */
#ifndef STORE_CURSOR_H
#define STORE_CURSOR_H

#include "store/lookup.h"

typedef struct Cursor Cursor;

/* files are StoredItems of the lookup.  executor may be NULL. */
extern Cursor *cursor_create(const Lookup *lookup, List *files, HFileExecutor *executor);

/* Stands before the rows from start up to, but not including, stop.  An empty stop is no limit. */
extern void cursor_scan(Cursor *cursor, HFileBytes start, HFileBytes stop);

/* Stands before one row, as the files' key ranges, bloom filters and indexes find it. */
extern void cursor_get(Cursor *cursor, HFileBytes row);

/* The next cell, valid until the next call; NULL at the end. */
extern const HFileEntry *cursor_next(Cursor *cursor);

/* Where that cell came from: its file's position in the list. */
extern int cursor_file_number(const Cursor *cursor);

#endif /* STORE_CURSOR_H */
