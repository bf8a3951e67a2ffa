/*
 * block.h
 *	  What surrounds a block's stored payload: the header before it
 *
 *		magic, i32 size of payload and checksums, i32 size before compression,
 *		i64 offset of the last block with this magic, u8 checksum type,
 *		i32 bytes per checksum, i32 size of header and payload
 *
 *	  and after it one checksum for each piece of header and payload.
 */
#ifndef HFILE_BLOCK_H
#define HFILE_BLOCK_H

#include "format/buffer.h"
#include "format/error.h"

#define HFILE_BLOCK_HEADER_SIZE 33

/* The most that we write or read in one block, before compression. */
#define HFILE_MAX_PAYLOAD_SIZE ((size_t) 512 << 20)

typedef enum HFileBlockType
{
	HFILE_BLOCK_DATA,
	HFILE_BLOCK_ENCODED_DATA,
	HFILE_BLOCK_LEAF_INDEX,
	HFILE_BLOCK_BLOOM_CHUNK,
	HFILE_BLOCK_META,
	HFILE_BLOCK_INTERMEDIATE_INDEX,
	HFILE_BLOCK_ROOT_INDEX,
	HFILE_BLOCK_FILE_INFO,
	HFILE_BLOCK_BLOOM_META,
	HFILE_BLOCK_DELETE_BLOOM_META
} HFileBlockType;

#define HFILE_BLOCK_TYPES (HFILE_BLOCK_DELETE_BLOOM_META + 1)

/* Where a block lies.  The size includes header and checksums. */
typedef struct HFileExtent
{
	int64_t offset;
	uint32_t size;
} HFileExtent;

/* The whole size of a block that we write with so many stored bytes. */
extern size_t hfile_block_size(size_t stored_size);

/* Completes a block that holds room for its header and then its stored payload. */
extern bool hfile_block_seal(HFileBuffer *block, HFileBlockType type, size_t payload_size,
							 int64_t previous_offset);

typedef struct HFileBlockHeader
{
	HFileBlockType type;
	HFileExtent extent;
	size_t stored_size;
	size_t payload_size; /* a claim, until the payload is decompressed */
	int64_t previous_offset;
	uint8_t checksum_type;
	size_t bytes_per_checksum;
} HFileBlockHeader;

/* "leaf index" and so on. */
extern const char *hfile_block_type_name(HFileBlockType type);

static inline bool
hfile_block_is_data(HFileBlockType type)
{
	return type == HFILE_BLOCK_DATA || type == HFILE_BLOCK_ENCODED_DATA;
}

/* Reads the header of the block at the offset, which must end at or before limit. */
extern bool hfile_block_parse_header(const uint8_t *bytes, int64_t offset, int64_t limit,
									 HFileBlockHeader *header, HFileError *error);

/* Checks the checksums of a whole block. */
extern bool hfile_block_check(const HFileBlockHeader *header, const uint8_t *bytes,
							  HFileError *error);

#endif /* HFILE_BLOCK_H */
