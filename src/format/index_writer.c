/*
 * index_writer.c
 *	  Builds the index of data blocks upward, as HBase does.
 */
#include "format/index_writer.h"

#include "format/encoding.h"

/* A level of no more entries than this gets none above it, however long its keys. */
#define MIN_ENTRIES 16

/* Writes the entries in writer->leaf as a block, and enters that in parent. */
static bool
write_nonroot(HFileIndexWriter *writer, HFileBlockType type, HFileIndex *parent, HFileError *error)
{
	HFileExtent extent;

	hfile_index_encode_nonroot(&writer->leaf, &writer->payload);
	if (!hfile_output_write(writer->output, type, &writer->payload, &extent, error) ||
		!hfile_index_add(parent, extent, hfile_index_entry(&writer->leaf, 0).key, error))
		return false;
	hfile_buffer_free(&writer->payload);
	hfile_index_clear(&writer->leaf);
	return true;
}

static bool
write_leaf(HFileIndexWriter *writer, HFileError *error)
{
	hfile_buffer_add_u32(&writer->leaf_counts, (uint32_t) writer->leaf.count);
	if (writer->leaf_counts.failed)
		return hfile_no_memory(error);
	return write_nonroot(writer, HFILE_BLOCK_LEAF_INDEX, &writer->top, error);
}

bool
hfile_index_writer_add(void *arg, HFileExtent extent, HFileBytes key, HFileError *error)
{
	HFileIndexWriter *writer = arg;

	if (!hfile_index_add(&writer->leaf, extent, key, error))
		return false;
	return hfile_index_nonroot_size(&writer->leaf) < writer->block_size ||
		   write_leaf(writer, error);
}

bool
hfile_index_writer_add_last(HFileIndexWriter *writer, HFileExtent extent, HFileBytes key,
							HFileError *error)
{
	if (!hfile_index_add(&writer->leaf, extent, key, error))
		return false;
	return writer->top.count == 0 || write_leaf(writer, error);
}

static HFileMidKey
find_mid_key(const HFileIndexWriter *writer)
{
	HFileBlockType type = hfile_data_block_type(writer->output->settings.encoding);
	int64_t position = (writer->output->counts[type] - 1) / 2;

	for (size_t leaf = 0;; leaf++)
	{
		uint32_t count = hfile_load_u32(writer->leaf_counts.data + leaf * sizeof(uint32_t));

		if (position < count)
			return (HFileMidKey){hfile_index_entry(&writer->top, leaf).extent, (uint32_t) position};
		position -= count;
	}
}

/* Makes the given entries the top level, and leaves them empty. */
static void
promote(HFileIndexWriter *writer, HFileIndex *level)
{
	hfile_index_free(&writer->top);
	writer->top = *level;
	*level = (HFileIndex){0};
}

static bool
add_level(HFileIndexWriter *writer, HFileError *error)
{
	for (size_t i = 0; i < writer->top.count; i++)
	{
		HFileIndexEntry entry = hfile_index_entry(&writer->top, i);
		bool full;

		if (!hfile_index_add(&writer->leaf, entry.extent, entry.key, error))
			return false;
		full = i >= MIN_ENTRIES && writer->leaf.root_size >= writer->block_size;
		if ((full || i + 1 == writer->top.count) &&
			!write_nonroot(writer, HFILE_BLOCK_INTERMEDIATE_INDEX, &writer->parent, error))
			return false;
	}
	promote(writer, &writer->parent);
	writer->levels++;
	return true;
}

bool
hfile_index_writer_finish(HFileIndexWriter *writer, HFileExtent *root, HFileError *error)
{
	bool has_leaves = writer->top.count > 0;
	HFileMidKey mid_key = {0};

	writer->levels = has_leaves ? 2 : 1;
	if (has_leaves)
		mid_key = find_mid_key(writer);
	else
		promote(writer, &writer->leaf);

	/* Without leaves the root stays: a level above it would have to point at leaves. */
	while (has_leaves && writer->top.root_size > writer->block_size &&
		   writer->top.count > MIN_ENTRIES && writer->levels < HFILE_MAX_INDEX_LEVELS)
		if (!add_level(writer, error))
			return false;

	hfile_index_encode_root(&writer->top, &writer->payload);
	if (has_leaves)
		hfile_mid_key_encode(mid_key, &writer->payload);
	return hfile_output_write(writer->output, HFILE_BLOCK_ROOT_INDEX, &writer->payload, root,
							  error);
}

void
hfile_index_writer_free(HFileIndexWriter *writer)
{
	hfile_index_free(&writer->leaf);
	hfile_index_free(&writer->top);
	hfile_index_free(&writer->parent);
	hfile_buffer_free(&writer->leaf_counts);
	hfile_buffer_free(&writer->payload);
}
