/*
 * bloom_writer.c
 *	  Builds a bloom filter chunk by chunk, with HBase's default sizes.
 */
#include "format/bloom_writer.h"

#include <math.h>
#include <stdlib.h>

#define ERROR_RATE 0.01

/*
 * Bits are set for many keys at a time.  Otherwise each would miss the cache
 * when many families take turns, and a small file would clear a whole chunk.
 */
#define MAX_PENDING_KEYS 4096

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
	if (writer->pending == NULL)
		writer->pending = malloc(MAX_PENDING_KEYS * sizeof(HFileBloomHash));
	if (writer->pending == NULL || !hfile_buffer_set(&chunk->first_key, first_key))
		return hfile_no_memory(error);
	return true;
}

/* Sets the bits of the pending keys in the newest chunk, which gets this size if it has none. */
static bool
set_pending_bits(HFileBloomWriter *writer, size_t size, HFileError *error)
{
	HFileBuffer *bits = &writer->newest->bits;
	const uint32_t nhashes = writer->meta.nhashes;
	const size_t npending = writer->npending;
	uint8_t *data;
	uint32_t mask;

	if (bits->len == 0)
	{
		if (!hfile_buffer_reserve(bits, size))
			return hfile_no_memory(error);
		memset(bits->data, 0, size);
		bits->len = size;
	}
	data = bits->data;
	mask = (uint32_t) bits->len * 8 - 1;
	for (size_t key = 0; key < npending; key++)
	{
		HFileBloomHash hash = writer->pending[key];

		for (uint32_t i = 0; i < nhashes; i++)
		{
			uint32_t bit = hfile_bloom_next_bit(&hash) & mask;

			data[bit / 8] |= (uint8_t) (1 << bit % 8);
		}
	}
	writer->npending = 0;
	return true;
}

bool
hfile_bloom_writer_add(HFileBloomWriter *writer, HFileBytes key, HFileError *error)
{
	if (hfile_unlikely(writer->newest == NULL || writer->newest->keys == writer->chunk_capacity) &&
		!open_chunk(writer, key, error))
		return false;
	writer->pending[writer->npending++] = hfile_bloom_hash(key);
	writer->meta.keys++;
	if (++writer->newest->keys == writer->chunk_capacity || writer->npending == MAX_PENDING_KEYS)
		return set_pending_bits(writer, writer->chunk_size, error);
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
static bool
close_oldest(HFileBloomWriter *writer, HFileError *error)
{
	HFileBloomChunk *chunk = writer->oldest;
	int64_t capacity = writer->chunk_capacity;
	size_t size = writer->chunk_size;

	for (; size % 2 == 0 && capacity > 2 * chunk->keys; capacity /= 2)
		size /= 2;
	while (chunk->bits.len > size)
		fold(&chunk->bits);
	writer->meta.total_bytes += (int64_t) size;
	writer->meta.capacity += capacity;
	return chunk != writer->newest || set_pending_bits(writer, size, error);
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
		HFileBloomChunk *chunk = writer->oldest;

		if (!close_oldest(writer, error) ||
			!hfile_output_queue(output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits, &chunk->first_key,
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
		HFileBloomChunk *chunk = writer->oldest;
		HFileExtent extent;

		if (!close_oldest(writer, error) ||
			!hfile_output_write(output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits, &extent, error) ||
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
	free(writer->pending);
}
