/*
 * pool.c
 *	  Helper threads that share one queue of tasks with the backend.
 *
 * The backend runs queued tasks whenever it would otherwise wait.  That keeps
 * every core busy whichever side is slower, and makes a pool with no threads
 * the same code as any other.
 */
#include "postgres.h"

#include <pthread.h>
#include <time.h>

#include "access/xact.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "storage/ipc.h"
#include "utils/memutils.h"

#include "export/pool.h"
#include "store/thread.h"

/* Waking a thread costs a tenth of compressing a block, so wait for a few. */
#define WAKE_AT_TASKS 4

/* A signal does not end a wait on a condition, so look for interrupts this often. */
#define WAIT_NANOSECONDS (20L * 1000 * 1000)
#define NANOSECONDS_PER_SECOND (1000L * 1000 * 1000)

typedef struct Helper
{
	Pool *pool;
	pthread_t thread;
} Helper;

struct Pool
{
	HFileExecutor executor; /* must be first */

	/* The backend's alone. */
	MemoryContext context;
	SubTransactionId owner;
	dlist_node link;
	int max_helpers;
	int nhelpers;
	Helper helpers[POOL_MAX_THREADS];

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t has_work;
	pthread_cond_t has_result;
	HFileTask *head;
	HFileTask *tail;
	int queued;
	int idle;
	atomic_bool stopping;
};

static dlist_head pools = DLIST_STATIC_INIT(pools);

/* Runs the oldest task.  The mutex is held before and after, but not if the task throws. */
static void
run_next(Pool *pool, int worker)
{
	HFileTask *task = pool->head;

	pool->head = task->next;
	pool->queued--;
	pthread_mutex_unlock(&pool->mutex);
	task->run(task, worker);
	pthread_mutex_lock(&pool->mutex);
	atomic_store(&task->done, true);
}

static void *
helper_main(void *arg)
{
	Helper *helper = arg;
	Pool *pool = helper->pool;

	pthread_mutex_lock(&pool->mutex);
	while (!pool->stopping)
	{
		if (pool->queued > 0)
		{
			run_next(pool, 1 + (int) (helper - pool->helpers));
			pthread_cond_signal(&pool->has_result);
		}
		else
		{
			pool->idle++;
			pthread_cond_wait(&pool->has_work, &pool->mutex);
			pool->idle--;
		}
	}
	pthread_mutex_unlock(&pool->mutex);
	return NULL;
}

/* If the system has no thread to give, we do without. */
static void
add_helper(Pool *pool)
{
	Helper *helper = &pool->helpers[pool->nhelpers];

	helper->pool = pool;
	if (thread_start(&helper->thread, helper_main, helper))
		pool->nhelpers++;
	else
		pool->max_helpers = pool->nhelpers;
}

/* The mutex is held. */
static void
wake_helper(Pool *pool)
{
	if (pool->idle > 0)
		pthread_cond_signal(&pool->has_work);
	else if (pool->nhelpers < pool->max_helpers)
		add_helper(pool);
}

static void
enqueue(Pool *pool, HFileTask *task, int wake_at)
{
	atomic_store(&task->done, false);
	task->next = NULL;

	pthread_mutex_lock(&pool->mutex);
	if (pool->queued == 0)
		pool->head = task;
	else
		pool->tail->next = task;
	pool->tail = task;
	if (++pool->queued >= wake_at)
		wake_helper(pool);
	pthread_mutex_unlock(&pool->mutex);
}

static void
submit_task(HFileExecutor *executor, HFileTask *task)
{
	enqueue((Pool *) executor, task, WAKE_AT_TASKS);
}

void
pool_start(Pool *pool, HFileTask *task)
{
	enqueue(pool, task, 1);
}

/* The mutex is held. */
static void
await_any_result(Pool *pool)
{
	struct timespec until;

	clock_gettime(CLOCK_MONOTONIC, &until);
	until.tv_nsec += WAIT_NANOSECONDS;
	until.tv_sec += until.tv_nsec / NANOSECONDS_PER_SECOND;
	until.tv_nsec %= NANOSECONDS_PER_SECOND;
	pthread_cond_timedwait(&pool->has_result, &pool->mutex, &until);
}

