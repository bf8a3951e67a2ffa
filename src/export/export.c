/*
 * export.c
 *	  Joins the stages of an export:
 *
 *	  records -> sorter -> row merge -> [sync] -> family writers -> stage
 *
 * Presorted records skip the sorter.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "access/xlogrecovery.h"
#include "commands/progress.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/timestamp.h"

#include "export/export.h"
#include "export/replace.h"
#include "export/settings.h"
#include "export/sorter.h"
#include "export/sync.h"
#include "store/clock.h"

/* Records between two updates of pg_stat_progress_copy. */
#define PROGRESS_INTERVAL 256

struct Export
{
	Pool *pool;
	ExportOptions *options;
	Schema *schema;
	Stage *stage;
	SeriesHead *series; /* NULL outside a series, as is sync */
	bool reports_progress;

	RecordBuilder builder;
	RecordBuilder waiting; /* the record before */
	Sorter *sorter;		   /* NULL if presorted */
	Row *row;
	Sync *sync;
	FamilySet replaced; /* by replace_rows */
	Output *output;
	Writers *writers;
	ExportResult result;
};

Export *
export_begin(ExportOptions *options)
{
	Stage *stage = stage_begin(export_threads > 0);
	Pool *pool = pool_create(export_threads);
	MemoryContext caller = MemoryContextSwitchTo(pool_context(pool));
	Export *export = palloc0(sizeof(Export));

	export->pool = pool;
	export->options = options;
	export->stage = stage;
	export->schema = schema_create(options);
	MemoryContextSwitchTo(caller);
	return export;
}

void
export_claim(Export *export, const char *name)
{
	stage_claim(export->stage, name, export->options->overwrite);
}

void
export_claim_run(Export *export, const char *series)
{
	export->series = series_claim(export->stage, series);

	/* A run replaces what it writes, so its NULLs need no markers. */
	export->options->replace_rows = true;
}

Schema *
export_schema(Export *export)
{
	return export->schema;
}

static void
choose_timestamp(Export *export)
{
	ExportOptions *options = export->options;
	const Manifest *last = export->series != NULL ? export->series->last : NULL;
	int64 earliest = last != NULL ? last->timestamp + 1 : 0;

	if (options->timestamp == NO_TIMESTAMP)
	{
		/* A standby's data is as old as the last commit that it replayed. */
		TimestampTz replayed = RecoveryInProgress() ? GetLatestXTime() : 0;
		int64 now = epoch_millis(replayed != 0 ? replayed : GetCurrentTimestamp());

		now = stage_take_timestamp(export->stage, now);
		options->timestamp = Max(now, earliest);
	}
	else if (last != NULL && options->timestamp < earliest)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("timestamp of a run must be later than that of the run before"),
						errdetail("The option \"timestamp\" is %lld, and run %d has %lld.",
								  (long long) options->timestamp, last->run.number,
								  (long long) last->timestamp),
						errhint("Leave the option out.")));
}

/* A backend has one progress slot, which a COPY or another export around us may be using. */
static void
start_progress(Export *export)
{
	if (MyBEEntry == NULL || MyBEEntry->st_progress_command != PROGRESS_COMMAND_INVALID)
		return;
	export->reports_progress = true;
	pgstat_progress_start_command(PROGRESS_COMMAND_COPY, InvalidOid);
	pgstat_progress_update_param(PROGRESS_COPY_COMMAND, PROGRESS_COPY_COMMAND_TO);
	pgstat_progress_update_param(PROGRESS_COPY_TYPE, PROGRESS_COPY_TYPE_FILE);
}

static void
report_progress(const Export *export)
{
	CHECK_FOR_INTERRUPTS();
	if (!export->reports_progress)
		return;
	pgstat_progress_update_param(PROGRESS_COPY_TUPLES_PROCESSED, export->builder.number);
	pgstat_progress_update_param(PROGRESS_COPY_BYTES_PROCESSED, output_bytes(export->output));
}

RecordBuilder *
export_start(Export *export)
{
	MemoryContext caller = MemoryContextSwitchTo(pool_context(export->pool));
	const ExportOptions *options = export->options;
	size_t memory = (size_t) export_work_mem * 1024;
	size_t row_memory = options->presorted ? memory : memory / 4;

	choose_timestamp(export);
	record_builder_init(&export->builder, export->schema, options);
	record_builder_init(&export->waiting, export->schema, options);
	if (!options->presorted)
		export->sorter = sorter_create(export->pool, memory - row_memory);
	export->row = row_create(export->pool, row_memory, export->schema, options);
	export->output = output_create(export->pool, export->stage);
	export->writers = writers_create(export->output, export->schema, options);
	if (export->series != NULL)
		export->sync = sync_create(export->series, export->schema, options, export->output,
								   export->writers, &export->result.manifest);
	start_progress(export);
	MemoryContextSwitchTo(caller);
	return &export->builder;
}

