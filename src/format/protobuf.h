/*
 * protobuf.h
 *	  As much of protobuf's wire format as the trailer and the file info use.
 */
#ifndef HFILE_PROTOBUF_H
#define HFILE_PROTOBUF_H

#include "format/buffer.h"

/* A field is a number or else bytes. */
typedef struct HFileField
{
	uint64_t id;
	bool is_number;
	uint64_t number;
	HFileBytes bytes;
} HFileField;

extern void hfile_protobuf_add_number(HFileBuffer *out, int id, int64_t number);
extern void hfile_protobuf_add_bytes(HFileBuffer *out, int id, HFileBytes bytes);

/* False at the end of the message, or when it has made the input fail. */
extern bool hfile_protobuf_take(HFileInput *in, HFileField *field);

#endif /* HFILE_PROTOBUF_H */
