/*
 * executors.h
 *	  Executors for tests, from the laziest that the contract allows to threads.
 */
#ifndef TEST_EXECUTORS_H
#define TEST_EXECUTORS_H

#include "format/task.h"

typedef struct TestExecutor
{
	HFileExecutor base;
	bool threaded;
	int waits;		/* calls of wait */
	int interrupts; /* so many more polls by worker 0 are answered with true */
} TestExecutor;

/* Runs a task only when it is waited for, as any of so many workers. */
extern TestExecutor lazy_executor(int nworkers);

/* Runs tasks on one helper thread that lives as long as the program, and while waiting. */
extern TestExecutor threaded_executor(void);

#endif /* TEST_EXECUTORS_H */
