/*
 * tally.h
 *	  What the file info says about the kinds and timestamps of a file's cells.
 *
 * The writer keeps a tally to record it, and the verifier to check the record.
 */
#ifndef HFILE_TALLY_H
#define HFILE_TALLY_H

#include "format/cell.h"
#include "format/wire.h"

typedef struct HFileTally
{
	int64_t min_timestamp;
	int64_t max_timestamp;
	int64_t earliest_put;
	int64_t deletes;
	int64_t family_deletes;
	bool hides_older; /* some marker covers every older version */
} HFileTally;

#define HFILE_EMPTY_TALLY                                                                          \
	((HFileTally){.min_timestamp = INT64_MAX, .max_timestamp = -1, .earliest_put = INT64_MAX})

HFILE_INLINE bool
hfile_deletes_family(HFileKind kind)
{
	return kind == HFILE_DELETE_FAMILY || kind == HFILE_DELETE_FAMILY_VERSION;
}

HFILE_INLINE void
hfile_tally_add(HFileTally *tally, int64_t timestamp, HFileKind kind)
{
	if (kind != HFILE_PUT)
	{
		tally->deletes++;
		tally->family_deletes += hfile_deletes_family(kind);
		tally->hides_older |= kind >= HFILE_DELETE_COLUMN;
	}
	else if (timestamp < tally->earliest_put)
		tally->earliest_put = timestamp;
	if (timestamp < tally->min_timestamp)
		tally->min_timestamp = timestamp;
	if (timestamp > tally->max_timestamp)
		tally->max_timestamp = timestamp;
}

/* Where TIMERANGE starts: a read of any earlier time must still see the markers. */
static inline int64_t
hfile_tally_range_start(const HFileTally *tally)
{
	return tally->hides_older && tally->min_timestamp > 0 ? 0 : tally->min_timestamp;
}

#endif /* HFILE_TALLY_H */
