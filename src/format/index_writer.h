/*
 * index_writer.h
 *	  Builds the index of data blocks upward, as HBase does.
 *
 * Leaves are written among the data blocks as they fill, so only one entry for
 * each leaf stays in memory.  The levels above them are built at the end.
 */
#ifndef HFILE_INDEX_WRITER_H
#define HFILE_INDEX_WRITER_H

#include "format/index.h"
#include "format/queue.h"

/* It starts zeroed but for the first two fields. */
typedef struct HFileIndexWriter
{
	HFileOutput *output;
	size_t block_size;
	int levels; /* known once the root is written */
	HFileIndex leaf;
	HFileIndex top;
	HFileIndex parent;		 /* the level being built above top */
	HFileBuffer leaf_counts; /* a u32 for each leaf written */
	HFileBuffer payload;
} HFileIndexWriter;

/* An HFileWritten for every data block but the last. */
extern bool hfile_index_writer_add(void *arg, HFileExtent extent, HFileBytes key,
								   HFileError *error);

extern bool hfile_index_writer_add_last(HFileIndexWriter *writer, HFileExtent extent,
										HFileBytes key, HFileError *error);

/* Writes the intermediate levels and the root, whose entries stay in top. */
extern bool hfile_index_writer_finish(HFileIndexWriter *writer, HFileExtent *root,
									  HFileError *error);

extern void hfile_index_writer_free(HFileIndexWriter *writer);

#endif /* HFILE_INDEX_WRITER_H */
