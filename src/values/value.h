/*
 * value.h
 *	  Turns a datum into the bytes that HBase stores.
 *
 * The bytes depend on the value and the format alone: never on the session's
 * settings or the database's encoding.
 */
#ifndef VALUES_VALUE_H
#define VALUES_VALUE_H

#include "lib/stringinfo.h"

typedef enum ValueFormat
{
	VALUE_FORMAT_TEXT,
	VALUE_FORMAT_BINARY
} ValueFormat;

/* The name as options spell it; NULL past the last format. */
extern const char *value_format_name(int format);

typedef struct ValueEncoder ValueEncoder;

struct ValueEncoder
{
	void (*append)(ValueEncoder *encoder, Datum value, StringInfo out);
};

/* Allocated in the current memory context.  A domain follows its base type. */
extern ValueEncoder *value_encoder_create(Oid type, ValueFormat format);

/*
 * Appends a non-null value, with no terminator.  It may leave garbage in the
 * current memory context, and is safe in parallel mode.
 */
static inline void
value_append(ValueEncoder *encoder, Datum value, StringInfo out)
{
	encoder->append(encoder, value, out);
}

#endif /* VALUES_VALUE_H */
