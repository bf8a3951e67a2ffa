/*
 * settings.c
 *	  hfile_export.work_mem and hfile_export.threads.
 */
#include "postgres.h"

#include <limits.h>

#include "utils/guc.h"

#include "export/pool.h"
#include "export/settings.h"

#define MIN_WORK_MEM 256
#define DEFAULT_WORK_MEM (64 * 1024)
#define DEFAULT_THREADS 1

int export_work_mem = DEFAULT_WORK_MEM;
int export_threads = DEFAULT_THREADS;

void
export_define_settings(void)
{
	DefineCustomIntVariable("hfile_export.work_mem", "Sets the memory that an export sorts in.",
							"Beyond it the sort uses temporary files.", &export_work_mem,
							DEFAULT_WORK_MEM, MIN_WORK_MEM, MAX_KILOBYTES, PGC_USERSET, GUC_UNIT_KB,
							NULL, NULL, NULL);
	DefineCustomIntVariable(
		"hfile_export.threads", "Sets the number of helper threads that an export may start.",
		"They sort, compress and build bloom filters. The files are the same with any number.",
		&export_threads, DEFAULT_THREADS, 0, POOL_MAX_THREADS, PGC_SUSET, 0, NULL, NULL, NULL);
}
