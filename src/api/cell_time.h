/*
 * cell_time.h
 *	  Timestamps and times to live, from SQL values to HBase's milliseconds.
 */
#ifndef API_CELL_TIME_H
#define API_CELL_TIME_H

/* Returns the base type of a source of timestamps, or raises an error that calls it what. */
extern Oid cell_timestamp_type(Oid type, const char *what);

/* type came from cell_timestamp_type().  check_unit refuses seconds and microseconds. */
extern int64 cell_timestamp(Datum value, Oid type, bool check_unit);

extern int64 cell_ttl(Datum interval);

#endif /* API_CELL_TIME_H */
