/*
 * settings.c
 *	  The settings that say where exports go, who may read them and how large they may be.
 */
#include "postgres.h"

#include <limits.h>

#include "utils/guc.h"

#include "store/settings.h"

char *store_directory;
int store_file_mode = 0640;
int store_max_files = 10000;
int store_max_size = -1;

static bool
check_file_mode(int *value, void **extra, GucSource source)
{
	if ((*value & ~0064) == 0600 && (*value & 0060) != 0020)
		return true;
	GUC_check_errdetail("The mode must be 0600, 0604, 0640, 0644, 0660 or 0664.");
	GUC_check_errhint("Write it in quotes and with its leading zero, as in '0660'.");
	return false;
}

static const char *
show_file_mode(void)
{
	static char text[12];

	snprintf(text, sizeof(text), "%04o", store_file_mode);
	return text;
}

void
store_define_settings(void)
{
	DefineCustomStringVariable("hfile_export.directory", "Sets the directory that holds exports.",
							   "An absolute path outside the data directory.", &store_directory, "",
							   PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("hfile_export.file_mode", "Sets the permissions of exported files.",
							"Folders get the matching permissions.", &store_file_mode, 0640, 0,
							07777, PGC_SUSET, 0, check_file_mode, NULL, show_file_mode);
	DefineCustomIntVariable("hfile_export.max_files",
							"Limits the number of HFiles that one transaction writes.", NULL,
							&store_max_files, 10000, 1, INT_MAX, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("hfile_export.max_size",
							"Limits the total size of the HFiles that one transaction writes.",
							"-1 means no limit.", &store_max_size, -1, -1, INT_MAX, PGC_SUSET,
							GUC_UNIT_MB, NULL, NULL, NULL);
}
