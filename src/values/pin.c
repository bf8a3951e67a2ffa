/*
 * pin.c
 *	  Runs a conversion to or from text under PostgreSQL's default settings and UTC.
 *
 * The query that supplies the values must keep the session's settings, so they
 * change around every single call.  Most are plain variables, swapped in a few
 * nanoseconds.  Two have caches behind them and go through the GUC machinery, as
 * a function's SET clause does.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "pgtime.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/bytea.h"
#include "utils/float.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/pg_locale.h"
#include "utils/typcache.h"
#include "utils/xml.h"
#include "values/pin.h"

#define DEFAULT_MONETARY "C"
#define DEFAULT_SEARCH_PATH "\"$user\", public"

typedef struct Settings
{
	pg_tz *timezone;
	int date_style;
	int date_order;
	int interval_style;
	int extra_float_digits;
	int bytea_output;
	int xmlbinary;
	int xmloption;
	bool quote_all_identifiers;
	bool array_nulls;
} Settings;

static Settings
current_settings(void)
{
	return (Settings){
		.timezone = session_timezone,
		.date_style = DateStyle,
		.date_order = DateOrder,
		.interval_style = IntervalStyle,
		.extra_float_digits = extra_float_digits,
		.bytea_output = bytea_output,
		.xmlbinary = xmlbinary,
		.xmloption = xmloption,
		.quote_all_identifiers = quote_all_identifiers,
		.array_nulls = Array_nulls,
	};
}

static Settings
default_settings(void)
{
	static pg_tz *utc = NULL;

	/* The POSIX spelling needs no time zone database. */
	if (unlikely(utc == NULL))
		utc = pg_tzset("UTC0");

	return (Settings){
		.timezone = utc,
		.date_style = USE_ISO_DATES,
		.date_order = DATEORDER_MDY,
		.interval_style = INTSTYLE_POSTGRES,
		.extra_float_digits = 1,
		.bytea_output = BYTEA_OUTPUT_HEX,
		.xmlbinary = XMLBINARY_BASE64,
		.xmloption = XMLOPTION_CONTENT,
		.quote_all_identifiers = false,
		.array_nulls = true,
	};
}

static inline void
apply_settings(Settings settings)
{
	session_timezone = settings.timezone;
	DateStyle = settings.date_style;
	DateOrder = settings.date_order;
	IntervalStyle = settings.interval_style;
	extra_float_digits = settings.extra_float_digits;
	bytea_output = settings.bytea_output;
	xmlbinary = settings.xmlbinary;
	xmloption = settings.xmloption;
	quote_all_identifiers = settings.quote_all_identifiers;
	Array_nulls = settings.array_nulls;
}

static Datum
call_with_default_variables(PinnedCall *call, void *state, Datum value)
{
	const Settings session = current_settings();
	Datum result;

	apply_settings(default_settings());
	PG_TRY();
	{
		result = call(state, value);
	}
	PG_FINALLY();
	{
		apply_settings(session);
	}
	PG_END_TRY();
	return result;
}

/* GUC_ACTION_SAVE is the one kind of change that parallel mode allows. */
static void
pin_option(const char *name, const char *current, const char *wanted)
{
	if (strcmp(current, wanted) != 0)
		(void) set_config_option(name, wanted, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
								 false);
}

Datum
call_pinned(int pins, PinnedCall *call, void *state, Datum value)
{
	int level;
	Datum result;

	if (likely(pins == 0))
		return call_with_default_variables(call, state, value);

	level = NewGUCNestLevel();
	if (pins & PIN_MONETARY)
		pin_option("lc_monetary", locale_monetary, DEFAULT_MONETARY);
	if (pins & PIN_SEARCH_PATH)
		pin_option("search_path", namespace_search_path, DEFAULT_SEARCH_PATH);
	result = call_with_default_variables(call, state, value);
	AtEOXact_GUC(true, level);
	return result;
}

static int
pins_for_fields(Oid type)
{
	TupleDesc fields = lookup_rowtype_tupdesc(type, -1);
	int pins = 0;

	for (int i = 0; i < fields->natts; i++)
	{
		if (!TupleDescAttr(fields, i)->attisdropped)
			pins |= pins_for_type(TupleDescAttr(fields, i)->atttypid);
	}
	ReleaseTupleDesc(fields);
	return pins;
}

int
pins_for_type(Oid type)
{
	Oid element;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	switch (type)
	{
		case MONEYOID:
			return PIN_MONETARY;
		case REGCLASSOID:
		case REGCOLLATIONOID:
		case REGCONFIGOID:
		case REGDICTIONARYOID:
		case REGOPERATOROID:
		case REGOPEROID:
		case REGPROCEDUREOID:
		case REGPROCOID:
		case REGTYPEOID:
			return PIN_SEARCH_PATH;
		default:
			break;
	}

	switch (get_typtype(type))
	{
		case TYPTYPE_COMPOSITE:
			return pins_for_fields(type);
		case TYPTYPE_DOMAIN:
			return pins_for_type(getBaseType(type));
		case TYPTYPE_MULTIRANGE:
			return pins_for_type(get_multirange_range(type));
		case TYPTYPE_RANGE:
			return pins_for_type(get_range_subtype(type));
		case TYPTYPE_PSEUDO:
			/* A record or an anyarray can hold anything. */
			return PIN_MONETARY | PIN_SEARCH_PATH;
		default:
			element = get_element_type(type);
			return OidIsValid(element) ? pins_for_type(element) : 0;
	}
}
