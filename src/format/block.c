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

const char *
hfile_block_type_name(HFileBlockType type)
{
	return block_types[type].name;
}

static bool
find_type(HFileBytes magic, HFileBlockType *type)
{
	for (int i = 0; i < HFILE_BLOCK_TYPES; i++)
	{
		*type = (HFileBlockType) i;
		if (hfile_bytes_equal(magic, hfile_text(block_types[i].magic)))
			return true;
	}
	return false;
}

static bool
sizes_agree(const HFileBlockHeader *header, uint64_t size, uint64_t covered)
{
	if (covered < HFILE_BLOCK_HEADER_SIZE || size > INT32_MAX || header->payload_size > INT32_MAX)
		return false;

	/* No codec comes near doubling its input. */
	if (header->stored_size > 2 * (uint64_t) header->payload_size + 1024)
		return false;
	if (header->bytes_per_checksum == 0)
		return header->checksum_type == CHECKSUM_NONE && size == covered;
	return covered <= size && header->bytes_per_checksum <= INT32_MAX &&
		   size - covered == checksums_size((size_t) covered, header->bytes_per_checksum);
}

bool
hfile_block_parse_header(const uint8_t *bytes, int64_t offset, int64_t limit,
						 HFileBlockHeader *header, HFileError *error)
{
	HFileInput in = hfile_input(hfile_bytes(bytes, HFILE_BLOCK_HEADER_SIZE));
	HFileBytes magic = hfile_take_bytes(&in, MAGIC_SIZE);
	uint64_t size = HFILE_BLOCK_HEADER_SIZE + (uint64_t) hfile_take_u32(&in);
	uint32_t covered;

	header->payload_size = hfile_take_u32(&in);
	header->previous_offset = hfile_take_i64(&in);
	header->checksum_type = hfile_take_u8(&in);
	header->bytes_per_checksum = hfile_take_u32(&in);
	covered = hfile_take_u32(&in);
	header->stored_size = (size_t) covered - HFILE_BLOCK_HEADER_SIZE;
	header->extent = (HFileExtent){offset, (uint32_t) size};

	if (!find_type(magic, &header->type))
		return hfile_corrupt(error, offset, "A block should start here, but its magic is missing.");
	if (header->checksum_type > CHECKSUM_CRC32C)
		return hfile_corrupt(error, offset, "A block has the unknown checksum type %d.",
							 header->checksum_type);
	if (!sizes_agree(header, size, covered))
		return hfile_corrupt(error, offset, "The sizes in a block's header contradict each other.");
	if ((int64_t) size > limit - offset)
		return hfile_corrupt(error, offset, "A block of %u bytes runs into the file's trailer.",
							 header->extent.size);
	if (header->payload_size > HFILE_MAX_PAYLOAD_SIZE)
		return hfile_fail(error, HFILE_ERROR_LIMIT, offset,
						  "A block claims to hold %zu bytes, and the limit is %zu.",
						  header->payload_size, HFILE_MAX_PAYLOAD_SIZE);
	return true;
}

bool
hfile_block_check(const HFileBlockHeader *header, const uint8_t *bytes, HFileError *error)
{
	size_t covered = HFILE_BLOCK_HEADER_SIZE + header->stored_size;
	const uint8_t *stored = bytes + covered;

	if (header->checksum_type == CHECKSUM_NONE)
		return true;
	for (size_t at = 0; at < covered; at += header->bytes_per_checksum, stored += CHECKSUM_SIZE)
	{
		uint32_t computed = checksum(header->checksum_type, bytes + at,
									 hfile_min(covered - at, header->bytes_per_checksum));

		if (computed != hfile_load_u32(stored))
			return hfile_corrupt(error, header->extent.offset,
								 "A block stores the checksum %08X, but its contents give %08X.",
								 hfile_load_u32(stored), computed);
	}
	return true;
}
