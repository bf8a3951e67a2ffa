/*
 * value.c
 *	  The table of types, and the choice of an encoder.
 *
 * A type that is not in the table is still exported, as text, through its cast
 * or its output function.  A row here makes it faster or gives it a binary form.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"
#include "values/cast.h"
#include "values/types.h"

static const ValueType types[] = {
	{BOOLOID, text_bool, binary_bool, read_bool, false},
	{INT2OID, text_int2, binary_int2, read_int2, false},
	{INT4OID, text_int4, binary_int4, read_int4, false},
	{INT8OID, text_int8, binary_int8, read_int8, false},
	{FLOAT4OID, text_float4, binary_float4, read_float4, false},
	{FLOAT8OID, text_float8, binary_float8, read_float8, false},
	{NUMERICOID, text_numeric, binary_numeric, read_numeric, false},
	{DATEOID, text_date, binary_date, read_date, false},
	{TIMESTAMPOID, text_timestamp, binary_timestamp, read_timestamp, false},
	{TIMESTAMPTZOID, text_timestamptz, binary_timestamp, read_timestamp, false},
	{BYTEAOID, NULL, text_varlena, read_bytea, false},
	{OIDOID, text_oid, NULL, NULL, false},
	{MONEYOID, text_money, NULL, NULL, false},
	{TIMEOID, text_time, NULL, NULL, false},
	{INTERVALOID, text_interval, NULL, NULL, false},
	{UUIDOID, text_uuid, NULL, NULL, false},
	{INETOID, text_inet, NULL, NULL, false},
	{CIDROID, text_inet, NULL, NULL, false},
	{TEXTOID, text_varlena, NULL, NULL, true},
	{VARCHAROID, text_varlena, NULL, NULL, true},
	{JSONOID, text_varlena, NULL, NULL, true},
	{BPCHAROID, text_bpchar, NULL, NULL, true},
	{NAMEOID, text_cstring, NULL, NULL, true},
	{UNKNOWNOID, text_cstring, NULL, NULL, true},
};

const char *
value_format_name(int format)
{
	static const char *const names[] = {
		[VALUE_FORMAT_TEXT] = "text", [VALUE_FORMAT_BINARY] = "binary"};

	return format >= 0 && format < (int) lengthof(names) ? names[format] : NULL;
}

const ValueType *
value_type_find(Oid type)
{
	for (size_t i = 0; i < lengthof(types); i++)
	{
		if (types[i].oid == type)
			return &types[i];
	}
	return NULL;
}

static ValueEncoder *
plain_encoder_create(ValueAppend *append)
{
	ValueEncoder *encoder = palloc(sizeof(ValueEncoder));

	encoder->append = append;
	return encoder;
}

/* Takes the path that the parser would take for value::text. */
static ValueEncoder *
generic_encoder_create(Oid type)
{
	Oid function;
	ValueEncoder *encoder;

	switch (find_coercion_pathway(TEXTOID, type, COERCION_EXPLICIT, &function))
	{
		case COERCION_PATH_RELABELTYPE:
			return utf8_encoder_create(plain_encoder_create(text_varlena));
		case COERCION_PATH_FUNC:
			return utf8_encoder_create(cast_encoder_create(type));
		default:
			encoder = utf8_encoder_create(output_encoder_create(type));
			return type_is_enum(type) ? enum_encoder_create(encoder) : encoder;
	}
}

ValueEncoder *
value_encoder_create(Oid type, ValueFormat format)
{
	Oid base = getBaseType(type);
	const ValueType *known = value_type_find(base);
	ValueEncoder *encoder;

	if (value_type_is_binary(known, format))
		return plain_encoder_create(known->binary);
	if (known == NULL || value_cast_is_custom(base, TEXTOID))
		return generic_encoder_create(base);

	encoder = plain_encoder_create(known->text);
	return known->characters ? utf8_encoder_create(encoder) : encoder;
}
