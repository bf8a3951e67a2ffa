/*
 * value.h
 *	  Turns a datum into the bytes that HBase stores.
 *
 * The bytes depend on the value and the format alone: never on the session's
 * settings or the database's encoding.
 */
#ifndef VALUES_VALUE_H
#define VALUES_VALUE_H

#include "export/value_encoder.h"

typedef enum ValueFormat
{
	VALUE_FORMAT_TEXT,
	VALUE_FORMAT_BINARY
} ValueFormat;

/* The name as options spell it; NULL past the last format. */
extern const char *value_format_name(int format);

/* Allocated in the current memory context.  A domain follows its base type. */
extern ValueEncoder *value_encoder_create(Oid type, ValueFormat format);

#endif /* VALUES_VALUE_H */
