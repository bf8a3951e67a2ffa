/*
 * encoding_row_index.c
 *	  ROW_INDEX_V1: unencoded cells, and then
 *
 *		i32 rows, i32 offset of each row's first cell, i32 size of the cells
 */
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

const HFileEncodingMethods hfile_encoding_row_index_v1 = {
	.name = "row_index_v1",
	.stored_name = "ROW_INDEX_V1",
	.id = 7,
	.encode = encode,
	.encode_footer = encode_footer,
};
