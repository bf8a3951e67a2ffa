/*
 * housekeeping.c
 *	  hfile_list() and hfile_remove().
 */
#include "postgres.h"

#include "common/int.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"
#include "utils/tuplestore.h"

#include "store/catalog.h"
#include "store/clock.h"
#include "store/stage.h"

PG_FUNCTION_INFO_V1(hfile_sql_list);
PG_FUNCTION_INFO_V1(hfile_sql_remove);

#define LIST_COLUMNS 21

/* A result row, filled from left to right. */
typedef struct ListRow
{
	Datum values[LIST_COLUMNS];
	bool nulls[LIST_COLUMNS];
	int filled;
} ListRow;

static void
add_value(ListRow *row, Datum value, bool known)
{
	row->values[row->filled] = value;
	row->nulls[row->filled++] = !known;
}

static void
add_text(ListRow *row, const char *text)
{
	add_value(row, text != NULL ? CStringGetTextDatum(text) : (Datum) 0, text != NULL);
}

/* The milliseconds come from a file, so they may be anything. */
static void
add_time(ListRow *row, int64 milliseconds, bool known)
{
	int64 time = 0;

	known = known && milliseconds >= 0 && !pg_mul_s64_overflow(milliseconds, 1000, &time);
	add_value(row, TimestampTzGetDatum(time - EPOCH_MSECS * 1000), known);
}

static void
add_manifest(ListRow *row, const Manifest *manifest, bool known)
{
	const ExportTotals *totals = &manifest->totals;
	const int64 counts[] = {totals->rows_put, totals->rows_deleted, totals->rows_empty,
							totals->cells,	  totals->deletes,		totals->repeats,
							totals->files,	  totals->bytes};

	add_time(row, manifest->started, known);
	add_time(row, manifest->finished, known);
	add_value(row, Int64GetDatum(manifest->timestamp), known);
	add_value(row, PointerGetDatum(manifest->options), manifest->options != NULL);
	for (size_t i = 0; i < lengthof(counts); i++)
		add_value(row, Int64GetDatum(counts[i]), known);
	add_value(row, Int32GetDatum(manifest->run.number), manifest->run.number > 0);
	add_value(row, BoolGetDatum(manifest->run.full), manifest->run.number > 0);
}

static void
put_item(const CatalogItem *item, void *arg)
{
	static const Manifest unknown;
	ReturnSetInfo *result = arg;
	ListRow row = {0};

	add_text(&row, item->name);
	add_text(&row, item->kind);
	add_text(&row, item->owner);
	add_text(&row, item->state);
	add_value(&row, BoolGetDatum(item->loaded), true);
	add_manifest(&row, item->manifest != NULL ? item->manifest : &unknown, item->manifest != NULL);
	add_text(&row, item->path);
	add_text(&row, item->problem);
	Assert(row.filled == LIST_COLUMNS);
	tuplestore_putvalues(result->setResult, result->setDesc, row.values, row.nulls);
}

Datum
hfile_sql_list(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);
	catalog_visit(PG_ARGISNULL(0) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(0)), put_item,
				  fcinfo->resultinfo);
	return (Datum) 0;
}

Datum
hfile_sql_remove(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(stage_removal(text_to_cstring(PG_GETARG_TEXT_PP(0)), PG_GETARG_BOOL(1)));
}
