/*
 * options.h
 *	  The options argument of the calls that write.
 */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "export/options.h"
#include "values/value.h"

/* Where options are given.  Each accepts its own. */
typedef enum OptionScope
{
	SCOPE_EXPORT = 1 << 0, /* hfile_export() and hfile_agg() */
	SCOPE_SYNC = 1 << 1,
	SCOPE_FAMILY = 1 << 2 /* inside "families" */
} OptionScope;

typedef struct CallOptions
{
	OptionScope scope;
	char *family; /* in UTF-8, or NULL */
	ValueFormat format;
	ValueFormat key_format;
	bool check_timestamps;
	ExportOptions export;
} CallOptions;

/* Raises an error for anything wrong.  The result shares no memory with the argument. */
extern CallOptions *parse_options(NullableDatum given, OptionScope scope);

/*
 * Appends a split key, which must be above the last one; splits must have room.
 * A table's start keys begin with an empty one, so the first may be, and is left out.
 */
extern void add_split_key(HFileBytes *splits, int *nsplits, const bytea *given, bool is_first);

#endif /* API_OPTIONS_H */
