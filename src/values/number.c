/*
 * number.c
 *	  Booleans, integers, floats and money.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/cash.h"
#include "values/digits.h"
#include "values/types.h"

/* Java's Float.NaN and Double.NaN.  The bits of a computed NaN vary by processor. */
#define JAVA_FLOAT_NAN 0x7FC00000
#define JAVA_DOUBLE_NAN UINT64CONST(0x7FF8000000000000)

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

void
text_bool(ValueEncoder *encoder, Datum value, StringInfo out)
{
	static const char words[2][8] = {"false", "true"};
	bool truth = DatumGetBool(value);

	memcpy(append_begin(out, sizeof(words[0])), words[truth], sizeof(words[0]));
	out->len += truth ? 4 : 5;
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

static pg_attribute_always_inline void
append_integer(StringInfo out, int64 value)
{
	char *to = append_begin(out, 1 + UINT64_DIGITS);

	append_end(out, put_unsigned(put_sign(to, value < 0), magnitude(value)));
}

void
text_int2(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_integer(out, DatumGetInt16(value));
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

void
text_int4(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_integer(out, DatumGetInt32(value));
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

void
text_int8(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_integer(out, DatumGetInt64(value));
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

void
text_oid(ValueEncoder *encoder, Datum value, StringInfo out)
{
	append_integer(out, DatumGetObjectId(value));
}

/*
 * Many floats were typed as short decimals, and print several times faster that
 * way than through Ryu.  No two decimals of at most FLT_DIG or DBL_DIG digits
 * give the same float, so one that reads back right is the shortest.  Returns
 * NULL if there is none with up to six places, or if it takes an exponent.
 */
static pg_attribute_always_inline char *
put_short_decimal(char *to, double number, bool single)
{
	double size = fabs(number);
	int places;
	double factor;
	int64 scaled;
	double back;
	uint64 millionths;

	if (FLT_EVAL_METHOD != 0 || !(size >= 1e-4 && size < (single ? 999999 : 999999999)))
		return NULL;

	places = single ? FLT_DIG - count_digits((uint32) size) : 6;
	factor = single ? (uint32) powers_of_ten[places] : 1e6;
	scaled = (int64) (size * factor + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
	back = (double) scaled / factor;
	if ((single ? (float4) back : back) != size)
		return NULL;

	millionths = single ? scaled * powers_of_ten[6 - places] : (uint64) scaled;
	to = put_unsigned(put_sign(to, number < 0), millionths / 1000000);
	return put_millionths(to, millionths % 1000000);
}

void
text_float4(ValueEncoder *encoder, Datum value, StringInfo out)
{
	float4 number = DatumGetFloat4(value);
	char *to = append_begin(out, FLOAT_SHORTEST_DECIMAL_LEN);
	char *end = put_short_decimal(to, number, true);

	append_end(out, end != NULL ? end : to + float_to_shortest_decimal_bufn(number, to));
}

void
binary_float4(ValueEncoder *encoder, Datum value, StringInfo out)
{
	float4 number = DatumGetFloat4(value);
	uint32 bits;

	memcpy(&bits, &number, sizeof(bits));
	append_big_endian(out, isnan(number) ? JAVA_FLOAT_NAN : bits, sizeof(bits));
}

Datum
read_float4(HFileBytes bytes)
{
	uint32 bits = (uint32) read_big_endian(bytes, sizeof(bits), FLOAT4OID);
	float4 number;

	memcpy(&number, &bits, sizeof(number));
	return Float4GetDatum(number);
}

void
text_float8(ValueEncoder *encoder, Datum value, StringInfo out)
{
	float8 number = DatumGetFloat8(value);
	char *to = append_begin(out, DOUBLE_SHORTEST_DECIMAL_LEN);
	char *end = put_short_decimal(to, number, false);

	append_end(out, end != NULL ? end : to + double_to_shortest_decimal_bufn(number, to));
}

void
binary_float8(ValueEncoder *encoder, Datum value, StringInfo out)
{
	float8 number = DatumGetFloat8(value);
	uint64 bits;

	memcpy(&bits, &number, sizeof(bits));
	append_big_endian(out, isnan(number) ? JAVA_DOUBLE_NAN : bits, sizeof(bits));
}

Datum
read_float8(HFileBytes bytes)
{
	uint64 bits = read_big_endian(bytes, sizeof(bits), FLOAT8OID);
	float8 number;

	memcpy(&number, &bits, sizeof(number));
	return Float8GetDatum(number);
}

/* As the C locale prints it.  Switching lc_monetary for each value costs microseconds. */
void
text_money(ValueEncoder *encoder, Datum value, StringInfo out)
{
	Cash cash = DatumGetCash(value);
	char dollars[UINT64_DIGITS] = {0};
	int count = (int) (put_unsigned(dollars, magnitude(cash) / 100) - dollars);
	char *to = put_sign(append_begin(out, sizeof("-$92,233,720,368,547,758.08")), cash < 0);

	*to++ = '$';
	for (int i = 0; i < count; i++)
	{
		if (i > 0 && (count - i) % 3 == 0)
			*to++ = ',';
		*to++ = dollars[i];
	}
	*to++ = '.';
	append_end(out, put_2_digits(to, (uint32) (magnitude(cash) % 100)));
}
