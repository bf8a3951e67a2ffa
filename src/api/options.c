/*
 * options.c
 *	  Parses and checks the options of an export.
 *
 * To add one: give it a number and a row below, and a case in set_option(), or
 * in set_storage_option() if a family may have its own.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "api/cell_time.h"
#include "api/option_value.h"
#include "api/options.h"
#include "export/schema.h"

#define MEGABYTE (INT64CONST(1024) * 1024)
#define GIGABYTE (1024 * MEGABYTE)

/* HBase refuses to create a family with larger blocks. */
#define MAX_BLOCK_SIZE (16 * MEGABYTE)
#define MAX_CELL_SIZE (256 * MEGABYTE)
#define MAX_FILE_SIZE (1024 * GIGABYTE)

/* They are applied in this order, so each comes after those that it depends on. */
typedef enum Option
{
	OPTION_FAMILY,
	OPTION_FORMAT,
	OPTION_KEY_FORMAT,
	OPTION_NULLS,
	OPTION_REPLACE_ROWS,
	OPTION_CHECK_TIMESTAMPS,
	OPTION_TIMESTAMP,
	OPTION_TTL,
	OPTION_SPLITS,
	OPTION_MAX_FILE_SIZE,
	OPTION_ROLL,
	OPTION_PRESORTED,
	OPTION_OVERWRITE,
	OPTION_MAX_CELL_SIZE,
	OPTION_MAX_DELETED,
	OPTION_FULL,
	OPTION_COMPRESSION,
	OPTION_COMPRESSION_LEVEL,
	OPTION_ZSTD_CODEC,
	OPTION_DATA_BLOCK_ENCODING,
	OPTION_BLOOMFILTER,
	OPTION_BLOOM_PREFIX_LENGTH,
	OPTION_BLOCKSIZE,
	OPTION_FAMILIES,
	NUM_OPTIONS
} Option;

#define ANY_CALL (SCOPE_EXPORT | SCOPE_SYNC)
#define ANYWHERE (ANY_CALL | SCOPE_FAMILY)

static const struct
{
	const char *name;
	int scopes;
} option_table[NUM_OPTIONS + 1] = {
	[OPTION_FAMILY] = {"family", ANY_CALL},
	[OPTION_FORMAT] = {"format", ANY_CALL},
	[OPTION_KEY_FORMAT] = {"key_format", ANY_CALL},
	[OPTION_NULLS] = {"nulls", SCOPE_EXPORT},
	[OPTION_REPLACE_ROWS] = {"replace_rows", SCOPE_EXPORT},
	[OPTION_CHECK_TIMESTAMPS] = {"check_timestamps", ANY_CALL},
	[OPTION_TIMESTAMP] = {"timestamp", ANY_CALL},
	[OPTION_TTL] = {"ttl", SCOPE_EXPORT},
	[OPTION_SPLITS] = {"splits", ANY_CALL},
	[OPTION_MAX_FILE_SIZE] = {"max_file_size", ANY_CALL},
	[OPTION_ROLL] = {"roll", ANY_CALL},
	[OPTION_PRESORTED] = {"presorted", ANY_CALL},
	[OPTION_OVERWRITE] = {"overwrite", SCOPE_EXPORT},
	[OPTION_MAX_CELL_SIZE] = {"max_cell_size", ANY_CALL},
	[OPTION_MAX_DELETED] = {"max_deleted", SCOPE_SYNC},
	[OPTION_FULL] = {"full", SCOPE_SYNC},
	[OPTION_COMPRESSION] = {"compression", ANYWHERE},
	[OPTION_COMPRESSION_LEVEL] = {"compression_level", ANYWHERE},
	[OPTION_ZSTD_CODEC] = {"zstd_codec", ANYWHERE},
	[OPTION_DATA_BLOCK_ENCODING] = {"data_block_encoding", ANYWHERE},
	[OPTION_BLOOMFILTER] = {"bloomfilter", ANYWHERE},
	[OPTION_BLOOM_PREFIX_LENGTH] = {"bloom_prefix_length", ANYWHERE},
	[OPTION_BLOCKSIZE] = {"blocksize", ANYWHERE},
	[OPTION_FAMILIES] = {"families", ANY_CALL},
};

