/*
 * wire.h
 *	  Integers and byte strings as they are stored.
 *
 * Fixed-width integers are big-endian.  A "varint" holds seven bits a byte, low
 * group first, as in protobuf and the block encodings; a "vlong" is Hadoop's.
 *
 * hfile_put_* store into room that the caller has made, and return its new end.
 * hfile_take_* consume an HFileInput, and never read past it.
 */
#ifndef HFILE_WIRE_H
#define HFILE_WIRE_H

#include "format/bytes.h"

#define HFILE_INLINE static inline __attribute__((always_inline))
#define hfile_likely(condition) __builtin_expect((condition) != 0, 1)
#define hfile_unlikely(condition) __builtin_expect((condition) != 0, 0)
#define hfile_lengthof(array) (sizeof(array) / sizeof((array)[0]))

#define HFILE_MAX_VARINT_LEN 10
#define HFILE_CACHE_LINE ((size_t) 64)

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define HFILE_BIG_ENDIAN(bits, value) __builtin_bswap##bits(value)
#define HFILE_LITTLE_ENDIAN(bits, value) (value)
#else
#define HFILE_BIG_ENDIAN(bits, value) (value)
#define HFILE_LITTLE_ENDIAN(bits, value) __builtin_bswap##bits(value)
#endif

HFILE_INLINE size_t
hfile_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

HFILE_INLINE size_t
hfile_max(size_t a, size_t b)
{
	return a > b ? a : b;
}

static inline HFileBytes
hfile_text(const char *text)
{
	return hfile_bytes(text, strlen(text));
}

HFILE_INLINE HFileBytes
hfile_bytes_after(HFileBytes bytes, size_t skipped)
{
	return hfile_bytes(bytes.data + skipped, bytes.len - skipped);
}

HFILE_INLINE uint16_t
hfile_load_u16(const uint8_t *from)
{
	return (uint16_t) (from[0] << 8 | from[1]);
}

HFILE_INLINE uint32_t
hfile_load_u32(const uint8_t *from)
{
	uint32_t value;

	memcpy(&value, from, sizeof(value));
	return HFILE_BIG_ENDIAN(32, value);
}

HFILE_INLINE uint64_t
hfile_load_u64(const uint8_t *from)
{
	uint64_t value;

	memcpy(&value, from, sizeof(value));
	return HFILE_BIG_ENDIAN(64, value);
}

HFILE_INLINE uint8_t *
hfile_put_u16(uint8_t *out, uint16_t value)
{
	value = HFILE_BIG_ENDIAN(16, value);
	memcpy(out, &value, sizeof(value));
	return out + sizeof(value);
}

HFILE_INLINE uint8_t *
hfile_put_u32(uint8_t *out, uint32_t value)
{
	value = HFILE_BIG_ENDIAN(32, value);
	memcpy(out, &value, sizeof(value));
	return out + sizeof(value);
}

HFILE_INLINE uint8_t *
hfile_put_u64(uint8_t *out, uint64_t value)
{
	value = HFILE_BIG_ENDIAN(64, value);
	memcpy(out, &value, sizeof(value));
	return out + sizeof(value);
}

HFILE_INLINE uint8_t *
hfile_put_varint(uint8_t *out, uint64_t value)
{
	while (hfile_unlikely(value >= 0x80))
	{
		*out++ = (uint8_t) (value | 0x80);
		value >>= 7;
	}
	*out++ = (uint8_t) value;
	return out;
}

/* The bytes that a number needs, from 1 to 8. */
HFILE_INLINE int
hfile_significant_bytes(uint64_t value)
{
	return 8 - (__builtin_clzll(value | 1) >> 3);
}

static inline size_t
hfile_vlong_len(uint64_t value)
{
	return value < 0x80 ? 1 : 1 + (size_t) hfile_significant_bytes(value);
}

static inline uint8_t *
hfile_put_vlong(uint8_t *out, uint64_t value)
{
	int len = hfile_significant_bytes(value);

	if (value >= 0x80)
		*out++ = (uint8_t) (0x90 - len);
	while (len-- > 0)
		*out++ = (uint8_t) (value >> (8 * len));
	return out;
}

