/*
 * files.c
 *	  hfile_files().
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "api/argument.h"
#include "api/cell_row.h"
#include "api/file_row.h"
#include "store/stored_file.h"

PG_FUNCTION_INFO_V1(hfile_sql_files);

/* The columns that follow those of the type hfile. */
enum
{
	FILES_COMPRESSION = FILE_COLUMNS,
	FILES_COMPRESSION_LEVEL,
	FILES_ZSTD_CODEC,
	FILES_ENCODING,
	FILES_BLOOM,
	FILES_BLOOM_PREFIX_LENGTH,
	FILES_BLOCK_SIZE,
	FILES_COLUMNS
};

typedef struct FilesRow
{
	Datum values[FILES_COLUMNS];
	bool nulls[FILES_COLUMNS];
} FilesRow;

static void
set_column(FilesRow *row, int column, Datum value)
{
	row->values[column] = value;
	row->nulls[column] = false;
}

/* Those that a file itself records.  A setting that does not apply stays NULL. */
static void
set_settings(FilesRow *row, const HFileSettings *settings)
{
	set_column(row, FILES_COMPRESSION,
			   CStringGetTextDatum(hfile_compression_name(settings->compression)));
	set_column(row, FILES_ENCODING, CStringGetTextDatum(hfile_encoding_name(settings->encoding)));
	set_column(row, FILES_BLOOM, CStringGetTextDatum(hfile_bloom_name(settings->bloom)));
	if (settings->compression == HFILE_COMPRESSION_ZSTD)
		set_column(row, FILES_ZSTD_CODEC,
				   CStringGetTextDatum(hfile_zstd_codec_name(settings->zstd_codec)));
	if (settings->bloom == HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH)
		set_column(row, FILES_BLOOM_PREFIX_LENGTH, Int32GetDatum(settings->bloom_prefix_length));
}

static void
describe_from_manifest(FilesRow *row, const Lookup *lookup, const FileSummary *file)
{
	const HFileSettings *settings = &file->settings;

	file_row_values(lookup->shown, file, row->values);
	memset(row->nulls, false, FILE_COLUMNS * sizeof(bool));
	set_settings(row, settings);
	set_column(row, FILES_BLOCK_SIZE, Int32GetDatum(settings->block_size));
	if (hfile_compression_levels(settings->compression).max != 0)
		set_column(row, FILES_COMPRESSION_LEVEL, Int32GetDatum(settings->compression_level));
}

static void
describe_from_file(FilesRow *row, const Lookup *lookup, const StoredItem *item)
{
	StoredFile *file = stored_file_open(lookup, item, &(HFileReadOptions){0});
	HFileSummary summary = hfile_reader_summary(file->reader);

	/* The index may begin with a made-up key, so ask the first cell. */
	const HFileEntry *first = stored_file_next(file);

	set_column(row, FILE_PATH, CStringGetTextDatum(item->shown));
	set_column(row, FILE_CELLS, Int64GetDatum(summary.cells));
	set_column(row, FILE_BYTES, Int64GetDatum(file->size));
	set_settings(row, &summary.settings);
	if (first != NULL)
	{
		set_column(row, FILE_FAMILY, family_datum(first->family));
		set_column(row, FILE_FIRST_KEY, key_datum(first->row));
	}
	if (summary.last_row.len > 0)
		set_column(row, FILE_LAST_KEY, key_datum(summary.last_row));
	if (summary.has_time_range)
	{
		set_column(row, FILE_MIN_TS, Int64GetDatum(summary.min_timestamp));
		set_column(row, FILE_MAX_TS, Int64GetDatum(summary.max_timestamp));
	}
	stored_file_close(file);
}

Datum
hfile_sql_files(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Lookup *lookup = lookup_name(string_argument(fcinfo, 0, "name"), false);
	MemoryContext per_file =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_files", ALLOCSET_SMALL_SIZES);
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, lookup->files)
	{
		const StoredItem *item = lfirst(cell);
		MemoryContext caller = MemoryContextSwitchTo(per_file);
		FilesRow row = {0};

		CHECK_FOR_INTERRUPTS();
		memset(row.nulls, true, sizeof(row.nulls));
		if (item->summary != NULL)
			describe_from_manifest(&row, lookup, item->summary);
		else
			describe_from_file(&row, lookup, item);
		tuplestore_putvalues(result->setResult, result->setDesc, row.values, row.nulls);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(per_file);
	}
	return (Datum) 0;
}