static const char *
option_name(int option)
{
	return option_table[option].name;
}

static const char *
null_mode_name(int mode)
{
	static const char *const names[] = {[NULLS_DELETE] = "delete", [NULLS_SKIP] = "skip", NULL};

	return names[mode];
}

static const char *
roll_mode_name(int mode)
{
	static const char *const names[] = {
		[ROLL_FAMILY] = "family", [ROLL_TOGETHER] = "together", NULL};

	return names[mode];
}

static char *
to_utf8(const char *string)
{
	return pg_server_to_any(string, (int) strlen(string), PG_UTF8);
}

/* Steps through an object.  The member's name is a copy. */
static bool
next_member(JsonbIterator **iterator, OptionValue *member)
{
	JsonbIteratorToken token;

	while ((token = JsonbIteratorNext(iterator, &member->json, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			member->name = pnstrdup(member->json.val.string.val, member->json.val.string.len);
		else if (token == WJB_VALUE)
			return true;
	}
	return false;
}

static Option
find_option(const char *name, OptionScope scope)
{
	int option = choice_find(option_name, name, strlen(name));

	if (option < 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("unrecognized option \"%s\"", name), errhint_nearest(option_name, name)));
	if ((option_table[option].scopes & scope) == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("option \"%s\" cannot be used here", option_name(option)),
			 scope == SCOPE_FAMILY ? errdetail("Only storage options can differ by family.")
			 : scope == SCOPE_EXPORT
				 ? errdetail("It is an option of hfile_sync().")
				 : errdetail(
					   "hfile_sync() adds a run that replaces the changed rows, and never writes an unchanged one again.")));
	return option;
}

/* Sorts an object's members by option.  Those that are absent or null get no name. */
static void
collect_options(JsonbContainer *object, OptionScope scope, OptionValue *values)
{
	JsonbIterator *iterator = JsonbIteratorInit(object);
	OptionValue member = {.name = ""};

	memset(values, 0, NUM_OPTIONS * sizeof(OptionValue));
	while (next_member(&iterator, &member))
	{
		Option option = find_option(member.name, scope);

		if (values[option].name != NULL)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("option \"%s\" is given twice", option_name(option)),
							errdetail("Letter case does not tell option names apart.")));
		if (member.json.type != jbvNull)
			values[option] = (OptionValue){option_name(option), member.json};
	}
}

static int
parse_level(const OptionValue *value, HFileCompression compression)
{
	HFileLevels levels = hfile_compression_levels(compression);

	if (levels.min == levels.max)
		option_refuse(value, psprintf("left out, because compression \"%s\" has no levels",
									  hfile_compression_name(compression)));
	return option_integer(value, levels.min, levels.max);
}

static void
set_storage_option(HFileSettings *settings, Option option, const OptionValue *value)
{
	HFileCompression inherited = settings->compression;

	switch (option)
	{
		case OPTION_COMPRESSION:
			settings->compression = option_choice(value, hfile_compression_name);
			if (settings->compression != inherited)
				settings->compression_level =
					hfile_compression_levels(settings->compression).standard;
			break;
		case OPTION_COMPRESSION_LEVEL:
			settings->compression_level = parse_level(value, settings->compression);
			break;
		case OPTION_ZSTD_CODEC:
			settings->zstd_codec = option_choice(value, hfile_zstd_codec_name);
			break;
		case OPTION_DATA_BLOCK_ENCODING:
			settings->encoding = option_choice(value, hfile_encoding_name);
			break;
		case OPTION_BLOOMFILTER:
			settings->bloom = option_choice(value, hfile_bloom_name);
			break;
		case OPTION_BLOOM_PREFIX_LENGTH:
			settings->bloom_prefix_length = option_integer(value, 1, HFILE_MAX_ROW_LEN);
			break;
		case OPTION_BLOCKSIZE:
			settings->block_size = (int) option_size(value, MAX_BLOCK_SIZE);
			break;
		default:
			elog(ERROR, "option \"%s\" has no parser", value->name);
	}
}

