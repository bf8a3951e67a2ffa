/*
 * encoding_fast_diff.c
 *	  FAST_DIFF: each cell is
 *
 *		flags, [varint key length], [varint value length], varint common,
 *		the rest of row and qualifier, the rest of the timestamp, [type], [value]
 *
 * A block's first cell has no flag set, and its whole key, family included.
 */
#include "format/decoder.h"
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

	common = step->same_timestamp
				 ? TIMESTAMP_COMMON_MASK
				 : 8 - hfile_significant_bytes(timestamp ^ (uint64_t) step->previous->timestamp);
	flags = common | (step->same_key_len ? SAME_KEY_LEN : 0) | (step->same_type ? SAME_TYPE : 0);
	if (step->previous->value.len == step->value.len)
		flags |= SAME_VALUE_LEN | (repeats_value(encoder, step->value) ? SAME_VALUE : 0);

	*out++ = (uint8_t) flags;
	out = hfile_put_key_delta(step, flags & SAME_VALUE_LEN, out);
	out = hfile_put_u64(out, timestamp << (8 * common)) - common;
	if (!step->same_type)
		*out++ = step->key.type;
	return flags & SAME_VALUE ? out : put_value(encoder, step->value, out);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

static bool
decode_first_cell(HFileDecoder *decoder)
{
	HFileEntry *entry = &decoder->entry;
	HFileInput in = decoder->in;
	int flags = hfile_take_u8(&in);
	uint64_t key_len = hfile_take_varint(&in);
	uint64_t value_len = hfile_take_varint(&in);
	uint64_t common = hfile_take_varint(&in);
	HFileBytes key = hfile_take_bytes(&in, key_len);
	HFileBytes value = hfile_take_bytes(&in, value_len);

	if (flags != 0 || common != 0)
		return hfile_decoder_refuse_common(decoder);
	if (!hfile_decoder_advance(decoder, &in) ||
		!hfile_decoder_finish_flat_cell(decoder, key, value))
		return false;
	if (!hfile_buffer_set(&decoder->row, entry->row) ||
		!hfile_buffer_set(&decoder->key, entry->cell.qualifier))
		return hfile_decoder_refuse(decoder, NULL);
	decoder->same_row = false;
	return true;
}

HFILE_INLINE int64_t
take_timestamp(HFileInput *in, int common, int64_t last)
{
	HFileBytes rest = hfile_take_bytes(in, (size_t) (8 - common));
	uint64_t mask = UINT64_MAX >> (8 * common);

	/* The first cell lies before this one, so there are eight bytes to load. */
	return (int64_t) (((uint64_t) last & ~mask) |
					  (hfile_load_u64(rest.data + rest.len - 8) & mask));
}

static bool
decode(HFileDecoder *decoder)
{
	const HFileCell *last = &decoder->entry.cell;
	HFileInput in = hfile_input(hfile_bytes(decoder->in.next, hfile_input_left(&decoder->in)));
	HFileKeyDelta delta;
	int flags;
	int64_t timestamp;
	uint8_t type;
	HFileBytes value;

	if (hfile_unlikely(decoder->first))
		return decode_first_cell(decoder);
	flags = hfile_take_u8(&in);
	if (!hfile_take_key_delta(decoder, &in, flags & SAME_KEY_LEN, flags & SAME_VALUE_LEN, &delta))
		return false;
	timestamp = take_timestamp(&in, flags & TIMESTAMP_COMMON_MASK, last->timestamp);
	type = flags & SAME_TYPE ? (uint8_t) last->kind : hfile_take_u8(&in);
	value = flags & SAME_VALUE ? last->value : hfile_take_bytes(&in, delta.value_len);
	if (hfile_unlikely(value.len != delta.value_len))
		return hfile_decoder_run_out(decoder);
	return hfile_decoder_advance(decoder, &in) && hfile_decoder_apply_delta(decoder, &delta) &&
		   hfile_decoder_finish_cell(decoder, timestamp, type, value);
}

const HFileEncodingMethods hfile_encoding_fast_diff = {
	.name = "fast_diff",
	.stored_name = "FAST_DIFF",
	.id = 4,
	.is_delta = true,
	.encode = encode,
	.decode = decode,
};
