/*
 * ledger.h
 *	  Which runs a series has, and what hfile-load has recorded in _loaded.
 */
#ifndef STORE_LEDGER_H
#define STORE_LEDGER_H

#include "nodes/pg_list.h"

#include "store/directory.h"
#include "store/name.h"

/* How far one HBase table has come. */
typedef struct LoadedTable
{
	char id[ID_SIZE]; /* empty if nothing was loaded whole */
	int run;
} LoadedTable;

/* The tables in a ledger: none if it is missing, or if it is damaged and *problem is set. */
extern List *ledger_read(const Directory *directory, const char *name, char **problem);

/* The numbers of the runs in a series' folder, ascending. */
extern List *ledger_runs(const Directory *directory, const char *series);

/* The names of the runs that every table has loaded, oldest first.  None if there is no table. */
extern List *ledger_spent_runs(const Directory *directory, const char *series);

#endif /* STORE_LEDGER_H */
