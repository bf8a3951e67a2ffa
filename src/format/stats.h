/*
 * stats.h
 *	  What a file holds, as its writer or its verifier counts it.
 */
#ifndef HFILE_STATS_H
#define HFILE_STATS_H

#include "format/bytes.h"

typedef struct HFileStats
{
	HFileBytes first_row;
	HFileBytes last_row;
	int64_t rows;
	int64_t cells; /* delete markers included */
	int64_t deletes;
	int64_t min_timestamp; /* of the cells; TIMERANGE may start lower */
	int64_t max_timestamp;
	int64_t bytes;
	int64_t raw_bytes; /* the cells before encoding and compression */
} HFileStats;

#endif /* HFILE_STATS_H */
