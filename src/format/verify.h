/*
 * verify.h
 *	  What the parts of the verifier share.
 *
 * verifier.c walks the blocks; verify_cells.c, verify_index.c and verify_bloom.c
 * follow along; and verify_info.c compares what they saw with the file's record.
 * No check fails: it reports, and a part that cannot go on turns itself off.
 */
#ifndef HFILE_VERIFY_H
#define HFILE_VERIFY_H

#include "format/metadata.h"
#include "format/read_ahead.h"
#include "format/tally.h"
#include "format/verifier.h"

/* Faults that would repeat for cell after cell, and are reported once. */
typedef enum HFileOnce
{
	HFILE_ONCE_ORDER = 1 << 0, /* in each block */
	HFILE_ONCE_FAMILY = 1 << 1,
	HFILE_ONCE_EMPTY_ROW = 1 << 2,
	HFILE_ONCE_TIMESTAMP = 1 << 3,
	HFILE_ONCE_TTL = 1 << 4,
	HFILE_ONCE_CHUNK = 1 << 5
} HFileOnce;

/* Steps through the entries of the index's lowest level. */
typedef struct HFileIndexWalk
{
	bool off;
	bool started;
	int64_t mid_key_block; /* the number of the data block that it names, or -1 */
	struct
	{
		HFileIndex index; /* unused for the root */
		HFileExtent extent;
		size_t position;
	} path[HFILE_MAX_INDEX_LEVELS];
} HFileIndexWalk;

/* Steps through the chunks of a bloom filter. */
typedef struct HFileBloomWalk
{
	const HFileBloomMeta *meta; /* NULL when off */
	const char *name;
	size_t next_chunk;
	HFileBytes next_key; /* that chunk's first; data is NULL after the last */
	HFileBuffer bits;	 /* of the chunk before it */
	bool reported;		 /* about that chunk */
} HFileBloomWalk;

struct HFileVerifier
{
	HFileDecoder decoder;
	HFileChecks checks;
	int problems;
	int reported; /* HFileOnce bits */
	bool out_of_memory;
	bool complete;
	bool disordered;
	int64_t block_offset;

	/* The last cell. */
	HFileBuffer row;
	HFileBuffer family;
	HFileBuffer qualifier;
	int64_t timestamp;
	HFileKind kind;

	/* All cells so far. */
	HFileBuffer first_row;
	HFileTally tally;
	int64_t rows;
	int64_t cells;
	int64_t raw_bytes;
	size_t max_tags_len;
	uint64_t max_mvcc;

	/* All blocks so far. */
	int64_t data_blocks;
	int64_t first_data_offset;
	int64_t last_data_offset;
	int nunreadable;
	int64_t unreadable[HFILE_MAX_PROBLEMS]; /* their offsets */

	HFileBloomWalk bloom;
	HFileBloomWalk delete_bloom;
	HFileBuffer column_key; /* the last key of a ROWCOL filter */
	HFileIndexWalk walk;
	HFileFetcher fetcher;
	HFileMetadata metadata;
	HFileReadAhead ahead;
};

extern void hfile_verify_report(HFileVerifier *verifier, int64_t offset, const char *format, ...)
	__attribute__((cold, format(printf, 3, 4)));
extern void hfile_verify_report_error(HFileVerifier *verifier, const HFileError *error);

/* True the first time that it is asked about a fault. */
extern bool hfile_verify_once(HFileVerifier *verifier, HFileOnce fault);

/* There must have been a cell. */
extern HFileKey hfile_verify_last_key(const HFileVerifier *verifier);

extern void hfile_verify_cells(HFileVerifier *verifier, const HFileBlock *block);

/* Checks the index entry of each data block in turn.  first_key is NULL if it is unreadable. */
extern void hfile_verify_index_entry(HFileVerifier *verifier, HFileExtent extent,
									 const HFileKey *first_key);
extern void hfile_verify_index_end(HFileVerifier *verifier);

extern void hfile_verify_bloom_start(HFileVerifier *verifier);
extern void hfile_verify_bloom_key(HFileVerifier *verifier, HFileBloomWalk *walk, HFileBytes key);
extern void hfile_verify_bloom_end(HFileVerifier *verifier);

/* What can be checked before the cells are read, and what only after all of them. */
extern void hfile_verify_info_form(HFileVerifier *verifier);
extern void hfile_verify_info_totals(HFileVerifier *verifier);

#endif /* HFILE_VERIFY_H */
