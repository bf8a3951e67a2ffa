/*
 * numeric.c
 *	  Type numeric, as text and as Java's BigDecimal.
 *
 * PostgreSQL keeps the layout of a numeric private, but pg_upgrade depends on
 * it never changing, so it is read here in place: a 16-bit header, in the long
 * form a 16-bit weight, and then groups of four decimal digits.
 *
 * Bytes.toBytes(BigDecimal) is a 32-bit scale, then the value times 10^scale in
 * the fewest bytes of big-endian two's complement.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "values/digits.h"
#include "values/types.h"

#define FORM_MASK 0xC000
#define FORM_NEGATIVE 0x4000
#define FORM_SHORT 0x8000
#define FORM_SPECIAL 0xC000

#define SPECIAL_INFINITY 0xD000
#define SPECIAL_MINUS_INFINITY 0xF000

#define SHORT_NEGATIVE 0x2000
#define SHORT_SCALE_MASK 0x1F80
#define SHORT_SCALE_SHIFT 7
#define SHORT_WEIGHT_SIGN 0x0040
#define SHORT_WEIGHT_MASK 0x003F
#define LONG_SCALE_MASK 0x3FFF

#define GROUP_DIGITS 4
#define GROUP_BASE 10000

/* The type's documented limits, and the most bytes that so many digits need. */
#define MAX_WHOLE_DIGITS 131072
#define MAX_SCALE 16383
#define MAX_UNSCALED_BYTES ((MAX_WHOLE_DIGITS + MAX_SCALE) * 5 / 12)

#define SCALE_BYTES 4

/* An int64 holds any number of this many digits, and a 32-bit limb any of that many. */
#define INT64_SAFE_DIGITS 18
#define LIMB_SAFE_DIGITS 9

typedef struct Decimal
{
	const char *groups; /* not aligned */
	int count;
	int weight; /* the first group counts in units of GROUP_BASE^weight */
	int scale;	/* digits after the point */
	bool negative;
	const char *special; /* the name of a value that is not finite, else NULL */
} Decimal;

static inline uint16
load_uint16(const char *from)
{
	uint16 value;

	memcpy(&value, from, sizeof(value));
	return value;
}

static pg_attribute_always_inline Decimal
decimal_open(Datum value)
{
	struct varlena *stored = varlena_in_memory(value);
	const char *data = VARDATA_ANY(stored);
	uint16 header = load_uint16(data);
	Decimal number = {.groups = data + 2, .count = (int) VARSIZE_ANY_EXHDR(stored) / 2 - 1};

	if (likely((header & FORM_MASK) == FORM_SHORT))
	{
		number.negative = (header & SHORT_NEGATIVE) != 0;
		number.scale = (header & SHORT_SCALE_MASK) >> SHORT_SCALE_SHIFT;
		number.weight = (header & SHORT_WEIGHT_MASK) - (header & SHORT_WEIGHT_SIGN);
	}
	else if ((header & FORM_MASK) == FORM_SPECIAL)
		number.special = header == SPECIAL_INFINITY			? "Infinity"
						 : header == SPECIAL_MINUS_INFINITY ? "-Infinity"
															: "NaN";
	else
	{
		number.negative = (header & FORM_MASK) == FORM_NEGATIVE;
		number.scale = header & LONG_SCALE_MASK;
		number.weight = (int16) load_uint16(number.groups);
		number.groups += 2;
		number.count--;
	}
	return number;
}

/* Zero groups at either end are not stored. */
static inline uint32
decimal_group(const Decimal *number, int index)
{
	if ((unsigned) index >= (unsigned) number->count)
		return 0;
	return load_uint16(number->groups + 2 * (size_t) index);
}

/* At least as many as there are, and never fewer than the scale. */
static inline int
decimal_digits(const Decimal *number)
{
	return Max(number->weight + 1, 0) * GROUP_DIGITS + number->scale;
}

