/*
 * schema.h
 *	  The families and fixed columns of an export, which records name by number.
 */
#ifndef EXPORT_SCHEMA_H
#define EXPORT_SCHEMA_H

#include "export/options.h"
#include "export/value_encoder.h"
#include "format/wire.h"

/* Each open file takes memory and a descriptor, and a number must fit a byte. */
#define MAX_FAMILIES 256
#define FAMILY_SLOTS (2 * MAX_FAMILIES)

typedef struct Family
{
	HFileBytes name; /* in UTF-8, and terminated */
	HFileSettings settings;

	/* What the query has in it.  The options may name other families. */
	bool has_columns;
	bool has_object;		  /* "family:*" */
	bool has_empty_qualifier; /* "family:", beside other columns */
} Family;

typedef struct Column
{
	int family;
	HFileBytes qualifier;
} Column;

/* A column of the query.  Attributes count from 0, which is the row key. */
typedef struct CellColumn
{
	int attribute;
	Column column;
	ValueEncoder *encoder; /* NULL for a jsonb object of cells */
} CellColumn;

typedef struct Schema
{
	MemoryContext context;
	HFileSettings settings; /* of a family that the options do not name */

	/* What the input may give for a cell, beside its value. */
	bool has_ttl;
	bool has_timestamps;
	bool has_kinds;

	int nfamilies;
	Family families[MAX_FAMILIES];
	uint16 slots[FAMILY_SLOTS]; /* a hash table of family numbers plus one */
	int ncolumns;
	const CellColumn *columns; /* each family's together, in HBase's order */
} Schema;

/* It starts with the families that the options name. */
extern Schema *schema_create(const ExportOptions *options);

/* Raises an error unless both HBase and our layout on disk allow the name. */
extern void check_family_name(HFileBytes name);

/* A family's number, or -1. */
extern int schema_find_family(const Schema *schema, HFileBytes name);

/* A family's number.  A new name is checked and added. */
extern int schema_family(Schema *schema, HFileBytes name);

/* Fills order with the numbers of all families, by name. */
extern void schema_sort_families(const Schema *schema, int *order);

/* "row/family:qualifier", escaped and shortened for a message. */
extern char *schema_describe_cell(const Schema *schema, HFileBytes key, Column column);

#endif /* EXPORT_SCHEMA_H */
