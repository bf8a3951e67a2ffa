/*
 * verify_regions.c
 *	  Checks the files of one family against the regions, and against each other.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "utils/memutils.h"

#include "format/key.h"
#include "store/cursor.h"
#include "store/verify_internal.h"

/* What one file repeats of others. */
typedef struct Repeats
{
	int64 cells;
	const Subject *other; /* that has the first of them */
	char *first;
} Repeats;

/* The number of splits that are not above the row. */
static int
region_of(const VerifyRequest *request, HFileBytes row)
{
	int low = 0;
	int high = request->nsplits;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (hfile_bytes_compare(request->splits[middle], row) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A cursor that goes by the files alone, since the manifest may be what is wrong. */
static Cursor *
open_cursor(const Lookup *lookup, List *subjects, HFileBytes start)
{
	List *files = NIL;
	Cursor *cursor;
	ListCell *cell;

	foreach(cell, subjects)
		files = lappend(files, lookup_item(lookup, ((Subject *) lfirst(cell))->item->path));
	cursor = cursor_create(lookup, files, ((Subject *) linitial(subjects))->request->executor);
	cursor_scan(cursor, start, hfile_bytes("", 0));
	return cursor;
}

static void
report_crossing(const Lookup *lookup, Subject *subject, HFileBytes split)
{
	Cursor *cursor = open_cursor(lookup, list_make1(subject), split);
	uint8 *row = palloc(HFILE_MAX_ROW_LEN);
	size_t row_len = 0;
	int64 rows = 0;
	const HFileEntry *entry;

	while ((entry = cursor_next(cursor)) != NULL)
	{
		if (hfile_bytes_equal(entry->row, hfile_bytes(row, row_len)))
			continue;
		row_len = entry->row.len;
		memcpy(row, entry->row.data, row_len);
		rows++;
	}
	verify_report(subject,
				  "The file crosses the split key \"%s\", so HBase's loader must rewrite it. "
				  "Rows outside the region that it starts in: %lld, up to \"%s\".",
				  hfile_show(split).text, (long long) rows, hfile_show(subject->last_row).text);
}

static void
check_crossings(const Lookup *lookup, List *subjects)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_export file", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	ListCell *cell;

	foreach(cell, subjects)
	{
		Subject *subject = lfirst(cell);
		int region = region_of(subject->request, subject->first_row);

		if (region_of(subject->request, subject->last_row) > region)
			report_crossing(lookup, subject, subject->request->splits[region]);
		MemoryContextReset(context);
	}
	MemoryContextSwitchTo(caller);
}

/* Without splits, the regions are those that the export was written for. */
static int
first_region(const Subject *subject)
{
	if (subject->request->splits == NULL)
		return subject->item->summary->region;
	return region_of(subject->request, subject->first_row);
}

/* The loader cuts a file that crosses a split, and counts each part in its region. */
static bool
reaches_region(const Subject *subject, int region)
{
	return subject->request->splits != NULL &&
		   region_of(subject->request, subject->last_row) >= region;
}

static void
check_file_counts(List *subjects)
{
	List *present = NIL; /* the files with rows in the region at hand */
	ListCell *cell;

	foreach(cell, subjects)
	{
		Subject *subject = lfirst(cell);
		int region = first_region(subject);
		ListCell *next = lnext(subjects, cell);
		List *staying = NIL;
		ListCell *other;

		present = lappend(present, subject);
		if (next != NULL && first_region(lfirst(next)) == region)
			continue;
		if (list_length(present) > LOADER_MAX_FILES)
			verify_report(subject,
						  "The family has %d files in region %d, but HBase's loader refuses more "
						  "than %d unless hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily "
						  "is raised, as hfile-load does.",
						  list_length(present), region, LOADER_MAX_FILES);
		foreach(other, present)
			if (next != NULL && reaches_region(lfirst(other), first_region(lfirst(next))))
				staying = lappend(staying, lfirst(other));
		list_free(present);
		present = staying;
	}
}

/* Files in order of first row: those that overlap another. */
static List *
find_overlapping(List *subjects)
{
	List *overlapping = NIL;
	Subject *furthest = NULL;
	bool furthest_added = false;
	ListCell *cell;

	foreach(cell, subjects)
	{
		Subject *subject = lfirst(cell);
		bool overlaps =
			furthest != NULL && hfile_bytes_compare(subject->first_row, furthest->last_row) <= 0;

		if (overlaps && !furthest_added)
			overlapping = lappend(overlapping, furthest);
		if (overlaps)
			overlapping = lappend(overlapping, subject);
		if (!overlaps || hfile_bytes_compare(subject->last_row, furthest->last_row) > 0)
			furthest = subject;
		furthest_added = overlaps;
	}
	return overlapping;
}

static void
count_repeats(const Lookup *lookup, List *subjects, Repeats *repeats)
{
	Cursor *cursor = open_cursor(lookup, subjects, hfile_bytes("", 0));
	const HFileEntry *entry;
	StringInfoData flat;
	HFileKey previous = {0};
	int previous_file = -1;

	initStringInfo(&flat);
	while ((entry = cursor_next(cursor)) != NULL)
	{
		HFileKey key = hfile_cell_key(entry->row, entry->family, &entry->cell);
		int file = cursor_file_number(cursor);

		if (previous_file < 0 || hfile_key_compare(&key, &previous) != 0)
		{
			enlargeStringInfo(&flat, (int) hfile_key_len(&key));
			hfile_put_key((uint8 *) flat.data, &key);
			(void) hfile_key_parse(hfile_bytes(flat.data, hfile_key_len(&key)), &previous);
			previous_file = file;
		}
		else if (file != previous_file && repeats[file].cells++ == 0)
		{
			repeats[file].other = list_nth(subjects, previous_file);
			repeats[file].first =
				psprintf("%s/%s:%s@%lld", hfile_show(key.row).text, hfile_show(key.family).text,
						 hfile_show(key.qualifier).text, (long long) key.timestamp);
		}
	}
}

/* Overlap alone is harmless. */
static void
check_repeats(const Lookup *lookup, List *subjects)
{
	List *overlapping = find_overlapping(subjects);
	Repeats *repeats = palloc0(list_length(overlapping) * sizeof(Repeats));

	if (overlapping != NIL)
		count_repeats(lookup, overlapping, repeats);
	for (int i = 0; i < list_length(overlapping); i++)
		if (repeats[i].cells > 0)
			verify_report(list_nth(overlapping, i),
						  "The cell \"%s\" is also in file \"%s\", and after a load it is chance "
						  "which one HBase serves. Cells that this file repeats: %lld.",
						  repeats[i].first, name_shown(repeats[i].other->item->path),
						  (long long) repeats[i].cells);
}

static int
compare_first_rows(const ListCell *left, const ListCell *right)
{
	const Subject *a = lfirst(left);
	const Subject *b = lfirst(right);
	int order = hfile_bytes_compare(a->first_row, b->first_row);

	return order != 0 ? order : strcmp(a->item->path, b->item->path);
}

void
verify_regions(const Lookup *lookup, List *subjects)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_export family", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);

	list_sort(subjects, compare_first_rows);
	check_crossings(lookup, subjects);
	if (((Subject *) linitial(subjects))->request->splits != NULL || lookup->manifest != NULL)
		check_file_counts(subjects);
	check_repeats(lookup, subjects);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}
