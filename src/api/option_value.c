/*
 * option_value.c
 *	  The kinds of value that options take.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/numeric.h"

#include "api/option_value.h"

void
option_refuse(const OptionValue *value, const char *expected)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid value for option \"%s\"", value->name),
					errdetail("It must be %s.", expected)));
}

char *
option_string(const OptionValue *value, const char *expected)
{
	if (value->json.type != jbvString)
		option_refuse(value, expected);
	return pnstrdup(value->json.val.string.val, value->json.val.string.len);
}

char *
option_scalar(const OptionValue *value, const char *expected)
{
	if (value->json.type == jbvNumeric)
		return numeric_normalize(value->json.val.numeric);
	return option_string(value, expected);
}

bool
option_bool(const OptionValue *value)
{
	const char *expected = "true or false";
	bool result = false;

	if (value->json.type == jbvBool)
		return value->json.val.boolean;
	if (!parse_bool(option_scalar(value, expected), &result))
		option_refuse(value, expected);
	return result;
}

int
option_choice(const OptionValue *value, ChoiceNames names)
{
	const char *word = option_string(value, psprintf("a string, such as \"%s\"", names(0)));
	int choice = choice_find(names, word, strlen(word));

	if (choice < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid value \"%s\" for option \"%s\"", word, value->name),
						errdetail_choices(names), errhint_nearest(names, word)));
	return choice;
}

static double
number_between(const OptionValue *value, double min, double max, const char *expected)
{
	const char *text = option_scalar(value, expected);
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end != '\0' || !(number >= min && number <= max))
		option_refuse(value, expected);
	return number;
}

int
option_integer(const OptionValue *value, int min, int max)
{
	const char *expected = psprintf("an integer from %d to %d", min, max);
	double number = number_between(value, min, max, expected);

	if (number != (int) number)
		option_refuse(value, expected);
	return (int) number;
}

double
option_fraction(const OptionValue *value)
{
	return number_between(value, 0, 1, "a number from 0 to 1");
}

int64
option_size(const OptionValue *value, int64 max)
{
	Datum largest = DirectFunctionCall1(pg_size_pretty, Int64GetDatum(max));
	const char *expected = psprintf("a size from 1 byte to %s, as a number or with a unit",
									TextDatumGetCString(largest));
	Datum text = CStringGetTextDatum(option_scalar(value, expected));
	int64 size = DatumGetInt64(DirectFunctionCall1(pg_size_bytes, text));

	if (size < 1 || size > max)
		option_refuse(value, expected);
	return size;
}

JsonbContainer *
option_container(const OptionValue *value, uint32 flag, const char *expected)
{
	if (value->json.type != jbvBinary || (value->json.val.binary.data->header & flag) == 0)
		option_refuse(value, expected);
	return value->json.val.binary.data;
}
