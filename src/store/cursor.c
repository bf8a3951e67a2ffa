/*
 * cursor.c
 *	  Merges the cells of many files.
 *
 * The files are dealt into lanes, within which they follow each other without
 * overlap; an export has one lane for each family.  A seek is then a binary
 * search in each lane, and a scan a merge of the lanes with one file open in
 * each.  Until the merge reaches a lane's next file, the file's first row stands
 * in for its first cell, so the file stays closed.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "format/key.h"
#include "store/cursor.h"
#include "store/stored_file.h"

/* Files that stay open after their lane has jumped elsewhere, for later seeks. */
#define MAX_IDLE_FILES 64

/* For the index and bloom blocks of all open files. */
#define CACHE_SIZE ((size_t) 32 << 20)

/* Decompressing ahead takes about 1 MB a lane. */
#define MAX_HELPED_LANES 16

typedef struct Member
{
	const StoredItem *item;
	int number;
	int64 sequence; /* 0 unless HBase flushed or compacted the file */
	HFileBytes first_row;
	HFileBytes last_row; /* empty if it is not known */
	StoredFile *file;	 /* NULL while closed */
	dlist_node node;	 /* in the idle list, while open and not its lane's current */
} Member;

typedef struct Lane
{
	Member *begin;
	Member *end;
	Member *current;
	const HFileEntry *entry; /* NULL until the merge reaches the current file */
} Lane;

struct Cursor
{
	MemoryContext context;
	const Lookup *lookup;
	HFileReadOptions options;
	Lane *lanes;
	int nlanes;
	dlist_head idle; /* the most recently used comes first */
	int nidle;

	/* The scan or get under way. */
	StringInfoData start;
	StringInfoData stop;
	bool one_row;
	Lane **ranked; /* from first to end, the lanes that may have more, in order */
	int first;
	int end;
	Lane *last; /* that gave the last cell; it is ranked first */
};

static inline HFileBytes
string_bytes(const StringInfoData *string)
{
	return hfile_bytes(string->data, (size_t) string->len);
}

static bool
ends_before(const Member *member, HFileBytes row)
{
	return member->last_row.len > 0 && hfile_bytes_compare(member->last_row, row) < 0;
}

/* Without a manifest, only the file itself knows its rows. */
static void
find_key_range(const Cursor *cursor, Member *member)
{
	const FileSummary *listed = member->item->summary;
	StoredFile *file;
	HFileSummary summary;

	if (listed != NULL)
	{
		member->first_row = listed->stats.first_row;
		member->last_row = listed->stats.last_row;
		return;
	}
	file = stored_file_open(cursor->lookup, member->item, &cursor->options);
	summary = hfile_reader_summary(file->reader);
	member->first_row = copy_bytes(summary.first_row);
	member->last_row = copy_bytes(summary.last_row);
	member->sequence = summary.sequence;
	stored_file_close(file);
}

static int
compare_members(const void *left, const void *right)
{
	const Member *a = left;
	const Member *b = right;
	int order = strcmp(a->item->family != NULL ? a->item->family : "",
					   b->item->family != NULL ? b->item->family : "");

	if (order == 0)
		order = hfile_bytes_compare(a->first_row, b->first_row);
	return order != 0 ? order : a->number - b->number;
}

static void
deal_lanes(Cursor *cursor, Member *members, int count)
{
	qsort(members, count, sizeof(Member), compare_members);
	cursor->lanes = palloc(count * sizeof(Lane));
	for (Member *member = members; member < members + count; member++)
	{
		if (member == members || !ends_before(member - 1, member->first_row))
			cursor->lanes[cursor->nlanes++] = (Lane){.begin = member, .current = member};
		cursor->lanes[cursor->nlanes - 1].end = member + 1;
	}
}

static inline HFileKey
lane_key(const Lane *lane)
{
	const HFileEntry *entry = lane->entry;

	if (entry == NULL)
		return hfile_first_key(lane->current->first_row, hfile_bytes("", 0), hfile_bytes("", 0));
	return hfile_cell_key(entry->row, entry->family, &entry->cell);
}

