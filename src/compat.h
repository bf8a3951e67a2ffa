/*
 * compat.h
 *	  What differs between the supported versions of PostgreSQL.
 */
#ifndef COMPAT_H
#define COMPAT_H

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

/* Intervals can be infinite from 17 on. */
#if PG_VERSION_NUM < 170000
#define INTERVAL_NOT_FINITE(interval) false
#endif

#endif /* COMPAT_H */
