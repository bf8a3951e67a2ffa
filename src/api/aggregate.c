/*
 * aggregate.c
 *	  hfile_agg(): an export of (key, family, qualifier, value) tuples.
 *
 * The executor does not sort for an ordered-set aggregate, so tuples arrive in
 * scan order, and each becomes a record of one cell.  It finishes one group
 * before it starts the next, so each call has one export open at a time.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "executor/nodeAgg.h"
#include "funcapi.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "api/argument.h"
#include "api/cell_time.h"
#include "api/choice.h"
#include "api/file_row.h"
#include "api/options.h"
#include "export/export.h"
#include "format/tally.h"

/* Arguments of the transition function, and then of the final one. */
enum
{
	ARG_STATE,
	ARG_KEY,
	ARG_FAMILY,
	ARG_QUALIFIER,
	ARG_VALUE,
	ARG_TIMESTAMP,
	ARG_KIND,

	ARG_NAME = 1,
	ARG_OPTIONS
};

typedef struct AggGroup
{
	CallOptions *options;
	Export *export;
	Schema *schema;
	RecordBuilder *builder;
	bool is_claimed;

	ValueEncoder *encoders[ARG_VALUE + 1];
	Oid timestamp_type;
	StringInfoData scratch[ARG_VALUE + 1];
	int family; /* of the last tuple, or -1 */
} AggGroup;

static const HFileKind kinds[] = {HFILE_PUT, HFILE_DELETE_VERSION, HFILE_DELETE_COLUMN,
								  HFILE_DELETE_FAMILY, HFILE_DELETE_FAMILY_VERSION};

static const char *
kind_choice(int choice)
{
	return choice < (int) lengthof(kinds) ? hfile_kind_name(kinds[choice]) : NULL;
}

/* Whether a condition on groups depends on anything but this call's result. */
static bool
depends_on_others(Node *node, void *call)
{
	if (node == NULL)
		return false;
	if (IsA(node, Aggref))
		return ((Aggref *) node)->aggfnoid != ((Aggref *) call)->aggfnoid;
	return IsA(node, Var) || expression_tree_walker(node, depends_on_others, call);
}

/* Refuses the forms of the call that we cannot honor, and returns the context of its state. */
static MemoryContext
check_call(FunctionCallInfo fcinfo)
{
	MemoryContext context;
	const Agg *plan;
	ListCell *item;

	if (AggCheckCallContext(fcinfo, &context) != AGG_CONTEXT_AGGREGATE)
		elog(ERROR, "hfile_agg called outside an aggregate");
	plan = castNode(Agg, ((AggState *) fcinfo->context)->ss.ps.plan);
	if (plan->groupingSets != NIL)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("hfile_agg cannot be used with grouping sets"),
						errhint("Use a plain GROUP BY.")));
	if (depends_on_others((Node *) plan->plan.qual, AggGetAggref(fcinfo)))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("hfile_agg cannot be used with a HAVING condition on other aggregates"),
				 errdetail("Each group is exported before the condition is tested."),
				 errhint("Choose the groups in a subquery, and join the rows to it.")));
	foreach(item, AggGetAggref(fcinfo)->aggorder)
	{
		bool descends = false;

		get_equality_op_for_ordering_op(lfirst_node(SortGroupClause, item)->sortop, &descends);
		if (descends)
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("hfile_agg cannot sort in descending order"),
							errdetail("Cells are always written in HBase's order."),
							errhint("Leave out DESC.")));
	}
	return context;
}

/* options is NULL for the form that takes none. */
static AggGroup *
begin_group(const NullableDatum *options)
{
	AggGroup *group = palloc0(sizeof(AggGroup));
	NullableDatum none = {DirectFunctionCall1(jsonb_in, CStringGetDatum("{}")), false};

	group->options = parse_options(options != NULL ? *options : none, SCOPE_EXPORT);
	group->export = export_begin(&group->options->export);
	group->schema = export_schema(group->export);
	group->builder = export_start(group->export);
	return group;
}

