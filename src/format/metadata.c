/*
 * metadata.c
 *	  Loads a file's trailer, root index, file info and bloom meta blocks.
 */
#include "format/metadata.h"

static bool
load_trailer(HFileMetadata *metadata, HFileFetcher *fetcher, HFileError *error)
{
	HFileBuffer *tail = &metadata->trailer_bytes;
	const HFileTrailer *trailer = &metadata->trailer;
	int64_t size = fetcher->source.size;

	if (!hfile_buffer_grow(tail, HFILE_TRAILER_SIZE))
		return hfile_no_memory(error);
	fetcher->limit = size > HFILE_TRAILER_SIZE ? size - HFILE_TRAILER_SIZE : 0;
	tail->len = (size_t) (size - fetcher->limit);
	fetcher->source.read(fetcher->source.arg, fetcher->limit, tail->data, tail->len);
	if (!hfile_trailer_parse(&metadata->trailer, hfile_buffer_bytes(tail), fetcher->limit, error))
		return false;
	if (trailer->index_levels < 1 || trailer->index_levels > HFILE_MAX_INDEX_LEVELS)
		return hfile_corrupt(error, fetcher->limit, "The trailer claims an index of %lld levels.",
							 (long long) trailer->index_levels);
	return true;
}

static bool
choose_codec(int64_t code, HFileFetcher *fetcher, HFileError *error)
{
	static const char *const foreign[] = {[0] = "LZO", [5] = "BZIP2", [7] = "LZMA", [8] = "BROTLI"};

	for (int i = 0; hfile_codec(i) != NULL; i++)
	{
		fetcher->settings.compression = (HFileCompression) i;
		if (hfile_codec(i)->code == code)
			return true;
	}
	if ((uint64_t) code < hfile_lengthof(foreign))
		return hfile_fail(error, HFILE_ERROR_UNSUPPORTED, fetcher->limit,
						  "The file is compressed with %s, which is not supported.", foreign[code]);
	return hfile_fail(error, HFILE_ERROR_UNSUPPORTED, fetcher->limit,
					  "The file is compressed with the unknown codec %lld.", (long long) code);
}

static int64_t
end_of_last_block(const HFileFetcher *fetcher)
{
	return fetcher->block.header.extent.offset + fetcher->block.header.extent.size;
}

static bool
fetch_following(HFileFetcher *fetcher, HFileBlockType type, HFileError *error)
{
	return hfile_fetch(fetcher, (HFileExtent){end_of_last_block(fetcher), 0}, type, error);
}

/* Nothing records which form of zstd a file has, so the first block that we read decides. */
static bool
fetch_root(HFileFetcher *fetcher, int64_t offset, HFileError *error)
{
	HFileBlock *block = &fetcher->block;

	if (!hfile_fetch_header(fetcher, offset, block, error) ||
		!hfile_block_expect(&block->header, HFILE_BLOCK_ROOT_INDEX, 0, error) ||
		!hfile_fetch_stored(fetcher, block, error))
		return false;
	if (fetcher->settings.compression == HFILE_COMPRESSION_ZSTD)
		fetcher->settings.zstd_codec = hfile_zstd_codec_of(hfile_block_stored_payload(block));
	return hfile_block_unpack(fetcher, &fetcher->contexts, block, error);
}

static bool
load_root(HFileMetadata *metadata, HFileFetcher *fetcher, HFileError *error)
{
	const HFileTrailer *trailer = &metadata->trailer;
	int64_t offset = trailer->root_offset;
	HFileInput in;

	if (!fetch_root(fetcher, offset, error))
		return false;
	in = hfile_input(hfile_buffer_bytes(&fetcher->block.payload));
	if (!hfile_index_take_root(&metadata->root, &in, (uint64_t) trailer->root_count, offset, error))
		return false;
	metadata->has_mid_key = hfile_mid_key_take(&in, &metadata->mid_key);
	return hfile_index_check_keys(&metadata->root, offset, error);
}

static bool
load_meta_index(HFileMetadata *metadata, HFileFetcher *fetcher, HFileError *error)
{
	HFileInput in;

	if (!fetch_following(fetcher, HFILE_BLOCK_ROOT_INDEX, error))
		return false;
	in = hfile_input(hfile_buffer_bytes(&fetcher->block.payload));
	return hfile_index_take_root(&metadata->meta_index, &in,
								 (uint64_t) metadata->trailer.meta_count,
								 fetcher->block.header.extent.offset, error);
}

static bool
load_file_info(HFileMetadata *metadata, HFileFetcher *fetcher, HFileError *error)
{
	if (!fetch_following(fetcher, HFILE_BLOCK_FILE_INFO, error))
		return false;
	metadata->info_offset = fetcher->block.header.extent.offset;
	hfile_buffer_swap(&metadata->info_bytes, &fetcher->block.payload);
	return hfile_info_parse(&metadata->info, hfile_buffer_bytes(&metadata->info_bytes),
							metadata->info_offset, error);
}

