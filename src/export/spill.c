/*
 * spill.c
 *	  The sorter's temporary files.
 */
#include "postgres.h"

#include "commands/tablespace.h"
#include "miscadmin.h"
#include "utils/wait_event.h"

#include "export/spill.h"

/* Bytes moved between two checks for interrupts. */
#define MAX_TRANSFER ((size_t) 1024 * 1024)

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
spill_read(const Spill *spill, int64 offset, uint8 *data, size_t len)
{
	while (len > 0)
	{
		ssize_t got;

		CHECK_FOR_INTERRUPTS();
		got = FileRead(spill->file, (char *) data, (int) Min(len, MAX_TRANSFER), offset,
					   WAIT_EVENT_BUFFILE_READ);
		if (got < 0)
			ereport(ERROR, (errcode_for_file_access(),
							errmsg("could not read from temporary file \"%s\": %m",
								   FilePathName(spill->file))));
		if (got == 0)
			ereport(ERROR,
					(errcode(ERRCODE_DATA_CORRUPTED),
					 errmsg("unexpected end of temporary file \"%s\"", FilePathName(spill->file))));
		offset += got;
		data += got;
		len -= got;
	}
}

void
spill_discard(Spill *spill)
{
	if (spill->file != 0)
		FileClose(spill->file);
	*spill = (Spill){0};
}
