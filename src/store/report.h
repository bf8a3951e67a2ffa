/*
 * report.h
 *	  Raises the format library's failures as PostgreSQL errors.
 */
#ifndef STORE_REPORT_H
#define STORE_REPORT_H

#include "format/error.h"

extern void report_write_error(const HFileError *error);

/* The hint is for a damaged file. */
extern void report_read_error(const HFileError *error, const char *path, const char *hint);

#endif /* STORE_REPORT_H */
