/*
 * sorter.c
 *	  Cuts the input into batches, has each sorted into a run, and merges the runs.
 *
 * Three buffers of one size take turns.  The backend fills the first while a
 * helper sorts the second into the third.  A finished run keeps its buffer while
 * memory lasts, and after that the backend writes it to a temporary file.  The
 * last two runs stay unless the caller needs their memory, and the third buffer's
 * share serves to read the file.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "export/radix.h"
#include "export/sorter.h"

#define WORKING_BUFFERS 3

/* Larger batches would sort more slowly, for falling out of the processor's cache. */
#define MAX_BUFFER_SIZE ((size_t) 16 * 1024 * 1024)

/* The least of these bounds how many runs of the file are merged at once. */
#define MIN_READ_SIZE SPILL_CHUNK_SIZE
#define MAX_READ_SIZE ((size_t) 128 * 1024)

/*
 * A file of more runs than this may well reach the disk, so a helper that has time
 * to spare compresses the later ones.  Before that it would cost more than it saves.
 */
#define MAX_PLAIN_RUNS 32

typedef struct Batch
{
	uint8 *data; /* NULL until there is a record */
	size_t len;
	size_t count;
} Batch;

typedef struct SortTask
{
	HFileTask task; /* must be first */
	Batch batch;	/* has no data when the task is idle */
	Run run;
	bool compresses;
	atomic_bool is_wanted; /* the backend is waiting */
} SortTask;

struct Sorter
{
	Pool *pool;
	MemoryContext context;
	size_t memory;
	size_t buffer_size;
	int max_kept; /* runs that may stay in memory beside the working buffers */
	uint8 *spare[WORKING_BUFFERS];
	int nspare;

	Batch filling;
	SortTask sorting;

	Run *runs; /* in the order of the input; those in the file are consecutive */
	int nruns;
	int max_runs;
	int first_spilled;
	int nspilled;
	Spill spill;
	Merge *merge;
};

Sorter *
sorter_create(Pool *pool, size_t memory)
{
	MemoryContext caller = MemoryContextSwitchTo(pool_context(pool));
	Sorter *sorter = palloc0(sizeof(Sorter));

	sorter->pool = pool;
	sorter->context = CurrentMemoryContext;
	sorter->memory = memory;
	sorter->buffer_size = Min(memory / WORKING_BUFFERS, MAX_BUFFER_SIZE);
	sorter->max_kept = (int) (memory / sorter->buffer_size) - WORKING_BUFFERS;
	sorter->max_runs = 16;
	sorter->runs = palloc(sorter->max_runs * sizeof(Run));
	sorter->merge = merge_create();
	MemoryContextSwitchTo(caller);
	return sorter;
}

static uint8 *
take_buffer(Sorter *sorter)
{
	if (sorter->nspare > 0)
		return sorter->spare[--sorter->nspare];
	return MemoryContextAlloc(sorter->context, sorter->buffer_size);
}

static void
release_buffer(Sorter *sorter, uint8 *buffer)
{
	if (sorter->nspare < WORKING_BUFFERS)
		sorter->spare[sorter->nspare++] = buffer;
	else
		pfree(buffer);
}

static void
free_spares(Sorter *sorter)
{
	while (sorter->nspare > 0)
		pfree(take_buffer(sorter));
}

static void
append_run(Sorter *sorter, Run run)
{
	if (sorter->nruns == sorter->max_runs)
	{
		sorter->max_runs *= 2;
		sorter->runs = repalloc(sorter->runs, sorter->max_runs * sizeof(Run));
	}
	if (run.data == NULL && sorter->nspilled++ == 0)
		sorter->first_spilled = sorter->nruns;
	sorter->runs[sorter->nruns++] = run;
}

static void
move_to_file(Sorter *sorter, Run *run)
{
	uint8 *buffer = run->data;

	*run = spill_run(&sorter->spill, *run);
	release_buffer(sorter, buffer);
}