static void
check_settings(const HFileSettings *settings)
{
	if (settings->bloom == HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH && settings->bloom_prefix_length == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("bloom filter \"%s\" needs the option \"bloom_prefix_length\"",
					hfile_bloom_name(settings->bloom)),
			 errhint(
				 "Give the value that the family has for RowPrefixBloomFilter.prefix_length.")));
}

static char *
parse_family_name(const char *name)
{
	char *family = to_utf8(name);

	check_family_name(hfile_text(family));
	return family;
}

static List *
parse_families(const OptionValue *value, const HFileSettings *defaults)
{
	const char *expected = "an object such as {\"d\": {\"compression\": \"lz4\"}}";
	JsonbIterator *iterator = JsonbIteratorInit(option_container(value, JB_FOBJECT, expected));
	OptionValue member = {.name = ""};
	List *families = NIL;

	while (next_member(&iterator, &member))
	{
		FamilyOptions *family = palloc(sizeof(FamilyOptions));
		OptionValue values[NUM_OPTIONS];

		*family = (FamilyOptions){parse_family_name(member.name), *defaults};
		member.name = value->name;
		collect_options(option_container(&member, JB_FOBJECT, expected), SCOPE_FAMILY, values);
		for (int option = 0; option < NUM_OPTIONS; option++)
		{
			if (values[option].name != NULL)
				set_storage_option(&family->settings, option, &values[option]);
		}
		check_settings(&family->settings);
		families = lappend(families, family);
	}
	return families;
}

void
add_split_key(HFileBytes *splits, int *nsplits, const bytea *given, bool is_first)
{
	HFileBytes key = hfile_bytes(VARDATA_ANY(given), VARSIZE_ANY_EXHDR(given));
	HFileBytes floor = *nsplits > 0 ? splits[*nsplits - 1] : hfile_text("");

	if (is_first && key.len == 0)
		return;
	if (hfile_bytes_compare(key, floor) <= 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("split keys must ascend"),
						errdetail("Key \"%s\" follows \"%s\".", hfile_show(key).text,
								  hfile_show(floor).text),
						errhint("Order them by their bytes, and give each once.")));
	splits[(*nsplits)++] = key;
}

static void
parse_splits(const OptionValue *value, ExportOptions *options)
{
	const char *expected = "an array of strings in the input syntax of bytea";
	JsonbContainer *array = option_container(value, JB_FARRAY, expected);
	uint32 count = JsonContainerSize(array);

	options->splits = palloc(count * sizeof(HFileBytes));
	for (uint32 i = 0; i < count; i++)
	{
		OptionValue element = {value->name, *getIthJsonbValueFromContainer(array, i)};
		Datum input = CStringGetDatum(to_utf8(option_string(&element, expected)));

		add_split_key(options->splits, &options->nsplits,
					  DatumGetByteaPP(DirectFunctionCall1(byteain, input)), i == 0);
	}
}

/* A number may have a fraction, as extract(epoch FROM now()) * 1000 has. */
static int64
parse_timestamp(const OptionValue *value, bool check_unit)
{
	const char *string;

	if (value->json.type == jbvNumeric)
		return cell_timestamp(NumericGetDatum(value->json.val.numeric), NUMERICOID, check_unit);
	string = option_string(value, "a timestamp, or milliseconds since 1970");
	return cell_timestamp(CStringGetTextDatum(string), TEXTOID, check_unit);
}

