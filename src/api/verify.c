/*
 * verify.c
 *	  hfile_verify().
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/tuplestore.h"

#include "api/argument.h"
#include "api/options.h"
#include "compat.h"
#include "export/pool.h"
#include "export/settings.h"
#include "store/verify.h"

PG_FUNCTION_INFO_V1(hfile_sql_verify);

static void
put_problem(void *arg, const char *path, int64 offset, const char *problem)
{
	ReturnSetInfo *result = arg;
	Datum values[] = {CStringGetTextDatum(path), Int64GetDatum(offset),
					  CStringGetTextDatum(problem)};
	bool nulls[] = {false, offset < 0, false};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

static void
set_splits(VerifyRequest *request, ArrayType *array)
{
	HFileBytes *splits;
	Datum *keys;
	int count;

	if (array_contains_nulls(array))
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("split keys must not be null")));
	deconstruct_array(array, BYTEAOID, -1, false, TYPALIGN_INT, &keys, NULL, &count);
	splits = palloc(count * sizeof(HFileBytes));
	for (int i = 0; i < count; i++)
		add_split_key(splits, &request->nsplits, DatumGetByteaPP(keys[i]), i == 0);
	request->splits = splits;
}

Datum
hfile_sql_verify(PG_FUNCTION_ARGS)
{
	const char *name = string_argument(fcinfo, 0, "name");
	VerifyRequest request = {.report = put_problem, .arg = fcinfo->resultinfo};
	MemoryContext caller;
	Pool *pool;

	if (!PG_ARGISNULL(1))
		set_splits(&request, PG_GETARG_ARRAYTYPE_P(1));
	InitMaterializedSRF(fcinfo, 0);

	pool = pool_create(export_threads);
	request.executor = pool_executor(pool);
	caller = MemoryContextSwitchTo(pool_context(pool));
	verify_name(name, &request);
	MemoryContextSwitchTo(caller);
	pool_destroy(pool);
	return (Datum) 0;
}