void
text_numeric(ValueEncoder *encoder, Datum value, StringInfo out)
{
	Decimal number = decimal_open(value);
	char *to;

	if (unlikely(number.special != NULL))
	{
		appendStringInfoString(out, number.special);
		return;
	}

	to = append_begin(out, decimal_digits(&number) + (int) sizeof("-0.") + GROUP_DIGITS);
	to = put_sign(to, number.negative);
	to = put_unsigned(to, number.weight < 0 ? 0 : decimal_group(&number, 0));
	for (int i = 1; i <= number.weight; i++)
		to = put_4_digits(to, decimal_group(&number, i));

	if (number.scale > 0)
	{
		char *end = to + 1 + number.scale;

		*to++ = '.';
		for (int i = number.weight + 1; to < end; i++)
			to = put_4_digits(to, decimal_group(&number, i));
		to = end;
	}
	append_end(out, to);
}

/*
 * The digits of the unscaled value are those of groups 0 to the one returned
 * here, exclusive, and then the first scale % GROUP_DIGITS of that one.
 */
static inline int
decimal_last_group(const Decimal *number)
{
	return number->weight + 1 + number->scale / GROUP_DIGITS;
}

static inline uint32
decimal_last_factor(const Decimal *number)
{
	return (uint32) powers_of_ten[number->scale % GROUP_DIGITS];
}

static inline uint32
decimal_last_digits(const Decimal *number)
{
	return decimal_group(number, decimal_last_group(number)) * decimal_last_factor(number) /
		   GROUP_BASE;
}

static inline void
append_small_unscaled(StringInfo out, const Decimal *number)
{
	uint64 unscaled = 0;
	int bits;

	for (int i = 0; i < decimal_last_group(number); i++)
		unscaled = unscaled * GROUP_BASE + decimal_group(number, i);
	unscaled = unscaled * decimal_last_factor(number) + decimal_last_digits(number);

	/* -n needs as many bits as n - 1; the shift adds one for the sign. */
	bits = pg_leftmost_one_pos64((unscaled - number->negative) << 1 | 1) + 1;
	append_big_endian(out, number->negative ? -unscaled : unscaled, (bits + 7) / 8);
}

/* A number of any size, least significant limb first. */
typedef struct Limbs
{
	uint32 *limb;
	int count;
} Limbs;

/* There must be room for one more limb. */
static void
limbs_multiply_add(Limbs *limbs, uint32 factor, uint32 addend)
{
	uint64 carry = addend;

	for (int i = 0; i < limbs->count; i++)
	{
		carry += (uint64) limbs->limb[i] * factor;
		limbs->limb[i] = (uint32) carry;
		carry >>= 32;
	}
	if (carry != 0)
		limbs->limb[limbs->count++] = (uint32) carry;
}

/* Returns the remainder. */
static inline uint32
limbs_divide(Limbs *limbs, uint32 divisor)
{
	uint64 rest = 0;

	for (int i = limbs->count - 1; i >= 0; i--)
	{
		rest = rest << 32 | limbs->limb[i];
		limbs->limb[i] = (uint32) (rest / divisor);
		rest %= divisor;
	}
	while (limbs->count > 0 && limbs->limb[limbs->count - 1] == 0)
		limbs->count--;
	return (uint32) rest;
}

static void
limbs_negate(Limbs *limbs)
{
	bool carry = true;

	for (int i = 0; i < limbs->count; i++)
	{
		limbs->limb[i] = ~limbs->limb[i] + carry;
		carry = carry && limbs->limb[i] == 0;
	}
}

static inline uint8
limbs_byte(const Limbs *limbs, int index)
{
	return (uint8) (limbs->limb[index / 4] >> (index % 4 * 8));
}

