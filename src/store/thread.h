/*
 * thread.h
 *	  Starts a thread inside a backend.
 */
#ifndef STORE_THREAD_H
#define STORE_THREAD_H

#include <pthread.h>
#include <signal.h>

/* PostgreSQL's handlers must run on the backend's thread, so the new one takes no signals. */
static inline bool
thread_start(pthread_t *thread, void *(*run)(void *arg), void *arg)
{
	sigset_t all;
	sigset_t saved;
	bool started;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &saved);
	started = pthread_create(thread, NULL, run, arg) == 0;
	pthread_sigmask(SIG_SETMASK, &saved, NULL);
	return started;
}

#endif /* STORE_THREAD_H */
