/*
 * decode.c
 *	  Turns the bytes that HBase stores back into a datum.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "values/cast.h"
#include "values/decode.h"
#include "values/pin.h"
#include "values/types.h"

struct ValueDecoder
{
	/* The base type comes from the first of these three that is set. */
	ValueRead *read;
	ValueCast *from_text;
	FmgrInfo input;

	Oid input_param;
	int pins;
	ValueCast *constrain; /* applies a type modifier or a domain, if there is one */
};

ValueDecoder *
value_decoder_create(Oid type, int32 typmod, ValueFormat format)
{
	ValueDecoder *decoder = palloc0(sizeof(ValueDecoder));
	Oid base = getBaseType(type);
	const ValueType *known = value_type_find(base);

	if (value_type_is_binary(known, format))
		decoder->read = known->read;
	else if (value_cast_is_custom(TEXTOID, base))
		decoder->from_text = value_cast_create(TEXTOID, base, -1, COERCION_EXPLICIT);
	else
	{
		Oid function;

		getTypeInputInfo(base, &function, &decoder->input_param);
		fmgr_info(function, &decoder->input);
		decoder->pins = pins_for_type(base);
	}

	/* An explicit cast would cut a long string short without a word. */
	if (type != base || typmod >= 0)
		decoder->constrain = value_cast_create(base, type, typmod, COERCION_ASSIGNMENT);
	return decoder;
}

static Datum
call_input(void *state, Datum string)
{
	ValueDecoder *decoder = state;

	return InputFunctionCall(&decoder->input, DatumGetCString(string), decoder->input_param, -1);
}

static Datum
decode_text(ValueDecoder *decoder, HFileBytes bytes)
{
	char *utf8 = palloc(bytes.len + 1);
	char *string;

	memcpy(utf8, bytes.data, bytes.len);
	utf8[bytes.len] = '\0';
	string = pg_any_to_server(utf8, (int) bytes.len, PG_UTF8);

	if (decoder->from_text != NULL)
		return value_cast_apply_pinned(decoder->from_text, CStringGetTextDatum(string));
	return call_pinned(decoder->pins, call_input, decoder, CStringGetDatum(string));
}

Datum
value_decode(ValueDecoder *decoder, const HFileBytes *bytes)
{
	bool isnull = bytes == NULL;
	Datum value = (Datum) 0;

	if (!isnull)
		value = decoder->read != NULL ? decoder->read(*bytes) : decode_text(decoder, *bytes);
	if (decoder->constrain != NULL)
		value = value_cast_apply(decoder->constrain, value, &isnull);
	return value;
}
