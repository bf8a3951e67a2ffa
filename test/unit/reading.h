/*
 * reading.h
 *	  Reads files in memory back, and compares them with their samples.
 */
#ifndef TEST_READING_H
#define TEST_READING_H

#include "format/verifier.h"
#include "sample.h"

typedef struct Findings
{
	int count;
	bool complete;
	int64_t rows;
	int64_t cells;
	int64_t first_offset;
	char first[1024]; /* the first problem */
	char last[1024];
} Findings;

/* Bails out on failure.  The options are optional. */
extern HFileReader *open_file(const HFileBuffer *file, const HFileReadOptions *options);

/* Whether the reader's next cells are the sample's from start up to end. */
extern bool reads_cells(HFileReader *reader, const Sample *sample, size_t start, size_t end);
extern bool reads_nothing(HFileReader *reader);

/* Whether a scan, and a get of each row, give just the sample's cells. */
extern bool reads_back(const HFileBuffer *file, const Sample *sample,
					   const HFileReadOptions *options);

/* The error from opening and scanning; its kind is HFILE_OK if there is none. */
extern HFileError scan_error(const HFileBuffer *file);

/* Sets the callback in checks. */
extern Findings verify_file(const HFileBuffer *file, HFileChecks checks);

#endif /* TEST_READING_H */
