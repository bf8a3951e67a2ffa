/*
 * bloom.c
 *	  HBase's compound bloom filter: its types, its keys and its meta block.
 */
#include "format/bloom.h"

#define META_VERSION 3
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