/* Keeps a run while the input goes on: in its buffer if memory allows, or else in the file. */
static void
store_run(Sorter *sorter, Run run)
{
	if (run.data == NULL)
		return;
	if (sorter->nspilled > 0 || sorter->nruns >= sorter->max_kept)
		move_to_file(sorter, &run);
	append_run(sorter, run);
}

static void
sort_batch(HFileTask *task, int worker)
{
	SortTask *sorting = (SortTask *) task;
	Batch *batch = &sorting->batch;

	sorting->run = radix_sort(batch->data, batch->len, batch->count, sorting->run.data);
	if (sorting->compresses)
		spill_compress(&sorting->run, &sorting->is_wanted);
}

/* Waits for the batch that is being sorted.  If there is none, the run has no data. */
static Run
collect_run(Sorter *sorter)
{
	SortTask *sorting = &sorter->sorting;
	HFileExecutor *executor = pool_executor(sorter->pool);

	if (sorting->batch.data == NULL)
		return (Run){0};
	atomic_store(&sorting->is_wanted, true);
	executor->wait(executor, &sorting->task);
	release_buffer(sorter, sorting->batch.data);
	sorting->batch.data = NULL;
	return sorting->run;
}

/* Hands the filled batch to a helper, and stores the run before it meanwhile. */
static void
rotate(Sorter *sorter)
{
	Run finished = collect_run(sorter);

	if (sorter->filling.count > 0)
	{
		sorter->sorting.task.run = sort_batch;
		sorter->sorting.run.data = take_buffer(sorter);
		sorter->sorting.batch = sorter->filling;
		sorter->sorting.compresses = sorter->nspilled >= MAX_PLAIN_RUNS;
		atomic_store(&sorter->sorting.is_wanted, false);
		sorter->filling = (Batch){0};
		pool_start(sorter->pool, &sorter->sorting.task);
	}
	store_run(sorter, finished);
}

static void
spill_record(Spill *spill, SortRecord record)
{
	uint8 header[RUN_MAX_HEADER];

	spill_write(spill, header, run_put_header(header, record) - header);
	spill_write(spill, record.data, sort_record_len(record));
}

static inline bool
fits(const Sorter *sorter, const Batch *batch, SortRecord record)
{
	return radix_buffer_size(batch->len + RUN_MAX_HEADER + sort_record_len(record),
							 batch->count + 1) <= sorter->buffer_size;
}

static inline void
batch_append(Batch *batch, SortRecord record)
{
	uint8 *key = run_put_header(batch->data + batch->len, record);

	batch->len = (key - batch->data) + sort_record_len(record);
	batch->count++;
	memcpy(key, record.data, sort_record_len(record));
}

/* A record larger than a buffer is a run by itself, after those of all earlier records. */
static void
add_oversized(Sorter *sorter, SortRecord record)
{
	Run run = {.shared = record.key_len};

	store_run(sorter, collect_run(sorter));
	run.offset = sorter->spill.size;
	spill_record(&sorter->spill, record);
	run.len = sorter->spill.size - run.offset;
	append_run(sorter, run);
}

void
sorter_add(Sorter *sorter, SortRecord record)
{
	Batch *batch = &sorter->filling;

	if (unlikely(batch->data == NULL || !fits(sorter, batch, record)))
	{
		rotate(sorter);
		if (!fits(sorter, batch, record))
		{
			add_oversized(sorter, record);
			return;
		}
		batch->data = take_buffer(sorter);
	}
	batch_append(batch, record);
}

/* Sorts the last batch here, since no other work is left to overlap with it. */
static void
finish_input(Sorter *sorter)
{
	Run previous = collect_run(sorter);
	Batch last = sorter->filling;

	if (previous.compressed > 0)
		store_run(sorter, previous);
	else if (previous.data != NULL)
		append_run(sorter, previous);
	if (last.count > 0)
	{
		append_run(sorter, radix_sort(last.data, last.len, last.count, take_buffer(sorter)));
		release_buffer(sorter, last.data);
		sorter->filling = (Batch){0};
	}
}

