/*
 * read_ahead.h
 *	  Steps through a file's blocks, while an executor decompresses the next few.
 *
 * A failure is held back until its block's turn, so what a caller sees does not
 * depend on the executor.
 */
#ifndef HFILE_READ_AHEAD_H
#define HFILE_READ_AHEAD_H

#include "format/fetch.h"

#define HFILE_READ_AHEAD_SLOTS 8

typedef struct HFileReadAhead HFileReadAhead;

typedef struct HFileAheadSlot
{
	HFileTask task; /* first, so that a task is its slot */
	HFileReadAhead *owner;
	HFileBlock block;
	bool submitted;
	bool has_header; /* without one, no block follows */
	bool ok;
	HFileError error;
} HFileAheadSlot;

/* It starts zeroed but for the first two fields. */
struct HFileReadAhead
{
	HFileFetcher *fetcher;
	bool data_only;
	int64_t next_offset;
	int64_t last_offset;		  /* no block starts after this */
	int64_t streak;				  /* blocks returned since the start */
	HFileCodecContexts *contexts; /* one for each worker */
	int ncontexts;
	size_t queued_bytes;
	int oldest;
	int nqueued;
	HFileAheadSlot slots[HFILE_READ_AHEAD_SLOTS];
};

/* Drops what is queued, and stands before the block at first_offset. */
extern void hfile_read_ahead_start(HFileReadAhead *ahead, int64_t first_offset,
								   int64_t last_offset);

/* The next block, or its failure, valid until the next call; NULL at the end. */
extern HFileAheadSlot *hfile_read_ahead_next(HFileReadAhead *ahead);

/* Waits for all tasks. */
extern void hfile_read_ahead_settle(HFileReadAhead *ahead);

extern void hfile_read_ahead_free(HFileReadAhead *ahead);

#endif /* HFILE_READ_AHEAD_H */
