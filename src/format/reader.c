/*
 * reader.c
 *	  A cursor over the cells of one HFile.
 *
 * Like HBase, it finds a block through the index and goes on from there by the
 * sizes in the headers, up to the last data block that the trailer names.
 *
 * A seek needs half of its block on average, and decompressing is most of its
 * cost.  So where the codec can, that one block is decompressed only as far as
 * the decoder gets.  It is kept for the next seek, which may well land in it.
 */
#include "format/reader.h"

#include <stdlib.h>

#include "format/lookup.h"
#include "format/read_ahead.h"

/* Decompressing in steps takes room for the claimed size at once. */
#define MAX_STEPWISE_SIZE ((size_t) 1 << 20)

/* The block that the last seek landed in. */
typedef struct SoughtBlock
{
	HFileBlock block;
	bool valid;
	bool unfinished; /* call has more to give */
	HFileCodecCall call;
	HFileCodecContexts contexts; /* its own, since they hold the unfinished stream */
} SoughtBlock;

struct HFileReader
{
	HFileDecoder decoder;
	bool held;		/* the decoder's cell is yet to be returned */
	bool one_row;	/* the cursor ends after the row in wanted */
	bool in_sought; /* the decoder is in the sought block */
	int64_t block_offset;
	HFileBuffer wanted;
	SoughtBlock sought;
	HFileFetcher fetcher;
	HFileMetadata metadata;
	HFileLookup lookup;
	HFileReadAhead ahead;
};

HFileReader *
hfile_reader_create(HFileSource source, HFileError *error)
{
	HFileReader *reader = calloc(1, sizeof(HFileReader));

	if (reader == NULL)
	{
		(void) hfile_no_memory(error);
		return NULL;
	}
	reader->fetcher.source = source;
	reader->lookup.fetcher = &reader->fetcher;
	reader->lookup.metadata = &reader->metadata;
	reader->ahead.fetcher = &reader->fetcher;
	reader->ahead.data_only = true;
	return reader;
}

void
hfile_reader_set_options(HFileReader *reader, const HFileReadOptions *options)
{
	reader->fetcher.options = *options;
}

void
hfile_reader_settle(HFileReader *reader)
{
	hfile_read_ahead_settle(&reader->ahead);
}

void
hfile_reader_free(HFileReader *reader)
{
	if (reader == NULL)
		return;
	hfile_decoder_free(&reader->decoder);
	hfile_buffer_free(&reader->wanted);
	hfile_block_free(&reader->sought.block);
	hfile_codec_contexts_free(&reader->sought.contexts);
	hfile_fetcher_free(&reader->fetcher);
	hfile_metadata_free(&reader->metadata);
	hfile_lookup_free(&reader->lookup);
	hfile_read_ahead_free(&reader->ahead);
	free(reader);
}

static void
stand_at_end(HFileReader *reader)
{
	reader->held = reader->one_row = reader->in_sought = false;
	reader->decoder.in = hfile_input(hfile_text(""));
	hfile_read_ahead_start(&reader->ahead, 0, -1);
}

bool
hfile_reader_open(HFileReader *reader, HFileError *error)
{
	const HFileTrailer *trailer = &reader->metadata.trailer;

	if (!hfile_metadata_load(&reader->metadata, &reader->fetcher, &reader->decoder, error))
		return false;
	stand_at_end(reader);
	if (reader->metadata.root.count > 0)
		hfile_read_ahead_start(&reader->ahead, trailer->first_data_offset,
							   trailer->last_data_offset);
	return true;
}

