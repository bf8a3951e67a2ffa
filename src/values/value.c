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
	{BOOLOID, print_bool, NULL, binary_bool, read_bool, false},
	{INT2OID, print_int2, NULL, binary_int2, read_int2, false},
	{INT4OID, print_int4, NULL, binary_int4, read_int4, false},
	{INT8OID, print_int8, NULL, binary_int8, read_int8, false},
	{FLOAT4OID, print_float4, NULL, binary_float4, read_float4, false},
	{FLOAT8OID, print_float8, NULL, binary_float8, read_float8, false},
	{NUMERICOID, NULL, text_numeric, binary_numeric, read_numeric, false},
	{DATEOID, print_date, NULL, binary_date, read_date, false},
	{TIMESTAMPOID, print_timestamp, NULL, binary_timestamp, read_timestamp, false},
	{TIMESTAMPTZOID, print_timestamptz, NULL, binary_timestamp, read_timestamp, false},
	{BYTEAOID, NULL, NULL, text_varlena, read_bytea, false},
	{OIDOID, print_oid, NULL, NULL, NULL, false},
	{MONEYOID, print_money, NULL, NULL, NULL, false},
	{TIMEOID, print_time, NULL, NULL, NULL, false},
	{INTERVALOID, NULL, text_interval, NULL, NULL, false},
	{UUIDOID, print_uuid, NULL, NULL, NULL, false},
	{INETOID, NULL, text_inet, NULL, NULL, false},
	{CIDROID, NULL, text_inet, NULL, NULL, false},
	{TEXTOID, NULL, text_varlena, NULL, NULL, true},
	{VARCHAROID, NULL, text_varlena, NULL, NULL, true},
	{JSONOID, NULL, text_varlena, NULL, NULL, true},
	{BPCHAROID, NULL, text_bpchar, NULL, NULL, true},
	{NAMEOID, NULL, text_cstring, NULL, NULL, true},
	{UNKNOWNOID, NULL, text_cstring, NULL, NULL, true},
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
	ValueEncoder *encoder = palloc0(sizeof(ValueEncoder));

	encoder->append = append;
	encoder->shape = append == text_varlena ? VALUE_STRING : VALUE_OPAQUE;
	return encoder;
}

static void
append_printed(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_end(out, encoder->print(append_begin(out, VALUE_PRINT_ROOM), value));
}

static ValueEncoder *
printing_encoder_create(const ValueType *type)
{
	ValueEncoder *encoder = plain_encoder_create(append_printed);

	encoder->print = type->print;
	if (get_typbyval(type->oid))
		encoder->shape = VALUE_WORD;
	else if (type->oid == UUIDOID)
		encoder->shape = VALUE_UUID;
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
	if (known->print != NULL)
		return printing_encoder_create(known);

	encoder = plain_encoder_create(known->text);
	return known->characters ? utf8_encoder_create(encoder) : encoder;
}
