/*
 * bloom.c
 *	  HBase's compound bloom filter: its types, its keys and its meta block.
 */
#include "format/bloom.h"

#define META_VERSION 3
#define MAX_HASHES 255 /* far more than any error rate calls for */
#define KEY_COMPARATOR "org.apache.hadoop.hbase.CellComparatorImpl"

static const struct
{
	const char *name;
	const char *stored_name;
} bloom_types[] = {
	[HFILE_BLOOM_NONE] = {"none", "NONE"},
	[HFILE_BLOOM_ROW] = {"row", "ROW"},
	[HFILE_BLOOM_ROWCOL] = {"rowcol", "ROWCOL"},
	[HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH] = {"rowprefix_fixed_length", "ROWPREFIX_FIXED_LENGTH"},
};

const char *
hfile_bloom_name(int bloom)
{
	return (size_t) bloom < hfile_lengthof(bloom_types) ? bloom_types[bloom].name : NULL;
}

const char *
hfile_bloom_stored_name(int bloom)
{
	return (size_t) bloom < hfile_lengthof(bloom_types) ? bloom_types[bloom].stored_name : NULL;
}

bool
hfile_bloom_column_key(HFileBuffer *buffer, HFileBytes row, HFileBytes qualifier)
{
	HFileKey key = hfile_first_key(row, hfile_text(""), qualifier);

	return hfile_key_store(buffer, &key);
}

void
hfile_bloom_meta_encode(const HFileBloomMeta *meta, HFileBuffer *out)
{
	HFileBytes comparator = hfile_text(meta->has_flat_keys ? KEY_COMPARATOR : "");

	hfile_buffer_add_u32(out, META_VERSION);
	hfile_buffer_add_i64(out, meta->total_bytes);
	hfile_buffer_add_u32(out, meta->nhashes);
	hfile_buffer_add_u32(out, meta->hash_type);
	hfile_buffer_add_i64(out, meta->keys);
	hfile_buffer_add_i64(out, meta->capacity);
	hfile_buffer_add_u32(out, (uint32_t) meta->chunks.count);
	hfile_buffer_add_vlong(out, comparator.len);
	hfile_buffer_add(out, comparator);
	hfile_index_encode_root(&meta->chunks, out);
}

bool
hfile_bloom_meta_parse(HFileBloomMeta *meta, HFileBytes payload, int64_t offset, HFileError *error)
{
	HFileInput in = hfile_input(payload);
	uint32_t version = hfile_take_u32(&in);
	uint32_t nchunks;

	meta->total_bytes = hfile_take_i64(&in);
	meta->nhashes = hfile_take_u32(&in);
	meta->hash_type = hfile_take_u32(&in);
	meta->keys = hfile_take_i64(&in);
	meta->capacity = hfile_take_i64(&in);
	nchunks = hfile_take_u32(&in);
	meta->has_flat_keys = hfile_take_bytes(&in, hfile_take_vlong(&in)).len > 0;
	if (in.failed || version != META_VERSION || meta->nhashes > MAX_HASHES ||
		meta->hash_type >= HFILE_HASH_TYPES || nchunks == 0)
		return hfile_corrupt(error, offset, "A bloom filter's meta block is malformed.");
	return hfile_index_take_root(&meta->chunks, &in, nchunks, offset, error) &&
		   (!meta->has_flat_keys || hfile_index_check_keys(&meta->chunks, offset, error));
}

bool
hfile_bloom_is_usable(const HFileBloomMeta *meta)
{
	return meta->chunks.count > 0 && meta->hash_type == HFILE_MURMUR_HASH_TYPE;
}

int
hfile_bloom_compare(const HFileBloomMeta *meta, HFileBytes a, HFileBytes b)
{
	HFileKey a_key;
	HFileKey b_key;
	bool a_valid;
	bool b_valid;

	if (!meta->has_flat_keys)
		return hfile_bytes_compare(a, b);
	a_valid = hfile_key_parse(a, &a_key);
	b_valid = hfile_key_parse(b, &b_key);
	return a_valid && b_valid ? hfile_key_compare(&a_key, &b_key) : a_valid - b_valid;
}

bool
hfile_bloom_test(const HFileBloomMeta *meta, HFileBytes chunk, HFileBytes key)
{
	HFileBloomHash hash = hfile_bloom_hash(key);
	uint64_t nbits = (uint64_t) chunk.len * 8;
	bool power_of_two = (nbits & (nbits - 1)) == 0;
	int all = 1;

	if (nbits == 0)
		return false;
	for (uint32_t i = 0; i < meta->nhashes; i++)
	{
		uint64_t bit = hfile_bloom_next_bit(&hash);

		bit = power_of_two ? bit & (nbits - 1) : bit % nbits;
		all &= chunk.data[bit / 8] >> bit % 8;
	}
	return all;
}
