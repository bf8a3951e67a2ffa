/*
 * row.c
 *	  Puts the cells of one row in order, in the cheapest way that suits it.
 *
 * The usual row is one record whose cells are already in order, and is only
 * decoded.  The cells of any other are gathered in an array.  If they fit, and
 * no two can clash because each has a column to itself, sorting that array is
 * enough.  The remaining rows go through a CellSort.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "export/row.h"
#include "format/tally.h"

#define MAX_GATHERED_CELLS 1024
#define MAX_GATHERED_BYTES (32 * 1024)

typedef struct GatheredCell
{
	uint64 word; /* the family, then the start of the qualifier */
	const HFileCell *cell;
} GatheredCell;

struct Gathered
{
	int ncells;
	int next; /* to be read */
	size_t len;
	GatheredCell order[MAX_GATHERED_CELLS];
	HFileCell cells[MAX_GATHERED_CELLS];
	PrintedValue printed[MAX_GATHERED_CELLS];
	uint8 bytes[MAX_GATHERED_BYTES + RUN_PADDING]; /* of records that are no longer valid */
};

static inline int
family_of(const GatheredCell *gathered)
{
	return (int) (gathered->word >> 56);
}

static inline int
compare_columns(const GatheredCell *a, const GatheredCell *b)
{
	if (a->word != b->word)
		return a->word < b->word ? -1 : 1;
	return hfile_bytes_compare(a->cell->qualifier, b->cell->qualifier);
}

#define ST_SORT sort_by_column
#define ST_ELEMENT_TYPE GatheredCell
#define ST_COMPARE compare_columns
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

Row *
row_create(Pool *pool, size_t memory, const Schema *schema, const ExportOptions *options)
{
	Row *row = palloc0(sizeof(Row));

	row->schema = schema;
	row->options = options;
	row->gathered = palloc(sizeof(Gathered));
	row->sort = cell_sort_create(pool, memory, schema);
	return row;
}

static void
give_up_gathering(Row *row)
{
	const Gathered *gathered = row->gathered;

	row->source = CELLS_SORTED;
	cell_sort_reset(row->sort);
	for (int i = 0; i < gathered->ncells; i++)
		cell_sort_add(row->sort, family_of(&gathered->order[i]), gathered->order[i].cell);
}

/* Moves what the reader has left into our own memory, if there is room. */
static bool
keep_record(Row *row)
{
	Gathered *gathered = row->gathered;
	HFileBytes rest = hfile_bytes(row->reader.next, row->reader.end - row->reader.next);

	if (gathered->len + rest.len > MAX_GATHERED_BYTES)
		return false;
	row->reader.next = gathered->bytes + gathered->len;
	row->reader.end = hfile_put_bytes(gathered->bytes + gathered->len, rest);
	gathered->len += rest.len;
	return true;
}

static inline uint64
column_word(int family, HFileBytes qualifier)
{
	uint64 word = (uint64) family << 56;

	for (size_t i = 0; i < Min(qualifier.len, 7); i++)
		word |= (uint64) qualifier.data[i] << (48 - 8 * i);
	return word;
}

/* Returns false if the reader has cells left. */
static bool
gather_record(Row *row)
{
	Gathered *gathered = row->gathered;

	while (row->reader.next < row->reader.end && gathered->ncells < MAX_GATHERED_CELLS)
	{
		const HFileCell *cell = &gathered->cells[gathered->ncells];
		int family;
		int ncells = record_read(&row->reader, row->schema, &family, (HFileCell *) cell,
								 &gathered->printed[gathered->ncells],
								 MAX_GATHERED_CELLS - gathered->ncells);

		for (; ncells > 0; ncells--, cell++)
			gathered->order[gathered->ncells++] =
				(GatheredCell){column_word(family, cell->qualifier), cell};
	}
	return row->reader.next == row->reader.end;
}

