/*
 * cell_row.c
 *	  Values of the SQL type hfile_cell.
 *
 * A scan makes millions, only for its caller to take each apart again.  So no
 * tuple is formed: one expanded record, whose fields the executor reads
 * directly, is refilled for every cell.  Whoever keeps it makes a flat copy.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/int.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/expandedrecord.h"
#include "utils/timestamp.h"

#include "api/cell_row.h"
#include "compat.h"

enum
{
	CELL_KEY,
	CELL_FAMILY,
	CELL_QUALIFIER,
	CELL_TS,
	CELL_KIND,
	CELL_VALUE,
	CELL_TTL,
	CELL_COLUMNS
};

/* Room for a varlena that is overwritten again and again. */
typedef struct Field
{
	bytea *data;
	size_t capacity;
} Field;

struct CellRow
{
	MemoryContext context;
	ExpandedRecordHeader *record;
	Field key;
	Field family;
	Field qualifier;
	Field value;
	Datum kinds[HFILE_DELETE_FAMILY + 1];
	Interval ttl;
};

/* The extension's owner could alter the type, and the executor trusts our datums. */
static void
check_columns(TupleDesc columns)
{
	static const Oid types[CELL_COLUMNS] = {BYTEAOID, TEXTOID,	BYTEAOID,	INT8OID,
											TEXTOID,  BYTEAOID, INTERVALOID};

	for (int i = 0; i < CELL_COLUMNS; i++)
		if (columns->natts != CELL_COLUMNS || TupleDescAttr(columns, i)->atttypid != types[i])
			elog(ERROR, "type hfile_cell does not have the expected columns");
}

CellRow *
cell_row_create(Oid type)
{
	CellRow *row = palloc0(sizeof(CellRow));

	row->context = CurrentMemoryContext;
	row->record = make_expanded_record_from_typeid(type, -1, CurrentMemoryContext);
	check_columns(expanded_record_get_tupdesc(row->record));
	deconstruct_expanded_record(row->record);
	memset(row->record->dnulls, false, CELL_COLUMNS * sizeof(bool));
	row->record->dvalues[CELL_TTL] = IntervalPGetDatum(&row->ttl);
	for (size_t kind = 0; kind < lengthof(row->kinds); kind++)
		if (hfile_kind_name((HFileKind) kind) != NULL)
			row->kinds[kind] = CStringGetTextDatum(hfile_kind_name((HFileKind) kind));
	return row;
}

static pg_noinline void
enlarge_field(CellRow *row, Field *field, size_t size)
{
	if (field->data != NULL)
		pfree(field->data);
	*field = (Field){0};
	field->data = MemoryContextAlloc(row->context, size + size / 8);
	field->capacity = size + size / 8;
}

static inline Datum
set_field(CellRow *row, Field *field, HFileBytes bytes)
{
	size_t size = VARHDRSZ + bytes.len;

	if (unlikely(size > field->capacity))
		enlarge_field(row, field, size);
	SET_VARSIZE(field->data, size);
	memcpy(VARDATA(field->data), bytes.data, bytes.len);
	return PointerGetDatum(field->data);
}

Datum
family_datum(HFileBytes family)
{
	char name[4 * HFILE_MAX_FAMILY_LEN + 1];

	Assert(family.len <= HFILE_MAX_FAMILY_LEN);
	if (pg_verify_mbstr(PG_UTF8, (const char *) family.data, (int) family.len, true))
	{
		memcpy(name, family.data, family.len);
		name[family.len] = '\0';
	}
	else
		hfile_escape(family, name);
	return CStringGetTextDatum(pg_any_to_server(name, (int) strlen(name), PG_UTF8));
}

/* An ASCII name is the same text in every server encoding, and needs no allocation. */
static inline Datum
set_family(CellRow *row, HFileBytes family)
{
	for (size_t i = 0; i < family.len; i++)
		if (unlikely(family.data[i] == '\0' || IS_HIGHBIT_SET(family.data[i])))
			return family_datum(family);
	return set_field(row, &row->family, family);
}

Datum
cell_row_datum(CellRow *row, const HFileEntry *entry)
{
	const HFileCell *cell = &entry->cell;
	Datum *values = row->record->dvalues;

	values[CELL_KEY] = set_field(row, &row->key, entry->row);
	values[CELL_FAMILY] = set_family(row, entry->family);
	values[CELL_QUALIFIER] = set_field(row, &row->qualifier, cell->qualifier);
	values[CELL_TS] = Int64GetDatum(cell->timestamp);
	values[CELL_KIND] = row->kinds[cell->kind];
	values[CELL_VALUE] = set_field(row, &row->value, cell->value);

	/* A time to live that no interval can hold is as good as none. */
	row->record->dnulls[CELL_TTL] =
		cell->ttl == HFILE_NO_TTL || pg_mul_s64_overflow(cell->ttl, 1000, &row->ttl.time);
	row->record->flat_size = 0;
	return ExpandedRecordGetRODatum(row->record);
}
