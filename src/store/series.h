/*
 * series.h
 *	  A numbered sequence of exports, each the difference from the one before.
 */
#ifndef STORE_SERIES_H
#define STORE_SERIES_H

#include "format/reader.h"
#include "store/stage.h"

/* Where a series stands before its next run. */
typedef struct SeriesHead
{
	int next_number;
	Manifest *last;	   /* NULL before the first run */
	char *state_path;  /* for messages; NULL if the last run left no rows */
	HFileSource state; /* readable until the transaction ends */
} SeriesHead;

/*
 * In place of stage_claim(): takes the series for this transaction and makes
 * the stage its next run.  The last run's state has the size and checksum that
 * its manifest gives.  At commit, runs that every table has loaded are pruned.
 */
extern SeriesHead *series_claim(Stage *stage, const char *series);

#endif /* STORE_SERIES_H */
