/*
 * source.h
 *	  A file in the directory, as something that an HFileReader can read.
 *
 * A source lasts as long as the memory context that it was opened in, and needs
 * no closing.  Any number may be open: they share a few descriptors, and a file
 * that lost its own is opened again.  A failed read is an ERROR.
 */
#ifndef STORE_SOURCE_H
#define STORE_SOURCE_H

#include "format/reader.h"

/*
 * Opens path, inside the directory at root, following no link.  shown is its
 * name in messages.  Returns false with errno set: EINVAL if it is no regular file.
 */
extern bool source_open(const char *root, const char *path, const char *shown, HFileSource *result);

/* The CRC32C of the whole file, as a manifest records it. */
extern uint32 source_crc32c(HFileSource source);

#endif /* STORE_SOURCE_H */
