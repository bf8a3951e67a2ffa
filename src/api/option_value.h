/*
 * option_value.h
 *	  Reads the JSON value of one option.
 *
 * A string may stand for a number or a boolean, since options are often
 * assembled from text.  Anything else is an error that names the option.
 */
#ifndef API_OPTION_VALUE_H
#define API_OPTION_VALUE_H

#include "utils/jsonb.h"

#include "api/choice.h"

typedef struct OptionValue
{
	const char *name;
	JsonbValue json;
} OptionValue;

/* expected completes "It must be ...". */
extern void option_refuse(const OptionValue *value, const char *expected);

/* In the database's encoding. */
extern char *option_string(const OptionValue *value, const char *expected);

/* A number or a string, as text. */
extern char *option_scalar(const OptionValue *value, const char *expected);

extern bool option_bool(const OptionValue *value);
extern int option_choice(const OptionValue *value, ChoiceNames names);
extern int option_integer(const OptionValue *value, int min, int max);
extern double option_fraction(const OptionValue *value);

/* Bytes, or a string with a unit such as "64kB".  At least 1. */
extern int64 option_size(const OptionValue *value, int64 max);

/* flag is JB_FOBJECT or JB_FARRAY. */
extern JsonbContainer *option_container(const OptionValue *value, uint32 flag,
										const char *expected);

#endif /* API_OPTION_VALUE_H */
