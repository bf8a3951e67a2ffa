/*
 * writer.c
 *	  Writes one HFile, by calling on the builder of each part in turn.
 *
 * Blocks come in the order that HBase's own writer gives them: after a data
 * block, the index leaf and the bloom chunks that have filled; and at the end
 * the upper index levels, the meta index, the file info, the meta blocks of the
 * bloom filters and the trailer.
 */
#include "format/writer.h"

#include <stdlib.h>

#include "format/bloom_writer.h"
#include "format/codec.h"
#include "format/encoder.h"
#include "format/file_info.h"
#include "format/index_writer.h"
#include "format/trailer.h"

#define INDEX_BLOCK_SIZE (128 << 10)
#define BLOOM_CHUNK_SIZE (128 << 10)

struct HFileWriter
{
	HFileEncoder encoder;
	HFileOutput output;
	HFileIndexWriter index;
	HFileBloomWriter bloom;
	HFileBloomWriter delete_bloom;
	int64_t rows;
	int64_t cells;
	int64_t created;
	int64_t last_delete_row; /* the number of the last row in delete_bloom */
	HFileBuffer first_row;
	HFileBuffer block_key;	/* the open block's index key */
	HFileBuffer column_key; /* the last key of a ROWCOL filter */
	HFileBuffer scratch;
	HFileBuffer last_key;
	uint8_t family[HFILE_MAX_FAMILY_LEN];
};

static bool
settings_are_valid(const HFileSettings *settings)
{
	const HFileCodec *codec = hfile_codec((int) settings->compression);

	return codec != NULL && settings->compression_level >= codec->levels.min &&
		   settings->compression_level <= codec->levels.max &&
		   hfile_encoding((int) settings->encoding) != NULL &&
		   hfile_bloom_name((int) settings->bloom) != NULL && settings->block_size > 0 &&
		   (settings->bloom != HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH ||
			settings->bloom_prefix_length > 0);
}

HFileWriter *
hfile_writer_create(HFileBlockQueue *queue, HFileSink sink, HFileBytes family,
					const HFileSettings *settings, int64_t created, HFileError *error)
{
	HFileWriter *writer;

	if (family.len > HFILE_MAX_FAMILY_LEN || !settings_are_valid(settings))
	{
		hfile_set_error(error, HFILE_ERROR_INTERNAL, -1,
						"A file's family or settings are invalid.");
		return NULL;
	}
	writer = calloc(1, sizeof(HFileWriter));
	if (writer == NULL)
	{
		(void) hfile_no_memory(error);
		return NULL;
	}
	memcpy(writer->family, family.data, family.len);
	writer->created = created;
	hfile_encoder_init(&writer->encoder, hfile_bytes(writer->family, family.len), settings);
	hfile_output_init(&writer->output, queue, sink, settings);
	writer->index.output = &writer->output;
	hfile_writer_set_sizes(writer, INDEX_BLOCK_SIZE, BLOOM_CHUNK_SIZE);
	return writer;
}

void
hfile_writer_set_sizes(HFileWriter *writer, size_t index_block_size, size_t bloom_chunk_size)
{
	bool by_column = writer->output.settings.bloom == HFILE_BLOOM_ROWCOL;

	writer->index.block_size = index_block_size;
	hfile_bloom_writer_init(&writer->bloom, &writer->output, by_column, bloom_chunk_size);
	hfile_bloom_writer_init(&writer->delete_bloom, &writer->output, false, bloom_chunk_size);
}

void
hfile_writer_free(HFileWriter *writer)
{
	if (writer == NULL)
		return;
	hfile_encoder_free(&writer->encoder);
	hfile_output_free(&writer->output);
	hfile_index_writer_free(&writer->index);
	hfile_bloom_writer_free(&writer->bloom);
	hfile_bloom_writer_free(&writer->delete_bloom);
	hfile_buffer_free(&writer->first_row);
	hfile_buffer_free(&writer->block_key);
	hfile_buffer_free(&writer->column_key);
	hfile_buffer_free(&writer->scratch);
	hfile_buffer_free(&writer->last_key);
	free(writer);
}

static bool
start_file(HFileWriter *writer, const HFileRun *run, HFileError *error)
{
	HFileKey key = hfile_cell_key(run->row, writer->encoder.family, run->next);

	if (!hfile_key_store(&writer->block_key, &key) ||
		!hfile_buffer_set(&writer->first_row, run->row))
		return hfile_no_memory(error);
	return hfile_encoder_open_block(&writer->encoder, error);
}

