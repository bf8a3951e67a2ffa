/*
 * query.c
 *	  Runs the caller's SELECT through SPI, with the caller's rights and snapshot.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "parser/parse_node.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"

#include "api/query.h"

typedef struct Params
{
	int count;
	Datum *values;
	Oid *types;
	bool *nulls;
} Params;

static Params
get_params(FunctionCallInfo fcinfo, int first)
{
	Params params = {0};

	if (PG_NARGS() > first)
		params.count = extract_variadic_args(fcinfo, first, true, &params.values, &params.types,
											 &params.nulls);
	if (params.count < 0)
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("array of query parameters must not be null")));

	/* Undo the conversion of untyped literals to text, so that they take the type they meet. */
	for (int i = 0; i < params.count && !get_fn_expr_variadic(fcinfo->flinfo); i++)
	{
		if (get_fn_expr_argtype(fcinfo->flinfo, first + i) == UNKNOWNOID)
		{
			params.types[i] = UNKNOWNOID;
			params.values[i] = PG_GETARG_DATUM(first + i);
		}
	}
	return params;
}

/* The plan is used once, so a parameter can be a constant in it. */
static Node *
resolve_param(ParseState *pstate, ParamRef *ref)
{
	const Params *params = pstate->p_ref_hook_state;
	int i = ref->number - 1;
	int16 len;
	bool by_value;
	Datum value;

	if (i < 0 || i >= params->count)
		return NULL;
	get_typlenbyval(params->types[i], &len, &by_value);
	value = params->values[i];
	if (len == -1 && !params->nulls[i])
		value = PointerGetDatum(PG_DETOAST_DATUM(value));
	return (Node *) makeConst(params->types[i], -1, get_typcollation(params->types[i]), len, value,
							  params->nulls[i], by_value);
}

static void
set_up_parser(ParseState *pstate, void *params)
{
	pstate->p_paramref_hook = resolve_param;
	pstate->p_ref_hook_state = params;
}

/* Why the statements are not one plain SELECT, or NULL if they are. */
static const char *
select_problem(const List *sources)
{
	const CachedPlanSource *source;
	const Query *query;

	if (list_length(sources) != 1)
		return sources == NIL ? "It is empty." : "It has several statements.";
	source = linitial(sources);
	if (!IsA(source->raw_parse_tree->stmt, SelectStmt))
		return psprintf("Its command is %s.", GetCommandTagName(source->commandTag));
	query = linitial(source->query_list);
	if (query->commandType != CMD_SELECT)
		return "It has an INTO clause.";
	if (query->hasModifyingCTE)
		return "Its WITH clause modifies data.";
	if (query->rowMarks != NIL)
		return "It locks rows.";
	return NULL;
}

/* Whether PostgreSQL names an unlabeled expression after a column or field that it reads. */
static bool
is_named_after_column(const Node *node)
{
	for (;;)
	{
		if (IsA(node, TypeCast))
			node = ((const TypeCast *) node)->arg;
		else if (IsA(node, CollateClause))
			node = ((const CollateClause *) node)->arg;
		else if (IsA(node, A_Indirection) &&
				 IsA(llast(((const A_Indirection *) node)->indirection), A_Indices))
			node = ((const A_Indirection *) node)->arg;
		else
			return IsA(node, ColumnRef) || IsA(node, A_Indirection);
	}
}

/* A qualifier such as "count" or "coalesce" would load, and then nobody would find it. */
static void
check_aliases(const SelectStmt *select, const char *text)
{
	ListCell *item;

	while (select->op != SETOP_NONE)
		select = select->larg;
	foreach(item, select->targetList)
	{
		const ResTarget *target = lfirst(item);

		if (foreach_current_index(item) > 0 && target->name == NULL &&
			!is_named_after_column(target->val))
			ereport(ERROR, (errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
							errmsg("expression %d of the query has no name",
								   foreach_current_index(item) + 1),
							errdetail("Every column after the row key is stored under its name."),
							errhint("Name it with AS."),
							internalerrposition(pg_mbstrlen_with_len(text, target->location) + 1),
							internalerrquery(text)));
	}
}

/* The parser cuts a long name at a character boundary, which may lie short of the limit. */
static bool
may_be_truncated(const char *name, const char *text)
{
	size_t len = strlen(name);

	if (len + pg_database_encoding_max_length() < NAMEDATALEN)
		return false;
	for (const char *at = strstr(text, name); at != NULL; at = strstr(at + 1, name))
	{
		if (IS_HIGHBIT_SET(at[len]))
			return true;
	}
	return len == NAMEDATALEN - 1;
}

static void
check_name_lengths(TupleDesc columns, const char *text)
{
	for (int i = 1; i < columns->natts; i++)
	{
		const char *name = NameStr(TupleDescAttr(columns, i)->attname);

		if (may_be_truncated(name, text))
			ereport(
				ERROR,
				(errcode(ERRCODE_NAME_TOO_LONG),
				 errmsg("column name \"%s\" may have been truncated", name),
				 errdetail("PostgreSQL keeps at most %d bytes of a name.", NAMEDATALEN - 1),
				 errhint(
					 "Give it a shorter name with AS. A longer qualifier can be a key of a \"family:*\" column.")));
	}
}

static void
check_query(const List *sources, const char *text)
{
	const char *problem = select_problem(sources);
	const CachedPlanSource *source;

	if (problem != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("query must be one SELECT that only reads"),
						errdetail_internal("%s", problem)));
	source = linitial(sources);
	check_aliases((const SelectStmt *) source->raw_parse_tree->stmt, text);
	check_name_lengths(source->resultDesc, text);
}

void
run_query(const char *text, FunctionCallInfo fcinfo, int first_param, DestReceiver *receiver)
{
	Params params = get_params(fcinfo, first_param);
	SPIExecuteOptions options = {.read_only = true, .dest = receiver};
	SPIPlanPtr plan;
	int result;

	SPI_connect();
	plan = SPI_prepare_params(text, set_up_parser, &params, CURSOR_OPT_PARALLEL_OK);
	if (plan == NULL)
		elog(ERROR, "SPI_prepare_params failed: %s", SPI_result_code_string(SPI_result));
	check_query(SPI_plan_get_plan_sources(plan), text);
	result = SPI_execute_plan_extended(plan, &options);
	if (result < 0)
		elog(ERROR, "SPI_execute_plan_extended failed: %s", SPI_result_code_string(result));
	SPI_finish();
}
