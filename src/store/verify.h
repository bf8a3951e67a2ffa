/*
 * verify.h
 *	  Finds what would keep an export, a folder or a file from loading whole and
 *	  reading right.
 *
 * The format library checks each file's inside.  This adds what HBase's loader
 * would skip or refuse, and what the manifest says.
 */
#ifndef STORE_VERIFY_H
#define STORE_VERIFY_H

#include "store/lookup.h"

/* hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily, by default. */
#define LOADER_MAX_FILES 32

/* The offset of a problem that lies at no place in a file. */
#define NO_OFFSET (-1)

typedef struct VerifyRequest
{
	/* Takes one problem, as a sentence.  The path is absolute. */
	void (*report)(void *arg, const char *path, int64 offset, const char *problem);
	void *arg;

	/* The table's regions start at these keys, which ascend; NULL if they are not known. */
	const HFileBytes *splits;
	int nsplits;

	/* May be NULL.  It must stop before the current memory context is deleted. */
	HFileExecutor *executor;
} VerifyRequest;

/* Damage is reported; only a name that cannot be looked up, or a failed read, is an ERROR. */
extern void verify_name(const char *name, const VerifyRequest *request);

#endif /* STORE_VERIFY_H */
