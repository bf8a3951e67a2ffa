/*
 * fetch.h
 *	  Gets single blocks from a file: read, checked and decompressed.
 */
#ifndef HFILE_FETCH_H
#define HFILE_FETCH_H

#include "format/codec.h"
#include "format/index.h"
#include "format/reader.h"

/* It starts zeroed, and can be used for one block after another. */
typedef struct HFileBlock
{
	HFileBlockHeader header;
	HFileBuffer stored; /* the whole block */
	HFileBuffer payload;
	size_t largest_chunk; /* see hfile_decompress */
} HFileBlock;

/* It starts zeroed but for the source. */
typedef struct HFileFetcher
{
	HFileSource source;
	HFileReadOptions options;
	int64_t limit; /* where the blocks end */
	HFileSettings settings;
	HFileCodecContexts contexts; /* the calling thread's */
	HFileBlock block;			 /* the last one from hfile_fetch */
} HFileFetcher;

/* The three steps of getting a block.  The last does no I/O, and may run on any thread. */
extern bool hfile_fetch_header(const HFileFetcher *fetcher, int64_t offset, HFileBlock *block,
							   HFileError *error);
extern bool hfile_fetch_stored(const HFileFetcher *fetcher, HFileBlock *block, HFileError *error);
extern bool hfile_block_unpack(const HFileFetcher *fetcher, HFileCodecContexts *contexts,
							   HFileBlock *block, HFileError *error);

/* The parts of hfile_block_unpack, for a caller that decompresses by itself. */
extern bool hfile_block_check_stored(const HFileFetcher *fetcher, const HFileBlock *block,
									 HFileError *error);
extern HFileBytes hfile_block_stored_payload(const HFileBlock *block);
extern bool hfile_block_refuse_payload(const HFileFetcher *fetcher, const HFileBlock *block,
									   HFileCodecStatus status, HFileError *error);

/* Checks a block's type, and its size unless the expected one is 0. */
extern bool hfile_block_expect(const HFileBlockHeader *header, HFileBlockType type, uint32_t size,
							   HFileError *error);

/* All of that, into fetcher->block. */
extern bool hfile_fetch(HFileFetcher *fetcher, HFileExtent extent, HFileBlockType type,
						HFileError *error);

/* Fetches and parses the index block that has so many index levels below it. */
extern bool hfile_fetch_index(HFileFetcher *fetcher, HFileExtent extent, int levels_below,
							  HFileIndex *index, HFileError *error);

extern void hfile_block_free(HFileBlock *block);
extern void hfile_fetcher_free(HFileFetcher *fetcher);

#endif /* HFILE_FETCH_H */
