/*
 * record.h
 *	  One input row as the sorter holds it: a row key and a run of cells.
 *
 * The payload is a list of steps, each starting with a varint.  A record has one
 * timestamp and one TTL, given before its cells if they are not the export's.
 *
 *	  STEP_UNORDERED					the cells may be in any order, and may clash
 *	  STEP_TIMESTAMP, int64
 *	  STEP_TTL, int64
 *	  STEP_CLEAR, family				a family delete, one millisecond earlier
 *	  STEP_CELL, family, kind, qualifier, value
 *	  STEP_COLUMNS + 2n, value			a put in column n of the schema
 *	  STEP_COLUMNS + 2n + 1				a delete of that column
 *
 * Family and kind take a byte each.  Qualifiers and values follow their length.
 * Without STEP_UNORDERED each family's cells are together and in HBase's order.
 *
 * A column whose encoder has the shape VALUE_WORD or VALUE_UUID holds the datum,
 * which is printed only when the record is read.  That is usually less to sort and
 * to spill, and moves work from the scan, which only the backend can do, to a time
 * when all threads are of use.
 */
#ifndef EXPORT_RECORD_H
#define EXPORT_RECORD_H

#include "lib/stringinfo.h"

#include "export/run.h"
#include "export/schema.h"

enum
{
	STEP_UNORDERED,
	STEP_TIMESTAMP,
	STEP_TTL,
	STEP_CLEAR,
	STEP_CELL,
	STEP_COLUMNS
};

/*
 * To build a record: record_begin(), append the key to bytes, record_end_key(),
 * then the steps.
 */
typedef struct RecordBuilder
{
	StringInfoData bytes;
	size_t key_len;
	int64 number; /* of the input row, from 1 */
	int64 null_markers;
	const Schema *schema;
	const ExportOptions *options;
	int64 cell_room; /* what max_cell_size leaves for family, qualifier and value */
} RecordBuilder;

extern void record_builder_init(RecordBuilder *builder, const Schema *schema,
								const ExportOptions *options);

/* The parts of the functions below that rarely run. */
extern void record_refuse_key(const RecordBuilder *builder, bool is_null);
extern void record_add_time(RecordBuilder *builder, int64 timestamp, int64 ttl);

static inline HFileBytes
record_key(const RecordBuilder *builder)
{
	return hfile_bytes(builder->bytes.data, builder->key_len);
}

static inline void
record_begin(RecordBuilder *builder)
{
	builder->bytes.len = 0;
	builder->number++;
}

static inline void
record_end_key(RecordBuilder *builder)
{
	/* Two lengths, then those of row and family, the timestamp and the type. */
	const int64 cell_overhead = 4 + 4 + 2 + 1 + 8 + 1;

	builder->key_len = builder->bytes.len;
	if (unlikely(builder->key_len == 0 || builder->key_len > HFILE_MAX_ROW_LEN))
		record_refuse_key(builder, false);
	builder->cell_room = builder->options->max_cell_size - cell_overhead - builder->bytes.len;
}

/* These come before any cell, in this order. */
extern void record_mark_unordered(RecordBuilder *builder);

static inline void
record_set_time(RecordBuilder *builder, int64 timestamp, int64 ttl)
{
	if (timestamp != builder->options->timestamp || ttl != HFILE_NO_TTL)
		record_add_time(builder, timestamp, ttl);
}

/* The cells of all the schema's columns.  *attribute tells which one an error is about. */
extern void record_add_columns(RecordBuilder *builder, const Datum *values, const bool *nulls,
							   int *attribute);

/* A cell outside the schema's columns.  A put of NULL is what the options make of it. */
extern void record_add_cell(RecordBuilder *builder, Column column, HFileKind kind,
							const HFileBytes *value);

/* A NULL in place of all the cells of a family. */
extern void record_null_family(RecordBuilder *builder, int family);

static inline SortRecord
record_finish(const RecordBuilder *builder)
{
	return (SortRecord){(const uint8 *) builder->bytes.data, builder->key_len,
						builder->bytes.len - builder->key_len};
}

/* Hands the record to another builder, and takes that one's buffer in exchange. */
static inline void
record_move(RecordBuilder *to, RecordBuilder *from)
{
	StringInfo a = &to->bytes;
	StringInfo b = &from->bytes;
	char *data = a->data;
	int maxlen = a->maxlen;

	a->data = b->data;
	a->len = b->len;
	a->maxlen = b->maxlen;
	b->data = data;
	b->maxlen = maxlen;
	to->key_len = from->key_len;
}

/* Adds the cells of a record with the same key, if their times agree and both are small. */
extern bool record_absorb(RecordBuilder *builder, const RecordBuilder *other);

/* The timestamp of a marker that clears the way for cells with this one. */
extern int64 timestamp_before(int64 timestamp, HFileBytes key);

typedef struct RecordReader
{
	HFileBytes key;
	const uint8 *next;
	const uint8 *end;
	bool unordered;
	int64 timestamp;
	int64 ttl;
} RecordReader;

/* Reads up to the first cell. */
static inline void
record_open(RecordReader *reader, SortRecord record, const ExportOptions *options)
{
	HFileBytes payload = sort_record_payload(record);

	*reader = (RecordReader){.key = sort_record_key(record),
							 .next = payload.data,
							 .end = payload.data + payload.len,
							 .timestamp = options->timestamp,
							 .ttl = options->ttl};
	while (reader->next < reader->end && *reader->next < STEP_CLEAR)
	{
		uint8 step = *reader->next++;

		if (step == STEP_UNORDERED)
			reader->unordered = true;
		else
		{
			memcpy(step == STEP_TTL ? &reader->ttl : &reader->timestamp, reader->next,
				   sizeof(int64));
			reader->next += sizeof(int64);
		}
	}
}

typedef struct PrintedValue
{
	char text[VALUE_PRINT_ROOM];
} PrintedValue;

/*
 * Decodes the next cells that share a family, at most max of them, and returns
 * how many: 0 at the end.  They point into the record, or each to its place in
 * printed.  A datum is loaded as a whole word, for which a copy of a record needs
 * RUN_PADDING.  A builder has stored that word whole.
 */
extern int record_read(RecordReader *reader, const Schema *schema, int *family, HFileCell *cells,
					   PrintedValue *printed, int max);

#endif /* EXPORT_RECORD_H */
