/*
 * record.c
 *	  Builds sort records.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/uuid.h"

#include "export/record.h"

/* Far below the smallest buffer of a sorter. */
#define MAX_ABSORBED_LEN 4096

/* Room for a step up to the start of its first qualifier or value. */
#define STEP_MAX_LEN 16

/* The length of such a value takes one byte. */
#define MAX_SHORT_VALUE 127

/* Of a family and a qualifier from a column's name, which may have grown in UTF-8. */
#define MAX_COLUMN_NAME_LEN (HFILE_MAX_FAMILY_LEN + NAMEDATALEN * MAX_CONVERSION_GROWTH)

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

static pg_noinline void
refuse_cell(const RecordBuilder *builder, Column column, size_t value_len)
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

static inline void
check_size(const RecordBuilder *builder, Column column, size_t value_len)
{
	size_t family_len = builder->schema->families[column.family].name.len;

	if (unlikely((int64) (family_len + column.qualifier.len + value_len) > builder->cell_room))
		refuse_cell(builder, column, value_len);
}

/* Whether a NULL writes a delete marker.  In a replaced row it rarely needs one: see replace.c. */
static inline bool
marks_nulls(const RecordBuilder *builder, int family)
{
	const Schema *schema = builder->schema;

	return builder->options->nulls == NULLS_DELETE &&
		   (!builder->options->replace_rows || schema->has_timestamps ||
			schema->families[family].has_empty_qualifier);
}

/* Makes room for so many more bytes, and returns where they go. */
static inline uint8 *
reserve(StringInfo bytes, int most)
{
	if (unlikely(bytes->maxlen - bytes->len <= most))
		enlargeStringInfo(bytes, most);
	return (uint8 *) bytes->data + bytes->len;
}

static inline void
fill_to(StringInfo bytes, const uint8 *end)
{
	bytes->len = (int) (end - (uint8 *) bytes->data);
}

/* Writes a step's first varint and returns what follows it, to be filled by the caller. */
static inline uint8 *
add_step(RecordBuilder *builder, uint32 step, int operand_len)
{
	uint8 *operands = hfile_put_varint(reserve(&builder->bytes, STEP_MAX_LEN), step);

	fill_to(&builder->bytes, operands + operand_len);
	return operands;
}

void
record_mark_unordered(RecordBuilder *builder)
{
	add_step(builder, STEP_UNORDERED, 0);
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
		memcpy(add_step(builder, STEP_TIMESTAMP, sizeof(int64)), &timestamp, sizeof(int64));
	if (ttl != builder->options->ttl)
		memcpy(add_step(builder, STEP_TTL, sizeof(int64)), &ttl, sizeof(int64));
}

static pg_attribute_always_inline uint8 *
put_bytes(uint8 *out, HFileBytes bytes)
{
	return hfile_put_bytes(hfile_put_varint(out, bytes.len), bytes);
}

/* Appends a value of any type and size, after its length. */
static void
append_value(RecordBuilder *builder, const CellColumn *source, Datum value)
{
	StringInfo bytes = &builder->bytes;
	int start = ++bytes->len;
	int len;
	uint8 varint[RUN_MAX_HEADER];
	int extra;

	value_append(source->encoder, value, bytes);
	len = bytes->len - start;
	check_size(builder, source->column, len);
	if (likely(len <= MAX_SHORT_VALUE))
	{
		bytes->data[start - 1] = (char) len;
		return;
	}
	extra = (int) (hfile_put_varint(varint, len) - varint) - 1;
	enlargeStringInfo(bytes, extra);
	memmove(bytes->data + start + extra, bytes->data + start, len);
	memcpy(bytes->data + start - 1, varint, extra + 1);
	bytes->len += extra;
}

/* A length, and then the bytes from the lowest to the highest that is not zero. */
static inline uint8 *
put_word(uint8 *out, uint64 word)
{
	int len = hfile_significant_bytes(word);

	word = HFILE_LITTLE_ENDIAN(64, word);
	*out++ = len;
	memcpy(out, &word, sizeof(word));
	return out + len;
}