/* The executor passes direct arguments only to the final function, which is too late for us. */
static AggGroup *
begin_group_at_first_row(FunctionCallInfo fcinfo)
{
	AggState *node = (AggState *) fcinfo->context;
	const Aggref *call = AggGetAggref(fcinfo);
	const List *arguments = node->peragg[call->aggno].aggdirectargs;
	const Const *name = linitial(call->aggdirectargs);
	NullableDatum options;
	AggGroup *group;

	if (list_length(arguments) > 1)
		options.value =
			ExecEvalExprSwitchContext(lsecond(arguments), node->tmpcontext, &options.isnull);
	group = begin_group(list_length(arguments) > 1 ? &options : NULL);

	/* A constant will be the same in the final call, so a bad one can fail before any work. */
	if (IsA(name, Const) && !name->constisnull)
	{
		export_claim(group->export, TextDatumGetCString(name->constvalue));
		group->is_claimed = true;
	}
	return group;
}

static AggGroup *
prepare_for_tuples(FunctionCallInfo fcinfo)
{
	MemoryContext caller = MemoryContextSwitchTo(check_call(fcinfo));
	AggGroup *group = begin_group_at_first_row(fcinfo);
	ValueFormat formats[] = {[ARG_KEY] = group->options->key_format,
							 [ARG_FAMILY] = VALUE_FORMAT_TEXT,
							 [ARG_QUALIFIER] = VALUE_FORMAT_TEXT,
							 [ARG_VALUE] = group->options->format};

	for (int arg = ARG_KEY; arg <= ARG_VALUE; arg++)
	{
		group->encoders[arg] =
			value_encoder_create(get_fn_expr_argtype(fcinfo->flinfo, arg), formats[arg]);
		initStringInfo(&group->scratch[arg]);
	}
	group->schema->has_timestamps = PG_NARGS() > ARG_TIMESTAMP;
	group->schema->has_kinds = PG_NARGS() > ARG_KIND;
	if (group->schema->has_timestamps)
		group->timestamp_type = cell_timestamp_type(
			get_fn_expr_argtype(fcinfo->flinfo, ARG_TIMESTAMP), "timestamp of hfile_agg");
	group->family = -1;
	MemoryContextSwitchTo(caller);
	return group;
}

static inline bool
has_argument(FunctionCallInfo fcinfo, int arg)
{
	return PG_NARGS() > arg && !PG_ARGISNULL(arg);
}

static void
refuse_null(const AggGroup *group, const char *what)
{
	ereport(ERROR,
			(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			 errmsg("%s is null in input row %lld", what, (long long) group->builder->number),
			 errhint("Leave such rows out with WHERE or FILTER.")));
}

static inline HFileBytes
read_bytes(AggGroup *group, FunctionCallInfo fcinfo, int arg)
{
	return value_bytes(group->encoders[arg], PG_GETARG_DATUM(arg), &group->scratch[arg]);
}

static inline int
read_family(AggGroup *group, FunctionCallInfo fcinfo)
{
	HFileBytes name;

	if (PG_ARGISNULL(ARG_FAMILY))
		refuse_null(group, "family");
	name = read_bytes(group, fcinfo, ARG_FAMILY);
	if (group->family < 0 || !hfile_bytes_equal(name, group->schema->families[group->family].name))
		group->family = schema_family(group->schema, name);
	return group->family;
}

static HFileKind
read_kind(const text *name)
{
	int choice = choice_find(kind_choice, VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name));

	if (choice < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unrecognized kind of cell"), errdetail_choices(kind_choice),
						errhint_nearest(kind_choice, text_to_cstring(name))));
	return kinds[choice];
}

