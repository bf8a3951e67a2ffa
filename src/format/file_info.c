/*
 * file_info.c
 *	  The named values that describe a file.
 */
#include "format/file_info.h"

#include "format/key.h"
#include "format/protobuf.h"

#define MAGIC "PBUF"

#define PAIR_FIELD 1
#define NAME_FIELD 1
#define VALUE_FIELD 2

#define FROM_FIELD 1
#define TO_FIELD 2

static const struct
{
	const char *name;
	size_t width; /* 1 for a boolean; 0 for what is no number */
} keys[HFILE_INFO_KEYS] = {
	[HFILE_INFO_BLOOM_PARAM] = {"BLOOM_FILTER_PARAM", 4},
	[HFILE_INFO_BLOOM_TYPE] = {"BLOOM_FILTER_TYPE", 0},
	[HFILE_INFO_BULKLOAD_TASK] = {"BULKLOAD_SOURCE_TASK", 0},
	[HFILE_INFO_BULKLOAD_TIME] = {"BULKLOAD_TIMESTAMP", 8},
	[HFILE_INFO_ENCODING] = {"DATA_BLOCK_ENCODING", 0},
	[HFILE_INFO_DELETE_FAMILY_COUNT] = {"DELETE_FAMILY_COUNT", 8},
	[HFILE_INFO_EARLIEST_PUT] = {"EARLIEST_PUT_TS", 8},
	[HFILE_INFO_EXCLUDE_FROM_MINOR] = {"EXCLUDE_FROM_MINOR_COMPACTION", 1},
	[HFILE_INFO_HISTORICAL] = {"HISTORICAL", 1},
	[HFILE_INFO_KEY_VALUE_VERSION] = {"KEY_VALUE_VERSION", 4},
	[HFILE_INFO_LAST_BLOOM_KEY] = {"LAST_BLOOM_KEY", 0},
	[HFILE_INFO_MAJOR_COMPACTION] = {"MAJOR_COMPACTION_KEY", 1},
	[HFILE_INFO_MAX_MVCC] = {"MAX_MEMSTORE_TS_KEY", 8},
	[HFILE_INFO_MAX_SEQUENCE_ID] = {"MAX_SEQ_ID_KEY", 8},
	[HFILE_INFO_TIME_RANGE] = {"TIMERANGE", 0},
	[HFILE_INFO_AVG_KEY_LEN] = {"hfile.AVG_KEY_LEN", 4},
	[HFILE_INFO_AVG_VALUE_LEN] = {"hfile.AVG_VALUE_LEN", 4},
	[HFILE_INFO_CREATE_TIME] = {"hfile.CREATE_TIME_TS", 8},
	[HFILE_INFO_BIGGEST_KEY] = {"hfile.KEY_OF_BIGGEST_CELL", 0},
	[HFILE_INFO_LAST_KEY] = {"hfile.LASTKEY", 0},
	[HFILE_INFO_BIGGEST_LEN] = {"hfile.LEN_OF_BIGGEST_CELL", 8},
	[HFILE_INFO_MAX_TAGS_LEN] = {"hfile.MAX_TAGS_LEN", 4},
	[HFILE_INFO_TAGS_COMPRESSED] = {"hfile.TAGS_COMPRESSED", 1},
};

void
hfile_info_set_number(HFileInfo *info, HFileInfoKey key, int64_t number)
{
	size_t width = keys[key].width;
	uint8_t *end = hfile_put_u64(info->numbers[key], (uint64_t) (width == 1 ? -number : number));

	info->values[key] = hfile_bytes(end - width, width);
}

void
hfile_info_set_time_range(HFileInfo *info, int64_t min, int64_t max)
{
	uint8_t *range = info->numbers[HFILE_INFO_TIME_RANGE];

	hfile_put_u64(hfile_put_u64(range, (uint64_t) min), (uint64_t) max);
	info->values[HFILE_INFO_TIME_RANGE] = hfile_bytes(range, 2 * sizeof(int64_t));
}

