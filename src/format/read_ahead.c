/*
 * read_ahead.c
 *	  Steps through a file's blocks, while an executor decompresses the next few.
 */
#include "format/read_ahead.h"

#include <stdlib.h>

/* A get, or a scan under a small LIMIT, ends before it has passed this many blocks. */
#define MIN_STREAK 4

#define MAX_QUEUED_BYTES ((size_t) 4 << 20)

/* Smaller blocks cost less to decompress than to hand over. */
#define MIN_TASK_BYTES 1024

static void
unpack_slot(HFileTask *task, int worker)
{
	HFileAheadSlot *slot = (HFileAheadSlot *) task;
	HFileReadAhead *ahead = slot->owner;

	slot->ok =
		hfile_block_unpack(ahead->fetcher, &ahead->contexts[worker], &slot->block, &slot->error);
}

/* Without memory for the workers' contexts, the calling thread does all the work. */
static bool
has_helpers(HFileReadAhead *ahead)
{
	const HFileExecutor *executor = ahead->fetcher->options.executor;

	if (executor == NULL || executor->nworkers < 2 || ahead->streak < MIN_STREAK ||
		ahead->fetcher->settings.compression == HFILE_COMPRESSION_NONE)
		return false;
	if (ahead->contexts == NULL)
		ahead->contexts = calloc((size_t) executor->nworkers, sizeof(HFileCodecContexts));
	if (ahead->contexts == NULL)
		return false;
	ahead->ncontexts = executor->nworkers;
	return true;
}

/* Reads the header of the next wanted block, or fails to.  False at the end. */
static bool
find_block(HFileReadAhead *ahead, HFileAheadSlot *slot)
{
	const HFileBlockHeader *header = &slot->block.header;

	while (ahead->next_offset <= ahead->last_offset)
	{
		slot->has_header =
			hfile_fetch_header(ahead->fetcher, ahead->next_offset, &slot->block, &slot->error);
		if (!slot->has_header)
		{
			ahead->next_offset = INT64_MAX;
			ahead->last_offset = -1;
			return true;
		}
		ahead->next_offset += header->extent.size;
		if (!ahead->data_only || hfile_block_is_data(header->type))
			return true;
	}
	return false;
}

static size_t
slot_bytes(const HFileAheadSlot *slot)
{
	return slot->has_header ? slot->block.header.payload_size : 0;
}

static bool
queue_block(HFileReadAhead *ahead, bool helped)
{
	HFileFetcher *fetcher = ahead->fetcher;
	HFileAheadSlot *slot = &ahead->slots[(ahead->oldest + ahead->nqueued) % HFILE_READ_AHEAD_SLOTS];

	if (!find_block(ahead, slot))
		return false;
	slot->ok = slot->has_header && hfile_fetch_stored(fetcher, &slot->block, &slot->error);
	slot->submitted = slot->ok && helped && slot_bytes(slot) >= MIN_TASK_BYTES;
	ahead->nqueued++;
	ahead->queued_bytes += slot_bytes(slot);
	if (slot->submitted)
	{
		slot->owner = ahead;
		slot->task.run = unpack_slot;
		fetcher->options.executor->submit(fetcher->options.executor, &slot->task);
	}
	else if (slot->ok)
		slot->ok = hfile_block_unpack(fetcher, &fetcher->contexts, &slot->block, &slot->error);
	return true;
}

static void
await_slot(HFileReadAhead *ahead, HFileAheadSlot *slot)
{
	HFileExecutor *executor = ahead->fetcher->options.executor;

	if (slot->submitted)
		hfile_task_await(executor, &slot->task);
	slot->submitted = false;
}

void
hfile_read_ahead_settle(HFileReadAhead *ahead)
{
	for (int i = 0; i < ahead->nqueued; i++)
		await_slot(ahead, &ahead->slots[(ahead->oldest + i) % HFILE_READ_AHEAD_SLOTS]);
}

void
hfile_read_ahead_start(HFileReadAhead *ahead, int64_t first_offset, int64_t last_offset)
{
	hfile_read_ahead_settle(ahead);
	ahead->next_offset = first_offset;
	ahead->last_offset = last_offset;
	ahead->streak = 0;
	ahead->queued_bytes = 0;
	ahead->nqueued = 0;
}

HFileAheadSlot *
hfile_read_ahead_next(HFileReadAhead *ahead)
{
	HFileAheadSlot *slot =
		&ahead->slots[(ahead->oldest + HFILE_READ_AHEAD_SLOTS - 1) % HFILE_READ_AHEAD_SLOTS];
	bool helped = has_helpers(ahead);

	/* The caller is done with the slot before the oldest, so a huge block need not stay. */
	if (slot->block.payload.capacity > MAX_QUEUED_BYTES / 4)
		hfile_block_free(&slot->block);
	if (ahead->nqueued == 0)
		ahead->oldest = 0;
	while (ahead->nqueued < (helped ? HFILE_READ_AHEAD_SLOTS : 1) &&
		   ahead->queued_bytes < MAX_QUEUED_BYTES)
		if (!queue_block(ahead, helped))
			break;
	if (ahead->nqueued == 0)
		return NULL;

	slot = &ahead->slots[ahead->oldest];
	await_slot(ahead, slot);
	ahead->queued_bytes -= slot_bytes(slot);
	ahead->oldest = (ahead->oldest + 1) % HFILE_READ_AHEAD_SLOTS;
	ahead->nqueued--;
	ahead->streak++;
	return slot;
}

void
hfile_read_ahead_free(HFileReadAhead *ahead)
{
	for (int i = 0; i < HFILE_READ_AHEAD_SLOTS; i++)
		hfile_block_free(&ahead->slots[i].block);
	for (int i = 0; i < ahead->ncontexts; i++)
		hfile_codec_contexts_free(&ahead->contexts[i]);
	free(ahead->contexts);
}
