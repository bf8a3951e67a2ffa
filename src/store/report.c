/*
 * report.c
 *	  From HFileError to ereport().
 */
#include "postgres.h"

#include "store/report.h"

static int
sqlstate_of(const HFileError *error)
{
	switch (error->kind)
	{
		case HFILE_ERROR_MEMORY:
			return ERRCODE_OUT_OF_MEMORY;
		case HFILE_ERROR_CORRUPT:
			return ERRCODE_DATA_CORRUPTED;
		case HFILE_ERROR_UNSUPPORTED:
			return ERRCODE_FEATURE_NOT_SUPPORTED;
		case HFILE_ERROR_LIMIT:
			return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
		default:
			return ERRCODE_INTERNAL_ERROR;
	}
}

void
report_write_error(const HFileError *error)
{
	ereport(ERROR, (errcode(sqlstate_of(error)), errmsg("could not write an HFile"),
					errdetail_internal("%s", error->message)));
}

void
report_read_error(const HFileError *error, const char *path, const char *hint)
{
	ereport(ERROR, (errcode(sqlstate_of(error)),
					error->offset >= 0 ? errmsg("could not read HFile \"%s\" at offset %lld", path,
												(long long) error->offset)
									   : errmsg("could not read HFile \"%s\"", path),
					errdetail_internal("%s", error->message),
					error->kind == HFILE_ERROR_CORRUPT ? errhint("%s", hint) : 0));
}
