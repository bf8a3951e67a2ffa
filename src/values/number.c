/*
 * number.c
 *	  Booleans, integers and money.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/cash.h"
#include "values/digits.h"
#include "values/types.h"

const char digit_pairs[] = "0001020304050607080910111213141516171819"
						   "2021222324252627282930313233343536373839"
						   "4041424344454647484950515253545556575859"
						   "6061626364656667686970717273747576777879"
						   "8081828384858687888990919293949596979899";

const uint64 powers_of_ten[UINT64_DIGITS] = {
	UINT64CONST(1),
	UINT64CONST(10),
	UINT64CONST(100),
	UINT64CONST(1000),
	UINT64CONST(10000),
	UINT64CONST(100000),
	UINT64CONST(1000000),
	UINT64CONST(10000000),
	UINT64CONST(100000000),
	UINT64CONST(1000000000),
	UINT64CONST(10000000000),
	UINT64CONST(100000000000),
	UINT64CONST(1000000000000),
	UINT64CONST(10000000000000),
	UINT64CONST(100000000000000),
	UINT64CONST(1000000000000000),
	UINT64CONST(10000000000000000),
	UINT64CONST(100000000000000000),
	UINT64CONST(1000000000000000000),
	UINT64CONST(10000000000000000000),
};

uint64
read_big_endian(HFileBytes bytes, size_t width, Oid type)
{
	uint64 value = 0;

	if (bytes.len != width)
		ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
						errmsg("invalid binary value for type %s", format_type_be(type)),
						errdetail("Its length is %zu, but must be %zu.", bytes.len, width),
						errhint("Use the type and format that the value was written with.")));
	for (size_t i = 0; i < width; i++)
		value = value << 8 | bytes.data[i];
	return value;
}

char *
print_bool(char *to, Datum value)
{
	static const char words[2][8] = {"false", "true"};
	bool truth = DatumGetBool(value);

	memcpy(to, words[truth], sizeof(words[0]));
	return to + strlen("false") - truth;
}

void
binary_bool(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_big_endian(out, DatumGetBool(value) ? 0xFF : 0x00, 1);
}

Datum
read_bool(HFileBytes bytes)
{
	return BoolGetDatum(read_big_endian(bytes, 1, BOOLOID) != 0);
}

static pg_attribute_always_inline char *
put_integer(char *to, int64 value)
{
	return put_unsigned(put_sign(to, value < 0), magnitude(value));
}

char *
print_int2(char *to, Datum value)
{
	return put_integer(to, DatumGetInt16(value));
}

void
binary_int2(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_big_endian(out, (uint16) DatumGetInt16(value), 2);
}

Datum
read_int2(HFileBytes bytes)
{
	return Int16GetDatum((int16) read_big_endian(bytes, 2, INT2OID));
}

char *
print_int4(char *to, Datum value)
{
	return put_integer(to, DatumGetInt32(value));
}

void
binary_int4(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_big_endian(out, (uint32) DatumGetInt32(value), 4);
}

Datum
read_int4(HFileBytes bytes)
{
	return Int32GetDatum((int32) read_big_endian(bytes, 4, INT4OID));
}

char *
print_int8(char *to, Datum value)
{
	return put_integer(to, DatumGetInt64(value));
}

void
binary_int8(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_big_endian(out, (uint64) DatumGetInt64(value), 8);
}

Datum
read_int8(HFileBytes bytes)
{
	return Int64GetDatum((int64) read_big_endian(bytes, 8, INT8OID));
}

char *
print_oid(char *to, Datum value)
{
	return put_integer(to, DatumGetObjectId(value));
}

/* As the C locale prints it.  Switching lc_monetary for each value costs microseconds. */
char *
print_money(char *to, Datum value)
{
	Cash cash = DatumGetCash(value);
	char dollars[UINT64_DIGITS] = {0};
	int count = (int) (put_unsigned(dollars, magnitude(cash) / 100) - dollars);

	to = put_sign(to, cash < 0);
	*to++ = '$';
	for (int i = 0; i < count; i++)
	{
		if (i > 0 && (count - i) % 3 == 0)
			*to++ = ',';
		*to++ = dollars[i];
	}
	*to++ = '.';
	return put_2_digits(to, (uint32) (magnitude(cash) % 100));
}
