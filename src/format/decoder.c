/*
 * decoder.c
 *	  Starts on a data block, and decodes what all encodings have in common.
 */
#include "format/decoder.h"

#include <stdlib.h>

bool
hfile_decoder_report(const HFileDecoder *decoder, int64_t offset, HFileError *error)
{
	if (decoder->problem == NULL)
		return hfile_no_memory(error);
	return hfile_corrupt(error, offset, "A data block %s.", decoder->problem);
}

static bool
start_dictionary(HFileDecoder *decoder)
{
	if (decoder->dictionary == NULL)
		decoder->dictionary = malloc(sizeof(HFileTagDictionary));
	if (decoder->dictionary == NULL)
		return hfile_decoder_refuse(decoder, NULL);
	hfile_tag_dictionary_clear(decoder->dictionary);
	return true;
}

bool
hfile_decoder_start(HFileDecoder *decoder, HFileBlockType type, HFileBytes payload)
{
	const HFileEncodingMethods *methods = decoder->methods;
	HFileBytes empty = hfile_text("");
	uint16_t id = 0;

	decoder->in = hfile_input(payload);
	decoder->entry = (HFileEntry){empty, empty, {empty, empty, .ttl = HFILE_NO_TTL}};
	decoder->key_len = 0;
	decoder->first = true;

	if (type == HFILE_BLOCK_ENCODED_DATA)
		id = hfile_take_u16(&decoder->in);
	if (methods->is_delta)
		hfile_take_u32(&decoder->in);
	if (decoder->in.failed)
		return hfile_decoder_run_out(decoder);
	if (id != methods->id || (id == 0 && type != HFILE_BLOCK_DATA))
		return hfile_decoder_refuse(decoder, "has another encoding than the file info names");
	if (methods->decode_frame != NULL && !methods->decode_frame(decoder))
		return false;
	if (hfile_input_left(&decoder->in) == 0)
	{
		hfile_decoder_run_out(decoder);
		decoder->problem = "has no cell";
		return false;
	}
	decoder->cells = decoder->in.next;
	return !decoder->has_compressed_tags || start_dictionary(decoder);
}

/* Tags and mvcc, which follow the value if the file has them. */
bool
hfile_decoder_take_extras(HFileDecoder *decoder, const uint8_t *next)
{
	HFileInput in = {next, decoder->in.end, false};
	uint64_t tags_len = 0;
	int64_t ttl = HFILE_NO_TTL;
	bool well_formed = true;

	if (decoder->has_tags)
		tags_len = decoder->methods->is_delta ? hfile_take_varint(&in) : hfile_take_u16(&in);
	if (tags_len > 0)
		well_formed = hfile_take_tags(&in, tags_len, decoder->dictionary, &ttl);
	if (decoder->has_mvcc && well_formed)
		decoder->mvcc = hfile_take_vlong(&in);
	if (in.failed)
		return hfile_decoder_run_out(decoder);
	if (!well_formed)
		return hfile_decoder_refuse(decoder, "has a cell with malformed tags");
	decoder->tags_len = (size_t) tags_len;
	decoder->entry.cell.ttl = ttl;
	decoder->in.next = in.next;
	return true;
}

bool
hfile_decode_plain_cell(HFileDecoder *decoder)
{
	HFileInput in = decoder->in;
	uint32_t key_len = hfile_take_u32(&in);
	uint32_t value_len = hfile_take_u32(&in);
	HFileBytes key = hfile_take_bytes(&in, key_len);
	HFileBytes value = hfile_take_bytes(&in, value_len);
	const HFileEntry *last = &decoder->entry;

	if (!hfile_decoder_advance(decoder, &in))
		return false;
	decoder->same_row = false;
	if (!decoder->first)
	{
		HFileBytes start = hfile_bytes(last->row.data - HFILE_ROW_LEN_SIZE,
									   HFILE_ROW_LEN_SIZE + last->row.len + 1 + last->family.len);

		decoder->same_row = hfile_common_prefix(start, key) == start.len;
	}
	return hfile_decoder_finish_flat_cell(decoder, key, value);
}

void
hfile_decoder_free(HFileDecoder *decoder)
{
	hfile_buffer_free(&decoder->row);
	hfile_buffer_free(&decoder->key);
	free(decoder->dictionary);
	decoder->dictionary = NULL;
}
