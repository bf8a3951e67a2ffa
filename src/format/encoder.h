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

/* No encoding makes a cell longer than it is unencoded by more than this. */
#define HFILE_MAX_CELL_GROWTH 4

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
	size_t budget;		/* so much can be added before the block or its buffer may be full */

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
	bool same_timestamp;
	bool same_type;
	size_t common;			 /* leading bytes shared with the last key, up to the qualifier's end */
	size_t qualifier_common; /* those of them in the qualifier */
} HFileStep;

typedef enum HFileAdmission
{
	HFILE_CELL_ADMITTED,
	HFILE_CELL_DEFERRED, /* to the next block */
	HFILE_CELL_REFUSED
} HFileAdmission;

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
extern HFileAdmission hfile_encoder_admit(HFileEncoder *encoder, const HFileRun *run,
										  const HFileCell *cell, int order, size_t raw_size,
										  HFileError *error);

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

	step->new_row = true;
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

/* Most cells are puts at the time of the last one, and that case is compiled on its own. */
HFILE_INLINE uint8_t *
hfile_put_step(HFileEncoder *encoder, HFileStep *step, HFilePutCell put_cell, uint8_t *out)
{
	const HFileCell *previous = step->previous;

	if (hfile_likely(previous->timestamp == step->key.timestamp && previous->kind == HFILE_PUT &&
					 step->key.type == HFILE_PUT))
	{
		step->same_timestamp = step->same_type = true;
		return put_cell(encoder, step, out);
	}
	step->same_timestamp = previous->timestamp == step->key.timestamp;
	step->same_type = previous->kind == step->key.type;
	hfile_tally_add(&encoder->tally, step->key.timestamp, (HFileKind) step->key.type);
	return put_cell(encoder, step, out);
}

HFILE_INLINE size_t
hfile_raw_size(const HFileStep *step, const HFileCell *cell, bool has_tags)
{
	size_t size = HFILE_CELL_LENGTHS_SIZE + step->key_len + step->value.len;

	if (has_tags)
		size += HFILE_TAGS_LENGTH_SIZE + (cell->ttl != HFILE_NO_TTL ? HFILE_TTL_TAG_SIZE : 0);
	return size;
}

HFILE_INLINE bool
hfile_needs_admission(const HFileEncoder *encoder, const HFileCell *cell, size_t raw_size,
					  size_t budget, bool has_tags)
{
	return hfile_unlikely(raw_size + HFILE_MAX_CELL_GROWTH > budget) ||
		   hfile_unlikely(raw_size > encoder->biggest_size) ||
		   hfile_unlikely(!has_tags && cell->ttl != HFILE_NO_TTL);
}

/* order is that of the last cell and this one. */
HFILE_INLINE HFileAdmission
hfile_encode_cell(HFileEncoder *encoder, const HFileRun *run, const HFileCell *cell,
				  HFileStep *step, int order, bool has_tags, HFilePutCell put_cell,
				  HFileError *error)
{
	size_t raw_size = hfile_raw_size(step, cell, has_tags);
	uint8_t *out;

	if (hfile_unlikely(order > 0) ||
		hfile_needs_admission(encoder, cell, raw_size, encoder->budget, has_tags))
	{
		HFileAdmission admission = hfile_encoder_admit(encoder, run, cell, order, raw_size, error);

		if (admission != HFILE_CELL_ADMITTED)
			return admission;
	}
	encoder->budget -= raw_size + HFILE_MAX_CELL_GROWTH;
	encoder->raw_size += raw_size;
	encoder->value_bytes += (int64_t) step->value.len;

	out = hfile_put_step(encoder, step, put_cell, encoder->block.data + encoder->block.len);
	if (has_tags)
		out = hfile_put_tags(encoder, cell->ttl, out);
	encoder->block.len = (size_t) (out - encoder->block.data);
	return HFILE_CELL_ADMITTED;
}

