/*
 * verify_bloom.c
 *	  Checks that the bloom filters admit every key that the cells have.
 *
 * Keys come in order, so the chunk that a lookup would search for is found by
 * stepping, and each is read once.
 */
#include "format/verify.h"

static void
stand_before_chunk(HFileBloomWalk *walk, size_t chunk)
{
	const HFileIndex *chunks = &walk->meta->chunks;

	walk->next_chunk = chunk;
	walk->next_key =
		chunk < chunks->count ? hfile_index_entry(chunks, chunk).key : hfile_bytes(NULL, 0);
}

static bool
first_keys_ascend(const HFileBloomMeta *meta)
{
	for (size_t i = 1; i < meta->chunks.count; i++)
		if (hfile_bloom_compare(meta, hfile_index_entry(&meta->chunks, i - 1).key,
								hfile_index_entry(&meta->chunks, i).key) >= 0)
			return false;
	return true;
}

static void
start_walk(HFileVerifier *verifier, HFileBloomWalk *walk, const HFileBloomMeta *meta,
		   bool has_flat_keys, const char *name)
{
	int64_t offset = verifier->metadata.info_offset;

	if (!hfile_bloom_is_usable(meta))
		return;
	if (meta->has_flat_keys != has_flat_keys)
		hfile_verify_report(verifier, offset, "The %s has the wrong comparator for its type.",
							name);
	else if (!first_keys_ascend(meta))
		hfile_verify_report(verifier, offset, "The first keys of the %s's chunks are out of order.",
							name);
	else
	{
		walk->meta = meta;
		walk->name = name;
		stand_before_chunk(walk, 0);
	}
}

void
hfile_verify_bloom_start(HFileVerifier *verifier)
{
	HFileBloomType type = verifier->fetcher.settings.bloom;

	if (type != HFILE_BLOOM_NONE)
		start_walk(verifier, &verifier->bloom, &verifier->metadata.bloom,
				   type == HFILE_BLOOM_ROWCOL, "bloom filter");
	start_walk(verifier, &verifier->delete_bloom, &verifier->metadata.delete_bloom, false,
			   "delete-family bloom filter");
}

static bool
enter_next_chunk(HFileVerifier *verifier, HFileBloomWalk *walk)
{
	HFileExtent extent = hfile_index_entry(&walk->meta->chunks, walk->next_chunk).extent;
	HFileError error;

	if (!hfile_fetch(&verifier->fetcher, extent, HFILE_BLOCK_BLOOM_CHUNK, &error))
	{
		hfile_verify_report_error(verifier, &error);
		walk->meta = NULL;
		return false;
	}
	hfile_buffer_swap(&walk->bits, &verifier->fetcher.block.payload);
	walk->reported = false;
	stand_before_chunk(walk, walk->next_chunk + 1);
	return true;
}

void
hfile_verify_bloom_key(HFileVerifier *verifier, HFileBloomWalk *walk, HFileBytes key)
{
	HFileShown row;

	/* Stepping cannot follow keys that go back. */
	if (walk->meta == NULL || verifier->disordered)
		return;
	while (walk->next_key.data != NULL && hfile_bloom_compare(walk->meta, walk->next_key, key) <= 0)
		if (!enter_next_chunk(verifier, walk))
			return;
	if (walk->reported || hfile_bloom_test(walk->meta, hfile_buffer_bytes(&walk->bits), key))
		return;

	walk->reported = true;
	row = hfile_show(verifier->decoder.entry.row);
	if (walk->next_chunk == 0)
		hfile_verify_report(verifier, verifier->block_offset,
							"The %s's first key is above row \"%s\", so gets miss it.", walk->name,
							row.text);
	else
		hfile_verify_report(
			verifier, hfile_index_entry(&walk->meta->chunks, walk->next_chunk - 1).extent.offset,
			"The %s lacks a key of row \"%s\", so gets miss it.", walk->name, row.text);
}

/* HBase takes every key above LAST_BLOOM_KEY for absent. */
void
hfile_verify_bloom_end(HFileVerifier *verifier)
{
	const HFileSettings *settings = &verifier->fetcher.settings;
	const HFileMetadata *metadata = &verifier->metadata;
	HFileBytes recorded = metadata->info.values[HFILE_INFO_LAST_BLOOM_KEY];
	HFileBytes row = hfile_buffer_bytes(&verifier->row);
	HFileBytes key = settings->bloom == HFILE_BLOOM_ROWCOL
						 ? hfile_buffer_bytes(&verifier->column_key)
						 : hfile_bloom_row_key(settings, row);

	if (verifier->bloom.meta != NULL && recorded.data != NULL &&
		hfile_bloom_compare(&metadata->bloom, recorded, key) < 0)
		hfile_verify_report(
			verifier, metadata->info_offset,
			"LAST_BLOOM_KEY is below the last key, of row \"%s\", so gets miss the last rows.",
			hfile_show(row).text);
}
