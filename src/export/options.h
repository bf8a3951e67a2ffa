/*
 * options.h
 *	  What the pipeline is told to do.  The values have been checked.
 */
#ifndef EXPORT_OPTIONS_H
#define EXPORT_OPTIONS_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "format/cell.h"
#include "format/settings.h"

#define NO_TIMESTAMP (-1)

typedef enum NullMode
{
	NULLS_DELETE,
	NULLS_SKIP
} NullMode;

typedef enum RollMode
{
	ROLL_FAMILY,
	ROLL_TOGETHER
} RollMode;

typedef struct FamilyOptions
{
	char *name; /* in UTF-8 */
	HFileSettings settings;
} FamilyOptions;

typedef struct ExportOptions
{
	Jsonb *given;
	NullMode nulls;
	bool replace_rows;
	int64 timestamp; /* or NO_TIMESTAMP */
	int64 ttl;		 /* or HFILE_NO_TTL */
	HFileBytes *splits;
	int nsplits;
	int64 max_file_size;
	RollMode roll;
	bool presorted;
	bool overwrite;
	int64 max_cell_size;
	HFileSettings settings;
	List *families; /* of FamilyOptions */

	/* For a run of a series. */
	double max_deleted;
	bool full;
} ExportOptions;

#endif /* EXPORT_OPTIONS_H */