static size_t
memory_to_read(const Sorter *sorter)
{
	return (sorter->nruns - sorter->nspilled) * sorter->buffer_size +
		   Min(sorter->nspilled * MAX_READ_SIZE, sorter->buffer_size);
}

void
sorter_make_room(Sorter *sorter, size_t wanted)
{
	size_t held;

	finish_input(sorter);
	free_spares(sorter);
	if (sorter->nspilled == 0)
	{
		/* A sort that fits in memory starts a file only to give up more than a full buffer. */
		held = memory_to_read(sorter);
		if (held <= MAX_BUFFER_SIZE || held + wanted <= sorter->memory + MAX_BUFFER_SIZE)
			return;
		sorter->first_spilled = 0;
	}
	while (sorter->nspilled < sorter->nruns && memory_to_read(sorter) + wanted > sorter->memory)
	{
		int neighbor = sorter->first_spilled + sorter->nspilled++;

		if (neighbor == sorter->nruns)
			neighbor = --sorter->first_spilled;
		move_to_file(sorter, &sorter->runs[neighbor]);
	}
	free_spares(sorter);
}

/* Merges runs of the sorter's file into one run of another. */
static Run
merge_to_file(Sorter *sorter, const Run *runs, int nruns, Spill *out)
{
	Run merged = {.offset = out->size};
	Batch pending = {.data = MemoryContextAlloc(sorter->context, MAX_READ_SIZE)};
	SortRecord record;
	bool key_repeats;

	merge_start(sorter->merge, runs, nruns, &sorter->spill, MIN_READ_SIZE);
	while (merge_next(sorter->merge, &record, &key_repeats))
	{
		size_t len = RUN_MAX_HEADER + sort_record_len(record);

		if (pending.len + len > MAX_READ_SIZE)
		{
			spill_write(out, pending.data, pending.len);
			pending.len = 0;
		}
		if (len > MAX_READ_SIZE)
			spill_record(out, record);
		else
			batch_append(&pending, record);
	}
	spill_write(out, pending.data, pending.len);
	pfree(pending.data);

	merged.len = out->size - merged.offset;
	merged.shared = merge_shared(sorter->merge);
	return merged;
}

/* One pass over the file, which merges its runs in groups of fan_in. */
static void
reduce_spilled_runs(Sorter *sorter, int fan_in)
{
	Run *spilled = sorter->runs + sorter->first_spilled;
	int nlater = sorter->nruns - sorter->first_spilled - sorter->nspilled;
	int nmerged = 0;
	Spill out = {0};

	for (int i = 0; i < sorter->nspilled; i += fan_in)
		spilled[nmerged++] =
			merge_to_file(sorter, spilled + i, Min(fan_in, sorter->nspilled - i), &out);
	memmove(spilled + nmerged, spilled + sorter->nspilled, nlater * sizeof(Run));
	sorter->nruns -= sorter->nspilled - nmerged;
	sorter->nspilled = nmerged;
	spill_discard(&sorter->spill);
	sorter->spill = out;
}

Merge *
sorter_read(Sorter *sorter)
{
	size_t read_size = 0;

	finish_input(sorter);
	if (sorter->nspilled > 0)
	{
		int fan_in = (int) Max(sorter->buffer_size / MIN_READ_SIZE, 2);

		free_spares(sorter);
		while (sorter->nspilled > fan_in)
			reduce_spilled_runs(sorter, fan_in);
		read_size = Min(sorter->buffer_size / sorter->nspilled, MAX_READ_SIZE);
	}
	merge_start(sorter->merge, sorter->runs, sorter->nruns, &sorter->spill, read_size);
	return sorter->merge;
}

void
sorter_reset(Sorter *sorter)
{
	finish_input(sorter);
	merge_stop(sorter->merge);
	for (int i = 0; i < sorter->nruns; i++)
	{
		if (sorter->runs[i].data != NULL)
			release_buffer(sorter, sorter->runs[i].data);
	}
	sorter->nruns = 0;
	sorter->nspilled = 0;
	spill_discard(&sorter->spill);
}
