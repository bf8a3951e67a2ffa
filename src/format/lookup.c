/*
 * lookup.c
 *	  Finds a row's data block through the bloom filter and the index.
 *
 * The cache is a hash table that makes room by emptying its buckets in turn.
 * That is as good as random, and unlike LRU it still gets hits when lookups
 * cycle through more blocks than fit.
 */
#include "format/lookup.h"

#include <stdlib.h>

#define DEFAULT_CACHE_SIZE ((size_t) 16 << 20)

/* What a block counts for at least, which keeps the chains short. */
#define MIN_CHARGE 4096

/* The level of a bloom chunk; an index block's is the number of index levels below it. */
#define BLOOM_LEVEL (-1)

struct HFileCached
{
	HFileCached *next;
	int64_t offset;
	int level;
	size_t charge;
	HFileIndex index;
	HFileBuffer bits;
};

static void
empty_bucket(HFileLookup *lookup, size_t bucket)
{
	while (lookup->buckets[bucket] != NULL)
	{
		HFileCached *cached = lookup->buckets[bucket];

		lookup->buckets[bucket] = cached->next;
		lookup->cached_bytes -= cached->charge;
		hfile_index_free(&cached->index);
		hfile_buffer_free(&cached->bits);
		free(cached);
	}
}

static void
make_room(HFileLookup *lookup)
{
	size_t size = lookup->fetcher->options.cache_size;

	while (lookup->cached_bytes >= (size != 0 ? size : DEFAULT_CACHE_SIZE))
	{
		empty_bucket(lookup, lookup->victim);
		lookup->victim = (lookup->victim + 1) % HFILE_CACHE_BUCKETS;
	}
}

static bool
load(HFileLookup *lookup, HFileCached *cached, HFileExtent extent, HFileError *error)
{
	HFileFetcher *fetcher = lookup->fetcher;

	if (cached->level != BLOOM_LEVEL)
		return hfile_fetch_index(fetcher, extent, cached->level, &cached->index, error);
	if (!hfile_fetch(fetcher, extent, HFILE_BLOCK_BLOOM_CHUNK, error))
		return false;
	return hfile_buffer_set(&cached->bits, hfile_buffer_bytes(&fetcher->block.payload)) ||
		   hfile_no_memory(error);
}

/* The result is valid until the next call. */
static const HFileCached *
get_cached(HFileLookup *lookup, HFileExtent extent, int level, HFileError *error)
{
	uint64_t hash = (uint64_t) extent.offset * 0x9E3779B97F4A7C15;
	HFileCached **bucket = &lookup->buckets[(hash >> 32) % HFILE_CACHE_BUCKETS];
	HFileCached *cached;

	for (cached = *bucket; cached != NULL; cached = cached->next)
		if (cached->offset == extent.offset && cached->level == level)
			return cached;

	make_room(lookup);
	cached = calloc(1, sizeof(HFileCached));
	if (cached == NULL)
	{
		(void) hfile_no_memory(error);
		return NULL;
	}

	/* It is in the table while it loads, in case the source does not return. */
	*cached = (HFileCached){.next = *bucket, .offset = -1, .level = level};
	*bucket = cached;
	if (!load(lookup, cached, extent, error))
		return NULL;
	cached->offset = extent.offset;
	cached->charge = hfile_max(MIN_CHARGE, cached->bits.capacity + cached->index.entries.capacity +
											   cached->index.ends.capacity);
	lookup->cached_bytes += cached->charge;
	return cached;
}

static bool
in_key_range(const HFileMetadata *metadata, HFileBytes row)
{
	HFileKey last;

	return metadata->root.count > 0 &&
		   hfile_bytes_compare(row, hfile_index_key(&metadata->root, 0).row) >= 0 &&
		   (!hfile_metadata_last_key(metadata, &last) || hfile_bytes_compare(row, last.row) <= 0);
}

bool
hfile_lookup_may_hold(HFileLookup *lookup, HFileBytes row, bool *may_hold, HFileError *error)
{
	const HFileSettings *settings = &lookup->fetcher->settings;
	const HFileMetadata *metadata = lookup->metadata;
	const HFileBloomMeta *bloom = &metadata->bloom;
	HFileBytes last_key = metadata->info.values[HFILE_INFO_LAST_BLOOM_KEY];
	HFileBytes key = hfile_bloom_row_key(settings, row);
	const HFileCached *chunk;
	size_t position;

	/* A ROWCOL filter cannot answer for a whole row. */
	*may_hold = in_key_range(metadata, row);
	if (!*may_hold || settings->bloom == HFILE_BLOOM_NONE ||
		settings->bloom == HFILE_BLOOM_ROWCOL || !hfile_bloom_is_usable(bloom))
		return true;

	position = hfile_index_search_bytes(&bloom->chunks, key);
	*may_hold = metadata->trailer.cells != 0 && position > 0 &&
				(last_key.data == NULL || hfile_bytes_compare(key, last_key) <= 0);
	if (!*may_hold)
		return true;
	chunk = get_cached(lookup, hfile_index_entry(&bloom->chunks, position - 1).extent, BLOOM_LEVEL,
					   error);
	if (chunk == NULL)
		return false;
	*may_hold = hfile_bloom_test(bloom, hfile_buffer_bytes(&chunk->bits), key);
	return true;
}

bool
hfile_lookup_block(HFileLookup *lookup, HFileBytes row, HFileExtent *extent, HFileError *error)
{
	HFileKey key = hfile_first_key(row, hfile_text(""), hfile_text(""));
	const HFileIndex *index = &lookup->metadata->root;

	for (int below = (int) lookup->metadata->trailer.index_levels - 1;; below--)
	{
		size_t position = hfile_index_search(index, &key);
		const HFileCached *child;

		*extent = hfile_index_entry(index, position > 0 ? position - 1 : 0).extent;
		if (below == 0)
			return true;
		child = get_cached(lookup, *extent, below - 1, error);
		if (child == NULL)
			return false;
		index = &child->index;
	}
}

void
hfile_lookup_free(HFileLookup *lookup)
{
	for (size_t bucket = 0; bucket < HFILE_CACHE_BUCKETS; bucket++)
		empty_bucket(lookup, bucket);
}
