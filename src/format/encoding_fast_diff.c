/*
 * encoding_fast_diff.c
 *	  FAST_DIFF: each cell is
 *
 *		flags, [varint key length], [varint value length], varint common,
 *		the rest of row and qualifier, the rest of the timestamp, [type], [value]
 *
 * A block's first cell has no flag set, and its whole key, family included.
 */
#include "format/encoder.h"

#define TIMESTAMP_COMMON_MASK 0x07 /* leading bytes shared with the last timestamp */
#define SAME_KEY_LEN 0x08
#define SAME_VALUE_LEN 0x10
#define SAME_TYPE 0x20
#define SAME_VALUE 0x40

HFILE_INLINE uint8_t *
put_value(HFileEncoder *encoder, HFileBytes value, uint8_t *out)
{
	encoder->last_value_end = (size_t) (out - encoder->block.data) + value.len;
	return hfile_put_bytes(out, value);
}

/* The value has the last one's length, and the block still holds that one's bytes. */
HFILE_INLINE bool
repeats_value(const HFileEncoder *encoder, HFileBytes value)
{
	const uint8_t *last = encoder->block.data + encoder->last_value_end - value.len;

	return hfile_common_prefix(hfile_bytes(last, value.len), value) == value.len;
}

HFILE_INLINE uint8_t *
put_first_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	*out++ = 0;
	out = hfile_put_varint(out, step->key_len);
	out = hfile_put_varint(out, step->value.len);
	*out++ = 0;
	return put_value(encoder, step->value, hfile_put_key(out, &step->key));
}

HFILE_INLINE uint8_t *
put_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	uint64_t timestamp = (uint64_t) step->key.timestamp;
	int common;
	int flags;

	if (step->first)
		return put_first_cell(encoder, step, out);

	common = 8 - hfile_significant_bytes(timestamp ^ (uint64_t) step->previous->timestamp);
	flags = common | (step->same_key_len ? SAME_KEY_LEN : 0) |
			(step->previous->kind == step->key.type ? SAME_TYPE : 0);
	if (step->previous->value.len == step->value.len)
		flags |= SAME_VALUE_LEN | (repeats_value(encoder, step->value) ? SAME_VALUE : 0);

	*out++ = (uint8_t) flags;
	out = hfile_put_key_delta(step, flags & SAME_VALUE_LEN, out);
	out = hfile_put_u64(out, timestamp << (8 * common)) - common;
	*out = step->key.type;
	out += !(flags & SAME_TYPE);
	return flags & SAME_VALUE ? out : put_value(encoder, step->value, out);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

const HFileEncodingMethods hfile_encoding_fast_diff = {
	.name = "fast_diff",
	.stored_name = "FAST_DIFF",
	.id = 4,
	.is_delta = true,
	.encode = encode,
};