HFileSummary
hfile_reader_summary(const HFileReader *reader)
{
	const HFileMetadata *metadata = &reader->metadata;
	HFileSummary summary = {.settings = reader->fetcher.settings,
							.index_levels = (int) metadata->trailer.index_levels,
							.cells = metadata->trailer.cells,
							.first_row = hfile_text(""),
							.last_row = hfile_text("")};
	HFileKey last;

	if (metadata->root.count > 0)
		summary.first_row = hfile_index_key(&metadata->root, 0).row;
	if (hfile_metadata_last_key(metadata, &last))
		summary.last_row = last.row;
	hfile_info_number(&metadata->info, HFILE_INFO_CREATE_TIME, &summary.created);
	hfile_info_number(&metadata->info, HFILE_INFO_MAX_SEQUENCE_ID, &summary.sequence);
	summary.has_time_range =
		hfile_info_time_range(&metadata->info, &summary.min_timestamp, &summary.max_timestamp) &&
		summary.min_timestamp <= summary.max_timestamp;
	return summary;
}

static bool
decompress_more(HFileReader *reader, HFileError *error)
{
	SoughtBlock *sought = &reader->sought;
	const HFileCodec *codec = hfile_codec((int) reader->fetcher.settings.compression);
	HFileCodecStatus status = codec->decompress_some(&sought->call);

	sought->unfinished = status == HFILE_CODEC_MORE;
	sought->block.payload.len = sought->call.produced;
	reader->decoder.in.end = sought->call.out + sought->call.produced;
	if (sought->unfinished ||
		(status == HFILE_CODEC_OK && sought->call.produced == sought->call.capacity))
		return true;
	return hfile_block_refuse_payload(&reader->fetcher, &sought->block, status, error);
}

/* A footer needs the block's end, and a tag dictionary cannot take a cell back. */
static bool
can_decompress_in_steps(const HFileReader *reader)
{
	return hfile_codec((int) reader->fetcher.settings.compression)->decompress_some != NULL &&
		   reader->decoder.methods->encode_footer == NULL && !reader->decoder.has_compressed_tags &&
		   reader->sought.block.header.payload_size <= MAX_STEPWISE_SIZE;
}

static bool
load_sought(HFileReader *reader, HFileExtent extent, HFileError *error)
{
	HFileFetcher *fetcher = &reader->fetcher;
	SoughtBlock *sought = &reader->sought;
	HFileBlock *block = &sought->block;

	sought->unfinished = false;
	if (!hfile_fetch_header(fetcher, extent.offset, block, error) ||
		!hfile_block_expect(&block->header, hfile_data_block_type(fetcher->settings.encoding),
							extent.size, error) ||
		!hfile_fetch_stored(fetcher, block, error))
		return false;
	if (!can_decompress_in_steps(reader))
		return hfile_block_unpack(fetcher, &fetcher->contexts, block, error);

	if (!hfile_buffer_grow(&block->payload, block->header.payload_size))
		return hfile_no_memory(error);
	sought->call = (HFileCodecCall){.context = &sought->contexts.of[fetcher->settings.compression],
									.in = hfile_block_stored_payload(block),
									.out = block->payload.data,
									.capacity = block->header.payload_size};
	return hfile_block_check_stored(fetcher, block, error) && decompress_more(reader, error);
}

static bool
has_more_to_decompress(const HFileReader *reader)
{
	return reader->in_sought && reader->sought.unfinished;
}

static bool
enter_block(HFileReader *reader, const HFileBlock *block, HFileError *error)
{
	HFileDecoder *decoder = &reader->decoder;

	reader->in_sought = block == &reader->sought.block;
	reader->block_offset = block->header.extent.offset;
	while (!hfile_decoder_start(decoder, block->header.type, hfile_buffer_bytes(&block->payload)))
	{
		if (!decoder->ran_out || !has_more_to_decompress(reader))
			return hfile_decoder_report(decoder, reader->block_offset, error);
		if (!decompress_more(reader, error))
			return false;
	}
	return true;
}

