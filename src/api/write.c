/*
 * write.c
 *	  hfile_export() and hfile_sync(): exports of a query.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "api/argument.h"
#include "api/file_row.h"
#include "api/query.h"
#include "api/receiver.h"

enum
{
	ARG_NAME,
	ARG_QUERY,
	ARG_OPTIONS,
	ARG_PARAMS
};

/* Runs the query of a call into a new export, which the caller finishes. */
static Export *
export_query(FunctionCallInfo fcinfo, OptionScope scope)
{
	const char *name = string_argument(fcinfo, ARG_NAME, scope == SCOPE_SYNC ? "series" : "name");
	const char *query = string_argument(fcinfo, ARG_QUERY, "query");
	CallOptions *options = parse_options(fcinfo->args[ARG_OPTIONS], scope);
	Export *export = export_begin(&options->export);

	if (scope == SCOPE_SYNC)
		export_claim_run(export, name);
	else
		export_claim(export, name);
	run_query(query, fcinfo, ARG_PARAMS, create_export_receiver(export, options));
	return export;
}

PG_FUNCTION_INFO_V1(hfile_sql_export);

Datum
hfile_sql_export(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	Export *export;
	const ExportResult *result;
	ListCell *item;

	InitMaterializedSRF(fcinfo, 0);
	export = export_query(fcinfo, SCOPE_EXPORT);
	result = export_finish(export);
	foreach(item, result->manifest.files)
	{
		Datum values[FILE_COLUMNS];
		bool nulls[FILE_COLUMNS] = {false};

		file_row_values(result->path, lfirst(item), values);
		tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
	}
	export_end(export);
	return (Datum) 0;
}

static Datum
run_row(TupleDesc type, const ExportResult *result)
{
	const Manifest *manifest = &result->manifest;
	Datum values[] = {CStringGetTextDatum(result->path),
					  Int32GetDatum(manifest->run.number),
					  BoolGetDatum(manifest->run.full),
					  Int64GetDatum(manifest->timestamp),
					  Int64GetDatum(manifest->run.rows),
					  Int64GetDatum(manifest->run.rows_unchanged),
					  Int64GetDatum(manifest->totals.rows_put),
					  Int64GetDatum(manifest->totals.rows_empty),
					  Int64GetDatum(manifest->totals.rows_deleted),
					  Int64GetDatum(manifest->totals.cells),
					  Int64GetDatum(manifest->totals.files),
					  Int64GetDatum(manifest->totals.bytes)};
	bool nulls[lengthof(values)] = {false};

	return HeapTupleGetDatum(heap_form_tuple(type, values, nulls));
}

PG_FUNCTION_INFO_V1(hfile_sql_sync);

Datum
hfile_sql_sync(PG_FUNCTION_ARGS)
{
	TupleDesc type;
	Export *export;
	Datum row;

	if (get_call_result_type(fcinfo, NULL, &type) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	export = export_query(fcinfo, SCOPE_SYNC);
	row = run_row(BlessTupleDesc(type), export_finish(export));
	export_end(export);
	return row;
}
