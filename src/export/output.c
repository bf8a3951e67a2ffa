/*
 * output.c
 *	  Writes HFiles into a stage.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "utils/timestamp.h"

#include "export/output.h"
#include "store/clock.h"
#include "store/report.h"

struct Output
{
	MemoryContext context;
	MemoryContextCallback cleanup;
	Stage *stage;
	HFileBlockQueue *queue;
	dlist_head open_files;
	int64 bytes;
	HFileError error;
};

struct OutputFile
{
	Output *output;
	dlist_node link;
	FileSummary *summary;
	StagedFile *staged;
	HFileWriter *writer;
};

/* The format library allocates with malloc. */
static void
free_output(void *arg)
{
	Output *output = arg;
	dlist_iter iter;

	hfile_queue_free(output->queue);
	dlist_foreach(iter, &output->open_files)
		hfile_writer_free(dlist_container(OutputFile, link, iter.cur)->writer);
}

static void
check(const Output *output, bool succeeded)
{
	if (unlikely(!succeeded))
		report_write_error(&output->error);
}

Output *
output_create(Pool *pool, Stage *stage)
{
	Output *output = MemoryContextAllocZero(pool_context(pool), sizeof(Output));

	output->context = pool_context(pool);
	output->stage = stage;
	dlist_init(&output->open_files);
	output->queue = hfile_queue_create(pool_executor(pool), &output->error);
	check(output, output->queue != NULL);
	output->cleanup = (MemoryContextCallback){.func = free_output, .arg = output};
	MemoryContextRegisterResetCallback(output->context, &output->cleanup);
	return output;
}

int64
output_bytes(const Output *output)
{
	return output->bytes;
}

static void
write_to_stage(void *arg, HFileBytes bytes)
{
	OutputFile *file = arg;

	staged_file_write(file->staged, bytes);
	file->output->bytes += (int64) bytes.len;
}

OutputFile *
output_open(Output *output, HFileBytes family, FileSummary *summary, const FileSummary *previous)
{
	MemoryContext caller = MemoryContextSwitchTo(output->context);
	OutputFile *file = palloc0(sizeof(OutputFile));

	file->output = output;
	file->summary = summary;
	file->staged = stage_create_file(output->stage, summary, previous);
	file->writer = hfile_writer_create(output->queue, (HFileSink){write_to_stage, file}, family,
									   &summary->settings, epoch_millis(GetCurrentTimestamp()),
									   &output->error);
	check(output, file->writer != NULL);
	dlist_push_head(&output->open_files, &file->link);
	MemoryContextSwitchTo(caller);
	return file;
}

void
output_append(OutputFile *file, HFileBytes key, const HFileCell *cells, int ncells)
{
	Output *output = file->output;

	check(output, hfile_writer_append(file->writer, key, cells, ncells, &output->error));
}

bool
output_reached(OutputFile *file, int64 size)
{
	Output *output = file->output;
	bool reached;

	check(output, hfile_writer_reached(file->writer, size, &reached, &output->error));
	return reached;
}

static HFileBytes
copy_bytes(MemoryContext context, HFileBytes bytes)
{
	return hfile_bytes(memcpy(MemoryContextAlloc(context, bytes.len), bytes.data, bytes.len),
					   bytes.len);
}

void
output_close(OutputFile *file, ClosedBy reason)
{
	Output *output = file->output;
	FileSummary *summary = file->summary;
	HFileStats *stats = &summary->stats;

	check(output, hfile_writer_finish(file->writer, stats, &output->error));
	stats->first_row = copy_bytes(output->context, stats->first_row);
	stats->last_row = copy_bytes(output->context, stats->last_row);
	summary->closed_by = reason;
	summary->crc32c = staged_file_close(file->staged);

	dlist_delete(&file->link);
	hfile_writer_free(file->writer);
	pfree(file);
}
