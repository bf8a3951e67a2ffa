/*
 * protobuf.c
 *	  As much of protobuf's wire format as the trailer and the file info use.
 */
#include "format/protobuf.h"

#define WIRE_TYPE_BITS 3

enum
{
	WIRE_VARINT = 0,
	WIRE_FIXED64 = 1,
	WIRE_BYTES = 2,
	WIRE_FIXED32 = 5
};

void
hfile_protobuf_add_number(HFileBuffer *out, int id, int64_t number)
{
	hfile_buffer_add_varint(out, (uint64_t) id << WIRE_TYPE_BITS | WIRE_VARINT);
	hfile_buffer_add_varint(out, (uint64_t) number);
}

void
hfile_protobuf_add_bytes(HFileBuffer *out, int id, HFileBytes bytes)
{
	hfile_buffer_add_varint(out, (uint64_t) id << WIRE_TYPE_BITS | WIRE_BYTES);
	hfile_buffer_add_varint(out, bytes.len);
	hfile_buffer_add(out, bytes);
}

bool
hfile_protobuf_take(HFileInput *in, HFileField *field)
{
	uint64_t tag;

	if (hfile_input_left(in) == 0)
		return false;
	tag = hfile_take_varint(in);
	*field = (HFileField){.id = tag >> WIRE_TYPE_BITS, .bytes = hfile_text("")};
	switch (tag % (1 << WIRE_TYPE_BITS))
	{
		case WIRE_VARINT:
			field->is_number = true;
			field->number = hfile_take_varint(in);
			break;
		case WIRE_BYTES:
			field->bytes = hfile_take_bytes(in, hfile_take_varint(in));
			break;
		case WIRE_FIXED64:
			field->bytes = hfile_take_bytes(in, sizeof(uint64_t));
			break;
		case WIRE_FIXED32:
			field->bytes = hfile_take_bytes(in, sizeof(uint32_t));
			break;
		default:
			in->failed = true;
	}
	return !in->failed;
}
