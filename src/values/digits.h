/*
 * digits.h
 *	  Prints decimal digits, two at a time.
 *
 * Each function writes at "to", which must have room, and returns the end.
 */
#ifndef VALUES_DIGITS_H
#define VALUES_DIGITS_H

#include "port/pg_bitutils.h"

#define UINT64_DIGITS 20

extern const char digit_pairs[];
extern const uint64 powers_of_ten[UINT64_DIGITS];

static inline char *
put_2_digits(char *to, uint32 value)
{
	memcpy(to, &digit_pairs[2 * (size_t) value], 2);
	return to + 2;
}

static inline char *
put_4_digits(char *to, uint32 value)
{
	return put_2_digits(put_2_digits(to, value / 100), value % 100);
}

static inline int
count_digits(uint64 value)
{
	/* 1233 / 4096 is close enough to log10(2) to be at most one short. */
	int guess = (pg_leftmost_one_pos64(value | 1) + 1) * 1233 >> 12;

	return guess + ((value | 1) >= powers_of_ten[guess]);
}

/* With no leading zeros. */
static inline char *
put_unsigned(char *to, uint64 value)
{
	char *end = to + count_digits(value);
	char *next = end;
	uint32 rest;

	for (; value >= 10000; value /= 10000)
	{
		next -= 4;
		put_4_digits(next, (uint32) (value % 10000));
	}
	rest = (uint32) value;
	if (rest >= 100)
	{
		put_2_digits(next - 2, rest % 100);
		rest /= 100;
	}
	if (rest >= 10)
		put_2_digits(to, rest);
	else
		*to = (char) ('0' + rest);
	return end;
}

/* A point and the given millionths, with no trailing zeros; nothing for 0. */
static inline char *
put_millionths(char *to, uint32 millionths)
{
	if (millionths == 0)
		return to;
	*to++ = '.';
	to = put_4_digits(put_2_digits(to, millionths / 10000), millionths % 10000);
	while (to[-1] == '0')
		to--;
	return to;
}

static inline uint64
magnitude(int64 value)
{
	return value < 0 ? -(uint64) value : (uint64) value;
}

/* Overwrites one byte even if it adds none, which saves a branch. */
static inline char *
put_sign(char *to, bool negative)
{
	*to = '-';
	return to + negative;
}

#endif /* VALUES_DIGITS_H */
