/*
 * fetch.c
 *	  Gets single blocks from a file: read, checked and decompressed.
 */
#include "format/fetch.h"

bool
hfile_fetch_header(const HFileFetcher *fetcher, int64_t offset, HFileBlock *block,
				   HFileError *error)
{
	if (offset < 0 || offset > fetcher->limit - HFILE_BLOCK_HEADER_SIZE)
		return hfile_corrupt(
			error, fetcher->limit,
			"A block should start at offset %lld, where the file has no room for one.",
			(long long) offset);
	if (!hfile_buffer_grow(&block->stored, HFILE_BLOCK_HEADER_SIZE))
		return hfile_no_memory(error);
	fetcher->source.read(fetcher->source.arg, offset, block->stored.data, HFILE_BLOCK_HEADER_SIZE);
	return hfile_block_parse_header(block->stored.data, offset, fetcher->limit, &block->header,
									error);
}

bool
hfile_fetch_stored(const HFileFetcher *fetcher, HFileBlock *block, HFileError *error)
{
	HFileExtent extent = block->header.extent;

	if (!hfile_buffer_grow(&block->stored, extent.size))
		return hfile_no_memory(error);
	fetcher->source.read(fetcher->source.arg, extent.offset + HFILE_BLOCK_HEADER_SIZE,
						 block->stored.data + HFILE_BLOCK_HEADER_SIZE,
						 extent.size - HFILE_BLOCK_HEADER_SIZE);
	return true;
}

bool
hfile_block_check_stored(const HFileFetcher *fetcher, const HFileBlock *block, HFileError *error)
{
	return fetcher->options.ignore_checksums ||
		   hfile_block_check(&block->header, block->stored.data, error);
}

HFileBytes
hfile_block_stored_payload(const HFileBlock *block)
{
	return hfile_bytes(block->stored.data + HFILE_BLOCK_HEADER_SIZE, block->header.stored_size);
}

bool
hfile_block_refuse_payload(const HFileFetcher *fetcher, const HFileBlock *block,
						   HFileCodecStatus status, HFileError *error)
{
	if (status == HFILE_CODEC_NO_MEMORY)
		return hfile_no_memory(error);
	return hfile_corrupt(
		error, block->header.extent.offset,
		"A block does not decompress, with codec %s, to the %zu bytes that it claims.",
		hfile_compression_name((int) fetcher->settings.compression), block->header.payload_size);
}

bool
hfile_block_unpack(const HFileFetcher *fetcher, HFileCodecContexts *contexts, HFileBlock *block,
				   HFileError *error)
{
	HFileCodecStatus status;

	if (!hfile_block_check_stored(fetcher, block, error))
		return false;
	status = hfile_decompress(contexts, &fetcher->settings, hfile_block_stored_payload(block),
							  block->header.payload_size, &block->payload, &block->largest_chunk);
	return status == HFILE_CODEC_OK || hfile_block_refuse_payload(fetcher, block, status, error);
}

bool
hfile_block_expect(const HFileBlockHeader *header, HFileBlockType type, uint32_t size,
				   HFileError *error)
{
	if (header->type != type)
		return hfile_corrupt(error, header->extent.offset,
							 "A block has the type \"%s\", where \"%s\" is expected.",
							 hfile_block_type_name(header->type), hfile_block_type_name(type));
	if (size != 0 && size != header->extent.size)
		return hfile_corrupt(error, header->extent.offset,
							 "A block has %u bytes, but its index entry says %u.",
							 header->extent.size, size);
	return true;
}

bool
hfile_fetch(HFileFetcher *fetcher, HFileExtent extent, HFileBlockType type, HFileError *error)
{
	HFileBlock *block = &fetcher->block;

	return hfile_fetch_header(fetcher, extent.offset, block, error) &&
		   hfile_block_expect(&block->header, type, extent.size, error) &&
		   hfile_fetch_stored(fetcher, block, error) &&
		   hfile_block_unpack(fetcher, &fetcher->contexts, block, error);
}

bool
hfile_fetch_index(HFileFetcher *fetcher, HFileExtent extent, int levels_below, HFileIndex *index,
				  HFileError *error)
{
	HFileBlockType type =
		levels_below > 0 ? HFILE_BLOCK_INTERMEDIATE_INDEX : HFILE_BLOCK_LEAF_INDEX;

	return hfile_fetch(fetcher, extent, type, error) &&
		   hfile_index_parse_nonroot(index, hfile_buffer_bytes(&fetcher->block.payload),
									 extent.offset, error) &&
		   hfile_index_check_keys(index, extent.offset, error);
}

void
hfile_block_free(HFileBlock *block)
{
	hfile_buffer_free(&block->stored);
	hfile_buffer_free(&block->payload);
}

void
hfile_fetcher_free(HFileFetcher *fetcher)
{
	hfile_codec_contexts_free(&fetcher->contexts);
	hfile_block_free(&fetcher->block);
}
