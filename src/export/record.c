/*
 * record.c
 *	  Builds and reads sort records.
 */
#include "postgres.h"

#include "export/record.h"

/* Far below the smallest buffer of a sorter. */
#define MAX_ABSORBED_LEN 4096

void
record_builder_init(RecordBuilder *builder, const Schema *schema, const ExportOptions *options)
{
	*builder = (RecordBuilder){.schema = schema, .options = options};
	initStringInfo(&builder->bytes);
}

void
record_refuse_key(const RecordBuilder *builder, bool is_null)
{
	long long number = builder->number;

	if (is_null)
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("row key is null in input row %lld", number),
						errdetail("Every HBase row needs a key."),
						errhint("Leave such rows out, or give them a key with coalesce().")));
	if (builder->key_len == 0)
		ereport(ERROR, (errcode(ERRCODE_ZERO_LENGTH_CHARACTER_STRING),
						errmsg("row key is empty in input row %lld", number),
						errdetail("HBase cannot read a row with an empty key."),
						errhint("Leave such rows out, or give every key a prefix.")));
	ereport(ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("row key is too long in input row %lld", number),
			 errdetail("Key \"%s\" has %zu bytes, and HBase allows %d.",
					   hfile_show(record_key(builder)).text, builder->key_len, HFILE_MAX_ROW_LEN),
			 errhint("Use a hash of the value as the key, and store the value in a cell.")));
}

void
record_refuse_cell(const RecordBuilder *builder, Column column, size_t value_len)
{
	int64 limit = builder->options->max_cell_size;
	size_t len =
		builder->schema->families[column.family].name.len + column.qualifier.len + value_len;

	ereport(
		ERROR,
		(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
		 errmsg("cell is too large in input row %lld", (long long) builder->number),
		 errdetail("Cell \"%s\" takes %lld bytes with its key, and max_cell_size is %lld.",
				   schema_describe_cell(builder->schema, record_key(builder), column),
				   (long long) (limit - builder->cell_room + (int64) len), (long long) limit),
		 errhint("Raise the option \"max_cell_size\" if the HBase cluster can serve such cells.")));
}

void
record_widen_length(RecordBuilder *builder, int start)
{
	StringInfo bytes = &builder->bytes;
	int len = bytes->len - start;
	uint8 varint[RUN_MAX_HEADER];
	int extra = (int) (hfile_put_varint(varint, len) - varint) - 1;

	enlargeStringInfo(bytes, extra);
	memmove(bytes->data + start + extra, bytes->data + start, len);
	memcpy(bytes->data + start - 1, varint, extra + 1);
	bytes->len += extra;
}

void
record_mark_unordered(RecordBuilder *builder)
{
	record_step(builder, STEP_UNORDERED, 0);
}

void
record_add_time(RecordBuilder *builder, int64 timestamp, int64 ttl)
{
	/* HBase would let the sum wrap around, and expire the cell at once. */
	if (ttl > PG_INT64_MAX - timestamp)
		ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
						errmsg("time to live is out of range in input row %lld",
							   (long long) builder->number),
						errdetail("Added to the timestamp, it overflows 64 bits.")));
	if (timestamp != builder->options->timestamp)
		memcpy(record_step(builder, STEP_TIMESTAMP, sizeof(int64)), &timestamp, sizeof(int64));
	if (ttl != builder->options->ttl)
		memcpy(record_step(builder, STEP_TTL, sizeof(int64)), &ttl, sizeof(int64));
}

static inline uint8 *
put_bytes(uint8 *out, HFileBytes bytes)
{
	return hfile_put_bytes(hfile_put_varint(out, bytes.len), bytes);
}

void
record_add_cell(RecordBuilder *builder, Column column, HFileKind kind, const HFileBytes *value)
{
	StringInfo bytes = &builder->bytes;
	HFileBytes stored = kind == HFILE_PUT && value != NULL ? *value : hfile_text("");
	int needed;
	uint8 *out;

	if (kind == HFILE_PUT && value == NULL)
	{
		if (!record_marks_nulls(builder, column.family))
			return;
		kind = HFILE_DELETE_COLUMN;
		builder->null_markers++;
	}
	record_check_size(builder, column, stored.len);

	needed = STEP_MAX_LEN + (int) (column.qualifier.len + stored.len);
	if (unlikely(bytes->maxlen - bytes->len <= needed))
		enlargeStringInfo(bytes, needed);
	out = (uint8 *) bytes->data + bytes->len;
	*out++ = STEP_CELL;
	*out++ = column.family;
	*out++ = kind;
	out = put_bytes(put_bytes(out, column.qualifier), stored);
	bytes->len = (int) (out - (uint8 *) bytes->data);
}