static void
await_task(HFileExecutor *executor, HFileTask *task)
{
	Pool *pool = (Pool *) executor;

	while (!atomic_load(&task->done))
	{
		CHECK_FOR_INTERRUPTS();
		pthread_mutex_lock(&pool->mutex);
		if (pool->queued > 1)
			wake_helper(pool);
		if (pool->queued > 0)
			run_next(pool, 0);
		else if (!atomic_load(&task->done))
			await_any_result(pool);
		pthread_mutex_unlock(&pool->mutex);
	}
}

static bool
is_interrupted(HFileExecutor *executor, int worker)
{
	if (worker == 0)
		CHECK_FOR_INTERRUPTS();
	return ((Pool *) executor)->stopping;
}

void
pool_destroy(Pool *pool)
{
	pthread_mutex_lock(&pool->mutex);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->has_work);
	pthread_mutex_unlock(&pool->mutex);
	for (int i = 0; i < pool->nhelpers; i++)
		pthread_join(pool->helpers[i].thread, NULL);

	pthread_cond_destroy(&pool->has_result);
	pthread_cond_destroy(&pool->has_work);
	pthread_mutex_destroy(&pool->mutex);
	dlist_delete(&pool->link);
	MemoryContextDelete(pool->context);
}

/* Subtransaction ids grow, so those from a given one on are it and its children. */
static void
destroy_pools_since(SubTransactionId first)
{
	dlist_mutable_iter iter;

	dlist_foreach_modify(iter, &pools)
	{
		Pool *pool = dlist_container(Pool, link, iter.cur);

		if (pool->owner >= first)
			pool_destroy(pool);
	}
}

static void
on_transaction(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_ABORT || event == XACT_EVENT_PARALLEL_ABORT ||
		event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE)
		destroy_pools_since(InvalidSubTransactionId);
}

static void
on_subtransaction(SubXactEvent event, SubTransactionId id, SubTransactionId parent, void *arg)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		destroy_pools_since(id);
}

static void
on_process_exit(int code, Datum arg)
{
	destroy_pools_since(InvalidSubTransactionId);
}

static void
register_callbacks(void)
{
	static bool registered = false;

	if (registered)
		return;
	RegisterXactCallback(on_transaction, NULL);
	RegisterSubXactCallback(on_subtransaction, NULL);
	before_shmem_exit(on_process_exit, 0);
	registered = true;
}

Pool *
pool_create(int nthreads)
{
	MemoryContext context;
	Pool *pool;
	pthread_condattr_t monotonic;

	Assert(nthreads <= POOL_MAX_THREADS);
	register_callbacks();

	/* The context leaves its parent only once nothing more can fail. */
	context = AllocSetContextCreate(CurrentMemoryContext, "hfile_export", ALLOCSET_DEFAULT_SIZES);
	pool = MemoryContextAllocZero(context, sizeof(Pool));
	MemoryContextSetParent(context, TopMemoryContext);

	pool->executor = (HFileExecutor){.nworkers = 1 + nthreads,
									 .submit = submit_task,
									 .wait = await_task,
									 .interrupted = is_interrupted};
	pool->context = context;
	pool->owner = GetCurrentSubTransactionId();
	pool->max_helpers = nthreads;
	pthread_mutex_init(&pool->mutex, NULL);
	pthread_cond_init(&pool->has_work, NULL);
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&pool->has_result, &monotonic);
	pthread_condattr_destroy(&monotonic);
	dlist_push_head(&pools, &pool->link);
	return pool;
}

void
pool_keep(Pool *pool)
{
	pool->owner = TopSubTransactionId;
}

MemoryContext
pool_context(Pool *pool)
{
	return pool->context;
}

HFileExecutor *
pool_executor(Pool *pool)
{
	return &pool->executor;
}