static pg_noinline void
append_large_unscaled(StringInfo out, Decimal number)
{
	uint32 local[16];
	size_t room = decimal_digits(&number) / LIMB_SAFE_DIGITS + 2;
	Limbs limbs = {room <= lengthof(local) ? local : palloc(room * sizeof(uint32)), 0};
	uint8 sign = number.negative ? 0xFF : 0x00;
	int last = decimal_last_group(&number);
	int len;
	char *to;

	/* Two groups a step; group -1 is zero, and evens out an odd count. */
	for (int i = -(last & 1); i < last; i += 2)
	{
		CHECK_FOR_INTERRUPTS();
		limbs_multiply_add(&limbs, GROUP_BASE * GROUP_BASE,
						   decimal_group(&number, i) * GROUP_BASE + decimal_group(&number, i + 1));
	}
	limbs_multiply_add(&limbs, decimal_last_factor(&number), decimal_last_digits(&number));
	limbs.limb[limbs.count++] = 0; /* for the sign */
	if (number.negative)
		limbs_negate(&limbs);

	len = limbs.count * 4;
	while (len > 1 && limbs_byte(&limbs, len - 1) == sign &&
		   (limbs_byte(&limbs, len - 2) ^ sign) < 0x80)
		len--;
	for (to = append_begin(out, len); len > 0; len--)
		*to++ = (char) limbs_byte(&limbs, len - 1);
	append_end(out, to);
}

void
binary_numeric(ValueEncoder *encoder, Datum value, StringInfo out)
{
	Decimal number = decimal_open(value);

	if (unlikely(number.special != NULL))
		ereport(ERROR, (errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
						errmsg("cannot encode a NaN or infinite numeric in binary format"),
						errdetail("Java's BigDecimal has no such value."),
						errhint("Replace it with NULL, or cast it to double precision or text.")));

	append_big_endian(out, number.scale, SCALE_BYTES);
	if (likely(decimal_digits(&number) <= INT64_SAFE_DIGITS))
		append_small_unscaled(out, &number);
	else
		append_large_unscaled(out, number);
}

/* Prints big-endian two's complement in decimal, with leading zeros. */
static char *
unscaled_to_cstring(HFileBytes bytes)
{
	bool negative = bytes.data[0] >= 0x80;
	Limbs limbs = {.count = (int) (bytes.len + 3) / 4};
	size_t room = 3 * bytes.len + 2 * (size_t) GROUP_DIGITS + sizeof("-");
	char *start = (char *) palloc0(room) + room - 1;

	limbs.limb = palloc(limbs.count * sizeof(uint32));
	memset(limbs.limb, negative ? 0xFF : 0x00, limbs.count * sizeof(uint32));
	for (size_t i = 0; i < bytes.len; i++)
	{
		uint32 *limb = &limbs.limb[(bytes.len - 1 - i) / 4];

		*limb = *limb << 8 | bytes.data[i];
	}
	if (negative)
		limbs_negate(&limbs);

	while (limbs.count > 0)
	{
		uint32 digits = limbs_divide(&limbs, GROUP_BASE * GROUP_BASE);

		CHECK_FOR_INTERRUPTS();
		start -= 2 * (size_t) GROUP_DIGITS;
		put_4_digits(put_4_digits(start, digits / GROUP_BASE), digits % GROUP_BASE);
	}
	if (negative)
		*--start = '-';
	return start;
}

Datum
read_numeric(HFileBytes bytes)
{
	HFileBytes unscaled;
	int32 scale;
	char *printed;

	if (bytes.len <= SCALE_BYTES)
		ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
						errmsg("invalid binary value for type %s", "numeric"),
						errdetail("Its length is %zu, but must be at least %d.", bytes.len,
								  SCALE_BYTES + 1),
						errhint("Use the type and format that the value was written with.")));

	scale = (int32) read_big_endian(hfile_bytes(bytes.data, SCALE_BYTES), SCALE_BYTES, NUMERICOID);
	unscaled = hfile_bytes(bytes.data + SCALE_BYTES, bytes.len - SCALE_BYTES);
	if (scale > MAX_SCALE || scale < -MAX_WHOLE_DIGITS || unscaled.len > MAX_UNSCALED_BYTES)
		ereport(ERROR, (errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
						errmsg("binary value is out of range for type %s", "numeric"),
						errdetail("It has scale %d and length %zu.", scale, bytes.len),
						errhint("Use the type and format that the value was written with.")));

	printed = psprintf("%se%d", unscaled_to_cstring(unscaled), -scale);
	return DirectFunctionCall3(numeric_in, CStringGetDatum(printed), ObjectIdGetDatum(InvalidOid),
							   Int32GetDatum(-1));
}
