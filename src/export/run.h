/*
 * run.h
 *	  The sorter's records, as they lie in memory and in temporary files.
 *
 * A record is two varints, the lengths of key and payload, and then those
 * bytes.  A run is a sequence of records in key order.
 */
#ifndef EXPORT_RUN_H
#define EXPORT_RUN_H

#include "format/wire.h"

#define RUN_MAX_HEADER 10

/* Readable bytes after any buffer of records, so that a short key loads as one word. */
#define RUN_PADDING 16

/* The payload follows the key in memory.  This is small enough to pass in registers. */
typedef struct SortRecord
{
	const uint8 *data;
	uint32 key_len;
	uint32 payload_len;
} SortRecord;

typedef struct Run
{
	uint8 *data;  /* or NULL, for a run in the temporary file */
	int64 offset; /* in that file */
	int64 len;
	int64 chunks_len; /* its first bytes are compressed, as spill.h describes */
	int64 compressed; /* in memory: those replace so many, and leave a gap */
	size_t shared;	  /* all its keys start with the same bytes, at least this many */
} Run;

static inline HFileBytes
sort_record_key(SortRecord record)
{
	return hfile_bytes(record.data, record.key_len);
}

static inline HFileBytes
sort_record_payload(SortRecord record)
{
	return hfile_bytes(record.data + record.key_len, record.payload_len);
}

static inline size_t
sort_record_len(SortRecord record)
{
	return (size_t) record.key_len + record.payload_len;
}

/* Returns where the key goes. */
static inline uint8 *
run_put_header(uint8 *out, SortRecord record)
{
	return hfile_put_varint(hfile_put_varint(out, record.key_len), record.payload_len);
}

/* We wrote these bytes ourselves, so this checks no bounds. */
static inline size_t
run_take_varint(const uint8 **in)
{
	size_t value = *(*in)++;

	/* Subtracting one clears the bit that said that this byte would follow. */
	for (int shift = 7; unlikely((*in)[-1] >= 0x80); shift += 7)
		value += ((size_t) * (*in)++ - 1) << shift;
	return value;
}

static inline SortRecord
run_get_record(const uint8 *in)
{
	SortRecord record;

	record.key_len = run_take_varint(&in);
	record.payload_len = run_take_varint(&in);
	record.data = in;
	return record;
}

/* The first eight bytes as a number that orders as they do, with zeros past the end. */
static inline uint64
run_key_word(const uint8 *data, size_t len)
{
	uint64 word = hfile_load_u64(data);

	return len >= sizeof(word) ? word : word & ~(PG_UINT64_MAX >> (8 * len));
}

#endif /* EXPORT_RUN_H */
