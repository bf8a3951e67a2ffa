/*
 * writers.c
 *	  Decides where one file ends and the next begins.
 *
 * Whether a file is full, and whether a row has begun in it, is known to that
 * family's writer alone.  HBase's own exporter once shared this state between
 * families, and so rolled a small one on every cell (HBASE-22887).
 */
#include "postgres.h"

#include "export/writers.h"
#include "store/verify.h"

typedef struct FamilyWriter
{
	OutputFile *file; /* NULL between files */
	int64 row;		  /* the last one that had cells here */
	List *summaries;
} FamilyWriter;

struct Writers
{
	MemoryContext context;
	Output *output;
	const Schema *schema;
	const ExportOptions *options;
	HFileBytes key;
	int64 row; /* counts from 1 */
	int region;
	FamilyWriter families[MAX_FAMILIES];
};

Writers *
writers_create(Output *output, const Schema *schema, const ExportOptions *options)
{
	Writers *writers = palloc0(sizeof(Writers));

	writers->context = CurrentMemoryContext;
	writers->output = output;
	writers->schema = schema;
	writers->options = options;
	return writers;
}

static void
open_file(Writers *writers, int number)
{
	MemoryContext caller = MemoryContextSwitchTo(writers->context);
	const Family *family = &writers->schema->families[number];
	FamilyWriter *writer = &writers->families[number];
	const FileSummary *previous = writer->summaries == NIL ? NULL : llast(writer->summaries);
	FileSummary *summary = palloc0(sizeof(FileSummary));

	summary->family = pstrdup((const char *) family->name.data);
	summary->region = writers->region;
	summary->settings = family->settings;
	summary->settings.has_tags = writers->schema->has_ttl;

	/* A file's size is known only in whole blocks, so a tiny limit needs tiny ones. */
	summary->settings.block_size =
		(int) Min(summary->settings.block_size, writers->options->max_file_size);

	writer->file = output_open(writers->output, family->name, summary, previous);
	writer->summaries = lappend(writer->summaries, summary);
	MemoryContextSwitchTo(caller);
}

static void
close_file(FamilyWriter *writer, ClosedBy reason)
{
	if (writer->file != NULL)
		output_close(writer->file, reason);
	writer->file = NULL;
}

static void
close_all_files(Writers *writers, ClosedBy reason)
{
	for (int i = 0; i < writers->schema->nfamilies; i++)
		close_file(&writers->families[i], reason);
}

static bool
close_if_full(const Writers *writers, FamilyWriter *writer)
{
	if (writer->file == NULL || !output_reached(writer->file, writers->options->max_file_size))
		return false;
	close_file(writer, CLOSED_BY_SIZE);
	return true;
}

static void
roll_together(Writers *writers)
{
	bool any_full = false;

	for (int i = 0; i < writers->schema->nfamilies; i++)
		any_full |= close_if_full(writers, &writers->families[i]);
	if (any_full)
		close_all_files(writers, CLOSED_BY_TOGETHER);
}

void
writers_begin_row(Writers *writers, HFileBytes key)
{
	const ExportOptions *options = writers->options;

	writers->key = key;
	writers->row++;
	while (writers->region < options->nsplits &&
		   hfile_bytes_compare(key, options->splits[writers->region]) >= 0)
	{
		close_all_files(writers, CLOSED_BY_REGION);
		writers->region++;
	}
	if (options->roll == ROLL_TOGETHER)
		roll_together(writers);
}

void
writers_add(Writers *writers, CellSpan span)
{
	FamilyWriter *writer = &writers->families[span.family];

	if (writer->row != writers->row)
	{
		writer->row = writers->row;
		close_if_full(writers, writer);
		if (writer->file == NULL)
			open_file(writers, span.family);
	}
	output_append(writer->file, writers->key, span.cells, span.ncells);
}

/* Warns about the family and region that have the most files, if the loader would refuse them. */
static void
warn_of_crowded_region(const List *files)
{
	const FileSummary *previous = NULL;
	const FileSummary *worst = NULL;
	int worst_count = LOADER_MAX_FILES;
	int count = 0;
	ListCell *item;

	foreach(item, files)
	{
		const FileSummary *file = lfirst(item);
		bool same = previous != NULL && previous->region == file->region &&
					strcmp(previous->family, file->family) == 0;

		count = same ? count + 1 : 1;
		if (count > worst_count)
		{
			worst = file;
			worst_count = count;
		}
		previous = file;
	}
	if (worst != NULL)
		ereport(
			WARNING,
			(errmsg("family \"%s\" has %d files in region %d",
					hfile_show(hfile_text(worst->family)).text, worst_count, worst->region),
			 errdetail(
				 "HBase's loader refuses more than %d unless hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily is raised, as hfile-load does.",
				 LOADER_MAX_FILES),
			 errhint(
				 "Raise the option \"max_file_size\", or give the table's split keys in \"splits\".")));
}

List *
writers_finish(Writers *writers)
{
	int order[MAX_FAMILIES];
	List *files = NIL;

	close_all_files(writers, CLOSED_BY_END);
	schema_sort_families(writers->schema, order);
	for (int i = 0; i < writers->schema->nfamilies; i++)
		files = list_concat(files, writers->families[order[i]].summaries);
	warn_of_crowded_region(files);
	return files;
}
