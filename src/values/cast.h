/*
 * cast.h
 *	  Applies SQL casts to datums.
 */
#ifndef VALUES_CAST_H
#define VALUES_CAST_H

#include "nodes/primnodes.h"

typedef struct ValueCast ValueCast;

/* Is source::target done by a function that did not come with PostgreSQL? */
extern bool value_cast_is_custom(Oid source, Oid target);

/* Allocated in the current memory context.  The cast must exist. */
extern ValueCast *value_cast_create(Oid source, Oid target, int32 typmod, CoercionContext context);

/* Under the session's settings.  *isnull describes the value, and then the result. */
extern Datum value_cast_apply(ValueCast *cast, Datum value, bool *isnull);

/* Under default settings, for a value that is not null; a null result is an error. */
extern Datum value_cast_apply_pinned(ValueCast *cast, Datum value);

#endif /* VALUES_CAST_H */
