/*
 * radix.h
 *	  Sorts one batch of records into a run.  Safe on a helper thread.
 */
#ifndef EXPORT_RADIX_H
#define EXPORT_RADIX_H

#include "export/run.h"

/* Working space for each record. */
#define RADIX_BYTES_PER_RECORD 16

/* The size that both buffers need for count records of len bytes in all. */
static inline size_t
radix_buffer_size(size_t len, size_t count)
{
	return len + MAXIMUM_ALIGNOF + count * RADIX_BYTES_PER_RECORD + RUN_PADDING;
}

/*
 * Copies the records at the start of batch to out, in key order.  Equal keys
 * keep their order.  There must be at least one record, and under 4 GB.
 */
extern Run radix_sort(uint8 *batch, size_t len, size_t count, uint8 *out);

#endif /* EXPORT_RADIX_H */
