/*
 * columns.c
 *	  Reads the names of a query's columns.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "api/cell_time.h"
#include "api/choice.h"
#include "api/columns.h"

typedef enum Special
{
	SPECIAL_TIMESTAMP,
	SPECIAL_TTL,
	SPECIAL_DELETE
} Special;

static const char *
special_name(int special)
{
	static const char *const names[] = {[SPECIAL_TIMESTAMP] = ":timestamp",
										[SPECIAL_TTL] = ":ttl",
										[SPECIAL_DELETE] = ":delete",
										NULL};

	return names[special];
}

static void
refuse_repeat(Form_pg_attribute attribute)
{
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("column \"%s\" repeats an earlier one", NameStr(attribute->attname)),
					errhint("Rename one of them with AS.")));
}

static void
require_type(Form_pg_attribute attribute, Oid type)
{
	if (getBaseType(attribute->atttypid) != type)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("column \"%s\" cannot have type %s", NameStr(attribute->attname),
							   format_type_be(attribute->atttypid)),
						errhint("Cast it to %s.", format_type_be(type))));
}

static void
plan_special(ColumnPlan *plan, Form_pg_attribute attribute, int number, OptionScope scope)
{
	const char *name = NameStr(attribute->attname);
	int special = choice_find(special_name, name, strlen(name));
	int *numbers[] = {[SPECIAL_TIMESTAMP] = &plan->timestamp,
					  [SPECIAL_TTL] = &plan->ttl,
					  [SPECIAL_DELETE] = &plan->delete};

	if (special < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
						errmsg("unrecognized special column \"%s\"", name),
						errdetail_choices(special_name),
						errhint("Use AS to give it one of these names, or \"family:qualifier\".")));
	if (scope == SCOPE_SYNC)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
			 errmsg("column \"%s\" cannot be used with hfile_sync()", name),
			 errdetail("A run finds deleted rows itself, and never writes an unchanged row again."),
			 errhint("Leave the column out, or use hfile_export().")));
	if (*numbers[special] != 0)
		refuse_repeat(attribute);
	*numbers[special] = number;

	if (special == SPECIAL_TIMESTAMP)
		plan->timestamp_type = cell_timestamp_type(attribute->atttypid, "column \":timestamp\"");
	else
		require_type(attribute, special == SPECIAL_TTL ? INTERVALOID : BOOLOID);
}

static void
plan_cell(ColumnPlan *plan, Form_pg_attribute attribute, int number, const CallOptions *options,
		  Schema *schema)
{
	const char *label = NameStr(attribute->attname);
	const char *name = pstrdup(pg_server_to_any(label, (int) strlen(label), PG_UTF8));
	const char *colon = strchr(name, ':');
	CellColumn cell = {.attribute = number};

	if (strcmp(name, "?column?") == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
						errmsg("column %d of the query has no name", number + 1),
						errhint("Name it with AS.")));
	if (colon == NULL && options->family == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
				 errmsg("column \"%s\" has no column family", label),
				 errhint("Set the option \"family\", or name the column \"family:%s\" with AS.",
						 label)));

	cell.column.family = schema_family(schema, colon != NULL ? hfile_bytes(name, colon - name)
															 : hfile_text(options->family));
	cell.column.qualifier = hfile_text(colon != NULL ? colon + 1 : name);
	schema->families[cell.column.family].has_columns = true;

	if (colon != NULL && strcmp(colon, ":*") == 0)
	{
		require_type(attribute, JSONBOID);
		schema->families[cell.column.family].has_object = true;
		plan->objects[plan->nobjects++] = cell;
	}
	else
	{
		cell.encoder = value_encoder_create(attribute->atttypid, options->format);
		plan->cells[plan->ncells++] = cell;
	}
}

static int
compare_cells(const void *a, const void *b)
{
	const Column *x = &((const CellColumn *) a)->column;
	const Column *y = &((const CellColumn *) b)->column;

	return x->family != y->family ? x->family - y->family
								  : hfile_bytes_compare(x->qualifier, y->qualifier);
}

static void
sort_distinct(CellColumn *cells, int count, TupleDesc columns)
{
	qsort(cells, count, sizeof(CellColumn), compare_cells);
	for (int i = 1; i < count; i++)
	{
		if (compare_cells(&cells[i - 1], &cells[i]) == 0)
			refuse_repeat(TupleDescAttr(columns, Max(cells[i - 1].attribute, cells[i].attribute)));
	}
}

/* A query with no cells is of use only to delete rows. */
static void
plan_without_cells(const ColumnPlan *plan, const CallOptions *options, Schema *schema)
{
	if (plan->delete == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_COLUMN_DEFINITION), errmsg("query has no column to store"),
			 errdetail("The first column is the row key, and HBase keeps no row without a cell."),
			 errhint("Select another column, if only '' AS \"family:\".")));
	if (options->family != NULL)
		schema_family(schema, hfile_text(options->family));
	if (schema->nfamilies == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
			 errmsg("column \":delete\" has no family to delete from"),
			 errdetail("An HFile can delete a row only in its own family."),
			 errhint(
				 "Name the table's families in the option \"families\", as in {\"a\": {}, \"b\": {}}.")));
}

ColumnPlan *
plan_columns(TupleDesc columns, const CallOptions *options, Schema *schema)
{
	ColumnPlan *plan = palloc0(sizeof(ColumnPlan));

	plan->cells = palloc(columns->natts * sizeof(CellColumn));
	plan->objects = palloc(columns->natts * sizeof(CellColumn));
	for (int i = 1; i < columns->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(columns, i);

		if (NameStr(attribute->attname)[0] == ':')
			plan_special(plan, attribute, i, options->scope);
		else
			plan_cell(plan, attribute, i, options, schema);
	}
	if (plan->ncells + plan->nobjects == 0)
		plan_without_cells(plan, options, schema);
	plan->key_encoder =
		value_encoder_create(TupleDescAttr(columns, 0)->atttypid, options->key_format);

	sort_distinct(plan->objects, plan->nobjects, columns);
	sort_distinct(plan->cells, plan->ncells, columns);
	for (int i = 0; i < plan->ncells; i++)
	{
		const Column *column = &plan->cells[i].column;

		if (column->qualifier.len == 0 && i + 1 < plan->ncells &&
			plan->cells[i + 1].column.family == column->family)
			schema->families[column->family].has_empty_qualifier = true;
	}
	schema->columns = plan->cells;
	schema->ncolumns = plan->ncells;
	schema->has_ttl |= plan->ttl != 0;
	schema->has_timestamps = plan->timestamp != 0;
	return plan;
}
