/*
 * sample.h
 *	  Sorted cells for tests, and files in memory that hold them.
 */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "format/buffer.h"
#include "format/reader.h"
#include "format/writer.h"

#define SAMPLE_FAMILY "cf"
#define SAMPLE_TIME 1700000000000

/* It starts zeroed.  Each string has an allocation of its own, so that ASan sees its end. */
typedef struct Sample
{
	HFileEntry *entries;
	size_t count;
} Sample;

/* How to write a sample.  The sizes are HBase's if they are 0. */
typedef struct Recipe
{
	HFileSettings settings;
	size_t index_block_size;
	size_t bloom_chunk_size;
	HFileExecutor *executor; /* optional */
	bool splits_rows;		 /* passes a row's cells in several calls */
} Recipe;

/* Copies the cell.  The caller keeps the order. */
extern void sample_add(Sample *sample, HFileBytes row, HFileCell cell);

/* Awkward keys and values of every kind: prefixes of each other, repeats, bytes 00 and FF. */
extern Sample random_sample(size_t nrows, bool with_ttls);
extern void sample_free(Sample *sample);

/* Walks through every codec, framing, encoding and bloom type, with tags and without. */
extern bool nth_settings(int n, HFileSettings *settings);

/* A short description, valid until the next call. */
extern const char *settings_name(const HFileSettings *settings);

extern HFileSink buffer_sink(HFileBuffer *file);
extern HFileSource buffer_source(const HFileBuffer *file);

/* Bails out on failure. */
extern HFileBuffer write_sample(const Sample *sample, const Recipe *recipe);

#endif /* TEST_SAMPLE_H */
