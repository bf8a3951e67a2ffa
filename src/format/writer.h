/*
 * writer.h
 *	  Writes one HFile, version 3, from cells in HBase's order.
 *
 * Full blocks pass through a queue, which any number of writers share.  Its
 * executor compresses them, and the calling thread writes them in order, so a
 * call on one writer may write to the sink of another.  The bytes of a file do
 * not depend on the executor.
 */
#ifndef HFILE_WRITER_H
#define HFILE_WRITER_H

#include "format/cell.h"
#include "format/error.h"
#include "format/settings.h"
#include "format/stats.h"
#include "format/task.h"

typedef struct HFileBlockQueue HFileBlockQueue;
typedef struct HFileWriter HFileWriter;

/* Takes the file's bytes in order.  It reports a failure by not returning. */
typedef struct HFileSink
{
	void (*write)(void *arg, HFileBytes bytes);
	void *arg;
} HFileSink;

extern HFileBlockQueue *hfile_queue_create(HFileExecutor *executor, HFileError *error);

/* No task of the queue may be running, or start later. */
extern void hfile_queue_free(HFileBlockQueue *queue);

/* Copies its arguments, and calls no callback.  created is in milliseconds since 1970. */
extern HFileWriter *hfile_writer_create(HFileBlockQueue *queue, HFileSink sink, HFileBytes family,
										const HFileSettings *settings, int64_t created,
										HFileError *error);

/*
 * Replaces HBase's defaults of 128 kB, before the first cell, so that a small
 * file can have a deep index and many chunks.  The second is a power of two,
 * at least 8.
 */
extern void hfile_writer_set_sizes(HFileWriter *writer, size_t index_block_size,
								   size_t bloom_chunk_size);

/*
 * Adds one or more cells of one row, and keeps no pointer to them.  A row may
 * take several calls.  A cell that sorts before the last one is an error.
 */
extern bool hfile_writer_append(HFileWriter *writer, HFileBytes row, const HFileCell *cells,
								int ncells, HFileError *error);

/*
 * Tells whether the file's full blocks take at least limit bytes as stored.  It
 * waits for queued blocks only when the answer could depend on them.
 */
extern bool hfile_writer_reached(HFileWriter *writer, int64_t limit, bool *reached,
								 HFileError *error);

/* Writes the rest of the file.  The rows in stats belong to the writer. */
extern bool hfile_writer_finish(HFileWriter *writer, HFileStats *stats, HFileError *error);

/* An unfinished writer may be freed only after its queue. */
extern void hfile_writer_free(HFileWriter *writer);

#endif /* HFILE_WRITER_H */
