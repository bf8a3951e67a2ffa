/*
 * bytes.h
 *	  Borrowed byte strings, their order and their printed form.
 */
#ifndef HFILE_BYTES_H
#define HFILE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes that someone else owns.  data is a valid pointer even when len is 0. */
typedef struct HFileBytes
{
	const uint8_t *data;
	size_t len;
} HFileBytes;

static inline HFileBytes
hfile_bytes(const void *data, size_t len)
{
	return (HFileBytes){data, len};
}

/* HBase's order: unsigned bytes, and a prefix before its extensions. */
static inline int
hfile_bytes_compare(HFileBytes a, HFileBytes b)
{
	int order = memcmp(a.data, b.data, a.len < b.len ? a.len : b.len);

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

static inline bool
hfile_bytes_equal(HFileBytes a, HFileBytes b)
{
	return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

/*
 * Writes the HBase shell's notation (Bytes.toStringBinary) and a terminator to
 * out, which must hold 4 * bytes.len + 1 characters.  Returns the length.
 */
extern size_t hfile_escape(HFileBytes bytes, char *out);

/* A message shows at most this many bytes of a key. */
#define HFILE_SHOWN_BYTES 64

typedef struct HFileShown
{
	char text[4 * HFILE_SHOWN_BYTES + sizeof("...")];
} HFileShown;

/* The start of a key, escaped.  Use as hfile_show(key).text inside one call. */
extern HFileShown hfile_show(HFileBytes bytes);

#endif /* HFILE_BYTES_H */