void
hfile_info_encode(const HFileInfo *info, HFileBuffer *out)
{
	HFileBuffer message = {0};
	HFileBuffer pair = {0};

	for (int key = 0; key < HFILE_INFO_KEYS; key++)
	{
		if (info->values[key].data == NULL)
			continue;
		pair.len = 0;
		hfile_protobuf_add_bytes(&pair, NAME_FIELD, hfile_text(keys[key].name));
		hfile_protobuf_add_bytes(&pair, VALUE_FIELD, info->values[key]);
		hfile_protobuf_add_bytes(&message, PAIR_FIELD, hfile_buffer_bytes(&pair));
	}
	hfile_buffer_add(out, hfile_text(MAGIC));
	hfile_buffer_add_varint(out, message.len);
	hfile_buffer_add(out, hfile_buffer_bytes(&message));
	out->failed |= pair.failed || message.failed;
	hfile_buffer_free(&pair);
	hfile_buffer_free(&message);
}

static bool
take_magic(HFileInput *in)
{
	return hfile_bytes_equal(hfile_take_bytes(in, strlen(MAGIC)), hfile_text(MAGIC));
}

static bool
parse_pair(HFileInfo *info, HFileBytes pair)
{
	HFileInput in = hfile_input(pair);
	HFileBytes name = hfile_text("");
	HFileBytes value = hfile_text("");
	HFileField field;

	while (hfile_protobuf_take(&in, &field))
	{
		if (field.id == NAME_FIELD)
			name = field.bytes;
		else if (field.id == VALUE_FIELD)
			value = field.bytes;
	}
	for (int key = 0; key < HFILE_INFO_KEYS; key++)
		if (hfile_bytes_equal(name, hfile_text(keys[key].name)))
			info->values[key] = value;
	return !in.failed;
}

bool
hfile_info_parse(HFileInfo *info, HFileBytes payload, int64_t offset, HFileError *error)
{
	HFileInput in = hfile_input(payload);
	bool ok = take_magic(&in);
	HFileInput message = hfile_input(hfile_take_bytes(&in, hfile_take_varint(&in)));
	HFileField field;

	*info = (HFileInfo){0};
	while (ok && hfile_protobuf_take(&message, &field))
		ok = field.id != PAIR_FIELD || parse_pair(info, field.bytes);
	if (!ok || in.failed || message.failed)
		return hfile_corrupt(error, offset, "The file info is malformed.");
	return true;
}

const char *
hfile_info_name(HFileInfoKey key)
{
	return keys[key].name;
}

bool
hfile_info_is_malformed(const HFileInfo *info, HFileInfoKey key)
{
	int64_t min;
	int64_t max;
	HFileKey flat;

	if (!hfile_info_has(info, key))
		return false;
	if (key == HFILE_INFO_TIME_RANGE)
		return !hfile_info_time_range(info, &min, &max);
	if (key == HFILE_INFO_LAST_KEY || key == HFILE_INFO_BIGGEST_KEY)
		return !hfile_key_parse(info->values[key], &flat);
	return keys[key].width != 0 && info->values[key].len != keys[key].width;
}

bool
hfile_info_number(const HFileInfo *info, HFileInfoKey key, int64_t *number)
{
	HFileBytes value = info->values[key];

	if (value.len == 0 || value.len != keys[key].width)
		return false;
	if (value.len == sizeof(int64_t))
		*number = (int64_t) hfile_load_u64(value.data);
	else if (value.len == sizeof(int32_t))
		*number = (int32_t) hfile_load_u32(value.data);
	else
		*number = value.data[0] != 0;
	return true;
}

/* The range is two i64, or a protobuf message behind the magic. */
bool
hfile_info_time_range(const HFileInfo *info, int64_t *min, int64_t *max)
{
	HFileBytes value = info->values[HFILE_INFO_TIME_RANGE];
	HFileInput in;
	HFileField field;
	int64_t range[2] = {0, 0};

	if (value.len == 0)
		return false;
	in = hfile_input(value);
	if (take_magic(&in))
	{
		while (hfile_protobuf_take(&in, &field))
			if (field.id == FROM_FIELD || field.id == TO_FIELD)
				range[field.id - FROM_FIELD] = (int64_t) field.number;
	}
	else
	{
		in = hfile_input(value);
		range[0] = hfile_take_i64(&in);
		range[1] = hfile_take_i64(&in);
	}
	if (in.failed)
		return false;
	*min = range[0];
	*max = range[1];
	return true;
}
