/*
 * reader.h
 *	  Reads one HFile, version 3, trusting nothing in it.
 */
#ifndef HFILE_READER_H
#define HFILE_READER_H

#include "format/cell.h"
#include "format/error.h"

typedef struct HFileReader HFileReader;

/* Fills the buffer from a range inside the file.  It reports a failure by not returning. */
typedef struct HFileSource
{
	void (*read)(void *arg, int64_t offset, void *buffer, size_t len);
	void *arg;
	int64_t size;
} HFileSource;

/* A cell with its place. */
typedef struct HFileEntry
{
	HFileBytes row;
	HFileBytes family;
	HFileCell cell;
} HFileEntry;

/* Calls no callback. */
extern HFileReader *hfile_reader_create(HFileSource source, HFileError *error);

/* Reads the trailer, the root index and the file info, and stands before the first cell. */
extern bool hfile_reader_open(HFileReader *reader, HFileError *error);

/* Stands before the first cell whose row is not below the given one. */
extern bool hfile_reader_seek(HFileReader *reader, HFileBytes row, HFileError *error);

/* Sets *entry to the next cell, valid until the next call, or to NULL at the end. */
extern bool hfile_reader_next(HFileReader *reader, const HFileEntry **entry, HFileError *error);

extern void hfile_reader_free(HFileReader *reader);

#endif /* HFILE_READER_H */
