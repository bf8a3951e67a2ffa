/*
 * generic.c
 *	  Text of the types that have no fast path, from PostgreSQL's own functions.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
#include "values/cast.h"
#include "values/pin.h"
#include "values/types.h"

typedef struct OutputEncoder
{
	ValueEncoder base;
	int pins;
	FmgrInfo function;
} OutputEncoder;

typedef struct CastEncoder
{
	ValueEncoder base;
	ValueCast *cast;
} CastEncoder;

static Datum
call_output(void *function, Datum value)
{
	return FunctionCall1(function, value);
}

static void
append_output(ValueEncoder *base, Datum value, StringInfo out)
{
	OutputEncoder *encoder = (OutputEncoder *) base;

	text_cstring(base, call_pinned(encoder->pins, call_output, &encoder->function, value), out);
}

ValueEncoder *
output_encoder_create(Oid type)
{
	OutputEncoder *encoder = palloc0(sizeof(OutputEncoder));
	Oid function;
	bool is_varlena;

	encoder->base.append = append_output;
	encoder->pins = pins_for_type(type);
	getTypeOutputInfo(type, &function, &is_varlena);
	fmgr_info(function, &encoder->function);
	return &encoder->base;
}

static void
append_cast(ValueEncoder *base, Datum value, StringInfo out)
{
	text_varlena(base, value_cast_apply_pinned(((CastEncoder *) base)->cast, value), out);
}

ValueEncoder *
cast_encoder_create(Oid type)
{
	CastEncoder *encoder = palloc0(sizeof(CastEncoder));

	encoder->base.append = append_cast;
	encoder->cast = value_cast_create(type, TEXTOID, -1, COERCION_EXPLICIT);
	return &encoder->base;
}
