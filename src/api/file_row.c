/*
 * file_row.c
 *	  Rows of the SQL type hfile.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "api/file_row.h"

static char *
from_utf8(const char *string)
{
	return pg_any_to_server(string, (int) strlen(string), PG_UTF8);
}

Datum
key_datum(HFileBytes key)
{
	return PointerGetDatum(cstring_to_text_with_len((const char *) key.data, (int) key.len));
}

void
file_row_values(const char *folder, const FileSummary *file, Datum *values)
{
	const HFileStats *stats = &file->stats;

	values[FILE_PATH] = CStringGetTextDatum(psprintf("%s/%s", folder, from_utf8(file->path)));
	values[FILE_FAMILY] = CStringGetTextDatum(from_utf8(file->family));
	values[FILE_REGION] = Int32GetDatum(file->region);
	values[FILE_FIRST_KEY] = key_datum(stats->first_row);
	values[FILE_LAST_KEY] = key_datum(stats->last_row);
	values[FILE_ROWS] = Int64GetDatum(stats->rows);
	values[FILE_CELLS] = Int64GetDatum(stats->cells);
	values[FILE_DELETES] = Int64GetDatum(stats->deletes);
	values[FILE_MIN_TS] = Int64GetDatum(stats->min_timestamp);
	values[FILE_MAX_TS] = Int64GetDatum(stats->max_timestamp);
	values[FILE_BYTES] = Int64GetDatum(stats->bytes);
	values[FILE_RAW_BYTES] = Int64GetDatum(stats->raw_bytes);
	values[FILE_CLOSED_BY] = CStringGetTextDatum(closed_by_name(file->closed_by));
}
