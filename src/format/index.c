/*
 * index.c
 *	  The two forms of an index block.
 */
#include "format/index.h"

#define EXTENT_SIZE 12

static void
add_extent(HFileBuffer *out, HFileExtent extent)
{
	hfile_buffer_add_i64(out, extent.offset);
	hfile_buffer_add_u32(out, extent.size);
}

static HFileExtent
take_extent(HFileInput *in)
{
	int64_t offset = hfile_take_i64(in);

	return (HFileExtent){offset, hfile_take_u32(in)};
}

bool
hfile_index_add(HFileIndex *index, HFileExtent extent, HFileBytes key, HFileError *error)
{
	if (index->entries.len + EXTENT_SIZE + key.len > HFILE_MAX_PAYLOAD_SIZE)
		return hfile_fail(error, HFILE_ERROR_LIMIT, -1,
						  "One level of the file's index would take more than %zu bytes.",
						  HFILE_MAX_PAYLOAD_SIZE);
	add_extent(&index->entries, extent);
	hfile_buffer_add(&index->entries, key);
	hfile_buffer_add_u32(&index->ends, (uint32_t) index->entries.len);
	if (index->entries.failed || index->ends.failed)
		return hfile_no_memory(error);
	index->count++;
	index->root_size += EXTENT_SIZE + hfile_vlong_len(key.len) + key.len;
	return true;
}

HFileIndexEntry
hfile_index_entry(const HFileIndex *index, size_t position)
{
	const uint8_t *end = index->ends.data + position * sizeof(uint32_t);
	size_t start = position > 0 ? hfile_load_u32(end - sizeof(uint32_t)) : 0;
	HFileInput in =
		hfile_input(hfile_bytes(index->entries.data + start, hfile_load_u32(end) - start));
	HFileExtent extent = take_extent(&in);

	return (HFileIndexEntry){extent, hfile_bytes(in.next, hfile_input_left(&in))};
}

size_t
hfile_index_nonroot_size(const HFileIndex *index)
{
	return 2 * sizeof(uint32_t) + index->ends.len + index->entries.len;
}

void
hfile_index_encode_root(const HFileIndex *index, HFileBuffer *out)
{
	for (size_t i = 0; i < index->count; i++)
	{
		HFileIndexEntry entry = hfile_index_entry(index, i);

		add_extent(out, entry.extent);
		hfile_buffer_add_vlong(out, entry.key.len);
		hfile_buffer_add(out, entry.key);
	}
}

void
hfile_index_encode_nonroot(const HFileIndex *index, HFileBuffer *out)
{
	hfile_buffer_add_u32(out, (uint32_t) index->count);
	hfile_buffer_add_u32(out, 0);
	hfile_buffer_add(out, hfile_buffer_bytes(&index->ends));
	hfile_buffer_add(out, hfile_buffer_bytes(&index->entries));
}

void
hfile_mid_key_encode(HFileMidKey mid_key, HFileBuffer *out)
{
	add_extent(out, mid_key.leaf);
	hfile_buffer_add_u32(out, mid_key.position);
}

void
hfile_index_clear(HFileIndex *index)
{
	index->entries.len = index->ends.len = 0;
	index->count = index->root_size = 0;
}

void
hfile_index_free(HFileIndex *index)
{
	hfile_buffer_free(&index->entries);
	hfile_buffer_free(&index->ends);
	hfile_index_clear(index);
}
