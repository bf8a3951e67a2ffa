/*
 * argument.h
 *	  Arguments of functions that are not strict, because doing nothing on a NULL
 *	  would pass for success.
 */
#ifndef API_ARGUMENT_H
#define API_ARGUMENT_H

#include "fmgr.h"
#include "utils/builtins.h"

/* A text argument.  what is its name, for the error if it is NULL. */
static inline char *
string_argument(FunctionCallInfo fcinfo, int number, const char *what)
{
	if (PG_ARGISNULL(number))
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be null", what)));
	return text_to_cstring(PG_GETARG_TEXT_PP(number));
}

#endif /* API_ARGUMENT_H */
