/*
 * encoding_prefix.c
 *	  PREFIX: each key leaves out the bytes that it shares with the last one.
 *
 *		varint length of the key's rest, varint value length, varint common,
 *		the key's rest, value
 *
 * Between versions of one column, common runs on into timestamp and type.
 */
#include "format/encoder.h"

/* The leading bytes of timestamp and type that the step shares. */
HFILE_INLINE size_t
tail_common(const HFileStep *step)
{
	uint64_t difference;

	if (step->new_row || !step->same_key_len || step->qualifier_common < step->key.qualifier.len)
		return 0;
	difference = (uint64_t) step->previous->timestamp ^ (uint64_t) step->key.timestamp;
	if (difference != 0)
		return (size_t) __builtin_clzll(difference) / 8;
	return sizeof(int64_t) + (step->previous->kind == step->key.type);
}

HFILE_INLINE uint8_t *
put_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	size_t tail = tail_common(step);

	out = hfile_put_varint(out, step->key_len - step->common - tail);
	out = hfile_put_varint(out, step->value.len);
	out = hfile_put_varint(out, step->common + tail);
	if (step->new_row)
	{
		out = hfile_put_row_rest(step, out);
		*out++ = (uint8_t) step->key.family.len;
		out = hfile_put_bytes(out, step->key.family);
	}
	out = hfile_put_bytes(out, hfile_bytes_after(step->key.qualifier, step->qualifier_common));
	if (tail < sizeof(int64_t))
		out = hfile_put_u64(out, (uint64_t) step->key.timestamp << (8 * tail)) - tail;
	if (tail < HFILE_KEY_TAIL_SIZE)
		*out++ = step->key.type;
	return hfile_put_bytes(out, step->value);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

const HFileEncodingMethods hfile_encoding_prefix = {
	.name = "prefix",
	.stored_name = "PREFIX",
	.id = 2,
	.is_delta = true,
	.encode = encode,
};
