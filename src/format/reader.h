/*
 * reader.h
 *	  Reads one HFile, version 3, trusting nothing in it.
 *
 * After a failure the reader can only be freed.
 */
#ifndef HFILE_READER_H
#define HFILE_READER_H

#include "format/cell.h"
#include "format/error.h"
#include "format/settings.h"
#include "format/task.h"

typedef struct HFileReader HFileReader;

/* Fills the buffer from a range inside the file.  It reports a failure by not returning. */
typedef struct HFileSource
{
	void (*read)(void *arg, int64_t offset, void *buffer, size_t len);
	void *arg;
	int64_t size;
} HFileSource;

/* All zeros give the defaults. */
typedef struct HFileReadOptions
{
	HFileExecutor *executor; /* decompresses ahead, once a scan has passed a few blocks */
	size_t cache_size;		 /* for index and bloom blocks; 0 means 16 MB */
	bool ignore_checksums;
} HFileReadOptions;

/* What a file says of itself.  The rows belong to the reader. */
typedef struct HFileSummary
{
	HFileSettings settings; /* but the level and the block size, which are not stored */
	int index_levels;
	int64_t cells;
	int64_t created;	  /* milliseconds since 1970, or 0 */
	int64_t sequence;	  /* of the newest write in a flush or compaction, or 0 */
	HFileBytes first_row; /* empty in a file without cells */
	HFileBytes last_row;  /* empty if it is not recorded */
	bool has_time_range;
	int64_t min_timestamp; /* 0 in a file with column or family markers */
	int64_t max_timestamp;
} HFileSummary;

/* Calls no callback. */
extern HFileReader *hfile_reader_create(HFileSource source, HFileError *error);

/* Optional, before hfile_reader_open. */
extern void hfile_reader_set_options(HFileReader *reader, const HFileReadOptions *options);

/* Reads the trailer, the root index and the file info, and stands before the first cell. */
extern bool hfile_reader_open(HFileReader *reader, HFileError *error);

extern HFileSummary hfile_reader_summary(const HFileReader *reader);

/* Stands before the first cell whose row is not below the given one. */
extern bool hfile_reader_seek(HFileReader *reader, HFileBytes row, HFileError *error);

/*
 * Stands before the first cell of a row, and ends after its last.  Like HBase,
 * it gives none if the recorded key range or the bloom filter rules the row out.
 */
extern bool hfile_reader_get(HFileReader *reader, HFileBytes row, HFileError *error);

/* Sets *entry to the next cell, valid until the next call, or to NULL at the end. */
extern bool hfile_reader_next(HFileReader *reader, const HFileEntry **entry, HFileError *error);

/* Waits for the reader's tasks.  It has none once it has reached the end. */
extern void hfile_reader_settle(HFileReader *reader);

/* No task of the reader may be running, or start later. */
extern void hfile_reader_free(HFileReader *reader);

#endif /* HFILE_READER_H */