void
record_null_family(RecordBuilder *builder, int family)
{
	if (!record_marks_nulls(builder, family))
		return;
	*record_step(builder, STEP_CLEAR, 1) = family;
	builder->null_markers++;
}

bool
record_absorb(RecordBuilder *builder, const RecordBuilder *other)
{
	StringInfo bytes = &builder->bytes;
	RecordReader ours;
	RecordReader theirs;

	record_open(&ours, record_finish(builder), builder->options);
	record_open(&theirs, record_finish(other), other->options);
	if (ours.timestamp != theirs.timestamp || ours.ttl != theirs.ttl ||
		bytes->len + other->bytes.len > MAX_ABSORBED_LEN)
		return false;

	if (!ours.unordered)
	{
		size_t len = record_finish(builder).payload_len;
		char *payload;

		record_mark_unordered(builder);
		payload = bytes->data + builder->key_len;
		memmove(payload + 1, payload, len);
		*payload = STEP_UNORDERED;
	}
	appendBinaryStringInfoNT(bytes, (const char *) theirs.next, (int) (theirs.end - theirs.next));
	return true;
}

int64
timestamp_before(int64 timestamp, HFileBytes key)
{
	if (timestamp == 0)
		ereport(ERROR,
				(errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				 errmsg("cannot replace row \"%s\" at timestamp 0", hfile_show(key).text),
				 errdetail(
					 "The old cells are deleted one millisecond before the new ones are written."),
				 errhint("Use a timestamp of at least 1.")));
	return timestamp - 1;
}

static inline HFileBytes
take_bytes(const uint8 **next)
{
	HFileBytes bytes;

	bytes.len = run_take_varint(next);
	bytes.data = *next;
	*next += bytes.len;
	return bytes;
}

/* Decodes the cell at *next, and returns its family. */
static inline int
take_cell(const RecordReader *reader, const Column *columns, const uint8 **next, HFileCell *cell)
{
	uint64 step = run_take_varint(next);
	HFileBytes empty = hfile_bytes(*next, 0);
	int family;

	cell->timestamp = reader->timestamp;
	if (likely(step >= STEP_COLUMNS))
	{
		const Column *column = &columns[(step - STEP_COLUMNS) / 2];
		bool is_put = (step - STEP_COLUMNS) % 2 == 0;

		family = column->family;
		cell->qualifier = column->qualifier;
		cell->kind = is_put ? HFILE_PUT : HFILE_DELETE_COLUMN;
		cell->value = is_put ? take_bytes(next) : empty;
	}
	else if (step == STEP_CELL)
	{
		family = *(*next)++;
		cell->kind = *(*next)++;
		cell->qualifier = take_bytes(next);
		cell->value = take_bytes(next);
	}
	else
	{
		family = *(*next)++;
		cell->kind = HFILE_DELETE_FAMILY;
		cell->qualifier = cell->value = empty;
		cell->timestamp = timestamp_before(reader->timestamp, reader->key);
	}
	cell->ttl = cell->kind == HFILE_PUT ? reader->ttl : HFILE_NO_TTL;
	return family;
}

int
record_read(RecordReader *reader, const Schema *schema, int *family, HFileCell *cells, int max)
{
	RecordReader local = *reader;
	const Column *columns = schema->columns;
	int first_family = 0;
	int ncells = 0;

	while (local.next < local.end && ncells < max)
	{
		const uint8 *next = local.next;
		int this_family = take_cell(&local, columns, &next, &cells[ncells]);

		if (ncells == 0)
			first_family = this_family;
		else if (this_family != first_family)
			break;
		local.next = next;
		ncells++;
	}
	reader->next = local.next;
	*family = first_family;
	return ncells;
}
