/*
 * schema.c
 *	  Numbers for families and columns.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "export/schema.h"
#include "store/name.h"

Schema *
schema_create(const ExportOptions *options)
{
	Schema *schema = palloc0(sizeof(Schema));
	ListCell *item;

	schema->context = CurrentMemoryContext;
	schema->settings = options->settings;
	schema->has_ttl = options->ttl != HFILE_NO_TTL;
	foreach(item, options->families)
	{
		const FamilyOptions *named = lfirst(item);
		int family = schema_family(schema, hfile_text(named->name));

		schema->families[family].settings = named->settings;
	}
	return schema;
}

void
check_family_name(HFileBytes name)
{
	const char *problem = hfile_family_problem(name);

	if (hfile_bytes_equal(name, hfile_text(MANIFEST_FILE)) ||
		hfile_bytes_equal(name, hfile_text(LEDGER_FILE)) ||
		hfile_bytes_equal(name, hfile_text(SERIES_FILE)))
		problem = "An export keeps a file of its own under that name.";
	if (problem != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_NAME),
						errmsg("invalid column family name \"%s\"", hfile_show(name).text),
						errdetail_internal("%s", problem),
						errhint("Use the name that the family has in the HBase table.")));
}

static int
add_family(Schema *schema, HFileBytes name)
{
	char *copy;

	check_family_name(name);
	if (schema->nfamilies == MAX_FAMILIES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("an export cannot have more than %d column families", MAX_FAMILIES),
				 errdetail("Family \"%s\" is one too many.", hfile_show(name).text),
				 errhint("Names that come from the data belong in qualifiers, not in families.")));
	copy = MemoryContextAllocZero(schema->context, name.len + 1);
	memcpy(copy, name.data, name.len);
	schema->families[schema->nfamilies] =
		(Family){.name = hfile_bytes(copy, name.len), .settings = schema->settings};
	return schema->nfamilies++;
}

/* The slot that has this name, or the free one where it belongs. */
static uint32
find_slot(const Schema *schema, HFileBytes name)
{
	uint32 slot = hash_bytes(name.data, (int) name.len) % FAMILY_SLOTS;

	while (schema->slots[slot] != 0 &&
		   !hfile_bytes_equal(schema->families[schema->slots[slot] - 1].name, name))
		slot = (slot + 1) % FAMILY_SLOTS;
	return slot;
}

int
schema_find_family(const Schema *schema, HFileBytes name)
{
	return schema->slots[find_slot(schema, name)] - 1;
}

int
schema_family(Schema *schema, HFileBytes name)
{
	uint32 slot = find_slot(schema, name);

	if (schema->slots[slot] == 0)
		schema->slots[slot] = add_family(schema, name) + 1;
	return schema->slots[slot] - 1;
}

static int
compare_families(const void *a, const void *b, void *arg)
{
	const Family *families = arg;

	return hfile_bytes_compare(families[*(const int *) a].name, families[*(const int *) b].name);
}

void
schema_sort_families(const Schema *schema, int *order)
{
	for (int i = 0; i < schema->nfamilies; i++)
		order[i] = i;
	qsort_arg(order, schema->nfamilies, sizeof(int), compare_families, (void *) schema->families);
}

char *
schema_describe_cell(const Schema *schema, HFileBytes key, Column column)
{
	return psprintf("%s/%s:%s", hfile_show(key).text,
					hfile_show(schema->families[column.family].name).text,
					hfile_show(column.qualifier).text);
}
