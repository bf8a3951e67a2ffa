/*
 * encoding_row_index.c
 *	  ROW_INDEX_V1: unencoded cells, and then
 *
 *		i32 rows, i32 offset of each row's first cell, i32 size of the cells
 */
#include "format/decoder.h"
#include "format/encoder.h"

HFILE_INLINE uint8_t *
put_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	if (step->new_row)
		hfile_buffer_add_u32(&encoder->footer,
							 (uint32_t) (encoder->block.len - encoder->header_size));
	return hfile_put_plain_cell(step, out);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

static void
encode_footer(HFileEncoder *encoder)
{
	hfile_buffer_add_u32(&encoder->block, (uint32_t) (encoder->footer.len / sizeof(uint32_t)));
	hfile_buffer_add(&encoder->block, hfile_buffer_bytes(&encoder->footer));
	hfile_buffer_add_u32(&encoder->block, (uint32_t) encoder->raw_size);
}

static bool
decode_frame(HFileDecoder *decoder)
{
	HFileInput in = decoder->in;
	HFileInput body = hfile_input(hfile_take_bytes(&in, hfile_input_left(&in) - sizeof(uint32_t)));
	HFileBytes cells = hfile_take_bytes(&body, hfile_take_u32(&in));
	uint64_t rows = hfile_take_u32(&body);

	if (in.failed || body.failed || hfile_input_left(&body) != rows * sizeof(uint32_t))
		return hfile_decoder_refuse(decoder, "has a malformed row index");
	decoder->in = hfile_input(cells);
	decoder->footer = body;
	return true;
}

/* We do not seek by the row index, but HBase does, so it has to be right. */
static bool
decode(HFileDecoder *decoder)
{
	size_t offset = (size_t) (decoder->in.next - decoder->cells);
	HFileInput *index = &decoder->footer;

	if (!hfile_decode_plain_cell(decoder))
		return false;
	if ((!decoder->same_row && (hfile_take_u32(index) != offset || index->failed)) ||
		(hfile_input_left(&decoder->in) == 0 && hfile_input_left(index) > 0))
		return hfile_decoder_refuse(decoder, "has a row index that disagrees with its cells");
	return true;
}

const HFileEncodingMethods hfile_encoding_row_index_v1 = {
	.name = "row_index_v1",
	.stored_name = "ROW_INDEX_V1",
	.id = 7,
	.encode = encode,
	.encode_footer = encode_footer,
	.decode_frame = decode_frame,
	.decode = decode,
};
