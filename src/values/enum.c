/*
 * enum.c
 *	  Enum labels, each looked up in the catalog once.
 */
#include "postgres.h"

#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "values/types.h"

typedef struct Label
{
	Oid oid;
	char status; /* for simplehash.h */
	int len;
	char *bytes;
} Label;

/* A type's labels have nearly consecutive even OIDs, which this spreads with no collision. */
#define SH_HASH_KEY(table, key) ((key) / 2 * 0x9E3779B1U)
#define SH_PREFIX labels
#define SH_ELEMENT_TYPE Label
#define SH_KEY_TYPE Oid
#define SH_KEY oid
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct EnumEncoder
{
	ValueEncoder base;
	ValueEncoder *uncached;
	MemoryContext context; /* holds the labels */
	labels_hash *labels;
	uint64 generation;
} EnumEncoder;

/* Counts changes to pg_enum: an encoder that PL/pgSQL keeps can outlive a RENAME VALUE. */
static uint64 catalog_generation = 0;

static void
note_catalog_change(Datum arg, int cache, uint32 hash)
{
	catalog_generation++;
}

static void
forget_labels(EnumEncoder *encoder)
{
	MemoryContextReset(encoder->context);
	encoder->labels = labels_create(encoder->context, 16, NULL);
	encoder->generation = catalog_generation;
}

static pg_noinline void
append_new_label(EnumEncoder *encoder, Datum value, StringInfo out)
{
	int start = out->len;
	char *bytes;
	Label *label;
	bool found;

	if (encoder->generation != catalog_generation)
		forget_labels(encoder);

	value_append(encoder->uncached, value, out);
	bytes = MemoryContextAlloc(encoder->context, out->len - start);
	memcpy(bytes, out->data + start, out->len - start);

	label = labels_insert(encoder->labels, DatumGetObjectId(value), &found);
	label->bytes = bytes;
	label->len = out->len - start;
}

static void
append_label(ValueEncoder *base, Datum value, StringInfo out)
{
	EnumEncoder *encoder = (EnumEncoder *) base;
	Label *label = labels_lookup(encoder->labels, DatumGetObjectId(value));

	if (likely(label != NULL && encoder->generation == catalog_generation))
		append_bytes(out, label->bytes, label->len);
	else
		append_new_label(encoder, value, out);
}

ValueEncoder *
enum_encoder_create(ValueEncoder *labels)
{
	static bool watching = false;
	EnumEncoder *encoder = palloc0(sizeof(EnumEncoder));

	if (!watching)
	{
		CacheRegisterSyscacheCallback(ENUMOID, note_catalog_change, (Datum) 0);
		watching = true;
	}

	encoder->base.append = append_label;
	encoder->uncached = labels;
	encoder->context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile enum labels", ALLOCSET_SMALL_SIZES);
	forget_labels(encoder);
	return &encoder->base;
}
