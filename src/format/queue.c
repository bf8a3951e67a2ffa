/*
 * queue.c
 *	  Compresses blocks through an executor, and writes them in their order.
 *
 * The jobs form a ring that only the calling thread looks at.  A job's task
 * turns its payload into its stored form, and nothing else: the header holds
 * an offset, which is known only once all earlier blocks have been written.
 */
#include "format/queue.h"

#include <stdlib.h>

#include "format/codec.h"
#include "format/encoding.h"

/* Enough that a helper finds work while the calling thread compresses or writes. */
#define JOBS_PER_HELPER 12
#define MAX_JOBS 32

/*
 * A codec learns from one data block in so many, and never from a small file.  By
 * then no queued block uses the model before last.
 */
#define TRAINING_INTERVAL 128
#define FIRST_TRAINED_BLOCK 8
_Static_assert(TRAINING_INTERVAL > MAX_JOBS, "a model could be replaced while in use");

/* The calling thread waits while more than this is queued. */
#define MAX_QUEUED_BYTES ((size_t) 8 << 20)

/* A buffer that a large cell stretched beyond this is not kept. */
#define MAX_KEPT_CAPACITY ((size_t) 320 << 10)

/* How often a job starts over after an interrupt that did not end the work. */
#define MAX_ATTEMPTS 100

typedef struct Job
{
	HFileTask task; /* first, so that a task is its job */
	HFileOutput *output;
	HFileBlockType type;
	HFileBytes input;
	const void *model;
	HFileBuffer block; /* room for the header, then the stored payload */
	HFileCodecStatus status;

	/* For a job in the ring. */
	HFileBuffer payload;
	HFileBuffer key;
	HFileWritten written;
	void *arg;
} Job;

struct HFileBlockQueue
{
	HFileExecutor *executor;
	int nworkers;
	HFileCodecContexts *contexts; /* one for each worker */
	Job direct;					  /* for hfile_output_write */
	size_t queued_bytes;
	int open_files;
	int oldest;
	int nqueued;
	int njobs;
	Job ring[];
};

static void
compress_job(HFileTask *task, int worker)
{
	Job *job = (Job *) task;
	HFileBlockQueue *queue = job->output->queue;

	job->status = HFILE_CODEC_NO_MEMORY;
	if (!hfile_buffer_grow(&job->block, HFILE_BLOCK_HEADER_SIZE))
		return;
	job->block.len = HFILE_BLOCK_HEADER_SIZE;
	job->status = hfile_compress(&queue->contexts[worker], &job->output->settings, job->model,
								 queue->executor, worker, job->input, &job->block);
}

HFileBlockQueue *
hfile_queue_create(HFileExecutor *executor, HFileError *error)
{
	size_t nworkers = (size_t) executor->nworkers;
	size_t njobs = hfile_min(1 + (nworkers - 1) * JOBS_PER_HELPER, MAX_JOBS);
	HFileBlockQueue *queue = calloc(1, sizeof(HFileBlockQueue) + njobs * sizeof(Job));
	HFileCodecContexts *contexts = calloc(nworkers, sizeof(HFileCodecContexts));

	if (queue == NULL || contexts == NULL)
	{
		free(queue);
		free(contexts);
		(void) hfile_no_memory(error);
		return NULL;
	}
	queue->executor = executor;
	queue->nworkers = executor->nworkers;
	queue->contexts = contexts;
	queue->njobs = (int) njobs;
	return queue;
}

void
hfile_queue_free(HFileBlockQueue *queue)
{
	if (queue == NULL)
		return;
	for (int i = 0; i < queue->njobs; i++)
	{
		hfile_buffer_free(&queue->ring[i].block);
		hfile_buffer_free(&queue->ring[i].payload);
		hfile_buffer_free(&queue->ring[i].key);
	}
	for (int i = 0; i < queue->nworkers; i++)
		hfile_codec_contexts_free(&queue->contexts[i]);
	hfile_buffer_free(&queue->direct.block);
	free(queue->contexts);
	free(queue);
}

HFileExecutor *
hfile_queue_executor(const HFileBlockQueue *queue)
{
	return queue->executor;
}

int
hfile_queue_open_files(const HFileBlockQueue *queue)
{
	return queue->open_files;
}

void
hfile_output_init(HFileOutput *output, HFileBlockQueue *queue, HFileSink sink,
				  const HFileSettings *settings)
{
	*output = (HFileOutput){.queue = queue, .sink = sink, .settings = *settings};
	for (int type = 0; type < HFILE_BLOCK_TYPES; type++)
		output->last_offsets[type] = -1;
	queue->open_files++;
}

void
hfile_output_close(HFileOutput *output, HFileBytes trailer)
{
	output->sink.write(output->sink.arg, trailer);
	output->size += (int64_t) trailer.len;
	output->queue->open_files--;
}

void
hfile_output_free(HFileOutput *output)
{
	free(output->models[0]);
	free(output->models[1]);
}

/* Gives a data block its model.  Which blocks train depends on the file alone. */
static bool
choose_model(Job *job, HFileError *error)
{
	HFileOutput *output = job->output;
	const HFileCodec *codec = hfile_codec((int) output->settings.compression);
	int64_t number = output->data_blocks++;

	if (codec->train != NULL && number % TRAINING_INTERVAL == FIRST_TRAINED_BLOCK)
	{
		void **model = &output->models[number / TRAINING_INTERVAL % 2];

		if (*model == NULL && (*model = malloc(codec->model_size)) == NULL)
			return hfile_no_memory(error);
		output->model =
			codec->train(job->input, output->settings.compression_level, *model) ? *model : NULL;
	}
	job->model = output->model;
	return true;
}

