/*
 * damage.c
 *	  Edits a file in memory.
 */
#include "damage.h"

#include "tap.h"

static int64_t
trailer_offset(const HFileBuffer *file)
{
	return (int64_t) file->len - HFILE_TRAILER_SIZE;
}

static HFileBlockHeader
header_at(const HFileBuffer *file, int64_t offset)
{
	HFileBlockHeader header;
	HFileError error;

	if (!hfile_block_parse_header(file->data + offset, offset, trailer_offset(file), &header,
								  &error))
		bail_out(error.message);
	return header;
}

HFileBlockHeader
find_block(const HFileBuffer *file, HFileBlockType type, int n)
{
	HFileBlockHeader header = header_at(file, 0);

	while (header.type != type || n-- > 0)
		header = header_at(file, header.extent.offset + header.extent.size);
	return header;
}

uint8_t *
payload_of(const HFileBuffer *file, HFileBlockType type, int n)
{
	return file->data + find_block(file, type, n).extent.offset + HFILE_BLOCK_HEADER_SIZE;
}

static void
replace(uint8_t *data, size_t len, HFileBytes old, HFileBytes new)
{
	bool found = false;

	for (size_t at = 0; at + old.len <= len; at++)
	{
		if (memcmp(data + at, old.data, old.len) != 0)
			continue;
		memcpy(data + at, new.data, old.len);
		found = true;
	}
	if (!found)
		bail_out("the bytes to replace are not there");
}

void
replace_in_block(HFileBuffer *file, HFileBlockType type, int n, const char *old, const char *new)
{
	replace(payload_of(file, type, n), find_block(file, type, n).stored_size, hfile_text(old),
			hfile_text(new));
	reseal(file);
}

void
replace_in_file(HFileBuffer *file, HFileBytes old, HFileBytes new)
{
	replace(file->data, file->len, old, new);
	reseal(file);
}

void
reseal(HFileBuffer *file)
{
	for (int64_t offset = 0; offset < trailer_offset(file);)
	{
		HFileBlockHeader header = header_at(file, offset);
		HFileBuffer block = {file->data + offset, HFILE_BLOCK_HEADER_SIZE + header.stored_size,
							 file->len, false};

		hfile_block_seal(&block, header.type, header.payload_size, header.previous_offset);
		offset += header.extent.size;
	}
}

void
splice_block(HFileBuffer *file, HFileExtent old, HFileBlockType type, HFileBytes stored,
			 size_t payload_size)
{
	HFileBuffer block = {0};
	HFileBuffer edited = {0};

	hfile_buffer_add(&block, hfile_bytes(file->data, HFILE_BLOCK_HEADER_SIZE));
	hfile_buffer_add(&block, stored);
	hfile_block_seal(&block, type, payload_size, -1);

	hfile_buffer_add(&edited, hfile_bytes(file->data, (size_t) old.offset));
	hfile_buffer_add(&edited, hfile_buffer_bytes(&block));
	hfile_buffer_add(&edited,
					 hfile_bytes_after(hfile_buffer_bytes(file), (size_t) old.offset + old.size));
	hfile_buffer_swap(file, &edited);
	hfile_buffer_free(&edited);
	hfile_buffer_free(&block);
}

void
set_info(HFileBuffer *file, HFileInfoKey key, HFileBytes value)
{
	HFileBlockHeader header = find_block(file, HFILE_BLOCK_FILE_INFO, 0);
	HFileBytes old = hfile_bytes(payload_of(file, HFILE_BLOCK_FILE_INFO, 0), header.stored_size);
	HFileBuffer payload = {0};
	HFileInfo info;
	HFileError error;

	if (!hfile_info_parse(&info, old, 0, &error))
		bail_out(error.message);
	info.values[key] = value;
	hfile_info_encode(&info, &payload);
	splice_block(file, header.extent, header.type, hfile_buffer_bytes(&payload), payload.len);
	hfile_buffer_free(&payload);
}

void
set_info_number(HFileBuffer *file, HFileInfoKey key, int64_t number)
{
	HFileInfo info = {0};

	hfile_info_set_number(&info, key, number);
	set_info(file, key, info.values[key]);
}

HFileTrailer
get_trailer(const HFileBuffer *file)
{
	HFileTrailer trailer;
	HFileError error;

	if (!hfile_trailer_parse(&trailer,
							 hfile_bytes(file->data + trailer_offset(file), HFILE_TRAILER_SIZE), 0,
							 &error))
		bail_out(error.message);
	return trailer;
}

void
set_trailer(HFileBuffer *file, const HFileTrailer *trailer)
{
	HFileBuffer bytes = {0};

	hfile_trailer_encode(trailer, &bytes);
	hfile_buffer_splice(file, (size_t) trailer_offset(file), hfile_buffer_bytes(&bytes));
	hfile_buffer_free(&bytes);
}
