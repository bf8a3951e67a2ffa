/*
 * module.c
 *	  Library start-up: the extension's settings.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "export/settings.h"
#include "store/settings.h"
#include "store/stage.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	store_define_settings();
	export_define_settings();
	stage_register_callbacks();
	MarkGUCPrefixReserved("hfile_export");
}
