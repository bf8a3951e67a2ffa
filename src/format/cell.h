/*
 * cell.h
 *	  HBase's cells, their limits and their order.
 */
#ifndef HFILE_CELL_H
#define HFILE_CELL_H

#include "format/bytes.h"

#define HFILE_MAX_ROW_LEN 32767
#define HFILE_MAX_FAMILY_LEN 127

/* 2^63 - 1 means "now" to HBase, and in a file would outrank every later write. */
#define HFILE_MAX_TIMESTAMP (INT64_MAX - 1)

/* As milliseconds this range is 1970 to 1973; as seconds, 2001 to 5138. */
static inline bool
hfile_looks_like_seconds(int64_t timestamp)
{
	return timestamp >= INT64_C(1000000000) && timestamp <= INT64_C(100000000000);
}

/* As milliseconds it would be after the year 5138. */
static inline bool
hfile_looks_like_microseconds(int64_t timestamp)
{
	return timestamp > INT64_C(100000000000000);
}

#define HFILE_NO_TTL (-1)

/* The stored type codes.  At one timestamp the higher code sorts first. */
typedef enum HFileKind
{
	HFILE_PUT = 4,
	HFILE_DELETE_VERSION = 8,
	HFILE_DELETE_FAMILY_VERSION = 10,
	HFILE_DELETE_COLUMN = 12,
	HFILE_DELETE_FAMILY = 14
} HFileKind;

/* A cell without its row and family, which a run of cells shares. */
typedef struct HFileCell
{
	HFileBytes qualifier;
	HFileBytes value;
	int64_t timestamp;
	int64_t ttl; /* milliseconds, or HFILE_NO_TTL */
	HFileKind kind;
} HFileCell;

/* A cell with its place. */
typedef struct HFileEntry
{
	HFileBytes row;
	HFileBytes family;
	HFileCell cell;
} HFileEntry;

/* "put", "delete_column" and so on; NULL for an unknown code. */
extern const char *hfile_kind_name(HFileKind kind);

/* Why HBase refuses this family name, as a sentence; NULL if it is legal. */
extern const char *hfile_family_problem(HFileBytes family);

#endif /* HFILE_CELL_H */
