/*
 * pool.h
 *	  Helper threads, and the memory that their tasks touch.
 *
 * An error frees a query's memory while helpers may still be running.  So a
 * pool has a memory context of its own, which is deleted only after they have
 * been joined: by pool_destroy(), or when its subtransaction or the process
 * ends.  Helpers touch nothing of PostgreSQL, and no descriptor.
 */
#ifndef EXPORT_POOL_H
#define EXPORT_POOL_H

#include "utils/palloc.h"

#include "format/task.h"

#define POOL_MAX_THREADS 64

typedef struct Pool Pool;

/* Threads start only once there is enough work to share. */
extern Pool *pool_create(int nthreads);
extern void pool_destroy(Pool *pool);

/* Lets the pool outlive its subtransaction, though not the transaction. */
extern void pool_keep(Pool *pool);

extern MemoryContext pool_context(Pool *pool);

/* For short tasks, which wake a helper in groups.  Its waits check for interrupts. */
extern HFileExecutor *pool_executor(Pool *pool);

/* Submits a long task, and wakes a helper for it alone. */
extern void pool_start(Pool *pool, HFileTask *task);

#endif /* EXPORT_POOL_H */
