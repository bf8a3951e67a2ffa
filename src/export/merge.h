/*
 * merge.h
 *	  Reads sorted runs as one.  Equal keys come in the order of their runs.
 */
#ifndef EXPORT_MERGE_H
#define EXPORT_MERGE_H

#include "export/run.h"
#include "export/spill.h"

typedef struct Merge Merge;

/* A merge allocates in the memory context that is current now. */
extern Merge *merge_create(void);

/* Starts over on these runs.  Each one in the file gets a buffer of buffer_size. */
extern void merge_start(Merge *merge, const Run *runs, int nruns, const Spill *spill,
						size_t buffer_size);

/* Frees the buffers. */
extern void merge_stop(Merge *merge);

/* How many leading bytes all keys are known to share. */
extern size_t merge_shared(const Merge *merge);

/*
 * Returns false at the end.  The record is valid until the next call, and
 * *key_repeats tells whether the next one has the same key.
 */
extern bool merge_next(Merge *merge, SortRecord *record, bool *key_repeats);

#endif /* EXPORT_MERGE_H */
