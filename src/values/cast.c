/*
 * cast.c
 *	  Applies SQL casts to datums.
 *
 * The parser builds the cast and the executor runs it, so that its extra
 * arguments, privileges and domain constraints are just as in a query.
 */
#include "postgres.h"

#include "access/transam.h"
#include "executor/executor.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "values/cast.h"
#include "values/pin.h"

struct ValueCast
{
	Oid source;
	Oid target;
	int pins;
	ExprState *expression;
	ExprContext *context;
};

bool
value_cast_is_custom(Oid source, Oid target)
{
	Oid function;

	return find_coercion_pathway(target, source, COERCION_EXPLICIT, &function) ==
			   COERCION_PATH_FUNC &&
		   function >= FirstNormalObjectId;
}

ValueCast *
value_cast_create(Oid source, Oid target, int32 typmod, CoercionContext context)
{
	ValueCast *cast = palloc(sizeof(ValueCast));
	CaseTestExpr *input = makeNode(CaseTestExpr);
	Node *expression;

	input->typeId = source;
	input->typeMod = -1;
	input->collation = get_typcollation(source);
	expression = coerce_to_target_type(NULL, (Node *) input, source, target, typmod, context,
									   COERCE_IMPLICIT_CAST, -1);
	if (expression == NULL)
		elog(ERROR, "no cast from type %u to type %u", source, target);
	assign_expr_collations(NULL, expression);

	cast->source = source;
	cast->target = target;
	/* A user's function must find the names that it finds in any other query. */
	cast->pins = (pins_for_type(source) | pins_for_type(target)) & ~PIN_SEARCH_PATH;
	cast->expression = ExecInitExpr((Expr *) expression, NULL);
	cast->context = CreateStandaloneExprContext();
	return cast;
}

Datum
value_cast_apply(ValueCast *cast, Datum value, bool *isnull)
{
	cast->context->caseValue_datum = value;
	cast->context->caseValue_isNull = *isnull;
	return ExecEvalExpr(cast->expression, cast->context, isnull);
}

static Datum
apply_not_null(void *state, Datum value)
{
	ValueCast *cast = state;
	bool isnull = false;
	Datum result = value_cast_apply(cast, value, &isnull);

	if (isnull)
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("cast from type %s to type %s returned null",
							   format_type_be(cast->source), format_type_be(cast->target)),
						errhint("Write the cast in the query, where it may give null.")));
	return result;
}

Datum
value_cast_apply_pinned(ValueCast *cast, Datum value)
{
	return call_pinned(cast->pins, apply_not_null, cast, value);
}
