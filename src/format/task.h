/*
 * task.h
 *	  Work that another thread may do, and the interface of whatever runs it.
 *
 * Worker 0 is the thread that submits and waits.  A task touches only memory
 * that nothing else uses until the task is done, and does no I/O.
 */
#ifndef HFILE_TASK_H
#define HFILE_TASK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct HFileTask HFileTask;
typedef struct HFileExecutor HFileExecutor;

struct HFileTask
{
	void (*run)(HFileTask *task, int worker);
	atomic_bool done; /* cleared by submit, and set once run has returned */
	HFileTask *next;  /* the executor's */
};

struct HFileExecutor
{
	int nworkers; /* at least 1 */

	/* Queues the task.  It may not start until someone waits. */
	void (*submit)(HFileExecutor *executor, HFileTask *task);

	/* Returns once the task is done, running queued tasks meanwhile. */
	void (*wait)(HFileExecutor *executor, HFileTask *task);

	/* A long task asks this now and then, and gives up on true. */
	bool (*interrupted)(HFileExecutor *executor, int worker);
};

static inline bool
hfile_task_is_done(HFileTask *task)
{
	return atomic_load_explicit(&task->done, memory_order_acquire);
}

static inline void
hfile_task_await(HFileExecutor *executor, HFileTask *task)
{
	if (!hfile_task_is_done(task))
		executor->wait(executor, task);
}

#endif /* HFILE_TASK_H */
