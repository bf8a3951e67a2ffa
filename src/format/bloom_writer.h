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

/* Keys whose bits a task sets. */
typedef struct HFileBloomBatch
{
	HFileTask task; /* first, so that a task is its batch */
	bool submitted;
	HFileBuffer keys;
	HFileBuffer *bits;
	uint32_t nhashes;
} HFileBloomBatch;

typedef struct HFileBloomWriter
{
	HFileOutput *output;
	HFileBloomMeta meta;
	size_t chunk_size;
	int64_t chunk_capacity;
	HFileBloomChunk *oldest; /* of those not yet queued */
	HFileBloomChunk *newest;
	HFileBuffer pending; /* its keys that are in no batch yet, each after a varint length */
	size_t pending_limit;
	HFileBloomBatch batch;
} HFileBloomWriter;

/* chunk_size is a power of two.  Nothing is allocated before the first key. */
extern void hfile_bloom_writer_init(HFileBloomWriter *writer, HFileOutput *output,
									bool has_flat_keys, size_t chunk_size);

/* Each key must be above the one before. */
extern bool hfile_bloom_writer_add(HFileBloomWriter *writer, HFileBytes key, HFileError *error);

/* Queues the full chunks. */
extern bool hfile_bloom_writer_flush(HFileBloomWriter *writer, HFileError *error);

/* Writes the remaining chunks.  The output must have no block queued. */
extern bool hfile_bloom_writer_finish(HFileBloomWriter *writer, HFileError *error);

/* Before finish, only once no task can run. */
extern void hfile_bloom_writer_free(HFileBloomWriter *writer);

#endif /* HFILE_BLOOM_WRITER_H */
