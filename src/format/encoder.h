/*
 * encoder.h
 *	  Packs cells into data blocks: all of it but the layout of one cell.
 *
 * This is the hottest code of an export.  Each encoding has hfile_encode_run
 * inlined around its own function for a cell, so the loop makes no call.  The
 * loop also checks the order and counts what the file info needs, since it has
 * the common prefixes and the lengths at hand.
 */
#ifndef HFILE_ENCODER_H
#define HFILE_ENCODER_H

#include "format/encoding.h"
#include "format/key.h"
#include "format/tags.h"
#include "format/tally.h"

/*
 * Room that a cell may need beyond its unencoded size: for longer lengths, for
 * what opens a block, and for stores of eight bytes where fewer count.
 */
#define HFILE_CELL_SLACK 32

struct HFileEncoder
{
	const HFileEncodingMethods *methods;
	HFileBytes family;
	bool has_tags;
	size_t block_size;

	/* The open block. */
	HFileBuffer block;
	HFileBuffer footer; /* gathered for encode_footer */
	size_t header_size; /* of what precedes the cells */
	size_t raw_size;	/* of the cells unencoded; 0 if there are none */

	/* The last cell, with a pointer to its qualifier and only the length of its value. */
	HFileBuffer last_row;
	HFileBuffer last_qualifier;
	HFileCell last;
	size_t last_value_end; /* in the open block, for an encoding that sets it */

	/* The whole file. */
	HFileTally tally;
	int64_t closed_raw_size;
	int64_t value_bytes;
	int64_t ttl_cells;
	size_t biggest_size; /* unencoded */
	size_t biggest_tags_len;
	HFileBuffer biggest_key;
};

/* Cells of one row that are yet to be encoded. */
struct HFileRun
{
	HFileBytes row;
	bool new_row;	   /* the last cell had another row */
	size_t row_common; /* if so, the bytes that the two rows share */
	const HFileCell *next;
	const HFileCell *end;
};

/* What an encoding is told about a cell. */
typedef struct HFileStep
{
	HFileKey key;
	HFileBytes value;
	size_t key_len;
	bool first; /* in its block; then nothing below applies but common, which is 0 */
	bool new_row;
	const HFileCell *previous; /* its value's bytes are gone */
	bool same_key_len;
	size_t common;			 /* leading bytes shared with the last key, up to the qualifier's end */
	size_t qualifier_common; /* those of them in the qualifier */
} HFileStep;

typedef uint8_t *(*HFilePutCell)(HFileEncoder *encoder, const HFileStep *step, uint8_t *out);

/* The family's bytes must outlive the encoder. */
extern void hfile_encoder_init(HFileEncoder *encoder, HFileBytes family,
							   const HFileSettings *settings);
extern void hfile_encoder_free(HFileEncoder *encoder);

/* Readies the empty buffer in encoder->block for cells. */
extern bool hfile_encoder_open_block(HFileEncoder *encoder, HFileError *error);

/* Makes encoder->block a complete payload. */
extern bool hfile_encoder_close_block(HFileEncoder *encoder, HFileError *error);

extern HFileKey hfile_encoder_last_key(const HFileEncoder *encoder);

/* The rare paths of hfile_encode_run. */
extern bool hfile_encoder_refuse_order(HFileBytes row, const HFileCell *cell, HFileError *error);
extern bool hfile_encoder_make_room(HFileEncoder *encoder, HFileBytes row, const HFileCell *cell,
									size_t raw_size, HFileError *error);

/* Key length, value length, key and value. */
HFILE_INLINE uint8_t *
hfile_put_plain_cell(const HFileStep *step, uint8_t *out)
{
	out = hfile_put_u32(out, (uint32_t) step->key_len);
	out = hfile_put_u32(out, (uint32_t) step->value.len);
	return hfile_put_bytes(hfile_put_key(out, &step->key), step->value);
}

/* What is not common of the row's length and the row. */
HFILE_INLINE uint8_t *
hfile_put_row_rest(const HFileStep *step, uint8_t *out)
{
	HFileBytes row = step->key.row;

	if (step->common >= HFILE_ROW_LEN_SIZE)
		return hfile_put_bytes(out, hfile_bytes_after(row, step->common - HFILE_ROW_LEN_SIZE));
	if (step->common == 0)
		*out++ = (uint8_t) (row.len >> 8);
	*out++ = (uint8_t) row.len;
	return hfile_put_bytes(out, row);
}

/* How DIFF and FAST_DIFF go on after their flags: lengths, common, row and qualifier. */
HFILE_INLINE uint8_t *
hfile_put_key_delta(const HFileStep *step, bool same_value_len, uint8_t *out)
{
	if (!step->same_key_len)
		out = hfile_put_varint(out, step->key_len);
	if (!same_value_len)
		out = hfile_put_varint(out, step->value.len);
	out = hfile_put_varint(out, step->common);
	if (step->new_row)
		out = hfile_put_row_rest(step, out);
	return hfile_put_bytes(out, hfile_bytes_after(step->key.qualifier, step->qualifier_common));
}

HFILE_INLINE uint8_t *
hfile_put_tags(HFileEncoder *encoder, int64_t ttl, uint8_t *out)
{
	uint8_t len = ttl != HFILE_NO_TTL ? HFILE_TTL_TAG_SIZE : 0;

	out = encoder->methods->is_delta ? hfile_put_varint(out, len) : hfile_put_u16(out, len);
	if (len == 0)
		return out;
	encoder->ttl_cells++;
	return hfile_put_ttl_tag(out, ttl);
}

