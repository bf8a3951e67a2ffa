/*
 * decoder.h
 *	  Unpacks cells from a data block: all of it but the layout of one cell.
 */
#ifndef HFILE_DECODER_H
#define HFILE_DECODER_H

#include "format/encoding.h"
#include "format/key.h"
#include "format/tags.h"

/* It starts zeroed but for the first four fields. */
struct HFileDecoder
{
	const HFileEncodingMethods *methods;
	bool has_tags;
	bool has_compressed_tags;
	bool has_mvcc;

	HFileInput in;		  /* the cells to come */
	const uint8_t *cells; /* where they started */
	HFileInput footer;	  /* for an encoding that has one */
	bool first;			  /* no cell of the block has been decoded */

	/* The current cell. */
	HFileEntry entry;
	size_t key_len;
	size_t tags_len;
	uint64_t mvcc;
	bool same_row; /* row and family are known to be the last cell's; false proves nothing */
	HFileBuffer row;
	HFileBuffer key; /* the qualifier, or for PREFIX the flat key */
	HFileTagDictionary *dictionary;

	/* Why the last call failed: the end of a sentence, or NULL for lack of memory. */
	const char *problem;
	bool ran_out;
};

/* Stands before the first cell of a block, of which the payload may be only a part. */
extern bool hfile_decoder_start(HFileDecoder *decoder, HFileBlockType type, HFileBytes payload);

/* Turns the last failure into an error about the block at the offset.  Returns false. */
extern bool hfile_decoder_report(const HFileDecoder *decoder, int64_t offset, HFileError *error);

extern void hfile_decoder_free(HFileDecoder *decoder);

/* The rest is for the encodings.  These three record a failure and return false. */
HFILE_INLINE bool
hfile_decoder_refuse(HFileDecoder *decoder, const char *problem)
{
	decoder->problem = problem;
	decoder->ran_out = false;
	return false;
}

HFILE_INLINE bool
hfile_decoder_refuse_common(HFileDecoder *decoder)
{
	return hfile_decoder_refuse(decoder, "has a cell with a wrong common prefix");
}

HFILE_INLINE bool
hfile_decoder_run_out(HFileDecoder *decoder)
{
	decoder->problem = "has a cell that runs past its end";
	decoder->ran_out = true;
	return false;
}

extern bool hfile_decoder_take_extras(HFileDecoder *decoder, const uint8_t *next);

/* Decodes the unencoded form. */
extern bool hfile_decode_plain_cell(HFileDecoder *decoder);

/* Takes what follows a cell's value, and moves past the cell if all of it is there. */
HFILE_INLINE bool
hfile_decoder_advance(HFileDecoder *decoder, const HFileInput *in)
{
	if (hfile_unlikely(in->failed))
		return hfile_decoder_run_out(decoder);
	if (decoder->has_tags || decoder->has_mvcc)
		return hfile_decoder_take_extras(decoder, in->next);
	decoder->in.next = in->next;
	return true;
}

/* The last step of decoding a cell. */
HFILE_INLINE bool
hfile_decoder_finish_cell(HFileDecoder *decoder, int64_t timestamp, uint8_t type, HFileBytes value)
{
	HFileCell *cell = &decoder->entry.cell;

	if (type != HFILE_PUT && hfile_kind_name((HFileKind) type) == NULL)
		return hfile_decoder_refuse(decoder, "has a cell of an unknown type");
	cell->timestamp = timestamp;
	cell->kind = (HFileKind) type;
	cell->value = value;
	decoder->first = false;
	return true;
}

/* The same for a cell with a flat key, which must stay in place. */
HFILE_INLINE bool
hfile_decoder_finish_flat_cell(HFileDecoder *decoder, HFileBytes flat, HFileBytes value)
{
	HFileKey key;

	if (!hfile_key_parse(flat, &key))
		return hfile_decoder_refuse(decoder, "has a cell with a malformed key");
	decoder->key_len = flat.len;
	decoder->entry.row = key.row;
	decoder->entry.family = key.family;
	decoder->entry.cell.qualifier = key.qualifier;
	return hfile_decoder_finish_cell(decoder, key.timestamp, key.type, value);
}

/* What hfile_put_key_delta stores. */
typedef struct HFileKeyDelta
{
	uint64_t key_len;
	uint64_t value_len;
	bool new_row;
	size_t row_common;
	HFileBytes row_rest;
	uint64_t qualifier_common;
	HFileBytes qualifier_rest;
} HFileKeyDelta;

HFILE_INLINE bool
hfile_take_key_delta(HFileDecoder *decoder, HFileInput *in, bool same_key_len, bool same_value_len,
					 HFileKeyDelta *delta)
{
	const HFileEntry *last = &decoder->entry;
	size_t row_len = last->row.len;
	uint64_t common;
	uint64_t qualifier_len;

	*delta = (HFileKeyDelta){0};
	delta->key_len = same_key_len ? decoder->key_len : hfile_take_varint(in);
	delta->value_len = same_value_len ? last->cell.value.len : hfile_take_varint(in);
	common = hfile_take_varint(in);
	delta->new_row = common < HFILE_ROW_LEN_SIZE + row_len;
	if (delta->new_row)
	{
		if (common == 0)
			row_len = hfile_take_u16(in);
		else if (common == 1)
			row_len = (row_len & 0xFF00) | hfile_take_u8(in);
		else
			delta->row_common = (size_t) common - HFILE_ROW_LEN_SIZE;
		delta->row_rest = hfile_take_bytes(in, row_len - delta->row_common);
	}
	else
		delta->qualifier_common = common - (HFILE_ROW_LEN_SIZE + row_len + 1 + last->family.len);

	/* A difference that wraps around is refused as too large, here or by the take. */
	qualifier_len = delta->key_len - (HFILE_KEY_FIXED_SIZE + row_len + last->family.len);
	if (hfile_unlikely(delta->qualifier_common > last->cell.qualifier.len ||
					   delta->qualifier_common > qualifier_len))
		return in->failed ? hfile_decoder_run_out(decoder) : hfile_decoder_refuse_common(decoder);
	delta->qualifier_rest = hfile_take_bytes(in, qualifier_len - delta->qualifier_common);
	return true;
}

HFILE_INLINE bool
hfile_decoder_apply_delta(HFileDecoder *decoder, const HFileKeyDelta *delta)
{
	if (delta->new_row)
	{
		if (!hfile_buffer_splice(&decoder->row, delta->row_common, delta->row_rest))
			return hfile_decoder_refuse(decoder, NULL);
		if (decoder->row.len > HFILE_MAX_ROW_LEN)
			return hfile_decoder_refuse(decoder, "has a cell with a malformed key");
		decoder->entry.row = hfile_bytes(decoder->row.data, decoder->row.len);
	}
	if (!hfile_buffer_splice(&decoder->key, (size_t) delta->qualifier_common,
							 delta->qualifier_rest))
		return hfile_decoder_refuse(decoder, NULL);
	decoder->entry.cell.qualifier = hfile_bytes(decoder->key.data, decoder->key.len);
	decoder->key_len = (size_t) delta->key_len;
	decoder->same_row = !delta->new_row;
	return true;
}

#endif /* HFILE_DECODER_H */
