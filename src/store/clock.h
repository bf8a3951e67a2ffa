/*
 * clock.h
 *	  Time as HBase and manifests count it.
 */
#ifndef STORE_CLOCK_H
#define STORE_CLOCK_H

#include "datatype/timestamp.h"

/* PostgreSQL's epoch, in milliseconds since 1970. */
#define EPOCH_MSECS ((POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * (USECS_PER_DAY / 1000))

/* Milliseconds since 1970, rounded down, of a finite timestamp. */
static inline int64
epoch_millis(TimestampTz timestamp)
{
	return timestamp / 1000 - (timestamp % 1000 < 0) + EPOCH_MSECS;
}

#endif /* STORE_CLOCK_H */
