/*
 * file_row.h
 *	  A file's summary as the columns of the SQL type hfile.
 */
#ifndef API_FILE_ROW_H
#define API_FILE_ROW_H

#include "store/manifest.h"

enum
{
	FILE_PATH,
	FILE_FAMILY,
	FILE_REGION,
	FILE_FIRST_KEY,
	FILE_LAST_KEY,
	FILE_ROWS,
	FILE_CELLS,
	FILE_DELETES,
	FILE_MIN_TS,
	FILE_MAX_TS,
	FILE_BYTES,
	FILE_RAW_BYTES,
	FILE_CLOSED_BY,
	FILE_COLUMNS
};

/* Fills FILE_COLUMNS values, none of them null.  folder is the export's absolute path. */
extern void file_row_values(const char *folder, const FileSummary *file, Datum *values);

/* A row key as bytea. */
extern Datum key_datum(HFileBytes key);

#endif /* API_FILE_ROW_H */