/* Sets the step's relation to a cell of another row. */
HFILE_INLINE void
hfile_step_to_row(HFileStep *step, const HFileEncoder *encoder, const HFileRun *run)
{
	size_t last_len = encoder->last_row.len;

	if (last_len == run->row.len)
		step->common = HFILE_ROW_LEN_SIZE + run->row_common;
	else
		step->common = last_len >> 8 == run->row.len >> 8;
	step->qualifier_common = 0;
	step->same_key_len =
		last_len + step->previous->qualifier.len == run->row.len + step->key.qualifier.len;
}

/* Sets the step's relation to a cell of the same row, and returns their order. */
HFILE_INLINE int
hfile_step_in_row(HFileStep *step)
{
	const HFileCell *previous = step->previous;
	HFileBytes qualifier = step->key.qualifier;
	size_t common = hfile_common_prefix(previous->qualifier, qualifier);
	int order = hfile_order_after_prefix(previous->qualifier, qualifier, common);

	step->qualifier_common = common;
	step->common = step->key_len - HFILE_KEY_TAIL_SIZE - qualifier.len + common;
	step->same_key_len = previous->qualifier.len == qualifier.len;
	if (hfile_likely(order != 0))
		return order;
	return hfile_version_order(previous->timestamp, (int) previous->kind, step->key.timestamp,
							   step->key.type);
}

/* HBase cuts a block before a cell, once either its raw or its encoded size is enough. */
HFILE_INLINE bool
hfile_encoder_is_full(const HFileEncoder *encoder)
{
	return encoder->raw_size >= encoder->block_size ||
		   encoder->block.len + encoder->footer.len >= encoder->block_size + encoder->header_size;
}

HFILE_INLINE bool
hfile_encode_cell(HFileEncoder *encoder, const HFileStep *step, const HFileCell *cell,
				  HFilePutCell put_cell, HFileError *error)
{
	size_t raw_size = HFILE_CELL_LENGTHS_SIZE + step->key_len + step->value.len;
	bool has_tags = encoder->has_tags;
	uint8_t *out;

	if (has_tags)
		raw_size += HFILE_TAGS_LENGTH_SIZE + (cell->ttl != HFILE_NO_TTL ? HFILE_TTL_TAG_SIZE : 0);
	if (hfile_unlikely(encoder->block.len + raw_size + HFILE_CELL_SLACK > encoder->block.capacity ||
					   raw_size > encoder->biggest_size ||
					   (!has_tags && cell->ttl != HFILE_NO_TTL)) &&
		!hfile_encoder_make_room(encoder, step->key.row, cell, raw_size, error))
		return false;
	encoder->raw_size += raw_size;
	encoder->value_bytes += (int64_t) step->value.len;
	hfile_tally_add(&encoder->tally, step->key.timestamp, cell->kind);

	out = put_cell(encoder, step, encoder->block.data + encoder->block.len);
	if (has_tags)
		out = hfile_put_tags(encoder, cell->ttl, out);
	encoder->block.len = (size_t) (out - encoder->block.data);
	return true;
}

HFILE_INLINE void
hfile_step_init(HFileStep *step, const HFileEncoder *encoder, HFileBytes row, const HFileCell *cell,
				const HFileCell *previous)
{
	step->key = hfile_cell_key(row, encoder->family, cell);
	step->value = cell->value;
	step->key_len = hfile_key_len(&step->key);
	step->previous = previous;
	step->first = false;
	step->new_row = false;
}

/* Copies what the next call needs of the last cell, whose owner may now reuse it. */
HFILE_INLINE bool
hfile_encoder_remember(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	const HFileCell *cell = run->next - 1;

	if ((run->new_row && !hfile_buffer_set(&encoder->last_row, run->row)) ||
		!hfile_buffer_set(&encoder->last_qualifier, cell->qualifier))
		return hfile_no_memory(error);
	run->new_row = false;
	encoder->last.qualifier = hfile_bytes(encoder->last_qualifier.data, cell->qualifier.len);
	encoder->last.value.len = cell->value.len;
	encoder->last.timestamp = cell->timestamp;
	encoder->last.kind = cell->kind;
	return true;
}

/*
 * Only a run's first cell can open a block or a row, so it is handled apart,
 * and the loop is compiled without those cases.  Equal keys share a block.
 */
HFILE_INLINE bool
hfile_encode_run(HFileEncoder *encoder, HFileRun *run, HFilePutCell put_cell, HFileError *error)
{
	const HFileCell *cell = run->next;
	HFileStep step;
	int order = -1;

	hfile_step_init(&step, encoder, run->row, cell, &encoder->last);
	step.new_row = run->new_row;
	if (run->new_row)
		hfile_step_to_row(&step, encoder, run);
	else
		order = hfile_step_in_row(&step);
	if (hfile_unlikely(order > 0))
		return hfile_encoder_refuse_order(run->row, cell, error);
	if (hfile_unlikely(encoder->raw_size == 0))
	{
		step.first = step.new_row = true;
		step.same_key_len = false;
		step.common = step.qualifier_common = 0;
	}
	else if (hfile_unlikely(hfile_encoder_is_full(encoder)) && order != 0)
		return true;
	if (!hfile_encode_cell(encoder, &step, cell, put_cell, error))
		return false;

	for (cell++; cell < run->end; cell++)
	{
		hfile_step_init(&step, encoder, run->row, cell, cell - 1);
		order = hfile_step_in_row(&step);
		if (hfile_unlikely(order > 0))
			return hfile_encoder_refuse_order(run->row, cell, error);
		if (hfile_unlikely(hfile_encoder_is_full(encoder)) && order != 0)
			break;
		if (!hfile_encode_cell(encoder, &step, cell, put_cell, error))
			return false;
	}
	run->next = cell;
	return hfile_encoder_remember(encoder, run, error);
}

#endif /* HFILE_ENCODER_H */
