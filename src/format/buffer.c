/*
 * buffer.c
 *	  Owned bytes that grow.
 */
#include "format/buffer.h"

#include <stdlib.h>

#define SPARE_BYTES 64

bool
hfile_buffer_grow(HFileBuffer *buffer, size_t size)
{
	size_t capacity = hfile_max(size + SPARE_BYTES, buffer->capacity + buffer->capacity / 2);
	uint8_t *data;

	if (size < buffer->capacity)
		return true;
	data = size < SIZE_MAX / 2 ? realloc(buffer->data, capacity) : NULL;
	if (data == NULL)
	{
		buffer->failed = true;
		return false;
	}
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

void
hfile_buffer_add(HFileBuffer *buffer, HFileBytes bytes)
{
	hfile_buffer_splice(buffer, buffer->len, bytes);
}

static void
add_until(HFileBuffer *buffer, const uint8_t *start, const uint8_t *end)
{
	hfile_buffer_add(buffer, hfile_bytes(start, (size_t) (end - start)));
}

void
hfile_buffer_add_u32(HFileBuffer *buffer, uint32_t value)
{
	uint8_t bytes[sizeof(value)];

	add_until(buffer, bytes, hfile_put_u32(bytes, value));
}

void
hfile_buffer_add_i64(HFileBuffer *buffer, int64_t value)
{
	uint8_t bytes[sizeof(value)];

	add_until(buffer, bytes, hfile_put_u64(bytes, (uint64_t) value));
}

void
hfile_buffer_add_varint(HFileBuffer *buffer, uint64_t value)
{
	uint8_t bytes[HFILE_MAX_VARINT_LEN];

	add_until(buffer, bytes, hfile_put_varint(bytes, value));
}

void
hfile_buffer_add_vlong(HFileBuffer *buffer, uint64_t value)
{
	uint8_t bytes[HFILE_MAX_VARINT_LEN];

	add_until(buffer, bytes, hfile_put_vlong(bytes, value));
}

void
hfile_buffer_claim(HFileBuffer *buffer, size_t len)
{
	if (buffer->data != NULL)
		memset(buffer->data, 0, hfile_min(len, buffer->capacity));
}

void
hfile_buffer_swap(HFileBuffer *a, HFileBuffer *b)
{
	HFileBuffer former = *a;

	*a = *b;
	*b = former;
}

void
hfile_buffer_free(HFileBuffer *buffer)
{
	free(buffer->data);
	*buffer = (HFileBuffer){0};
}
