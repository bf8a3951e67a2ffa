/*
 * index.h
 *	  The two forms of an index block.  An entry is a block's extent and a key.
 *
 *		root:	  for each entry i64 offset, i32 size, vlong key length, key
 *		non-root: i32 count, count + 1 i32 offsets into the entries,
 *				  for each entry i64 offset, i32 size, key
 */
#ifndef HFILE_INDEX_H
#define HFILE_INDEX_H

#include "format/block.h"
#include "format/key.h"

#define HFILE_MAX_INDEX_LEVELS 16

/* The entries of one index block.  It starts zeroed. */
typedef struct HFileIndex
{
	HFileBuffer entries; /* in the non-root form */
	HFileBuffer ends;	 /* a u32 for each */
	size_t count;
	size_t root_size; /* of the entries in the root form */
} HFileIndex;

typedef struct HFileIndexEntry
{
	HFileExtent extent;
	HFileBytes key;
} HFileIndexEntry;

/* Follows a root that has levels below it: where the middle data block's entry is. */
typedef struct HFileMidKey
{
	HFileExtent leaf;
	uint32_t position;
} HFileMidKey;

extern bool hfile_index_add(HFileIndex *index, HFileExtent extent, HFileBytes key,
							HFileError *error);
extern HFileIndexEntry hfile_index_entry(const HFileIndex *index, size_t position);
extern size_t hfile_index_nonroot_size(const HFileIndex *index);

/* Each appends to out. */
extern void hfile_index_encode_root(const HFileIndex *index, HFileBuffer *out);
extern void hfile_index_encode_nonroot(const HFileIndex *index, HFileBuffer *out);
extern void hfile_mid_key_encode(HFileMidKey mid_key, HFileBuffer *out);

/*
 * Each replaces the index's entries with those of the block at the offset.  The
 * blocks that they name must follow each other, and lie before that one.
 */
extern bool hfile_index_take_root(HFileIndex *index, HFileInput *in, uint64_t count, int64_t offset,
								  HFileError *error);
extern bool hfile_index_parse_nonroot(HFileIndex *index, HFileBytes payload, int64_t offset,
									  HFileError *error);

/* False if the root has none. */
extern bool hfile_mid_key_take(HFileInput *in, HFileMidKey *mid_key);

/* Checks that every key is a flat key, which the next two functions rely on. */
extern bool hfile_index_check_keys(const HFileIndex *index, int64_t offset, HFileError *error);
extern HFileKey hfile_index_key(const HFileIndex *index, size_t position);

/* The number of entries whose keys are not above the given one. */
extern size_t hfile_index_search(const HFileIndex *index, const HFileKey *key);
extern size_t hfile_index_search_bytes(const HFileIndex *index, HFileBytes key);

extern void hfile_index_clear(HFileIndex *index);
extern void hfile_index_free(HFileIndex *index);

#endif /* HFILE_INDEX_H */
