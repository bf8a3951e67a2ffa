/*
 * stored_file.h
 *	  One file of a lookup, open for reading.  Every failure is an ERROR.
 */
#ifndef STORE_STORED_FILE_H
#define STORE_STORED_FILE_H

#include "store/lookup.h"

typedef struct StoredFile
{
	HFileReader *reader;
	const StoredItem *item;
	int64 size;
	MemoryContext context;
	MemoryContextCallback cleanup;
	HFileError error;
} StoredFile;

/*
 * Stands before the first cell.  The file closes by itself with the current
 * memory context, by which time the options' executor must have stopped.
 */
extern StoredFile *stored_file_open(const Lookup *lookup, const StoredItem *item,
									const HFileReadOptions *options);
extern void stored_file_close(StoredFile *file);

/* Raises file->error. */
extern void stored_file_fail(const StoredFile *file);

/* The next cell, valid until the next call; NULL at the end. */
static inline const HFileEntry *
stored_file_next(StoredFile *file)
{
	const HFileEntry *entry = NULL;

	if (unlikely(!hfile_reader_next(file->reader, &entry, &file->error)))
		stored_file_fail(file);
	return entry;
}

/* A copy in the current memory context, for bytes that must outlive their file. */
static inline HFileBytes
copy_bytes(HFileBytes bytes)
{
	return hfile_bytes(memcpy(palloc(bytes.len), bytes.data, bytes.len), bytes.len);
}

#endif /* STORE_STORED_FILE_H */
