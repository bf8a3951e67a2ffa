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
#define SMALL_BATCH_SIZE ((size_t) 64 << 10)

/*
 * With few files open there is memory for batches that last several blocks.  A
 * helper can then finish one before the next is ready.
 */
#define LARGE_BATCH_SIZE ((size_t) 192 << 10)
#define MAX_HELPED_FILES 8

/* A hash is one long chain of products, and those of several keys can overlap. */
#define HASHED_AT_ONCE 64

void
hfile_bloom_writer_init(HFileBloomWriter *writer, HFileOutput *output, bool has_flat_keys,
						size_t chunk_size)
{
	/* A ROWCOL lookup tries two keys, so each gets a smaller share of the rate. */
	double rate = has_flat_keys ? 1 - sqrt(1 - ERROR_RATE) : ERROR_RATE;
	double bits = 8.0 * (double) chunk_size;
	double ideal_keys = floor(bits * log(2) * log(2) / -log(rate));
	double nhashes = ceil(log(2) * floor(bits / ideal_keys));

	*writer = (HFileBloomWriter){
		.output = output,
		.pending_limit = SMALL_BATCH_SIZE,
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
	return hfile_buffer_set(&chunk->first_key, first_key) || hfile_no_memory(error);
}

static void
set_bits(HFileTask *task, int worker)
{
	const HFileBloomBatch *batch = (HFileBloomBatch *) task;
	const uint32_t nhashes = batch->nhashes;
	const uint32_t mask = (uint32_t) batch->bits->len * 8 - 1;
	uint8_t *data = batch->bits->data;
	HFileInput keys = hfile_input(hfile_buffer_bytes(&batch->keys));

	/* A batch touches nearly every line of the chunk, and in order they come far sooner. */
	for (size_t at = 0; at < batch->bits->len; at += HFILE_CACHE_LINE)
		__builtin_prefetch(data + at, 1);

	while (hfile_input_left(&keys) > 0)
	{
		HFileBloomHash hashes[HASHED_AT_ONCE];
		int count = 0;

		while (count < HASHED_AT_ONCE && hfile_input_left(&keys) > 0)
			hashes[count++] = hfile_bloom_hash(hfile_take_bytes(&keys, hfile_take_varint(&keys)));
		for (int key = 0; key < count; key++)
		{
			HFileBloomHash hash = hashes[key];

			for (uint32_t i = 0; i < nhashes; i++)
			{
				uint32_t bit = hfile_bloom_next_bit(&hash) & mask;

				data[bit / 8] |= (uint8_t) (1 << bit % 8);
			}
		}
	}
}

static void
await_batch(HFileBloomWriter *writer)
{
	if (writer->batch.submitted)
		hfile_task_await(hfile_queue_executor(writer->output->queue), &writer->batch.task);
	writer->batch.submitted = false;
}

/* Makes the pending keys a batch for the newest chunk, which gets this size if it has none. */
static bool
start_batch(HFileBloomWriter *writer, size_t size, bool may_queue, HFileError *error)
{
	HFileExecutor *executor = hfile_queue_executor(writer->output->queue);
	HFileBloomBatch *batch = &writer->batch;
	HFileBuffer *bits = &writer->newest->bits;

	await_batch(writer);
	if (bits->len == 0)
	{
		if (!hfile_buffer_reserve(bits, size))
			return hfile_no_memory(error);
		memset(bits->data, 0, size);
		bits->len = size;
	}
	batch->task.run = set_bits;
	batch->bits = bits;
	batch->nhashes = writer->meta.nhashes;
	batch->submitted = may_queue && executor->nworkers > 1 &&
					   hfile_queue_open_files(writer->output->queue) <= MAX_HELPED_FILES;
	hfile_buffer_swap(&batch->keys, &writer->pending);
	if (batch->submitted)
	{
		executor->submit(executor, &batch->task);
		hfile_buffer_claim(&writer->pending, batch->keys.len);
	}
	else
	{
		set_bits(&batch->task, 0);
		hfile_buffer_swap(&batch->keys, &writer->pending);
	}
	writer->pending.len = 0;
	writer->pending_limit = batch->submitted ? LARGE_BATCH_SIZE : SMALL_BATCH_SIZE;
	return true;
}

bool
hfile_bloom_writer_add(HFileBloomWriter *writer, HFileBytes key, HFileError *error)
{
	HFileBuffer *pending = &writer->pending;
	uint8_t *out;

	if (hfile_unlikely(writer->newest == NULL || writer->newest->keys == writer->chunk_capacity) &&
		!open_chunk(writer, key, error))
		return false;
	if (!hfile_buffer_reserve(pending, HFILE_MAX_VARINT_LEN + key.len))
		return hfile_no_memory(error);
	out = hfile_put_varint(pending->data + pending->len, key.len);
	pending->len = (size_t) (hfile_put_bytes(out, key) - pending->data);

	writer->meta.keys++;
	if (++writer->newest->keys == writer->chunk_capacity)
		return start_batch(writer, writer->chunk_size, false, error);
	return pending->len < writer->pending_limit ||
		   start_batch(writer, writer->chunk_size, true, error);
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

	await_batch(writer);
	for (; size % 2 == 0 && capacity > 2 * chunk->keys; capacity /= 2)
		size /= 2;
	while (chunk->bits.len > size)
		fold(&chunk->bits);
	writer->meta.total_bytes += (int64_t) size;
	writer->meta.capacity += capacity;
	return chunk != writer->newest || start_batch(writer, size, false, error);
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
hfile_bloom_writer_flush(HFileBloomWriter *writer, HFileError *error)
{
	while (writer->oldest != NULL && writer->oldest->keys == writer->chunk_capacity)
	{
		HFileBloomChunk *chunk = writer->oldest;

		if (!close_oldest(writer, error) ||
			!hfile_output_queue(writer->output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits,
								&chunk->first_key, chunk_written, writer, error))
			return false;
		drop_oldest(writer);
	}
	return true;
}

bool
hfile_bloom_writer_finish(HFileBloomWriter *writer, HFileError *error)
{
	while (writer->oldest != NULL)
	{
		HFileBloomChunk *chunk = writer->oldest;
		HFileExtent extent;

		if (!close_oldest(writer, error) ||
			!hfile_output_write(writer->output, HFILE_BLOCK_BLOOM_CHUNK, &chunk->bits, &extent,
								error) ||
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
	hfile_buffer_free(&writer->pending);
	hfile_buffer_free(&writer->batch.keys);
}