static inline void
add_cell(AggGroup *group, FunctionCallInfo fcinfo, HFileKind kind)
{
	bool has_value = kind == HFILE_PUT && !PG_ARGISNULL(ARG_VALUE);
	Column column = {read_family(group, fcinfo), hfile_text("")};
	HFileBytes value;

	if (!PG_ARGISNULL(ARG_QUALIFIER))
		column.qualifier = read_bytes(group, fcinfo, ARG_QUALIFIER);
	else if (!hfile_deletes_family(kind))
		refuse_null(group, "qualifier");
	if (column.qualifier.len > 0 && hfile_deletes_family(kind))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("a marker of kind \"%s\" cannot have a qualifier", hfile_kind_name(kind)),
				 errhint("Give NULL or '', or use \"delete_column\" to delete one column.")));
	if (has_value)
		value = read_bytes(group, fcinfo, ARG_VALUE);
	record_add_cell(group->builder, column, kind, has_value ? &value : NULL);
}

static inline void
build_record(AggGroup *group, FunctionCallInfo fcinfo)
{
	RecordBuilder *builder = group->builder;
	const CallOptions *options = group->options;
	int64 timestamp = options->export.timestamp;

	record_begin(builder);
	if (PG_ARGISNULL(ARG_KEY))
		record_refuse_key(builder, true);
	value_append(group->encoders[ARG_KEY], PG_GETARG_DATUM(ARG_KEY), &builder->bytes);
	record_end_key(builder);

	if (has_argument(fcinfo, ARG_TIMESTAMP))
		timestamp = cell_timestamp(PG_GETARG_DATUM(ARG_TIMESTAMP), group->timestamp_type,
								   options->check_timestamps);
	record_set_time(builder, timestamp, options->export.ttl);
	add_cell(group, fcinfo,
			 has_argument(fcinfo, ARG_KIND) ? read_kind(PG_GETARG_TEXT_PP(ARG_KIND)) : HFILE_PUT);
}

static void
tuple_error_context(void *builder)
{
	errcontext("input row %lld of hfile_agg", (long long) ((RecordBuilder *) builder)->number);
}

PG_FUNCTION_INFO_V1(hfile_sql_agg_add);

Datum
hfile_sql_agg_add(PG_FUNCTION_ARGS)
{
	AggGroup *group = PG_ARGISNULL(ARG_STATE) ? prepare_for_tuples(fcinfo)
											  : (AggGroup *) PG_GETARG_POINTER(ARG_STATE);
	ErrorContextCallback context = {error_context_stack, tuple_error_context, group->builder};

	error_context_stack = &context;
	build_record(group, fcinfo);
	error_context_stack = context.previous;
	export_add(group->export);
	PG_RETURN_POINTER(group);
}

static Datum
file_array(const ExportResult *result, Oid array_type)
{
	Oid row_type = get_element_type(array_type);
	TupleDesc columns = lookup_rowtype_tupdesc_copy(row_type, -1);
	ArrayBuildState *array = initArrayResult(row_type, CurrentMemoryContext, false);
	ListCell *item;

	foreach(item, result->manifest.files)
	{
		Datum values[FILE_COLUMNS];
		bool nulls[FILE_COLUMNS] = {false};

		file_row_values(result->path, lfirst(item), values);
		accumArrayResult(array, HeapTupleGetDatum(heap_form_tuple(columns, values, nulls)), false,
						 row_type, CurrentMemoryContext);
	}
	return makeArrayResult(array, CurrentMemoryContext);
}

PG_FUNCTION_INFO_V1(hfile_sql_agg_finish);

Datum
hfile_sql_agg_finish(PG_FUNCTION_ARGS)
{
	const char *name = string_argument(fcinfo, ARG_NAME, "name");
	AggGroup *group = PG_ARGISNULL(ARG_STATE) ? NULL : (AggGroup *) PG_GETARG_POINTER(ARG_STATE);
	Datum files;

	if (group == NULL)
	{
		check_call(fcinfo);
		group = begin_group(PG_NARGS() > ARG_OPTIONS ? &fcinfo->args[ARG_OPTIONS] : NULL);
	}
	if (!group->is_claimed)
		export_claim(group->export, name);
	files = file_array(export_finish(group->export), AggGetAggref(fcinfo)->aggtype);
	export_end(group->export);
	return files;
}
