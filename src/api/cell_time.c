/*
 * cell_time.c
 *	  Converts and checks timestamps and times to live.
 *
 * A timestamp in the wrong unit loads without complaint, and then either loses
 * to every stored cell or outranks every later write.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "api/cell_time.h"
#include "format/cell.h"
#include "store/clock.h"

#define MILLISECONDS_PER_DAY (SECS_PER_DAY * INT64CONST(1000))

Oid
cell_timestamp_type(Oid type, const char *what)
{
	Oid base = getBaseType(type);

	/* An untyped literal arrives as text. */
	if (base != TIMESTAMPTZOID && base != INT8OID && base != INT4OID && base != INT2OID &&
		base != NUMERICOID && base != TEXTOID)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg("%s cannot have type %s", what, format_type_be(type)),
			 errdetail(
				 "A cell's timestamp is a timestamp with time zone, or milliseconds since 1970."),
			 errhint(base == TIMESTAMPOID ? "Name its time zone with AT TIME ZONE."
										  : "Cast it to timestamptz or bigint.")));
	return base;
}

static int64
from_timestamptz(Datum value)
{
	TimestampTz timestamp = DatumGetTimestampTz(value);

	if (TIMESTAMP_NOT_FINITE(timestamp))
		ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
						errmsg("cell timestamp cannot be infinite"),
						errhint("Give NULL instead, to use the export's timestamp.")));
	return epoch_millis(timestamp);
}

static int64
from_string(const char *string)
{
	const char *digits = string + (string[0] == '-');

	if (digits[strspn(digits, "0123456789")] == '\0')
		return pg_strtoint64(string);
	return from_timestamptz(DirectFunctionCall3(timestamptz_in, CStringGetDatum(string),
												ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

static int64
to_milliseconds(Datum value, Oid type)
{
	switch (type)
	{
		case TIMESTAMPTZOID:
			return from_timestamptz(value);
		case INT8OID:
			return DatumGetInt64(value);
		case INT4OID:
			return DatumGetInt32(value);
		case INT2OID:
			return DatumGetInt16(value);
		case NUMERICOID:
			return DatumGetInt64(
				DirectFunctionCall1(numeric_int8, DirectFunctionCall1(numeric_floor, value)));
		default:
			return from_string(TextDatumGetCString(value));
	}
}

int64
cell_timestamp(Datum value, Oid type, bool check_unit)
{
	int64 timestamp = to_milliseconds(value, type);
	bool like_seconds = hfile_looks_like_seconds(timestamp);

	if (timestamp < 0 || timestamp > HFILE_MAX_TIMESTAMP)
		ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
						errmsg("cell timestamp %lld is out of range", (long long) timestamp),
						errdetail("HBase takes milliseconds since 1970, from 0 to %lld.",
								  (long long) HFILE_MAX_TIMESTAMP)));
	if (check_unit && (like_seconds || hfile_looks_like_microseconds(timestamp)))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			 errmsg("cell timestamp %lld looks like %s", (long long) timestamp,
					like_seconds ? "seconds" : "microseconds"),
			 errdetail("HBase counts milliseconds since 1970."),
			 errhint(
				 "Convert it, or set the option \"check_timestamps\" to false if the table uses another unit.")));
	return timestamp;
}

int64
cell_ttl(Datum interval)
{
	const Interval *span = DatumGetIntervalP(interval);

	/* Years and months count as they do in extract(epoch from ...).  This cannot overflow. */
	int64 ttl = span->month / MONTHS_PER_YEAR * (SECS_PER_YEAR * INT64CONST(1000)) +
				(span->month % MONTHS_PER_YEAR * DAYS_PER_MONTH + (int64) span->day) *
					MILLISECONDS_PER_DAY +
				span->time / 1000;

	if (ttl <= 0)
		ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
						errmsg("time to live must be at least one millisecond"),
						errdetail("It counts from the cell's timestamp."),
						errhint("Leave out the rows that have already expired.")));
	return ttl;
}
