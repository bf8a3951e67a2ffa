/*
 * verifier.h
 *	  Finds, in one pass, whatever in one file would make HBase refuse it, skip
 *	  it or read it wrongly.
 *
 * If it finds nothing, a scan sees as many cells as the file records, in order,
 * and a get finds each of them through the key range, the bloom filters and the
 * index, and finds no other.
 */
#ifndef HFILE_VERIFIER_H
#define HFILE_VERIFIER_H

#include "format/reader.h"
#include "format/stats.h"

/* The verifier stops at this many. */
#define HFILE_MAX_PROBLEMS 100

typedef struct HFileVerifier HFileVerifier;

typedef struct HFileChecks
{
	/* Takes one problem, as a sentence.  It need not return. */
	void (*report)(void *arg, int64_t offset, const char *problem);
	void *arg;

	HFileBytes family;		   /* that the cells must have; data may be NULL for any legal one */
	bool allow_any_timestamps; /* even those that look like seconds or microseconds */
	HFileReadOptions options;
} HFileChecks;

typedef struct HFileVerdict
{
	int problems;
	bool complete;	  /* every cell could be read */
	HFileStats stats; /* of the cells read; its rows belong to the verifier */
} HFileVerdict;

/* Calls no callback.  The family's bytes must outlive the verifier. */
extern HFileVerifier *hfile_verifier_create(HFileSource source, const HFileChecks *checks,
											HFileError *error);

/*
 * Runs once, and fails only for lack of memory: a damaged or unsupported file
 * is a problem to report.  When it returns, none of its tasks is left.
 */
extern bool hfile_verifier_run(HFileVerifier *verifier, HFileVerdict *verdict, HFileError *error);

/* No task of the verifier may be running, or start later. */
extern void hfile_verifier_free(HFileVerifier *verifier);

#endif /* HFILE_VERIFIER_H */
