/*
 * spill.h
 *	  A temporary file that is appended to, and read anywhere.
 *
 * It obeys temp_tablespaces and temp_file_limit, and an abort deletes it.
 * BufFile would do the same, but makes a system call for every 8 kB.
 */
#ifndef EXPORT_SPILL_H
#define EXPORT_SPILL_H

#include "storage/fd.h"

/* Zeroed, it is an empty file.  The first write creates it. */
typedef struct Spill
{
	File file;
	int64 size;
} Spill;

extern void spill_write(Spill *spill, const uint8 *data, size_t len);
extern void spill_read(const Spill *spill, int64 offset, uint8 *data, size_t len);

/* Deletes the file, and leaves an empty one. */
extern void spill_discard(Spill *spill);

#endif /* EXPORT_SPILL_H */
