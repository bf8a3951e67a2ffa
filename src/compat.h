/*
 * compat.h
 *	  What differs between the supported versions of PostgreSQL.
 */
#ifndef COMPAT_H
#define COMPAT_H

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#endif /* COMPAT_H */
