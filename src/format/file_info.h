/*
 * file_info.h
 *	  The named values that describe a file: "PBUF", a varint length and a
 *	  protobuf message of pairs, sorted by name.
 */
#ifndef HFILE_FILE_INFO_H
#define HFILE_FILE_INFO_H

#include "format/buffer.h"
#include "format/error.h"

/* The values that we write or look at, in the order of their names. */
typedef enum HFileInfoKey
{
	HFILE_INFO_BLOOM_PARAM,
	HFILE_INFO_BLOOM_TYPE,
	HFILE_INFO_BULKLOAD_TASK,
	HFILE_INFO_BULKLOAD_TIME,
	HFILE_INFO_ENCODING,
	HFILE_INFO_DELETE_FAMILY_COUNT,
	HFILE_INFO_EARLIEST_PUT,
	HFILE_INFO_EXCLUDE_FROM_MINOR,
	HFILE_INFO_HISTORICAL,
	HFILE_INFO_KEY_VALUE_VERSION,
	HFILE_INFO_LAST_BLOOM_KEY,
	HFILE_INFO_MAJOR_COMPACTION,
	HFILE_INFO_MAX_MVCC,
	HFILE_INFO_MAX_SEQUENCE_ID,
	HFILE_INFO_TIME_RANGE,
	HFILE_INFO_AVG_KEY_LEN,
	HFILE_INFO_AVG_VALUE_LEN,
	HFILE_INFO_CREATE_TIME,
	HFILE_INFO_BIGGEST_KEY,
	HFILE_INFO_LAST_KEY,
	HFILE_INFO_BIGGEST_LEN,
	HFILE_INFO_MAX_TAGS_LEN,
	HFILE_INFO_TAGS_COMPRESSED
} HFileInfoKey;

#define HFILE_INFO_KEYS (HFILE_INFO_TAGS_COMPRESSED + 1)

/* It starts zeroed.  A value may point into the struct, so do not copy that. */
typedef struct HFileInfo
{
	HFileBytes values[HFILE_INFO_KEYS]; /* data is NULL for one that is absent */
	uint8_t numbers[HFILE_INFO_KEYS][2 * sizeof(int64_t)];
} HFileInfo;

/* Stores a number, or a boolean, at the width that the key has. */
extern void hfile_info_set_number(HFileInfo *info, HFileInfoKey key, int64_t number);
extern void hfile_info_set_time_range(HFileInfo *info, int64_t min, int64_t max);

/* Appends to out. */
extern void hfile_info_encode(const HFileInfo *info, HFileBuffer *out);

/* Points the values into the payload of the block at the offset. */
extern bool hfile_info_parse(HFileInfo *info, HFileBytes payload, int64_t offset,
							 HFileError *error);

extern const char *hfile_info_name(HFileInfoKey key);

static inline bool
hfile_info_has(const HFileInfo *info, HFileInfoKey key)
{
	return info->values[key].data != NULL;
}

/* Whether the value is there, but not in the form that HBase parses for the key. */
extern bool hfile_info_is_malformed(const HFileInfo *info, HFileInfoKey key);

/* Each gives false, and sets nothing, if the value is absent or malformed. */
extern bool hfile_info_number(const HFileInfo *info, HFileInfoKey key, int64_t *number);
extern bool hfile_info_time_range(const HFileInfo *info, int64_t *min, int64_t *max);

#endif /* HFILE_FILE_INFO_H */