static bool
start_row(HFileWriter *writer, const HFileRun *run, HFileError *error)
{
	const HFileSettings *settings = &writer->output.settings;
	HFileBytes key = hfile_bloom_row_key(settings, run->row);

	if (hfile_unlikely(writer->rows++ == 0) && !start_file(writer, run, error))
		return false;

	/* A key that lies within what the rows share is a prefix that the last row had. */
	if (settings->bloom == HFILE_BLOOM_NONE || settings->bloom == HFILE_BLOOM_ROWCOL ||
		key.len <= run->row_common)
		return true;
	return hfile_bloom_writer_add(&writer->bloom, key, error);
}

static bool
add_to_column_bloom(HFileWriter *writer, HFileBytes row, const HFileCell *cell, HFileError *error)
{
	HFileBytes key;

	if (!hfile_bloom_column_key(&writer->scratch, row, cell->qualifier))
		return hfile_no_memory(error);
	key = hfile_buffer_bytes(&writer->scratch);
	if (hfile_bytes_equal(key, hfile_buffer_bytes(&writer->column_key)))
		return true;
	hfile_buffer_swap(&writer->scratch, &writer->column_key);
	return hfile_bloom_writer_add(&writer->bloom, key, error);
}

/*
 * Adds the keys that depend on more than the row.  A cell may come twice in a
 * row.  A ROWCOL filter finds family markers by their empty qualifier.
 */
static bool
add_to_blooms(HFileWriter *writer, HFileBytes row, const HFileCell *cell, const HFileCell *end,
			  HFileError *error)
{
	bool by_column = writer->output.settings.bloom == HFILE_BLOOM_ROWCOL;

	for (; cell < end && writer->last_delete_row != writer->rows; cell++)
	{
		if (by_column)
		{
			if (!add_to_column_bloom(writer, row, cell, error))
				return false;
		}
		else if (hfile_deletes_family(cell->kind))
		{
			writer->last_delete_row = writer->rows;
			return hfile_bloom_writer_add(&writer->delete_bloom, row, error);
		}
	}
	return true;
}

/* Ends the open block before the run's next cell. */
static bool
cut_block(HFileWriter *writer, const HFileRun *run, HFileError *error)
{
	HFileEncoder *encoder = &writer->encoder;
	HFileOutput *output = &writer->output;
	HFileKey left = hfile_encoder_last_key(encoder);
	HFileKey right = hfile_cell_key(run->row, encoder->family, run->next);

	/* In HBase that cell is in the filters by now, and may have filled a chunk. */
	if (!add_to_blooms(writer, run->row, run->next, run->next + 1, error) ||
		!hfile_encoder_close_block(encoder, error) ||
		!hfile_output_queue(output, hfile_data_block_type(output->settings.encoding),
							&encoder->block, &writer->block_key, hfile_index_writer_add,
							&writer->index, error) ||
		!hfile_bloom_writer_flush(&writer->bloom, error) ||
		!hfile_bloom_writer_flush(&writer->delete_bloom, error))
		return false;
	if (!hfile_key_store_between(&writer->block_key, &left, &right))
		return hfile_no_memory(error);
	return hfile_encoder_open_block(encoder, error);
}

bool
hfile_writer_append(HFileWriter *writer, HFileBytes row, const HFileCell *cells, int ncells,
					HFileError *error)
{
	HFileEncoder *encoder = &writer->encoder;
	HFileBytes last_row = hfile_buffer_bytes(&encoder->last_row);
	size_t common = hfile_common_prefix(last_row, row);
	int order = hfile_order_after_prefix(last_row, row, common);
	HFileRun run = {row, order != 0, common, cells, cells + ncells};

	if (hfile_unlikely(row.len == 0 || row.len > HFILE_MAX_ROW_LEN))
		return hfile_fail(error, HFILE_ERROR_LIMIT, -1,
						  "A row key has %zu bytes, and must have from 1 to %d.", row.len,
						  HFILE_MAX_ROW_LEN);
	if (hfile_unlikely(ncells <= 0))
		return true;
	if (hfile_unlikely(order > 0))
		return hfile_encoder_refuse_order(row, cells, error);
	if (run.new_row && !start_row(writer, &run, error))
		return false;
	writer->cells += ncells;

	for (;;)
	{
		const HFileCell *first = run.next;
		int64_t family_deletes = encoder->tally.family_deletes;

		if (!encoder->methods->encode(encoder, &run, error))
			return false;
		if ((encoder->tally.family_deletes != family_deletes ||
			 writer->output.settings.bloom == HFILE_BLOOM_ROWCOL) &&
			!add_to_blooms(writer, row, first, run.next, error))
			return false;
		if (hfile_likely(run.next == run.end))
			return true;
		if (!cut_block(writer, &run, error))
			return false;
	}
}