static bool
load_bloom_metas(HFileMetadata *metadata, HFileFetcher *fetcher, HFileError *error)
{
	HFileBlock *block = &fetcher->block;

	while (end_of_last_block(fetcher) < fetcher->limit)
	{
		int64_t offset = end_of_last_block(fetcher);
		HFileBloomMeta *meta = NULL;

		if (!hfile_fetch_header(fetcher, offset, block, error))
			return false;
		if (block->header.type == HFILE_BLOCK_BLOOM_META)
			meta = &metadata->bloom;
		else if (block->header.type == HFILE_BLOCK_DELETE_BLOOM_META)
			meta = &metadata->delete_bloom;
		if (meta == NULL || meta->chunks.count > 0)
			continue;
		if (!hfile_fetch(fetcher, block->header.extent, block->header.type, error) ||
			!hfile_bloom_meta_parse(meta, hfile_buffer_bytes(&block->payload), offset, error))
			return false;
	}
	return true;
}

static bool
choose_encoding(const HFileMetadata *metadata, HFileSettings *settings, HFileError *error)
{
	HFileBytes name = metadata->info.values[HFILE_INFO_ENCODING];

	if (!hfile_info_has(&metadata->info, HFILE_INFO_ENCODING))
		return true;
	for (int i = 0; hfile_encoding(i) != NULL; i++)
	{
		settings->encoding = (HFileEncoding) i;
		if (hfile_bytes_equal(name, hfile_text(hfile_encoding(i)->stored_name)))
			return true;
	}
	return hfile_fail(error, HFILE_ERROR_UNSUPPORTED, metadata->info_offset,
					  "The file has the data block encoding \"%s\", which is not supported.",
					  hfile_show(name).text);
}

/* A filter whose type is unknown, or lacks its parameter, counts as none. */
static void
choose_bloom(const HFileInfo *info, HFileSettings *settings)
{
	int64_t prefix_length = 0;

	if (!hfile_info_has(info, HFILE_INFO_BLOOM_TYPE))
		return;
	for (int i = 0; hfile_bloom_stored_name(i) != NULL; i++)
		if (hfile_bytes_equal(info->values[HFILE_INFO_BLOOM_TYPE],
							  hfile_text(hfile_bloom_stored_name(i))))
			settings->bloom = (HFileBloomType) i;
	if (settings->bloom != HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH)
		return;
	if (hfile_info_number(info, HFILE_INFO_BLOOM_PARAM, &prefix_length) && prefix_length > 0)
		settings->bloom_prefix_length = (int) prefix_length;
	else
		settings->bloom = HFILE_BLOOM_NONE;
}

static void
ready_decoder(const HFileInfo *info, const HFileSettings *settings, HFileDecoder *decoder)
{
	int64_t version = 0;
	int64_t compressed = false;

	hfile_info_number(info, HFILE_INFO_KEY_VALUE_VERSION, &version);
	hfile_info_number(info, HFILE_INFO_TAGS_COMPRESSED, &compressed);
	decoder->methods = hfile_encoding((int) settings->encoding);
	decoder->has_tags = settings->has_tags;
	decoder->has_compressed_tags = settings->has_tags && compressed && decoder->methods->is_delta;
	decoder->has_mvcc = version == 1;
}

bool
hfile_metadata_load(HFileMetadata *metadata, HFileFetcher *fetcher, HFileDecoder *decoder,
					HFileError *error)
{
	HFileSettings *settings = &fetcher->settings;

	if (!load_trailer(metadata, fetcher, error) ||
		!choose_codec(metadata->trailer.codec, fetcher, error) ||
		!load_root(metadata, fetcher, error) || !load_meta_index(metadata, fetcher, error) ||
		!load_file_info(metadata, fetcher, error) || !load_bloom_metas(metadata, fetcher, error) ||
		!choose_encoding(metadata, settings, error))
		return false;
	choose_bloom(&metadata->info, settings);
	settings->has_tags = hfile_info_has(&metadata->info, HFILE_INFO_MAX_TAGS_LEN);
	ready_decoder(&metadata->info, settings, decoder);

	/* A folder may have many files open at once, and most of them idle. */
	hfile_fetcher_free(fetcher);
	return true;
}

bool
hfile_metadata_last_key(const HFileMetadata *metadata, HFileKey *key)
{
	return hfile_info_has(&metadata->info, HFILE_INFO_LAST_KEY) &&
		   hfile_key_parse(metadata->info.values[HFILE_INFO_LAST_KEY], key);
}

void
hfile_metadata_free(HFileMetadata *metadata)
{
	hfile_index_free(&metadata->root);
	hfile_index_free(&metadata->meta_index);
	hfile_index_free(&metadata->bloom.chunks);
	hfile_index_free(&metadata->delete_bloom.chunks);
	hfile_buffer_free(&metadata->trailer_bytes);
	hfile_buffer_free(&metadata->info_bytes);
}
