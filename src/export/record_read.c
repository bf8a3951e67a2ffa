/*
 * record_read.c
 *	  Turns sort records back into cells.
 */
#include "postgres.h"

#include "export/record.h"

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

static inline uint64
get_word(HFileBytes stored)
{
	uint64 word;

	memcpy(&word, stored.data, sizeof(word));
	return HFILE_LITTLE_ENDIAN(64, word) & PG_UINT64_MAX >> (64 - 8 * stored.len);
}

static inline HFileBytes
take_value(const uint8 **next, const ValueEncoder *encoder, PrintedValue *printed)
{
	HFileBytes stored = take_bytes(next);
	Datum value;

	if (encoder->shape == VALUE_WORD)
		value = (Datum) get_word(stored);
	else if (encoder->shape == VALUE_UUID)
		value = PointerGetDatum(stored.data);
	else
		return stored;
	return hfile_bytes(printed->text, encoder->print(printed->text, value) - printed->text);
}

/* Decodes a STEP_CELL or STEP_CLEAR, from after its family. */
static inline void
take_loose_cell(const RecordReader *reader, uint64 step, const uint8 **next, HFileCell *cell)
{
	if (step == STEP_CELL)
	{
		cell->timestamp = reader->timestamp;
		cell->kind = *(*next)++;
		cell->qualifier = take_bytes(next);
		cell->value = take_bytes(next);
	}
	else
	{
		cell->timestamp = timestamp_before(reader->timestamp, reader->key);
		cell->kind = HFILE_DELETE_FAMILY;
		cell->qualifier = cell->value = hfile_bytes(*next, 0);
	}
	cell->ttl = cell->kind == HFILE_PUT ? reader->ttl : HFILE_NO_TTL;
}

static inline void
take_column_cell(const RecordReader *reader, const CellColumn *source, bool is_put,
				 const uint8 **next, HFileCell *cell, PrintedValue *printed)
{
	cell->qualifier = source->column.qualifier;
	cell->timestamp = reader->timestamp;
	if (likely(is_put))
	{
		cell->kind = HFILE_PUT;
		cell->ttl = reader->ttl;
		cell->value = take_value(next, source->encoder, printed);
	}
	else
	{
		cell->kind = HFILE_DELETE_COLUMN;
		cell->ttl = HFILE_NO_TTL;
		cell->value = hfile_bytes(*next, 0);
	}
}

int
record_read(RecordReader *reader, const Schema *schema, int *family, HFileCell *cells,
			PrintedValue *printed, int max)
{
	const uint8 *at = reader->next;
	int first_family = 0;
	int ncells = 0;

	for (; at < reader->end && ncells < max; ncells++)
	{
		const uint8 *next = at;
		uint64 step = run_take_varint(&next);
		const CellColumn *source =
			likely(step >= STEP_COLUMNS) ? &schema->columns[(step - STEP_COLUMNS) / 2] : NULL;
		int this_family = source != NULL ? source->column.family : *next++;

		if (ncells == 0)
			first_family = this_family;
		else if (this_family != first_family)
			break;
		if (source != NULL)
			take_column_cell(reader, source, (step - STEP_COLUMNS) % 2 == 0, &next, &cells[ncells],
							 &printed[ncells]);
		else
			take_loose_cell(reader, step, &next, &cells[ncells]);
		at = next;
	}
	reader->next = at;
	*family = first_family;
	return ncells;
}
