/*
 * utf8.h
 *	  Text of the database as the UTF-8 that HBase stores.
 */
#ifndef API_UTF8_H
#define API_UTF8_H

#include "mb/pg_wchar.h"

#include "compat.h"
#include "format/wire.h"

/* The result may be the given bytes themselves.  Neither need be terminated. */
static inline HFileBytes
utf8_bytes(const char *data, int len)
{
	const char *converted = pg_server_to_any(data, len, PG_UTF8);

	return converted == data ? hfile_bytes(data, len) : hfile_text(converted);
}

static inline HFileBytes
utf8_text(const text *string)
{
	return utf8_bytes(VARDATA_ANY(string), (int) VARSIZE_ANY_EXHDR(string));
}

#endif /* API_UTF8_H */
