/*
 * cell_sort.c
 *	  Sorts the cells of a row as records of a sorter.
 *
 * A cell's sort key is
 *
 *	  family, qualifier with each 00 as 00 FF, 00 00, ~timestamp, ~kind
 *
 * which orders as HBase does.  Its payload is a SortedCell, and then the
 * qualifier and the value.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "export/cell_sort.h"
#include "export/sorter.h"
#include "format/tally.h"

typedef struct SortedCell
{
	int64 timestamp;
	int64 ttl;
	uint32 qualifier_len;
	HFileKind kind;
} SortedCell;

/* The timestamp and the kind, which end a cell's sort key. */
#define KEY_TAIL_LEN (sizeof(int64) + 1)

struct CellSort
{
	const Schema *schema;
	Sorter *sorter;
	Merge *merge;
	HFileBytes row;
	StringInfoData scratch; /* a record being built, or the first of equal ones */
	int64 repeats;
	int readings; /* of this row; only the first counts repeats */

	/* Markers seen so far that a later put must not tie with. */
	int family;
	StringInfoData family_deletes; /* their timestamps, which descend */
	StringInfoData column_delete;  /* the sort key of the last one, without its kind */
};

CellSort *
cell_sort_create(Pool *pool, size_t memory, const Schema *schema)
{
	CellSort *sort = palloc0(sizeof(CellSort));

	sort->schema = schema;
	sort->sorter = sorter_create(pool, memory);
	initStringInfo(&sort->scratch);
	initStringInfo(&sort->family_deletes);
	initStringInfo(&sort->column_delete);
	return sort;
}

void
cell_sort_reset(CellSort *sort)
{
	sorter_reset(sort->sorter);
	sort->readings = 0;
}

void
cell_sort_add(CellSort *sort, int family, const HFileCell *cell)
{
	HFileBytes qualifier = cell->qualifier;
	SortedCell head = {cell->timestamp, cell->ttl, qualifier.len, cell->kind};
	size_t payload_len = sizeof(head) + qualifier.len + cell->value.len;
	uint8 *start;
	uint8 *out;

	sort->scratch.len = 0;
	enlargeStringInfo(&sort->scratch,
					  (int) (1 + 2 * qualifier.len + 2 + KEY_TAIL_LEN + payload_len));
	out = start = (uint8 *) sort->scratch.data;

	*out++ = family;
	for (size_t i = 0; i < qualifier.len; i++)
	{
		*out++ = qualifier.data[i];
		if (qualifier.data[i] == 0x00)
			*out++ = 0xFF;
	}
	*out++ = 0x00;
	*out++ = 0x00;
	out = hfile_put_u64(out, ~(uint64) cell->timestamp);
	*out++ = (uint8) ~cell->kind;

	memcpy(out, &head, sizeof(head));
	hfile_put_bytes(hfile_put_bytes(out + sizeof(head), qualifier), cell->value);
	sorter_add(sort->sorter, (SortRecord){start, out - start, payload_len});
}

static void
decode_sorted_cell(SortRecord record, HFileCell *cell)
{
	HFileBytes payload = sort_record_payload(record);
	SortedCell head;

	memcpy(&head, payload.data, sizeof(head));
	cell->qualifier = hfile_bytes(payload.data + sizeof(head), head.qualifier_len);
	cell->value = hfile_bytes(cell->qualifier.data + head.qualifier_len,
							  payload.len - sizeof(head) - head.qualifier_len);
	cell->timestamp = head.timestamp;
	cell->ttl = head.ttl;
	cell->kind = head.kind;
}

void
cell_sort_read(CellSort *sort, HFileBytes key)
{
	sort->merge = sorter_read(sort->sorter);
	sort->row = key;
	sort->readings++;
	sort->family = -1;
}

static char *
describe_cell(const CellSort *sort, int family, const HFileCell *cell)
{
	return psprintf(
		"%s@%lld", schema_describe_cell(sort->schema, sort->row, (Column){family, cell->qualifier}),
		(long long) cell->timestamp);
}

/* Reads past the records that have the key of this one, which must be the same in all. */
static SortRecord
drop_repeats(CellSort *sort, SortRecord first)
{
	bool key_repeats = true;
	SortRecord repeat;

	sort->scratch.len = 0;
	appendBinaryStringInfo(&sort->scratch, (const char *) first.data, (int) sort_record_len(first));
	first.data = (uint8 *) sort->scratch.data;

	while (key_repeats && merge_next(sort->merge, &repeat, &key_repeats))
	{
		CHECK_FOR_INTERRUPTS();
		if (!hfile_bytes_equal(sort_record_payload(first), sort_record_payload(repeat)))
		{
			HFileCell cell;

			decode_sorted_cell(first, &cell);
			ereport(
				ERROR,
				(errcode(ERRCODE_UNIQUE_VIOLATION),
				 errmsg("conflicting values for cell \"%s\"",
						describe_cell(sort, first.data[0], &cell)),
				 errdetail(
					 "The input has this cell twice, with a different value or time to live, and HBase would keep either."),
				 errhint("Make the row key unique, or give each version its own timestamp.")));
		}
		sort->repeats += sort->readings == 1;
	}
	return first;
}

static int
compare_descending(const void *a, const void *b)
{
	int64 x = *(const int64 *) a;
	int64 y = *(const int64 *) b;

	return (x < y) - (x > y);
}

/* Markers sort before the puts of their timestamp, so each put meets those that would hide it. */
static void
check_against_markers(CellSort *sort, HFileBytes sort_key, const HFileCell *cell)
{
	StringInfo families = &sort->family_deletes;
	StringInfo column = &sort->column_delete;
	HFileBytes version = hfile_bytes(sort_key.data, sort_key.len - 1);

	if (sort->family != sort_key.data[0])
	{
		sort->family = sort_key.data[0];
		families->len = column->len = 0;
	}

	if (hfile_deletes_family(cell->kind))
		appendBinaryStringInfo(families, (const char *) &cell->timestamp, sizeof(int64));
	else if (cell->kind != HFILE_PUT)
	{
		column->len = 0;
		appendBinaryStringInfo(column, (const char *) version.data, (int) version.len);
	}
	else if (hfile_bytes_equal(version, hfile_bytes(column->data, column->len)) ||
			 bsearch(&cell->timestamp, families->data, families->len / sizeof(int64), sizeof(int64),
					 compare_descending) != NULL)
		ereport(
			ERROR,
			(errcode(ERRCODE_UNIQUE_VIOLATION),
			 errmsg("cell \"%s\" is both written and deleted",
					describe_cell(sort, sort->family, cell)),
			 errdetail(
				 "The input has a delete or a NULL with the same timestamp, which would hide the value in HBase."),
			 errhint(
				 "Give the two different timestamps. If rows that share a key fill each other's NULLs, set the option \"nulls\" to \"skip\".")));
}

int
cell_sort_next(CellSort *sort, HFileCell *cell)
{
	SortRecord record;
	bool key_repeats;

	CHECK_FOR_INTERRUPTS();
	if (!merge_next(sort->merge, &record, &key_repeats))
		return -1;
	if (key_repeats)
		record = drop_repeats(sort, record);
	decode_sorted_cell(record, cell);
	check_against_markers(sort, sort_record_key(record), cell);
	return record.data[0];
}

int64
cell_sort_repeats(const CellSort *sort)
{
	return sort->repeats;
}