/* Most keys and values are so short that a few overlapping moves beat a call. */
HFILE_INLINE uint8_t *
hfile_put_bytes(uint8_t *out, HFileBytes bytes)
{
	const uint8_t *from = bytes.data;
	size_t len = bytes.len;

	if (len > 32)
	{
		if (len > 128)
			return (uint8_t *) memcpy(out, from, len) + len;
		for (size_t at = 0; at < len - 32; at += 32)
			memcpy(out + at, from + at, 32);
		memcpy(out + len - 32, from + len - 32, 32);
	}
	else if (len >= 16)
	{
		memcpy(out, from, 16);
		memcpy(out + len - 16, from + len - 16, 16);
	}
	else if (len >= 4)
	{
		size_t step = len / 8 * 4; /* spares a branch between 4 and 8 bytes */

		memcpy(out, from, 4);
		memcpy(out + step, from + step, 4);
		memcpy(out + len - 4 - step, from + len - 4 - step, 4);
		memcpy(out + len - 4, from + len - 4, 4);
	}
	else if (len > 0)
	{
		out[0] = from[0];
		out[len / 2] = from[len / 2];
		out[len - 1] = from[len - 1];
	}
	return out + len;
}

/* The number of leading bytes that a and b share. */
HFILE_INLINE size_t
hfile_common_prefix(HFileBytes a, HFileBytes b)
{
	size_t len = hfile_min(a.len, b.len);
	size_t at = 0;

	if (len < 8)
	{
		while (at < len && a.data[at] == b.data[at])
			at++;
		return at;
	}
	for (;;)
	{
		uint64_t difference = hfile_load_u64(a.data + at) ^ hfile_load_u64(b.data + at);

		if (difference != 0)
			return at + (size_t) __builtin_clzll(difference) / 8;
		if (at == len - 8)
			return len;
		at = hfile_min(at + 8, len - 8);
	}
}

/* hfile_bytes_compare, for strings whose common prefix is known. */
HFILE_INLINE int
hfile_order_after_prefix(HFileBytes a, HFileBytes b, size_t common)
{
	if (common < hfile_min(a.len, b.len))
		return a.data[common] - b.data[common];
	return (a.len > b.len) - (a.len < b.len);
}

/*
 * Untrusted bytes.  Taking more than is left gives zeros or an empty string and
 * sets failed, so a parser need only check that before it acts on what it took.
 */
typedef struct HFileInput
{
	const uint8_t *next;
	const uint8_t *end;
	bool failed;
} HFileInput;

HFILE_INLINE HFileInput
hfile_input(HFileBytes bytes)
{
	return (HFileInput){bytes.data, bytes.data + bytes.len, false};
}

HFILE_INLINE size_t
hfile_input_left(const HFileInput *in)
{
	return (size_t) (in->end - in->next);
}

HFILE_INLINE HFileBytes
hfile_take_bytes(HFileInput *in, uint64_t len)
{
	if (hfile_unlikely(len > hfile_input_left(in)))
	{
		in->failed = true;
		in->next = in->end;
		return hfile_bytes(in->end, 0);
	}
	in->next += len;
	return hfile_bytes(in->next - len, (size_t) len);
}

HFILE_INLINE uint8_t
hfile_take_u8(HFileInput *in)
{
	HFileBytes bytes = hfile_take_bytes(in, 1);

	return bytes.len != 0 ? bytes.data[0] : 0;
}

HFILE_INLINE uint16_t
hfile_take_u16(HFileInput *in)
{
	HFileBytes bytes = hfile_take_bytes(in, 2);

	return bytes.len != 0 ? hfile_load_u16(bytes.data) : 0;
}

HFILE_INLINE uint32_t
hfile_take_u32(HFileInput *in)
{
	HFileBytes bytes = hfile_take_bytes(in, 4);

	return bytes.len != 0 ? hfile_load_u32(bytes.data) : 0;
}

HFILE_INLINE int64_t
hfile_take_i64(HFileInput *in)
{
	HFileBytes bytes = hfile_take_bytes(in, 8);

	return bytes.len != 0 ? (int64_t) hfile_load_u64(bytes.data) : 0;
}

HFILE_INLINE uint64_t
hfile_take_varint(HFileInput *in)
{
	uint64_t value = hfile_take_u8(in);

	if (hfile_likely(value < 0x80))
		return value;
	value &= 0x7F;
	for (int shift = 7; shift < 64; shift += 7)
	{
		uint64_t byte = hfile_take_u8(in);

		value |= (byte & 0x7F) << shift;
		if (byte < 0x80)
			return value;
	}
	in->failed = true;
	return 0;
}

/* A negative number comes back in two's complement. */
HFILE_INLINE uint64_t
hfile_take_vlong(HFileInput *in)
{
	uint8_t first = hfile_take_u8(in);
	bool negative = first < 0x88;
	uint64_t value = 0;

	if (first < 0x80)
		return first;
	if (first >= 0x90)
		return (uint64_t) first - 0x100;
	for (int len = (negative ? 0x88 : 0x90) - first; len > 0; len--)
		value = value << 8 | hfile_take_u8(in);
	return negative ? ~value : value;
}

#endif /* HFILE_WIRE_H */
