/*
 * sorter.h
 *	  A stable sort of records by the bytes of their keys, in bounded memory.
 */
#ifndef EXPORT_SORTER_H
#define EXPORT_SORTER_H

#include "export/merge.h"
#include "export/pool.h"

typedef struct Sorter Sorter;

/* It lives in the pool's memory context, and takes its memory only as records arrive. */
extern Sorter *sorter_create(Pool *pool, size_t memory);

/* Copies the record. */
extern void sorter_add(Sorter *sorter, SortRecord record);

/* Ends the input, and gives up as much of this memory as it can.  Only before sorter_read(). */
extern void sorter_make_room(Sorter *sorter, size_t wanted);

/* Ends the input, and returns the records in order.  Another call starts from the first again. */
extern Merge *sorter_read(Sorter *sorter);

/* Forgets all records and deletes the temporary file. */
extern void sorter_reset(Sorter *sorter);

#endif /* EXPORT_SORTER_H */
