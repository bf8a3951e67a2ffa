/*
 * sync.h
 *	  The stage of a series' run that lets through only what has changed.
 */
#ifndef EXPORT_SYNC_H
#define EXPORT_SYNC_H

#include "export/writers.h"
#include "store/series.h"

typedef struct Sync Sync;

/*
 * The schema has all the query's families, and gains those of earlier runs.
 * The run's counts go to the manifest.
 */
extern Sync *sync_create(const SeriesHead *head, Schema *schema, const ExportOptions *options,
						 Output *output, Writers *writers, Manifest *manifest);

/* Takes the query's rows in key order.  Their only markers are those of NULLs. */
extern void sync_row(Sync *sync, Row *row);

/* Deletes the rows that never came, and completes the state. */
extern void sync_finish(Sync *sync);

#endif /* EXPORT_SYNC_H */