bool
hfile_writer_reached(HFileWriter *writer, int64_t limit, bool *reached, HFileError *error)
{
	HFileOutput *output = &writer->output;

	/* A queued block may also fill the open leaf, which at most doubles when stored. */
	while (output->queued_bound > 0 && output->size < limit &&
		   output->size + output->queued_bound + 2 * (int64_t) writer->index.block_size >= limit)
		if (!hfile_queue_retire(output->queue, error))
			return false;
	*reached = output->size >= limit;
	return true;
}

static bool
write_last_block(HFileWriter *writer, HFileError *error)
{
	HFileOutput *output = &writer->output;
	HFileExtent extent;

	return hfile_output_drain(output, error) &&
		   hfile_encoder_close_block(&writer->encoder, error) &&
		   hfile_output_write(output, hfile_data_block_type(output->settings.encoding),
							  &writer->encoder.block, &extent, error) &&
		   hfile_index_writer_add_last(&writer->index, extent,
									   hfile_buffer_bytes(&writer->block_key), error) &&
		   hfile_bloom_writer_finish(&writer->bloom, error) &&
		   hfile_bloom_writer_finish(&writer->delete_bloom, error);
}

/* The keys that a bulk-load job adds to a store file. */
static void
describe_bulk_load(const HFileWriter *writer, HFileInfo *info)
{
	info->values[HFILE_INFO_BULKLOAD_TASK] = hfile_text("hfile_export");
	hfile_info_set_number(info, HFILE_INFO_BULKLOAD_TIME, writer->created);
	hfile_info_set_number(info, HFILE_INFO_MAJOR_COMPACTION, true);
	hfile_info_set_number(info, HFILE_INFO_EXCLUDE_FROM_MINOR, false);
}

static void
describe_settings(const HFileWriter *writer, HFileInfo *info)
{
	const HFileSettings *settings = &writer->output.settings;
	HFileBytes last_row = hfile_buffer_bytes(&writer->encoder.last_row);

	if (settings->encoding != HFILE_ENCODING_NONE)
		info->values[HFILE_INFO_ENCODING] = hfile_text(writer->encoder.methods->stored_name);
	if (settings->has_tags)
	{
		hfile_info_set_number(info, HFILE_INFO_MAX_TAGS_LEN,
							  writer->encoder.ttl_cells > 0 ? HFILE_TTL_TAG_SIZE : 0);
		hfile_info_set_number(info, HFILE_INFO_TAGS_COMPRESSED, false);
	}
	if (writer->bloom.meta.keys == 0)
		return;
	info->values[HFILE_INFO_BLOOM_TYPE] =
		hfile_text(hfile_bloom_stored_name((int) settings->bloom));
	info->values[HFILE_INFO_LAST_BLOOM_KEY] = settings->bloom == HFILE_BLOOM_ROWCOL
												  ? hfile_buffer_bytes(&writer->column_key)
												  : hfile_bloom_row_key(settings, last_row);
	if (settings->bloom == HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH)
		hfile_info_set_number(info, HFILE_INFO_BLOOM_PARAM, settings->bloom_prefix_length);
}

static void
describe_cells(const HFileWriter *writer, HFileInfo *info)
{
	const HFileEncoder *encoder = &writer->encoder;
	const HFileTally *tally = &encoder->tally;
	int64_t tags_length_size = encoder->has_tags ? HFILE_TAGS_LENGTH_SIZE : 0;
	int64_t key_bytes = encoder->closed_raw_size - encoder->value_bytes -
						writer->cells * (HFILE_CELL_LENGTHS_SIZE + tags_length_size) -
						encoder->ttl_cells * HFILE_TTL_TAG_SIZE;
	int64_t divisor = writer->cells > 0 ? writer->cells : 1;

	hfile_info_set_number(info, HFILE_INFO_CREATE_TIME, writer->created);
	hfile_info_set_number(info, HFILE_INFO_AVG_KEY_LEN, key_bytes / divisor);
	hfile_info_set_number(info, HFILE_INFO_AVG_VALUE_LEN, encoder->value_bytes / divisor);
	hfile_info_set_number(info, HFILE_INFO_DELETE_FAMILY_COUNT, tally->family_deletes);
	hfile_info_set_number(info, HFILE_INFO_EARLIEST_PUT, tally->earliest_put);
	hfile_info_set_time_range(info, hfile_tally_range_start(tally), tally->max_timestamp);
	if (writer->cells == 0)
		return;
	info->values[HFILE_INFO_LAST_KEY] = hfile_buffer_bytes(&writer->last_key);
	info->values[HFILE_INFO_BIGGEST_KEY] = hfile_buffer_bytes(&encoder->biggest_key);

	/* HBase measures a cell as sent: behind an i32, and with no length for absent tags. */
	hfile_info_set_number(info, HFILE_INFO_BIGGEST_LEN,
						  (int64_t) (encoder->biggest_size + sizeof(int32_t)) -
							  (encoder->biggest_tags_len == 0 ? tags_length_size : 0));
}

