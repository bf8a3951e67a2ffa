/*
 * bloom_writer.c
 *	  Builds a bloom filter chunk by chunk, with HBase's default sizes.
 */
#include "format/bloom_writer.h"

#include <math.h>
#include <stdlib.h>

#define ERROR_RATE 0.01

void
hfile_bloom_writer_init(HFileBloomWriter *writer, bool has_flat_keys, size_t chunk_size)
{
	/* A ROWCOL lookup tries two keys, so each gets a smaller share of the rate. */
	double rate = has_flat_keys ? 1 - sqrt(1 - ERROR_RATE) : ERROR_RATE;
	double bits = 8.0 * (double) chunk_size;
	double ideal_keys = floor(bits * log(2) * log(2) / -log(rate));
	double nhashes = ceil(log(2) * floor(bits / ideal_keys));

	*writer = (HFileBloomWriter){
		.meta = {.nhashes = (uint32_t) nhashes,
				 .hash_type = HFILE_MURMUR_HASH_TYPE,
				 .has_flat_keys = has_flat_keys},
		.chunk_size = chunk_size,
		.chunk_capacity = (int64_t) (-bits / nhashes * log(1 - exp(log(rate) / nhashes))),
	};
}

static bool
open_chunk(HFileBloomWriter *writer, HFileBytes first_key, HFileError *error)
{
	HFileBloomChunk *chunk = calloc(1, sizeof(HFileBloomChunk));

	if (chunk == NULL)
		return hfile_no_memory(error);
	*(writer->newest != NULL ? &writer->newest->next : &writer->oldest) = chunk;
	writer->newest = chunk;
	if (!hfile_buffer_reserve(&chunk->bits, writer->chunk_size) ||
		!hfile_buffer_set(&chunk->first_key, first_key))
		return hfile_no_memory(error);
	memset(chunk->bits.data, 0, writer->chunk_size);
	chunk->bits.len = writer->chunk_size;
	return true;
}

bool
hfile_bloom_writer_add(HFileBloomWriter *writer, HFileBytes key, HFileError *error)
{
	HFileBloomHash hash = hfile_bloom_hash(key);
	uint32_t mask = (uint32_t) writer->chunk_size * 8 - 1;
	uint64_t *words;

	if (hfile_unlikely(writer->newest == NULL || writer->newest->keys == writer->chunk_capacity) &&
		!open_chunk(writer, key, error))
		return false;
	writer->newest->keys++;
	writer->meta.keys++;
	words = (uint64_t *) writer->newest->bits.data;
	for (uint32_t i = writer->meta.nhashes; i > 0; i--)
	{
		uint32_t bit = hfile_bloom_next_bit(&hash) & mask;

		words[bit / 64] |= HFILE_LITTLE_ENDIAN(64, UINT64_C(1) << bit % 64);
	}
	return true;
}

/* ORs the upper half of the bits into the lower, by words while they are that long. */
static void
fold(HFileBuffer *bits)
{
	size_t half = bits->len / 2;
	uint8_t *low = bits->data;
	size_t at = 0;

	for (; at + 8 <= half; at += 8)
		hfile_put_u64(low + at, hfile_load_u64(low + at) | hfile_load_u64(low + half + at));
	for (; at < half; at++)
		low[at] |= low[half + at];
	bits->len = half;
}

/* Shrinks the oldest chunk to suit its keys, and counts it. */
static HFileBloomChunk *
close_oldest(HFileBloomWriter *writer)
{
	HFileBloomChunk *chunk = writer->oldest;
	int64_t capacity = writer->chunk_capacity;

	for (; chunk->bits.len % 2 == 0 && capacity > 2 * chunk->keys; capacity /= 2)
		fold(&chunk->bits);
	writer->meta.total_bytes += (int64_t) chunk->bits.len;
	writer->meta.capacity += capacity;
	return chunk;
}

static void
drop_oldest(HFileBloomWriter *writer)
{
	HFileBloomChunk *chunk = writer->oldest;

	writer->oldest = chunk->next;
	if (writer->oldest == NULL)
		writer->newest = NULL;
	hfile_buffer_free(&chunk->bits);
	hfile_buffer_free(&chunk->first_key);
	free(chunk);
}

static bool
chunk_written(void *arg, HFileExtent extent, HFileBytes key, HFileError *error)
{
	HFileBloomWriter *writer = arg;

	return hfile_index_add(&writer->meta.chunks, extent, key, error);
}

bool
hfile_bloom_writer_flush(HFileBloomWriter *writer, HFileOutput *output, HFileError *error)
{
	while (writer->oldest != NULL && writer->oldest->keys == writer->chunk_capacity)
	{
		HFileBloomChunk *chunk = close_oldest(writer);

		if (!hfile_output_queue(output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits, &chunk->first_key,
								chunk_written, writer, error))
			return false;
		drop_oldest(writer);
	}
	return true;
}

bool
hfile_bloom_writer_finish(HFileBloomWriter *writer, HFileOutput *output, HFileError *error)
{
	while (writer->oldest != NULL)
	{
		HFileBloomChunk *chunk = close_oldest(writer);
		HFileExtent extent;

		if (!hfile_output_write(output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits, &extent, error) ||
			!chunk_written(writer, extent, hfile_buffer_bytes(&chunk->first_key), error))
			return false;
		drop_oldest(writer);
	}
	return true;
}

void
hfile_bloom_writer_free(HFileBloomWriter *writer)
{
	while (writer->oldest != NULL)
		drop_oldest(writer);
	hfile_index_free(&writer->meta.chunks);
}
