/*
 * trailer.c
 *	  The end of a file.
 */
#include "format/trailer.h"

#include "format/protobuf.h"

#define MAGIC "TRABLK\"$"
#define MAJOR_VERSION 3
#define MINOR_VERSION 3
#define MINOR_VERSION_SHIFT 24
#define VERSION_OFFSET (HFILE_TRAILER_SIZE - sizeof(uint32_t))
#define VERSION_2_SIZE 212

#define UNCOMPRESSED_CODEC 2

#define COMPARATOR_FIELD 11
#define CODEC_FIELD 12
#define ENCRYPTION_KEY_FIELD 13

/* Fields 1 to 10, which are all numbers. */
static const size_t number_fields[] = {
	offsetof(HFileTrailer, file_info_offset),
	offsetof(HFileTrailer, root_offset),
	offsetof(HFileTrailer, index_bytes),
	offsetof(HFileTrailer, total_bytes),
	offsetof(HFileTrailer, root_count),
	offsetof(HFileTrailer, meta_count),
	offsetof(HFileTrailer, cells),
	offsetof(HFileTrailer, index_levels),
	offsetof(HFileTrailer, first_data_offset),
	offsetof(HFileTrailer, last_data_offset),
};

bool
hfile_trailer_encode(const HFileTrailer *trailer, HFileBuffer *out)
{
	HFileBuffer message = {0};
	bool ok;

	for (size_t i = 0; i < hfile_lengthof(number_fields); i++)
	{
		int64_t number;

		memcpy(&number, (const char *) trailer + number_fields[i], sizeof(number));
		hfile_protobuf_add_number(&message, (int) i + 1, number);
	}
	hfile_protobuf_add_bytes(&message, COMPARATOR_FIELD, trailer->comparator);
	hfile_protobuf_add_number(&message, CODEC_FIELD, trailer->codec);

	ok = !message.failed && hfile_buffer_grow(out, HFILE_TRAILER_SIZE);
	if (ok)
	{
		memset(out->data, 0, HFILE_TRAILER_SIZE);
		hfile_buffer_set(out, hfile_text(MAGIC));
		hfile_buffer_add_varint(out, message.len);
		hfile_buffer_add(out, hfile_buffer_bytes(&message));
		out->len = VERSION_OFFSET;
		hfile_buffer_add_u32(out, MINOR_VERSION << MINOR_VERSION_SHIFT | MAJOR_VERSION);
	}
	hfile_buffer_free(&message);
	return ok;
}

static bool
check_version(HFileBytes tail, int64_t offset, HFileError *error)
{
	uint32_t major = 0;

	if (tail.len >= sizeof(uint32_t))
		major =
			hfile_load_u32(tail.data + tail.len - sizeof(uint32_t)) % (1 << MINOR_VERSION_SHIFT);
	if (major == MAJOR_VERSION && tail.len == HFILE_TRAILER_SIZE &&
		memcmp(tail.data, MAGIC, strlen(MAGIC)) == 0)
		return true;

	/* Without its magic, a cut that happens to end in a small number would pass for one. */
	if (major == 2 && tail.len >= VERSION_2_SIZE &&
		memcmp(tail.data + tail.len - VERSION_2_SIZE, MAGIC, strlen(MAGIC)) == 0)
		return hfile_fail(error, HFILE_ERROR_UNSUPPORTED,
						  offset + (int64_t) tail.len - VERSION_2_SIZE,
						  "The file is of HFile version 2, and only version 3 is supported.");
	return hfile_corrupt(error, offset,
						 "The file has no trailer: it is truncated, or is no HFile.");
}

bool
hfile_trailer_parse(HFileTrailer *trailer, HFileBytes tail, int64_t offset, HFileError *error)
{
	HFileInput in = hfile_input(tail);
	HFileInput message;
	HFileField field;

	if (!check_version(tail, offset, error))
		return false;
	hfile_take_bytes(&in, strlen(MAGIC));
	message = hfile_input(hfile_take_bytes(&in, hfile_take_varint(&in)));
	*trailer = (HFileTrailer){.comparator = hfile_text(""), .codec = UNCOMPRESSED_CODEC};
	while (hfile_protobuf_take(&message, &field))
	{
		if (field.id == ENCRYPTION_KEY_FIELD)
			return hfile_fail(error, HFILE_ERROR_UNSUPPORTED, offset,
							  "The file is encrypted, and encryption is not supported.");
		if (field.id == COMPARATOR_FIELD)
			trailer->comparator = field.bytes;
		else if (field.id == CODEC_FIELD && field.is_number)
			trailer->codec = (int64_t) field.number;
		else if (field.id - 1 < hfile_lengthof(number_fields) && field.is_number)
			memcpy((char *) trailer + number_fields[field.id - 1], &field.number, sizeof(int64_t));
	}
	if (in.failed || message.failed)
		return hfile_corrupt(error, offset, "The trailer is malformed.");
	return true;
}
