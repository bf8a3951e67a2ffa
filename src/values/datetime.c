/*
 * datetime.c
 *	  Dates, times and intervals: default text in UTC, or milliseconds since 1970.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/timestamp.h"
#include "store/clock.h"
#include "values/digits.h"
#include "values/types.h"

#define MSECS_PER_DAY (USECS_PER_DAY / 1000)

/* From Java's epoch to PostgreSQL's. */
#define EPOCH_DAYS (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE)

#define MAX_INTERVAL_LEN                                                                           \
	((int) sizeof("-178956970 years -11 mons -2147483648 days -2562047788:00:54.775808"))

static inline int64
floor_divide(int64 value, int64 divisor)
{
	return value / divisor - (value % divisor < 0);
}

/*
 * The era comes last in a value, so it is left to the caller.
 *
 * This is j2date in fewer steps, by the method of Neri and Schneider.  It counts
 * from 1 March 4801 BC, so that leap days end its years and centuries.
 */
static pg_attribute_always_inline char *
put_date(char *to, DateADT date, bool *before_christ)
{
	uint64 quarter_days = 4 * (uint64) ((int64) date + POSTGRES_EPOCH_JDATE + 32044) + 3;
	uint32 in_century = (uint32) (quarter_days % 146097) | 3;
	uint32 day_of_year = in_century % 1461 / 4;
	uint32 months = 2141 * day_of_year + 197913; /* with 16 bits of fraction */
	bool next_year = day_of_year >= 306;
	int year = (int) (quarter_days / 146097 * 100 + in_century / 1461) + next_year - 4800;

	*before_christ = year <= 0;
	if (unlikely(*before_christ))
		year = 1 - year;

	to = likely(year < 10000) ? put_4_digits(to, year) : put_unsigned(to, year);
	*to++ = '-';
	to = put_2_digits(to, (months >> 16) - MONTHS_PER_YEAR * next_year);
	*to++ = '-';
	return put_2_digits(to, (months & 0xFFFF) / 2141 + 1);
}

static inline char *
put_suffix(char *to, const char suffix[3])
{
	memcpy(to, suffix, 3);
	return to + 3;
}

/* Only an interval has more than two digits of hours. */
static pg_attribute_always_inline char *
put_time(char *to, uint64 microseconds)
{
	uint64 hours = microseconds / USECS_PER_HOUR;
	uint32 in_hour = (uint32) (microseconds % USECS_PER_HOUR);
	uint32 seconds = in_hour / (uint32) USECS_PER_SEC;

	to = likely(hours < 100) ? put_2_digits(to, (uint32) hours) : put_unsigned(to, hours);
	*to++ = ':';
	to = put_2_digits(to, seconds / SECS_PER_MINUTE);
	*to++ = ':';
	to = put_2_digits(to, seconds % SECS_PER_MINUTE);
	return put_millionths(to, in_hour % (uint32) USECS_PER_SEC);
}

static void
refuse_infinite(void)
{
	ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
					errmsg("cannot encode an infinite date or timestamp in binary format"),
					errdetail("The format is a count of milliseconds since 1970."),
					errhint("Replace it with NULL or a finite value, or cast it to text.")));
}

static void
refuse_out_of_range(const char *type)
{
	ereport(ERROR, (errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
					errmsg("binary value is out of range for type %s", type),
					errdetail("The format is a count of milliseconds since 1970."),
					errhint("Use the type and format that the value was written with.")));
}

char *
print_date(char *to, Datum value)
{
	DateADT date = DatumGetDateADT(value);
	bool before_christ;

	if (unlikely(DATE_NOT_FINITE(date)))
		return stpcpy(to, DATE_IS_NOBEGIN(date) ? EARLY : LATE);
	to = put_date(to, date, &before_christ);
	return before_christ ? put_suffix(to, " BC") : to;
}

void
binary_date(ValueEncoder *encoder, Datum value, StringInfo out)
{
	DateADT date = DatumGetDateADT(value);

	if (unlikely(DATE_NOT_FINITE(date)))
		refuse_infinite();
	append_big_endian(out, date * MSECS_PER_DAY + EPOCH_MSECS, 8);
}

