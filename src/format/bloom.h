/*
 * bloom.h
 *	  HBase's compound bloom filter: its keys, its hash and its meta block.
 *
 * The filter is a series of chunks, each a bit array for a range of keys.  The
 * meta block holds
 *
 *		i32 version, i64 bytes in all chunks, i32 bits a key, i32 hash type,
 *		i64 keys, i64 capacity, i32 chunks, the name of the keys' comparator,
 *		a root index of the chunks by first key
 */
#ifndef HFILE_BLOOM_H
#define HFILE_BLOOM_H

#include "format/index.h"
#include "format/key.h"
#include "format/settings.h"

typedef struct HFileBloomMeta
{
	int64_t total_bytes;
	uint32_t nhashes;
	uint32_t hash_type;
	int64_t keys;
	int64_t capacity;
	bool has_flat_keys; /* ROWCOL: they compare as keys, not as bytes */
	HFileIndex chunks;
} HFileBloomMeta;

/* HBase can be set to use Jenkins (0) or Murmur3 (2) instead. */
#define HFILE_MURMUR_HASH_TYPE 1
#define HFILE_HASH_TYPES 3

/* A key's bits are at first, first + step and so on. */
typedef struct HFileBloomHash
{
	uint32_t first;
	uint32_t step;
} HFileBloomHash;

/* HBase's name for the type, as in the file info; NULL past the last one. */
extern const char *hfile_bloom_stored_name(int bloom);

/* The key of a row in a filter of any type but ROWCOL. */
HFILE_INLINE HFileBytes
hfile_bloom_row_key(const HFileSettings *settings, HFileBytes row)
{
	if (settings->bloom == HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH)
		row.len = hfile_min(row.len, (size_t) settings->bloom_prefix_length);
	return row;
}

/* Stores the key of a column in a ROWCOL filter. */
extern bool hfile_bloom_column_key(HFileBuffer *buffer, HFileBytes row, HFileBytes qualifier);

/* MurmurHash2, but for the last bytes, which Java extends by their sign. */
HFILE_INLINE uint32_t
hfile_murmur(HFileBytes key, uint32_t seed)
{
	const uint32_t multiplier = 0x5BD1E995;
	uint32_t hash = seed ^ (uint32_t) key.len;
	size_t at = 0;

	for (; at + 4 <= key.len; at += 4)
	{
		uint32_t word = __builtin_bswap32(hfile_load_u32(key.data + at)) * multiplier;

		hash = hash * multiplier ^ (word ^ word >> 24) * multiplier;
	}
	if (at < key.len)
	{
		for (int shift = 0; at < key.len; at++, shift += 8)
			hash ^= (uint32_t) (int8_t) key.data[at] << shift;
		hash *= multiplier;
	}
	hash = (hash ^ hash >> 13) * multiplier;
	return hash ^ hash >> 15;
}

HFILE_INLINE HFileBloomHash
hfile_bloom_hash(HFileBytes key)
{
	uint32_t first = hfile_murmur(key, 0);

	return (HFileBloomHash){first, hfile_murmur(key, first)};
}

/* The next bit, yet to be taken modulo the chunk's size.  Java's sums are signed. */
HFILE_INLINE uint32_t
hfile_bloom_next_bit(HFileBloomHash *hash)
{
	uint32_t sum = hash->first;

	hash->first += hash->step;
	return (int32_t) sum < 0 ? -sum : sum;
}

extern void hfile_bloom_meta_encode(const HFileBloomMeta *meta, HFileBuffer *out);

extern bool hfile_bloom_meta_parse(HFileBloomMeta *meta, HFileBytes payload, int64_t offset,
								   HFileError *error);

/* False for an absent filter, and for one with a hash function that we do not have. */
extern bool hfile_bloom_is_usable(const HFileBloomMeta *meta);

/* Orders two keys of the filter.  A malformed one counts as the lowest. */
extern int hfile_bloom_compare(const HFileBloomMeta *meta, HFileBytes a, HFileBytes b);

/* Whether a chunk has all the bits of a key. */
extern bool hfile_bloom_test(const HFileBloomMeta *meta, HFileBytes chunk, HFileBytes key);

#endif /* HFILE_BLOOM_H */
