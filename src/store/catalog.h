/*
 * catalog.h
 *	  Lists the exports and series that the current user may see.
 */
#ifndef STORE_CATALOG_H
#define STORE_CATALOG_H

#include "store/manifest.h"

typedef struct CatalogItem
{
	const char *name;
	const char *kind;		  /* export, series or run */
	const char *state;		  /* published, staged, removing, in_doubt, blocked or damaged */
	const char *path;		  /* absolute: where it lies now */
	const char *owner;		  /* NULL if unknown */
	const Manifest *manifest; /* a series' is that of its newest run; NULL if damaged */
	const char *problem;
	bool loaded; /* the ledger has a table, and every table has loaded it */
} CatalogItem;

/* The item lasts only for the call. */
typedef void (*CatalogVisitor)(const CatalogItem *item, void *arg);

/* Runs recovery, then visits by name.  Given a series, it visits the runs of that instead. */
extern void catalog_visit(const char *series, CatalogVisitor visitor, void *arg);

#endif /* STORE_CATALOG_H */
