/*
 * spill.c
 *	  The sorter's temporary files.
 */
#include "postgres.h"

#include <lz4.h>

#include "commands/tablespace.h"
#include "miscadmin.h"
#include "utils/wait_event.h"

#include "export/spill.h"

/* Bytes moved between two checks for interrupts. */
#define MAX_TRANSFER ((size_t) 1024 * 1024)

/* The kernel may not see that the reads of hundreds of runs are each sequential. */
#define PREFETCH_SIZE ((int64) 512 * 1024)

#define CHUNK_HEADER_SIZE sizeof(uint16)
#define LZ4_ACCELERATION 2

void
spill_write(Spill *spill, const uint8 *data, size_t len)
{
	if (spill->file == 0)
	{
		PrepareTempTablespaces();
		spill->file = OpenTemporaryFile(false);
	}
	while (len > 0)
	{
		ssize_t written;

		CHECK_FOR_INTERRUPTS();
		written = FileWrite(spill->file, (char *) data, (int) Min(len, MAX_TRANSFER), spill->size,
							WAIT_EVENT_BUFFILE_WRITE);
		if (written <= 0)
			ereport(
				ERROR,
				(errcode_for_file_access(),
				 errmsg("could not write to temporary file \"%s\": %m", FilePathName(spill->file)),
				 errdetail(
					 "Sorting needs temporary space for about the size of the exported values."),
				 errhint(
					 "Free some space or set temp_tablespaces, or use the option \"presorted\".")));
		spill->size += written;
		data += written;
		len -= written;
	}
}

void
spill_compress(Run *run, const atomic_bool *stop)
{
	char chunk[SPILL_CHUNK_SIZE - CHUNK_HEADER_SIZE];

	while (run->compressed + (int64) SPILL_CHUNK_SIZE <= run->len)
	{
		int size = LZ4_compress_fast((const char *) run->data + run->compressed, chunk,
									 SPILL_CHUNK_SIZE, sizeof(chunk), LZ4_ACCELERATION);

		if (size <= 0)
			break;
		memcpy(hfile_put_u16(run->data + run->chunks_len, (uint16) size), chunk, size);
		run->chunks_len += (int64) CHUNK_HEADER_SIZE + size;
		run->compressed += SPILL_CHUNK_SIZE;
		if (atomic_load_explicit(stop, memory_order_relaxed))
			break;
	}
}

Run
spill_run(Spill *spill, Run run)
{
	Run stored = {.offset = spill->size, .chunks_len = run.chunks_len, .shared = run.shared};

	spill_write(spill, run.data, run.chunks_len);
	spill_write(spill, run.data + run.compressed, run.len - run.compressed);
	stored.len = spill->size - stored.offset;
	return stored;
}

SpillCursor
spill_cursor(const Run *run)
{
	return (SpillCursor){.offset = run->offset,
						 .chunks_end = run->offset + run->chunks_len,
						 .end = run->offset + run->len,
						 .prefetched = run->offset};
}

static void
report_damage(const Spill *spill)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
					errmsg("temporary file \"%s\" is damaged", FilePathName(spill->file))));
}

static void
read_exactly(const Spill *spill, SpillCursor *cursor, uint8 *data, size_t len)
{
	while (len > 0)
	{
		ssize_t got;

		CHECK_FOR_INTERRUPTS();
		got = FileRead(spill->file, (char *) data, (int) Min(len, MAX_TRANSFER), cursor->offset,
					   WAIT_EVENT_BUFFILE_READ);
		if (got < 0)
			ereport(ERROR, (errcode_for_file_access(),
							errmsg("could not read from temporary file \"%s\": %m",
								   FilePathName(spill->file))));
		if (got == 0)
			report_damage(spill);
		cursor->offset += got;
		data += got;
		len -= got;
	}
}

/* Each read also takes the size of the next chunk. */
static void
read_chunk(const Spill *spill, SpillCursor *cursor, uint8 *data)
{
	uint8 chunk[SPILL_CHUNK_SIZE];
	size_t size = cursor->chunk_size;
	bool is_last;

	if (size == 0)
	{
		read_exactly(spill, cursor, chunk, CHUNK_HEADER_SIZE);
		size = hfile_load_u16(chunk);
	}
	if (size > sizeof(chunk) - CHUNK_HEADER_SIZE)
		report_damage(spill);
	is_last = cursor->offset + (int64) size >= cursor->chunks_end;
	read_exactly(spill, cursor, chunk, size + (is_last ? 0 : CHUNK_HEADER_SIZE));
	cursor->chunk_size = is_last ? 0 : hfile_load_u16(chunk + size);
	if (LZ4_decompress_safe((const char *) chunk, (char *) data, (int) size, SPILL_CHUNK_SIZE) !=
		SPILL_CHUNK_SIZE)
		report_damage(spill);
}

size_t
spill_read(const Spill *spill, SpillCursor *cursor, uint8 *data, size_t room)
{
	if (cursor->prefetched < Min(cursor->offset + PREFETCH_SIZE / 2, cursor->end))
	{
		int64 len = Min(PREFETCH_SIZE, cursor->end - cursor->prefetched);

		(void) FilePrefetch(spill->file, cursor->prefetched, (int) len, WAIT_EVENT_BUFFILE_READ);
		cursor->prefetched += len;
	}
	if (cursor->offset < cursor->chunks_end)
	{
		read_chunk(spill, cursor, data);
		return SPILL_CHUNK_SIZE;
	}
	room = Min((int64) room, cursor->end - cursor->offset);
	read_exactly(spill, cursor, data, room);
	return room;
}

void
spill_discard(Spill *spill)
{
	if (spill->file != 0)
		FileClose(spill->file);
	*spill = (Spill){0};
}
