/*
 * scan.c
 *	  hfile_scan() and hfile_get().
 *
 * Both return one cell a call.  A join calls them again for every outer row, so
 * each call site keeps its cursor open for as long as the name means the same.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "utils/lsyscache.h"

#include "api/argument.h"
#include "api/cell_row.h"
#include "api/utf8.h"
#include "compat.h"
#include "export/pool.h"
#include "export/settings.h"
#include "store/cursor.h"

PG_FUNCTION_INFO_V1(hfile_sql_scan);
PG_FUNCTION_INFO_V1(hfile_sql_get);

typedef struct CallSite
{
	CellRow *row;
	bool text_keys;
	bool running; /* between the first call for a set and its end */

	/* What is open lives in the pool's memory.  Whichever of the two goes first tells the other. */
	Pool *pool;
	char *name;
	Lookup *lookup;
	Cursor *cursor;
	MemoryContextCallback on_pool_end;
	MemoryContextCallback on_query_end;
} CallSite;

static void
forget_pool(void *arg)
{
	CallSite *site = arg;

	site->pool = NULL;
	site->cursor = NULL;
}

static void
close_site(void *arg)
{
	CallSite *site = arg;

	if (site->pool != NULL)
		pool_destroy(site->pool);
}

static CallSite *
create_site(FunctionCallInfo fcinfo)
{
	FmgrInfo *function = fcinfo->flinfo;
	MemoryContext caller = MemoryContextSwitchTo(function->fn_mcxt);
	CallSite *site = palloc0(sizeof(CallSite));
	Oid *types;
	int ntypes;

	if (fcinfo->resultinfo == NULL || !IsA(fcinfo->resultinfo, ReturnSetInfo))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("set-valued function called in context that cannot accept a set")));
	site->row = cell_row_create(get_func_signature(function->fn_oid, &types, &ntypes));
	site->text_keys = types[1] == TEXTOID;
	site->on_query_end = (MemoryContextCallback){.func = close_site, .arg = site};
	MemoryContextRegisterResetCallback(function->fn_mcxt, &site->on_query_end);
	MemoryContextSwitchTo(caller);
	return site;
}

static void
open_site(CallSite *site, const char *name)
{
	MemoryContext caller;

	if (site->cursor != NULL && strcmp(site->name, name) == 0 && lookup_is_current(site->lookup))
		return;
	close_site(site);
	site->pool = pool_create(export_threads);

	/* An SQL cursor outlives a rollback to a savepoint that it was fetched from in. */
	pool_keep(site->pool);
	site->on_pool_end = (MemoryContextCallback){.func = forget_pool, .arg = site};
	MemoryContextRegisterResetCallback(pool_context(site->pool), &site->on_pool_end);

	caller = MemoryContextSwitchTo(pool_context(site->pool));
	site->name = pstrdup(name);
	site->lookup = lookup_name(name, false);
	site->cursor = cursor_create(site->lookup, site->lookup->files, pool_executor(site->pool));
	MemoryContextSwitchTo(caller);
}

/* The executor calls this when it abandons a set, as under LIMIT or before a rescan. */
static void
abandon_set(Datum arg)
{
	((CallSite *) DatumGetPointer(arg))->running = false;
}

static CallSite *
begin_set(FunctionCallInfo fcinfo)
{
	CallSite *site;

	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = create_site(fcinfo);
	site = fcinfo->flinfo->fn_extra;
	open_site(site, string_argument(fcinfo, 0, "name"));
	RegisterExprContextCallback(((ReturnSetInfo *) fcinfo->resultinfo)->econtext, abandon_set,
								PointerGetDatum(site));
	site->running = true;
	return site;
}

static inline Datum
next_cell(FunctionCallInfo fcinfo, CallSite *site)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	const HFileEntry *entry = cursor_next(site->cursor);

	if (likely(entry != NULL))
	{
		result->isDone = ExprMultipleResult;
		return cell_row_datum(site->row, entry);
	}
	UnregisterExprContextCallback(result->econtext, abandon_set, PointerGetDatum(site));
	site->running = false;
	result->isDone = ExprEndResult;
	PG_RETURN_NULL();
}

/* NULL gives an empty key, which is no limit to a scan and no row to a get. */
static HFileBytes
key_argument(FunctionCallInfo fcinfo, const CallSite *site, int number)
{
	const bytea *key;

	if (PG_ARGISNULL(number))
		return hfile_bytes("", 0);
	key = PG_GETARG_BYTEA_PP(number);
	if (site->text_keys)
		return utf8_text(key);
	return hfile_bytes(VARDATA_ANY(key), VARSIZE_ANY_EXHDR(key));
}

Datum
hfile_sql_scan(PG_FUNCTION_ARGS)
{
	CallSite *site = fcinfo->flinfo->fn_extra;

	if (unlikely(site == NULL || !site->running))
	{
		site = begin_set(fcinfo);
		cursor_scan(site->cursor, key_argument(fcinfo, site, 1), key_argument(fcinfo, site, 2));
	}
	return next_cell(fcinfo, site);
}

Datum
hfile_sql_get(PG_FUNCTION_ARGS)
{
	CallSite *site = fcinfo->flinfo->fn_extra;

	if (site == NULL || !site->running)
	{
		site = begin_set(fcinfo);
		cursor_get(site->cursor, key_argument(fcinfo, site, 1));
	}
	return next_cell(fcinfo, site);
}
