/*
 * encoding_prefix.c
 *	  PREFIX: each key leaves out the bytes that it shares with the last one.
 *
 *		varint length of the key's rest, varint value length, varint common,
 *		the key's rest, value
 *
 * Between versions of one column, common runs on into timestamp and type.
 */
#include "format/decoder.h"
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
	return sizeof(int64_t) + step->same_type;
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

static bool
decode(HFileDecoder *decoder)
{
	const HFileEntry *last = &decoder->entry;
	HFileInput in = decoder->in;
	uint64_t rest_len = hfile_take_varint(&in);
	uint64_t value_len = hfile_take_varint(&in);
	uint64_t common = hfile_take_varint(&in);
	HFileBytes rest = hfile_take_bytes(&in, rest_len);
	HFileBytes value = hfile_take_bytes(&in, value_len);
	bool shares_tail;

	if (!hfile_decoder_advance(decoder, &in))
		return false;

	/* Only keys of one length may share more than they have before the timestamp. */
	shares_tail =
		common > 0 && common + HFILE_KEY_TAIL_SIZE > hfile_min(decoder->key_len, common + rest.len);
	if (common > decoder->key_len || (shares_tail && common + rest.len != decoder->key_len))
		return hfile_decoder_refuse_common(decoder);
	decoder->same_row = common > HFILE_ROW_LEN_SIZE + last->row.len + last->family.len;
	if (!hfile_buffer_splice(&decoder->key, (size_t) common, rest))
		return hfile_decoder_refuse(decoder, NULL);
	return hfile_decoder_finish_flat_cell(decoder, hfile_buffer_bytes(&decoder->key), value);
}

const HFileEncodingMethods hfile_encoding_prefix = {
	.name = "prefix",
	.stored_name = "PREFIX",
	.id = 2,
	.is_delta = true,
	.encode = encode,
	.decode = decode,
};
