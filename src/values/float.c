/*
 * float.c
 *	  Types real and double precision.
 *
 * The text is the shortest decimal that lies strictly between the midpoints to
 * a number's neighbors, and of those the nearest.  PostgreSQL finds it with Ryu.
 * For numbers of everyday size one exact product does, in far less time.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "format/wire.h"
#include "values/digits.h"
#include "values/types.h"

/* Java's Float.NaN and Double.NaN.  The bits of a computed NaN vary by processor. */
#define JAVA_FLOAT_NAN 0x7FC00000
#define JAVA_DOUBLE_NAN UINT64CONST(0x7FF8000000000000)

/* Units are counted in 4.60 fixed point, which is exact up to so many binary places. */
#define FRACTION_BITS 60
#define MAX_BINARY_PLACES 85

/* The most digits after the first. */
#define MAX_PLACES 16

/* From here down PostgreSQL writes an exponent. */
#define SMALL_EXPONENT (-5)

typedef struct ShortDecimal
{
	uint64 digits;
	int places;
} ShortDecimal;

#ifdef HAVE_INT128

static const uint64 powers_of_five[] = {
	UINT64CONST(1),
	UINT64CONST(5),
	UINT64CONST(25),
	UINT64CONST(125),
	UINT64CONST(625),
	UINT64CONST(3125),
	UINT64CONST(15625),
	UINT64CONST(78125),
	UINT64CONST(390625),
	UINT64CONST(1953125),
	UINT64CONST(9765625),
	UINT64CONST(48828125),
	UINT64CONST(244140625),
	UINT64CONST(1220703125),
	UINT64CONST(6103515625),
	UINT64CONST(30517578125),
	UINT64CONST(152587890625),
	UINT64CONST(762939453125),
	UINT64CONST(3814697265625),
	UINT64CONST(19073486328125),
	UINT64CONST(95367431640625),
	UINT64CONST(476837158203125),
	UINT64CONST(2384185791015625),
	UINT64CONST(11920928955078125),
	UINT64CONST(59604644775390625),
	UINT64CONST(298023223876953125),
	UINT64CONST(1490116119384765625),
};

/*
 * The decimal for significand / 2^binary_places.  We take so many decimal places
 * that neighbors are from 1 to 10 units apart.  Then a multiple of ten between
 * the midpoints is the only one, and without it the nearest unit is the answer.
 */
static pg_attribute_always_inline ShortDecimal
shortest_decimal(uint64 significand, int binary_places)
{
	int places = (binary_places * 1233 >> 12) + 1; /* as in count_digits() */
	uint64 half_gap = powers_of_five[places] << (FRACTION_BITS - 1 + places - binary_places);
	uint128 exact = (uint128) (significand << (65 - FRACTION_BITS)) * half_gap;
	uint64 units = (uint64) (exact >> 64);
	uint64 rest = (uint64) exact >> (64 - FRACTION_BITS);
	uint64 ten = (units + ((rest + half_gap - 1) >> FRACTION_BITS)) / 10 * 10;
	uint64 has_ten = ten > units + ((int64) (rest - half_gap) >> FRACTION_BITS);

	/* A tie goes to the even digit.  Which of the two wins is a coin toss: do not branch. */
	units += rest + (units & 1) > UINT64CONST(1) << (FRACTION_BITS - 1);
	return (ShortDecimal){units ^ ((units ^ ten) & -has_ten), places};
}

/* Eight digits, less the zeros at their end.  Each step halves all lanes of a word at once. */
static inline char *
put_8_places(char *to, uint32 value)
{
	uint64 fours = value / 10000 | (uint64) (value % 10000) << 32;
	uint64 hundreds = fours * 10486 >> 20 & UINT64CONST(0x0000007F0000007F);
	uint64 pairs = hundreds | (fours - 100 * hundreds) << 16;
	uint64 tens = pairs * 103 >> 10 & UINT64CONST(0x000F000F000F000F);
	uint64 digits = tens | (pairs - 10 * tens) << 8;
	uint64 text = HFILE_LITTLE_ENDIAN(64, digits | UINT64CONST(0x3030303030303030));

	memcpy(to, &text, sizeof(text));
	return to + (pg_leftmost_one_pos64(digits << 1 | 1) + 7) / 8;
}

/* MAX_PLACES digits, less the zeros at their end. */
static pg_attribute_always_inline char *
put_places(char *to, uint64 value)
{
	uint32 low = value % 100000000;
	char *end = put_8_places(to, (uint32) (value / 100000000));

	return low == 0 ? end : put_8_places(to + 8, low);
}

static pg_attribute_always_inline char *
put_fraction(char *to, uint64 value)
{
	*to = '.';
	return value == 0 ? to : put_places(to + 1, value);
}

static inline char *
put_below_one(char *to, ShortDecimal decimal)
{
	const uint64 one = UINT64CONST(10000000000000000);
	int count = count_digits(decimal.digits);
	int exponent = count - 1 - decimal.places;
	uint64 scaled = decimal.digits * powers_of_ten[MAX_PLACES + 1 - count];
	char first = (char) ('0' + scaled / one);

	if (exponent > SMALL_EXPONENT)
	{
		memcpy(to, "0.000", sizeof("0.000"));
		to[1 - exponent] = first;
		return put_places(to + 2 - exponent, scaled % one);
	}
	*to = first;
	to = put_fraction(to + 1, scaled % one);
	*to++ = 'e';
	*to++ = '-';
	return put_2_digits(to, -exponent);
}

#endif /* HAVE_INT128 */

/*
 * precision is that of the number's type, in bits.  From limit on PostgreSQL
 * writes an exponent.  Returns NULL for a number that is left to Ryu: also for a
 * power of two, whose neighbors are at different distances.
 */
static pg_attribute_always_inline char *
put_everyday_float(char *to, double number, int precision, double limit)
{
#ifdef HAVE_INT128
	const uint64 leading_bit = UINT64CONST(1) << (DBL_MANT_DIG - 1);
	double size = fabs(number);
	uint64 bits;
	int binary_places;
	ShortDecimal decimal;
	uint64 whole;

	memcpy(&bits, &size, sizeof(bits));
	binary_places = DBL_MAX_EXP - 2 + precision - (int) (bits / leading_bit);
	if (!(size < limit) || binary_places > MAX_BINARY_PLACES || bits % leading_bit == 0)
		return NULL;
	decimal = shortest_decimal((leading_bit + bits % leading_bit) >> (DBL_MANT_DIG - precision),
							   binary_places);

	to = put_sign(to, number < 0);
	whole = (int64) size;
	if (whole == 0)
		return put_below_one(to, decimal);
	return put_fraction(put_unsigned(to, whole),
						(decimal.digits - whole * powers_of_ten[decimal.places]) *
							powers_of_ten[MAX_PLACES - decimal.places]);
#else
	return NULL;
#endif
}

char *
print_float4(char *to, Datum value)
{
	float4 number = DatumGetFloat4(value);
	char *end = put_everyday_float(to, number, FLT_MANT_DIG, 1e6);

	return end != NULL ? end : to + float_to_shortest_decimal_bufn(number, to);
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

char *
print_float8(char *to, Datum value)
{
	float8 number = DatumGetFloat8(value);
	char *end = put_everyday_float(to, number, DBL_MANT_DIG, 1e15);

	return end != NULL ? end : to + double_to_shortest_decimal_bufn(number, to);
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