/* Returns false if cells may clash. */
static bool
sort_gathered(Gathered *gathered)
{
	sort_by_column(gathered->order, gathered->ncells);
	for (int i = 0; i < gathered->ncells; i++)
	{
		if (hfile_deletes_family(gathered->order[i].cell->kind) ||
			(i > 0 && compare_columns(&gathered->order[i - 1], &gathered->order[i]) == 0))
			return false;
	}
	return true;
}

static void
add_unordered(Row *row, bool key_repeats)
{
	int family;
	int ncells;

	if (!row->is_open)
	{
		row->source = CELLS_GATHERED;
		row->gathered->ncells = 0;
		row->gathered->len = 0;
	}
	if (row->source == CELLS_GATHERED &&
		!(key_repeats ? keep_record(row) && gather_record(row)
					  : gather_record(row) && sort_gathered(row->gathered)))
		give_up_gathering(row);

	while (row->reader.next < row->reader.end)
	{
		CHECK_FOR_INTERRUPTS();
		ncells = record_read(&row->reader, row->schema, &family, row->cells, row->printed,
							 MAX_SPAN_CELLS);
		for (int i = 0; i < ncells; i++)
			cell_sort_add(row->sort, family, &row->cells[i]);
	}
	if (!key_repeats)
		row_rewind(row);
}

void
row_add(Row *row, SortRecord record, bool key_repeats)
{
	record_open(&row->reader, record, row->options);
	row->key = sort_record_key(record);
	row->has_put = row->has_family_delete = false;
	if (!row->is_open || row->reader.timestamp < row->timestamp)
		row->timestamp = row->reader.timestamp;

	if (row->is_open || key_repeats || row->reader.unordered)
		add_unordered(row, key_repeats);
	else
	{
		row->source = CELLS_IN_RECORD;
		row->start = row->reader.next;
		row->nspans = 0;
	}
	row->is_open = key_repeats;
}

static int
read_gathered(Gathered *gathered, int *family, HFileCell *cells)
{
	int ncells = 0;

	for (; gathered->next < gathered->ncells && ncells < MAX_SPAN_CELLS; gathered->next++)
	{
		const GatheredCell *next = &gathered->order[gathered->next];

		if (ncells > 0 && family_of(next) != *family)
			break;
		*family = family_of(next);
		cells[ncells++] = *next->cell;
	}
	return ncells;
}

static inline int
read_record(Row *row, int *family)
{
	CellSpan *span = &row->last_span;

	if (row->reader.next == row->reader.end)
		return 0;
	if (row->source == CELLS_DECODED)
		row->reader.next = row->reader.end;
	else
	{
		span->ncells = record_read(&row->reader, row->schema, &span->family, row->cells,
								   row->printed, MAX_SPAN_CELLS);
		row->nspans++;
	}
	*family = span->family;
	return span->ncells;
}

static inline int
read_span(Row *row, int *family)
{
	if (likely(row->source <= CELLS_DECODED))
		return read_record(row, family);
	if (row->source == CELLS_GATHERED)
		return read_gathered(row->gathered, family, row->cells);
	*family = cell_sort_next(row->sort, row->cells);
	return *family >= 0;
}

bool
row_next(Row *row, CellSpan *span)
{
	span->cells = row->cells;
	span->ncells = read_span(row, &span->family);
	for (int i = 0; i < span->ncells && !row->has_put; i++)
	{
		row->has_put = row->cells[i].kind == HFILE_PUT;
		row->has_family_delete |= row->cells[i].kind == HFILE_DELETE_FAMILY;
	}
	return span->ncells > 0;
}

void
row_rewind(Row *row)
{
	if (row->source <= CELLS_DECODED)
	{
		row->reader.next = row->start;
		if (row->nspans == 1)
			row->source = CELLS_DECODED;
	}
	else if (row->source == CELLS_GATHERED)
		row->gathered->next = 0;
	else
		cell_sort_read(row->sort, row->key);
}

int64
row_finish(Row *row)
{
	cell_sort_reset(row->sort);
	return cell_sort_repeats(row->sort);
}
