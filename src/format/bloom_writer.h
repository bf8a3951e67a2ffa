/*
 * bloom_writer.h
 *	  Builds a bloom filter chunk by chunk, with HBase's default sizes.
 */
#ifndef HFILE_BLOOM_WRITER_H
#define HFILE_BLOOM_WRITER_H

#include "format/bloom.h"
#include "format/queue.h"

typedef struct HFileBloomChunk
{
	HFileBuffer bits;
	HFileBuffer first_key;
	int64_t keys;
	struct HFileBloomChunk *next;
} HFileBloomChunk;

typedef struct HFileBloomWriter
{
	HFileBloomMeta meta;
	size_t chunk_size;
	int64_t chunk_capacity;
	HFileBloomChunk *oldest; /* of those not yet queued */
	HFileBloomChunk *newest;
	HFileBloomHash *pending; /* its keys whose bits are not yet set */
	size_t npending;
} HFileBloomWriter;

/* chunk_size is a power of two.  Nothing is allocated before the first key. */
extern void hfile_bloom_writer_init(HFileBloomWriter *writer, bool has_flat_keys,
									size_t chunk_size);

/* Each key must be above the one before. */
extern bool hfile_bloom_writer_add(HFileBloomWriter *writer, HFileBytes key, HFileError *error);

/* Queues the full chunks. */
extern bool hfile_bloom_writer_flush(HFileBloomWriter *writer, HFileOutput *output,
									 HFileError *error);

/* Writes the remaining chunks.  The output must have no block queued. */
extern bool hfile_bloom_writer_finish(HFileBloomWriter *writer, HFileOutput *output,
									  HFileError *error);

extern void hfile_bloom_writer_free(HFileBloomWriter *writer);

#endif /* HFILE_BLOOM_WRITER_H */
