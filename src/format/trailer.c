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
