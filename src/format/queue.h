/*
 * queue.h
 *	  Compresses blocks through an executor, and writes them in their order.
 */
#ifndef HFILE_QUEUE_H
#define HFILE_QUEUE_H

#include "format/block.h"
#include "format/writer.h"

/* One file, as a series of blocks. */
typedef struct HFileOutput
{
	HFileBlockQueue *queue;
	HFileSink sink;
	HFileSettings settings;
	int64_t size;		  /* written so far */
	int64_t queued_bound; /* the most that queued blocks and their keys will add; 0 if none */
	int64_t last_offsets[HFILE_BLOCK_TYPES];
	int64_t payload_sizes[HFILE_BLOCK_TYPES]; /* summed, before compression */
	int64_t counts[HFILE_BLOCK_TYPES];

	/* What the codec has learned from the file's data blocks. */
	int64_t data_blocks;
	void *models[2];   /* queued blocks may still use the one before */
	const void *model; /* the current one, or NULL */
} HFileOutput;

/* Learns where a queued block was written.  It may call hfile_output_write. */
typedef bool (*HFileWritten)(void *arg, HFileExtent extent, HFileBytes key, HFileError *error);

extern HFileExecutor *hfile_queue_executor(const HFileBlockQueue *queue);
extern int hfile_queue_open_files(const HFileBlockQueue *queue);

extern void hfile_output_init(HFileOutput *output, HFileBlockQueue *queue, HFileSink sink,
							  const HFileSettings *settings);

/* Writes the bytes that end the file. */
extern void hfile_output_close(HFileOutput *output, HFileBytes trailer);

extern void hfile_output_free(HFileOutput *output);

/* Queues a block with its index key.  Both buffers are swapped for empty ones. */
extern bool hfile_output_queue(HFileOutput *output, HFileBlockType type, HFileBuffer *payload,
							   HFileBuffer *key, HFileWritten written, void *arg,
							   HFileError *error);

/* Writes a block at once, ahead of any that are queued. */
extern bool hfile_output_write(HFileOutput *output, HFileBlockType type, const HFileBuffer *payload,
							   HFileExtent *extent, HFileError *error);

/* Writes the oldest queued block, of whichever file.  There must be one. */
extern bool hfile_queue_retire(HFileBlockQueue *queue, HFileError *error);

/* Writes blocks until none of this file's is queued. */
extern bool hfile_output_drain(HFileOutput *output, HFileError *error);

/* The most that a payload of this size can add to a file. */
extern int64_t hfile_output_bound(size_t payload_size);

#endif /* HFILE_QUEUE_H */