/* Writes what the scratch buffer holds as a block, and empties it. */
static bool
write_scratch(HFileWriter *writer, HFileBlockType type, HFileError *error)
{
	HFileExtent extent;
	bool ok = hfile_output_write(&writer->output, type, &writer->scratch, &extent, error);

	writer->scratch.len = 0;
	return ok;
}

static bool
write_file_info(HFileWriter *writer, HFileError *error)
{
	HFileInfo info = {0};
	HFileKey last_key = hfile_encoder_last_key(&writer->encoder);

	if (!hfile_key_store(&writer->last_key, &last_key))
		return hfile_no_memory(error);
	describe_bulk_load(writer, &info);
	describe_settings(writer, &info);
	describe_cells(writer, &info);
	hfile_info_encode(&info, &writer->scratch);
	return write_scratch(writer, HFILE_BLOCK_FILE_INFO, error);
}

static bool
write_bloom_meta(HFileWriter *writer, const HFileBloomWriter *bloom, HFileBlockType type,
				 HFileError *error)
{
	if (bloom->meta.keys == 0)
		return true;
	hfile_bloom_meta_encode(&bloom->meta, &writer->scratch);
	return write_scratch(writer, type, error);
}

/* HBase's total leaves out the index above the leaves, but not the empty meta index. */
static int64_t
total_uncompressed_bytes(const HFileOutput *output)
{
	int64_t total = HFILE_BLOCK_HEADER_SIZE + HFILE_TRAILER_SIZE;

	for (int type = 0; type < HFILE_BLOCK_TYPES; type++)
		if (type != HFILE_BLOCK_ROOT_INDEX && type != HFILE_BLOCK_INTERMEDIATE_INDEX)
			total += output->counts[type] * HFILE_BLOCK_HEADER_SIZE + output->payload_sizes[type];
	return total;
}

static bool
write_trailer(HFileWriter *writer, int64_t root_offset, HFileError *error)
{
	HFileOutput *output = &writer->output;
	HFileTrailer trailer = {
		.file_info_offset = output->last_offsets[HFILE_BLOCK_FILE_INFO],
		.root_offset = root_offset,
		.index_bytes = output->payload_sizes[HFILE_BLOCK_LEAF_INDEX] +
					   output->payload_sizes[HFILE_BLOCK_INTERMEDIATE_INDEX] +
					   output->payload_sizes[HFILE_BLOCK_ROOT_INDEX],
		.total_bytes = total_uncompressed_bytes(output),
		.root_count = (int64_t) writer->index.top.count,
		.cells = writer->cells,
		.index_levels = writer->index.levels,
		.first_data_offset = writer->cells > 0 ? 0 : -1,
		.last_data_offset = output->last_offsets[hfile_data_block_type(output->settings.encoding)],
		.comparator = hfile_text(HFILE_COMPARATOR),
		.codec = hfile_codec((int) output->settings.compression)->code,
	};

	if (!hfile_trailer_encode(&trailer, &writer->scratch))
		return hfile_no_memory(error);
	hfile_output_close(output, hfile_buffer_bytes(&writer->scratch));
	return true;
}

bool
hfile_writer_finish(HFileWriter *writer, HFileStats *stats, HFileError *error)
{
	const HFileEncoder *encoder = &writer->encoder;
	HFileExtent root;

	writer->scratch.len = 0;
	if ((writer->cells > 0 && !write_last_block(writer, error)) ||
		!hfile_index_writer_finish(&writer->index, &root, error) ||
		!write_scratch(writer, HFILE_BLOCK_ROOT_INDEX, error) || /* the empty meta index */
		!write_file_info(writer, error) ||
		!write_bloom_meta(writer, &writer->bloom, HFILE_BLOCK_BLOOM_META, error) ||
		!write_bloom_meta(writer, &writer->delete_bloom, HFILE_BLOCK_DELETE_BLOOM_META, error) ||
		!write_trailer(writer, root.offset, error))
		return false;

	*stats = (HFileStats){
		.first_row = hfile_buffer_bytes(&writer->first_row),
		.last_row = hfile_buffer_bytes(&encoder->last_row),
		.rows = writer->rows,
		.cells = writer->cells,
		.deletes = encoder->tally.deletes,
		.min_timestamp = encoder->tally.min_timestamp,
		.max_timestamp = encoder->tally.max_timestamp,
		.bytes = writer->output.size,
		.raw_bytes = encoder->closed_raw_size,
	};
	return true;
}
