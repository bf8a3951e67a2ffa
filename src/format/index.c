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

static bool
refuse_malformed(int64_t offset, HFileError *error)
{
	return hfile_corrupt(error, offset,
						 "An index is malformed, or has fewer entries than recorded.");
}

static bool
add_checked(HFileIndex *index, HFileExtent extent, HFileBytes key, int64_t offset,
			HFileError *error)
{
	int64_t last = index->count > 0 ? hfile_index_entry(index, index->count - 1).extent.offset : -1;

	if (extent.offset <= last || extent.offset >= offset)
		return hfile_corrupt(error, offset, "Entry %zu of an index has the impossible offset %lld.",
							 index->count, (long long) extent.offset);
	return hfile_index_add(index, extent, key, error);
}

bool
hfile_index_take_root(HFileIndex *index, HFileInput *in, uint64_t count, int64_t offset,
					  HFileError *error)
{
	hfile_index_clear(index);
	while (index->count < count)
	{
		HFileExtent extent = take_extent(in);
		HFileBytes key = hfile_take_bytes(in, hfile_take_vlong(in));

		if (in->failed)
			return refuse_malformed(offset, error);
		if (!add_checked(index, extent, key, offset, error))
			return false;
	}
	return true;
}

bool
hfile_index_parse_nonroot(HFileIndex *index, HFileBytes payload, int64_t offset, HFileError *error)
{
	HFileInput in = hfile_input(payload);
	uint64_t count = hfile_take_u32(&in);
	uint64_t start = hfile_take_u32(&in);
	HFileInput ends = hfile_input(hfile_take_bytes(&in, count * sizeof(uint32_t)));

	hfile_index_clear(index);
	if (in.failed || count == 0 || start != 0)
		return refuse_malformed(offset, error);
	while (index->count < count)
	{
		uint64_t end = hfile_take_u32(&ends);
		HFileExtent extent = take_extent(&in);
		HFileBytes key = hfile_take_bytes(&in, end - start - EXTENT_SIZE);

		if (in.failed)
			return refuse_malformed(offset, error);
		if (!add_checked(index, extent, key, offset, error))
			return false;
		start = end;
	}
	return true;
}

bool
hfile_mid_key_take(HFileInput *in, HFileMidKey *mid_key)
{
	mid_key->leaf = take_extent(in);
	mid_key->position = hfile_take_u32(in);
	return !in->failed;
}

bool
hfile_index_check_keys(const HFileIndex *index, int64_t offset, HFileError *error)
{
	for (size_t i = 0; i < index->count; i++)
	{
		HFileKey key;

		if (!hfile_key_parse(hfile_index_entry(index, i).key, &key))
			return hfile_corrupt(error, offset, "Entry %zu of an index has a malformed key.", i);
	}
	return true;
}

HFileKey
hfile_index_key(const HFileIndex *index, size_t position)
{
	HFileKey key;

	hfile_key_parse(hfile_index_entry(index, position).key, &key);
	return key;
}

/* Compares as keys if key is given, and otherwise as bytes. */
static size_t
search(const HFileIndex *index, const HFileKey *key, HFileBytes bytes)
{
	size_t low = 0;
	size_t high = index->count;

	while (low < high)
	{
		size_t middle = low + (high - low) / 2;
		int order;

		if (key != NULL)
		{
			HFileKey found = hfile_index_key(index, middle);

			order = hfile_key_compare(&found, key);
		}
		else
			order = hfile_bytes_compare(hfile_index_entry(index, middle).key, bytes);
		if (order <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t
hfile_index_search(const HFileIndex *index, const HFileKey *key)
{
	return search(index, key, hfile_text(""));
}

size_t
hfile_index_search_bytes(const HFileIndex *index, HFileBytes key)
{
	return search(index, NULL, key);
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
