/*
 * document.c
 *	  Reads the store's JSON files, trusting nothing in them.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/numeric.h"

#include "store/document.h"
#include "store/fs.h"

/*
 * Returns NULL for bad input.  PostgreSQL 15 has no soft errors, but parsing
 * holds nothing except memory, so it needs no subtransaction.  Every server
 * encoding is a superset of ASCII, so the parser passes UTF-8 through.
 */
static Jsonb *
parse_json(const char *text, bool convert)
{
	MemoryContext context = CurrentMemoryContext;
	MemoryContext scratch = AllocSetContextCreate(context, "hfile JSON", ALLOCSET_DEFAULT_SIZES);
	Jsonb *volatile result = NULL;

	/* The parser's tree is many times the size of its result. */
	MemoryContextSwitchTo(scratch);
	PG_TRY();
	{
		const char *input = convert ? pg_any_to_server(text, (int) strlen(text), PG_UTF8) : text;

		result = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(input)));
	}
	PG_CATCH();
	{
		int category = ERRCODE_TO_CATEGORY(geterrcode());

		MemoryContextSwitchTo(scratch);
		if (category != ERRCODE_DATA_EXCEPTION && category != ERRCODE_PROGRAM_LIMIT_EXCEEDED)
			PG_RE_THROW();
		FlushErrorState();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	if (result != NULL)
		result = DatumGetJsonbPCopy(PointerGetDatum(result));
	MemoryContextDelete(scratch);
	return result;
}

void
document_read(Document *document, int dir, const char *path)
{
	StringInfoData text;
	Jsonb *json = NULL;
	int version;

	*document = (Document){0};
	if (!fs_read_file(dir, path, MAX_DOCUMENT_SIZE, &text))
	{
		document->problem = psprintf("File \"%s\" could not be read: %m.", fs_leaf(path));
		return;
	}
	if (pg_verify_mbstr(PG_UTF8, text.data, text.len, true))
		json = parse_json(text.data, false);
	pfree(text.data);
	if (json == NULL || !JB_ROOT_IS_OBJECT(json))
	{
		document->problem = psprintf("File \"%s\" is not a JSON object.", fs_leaf(path));
		return;
	}
	document->root = &json->root;
	version = document_int(document, document->root, "format_version");
	if (version > FORMAT_VERSION)
		document->problem = psprintf("File \"%s\" has format version %d, which needs a newer "
									 "hfile_export.",
									 fs_leaf(path), version);
}

void
document_reject(Document *document, const char *key)
{
	if (document->problem == NULL)
		document->problem = psprintf("Key \"%s\" is missing or has an invalid value.", key);
}

static bool
find_key(JsonbContainer *object, const char *key, JsonbValue *value)
{
	return object != NULL &&
		   getKeyJsonValueFromContainer(object, key, (int) strlen(key), value) != NULL;
}

static bool
get_value(Document *document, JsonbContainer *object, const char *key, enum jbvType type,
		  JsonbValue *value)
{
	if (find_key(object, key, value) && value->type == type)
		return true;
	document_reject(document, key);
	return false;
}

bool
document_has(JsonbContainer *object, const char *key)
{
	JsonbValue value;

	return find_key(object, key, &value) && value.type != jbvNull;
}

bool
document_bool(Document *document, JsonbContainer *object, const char *key)
{
	JsonbValue value;

	return get_value(document, object, key, jbvBool, &value) && value.val.boolean;
}

int64
document_int64(Document *document, JsonbContainer *object, const char *key)
{
	JsonbValue value;
	char *text;
	char *end;
	int64 result;

	if (!get_value(document, object, key, jbvNumeric, &value))
		return 0;
	text = numeric_normalize(value.val.numeric);
	errno = 0;
	result = strtoi64(text, &end, 10);
	if (errno != 0 || *end != '\0')
		document_reject(document, key);
	pfree(text);
	return result;
}

int
document_int(Document *document, JsonbContainer *object, const char *key)
{
	int64 value = document_int64(document, object, key);

	if (value >= PG_INT32_MIN && value <= PG_INT32_MAX)
		return (int) value;
	document_reject(document, key);
	return 0;
}

char *
document_string(Document *document, JsonbContainer *object, const char *key)
{
	JsonbValue value;

	if (!get_value(document, object, key, jbvString, &value))
		return pstrdup("");
	return pnstrdup(value.val.string.val, value.val.string.len);
}

static bool
is_object(const JsonbValue *value)
{
	return value->type == jbvBinary && JsonContainerIsObject(value->val.binary.data);
}

JsonbContainer *
document_object(Document *document, JsonbContainer *object, const char *key)
{
	JsonbValue value;

	if (find_key(object, key, &value) && is_object(&value))
		return value.val.binary.data;
	document_reject(document, key);
	return NULL;
}

char *
document_hex(Document *document, JsonbContainer *object, const char *key, int digits)
{
	char *text = document_string(document, object, key);
	size_t len = strlen(text);

	if (strspn(text, "0123456789abcdef") != len ||
		(digits < 0 ? len % 2 != 0 : len != (size_t) digits))
	{
		document_reject(document, key);
		text[0] = '\0';
	}
	return text;
}

void
document_id(Document *document, JsonbContainer *object, const char *key, char id[ID_SIZE])
{
	strlcpy(id, document_hex(document, object, key, ID_SIZE - 1), ID_SIZE);
}

int
document_choice(Document *document, JsonbContainer *object, const char *key,
				const char *(*name_of)(int choice))
{
	char *text = document_string(document, object, key);

	for (int choice = 0; name_of(choice) != NULL; choice++)
		if (strcmp(name_of(choice), text) == 0)
			return choice;
	document_reject(document, key);
	return 0;
}

static List *
get_array(Document *document, JsonbContainer *object, const char *key, bool of_objects)
{
	List *items = NIL;
	JsonbValue array;

	if (!get_value(document, object, key, jbvBinary, &array) || is_object(&array))
	{
		document_reject(document, key);
		return NIL;
	}
	for (uint32 i = 0; i < JsonContainerSize(array.val.binary.data); i++)
	{
		JsonbValue *item = getIthJsonbValueFromContainer(array.val.binary.data, i);

		if (of_objects && is_object(item))
			items = lappend(items, item->val.binary.data);
		else if (!of_objects && item->type == jbvString)
			items = lappend(items, pnstrdup(item->val.string.val, item->val.string.len));
		else
			document_reject(document, key);
	}
	return items;
}

List *
document_objects(Document *document, JsonbContainer *object, const char *key)
{
	return get_array(document, object, key, true);
}

List *
document_strings(Document *document, JsonbContainer *object, const char *key)
{
	return get_array(document, object, key, false);
}

Jsonb *
document_jsonb(JsonbContainer *object)
{
	return object != NULL ? parse_json(JsonbToCString(NULL, object, 0), true) : NULL;
}