static int
compare_lanes(const void *left, const void *right)
{
	const Lane *a = *(Lane *const *) left;
	const Lane *b = *(Lane *const *) right;
	HFileKey a_key = lane_key(a);
	HFileKey b_key = lane_key(b);
	int order = hfile_key_compare(&a_key, &b_key);

	/* Of equal keys, HBase serves the one that it wrote last. */
	if (order == 0 && a->current->sequence != b->current->sequence)
		return a->current->sequence > b->current->sequence ? -1 : 1;
	return order != 0 ? order : a->current->number - b->current->number;
}

Cursor *
cursor_create(const Lookup *lookup, List *files, HFileExecutor *executor)
{
	Cursor *cursor = palloc0(sizeof(Cursor));
	int count = list_length(files);
	Member *members = palloc0(count * sizeof(Member));

	cursor->context = CurrentMemoryContext;
	cursor->lookup = lookup;
	for (int i = 0; i < count; i++)
	{
		members[i] = (Member){.item = list_nth(files, i), .number = i};
		find_key_range(cursor, &members[i]);
	}
	deal_lanes(cursor, members, count);

	cursor->options.executor = cursor->nlanes <= MAX_HELPED_LANES ? executor : NULL;
	cursor->options.cache_size = CACHE_SIZE / Max(1, Min(count, cursor->nlanes + MAX_IDLE_FILES));
	cursor->ranked = palloc(2 * sizeof(Lane *) * cursor->nlanes);
	dlist_init(&cursor->idle);
	initStringInfo(&cursor->start);
	initStringInfo(&cursor->stop);
	return cursor;
}

static void
close_member(Member *member)
{
	stored_file_close(member->file);
	member->file = NULL;
}

static void
leave_idle_list(Cursor *cursor, Member *member)
{
	dlist_delete(&member->node);
	cursor->nidle--;
}

static void
move_lane(Cursor *cursor, Lane *lane, Member *member)
{
	Member *left = lane->current;

	if (member == left)
		return;
	lane->current = member;
	if (member->file != NULL)
		leave_idle_list(cursor, member);
	if (left->file == NULL)
		return;
	dlist_push_head(&cursor->idle, &left->node);
	if (++cursor->nidle > MAX_IDLE_FILES)
	{
		Member *oldest = dlist_tail_element(Member, node, &cursor->idle);

		leave_idle_list(cursor, oldest);
		close_member(oldest);
	}
}

static inline bool
is_past_stop(const Cursor *cursor, HFileBytes row)
{
	return cursor->stop.len > 0 && hfile_bytes_compare(row, string_bytes(&cursor->stop)) >= 0;
}

/* Whether the lane has this member, and it starts early enough to matter. */
static bool
is_wanted(const Cursor *cursor, const Lane *lane, const Member *member)
{
	if (member == lane->end)
		return false;
	if (cursor->one_row)
		return hfile_bytes_compare(member->first_row, string_bytes(&cursor->start)) <= 0;
	return !is_past_stop(cursor, member->first_row);
}

