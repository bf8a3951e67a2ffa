/*
 * spill.h
 *	  A temporary file of runs, which is appended to and read in many places at once.
 *
 * It obeys temp_tablespaces and temp_file_limit, and an abort deletes it.
 * BufFile would do the same, but makes a system call for every 8 kB.
 *
 * A run may start with compressed chunks, each a u16 size and so many bytes of
 * LZ4.  The rest of it is stored as it is.
 */
#ifndef EXPORT_SPILL_H
#define EXPORT_SPILL_H

#include <stdatomic.h>

#include "storage/fd.h"

#include "export/run.h"

/* Before compression. */
#define SPILL_CHUNK_SIZE ((size_t) 16 * 1024)

/* Zeroed, it is an empty file.  The first write creates it. */
typedef struct Spill
{
	File file;
	int64 size;
} Spill;

/* A place in a run. */
typedef struct SpillCursor
{
	int64 offset;
	int64 chunks_end;
	int64 end;
	size_t chunk_size; /* of the one at offset, or 0 before the first */
	int64 prefetched;  /* up to here */
} SpillCursor;

extern void spill_write(Spill *spill, const uint8 *data, size_t len);

/*
 * Compresses the start of a run in place: one chunk, and more until stop is set
 * or one does not shrink.  It is then fit only to be spilled.  Safe on a helper.
 */
extern void spill_compress(Run *run, const atomic_bool *stop);

/* Appends a run that is in memory, and returns it as one in the file. */
extern Run spill_run(Spill *spill, Run run);

extern SpillCursor spill_cursor(const Run *run);

/* Reads on, and returns how many bytes: 0 at the run's end.  There must be room for a chunk. */
extern size_t spill_read(const Spill *spill, SpillCursor *cursor, uint8 *data, size_t room);

/* Deletes the file, and leaves an empty one. */
extern void spill_discard(Spill *spill);

#endif /* EXPORT_SPILL_H */
