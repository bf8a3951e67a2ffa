/*
 * columns.h
 *	  What each column of a query means, worked out once from its name and type.
 */
#ifndef API_COLUMNS_H
#define API_COLUMNS_H

#include "access/tupdesc.h"

#include "api/options.h"
#include "export/schema.h"

/* Attribute 0 is the row key, so that also stands for "none". */
typedef struct ColumnPlan
{
	ValueEncoder *key_encoder;
	int timestamp;
	Oid timestamp_type;
	int ttl;
	int delete;
	int ncells;
	CellColumn *cells; /* these become the schema's columns */
	int nobjects;
	CellColumn *objects; /* the "family:*" columns */
} ColumnPlan;

/* Adds the families and columns to the schema, which must have no columns yet. */
extern ColumnPlan *plan_columns(TupleDesc columns, const CallOptions *options, Schema *schema);

#endif /* API_COLUMNS_H */
