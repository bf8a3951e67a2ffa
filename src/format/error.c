/*
 * error.c
 *	  Fills in a failure's report.
 */
#include "format/error.h"

#include <stdarg.h>
#include <stdio.h>

void
hfile_set_error(HFileError *error, HFileErrorKind kind, int64_t offset, const char *format, ...)
{
	va_list args;

	error->kind = kind;
	error->offset = offset;
	va_start(args, format);
	(void) vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
}
