/*
 * types.h
 *	  The conversions that the table of types in value.c is made of.
 *
 * Private to this folder.  Every text_* and print_* function gives what the type's cast to
 * text gives under default settings, without the function manager's cost.
 */
#ifndef VALUES_TYPES_H
#define VALUES_TYPES_H

#include "compat.h"
#include "fmgr.h"
#include "format/wire.h"
#include "port/pg_bswap.h"
#include "values/value.h"

typedef void ValueAppend(ValueEncoder *encoder, Datum value, StringInfo out);

/* The inverse of a binary_* function.  It raises an error on bad bytes. */
typedef Datum ValueRead(HFileBytes bytes);

typedef struct ValueType
{
	Oid oid;
	ValuePrint *print;	 /* gives the text, for a type of fixed size */
	ValueAppend *text;	 /* for any other; neither if the text format is the binary */
	ValueAppend *binary; /* NULL if the binary format is the text */
	ValueRead *read;
	bool characters; /* does text append in the database's encoding? */
} ValueType;

/* NULL for a type that has no conversion of its own. */
extern const ValueType *value_type_find(Oid type);

static inline bool
value_type_is_binary(const ValueType *type, ValueFormat format)
{
	return type != NULL && type->binary != NULL &&
		   (format == VALUE_FORMAT_BINARY || (type->print == NULL && type->text == NULL));
}

/* number.c */
extern ValuePrint print_bool, print_int2, print_int4, print_int8, print_oid, print_money;
extern ValueAppend binary_bool, binary_int2, binary_int4, binary_int8;
extern ValueRead read_bool, read_int2, read_int4, read_int8;

/* Reads exactly width big-endian bytes; the type is for the error message. */
extern uint64 read_big_endian(HFileBytes bytes, size_t width, Oid type);

/* float.c */
extern ValuePrint print_float4, print_float8;
extern ValueAppend binary_float4, binary_float8;
extern ValueRead read_float4, read_float8;

/* numeric.c */
extern ValueAppend text_numeric, binary_numeric;
extern ValueRead read_numeric;

/* datetime.c */
extern ValuePrint print_date, print_time, print_timestamp, print_timestamptz;
extern ValueAppend text_interval, binary_date, binary_timestamp;
extern ValueRead read_date, read_timestamp;

/* identifiers.c */
extern ValuePrint print_uuid;
extern ValueAppend text_inet;

/* strings.c */
extern ValueAppend text_varlena, text_bpchar, text_cstring;
extern ValueRead read_bytea;

/* Converts what the given encoder appends from the database's encoding to UTF-8. */
extern ValueEncoder *utf8_encoder_create(ValueEncoder *characters);

/* enum.c: remembers what the given encoder appends for each label. */
extern ValueEncoder *enum_encoder_create(ValueEncoder *labels);

/* generic.c: these two append in the database's encoding. */
extern ValueEncoder *output_encoder_create(Oid type);
extern ValueEncoder *cast_encoder_create(Oid type);

/* PG_DETOAST_DATUM_PACKED, without the call for a value that is stored inline. */
static inline struct varlena *
varlena_in_memory(Datum value)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(value);

	return unlikely(varlena_is_toasted(stored)) ? pg_detoast_datum_packed(stored) : stored;
}

/* Makes room for at most this many bytes, and returns where they go. */
static inline char *
append_begin(StringInfo out, int most)
{
	if (unlikely(most >= out->maxlen - out->len))
		enlargeStringInfo(out, most);
	return out->data + out->len;
}

static inline void
append_end(StringInfo out, const char *end)
{
	out->len = (int) (end - out->data);
}

static inline void
append_bytes(StringInfo out, const void *data, int len)
{
	char *to = append_begin(out, len);

	out->len += len;
	hfile_put_bytes((uint8 *) to, hfile_bytes(data, len));
}

/* Appends the low width bytes of value. */
static inline void
append_big_endian(StringInfo out, uint64 value, int width)
{
	uint64 bytes = pg_hton64(value << (64 - 8 * width));

	append_bytes(out, &bytes, width);
}

#endif /* VALUES_TYPES_H */
