/*
 * executors.c
 *	  Executors for tests.
 */
#include "executors.h"

#include <pthread.h>

#include "tap.h"

/* The tasks queued for the helper thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static HFileTask *first;
static HFileTask **last = &first;

/* Runs the first task, or waits for a change if there is none.  The lock is held. */
static void
work_or_wait(int worker)
{
	HFileTask *task = first;

	if (task == NULL)
	{
		pthread_cond_wait(&changed, &lock);
		return;
	}
	first = task->next;
	if (first == NULL)
		last = &first;
	pthread_mutex_unlock(&lock);
	task->run(task, worker);
	pthread_mutex_lock(&lock);
	task->done = true;
	pthread_cond_broadcast(&changed);
}

static void *
help(void *arg)
{
	pthread_mutex_lock(&lock);
	for (;;)
		work_or_wait(1);
	return NULL;
}

static void
submit(HFileExecutor *executor, HFileTask *task)
{
	task->done = false;
	if (!((TestExecutor *) executor)->threaded)
		return;
	pthread_mutex_lock(&lock);
	task->next = NULL;
	*last = task;
	last = &task->next;
	pthread_cond_broadcast(&changed);
	pthread_mutex_unlock(&lock);
}

static void
wait_for(HFileExecutor *executor, HFileTask *task)
{
	TestExecutor *test = (TestExecutor *) executor;

	test->waits++;
	if (test->threaded)
	{
		pthread_mutex_lock(&lock);
		while (!task->done)
			work_or_wait(0);
		pthread_mutex_unlock(&lock);
	}
	else if (!task->done)
	{
		task->run(task, test->waits % executor->nworkers);
		task->done = true;
	}
}

static bool
interrupted(HFileExecutor *executor, int worker)
{
	TestExecutor *test = (TestExecutor *) executor;

	if (worker != 0 || test->interrupts == 0)
		return false;
	test->interrupts--;
	return true;
}

TestExecutor
lazy_executor(int nworkers)
{
	return (TestExecutor){.base = {nworkers, submit, wait_for, interrupted}};
}

TestExecutor
threaded_executor(void)
{
	static bool started;
	TestExecutor executor = lazy_executor(2);
	pthread_t thread;

	if (!started && (pthread_create(&thread, NULL, help, NULL) != 0 || pthread_detach(thread) != 0))
		bail_out("could not start a thread");
	started = true;
	executor.threaded = true;
	return executor;
}
