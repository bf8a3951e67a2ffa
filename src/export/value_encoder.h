/*
 * value_encoder.h
 *	  What an export needs of a type: the way from a datum to its bytes.
 *
 * The encoders themselves are in src/values.
 */
#ifndef EXPORT_VALUE_ENCODER_H
#define EXPORT_VALUE_ENCODER_H

#include "compat.h"
#include "format/bytes.h"
#include "lib/stringinfo.h"

/* Writes a value's text, and returns its end.  It cannot fail, and reads nothing but the value. */
typedef char *ValuePrint(char *to, Datum value);

/* What a ValuePrint may overwrite. */
#define VALUE_PRINT_ROOM 48

/* How a caller with many values can do without append. */
typedef enum ValueShape
{
	VALUE_OPAQUE = 0,
	VALUE_STRING, /* the bytes are the varlena's own */
	VALUE_WORD,	  /* the datum itself can be kept, and printed later */
	VALUE_UUID	  /* so can the 16 bytes that it points to */
} ValueShape;

typedef struct ValueEncoder ValueEncoder;

struct ValueEncoder
{
	void (*append)(ValueEncoder *encoder, Datum value, StringInfo out);
	ValueShape shape;
	ValuePrint *print; /* for the last two shapes */
};

/*
 * Appends a non-null value, with no terminator.  It may leave garbage in the
 * current memory context, and is safe in parallel mode.
 */
static inline void
value_append(ValueEncoder *encoder, Datum value, StringInfo out)
{
	encoder->append(encoder, value, out);
}

static inline bool
varlena_is_toasted(struct varlena *stored)
{
	return VARATT_IS_EXTERNAL(stored) || VARATT_IS_COMPRESSED(stored);
}

/* Finds the bytes of a non-null value, if they already lie in memory as they will be stored. */
static inline bool
value_in_place(const ValueEncoder *encoder, Datum value, HFileBytes *bytes)
{
	struct varlena *string = (struct varlena *) DatumGetPointer(value);

	if (encoder->shape != VALUE_STRING || varlena_is_toasted(string))
		return false;
	*bytes = hfile_bytes(VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));
	return true;
}

/* The bytes of a non-null value: where they lie if possible, or else in scratch. */
static inline HFileBytes
value_bytes(ValueEncoder *encoder, Datum value, StringInfo scratch)
{
	HFileBytes bytes;

	if (value_in_place(encoder, value, &bytes))
		return bytes;
	scratch->len = 0;
	value_append(encoder, value, scratch);
	return hfile_bytes(scratch->data, scratch->len);
}

#endif /* EXPORT_VALUE_ENCODER_H */
