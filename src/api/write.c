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