HFILE_INLINE void
hfile_step_init(HFileStep *step, const HFileEncoder *encoder, HFileBytes row, const HFileCell *cell,
				const HFileCell *previous)
{
	*step = (HFileStep){.key = hfile_cell_key(row, encoder->family, cell),
						.value = cell->value,
						.previous = previous};
	step->key_len = hfile_key_len(&step->key);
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
 * Only a run's first cell can open a block or a row.  Those cases are handled
 * apart, so that each, and the loop, is compiled without the others.
 */
HFILE_INLINE HFileAdmission
hfile_encode_first(HFileEncoder *encoder, const HFileRun *run, bool has_tags, HFilePutCell put_cell,
				   HFileError *error)
{
	HFileStep step;
	int order = -1;

	hfile_step_init(&step, encoder, run->row, run->next, &encoder->last);
	if (hfile_likely(run->new_row && encoder->raw_size != 0))
	{
		hfile_step_to_row(&step, encoder, run);
		return hfile_encode_cell(encoder, run, run->next, &step, order, has_tags, put_cell, error);
	}
	if (!run->new_row)
		order = hfile_step_in_row(&step);
	if (encoder->raw_size == 0)
	{
		step.first = step.new_row = true;
		step.same_key_len = false;
		step.common = step.qualifier_common = 0;
	}
	return hfile_encode_cell(encoder, run, run->next, &step, order, has_tags, put_cell, error);
}

/*
 * Encodes cells after a run's first for as long as they are ordinary: puts in
 * ascending columns, at the time of the put before, that need no admission.
 * Returns the first other one.  What it counts stays in registers meanwhile.
 */
HFILE_INLINE const HFileCell *
hfile_encode_ordinary(HFileEncoder *encoder, const HFileRun *run, const HFileCell *cell,
					  bool has_tags, HFilePutCell put_cell)
{
	const HFileCell *const first = cell;
	const HFileCell *const end = run->end;
	const HFileKey start = {run->row, encoder->family, {0}, cell[-1].timestamp, HFILE_PUT};
	uint8_t *out = encoder->block.data + encoder->block.len;
	size_t budget = encoder->budget;
	size_t value_bytes = 0;

	if (cell[-1].kind != HFILE_PUT)
		return cell;
	for (; cell < end && cell->kind == HFILE_PUT && cell->timestamp == start.timestamp; cell++)
	{
		HFileStep step = {.key = start,
						  .value = cell->value,
						  .previous = cell - 1,
						  .same_timestamp = true,
						  .same_type = true};
		size_t raw_size;

		step.key.qualifier = cell->qualifier;
		step.key_len = hfile_key_len(&step.key);
		raw_size = hfile_raw_size(&step, cell, has_tags);
		if (hfile_step_in_row(&step) >= 0 ||
			hfile_needs_admission(encoder, cell, raw_size, budget, has_tags))
			break;
		budget -= raw_size + HFILE_MAX_CELL_GROWTH;
		value_bytes += step.value.len;
		out = put_cell(encoder, &step, out);
		if (has_tags)
			out = hfile_put_tags(encoder, cell->ttl, out);
	}
	encoder->raw_size += encoder->budget - budget - (size_t) (cell - first) * HFILE_MAX_CELL_GROWTH;
	encoder->budget = budget;
	encoder->value_bytes += (int64_t) value_bytes;
	encoder->block.len = (size_t) (out - encoder->block.data);
	return cell;
}

HFILE_INLINE bool
hfile_encode_cells(HFileEncoder *encoder, HFileRun *run, bool has_tags, HFilePutCell put_cell,
				   HFileError *error)
{
	const HFileCell *cell = run->next;
	HFileAdmission admission = hfile_encode_first(encoder, run, has_tags, put_cell, error);

	if (admission != HFILE_CELL_ADMITTED)
		return admission == HFILE_CELL_DEFERRED;
	while (admission == HFILE_CELL_ADMITTED && ++cell < run->end)
	{
		HFileStep step;
		int order;

		cell = hfile_encode_ordinary(encoder, run, cell, has_tags, put_cell);
		if (cell == run->end)
			break;
		hfile_step_init(&step, encoder, run->row, cell, cell - 1);
		order = hfile_step_in_row(&step);
		admission = hfile_encode_cell(encoder, run, cell, &step, order, has_tags, put_cell, error);
	}
	run->next = cell;
	return admission != HFILE_CELL_REFUSED && hfile_encoder_remember(encoder, run, error);
}

/* An encoding's encode method, given its function for one cell. */
HFILE_INLINE bool
hfile_encode_run(HFileEncoder *encoder, HFileRun *run, HFilePutCell put_cell, HFileError *error)
{
	return encoder->has_tags ? hfile_encode_cells(encoder, run, true, put_cell, error)
							 : hfile_encode_cells(encoder, run, false, put_cell, error);
}

#endif /* HFILE_ENCODER_H */
