/*
 * replace.h
 *	  Writes a row so that it takes the place of the stored one.
 */
#ifndef EXPORT_REPLACE_H
#define EXPORT_REPLACE_H

#include "export/writers.h"

/* A set of families, by their numbers. */
typedef struct FamilySet
{
	int count;
	uint8 members[MAX_FAMILIES];
} FamilySet;

static inline void
family_set_add(FamilySet *set, int family)
{
	set->members[set->count++] = (uint8) family;
}

/* Deletes these families of a row, as of one millisecond before the timestamp. */
extern void clear_families(Writers *writers, HFileBytes key, int64 timestamp,
						   const FamilySet *families);

/* Does the same at the row's timestamp, and writes its cells in these families alone. */
extern void replace_families(Writers *writers, Row *row, const FamilySet *families);

#endif /* EXPORT_REPLACE_H */
