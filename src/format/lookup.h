/*
 * lookup.h
 *	  Finds a row's data block through the bloom filter and the index, whose
 *	  blocks it keeps in a cache of bounded size.
 */
#ifndef HFILE_LOOKUP_H
#define HFILE_LOOKUP_H

#include "format/metadata.h"

#define HFILE_CACHE_BUCKETS 128

typedef struct HFileCached HFileCached;

/* It starts zeroed but for the first two fields. */
typedef struct HFileLookup
{
	HFileFetcher *fetcher;
	const HFileMetadata *metadata;
	size_t cached_bytes;
	size_t victim; /* the next bucket to be emptied */
	HFileCached *buckets[HFILE_CACHE_BUCKETS];
} HFileLookup;

/* Whether HBase would look for the row in this file at all. */
extern bool hfile_lookup_may_hold(HFileLookup *lookup, HFileBytes row, bool *may_hold,
								  HFileError *error);

/* The data block at which to start looking for the row.  The file must have one. */
extern bool hfile_lookup_block(HFileLookup *lookup, HFileBytes row, HFileExtent *extent,
							   HFileError *error);

extern void hfile_lookup_free(HFileLookup *lookup);

#endif /* HFILE_LOOKUP_H */
