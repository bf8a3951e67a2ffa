/*
 * manifest.h
 *	  What an export records about itself.  docs/storage.md gives the layout.
 */
#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "format/writer.h"
#include "store/owner.h"

typedef enum ClosedBy
{
	CLOSED_BY_SIZE,
	CLOSED_BY_REGION,
	CLOSED_BY_TOGETHER,
	CLOSED_BY_END
} ClosedBy;

/* NULL past the last reason. */
extern const char *closed_by_name(int closed_by);

/* One file.  It feeds the result rows, the manifest and hfile_files(). */
typedef struct FileSummary
{
	char *family; /* in UTF-8 */
	char *path;	  /* inside the export, in UTF-8: "family/name" */
	int region;	  /* from 0 */
	ClosedBy closed_by;
	uint32 crc32c;
	HFileSettings settings;
	HFileStats stats;
} FileSummary;

typedef struct ExportTotals
{
	int64 rows_put;		/* rows with a put */
	int64 rows_deleted; /* rows with delete markers alone, one of them for a family */
	int64 rows_empty;	/* other rows of the input: all their values were NULL */
	int64 cells;
	int64 deletes;
	int64 repeats;
	int64 files;
	int64 bytes;
} ExportTotals;

/* What a run of a series adds. */
typedef struct RunInfo
{
	int number; /* from 1; 0 in an export outside any series */
	bool full;
	int64 rows; /* that the query returned, and so the state holds */
	int64 rows_unchanged;
	List *families;		/* names in UTF-8: all that the series has named up to this run */
	FileSummary *state; /* NULL when rows is 0 */

	/* Set by the store. */
	char predecessor[ID_SIZE]; /* empty in the first run */
	int64 snapshot;			   /* grows with the transactions that the query could see */
} RunInfo;

typedef struct Manifest
{
	Jsonb *options;	 /* as the caller gave them */
	int64 timestamp; /* for cells with none of their own */
	ExportTotals totals;
	List *files; /* of FileSummary, by family and then by key */
	RunInfo run;

	/* Set by the store. */
	char id[ID_SIZE];
	Owner owner;
	int64 started; /* milliseconds since 1970 */
	int64 finished;
} Manifest;

/* Appends the text of _manifest.json. */
extern void manifest_write(StringInfo out, const Manifest *manifest);

/*
 * Reads the manifest of the export in a folder.  For a damaged or missing one
 * it returns NULL and sets *problem to a sentence.  Every path in the result is
 * a plain name inside its family's folder.
 */
extern Manifest *manifest_read(int dir, const char *folder, char **problem);

/* The same for a file that has been read already. */
extern Manifest *manifest_parse(Document document, char **problem);

#endif /* STORE_MANIFEST_H */
