/*
 * ledger.c
 *	  Which runs a series has, and what hfile-load has recorded in _loaded.
 */
#include "postgres.h"

#include "store/document.h"
#include "store/fs.h"
#include "store/ledger.h"

List *
ledger_read(const Directory *directory, const char *name, char **problem)
{
	char *path = name_join(name, LEDGER_FILE);
	List *tables = NIL;
	Document document;
	List *objects;
	ListCell *cell;

	*problem = NULL;
	if (!fs_exists(directory->root, path))
		return NIL;
	document_read(&document, directory->root, path);
	objects = document_objects(&document, document.root, "tables");
	foreach(cell, objects)
	{
		LoadedTable *table = palloc0(sizeof(LoadedTable));

		if (document_has(lfirst(cell), "loaded_id"))
			document_id(&document, lfirst(cell), "loaded_id", table->id);
		table->run = document_int(&document, lfirst(cell), "loaded_run");
		tables = lappend(tables, table);
	}
	*problem = document.problem;
	return document.problem == NULL ? tables : NIL;
}

List *
ledger_runs(const Directory *directory, const char *series)
{
	DIR *listing = fs_list_open(directory->root, series);
	List *runs = NIL;
	const char *name;

	if (listing == NULL)
	{
		if (errno != ENOENT)
			directory_report(directory, ERROR, "open folder", series);
		return NIL;
	}
	while ((name = fs_list_next(listing)) != NULL)
		if (name_run_number(name) > 0)
			runs = lappend_int(runs, name_run_number(name));
	if (errno != 0)
		directory_report(directory, ERROR, "read folder", series);
	fs_list_close(listing);
	list_sort(runs, list_int_cmp);
	return runs;
}

List *
ledger_spent_runs(const Directory *directory, const char *series)
{
	char *problem;
	List *tables = ledger_read(directory, series, &problem);
	List *runs = tables != NIL ? ledger_runs(directory, series) : NIL;
	List *spent = NIL;
	int loaded = PG_INT32_MAX;
	ListCell *cell;

	foreach(cell, tables)
		loaded = Min(loaded, ((LoadedTable *) lfirst(cell))->run);
	foreach(cell, runs)
		if (lfirst_int(cell) <= loaded)
			spent = lappend(spent, name_join(series, name_of_run(lfirst_int(cell))));
	return spent;
}
