/*
 * encode.c
 *	  SQL functions that make the bytes of values and row keys, and read them back.
 *
 * They run once a row, so each call site keeps its encoders in fn_extra.
 */
#include "postgres.h"

#include "fmgr.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "api/choice.h"
#include "compat.h"
#include "values/decode.h"
#include "values/salt.h"
#include "values/value.h"

PG_FUNCTION_INFO_V1(hfile_sql_encode);
PG_FUNCTION_INFO_V1(hfile_sql_decode);
PG_FUNCTION_INFO_V1(hfile_sql_key);
PG_FUNCTION_INFO_V1(hfile_sql_salt);

#define FORMAT_COUNT (VALUE_FORMAT_BINARY + 1)

/* What a call site knows of one argument.  The format may differ from row to row. */
typedef struct Argument
{
	Oid type;
	ValueEncoder *encoders[FORMAT_COUNT];
	ValueDecoder *decoders[FORMAT_COUNT];
} Argument;

typedef struct CallSite
{
	bool variadic; /* is the last argument an array of parts?  Its type is then the elements'. */
	Argument arguments[FLEXIBLE_ARRAY_MEMBER];
} CallSite;

static CallSite *
call_site_create(FmgrInfo *function, int count)
{
	CallSite *site = MemoryContextAllocZero(function->fn_mcxt, offsetof(CallSite, arguments) +
																   count * sizeof(Argument));

	for (int i = 0; i < count; i++)
	{
		site->arguments[i].type = get_fn_expr_argtype(function, i);
		if (!OidIsValid(site->arguments[i].type))
			elog(ERROR, "could not determine the type of argument %d", i + 1);
	}
	site->variadic = get_fn_expr_variadic(function);
	if (site->variadic)
		site->arguments[count - 1].type = get_base_element_type(site->arguments[count - 1].type);
	return site;
}

static inline CallSite *
call_site(FunctionCallInfo fcinfo)
{
	if (unlikely(fcinfo->flinfo->fn_extra == NULL))
		fcinfo->flinfo->fn_extra = call_site_create(fcinfo->flinfo, PG_NARGS());
	return fcinfo->flinfo->fn_extra;
}

static inline ValueEncoder *
argument_encoder(FunctionCallInfo fcinfo, int index, ValueFormat format)
{
	Argument *argument = &call_site(fcinfo)->arguments[index];

	if (unlikely(argument->encoders[format] == NULL))
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		argument->encoders[format] = value_encoder_create(argument->type, format);
		MemoryContextSwitchTo(caller);
	}
	return argument->encoders[format];
}

static ValueDecoder *
argument_decoder(FunctionCallInfo fcinfo, int index, ValueFormat format)
{
	Argument *argument = &call_site(fcinfo)->arguments[index];

	if (unlikely(argument->decoders[format] == NULL))
	{
		Node *call = fcinfo->flinfo->fn_expr;
		int32 typmod =
			IsA(call, FuncExpr) ? exprTypmod(list_nth(((FuncExpr *) call)->args, index)) : -1;
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		argument->decoders[format] = value_decoder_create(argument->type, typmod, format);
		MemoryContextSwitchTo(caller);
	}
	return argument->decoders[format];
}

static ValueFormat
format_argument(FunctionCallInfo fcinfo, int index)
{
	const text *given;
	int format;

	if (PG_ARGISNULL(index))
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("format must not be null")));

	given = PG_GETARG_TEXT_PP(index);
	format = choice_find(value_format_name, VARDATA_ANY(given), VARSIZE_ANY_EXHDR(given));
	if (format < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("argument %d is not the name of a format", index + 1),
						errhint("The formats are \"text\" and \"binary\".")));
	return format;
}

/* Starts a bytea whose first bytes are filled in later; small, as most keys are. */
static inline StringInfoData
bytea_begin(int reserved)
{
	const int room = 128;

	return (StringInfoData){.data = palloc(room), .len = VARHDRSZ + reserved, .maxlen = room};
}

static inline Datum
bytea_end(StringInfo out)
{
	SET_VARSIZE(out->data, out->len);
	return PointerGetDatum(out->data);
}

Datum
hfile_sql_encode(PG_FUNCTION_ARGS)
{
	StringInfoData out = bytea_begin(0);

	value_append(argument_encoder(fcinfo, 0, format_argument(fcinfo, 1)), PG_GETARG_DATUM(0), &out);
	return bytea_end(&out);
}

Datum
hfile_sql_decode(PG_FUNCTION_ARGS)
{
	ValueDecoder *decoder = argument_decoder(fcinfo, 1, format_argument(fcinfo, 2));
	const bytea *stored;
	HFileBytes bytes;

	if (PG_ARGISNULL(0))
	{
		(void) value_decode(decoder, NULL); /* a domain may forbid null */
		PG_RETURN_NULL();
	}
	stored = PG_GETARG_BYTEA_PP(0);
	bytes = hfile_bytes(VARDATA_ANY(stored), VARSIZE_ANY_EXHDR(stored));
	return value_decode(decoder, &bytes);
}

static void
refuse_null_part(int number)
{
	ereport(ERROR,
			(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("part %d of the key is null", number),
			 errhint("Leave such rows out, or give the part a value with COALESCE.")));
}

static void
append_elements(ValueEncoder *encoder, ArrayType *parts, StringInfo out)
{
	ArrayIterator iterator = array_create_iterator(parts, 0, NULL);
	Datum part;
	bool isnull;

	for (int number = 1; array_iterate(iterator, &part, &isnull); number++)
	{
		if (isnull)
			refuse_null_part(number);
		value_append(encoder, part, out);
	}
	array_free_iterator(iterator);
}

Datum
hfile_sql_key(PG_FUNCTION_ARGS)
{
	ValueFormat format = format_argument(fcinfo, 0);
	bool variadic = call_site(fcinfo)->variadic;
	StringInfoData out = bytea_begin(0);

	for (int i = 1; i < PG_NARGS(); i++)
	{
		ValueEncoder *encoder = argument_encoder(fcinfo, i, format);

		if (PG_ARGISNULL(i))
			refuse_null_part(i);
		if (variadic)
			append_elements(encoder, PG_GETARG_ARRAYTYPE_P(i), &out);
		else
			value_append(encoder, PG_GETARG_DATUM(i), &out);
	}
	return bytea_end(&out);
}

Datum
hfile_sql_salt(PG_FUNCTION_ARGS)
{
	int digits = PG_GETARG_INT32(1);
	StringInfoData out;
	int start;

	if (digits < 1 || digits > SALT_MAX_DIGITS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a salt must have between 1 and %d digits", SALT_MAX_DIGITS)));

	out = bytea_begin(digits);
	start = out.len;
	value_append(argument_encoder(fcinfo, 0, VALUE_FORMAT_TEXT), PG_GETARG_DATUM(0), &out);
	salt_write(hfile_bytes(out.data + start, out.len - start), digits, out.data + VARHDRSZ);
	return bytea_end(&out);
}
