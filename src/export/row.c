/*
 * row.c
 *	  Puts the cells of one row in order, and finds those that clash.
 *
 * The usual row is one record whose cells are already in order, and is only
 * decoded.  Any other goes through a sorter of its own, a record for each cell,
 * so that it need not fit in memory.  There a cell's key is
 *
 *	  family, qualifier with each 00 as 00 FF, 00 00, ~timestamp, ~kind
 *
 * which orders as HBase does, and its payload is a SortedCell and then the
 * qualifier and the value.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "export/row.h"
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

struct RowSort
{
	Sorter *sorter;
	Merge *merge;
	StringInfoData scratch; /* a record being built, or the first of equal ones */
	bool rereading;			/* the repeats have been counted */

	/* Markers seen so far that a later put must not tie with. */
	int family;
	StringInfoData family_deletes; /* their timestamps, which descend */
	StringInfoData column_delete;  /* the sort key of the last one, without its kind */
};

Row *
row_create(Pool *pool, size_t memory, const Schema *schema, const ExportOptions *options)
{
	Row *row = palloc0(sizeof(Row));

	row->schema = schema;
	row->options = options;
	row->sort = palloc0(sizeof(RowSort));
	row->sort->sorter = sorter_create(pool, memory);
	initStringInfo(&row->sort->scratch);
	initStringInfo(&row->sort->family_deletes);
	initStringInfo(&row->sort->column_delete);
	return row;
}

static void
sort_cell(RowSort *sort, int family, const HFileCell *cell)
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
	sorter_add(sort->sorter, (SortRecord){hfile_bytes(start, out - start), payload_len});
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

static void
read_from_start(RowSort *sort, bool rereading)
{
	sort->merge = sorter_read(sort->sorter);
	sort->rereading = rereading;
	sort->family = -1;
}

static void
add_to_sort(Row *row, bool key_repeats)
{
	int family;
	int ncells;

	if (!row->is_open)
		sorter_reset(row->sort->sorter);
	while ((ncells = record_read(&row->reader, row->schema, &family, row->cells, MAX_SPAN_CELLS)))
	{
		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < ncells; i++)
			sort_cell(row->sort, family, &row->cells[i]);
	}
	if (!key_repeats)
		read_from_start(row->sort, false);
}

void
row_add(Row *row, SortRecord record, bool key_repeats)
{
	record_open(&row->reader, record, row->options);
	row->key = record.key;
	row->has_put = row->has_family_delete = false;
	if (!row->is_open || row->reader.timestamp < row->timestamp)
		row->timestamp = row->reader.timestamp;

	row->is_sorted = row->is_open || key_repeats || row->reader.unordered;
	if (row->is_sorted)
		add_to_sort(row, key_repeats);
	else
		row->start = row->reader.next;
	row->is_open = key_repeats;
}

static char *
describe_cell(const Row *row, int family, const HFileCell *cell)
{
	return psprintf("%s@%lld",
					schema_describe_cell(row->schema, row->key, (Column){family, cell->qualifier}),
					(long long) cell->timestamp);
}

/* Reads past the records that have the key of this one, which must be the same in all. */
static SortRecord
drop_repeats(Row *row, SortRecord first)
{
	RowSort *sort = row->sort;
	bool key_repeats = true;
	SortRecord repeat;

	sort->scratch.len = 0;
	appendBinaryStringInfo(&sort->scratch, (const char *) first.key.data,
						   (int) sort_record_len(first));
	first.key.data = (uint8 *) sort->scratch.data;

	while (key_repeats && merge_next(sort->merge, &repeat, &key_repeats))
	{
		CHECK_FOR_INTERRUPTS();
		if (!hfile_bytes_equal(sort_record_payload(first), sort_record_payload(repeat)))
		{
			decode_sorted_cell(first, row->cells);
			ereport(
				ERROR,
				(errcode(ERRCODE_UNIQUE_VIOLATION),
				 errmsg("conflicting values for cell \"%s\"",
						describe_cell(row, first.key.data[0], row->cells)),
				 errdetail(
					 "The input has this cell twice, with a different value or time to live, and HBase would keep either."),
				 errhint("Make the row key unique, or give each version its own timestamp.")));
		}
		row->repeats += !sort->rereading;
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
check_against_markers(Row *row, HFileBytes sort_key, const HFileCell *cell)
{
	RowSort *sort = row->sort;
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
					describe_cell(row, sort->family, cell)),
			 errdetail(
				 "The input has a delete or a NULL with the same timestamp, which would hide the value in HBase."),
			 errhint(
				 "Give the two different timestamps. If rows that share a key fill each other's NULLs, set the option \"nulls\" to \"skip\".")));
}

static bool
next_sorted(Row *row, CellSpan *span)
{
	SortRecord record;
	bool key_repeats;

	CHECK_FOR_INTERRUPTS();
	if (!merge_next(row->sort->merge, &record, &key_repeats))
		return false;
	if (key_repeats)
		record = drop_repeats(row, record);
	decode_sorted_cell(record, row->cells);
	check_against_markers(row, record.key, row->cells);
	span->family = record.key.data[0];
	span->ncells = 1;
	return true;
}

static inline bool
next_in_record(Row *row, CellSpan *span)
{
	if (row->reader.next == row->reader.end)
		return false;
	span->ncells =
		record_read(&row->reader, row->schema, &span->family, row->cells, MAX_SPAN_CELLS);
	return true;
}

bool
row_next(Row *row, CellSpan *span)
{
	if (!(row->is_sorted ? next_sorted(row, span) : next_in_record(row, span)))
		return false;
	span->cells = row->cells;
	for (int i = 0; i < span->ncells && !row->has_put; i++)
	{
		row->has_put = row->cells[i].kind == HFILE_PUT;
		row->has_family_delete |= row->cells[i].kind == HFILE_DELETE_FAMILY;
	}
	return true;
}

void
row_rewind(Row *row)
{
	if (row->is_sorted)
		read_from_start(row->sort, true);
	else
		row->reader.next = row->start;
}

void
row_release(Row *row)
{
	sorter_reset(row->sort->sorter);
}