int64_t
hfile_output_bound(size_t payload_size)
{
	return (int64_t) hfile_block_size(hfile_compressed_bound(payload_size));
}

static int64_t
job_bound(const Job *job)
{
	return hfile_output_bound(job->payload.len) + hfile_output_bound(job->key.len);
}

static void
recycle(HFileBuffer *buffer)
{
	if (buffer->capacity > MAX_KEPT_CAPACITY)
		hfile_buffer_free(buffer);
	buffer->len = 0;
}

static bool
prepare_job(Job *job, HFileOutput *output, HFileBlockType type, const HFileBuffer *payload,
			HFileError *error)
{
	if (payload->failed)
		return hfile_no_memory(error);
	if (payload->len > HFILE_MAX_PAYLOAD_SIZE)
		return hfile_fail(error, HFILE_ERROR_LIMIT, -1,
						  "A block would take %zu bytes, and the limit is %zu.", payload->len,
						  HFILE_MAX_PAYLOAD_SIZE);
	job->task.run = compress_job;
	job->output = output;
	job->type = type;
	job->input = hfile_buffer_bytes(payload);
	job->model = NULL;
	return true;
}

static void
run_here(Job *job)
{
	compress_job(&job->task, 0);
	atomic_store_explicit(&job->task.done, true, memory_order_relaxed);
}

/* A job that gave up goes back to the executor, whose wait acts on the interrupt. */
static bool
await_job(Job *job, HFileError *error)
{
	HFileExecutor *executor = job->output->queue->executor;

	hfile_task_await(executor, &job->task);
	for (int i = 1; i < MAX_ATTEMPTS && job->status == HFILE_CODEC_INTERRUPTED; i++)
	{
		executor->submit(executor, &job->task);
		executor->wait(executor, &job->task);
	}
	if (job->status == HFILE_CODEC_NO_MEMORY)
		return hfile_no_memory(error);
	if (job->status != HFILE_CODEC_OK)
		return hfile_fail(error, HFILE_ERROR_INTERNAL, -1, "Compressing a block with %s %s.",
						  hfile_compression_name((int) job->output->settings.compression),
						  job->status == HFILE_CODEC_INTERRUPTED ? "was interrupted" : "failed");
	return true;
}

static bool
write_job(Job *job, HFileExtent *extent, HFileError *error)
{
	HFileOutput *output = job->output;

	if (!await_job(job, error))
		return false;
	if (!hfile_block_seal(&job->block, job->type, job->input.len, output->last_offsets[job->type]))
		return hfile_no_memory(error);
	output->sink.write(output->sink.arg, hfile_buffer_bytes(&job->block));

	*extent = (HFileExtent){output->size, (uint32_t) job->block.len};
	output->size += extent->size;
	output->last_offsets[job->type] = extent->offset;
	output->payload_sizes[job->type] += (int64_t) job->input.len;
	output->counts[job->type]++;
	recycle(&job->block);
	return true;
}

bool
hfile_output_write(HFileOutput *output, HFileBlockType type, const HFileBuffer *payload,
				   HFileExtent *extent, HFileError *error)
{
	Job *job = &output->queue->direct;

	if (!prepare_job(job, output, type, payload, error))
		return false;
	run_here(job);
	return write_job(job, extent, error);
}

bool
hfile_queue_retire(HFileBlockQueue *queue, HFileError *error)
{
	Job *job = &queue->ring[queue->oldest];
	HFileExtent extent;

	if (!write_job(job, &extent, error) ||
		!job->written(job->arg, extent, hfile_buffer_bytes(&job->key), error))
		return false;
	job->output->queued_bound -= job_bound(job);
	queue->queued_bytes -= job->payload.len;
	recycle(&job->payload);
	recycle(&job->key);

	/* Starting over when the ring is empty keeps few buffers in use, and those in the cache. */
	queue->oldest = --queue->nqueued == 0 ? 0 : (queue->oldest + 1) % queue->njobs;
	return true;
}

static bool
should_retire(HFileBlockQueue *queue)
{
	return queue->nqueued == queue->njobs || queue->queued_bytes > MAX_QUEUED_BYTES ||
		   (queue->nqueued > 0 && hfile_task_is_done(&queue->ring[queue->oldest].task));
}

bool
hfile_output_queue(HFileOutput *output, HFileBlockType type, HFileBuffer *payload, HFileBuffer *key,
				   HFileWritten written, void *arg, HFileError *error)
{
	HFileBlockQueue *queue = output->queue;
	Job *job = &queue->ring[(queue->oldest + queue->nqueued) % queue->njobs];
	bool is_data = type == hfile_data_block_type(output->settings.encoding);

	if (!prepare_job(job, output, type, payload, error) || (is_data && !choose_model(job, error)))
		return false;
	hfile_buffer_swap(&job->payload, payload);
	hfile_buffer_swap(&job->key, key);
	job->written = written;
	job->arg = arg;
	output->queued_bound += job_bound(job);
	queue->queued_bytes += job->payload.len;
	queue->nqueued++;

	/* Handing over a block that needs no compression would cost more than it saves. */
	if (output->settings.compression == HFILE_COMPRESSION_NONE)
		run_here(job);
	else
	{
		queue->executor->submit(queue->executor, &job->task);
		if (is_data && queue->nworkers > 1)
			hfile_buffer_claim(payload, job->payload.len);
	}

	while (should_retire(queue))
		if (!hfile_queue_retire(queue, error))
			return false;
	return true;
}

bool
hfile_output_drain(HFileOutput *output, HFileError *error)
{
	while (output->queued_bound > 0)
		if (!hfile_queue_retire(output->queue, error))
			return false;
	return true;
}
