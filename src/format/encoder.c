/*
 * encoder.c
 *	  Opens and closes data blocks, and holds the rare paths of encoding.
 */
#include "format/encoder.h"

/* Room for what opens a block, and for stores of eight bytes where fewer count. */
#define SLACK 16

void
hfile_encoder_init(HFileEncoder *encoder, HFileBytes family, const HFileSettings *settings)
{
	*encoder = (HFileEncoder){.methods = hfile_encoding((int) settings->encoding),
							  .family = family,
							  .has_tags = settings->has_tags,
							  .block_size = (size_t) settings->block_size,
							  .last.qualifier = hfile_text(""),
							  .tally = HFILE_EMPTY_TALLY};
}

void
hfile_encoder_free(HFileEncoder *encoder)
{
	hfile_buffer_free(&encoder->block);
	hfile_buffer_free(&encoder->footer);
	hfile_buffer_free(&encoder->last_row);
	hfile_buffer_free(&encoder->last_qualifier);
	hfile_buffer_free(&encoder->biggest_key);
}

bool
hfile_encoder_open_block(HFileEncoder *encoder, HFileError *error)
{
	const HFileEncodingMethods *methods = encoder->methods;

	if (!hfile_buffer_reserve(&encoder->block, SLACK))
		return hfile_no_memory(error);
	encoder->header_size =
		(methods->id != 0 ? sizeof(uint16_t) : 0) + (methods->is_delta ? sizeof(uint32_t) : 0);
	encoder->block.len = encoder->header_size;
	encoder->budget = 0;
	return true;
}

bool
hfile_encoder_close_block(HFileEncoder *encoder, HFileError *error)
{
	const HFileEncodingMethods *methods = encoder->methods;
	uint8_t *out = encoder->block.data;

	if (encoder->raw_size > INT32_MAX)
		return hfile_fail(error, HFILE_ERROR_LIMIT, -1,
						  "The cells with one key in row \"%s\" do not fit in a block.",
						  hfile_show(hfile_buffer_bytes(&encoder->last_row)).text);
	if (methods->id != 0)
		out = hfile_put_u16(out, methods->id);
	if (methods->is_delta)
		hfile_put_u32(out, (uint32_t) encoder->raw_size);
	if (methods->encode_footer != NULL)
		methods->encode_footer(encoder);
	if (encoder->block.failed || encoder->footer.failed)
		return hfile_no_memory(error);

	encoder->closed_raw_size += (int64_t) encoder->raw_size;
	encoder->raw_size = 0;
	encoder->footer.len = 0;
	return true;
}

HFileKey
hfile_encoder_last_key(const HFileEncoder *encoder)
{
	return hfile_cell_key(hfile_buffer_bytes(&encoder->last_row), encoder->family, &encoder->last);
}

bool
hfile_encoder_refuse_order(HFileBytes row, const HFileCell *cell, HFileError *error)
{
	return hfile_fail(error, HFILE_ERROR_INTERNAL, -1,
					  "A cell with row \"%s\" and qualifier \"%s\" sorts before the last one.",
					  hfile_show(row).text, hfile_show(cell->qualifier).text);
}

static bool
make_room(HFileEncoder *encoder, HFileBytes row, const HFileCell *cell, size_t raw_size,
		  HFileError *error)
{
	if (cell->ttl != HFILE_NO_TTL && !encoder->has_tags)
		return hfile_fail(error, HFILE_ERROR_INTERNAL, -1,
						  "A cell has a TTL, but its file has no tags.");
	if (encoder->block.len + raw_size > HFILE_MAX_PAYLOAD_SIZE)
		return hfile_fail(error, HFILE_ERROR_LIMIT, -1,
						  "A cell of %zu bytes in row \"%s\" does not fit in a block.", raw_size,
						  hfile_show(row).text);
	if (raw_size > encoder->biggest_size)
	{
		HFileKey key = hfile_cell_key(row, encoder->family, cell);

		encoder->biggest_size = raw_size;
		encoder->biggest_tags_len = cell->ttl != HFILE_NO_TTL ? HFILE_TTL_TAG_SIZE : 0;
		if (!hfile_key_store(&encoder->biggest_key, &key))
			return hfile_no_memory(error);
	}
	return hfile_buffer_reserve(&encoder->block, raw_size + HFILE_MAX_CELL_GROWTH + SLACK) ||
		   hfile_no_memory(error);
}

/*
 * Decides on a cell that is out of the ordinary or over the budget, and sets a
 * new budget that covers it.  HBase cuts a block before a cell once either its
 * raw or its encoded size is enough, but never between equal keys.
 */
HFileAdmission
hfile_encoder_admit(HFileEncoder *encoder, const HFileRun *run, const HFileCell *cell, int order,
					size_t raw_size, HFileError *error)
{
	const HFileBuffer *block = &encoder->block;
	size_t used =
		hfile_max(encoder->raw_size, block->len - encoder->header_size + encoder->footer.len);
	size_t left = encoder->block_size - hfile_min(used, encoder->block_size);

	if (order > 0)
	{
		hfile_encoder_refuse_order(run->row, cell, error);
		return HFILE_CELL_REFUSED;
	}
	if (left == 0 && order != 0)
		return HFILE_CELL_DEFERRED;
	if (!make_room(encoder, run->row, cell, raw_size, error))
		return HFILE_CELL_REFUSED;
	encoder->budget = hfile_max(raw_size + HFILE_MAX_CELL_GROWTH,
								hfile_min(left, block->capacity - block->len - SLACK));
	return HFILE_CELL_ADMITTED;
}