/* Goes on after the decoder has failed, or has come to the end of its input. */
static bool
refill(HFileReader *reader, bool failed, bool *at_end, HFileError *error)
{
	HFileDecoder *decoder = &reader->decoder;
	HFileAheadSlot *slot;

	if ((!failed || decoder->ran_out) && has_more_to_decompress(reader))
		return decompress_more(reader, error);
	if (failed)
		return hfile_decoder_report(decoder, reader->block_offset, error);

	slot = hfile_read_ahead_next(&reader->ahead);
	*at_end = slot == NULL;
	if (slot == NULL)
		return true;
	if (slot->ok)
		return enter_block(reader, &slot->block, error);
	*error = slot->error;
	return false;
}

/* Moves the decoder to the next cell of the file. */
HFILE_INLINE bool
step(HFileReader *reader, bool *at_end, HFileError *error)
{
	HFileDecoder *decoder = &reader->decoder;

	*at_end = false;
	while (!*at_end)
	{
		bool has_input = hfile_input_left(&decoder->in) > 0;

		if (hfile_likely(has_input && decoder->methods->decode(decoder)))
			return true;
		if (!refill(reader, has_input, at_end, error))
			return false;
	}
	return true;
}

static bool
row_is_below(const HFileReader *reader, HFileBytes row)
{
	HFileBytes current = reader->decoder.entry.row;

	return hfile_order_after_prefix(current, row, hfile_common_prefix(current, row)) < 0;
}

/* Stands before the first cell of the given block. */
static bool
go_to_block(HFileReader *reader, HFileExtent extent, HFileError *error)
{
	SoughtBlock *sought = &reader->sought;
	const HFileExtent *loaded = &sought->block.header.extent;

	if (!sought->valid || loaded->offset != extent.offset)
	{
		if (!load_sought(reader, extent, error))
			return false;
		sought->valid = true;
	}
	hfile_read_ahead_start(&reader->ahead, loaded->offset + loaded->size,
						   reader->metadata.trailer.last_data_offset);
	return enter_block(reader, &sought->block, error);
}

static bool
seek_wanted(HFileReader *reader, HFileError *error)
{
	HFileBytes row = hfile_buffer_bytes(&reader->wanted);
	HFileExtent extent;
	bool at_end;

	if (!hfile_lookup_block(&reader->lookup, row, &extent, error) ||
		!go_to_block(reader, extent, error))
		return false;
	do
	{
		if (!step(reader, &at_end, error))
			return false;
	} while (!at_end && (reader->decoder.same_row || row_is_below(reader, row)));
	reader->held = !at_end;
	return true;
}

/* The row is copied first, since it may be that of the current cell. */
static bool
want_row(HFileReader *reader, HFileBytes row, HFileError *error)
{
	if (!hfile_buffer_set(&reader->wanted, row))
		return hfile_no_memory(error);
	stand_at_end(reader);
	return true;
}

bool
hfile_reader_seek(HFileReader *reader, HFileBytes row, HFileError *error)
{
	return want_row(reader, row, error) &&
		   (reader->metadata.root.count == 0 || seek_wanted(reader, error));
}

bool
hfile_reader_get(HFileReader *reader, HFileBytes row, HFileError *error)
{
	bool may_hold;

	if (!want_row(reader, row, error) ||
		!hfile_lookup_may_hold(&reader->lookup, row, &may_hold, error))
		return false;
	reader->one_row = true;
	return !may_hold || seek_wanted(reader, error);
}

bool
hfile_reader_next(HFileReader *reader, const HFileEntry **entry, HFileError *error)
{
	const HFileDecoder *decoder = &reader->decoder;
	bool at_end = false;

	if (hfile_unlikely(reader->held))
		reader->held = false;
	else if (!step(reader, &at_end, error))
		return false;
	if (hfile_unlikely(reader->one_row) && !at_end && !decoder->same_row &&
		!hfile_bytes_equal(decoder->entry.row, hfile_buffer_bytes(&reader->wanted)))
	{
		stand_at_end(reader);
		at_end = true;
	}
	*entry = at_end ? NULL : &decoder->entry;
	return true;
}