Datum
read_date(HFileBytes bytes)
{
	int64 millis = (int64) read_big_endian(bytes, 8, DATEOID);
	int64 date = millis / MSECS_PER_DAY - EPOCH_DAYS;

	if (!IS_VALID_DATE(date))
		refuse_out_of_range("date");
	if (millis % MSECS_PER_DAY != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
						errmsg("invalid binary value for type %s", "date"),
						errdetail("It is not a midnight in UTC."),
						errhint("Decode it as timestamp with time zone.")));
	return DateADTGetDatum((DateADT) date);
}

char *
print_time(char *to, Datum value)
{
	return put_time(to, DatumGetTimeADT(value));
}

static pg_attribute_always_inline char *
put_timestamp(char *to, Timestamp timestamp, bool with_zone)
{
	int64 date;
	bool before_christ;

	if (unlikely(TIMESTAMP_NOT_FINITE(timestamp)))
		return stpcpy(to, TIMESTAMP_IS_NOBEGIN(timestamp) ? EARLY : LATE);
	date = floor_divide(timestamp, USECS_PER_DAY);
	to = put_date(to, (DateADT) date, &before_christ);
	*to++ = ' ';
	to = put_time(to, timestamp - date * USECS_PER_DAY);
	if (with_zone)
		to = put_suffix(to, "+00");
	return before_christ ? put_suffix(to, " BC") : to;
}

char *
print_timestamp(char *to, Datum value)
{
	return put_timestamp(to, DatumGetTimestamp(value), false);
}

char *
print_timestamptz(char *to, Datum value)
{
	return put_timestamp(to, DatumGetTimestampTz(value), true);
}

/* A timestamp without time zone counts as UTC, so both types share their binary form. */
void
binary_timestamp(ValueEncoder *encoder, Datum value, StringInfo out)
{
	Timestamp timestamp = DatumGetTimestamp(value);

	if (unlikely(TIMESTAMP_NOT_FINITE(timestamp)))
		refuse_infinite();
	append_big_endian(out, epoch_millis(timestamp), 8);
}

Datum
read_timestamp(HFileBytes bytes)
{
	int64 millis = (int64) read_big_endian(bytes, 8, TIMESTAMPOID);

	if (millis < epoch_millis(MIN_TIMESTAMP) || millis >= epoch_millis(END_TIMESTAMP))
		refuse_out_of_range("timestamp");
	return TimestampGetDatum((millis - EPOCH_MSECS) * 1000);
}

/* A positive field shows its sign only after a negative one. */
static inline char *
put_field_sign(char *to, int64 field, bool *after_negative)
{
	if (field < 0 || *after_negative)
		*to++ = field < 0 ? '-' : '+';
	*after_negative = field < 0;
	return to;
}

static pg_attribute_always_inline char *
put_field(char *to, int field, const char *unit, bool *after_negative)
{
	if (field == 0)
		return to;
	to = stpcpy(put_unsigned(put_field_sign(to, field, after_negative), magnitude(field)), unit);
	if (field != 1)
		*to++ = 's';
	*to++ = ' ';
	return to;
}

void
text_interval(ValueEncoder *encoder, Datum value, StringInfo out)
{
	const Interval *interval = DatumGetIntervalP(value);
	bool after_negative = false;
	char *start;
	char *to;

	if (unlikely(INTERVAL_NOT_FINITE(interval)))
	{
		appendStringInfoString(out, interval->month < 0 ? EARLY : LATE);
		return;
	}
	start = append_begin(out, MAX_INTERVAL_LEN);
	to = put_field(start, interval->month / MONTHS_PER_YEAR, " year", &after_negative);
	to = put_field(to, interval->month % MONTHS_PER_YEAR, " mon", &after_negative);
	to = put_field(to, interval->day, " day", &after_negative);
	if (interval->time != 0 || to == start)
		to = put_time(put_field_sign(to, interval->time, &after_negative),
					  magnitude(interval->time));
	else
		to--; /* the space after the last field */
	append_end(out, to);
}
