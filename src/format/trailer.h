/*
 * trailer.h
 *	  The end of a file: a magic, a protobuf message, zeros and the version.
 */
#ifndef HFILE_TRAILER_H
#define HFILE_TRAILER_H

#include "format/buffer.h"
#include "format/error.h"

#define HFILE_TRAILER_SIZE 4096

/* The name from HBase 1, which every later version maps to its own class. */
#define HFILE_COMPARATOR "org.apache.hadoop.hbase.KeyValue$KVComparator"

typedef struct HFileTrailer
{
	int64_t file_info_offset;
	int64_t root_offset;
	int64_t index_bytes; /* before compression, as is the next */
	int64_t total_bytes;
	int64_t root_count;
	int64_t meta_count;
	int64_t cells;
	int64_t index_levels;
	int64_t first_data_offset; /* -1 without cells, as is the next */
	int64_t last_data_offset;
	HFileBytes comparator;
	int64_t codec;
} HFileTrailer;

/* Replaces the buffer's contents with HFILE_TRAILER_SIZE bytes. */
extern bool hfile_trailer_encode(const HFileTrailer *trailer, HFileBuffer *out);

/*
 * Reads the trailer from a file's last HFILE_TRAILER_SIZE bytes, or all of a
 * shorter file.  They start at the offset, and must outlive the trailer.
 */
extern bool hfile_trailer_parse(HFileTrailer *trailer, HFileBytes tail, int64_t offset,
								HFileError *error);

#endif /* HFILE_TRAILER_H */
