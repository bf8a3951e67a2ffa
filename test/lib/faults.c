/*
 * faults.c
 *	  Preloaded into a test server, to kill a backend or fill its disk at any step.
 *
 * It stands between the server and the calls that change files, so the library
 * under test is the one that users get, and a step added to it is tested without
 * being listed anywhere.  Nothing happens until a backend calls fault_arm().
 */
#include "postgres.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "fmgr.h"

PG_MODULE_MAGIC;
PG_FUNCTION_INFO_V1(fault_arm);
PG_FUNCTION_INFO_V1(heap_in_use);

/* The function that ours hides. */
#define REAL(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

#define FAULT_NONE '-'
#define FAULT_KILL 'k'	 /* SIGKILL before the nth change to any file, the WAL included */
#define FAULT_TIMER 't'	 /* SIGKILL after n microseconds */
#define FAULT_FULL 'f'	 /* ENOSPC from the nth call on that needs space for exports */
#define FAULT_THREAD 'e' /* EIO from the nth sync by another thread than the backend's */
#define FAULT_STOP 's'	 /* SIGSTOP after the nth opening of a _series.json */
#define FAULT_LOG 'l'	 /* print each change */

static char fault = FAULT_NONE;
static int countdown;

static void
start_timer(int microseconds)
{
	struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
	struct itimerspec when = {.it_value = {microseconds / 1000000, microseconds % 1000000 * 1000L}};
	timer_t timer;

	if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
		timer_settime(timer, 0, &when, NULL) != 0)
		abort();
}

/* fault_arm("char", n integer) returns whether the fault before this one was reached. */
Datum
fault_arm(PG_FUNCTION_ARGS)
{
	bool reached = countdown <= 0;

	fault = PG_GETARG_CHAR(0);
	countdown = PG_GETARG_INT32(1);
	if (fault == FAULT_TIMER)
		start_timer(countdown);
	PG_RETURN_BOOL(reached);
}

/* Bytes taken with malloc() and not freed, which the process's size shows only roughly. */
Datum
heap_in_use(PG_FUNCTION_ARGS)
{
	struct mallinfo2 heap = mallinfo2();

	PG_RETURN_INT32((int32) (heap.uordblks + heap.hblkhd));
}

/* port.h points these at the server, which is not there when a shell preloads us. */
#undef snprintf
#undef fprintf

/* Returns false if the call is to fail. */
static bool
allow(const char *call, int fd, const char *name, bool needs_space)
{
	char link[32];
	char path[MAXPGPATH] = "";

	if (fault == FAULT_NONE)
		return true;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, path, sizeof(path) - 1) < 0)
		return true;
	if (fault == FAULT_LOG)
		fprintf(stderr, "FAULT %s %s%s%s\n", call, path, name[0] != '\0' ? "/" : "", name);
	if (fault == FAULT_KILL && --countdown == 0)
		raise(SIGKILL);
	if (fault == FAULT_FULL && needs_space && strstr(path, "/exports") != NULL && --countdown <= 0)
	{
		errno = ENOSPC;
		return false;
	}
	return true;
}

static bool
exists(int dir, const char *name)
{
	return faccessat(dir, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */

int
openat(int dir, const char *name, int flags, ...)
{
	mode_t mode = 0;
	int fd;

	if (flags & O_CREAT)
	{
		va_list arguments;

		va_start(arguments, flags);
		/* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start() */
		mode = va_arg(arguments, mode_t);
		va_end(arguments);
		if (!exists(dir, name) && !allow("create", dir, name, true))
			return -1;
	}
	fd = REAL(openat)(dir, name, flags, mode);
	if (fault == FAULT_STOP && strcmp(name, "_series.json") == 0 && --countdown == 0)
		raise(SIGSTOP);
	return fd;
}

int
mkdirat(int dir, const char *name, mode_t mode)
{
	return exists(dir, name) || allow("mkdir", dir, name, true) ? REAL(mkdirat)(dir, name, mode)
																: -1;
}

int
symlinkat(const char *text, int dir, const char *name)
{
	return allow("link", dir, name, true) ? REAL(symlinkat)(text, dir, name) : -1;
}

int
renameat(int from_dir, const char *from, int dir, const char *name)
{
	return allow("rename", dir, name, true) ? REAL(renameat)(from_dir, from, dir, name) : -1;
}

int
unlinkat(int dir, const char *name, int flags)
{
	return allow("unlink", dir, name, false) ? REAL(unlinkat)(dir, name, flags) : -1;
}

ssize_t
pwrite(int fd, const void *data, size_t len, off_t offset)
{
	return allow("write", fd, "", true) ? REAL(pwrite)(fd, data, len, offset) : -1;
}

/* No test cuts the power, so none need wait for the disk. */
int
fsync(int fd)
{
	return allow("sync", fd, "", true) ? 0 : -1;
}

int
fdatasync(int fd)
{
	if (fault == FAULT_THREAD && gettid() != getpid() && --countdown == 0)
	{
		errno = EIO;
		return -1;
	}
	return allow("sync", fd, "", true) ? 0 : -1;
}

int
syncfs(int fd)
{
	return allow("syncfs", fd, "", true) ? 0 : -1;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