static void
set_option(CallOptions *call, Option option, const OptionValue *value)
{
	ExportOptions *options = &call->export;

	switch (option)
	{
		case OPTION_FAMILY:
			call->family = parse_family_name(option_string(value, "a string"));
			break;
		case OPTION_FORMAT:
			call->key_format = call->format = option_choice(value, value_format_name);
			break;
		case OPTION_KEY_FORMAT:
			call->key_format = option_choice(value, value_format_name);
			break;
		case OPTION_NULLS:
			options->nulls = option_choice(value, null_mode_name);
			break;
		case OPTION_REPLACE_ROWS:
			options->replace_rows = option_bool(value);
			break;
		case OPTION_CHECK_TIMESTAMPS:
			call->check_timestamps = option_bool(value);
			break;
		case OPTION_TIMESTAMP:
			options->timestamp = parse_timestamp(value, call->check_timestamps);
			break;
		case OPTION_TTL:
			options->ttl = cell_ttl(DirectFunctionCall3(
				interval_in,
				CStringGetDatum(option_string(value, "an interval, such as \"30 days\"")),
				ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
			break;
		case OPTION_SPLITS:
			parse_splits(value, options);
			break;
		case OPTION_MAX_FILE_SIZE:
			options->max_file_size = option_size(value, MAX_FILE_SIZE);
			break;
		case OPTION_ROLL:
			options->roll = option_choice(value, roll_mode_name);
			break;
		case OPTION_PRESORTED:
			options->presorted = option_bool(value);
			break;
		case OPTION_OVERWRITE:
			options->overwrite = option_bool(value);
			break;
		case OPTION_MAX_CELL_SIZE:
			options->max_cell_size = option_size(value, MAX_CELL_SIZE);
			break;
		case OPTION_MAX_DELETED:
			options->max_deleted = option_fraction(value);
			break;
		case OPTION_FULL:
			options->full = option_bool(value);
			break;
		case OPTION_FAMILIES:
			options->families = parse_families(value, &options->settings);
			break;
		default:
			set_storage_option(&options->settings, option, value);
	}
}

static CallOptions *
default_options(OptionScope scope)
{
	CallOptions *call = palloc(sizeof(CallOptions));

	*call = (CallOptions){
		.scope = scope,
		.format = VALUE_FORMAT_TEXT,
		.key_format = VALUE_FORMAT_TEXT,
		.check_timestamps = true,
		.export.nulls = NULLS_DELETE,
		.export.timestamp = NO_TIMESTAMP,
		.export.ttl = HFILE_NO_TTL,
		.export.max_file_size = 10 * GIGABYTE,
		.export.roll = ROLL_FAMILY,
		.export.max_cell_size = 10 * MEGABYTE,
		.export.max_deleted = 0.5,
		.export.settings.compression = HFILE_COMPRESSION_GZ,
		.export.settings.compression_level =
			hfile_compression_levels(HFILE_COMPRESSION_GZ).standard,
		.export.settings.zstd_codec = HFILE_ZSTD_HADOOP,
		.export.settings.encoding = HFILE_ENCODING_FAST_DIFF,
		.export.settings.bloom = HFILE_BLOOM_ROW,
		.export.settings.block_size = 64 * 1024,
	};
	return call;
}

/* Errors from the input functions of types do not know which option they are about. */
static void
option_error_context(void *name)
{
	errcontext("option \"%s\"", (const char *) name);
}

CallOptions *
parse_options(NullableDatum given, OptionScope scope)
{
	CallOptions *call = default_options(scope);
	Jsonb *object = given.isnull ? NULL : DatumGetJsonbPCopy(given.value);
	ErrorContextCallback context = {error_context_stack, option_error_context, NULL};
	OptionValue values[NUM_OPTIONS];

	if (object == NULL || !JB_ROOT_IS_OBJECT(object))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("options must be a JSON object"), errhint("Pass '{}' for none.")));
	call->export.given = object;
	collect_options(&object->root, scope, values);

	error_context_stack = &context;
	for (int option = 0; option < NUM_OPTIONS; option++)
	{
		context.arg = (void *) option_name(option);
		if (values[option].name != NULL)
			set_option(call, option, &values[option]);
	}
	error_context_stack = context.previous;

	check_settings(&call->export.settings);
	return call;
}