/* Every row is replaced in every family, so all of them must be known by the first. */
static void
replace_row(Export *export)
{
	const Schema *schema = export->schema;
	FamilySet *replaced = &export->replaced;

	if (replaced->count == 0)
	{
		for (int i = 0; i < schema->nfamilies; i++)
			family_set_add(replaced, i);
	}
	else if (replaced->count < schema->nfamilies)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("family \"%s\" first appears after rows have been replaced without it",
					hfile_show(schema->families[replaced->count].name).text),
			 errhint(
				 "With \"presorted\" and \"replace_rows\", name every family in the option \"families\".")));
	replace_families(export->writers, export->row, replaced);
}

static inline void
write_row(Export *export)
{
	ExportTotals *totals = &export->result.manifest.totals;
	Row *row = export->row;
	CellSpan span;

	if (export->options->replace_rows)
		replace_row(export);
	else
	{
		writers_begin_row(export->writers, row->key);
		while (row_next(row, &span))
			writers_add(export->writers, span);
	}

	if (row->has_put)
		totals->rows_put++;
	else if (row->has_family_delete)
		totals->rows_deleted++;
	else
		totals->rows_empty++;
}

static inline void
take_sorted(Export *export, SortRecord record, bool key_repeats)
{
	row_add(export->row, record, key_repeats);
	if (key_repeats)
		return;
	if (export->sync != NULL)
		sync_row(export->sync, export->row);
	else
		write_row(export);
}

static void
refuse_order(const Export *export, HFileBytes key, HFileBytes previous)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_DATA_EXCEPTION),
		 errmsg("row key is out of order in input row %lld", (long long) export->builder.number),
		 errdetail("Key \"%s\" follows \"%s\".", hfile_show(key).text, hfile_show(previous).text),
		 errhint(
			 "HBase orders keys by their bytes, as ORDER BY key::text COLLATE \"C\" does for text. Order the input that way, or leave out the option \"presorted\".")));
}

static inline void
pass_on_waiting(Export *export, bool key_repeats)
{
	if (export->sorter != NULL)
		sorter_add(export->sorter, record_finish(&export->waiting));
	else
		take_sorted(export, record_finish(&export->waiting), key_repeats);
}

/*
 * Each record waits for the next.  If their keys are equal they may be sorted
 * as one, and in presorted input another key tells that a row is whole.
 */
static inline void
add_record(Export *export)
{
	HFileBytes key = record_key(&export->builder);
	HFileBytes previous = record_key(&export->waiting);

	if (previous.len > 0)
	{
		int order = hfile_order_after_prefix(previous, key, hfile_common_prefix(previous, key));

		if (export->sorter == NULL && order > 0)
			refuse_order(export, key, previous);
		if (order == 0 && record_absorb(&export->waiting, &export->builder))
			return;
		pass_on_waiting(export, order == 0);
	}
	record_move(&export->waiting, &export->builder);
}

void
export_add(Export *export)
{
	add_record(export);
	if (export->builder.number % PROGRESS_INTERVAL == 0)
		report_progress(export);
}

static void
drain_sorter(Export *export)
{
	Merge *merge;
	SortRecord record;
	bool key_repeats;

	sorter_make_room(export->sorter, OUTPUT_MEMORY(export->schema->nfamilies));
	merge = sorter_read(export->sorter);
	for (uint64 i = 0; merge_next(merge, &record, &key_repeats); i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i % PROGRESS_INTERVAL == 0)
			report_progress(export);
		take_sorted(export, record, key_repeats);
	}
	sorter_reset(export->sorter);
}

static void
add_up_files(Manifest *manifest)
{
	ExportTotals *totals = &manifest->totals;
	ListCell *item;

	foreach(item, manifest->files)
	{
		const HFileStats *stats = &((const FileSummary *) lfirst(item))->stats;

		totals->cells += stats->cells;
		totals->deletes += stats->deletes;
		totals->bytes += stats->bytes;
		totals->files++;
	}
}

const ExportResult *
export_finish(Export *export)
{
	MemoryContext caller = MemoryContextSwitchTo(pool_context(export->pool));
	Manifest *manifest = &export->result.manifest;
	int64 puts;

	if (export->builder.number > 0)
		pass_on_waiting(export, false);
	if (export->sorter != NULL)
		drain_sorter(export);
	manifest->totals.repeats = row_finish(export->row);
	if (export->sync != NULL)
		sync_finish(export->sync);

	manifest->files = writers_finish(export->writers);
	manifest->options = export->options->given;
	manifest->timestamp = export->options->timestamp;
	add_up_files(manifest);
	report_progress(export);
	export->result.path = stage_finish(export->stage, manifest);

	puts = manifest->totals.cells - manifest->totals.deletes;
	if (export->builder.null_markers > puts && !export->options->replace_rows)
		ereport(
			NOTICE,
			(errmsg("NULLs wrote more delete markers than there are values"),
			 errdetail("Delete markers: %lld. Values: %lld.",
					   (long long) export->builder.null_markers, (long long) puts),
			 errhint(
				 "If the table has no old values to hide, set the option \"nulls\" to \"skip\".")));
	MemoryContextSwitchTo(caller);
	return &export->result;
}

void
export_end(Export *export)
{
	if (export->reports_progress)
		pgstat_progress_end_command();
	pool_destroy(export->pool);
}
