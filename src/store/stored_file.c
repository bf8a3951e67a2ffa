/*
 * stored_file.c
 *	  Ties a reader, which uses malloc, and its descriptor to a memory context.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "store/report.h"
#include "store/stored_file.h"

static void
free_reader(void *arg)
{
	hfile_reader_free(((StoredFile *) arg)->reader);
}

StoredFile *
stored_file_open(const Lookup *lookup, const StoredItem *item, const HFileReadOptions *options)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_export file", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	StoredFile *file = palloc(sizeof(StoredFile));
	HFileSource source = lookup_open(lookup, item);

	*file = (StoredFile){.item = item, .size = source.size, .context = context};
	file->cleanup = (MemoryContextCallback){.func = free_reader, .arg = file};
	MemoryContextRegisterResetCallback(context, &file->cleanup);

	file->reader = hfile_reader_create(source, &file->error);
	if (file->reader == NULL)
		stored_file_fail(file);
	hfile_reader_set_options(file->reader, options);
	if (!hfile_reader_open(file->reader, &file->error))
		stored_file_fail(file);
	MemoryContextSwitchTo(caller);
	return file;
}

void
stored_file_close(StoredFile *file)
{
	hfile_reader_settle(file->reader);
	MemoryContextDelete(file->context);
}

void
stored_file_fail(const StoredFile *file)
{
	report_read_error(&file->error, file->item->shown,
					  "hfile_verify() lists the damage. Copy the file again from its source, or "
					  "repeat the export.");
}
