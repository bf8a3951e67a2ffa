/*
 * verify_internal.h
 *	  What the parts of verify_name() share.
 *
 * verify_layout.c compares what lies on disk with what should, verify.c checks
 * each file, and verify_regions.c checks the sound ones against each other.
 */
#ifndef STORE_VERIFY_INTERNAL_H
#define STORE_VERIFY_INTERNAL_H

#include "store/verify.h"

/* Something that problems are reported about. */
typedef struct Subject
{
	const VerifyRequest *request;
	StoredItem *item;
	int problems;

	/* Set once a file's cells have been read and found sound; empty before. */
	HFileBytes first_row;
	HFileBytes last_row;
} Subject;

extern Subject *verify_subject(const VerifyRequest *request, StoredItem *item);

/* Reports a problem that has no offset. */
extern void verify_report(Subject *subject, const char *format, ...) pg_attribute_printf(2, 3);

/* Returns Subjects for the files whose contents are to be checked, by family. */
extern List *verify_layout(const Lookup *lookup, const VerifyRequest *request);

/* Takes the sound files of one family. */
extern void verify_regions(const Lookup *lookup, List *subjects);

#endif /* STORE_VERIFY_INTERNAL_H */
