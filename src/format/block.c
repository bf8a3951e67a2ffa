/*
 * block.c
 *	  Block headers and checksums.
 */
#include "format/block.h"

#include <isa-l/crc.h>

#define MAGIC_SIZE 8
#define CHECKSUM_SIZE 4
#define BYTES_PER_CHECKSUM 16384

enum
{
	CHECKSUM_NONE,
	CHECKSUM_CRC32,
	CHECKSUM_CRC32C
};

static const struct
{
	const char *magic;
	const char *name;
} block_types[HFILE_BLOCK_TYPES] = {
	[HFILE_BLOCK_DATA] = {"DATABLK*", "unencoded data"},
	[HFILE_BLOCK_ENCODED_DATA] = {"DATABLKE", "encoded data"},
	[HFILE_BLOCK_LEAF_INDEX] = {"IDXLEAF2", "leaf index"},
	[HFILE_BLOCK_BLOOM_CHUNK] = {"BLMFBLK2", "bloom chunk"},
	[HFILE_BLOCK_META] = {"METABLKc", "meta"},
	[HFILE_BLOCK_INTERMEDIATE_INDEX] = {"IDXINTE2", "intermediate index"},
	[HFILE_BLOCK_ROOT_INDEX] = {"IDXROOT2", "root index"},
	[HFILE_BLOCK_FILE_INFO] = {"FILEINF2", "file info"},
	[HFILE_BLOCK_BLOOM_META] = {"BLMFMET2", "bloom meta"},
	[HFILE_BLOCK_DELETE_BLOOM_META] = {"DFBLMET2", "delete-family bloom meta"},
};

static uint32_t
checksum(int type, const uint8_t *data, size_t len)
{
	if (type == CHECKSUM_CRC32)
		return crc32_gzip_refl(0, data, len);
	return ~crc32_iscsi((uint8_t *) data, (int) len, UINT32_MAX);
}

static size_t
checksums_size(size_t covered, size_t bytes_per_checksum)
{
	return (covered + bytes_per_checksum - 1) / bytes_per_checksum * CHECKSUM_SIZE;
}

size_t
hfile_block_size(size_t stored_size)
{
	size_t covered = HFILE_BLOCK_HEADER_SIZE + stored_size;

	return covered + checksums_size(covered, BYTES_PER_CHECKSUM);
}

bool
hfile_block_seal(HFileBuffer *block, HFileBlockType type, size_t payload_size,
				 int64_t previous_offset)
{
	size_t covered = block->len;
	size_t size = hfile_block_size(covered - HFILE_BLOCK_HEADER_SIZE);
	uint8_t *out;

	if (!hfile_buffer_reserve(block, size - covered))
		return false;
	out = hfile_put_bytes(block->data, hfile_bytes(block_types[type].magic, MAGIC_SIZE));
	out = hfile_put_u32(out, (uint32_t) (size - HFILE_BLOCK_HEADER_SIZE));
	out = hfile_put_u32(out, (uint32_t) payload_size);
	out = hfile_put_u64(out, (uint64_t) previous_offset);
	*out++ = CHECKSUM_CRC32C;
	out = hfile_put_u32(out, BYTES_PER_CHECKSUM);
	hfile_put_u32(out, (uint32_t) covered);

	out = block->data + covered;
	for (size_t at = 0; at < covered; at += BYTES_PER_CHECKSUM)
		out = hfile_put_u32(out, checksum(CHECKSUM_CRC32C, block->data + at,
										  hfile_min(covered - at, BYTES_PER_CHECKSUM)));
	block->len = size;
	return true;
}