/* The first member that does not end before the row, or the lane's end. */
static Member *
search_lane(const Lane *lane, HFileBytes row)
{
	Member *low = lane->begin;
	Member *high = lane->end;

	while (low < high)
	{
		Member *middle = low + (high - low) / 2;

		if (ends_before(middle, row))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void
set_string(StringInfo string, HFileBytes bytes)
{
	resetStringInfo(string);

	/* Stored rows are shorter, so the rest of a longer key changes no comparison. */
	appendBinaryStringInfo(string, (const char *) bytes.data,
						   (int) Min(bytes.len, HFILE_MAX_ROW_LEN + 1));
}

static void
position(Cursor *cursor, HFileBytes start, HFileBytes stop, bool one_row)
{
	set_string(&cursor->start, start);
	set_string(&cursor->stop, stop);
	cursor->one_row = one_row;
	cursor->last = NULL;
	cursor->first = cursor->end = 0;
	for (Lane *lane = cursor->lanes; lane < cursor->lanes + cursor->nlanes; lane++)
	{
		Member *member = search_lane(lane, start);

		if (!is_wanted(cursor, lane, member))
			continue;
		move_lane(cursor, lane, member);
		lane->entry = NULL;
		cursor->ranked[cursor->end++] = lane;
	}
	qsort(cursor->ranked, cursor->end, sizeof(Lane *), compare_lanes);
}

void
cursor_scan(Cursor *cursor, HFileBytes start, HFileBytes stop)
{
	position(cursor, start, stop, false);
}

void
cursor_get(Cursor *cursor, HFileBytes row)
{
	position(cursor, row, hfile_bytes("", 0), true);
}

/* Makes the member's reader stand before the first wanted cell. */
static void
enter_member(Cursor *cursor, Member *member)
{
	HFileBytes start = string_bytes(&cursor->start);
	StoredFile *file;

	CHECK_FOR_INTERRUPTS();
	if (member->file == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(cursor->context);

		member->file = stored_file_open(cursor->lookup, member->item, &cursor->options);
		MemoryContextSwitchTo(caller);

		/* A scan from the top needs no index, and so does not depend on one. */
		if (!cursor->one_row && hfile_bytes_compare(start, member->first_row) <= 0)
			return;
	}
	file = member->file;
	if (cursor->one_row ? !hfile_reader_get(file->reader, start, &file->error)
						: !hfile_reader_seek(file->reader, start, &file->error))
		stored_file_fail(file);
}

/* Goes on to the lane's next file, if that is wanted. */
static bool
leave_member(Cursor *cursor, Lane *lane)
{
	if (!is_wanted(cursor, lane, lane->current + 1))
		return false;
	close_member(lane->current);
	move_lane(cursor, lane, lane->current + 1);
	return true;
}

/*
 * Moves the first lane to its place.  As families take turns, a lane mostly either
 * stays first or becomes last, so those two are tried before a search.
 */
static void
rank_again(Cursor *cursor, Lane *lane)
{
	Lane **ranked = cursor->ranked;
	int low = cursor->first + 2;
	int high = cursor->end - 1;

	if (compare_lanes(&lane, &ranked[cursor->first + 1]) < 0)
		return;
	if (compare_lanes(&lane, &ranked[high]) > 0)
		low = cursor->end;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (compare_lanes(&lane, &ranked[middle]) > 0)
			low = middle + 1;
		else
			high = middle;
	}
	memmove(&ranked[low + 1], &ranked[low], (cursor->end++ - low) * sizeof(Lane *));
	ranked[low] = lane;
	cursor->first++;

	/* The array has room for the lanes to slide along by their own number. */
	if (cursor->end == 2 * cursor->nlanes)
	{
		cursor->end -= cursor->first;
		memmove(ranked, &ranked[cursor->first], cursor->end * sizeof(Lane *));
		cursor->first = 0;
	}
}

/* Steps the first lane. */
static inline void
advance(Cursor *cursor, Lane *lane)
{
	lane->entry = stored_file_next(lane->current->file);
	if (lane->entry != NULL ? is_past_stop(cursor, lane->entry->row) : !leave_member(cursor, lane))
		cursor->first++;
	else if (cursor->end - cursor->first > 1)
		rank_again(cursor, lane);
}

const HFileEntry *
cursor_next(Cursor *cursor)
{
	if (cursor->last != NULL)
		advance(cursor, cursor->last);
	while (cursor->first < cursor->end)
	{
		Lane *lane = cursor->ranked[cursor->first];

		if (likely(lane->entry != NULL))
		{
			cursor->last = lane;
			return lane->entry;
		}
		enter_member(cursor, lane->current);
		advance(cursor, lane);
	}
	cursor->last = NULL;
	return NULL;
}

int
cursor_file_number(const Cursor *cursor)
{
	return cursor->last->current->number;
}