/* Returns NULL, unless the value is short and needs no conversion now. */
static inline uint8 *
put_short_value(uint8 *out, const ValueEncoder *encoder, Datum value)
{
	HFileBytes string;

	if (encoder->shape == VALUE_WORD)
		return put_word(out, value);
	if (value_in_place(encoder, value, &string) && string.len <= MAX_SHORT_VALUE)
		return put_bytes(out, string);
	if (encoder->shape == VALUE_UUID)
		return put_bytes(out, hfile_bytes(DatumGetPointer(value), UUID_LEN));
	return NULL;
}

/* Only a very low max_cell_size can be too little for a short value. */
static pg_noinline void
check_short_value(const RecordBuilder *builder, const CellColumn *source, Datum value)
{
	StringInfoData text;

	initStringInfo(&text);
	value_append(source->encoder, value, &text);
	check_size(builder, source->column, text.len);
}

void
record_add_columns(RecordBuilder *builder, const Datum *values, const bool *nulls, int *attribute)
{
	StringInfo bytes = &builder->bytes;
	const CellColumn *source = builder->schema->columns;
	const int ncolumns = builder->schema->ncolumns;
	const int room = ncolumns * (STEP_MAX_LEN + MAX_SHORT_VALUE);
	const bool near_limit = builder->cell_room < MAX_COLUMN_NAME_LEN + MAX_SHORT_VALUE;
	uint8 *out = reserve(bytes, room);

	for (int i = 0; i < ncolumns; i++, source++)
	{
		Datum value = values[source->attribute];
		uint8 *end;

		if (nulls[source->attribute])
		{
			if (marks_nulls(builder, source->column.family))
			{
				out = hfile_put_varint(out, STEP_COLUMNS + 2 * i + 1);
				builder->null_markers++;
			}
			continue;
		}
		out = hfile_put_varint(out, STEP_COLUMNS + 2 * i);
		end = put_short_value(out, source->encoder, value);
		if (end == NULL)
		{
			*attribute = source->attribute;
			fill_to(bytes, out);
			append_value(builder, source, value);
			end = reserve(bytes, room);
		}
		else if (unlikely(near_limit))
		{
			*attribute = source->attribute;
			check_short_value(builder, source, value);
		}
		out = end;
	}
	fill_to(bytes, out);
}

void
record_add_cell(RecordBuilder *builder, Column column, HFileKind kind, const HFileBytes *value)
{
	StringInfo bytes = &builder->bytes;
	HFileBytes stored = kind == HFILE_PUT && value != NULL ? *value : hfile_text("");
	uint8 *out;

	if (kind == HFILE_PUT && value == NULL)
	{
		if (!marks_nulls(builder, column.family))
			return;
		kind = HFILE_DELETE_COLUMN;
		builder->null_markers++;
	}
	check_size(builder, column, stored.len);

	out = reserve(bytes, STEP_MAX_LEN + (int) (column.qualifier.len + stored.len));
	*out++ = STEP_CELL;
	*out++ = column.family;
	*out++ = kind;
	fill_to(bytes, put_bytes(put_bytes(out, column.qualifier), stored));
}

void
record_null_family(RecordBuilder *builder, int family)
{
	if (!marks_nulls(builder, family))
		return;
	*add_step(builder, STEP_CLEAR, 1) = family;
	builder->null_markers++;
}

bool
record_absorb(RecordBuilder *builder, const RecordBuilder *other)
{
	StringInfo bytes = &builder->bytes;
	RecordReader ours;
	RecordReader theirs;
	HFileBytes cells;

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
	cells = hfile_bytes(theirs.next, theirs.end - theirs.next);
	fill_to(bytes, hfile_put_bytes(reserve(bytes, (int) cells.len + RUN_PADDING), cells));
	return true;
}
