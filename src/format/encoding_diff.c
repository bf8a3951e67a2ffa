/*
 * encoding_diff.c
 *	  DIFF: the family once a block, and then for each cell
 *
 *		flags, [varint key length], [varint value length], varint common,
 *		the rest of row and qualifier, timestamp, [type], value
 *
 * The timestamp, or how much older it is than the last one if that is shorter,
 * is a magnitude in as few little-endian bytes as it needs.
 */
#include "format/decoder.h"
#include "format/encoder.h"

#define SAME_KEY_LEN 0x01
#define SAME_VALUE_LEN 0x02
#define SAME_TYPE 0x04
#define TIMESTAMP_IS_DIFFERENCE 0x08
#define TIMESTAMP_LEN_SHIFT 4 /* three bits hold the length less one */
#define TIMESTAMP_IS_NEGATIVE 0x80

HFILE_INLINE uint64_t
magnitude(uint64_t value)
{
	return (int64_t) value < 0 ? -value : value;
}

HFILE_INLINE uint8_t *
put_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	uint64_t time = (uint64_t) step->key.timestamp;
	int time_len = hfile_significant_bytes(magnitude(time));
	int flags = 0;

	if (step->first)
	{
		*out++ = (uint8_t) step->key.family.len;
		out = hfile_put_bytes(out, step->key.family);
	}
	else
	{
		uint64_t difference = (uint64_t) step->previous->timestamp - time;
		int difference_len = hfile_significant_bytes(magnitude(difference));

		flags = (step->same_key_len ? SAME_KEY_LEN : 0) |
				(step->previous->value.len == step->value.len ? SAME_VALUE_LEN : 0) |
				(step->same_type ? SAME_TYPE : 0);
		if (difference_len < time_len)
		{
			flags |= TIMESTAMP_IS_DIFFERENCE;
			time = difference;
			time_len = difference_len;
		}
	}
	*out++ = (uint8_t) (flags | (time_len - 1) << TIMESTAMP_LEN_SHIFT |
						((int64_t) time < 0 ? TIMESTAMP_IS_NEGATIVE : 0));
	out = hfile_put_key_delta(step, flags & SAME_VALUE_LEN, out);
	hfile_put_u64(out, __builtin_bswap64(magnitude(time)));
	out += time_len;
	if (!(flags & SAME_TYPE))
		*out++ = step->key.type;
	return hfile_put_bytes(out, step->value);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

static bool
decode_frame(HFileDecoder *decoder)
{
	decoder->entry.family = hfile_take_bytes(&decoder->in, hfile_take_u8(&decoder->in));
	if (decoder->in.failed)
		return hfile_decoder_run_out(decoder);
	if (decoder->entry.family.len > HFILE_MAX_FAMILY_LEN)
		return hfile_decoder_refuse(decoder, "has a malformed family");
	return true;
}

static int64_t
take_timestamp(HFileInput *in, int flags, int64_t last)
{
	HFileBytes bytes = hfile_take_bytes(in, 1 + (flags >> TIMESTAMP_LEN_SHIFT & 7));
	uint64_t time = 0;

	for (size_t i = bytes.len; i > 0; i--)
		time = time << 8 | bytes.data[i - 1];
	if (flags & TIMESTAMP_IS_NEGATIVE)
		time = -time;
	return (int64_t) (flags & TIMESTAMP_IS_DIFFERENCE ? (uint64_t) last - time : time);
}

static bool
decode(HFileDecoder *decoder)
{
	const HFileCell *last = &decoder->entry.cell;
	HFileInput in = decoder->in;
	int flags = hfile_take_u8(&in);
	HFileKeyDelta delta;
	int64_t timestamp;
	uint8_t type;
	HFileBytes value;

	if (!hfile_take_key_delta(decoder, &in, flags & SAME_KEY_LEN, flags & SAME_VALUE_LEN, &delta))
		return false;
	if (decoder->first && !delta.new_row)
		return hfile_decoder_refuse_common(decoder);
	timestamp = take_timestamp(&in, flags, last->timestamp);
	type = flags & SAME_TYPE ? (uint8_t) last->kind : hfile_take_u8(&in);
	value = hfile_take_bytes(&in, delta.value_len);
	return hfile_decoder_advance(decoder, &in) && hfile_decoder_apply_delta(decoder, &delta) &&
		   hfile_decoder_finish_cell(decoder, timestamp, type, value);
}

const HFileEncodingMethods hfile_encoding_diff = {
	.name = "diff",
	.stored_name = "DIFF",
	.id = 3,
	.is_delta = true,
	.encode = encode,
	.decode_frame = decode_frame,
	.decode = decode,
};
