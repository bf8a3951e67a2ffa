/*
 * receiver.c
 *	  Turns each row of a query into one record.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/jsonb.h"
#include "utils/memutils.h"

#include "api/cell_time.h"
#include "api/columns.h"
#include "api/receiver.h"
#include "api/utf8.h"

typedef struct Receiver
{
	DestReceiver dest; /* must be first */
	Export *export;
	const CallOptions *options;
	MemoryContext context;
	MemoryContext row_context;
	const ColumnPlan *plan;
	RecordBuilder *builder;
	TupleTableSlot *slot;
	int attribute; /* being read, for error messages */

	/* For the numbers in a jsonb object. */
	ValueEncoder *number_encoder;
	StringInfoData number;
} Receiver;

static void
start_receiving(DestReceiver *dest, int operation, TupleDesc columns)
{
	Receiver *receiver = (Receiver *) dest;
	MemoryContext caller = MemoryContextSwitchTo(receiver->context);

	receiver->plan = plan_columns(columns, receiver->options, export_schema(receiver->export));
	receiver->builder = export_start(receiver->export);
	receiver->number_encoder = value_encoder_create(NUMERICOID, VALUE_FORMAT_TEXT);
	initStringInfo(&receiver->number);
	MemoryContextSwitchTo(caller);
}

/* False for NULL, and for a column that the query does not have. */
static inline bool
get_special(Receiver *receiver, int attribute, Datum *value)
{
	if (attribute == 0 || receiver->slot->tts_isnull[attribute])
		return false;
	receiver->attribute = attribute;
	*value = receiver->slot->tts_values[attribute];
	return true;
}

static inline void
add_time(Receiver *receiver)
{
	const ColumnPlan *plan = receiver->plan;
	const CallOptions *options = receiver->options;
	int64 timestamp = options->export.timestamp;
	int64 ttl = options->export.ttl;
	Datum value;

	if (get_special(receiver, plan->timestamp, &value))
		timestamp = cell_timestamp(value, plan->timestamp_type, options->check_timestamps);
	if (get_special(receiver, plan->ttl, &value))
		ttl = cell_ttl(value);
	record_set_time(receiver->builder, timestamp, ttl);
}

static void
add_row_delete(Receiver *receiver)
{
	for (int family = 0; family < receiver->builder->schema->nfamilies; family++)
		record_add_cell(receiver->builder, (Column){family, hfile_text("")}, HFILE_DELETE_FAMILY,
						NULL);
}

/* A string's bare text, or any other value's JSON. */
static HFileBytes
member_text(Receiver *receiver, JsonbValue *member)
{
	const char *json;

	if (member->type == jbvString)
		return utf8_bytes(member->val.string.val, member->val.string.len);
	if (member->type == jbvBool)
		return hfile_text(member->val.boolean ? "true" : "false");
	if (member->type == jbvNumeric)
		return value_bytes(receiver->number_encoder, NumericGetDatum(member->val.numeric),
						   &receiver->number);
	json = JsonbToCString(NULL, &JsonbValueToJsonb(member)->root, 0);
	return utf8_bytes(json, (int) strlen(json));
}

static void
add_object(Receiver *receiver, const CellColumn *source)
{
	Column column = source->column;
	Jsonb *object = NULL;
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue item;
	Datum datum;

	if (get_special(receiver, source->attribute, &datum))
		object = DatumGetJsonbP(datum);
	if (object == NULL || (JsonbExtractScalar(&object->root, &item) && item.type == jbvNull))
	{
		record_null_family(receiver->builder, column.family);
		return;
	}
	if (!JB_ROOT_IS_OBJECT(object))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("value of a \"family:*\" column is not a JSON object"),
						errhint("To store it as one cell, name the column \"family:qualifier\".")));

	iterator = JsonbIteratorInit(&object->root);
	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			column.qualifier = utf8_bytes(item.val.string.val, item.val.string.len);
		else if (token == WJB_VALUE && item.type == jbvNull)
			record_add_cell(receiver->builder, column, HFILE_PUT, NULL);
		else if (token == WJB_VALUE)
		{
			HFileBytes value = member_text(receiver, &item);

			record_add_cell(receiver->builder, column, HFILE_PUT, &value);
		}
	}
}

static inline void
build_record(Receiver *receiver)
{
	const ColumnPlan *plan = receiver->plan;
	RecordBuilder *builder = receiver->builder;
	Datum is_deleted;

	receiver->attribute = 0;
	record_begin(builder);
	if (receiver->slot->tts_isnull[0])
		record_refuse_key(builder, true);
	value_append(plan->key_encoder, receiver->slot->tts_values[0], &builder->bytes);
	record_end_key(builder);

	if (plan->nobjects > 0)
		record_mark_unordered(builder);
	add_time(receiver);
	if (get_special(receiver, plan->delete, &is_deleted) && DatumGetBool(is_deleted))
	{
		add_row_delete(receiver);
		return;
	}
	record_add_columns(builder, receiver->slot->tts_values, receiver->slot->tts_isnull,
					   &receiver->attribute);
	for (int i = 0; i < plan->nobjects; i++)
		add_object(receiver, &plan->objects[i]);
}

static void
row_error_context(void *arg)
{
	const Receiver *receiver = arg;
	TupleDesc columns = receiver->slot->tts_tupleDescriptor;

	errcontext("column \"%s\" of input row %lld",
			   NameStr(TupleDescAttr(columns, receiver->attribute)->attname),
			   (long long) receiver->builder->number);
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *dest)
{
	Receiver *receiver = (Receiver *) dest;
	ErrorContextCallback context = {error_context_stack, row_error_context, receiver};
	MemoryContext caller;

	slot_getallattrs(slot);
	receiver->slot = slot;

	caller = MemoryContextSwitchTo(receiver->row_context);
	error_context_stack = &context;
	build_record(receiver);
	error_context_stack = context.previous;
	MemoryContextSwitchTo(caller);
	if (!receiver->row_context->isReset)
		MemoryContextReset(receiver->row_context);

	export_add(receiver->export);
	return true;
}

static void
do_nothing(DestReceiver *dest)
{
}

DestReceiver *
create_export_receiver(Export *export, const CallOptions *options)
{
	Receiver *receiver = palloc0(sizeof(Receiver));

	receiver->dest = (DestReceiver){.receiveSlot = receive_row,
									.rStartup = start_receiving,
									.rShutdown = do_nothing,
									.rDestroy = do_nothing,
									.mydest = DestNone};
	receiver->export = export;
	receiver->options = options;
	receiver->context = CurrentMemoryContext;
	receiver->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_export row", ALLOCSET_DEFAULT_SIZES);
	return &receiver->dest;
}
