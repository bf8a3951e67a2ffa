/*
 * decode.h
 *	  Turns the bytes that HBase stores back into a datum: the inverse of value.h.
 */
#ifndef VALUES_DECODE_H
#define VALUES_DECODE_H

#include "format/bytes.h"
#include "values/value.h"

typedef struct ValueDecoder ValueDecoder;

/* Allocated in the current memory context. */
extern ValueDecoder *value_decoder_create(Oid type, int32 typmod, ValueFormat format);

/*
 * Bytes that are no value of the type, or that break a domain's constraint, are
 * an error.  bytes is NULL for an SQL null, and the result is then meaningless.
 */
extern Datum value_decode(ValueDecoder *decoder, const HFileBytes *bytes);

#endif /* VALUES_DECODE_H */
