/*
 * buffer.h
 *	  Owned bytes that grow.
 *
 * A zeroed buffer is empty.  When memory runs out, an addition is dropped and
 * failed stays set, so a builder need only check that once, at its end.
 */
#ifndef HFILE_BUFFER_H
#define HFILE_BUFFER_H

#include "format/wire.h"

typedef struct HFileBuffer
{
	uint8_t *data;
	size_t len;
	size_t capacity;
	bool failed;
} HFileBuffer;

/* Makes capacity exceed size, keeping the contents. */
extern bool hfile_buffer_grow(HFileBuffer *buffer, size_t size);

/* Makes room for more bytes after len.  On success data is not NULL. */
HFILE_INLINE bool
hfile_buffer_reserve(HFileBuffer *buffer, size_t more)
{
	return hfile_likely(more < buffer->capacity - buffer->len) ||
		   hfile_buffer_grow(buffer, buffer->len + more);
}

HFILE_INLINE HFileBytes
hfile_buffer_bytes(const HFileBuffer *buffer)
{
	return hfile_bytes(buffer->data != NULL ? buffer->data : (const uint8_t *) "", buffer->len);
}

/* Replaces all but the first kept bytes with bytes from elsewhere. */
HFILE_INLINE bool
hfile_buffer_splice(HFileBuffer *buffer, size_t kept, HFileBytes bytes)
{
	size_t len = kept + bytes.len;

	if (hfile_unlikely(len >= buffer->capacity) && !hfile_buffer_grow(buffer, len))
		return false;
	buffer->len = len;
	hfile_put_bytes(buffer->data + kept, bytes);
	return true;
}

HFILE_INLINE bool
hfile_buffer_set(HFileBuffer *buffer, HFileBytes bytes)
{
	return hfile_buffer_splice(buffer, 0, bytes);
}

extern void hfile_buffer_add(HFileBuffer *buffer, HFileBytes bytes);
extern void hfile_buffer_add_u32(HFileBuffer *buffer, uint32_t value);
extern void hfile_buffer_add_i64(HFileBuffer *buffer, int64_t value);
extern void hfile_buffer_add_varint(HFileBuffer *buffer, uint64_t value);
extern void hfile_buffer_add_vlong(HFileBuffer *buffer, uint64_t value);

/*
 * Overwrites the start of a buffer that is about to be filled again.  If another core
 * has read it, taking its cache lines in one sweep costs far less than a stall for each.
 */
extern void hfile_buffer_claim(HFileBuffer *buffer, size_t len);

extern void hfile_buffer_swap(HFileBuffer *a, HFileBuffer *b);

/* Leaves the buffer zeroed. */
extern void hfile_buffer_free(HFileBuffer *buffer);

#endif /* HFILE_BUFFER_H */
