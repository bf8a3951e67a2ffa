/*
 * key.h
 *	  A cell's key, field by field and in its flat, stored form:
 *
 *		u16 row length, row, u8 family length, family, qualifier,
 *		i64 timestamp, u8 type
 */
#ifndef HFILE_KEY_H
#define HFILE_KEY_H

#include "format/buffer.h"
#include "format/cell.h"

#define HFILE_ROW_LEN_SIZE 2
#define HFILE_KEY_TAIL_SIZE 9 /* timestamp and type */
#define HFILE_KEY_FIXED_SIZE (HFILE_ROW_LEN_SIZE + 1 + HFILE_KEY_TAIL_SIZE)

/* Types that only index, bloom and seek keys have. */
#define HFILE_TYPE_MINIMUM 0
#define HFILE_TYPE_MAXIMUM 255

typedef struct HFileKey
{
	HFileBytes row;
	HFileBytes family;
	HFileBytes qualifier;
	int64_t timestamp;
	uint8_t type;
} HFileKey;

HFILE_INLINE HFileKey
hfile_cell_key(HFileBytes row, HFileBytes family, const HFileCell *cell)
{
	return (HFileKey){row, family, cell->qualifier, cell->timestamp, (uint8_t) cell->kind};
}

/* The lowest key with these three fields. */
static inline HFileKey
hfile_first_key(HFileBytes row, HFileBytes family, HFileBytes qualifier)
{
	return (HFileKey){row, family, qualifier, INT64_MAX, HFILE_TYPE_MAXIMUM};
}

HFILE_INLINE size_t
hfile_key_len(const HFileKey *key)
{
	return HFILE_KEY_FIXED_SIZE + key->row.len + key->family.len + key->qualifier.len;
}

HFILE_INLINE uint8_t *
hfile_put_key(uint8_t *out, const HFileKey *key)
{
	out = hfile_put_u16(out, (uint16_t) key->row.len);
	out = hfile_put_bytes(out, key->row);
	*out++ = (uint8_t) key->family.len;
	out = hfile_put_bytes(out, key->family);
	out = hfile_put_bytes(out, key->qualifier);
	out = hfile_put_u64(out, (uint64_t) key->timestamp);
	*out++ = key->type;
	return out;
}

/* Points the key into flat.  False if the lengths in it do not add up. */
HFILE_INLINE bool
hfile_key_parse(HFileBytes flat, HFileKey *key)
{
	HFileInput in = hfile_input(flat);

	key->row = hfile_take_bytes(&in, hfile_take_u16(&in));
	key->family = hfile_take_bytes(&in, hfile_take_u8(&in));
	key->qualifier = hfile_take_bytes(&in, hfile_input_left(&in) - HFILE_KEY_TAIL_SIZE);
	key->timestamp = hfile_take_i64(&in);
	key->type = hfile_take_u8(&in);
	return !in.failed && key->row.len <= HFILE_MAX_ROW_LEN &&
		   key->family.len <= HFILE_MAX_FAMILY_LEN;
}

/* Within a column the newer cell comes first, and then the higher type. */
HFILE_INLINE int
hfile_version_order(int64_t a_timestamp, int a_type, int64_t b_timestamp, int b_type)
{
	if (a_timestamp != b_timestamp)
		return a_timestamp > b_timestamp ? -1 : 1;
	return b_type - a_type;
}

extern int hfile_key_compare(const HFileKey *a, const HFileKey *b);

/* Replaces the buffer's contents with the flat key. */
extern bool hfile_key_store(HFileBuffer *buffer, const HFileKey *key);

/* Stores HBase's choice of a short key above left and not above right. */
extern bool hfile_key_store_between(HFileBuffer *buffer, const HFileKey *left,
									const HFileKey *right);

#endif /* HFILE_KEY_H */
