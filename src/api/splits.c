/*
 * splits.c
 *	  SQL functions for split keys, and for the notation that HBase prints keys in.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "port/pg_bswap.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "api/utf8.h"
#include "compat.h"
#include "values/shell.h"

PG_FUNCTION_INFO_V1(hfile_sql_even_splits);
PG_FUNCTION_INFO_V1(hfile_sql_read_splits);
PG_FUNCTION_INFO_V1(hfile_sql_escape);
PG_FUNCTION_INFO_V1(hfile_sql_unescape);

#define MAX_REGIONS 1000000
#define POINT_LEN 8

/* Each divides the numbers from 0 to last evenly, and prints a point in POINT_LEN bytes. */
typedef struct Algorithm
{
	const char *name;
	const char *hbase_name;
	uint64 last;
	const char *format; /* for snprintf; NULL for big-endian bytes */
} Algorithm;

static const Algorithm algorithms[] = {
	{"hex", "HexStringSplit", PG_UINT32_MAX, "%08x"},
	{"decimal", "DecimalStringSplit", 99999999, "%08u"},
	{"uniform", "UniformSplit", PG_UINT64_MAX, NULL},
};

static const Algorithm *
find_algorithm(const char *name)
{
	for (size_t i = 0; i < lengthof(algorithms); i++)
	{
		if (pg_strcasecmp(name, algorithms[i].name) == 0 ||
			pg_strcasecmp(name, algorithms[i].hbase_name) == 0)
			return &algorithms[i];
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown split algorithm \"%s\"", name),
					errhint("The algorithms are \"hex\", \"decimal\" and \"uniform\".")));
}

static bytea *
split_point(const Algorithm *algorithm, uint64 point)
{
	char key[POINT_LEN + 1];
	uint64 big_endian = pg_hton64(point);

	if (algorithm->format != NULL)
		snprintf(key, sizeof(key), algorithm->format, (unsigned) point);
	else
		memcpy(key, &big_endian, POINT_LEN);
	return cstring_to_text_with_len(key, POINT_LEN);
}

static Datum
bytea_array(const List *keys)
{
	Datum *elements = palloc(list_length(keys) * sizeof(Datum));

	for (int i = 0; i < list_length(keys); i++)
		elements[i] = PointerGetDatum(list_nth(keys, i));
	PG_RETURN_ARRAYTYPE_P(
		construct_array(elements, list_length(keys), BYTEAOID, -1, false, TYPALIGN_INT));
}

Datum
hfile_sql_even_splits(PG_FUNCTION_ARGS)
{
	int regions = PG_GETARG_INT32(0);
	const Algorithm *algorithm = find_algorithm(text_to_cstring(PG_GETARG_TEXT_PP(1)));
	List *keys = NIL;
	uint64 step;

	if (regions < 1 || regions > MAX_REGIONS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the number of regions must be between 1 and %d", MAX_REGIONS)));

	/* (last + 1) / regions, where last + 1 may be 2^64. */
	step = (algorithm->last - regions + 1) / regions + 1;
	for (int i = 1; i < regions; i++)
		keys = lappend(keys, split_point(algorithm, i * step));
	return bytea_array(keys);
}

Datum
hfile_sql_read_splits(PG_FUNCTION_ARGS)
{
	return bytea_array(shell_read_splits(utf8_text(PG_GETARG_TEXT_PP(0))));
}

Datum
hfile_sql_escape(PG_FUNCTION_ARGS)
{
	const bytea *bytes = PG_GETARG_BYTEA_PP(0);
	size_t len = VARSIZE_ANY_EXHDR(bytes);
	const size_t most = (MaxAllocSize - VARHDRSZ - 1) / 4;
	text *result;

	if (len > most)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("cannot escape more than %zu bytes", most)));

	result = palloc(VARHDRSZ + 4 * len + 1);
	len = hfile_escape(hfile_bytes(VARDATA_ANY(bytes), len), VARDATA(result));
	SET_VARSIZE(result, VARHDRSZ + len);
	PG_RETURN_TEXT_P(result);
}

Datum
hfile_sql_unescape(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(shell_unescape(utf8_text(PG_GETARG_TEXT_PP(0))));
}
