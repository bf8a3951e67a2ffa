/*
 * merge.c
 *	  A tournament tree of losers over sorted runs.
 *
 * The tree holds eight bytes of each run's key, taken after the prefix that all
 * keys share, so most matches are one comparison of integers.  A run's buffer
 * needs room only for a key: a payload that does not fit is read when its turn
 * comes, so large values cost memory once, and not once for each run.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "export/merge.h"

#define PREFETCHED_LINES 4

typedef struct RunReader
{
	SortRecord record; /* its key is in the buffer, and NULL at the end of the run */
	uint8 *buffer;
	size_t len;
	size_t capacity; /* 0 if the buffer is a whole run in memory */
	SpillCursor cursor;
} RunReader;

typedef struct Player
{
	uint64 word;
	uint64 run;
} Player;

struct Merge
{
	MemoryContext context;
	const Spill *spill;
	int nruns;
	int max_runs;
	RunReader *readers;
	Player *tree; /* the winner, then the loser of each match */
	size_t shared;
	uint8 *held; /* the returned record, when its run's buffer cannot keep it */
	size_t held_capacity;
};

Merge *
merge_create(void)
{
	Merge *merge = palloc0(sizeof(Merge));

	merge->context = CurrentMemoryContext;
	return merge;
}

/* Takes the record at this position of the buffer, if all of its key is there. */
static inline bool
take_record(RunReader *reader, size_t at)
{
	SortRecord record;

	if (at >= reader->len)
		return false;
	record = run_get_record(reader->buffer + at);
	if ((size_t) (record.data - reader->buffer) + record.key_len > reader->len)
		return false;
	reader->record = record;

	/* Too many runs take turns for the processor to read ahead in each. */
	for (int ahead = 1; ahead <= PREFETCHED_LINES; ahead++)
		__builtin_prefetch(record.data + ahead * HFILE_CACHE_LINE);
	return true;
}

/* Adds more of the run to the buffer.  False at its end. */
static bool
read_more(const Merge *merge, RunReader *reader)
{
	size_t got;

	if (reader->capacity - reader->len < SPILL_CHUNK_SIZE)
	{
		reader->capacity = 2 * reader->len + SPILL_CHUNK_SIZE;
		reader->buffer = repalloc_huge(reader->buffer, reader->capacity + RUN_PADDING);
	}
	got = spill_read(merge->spill, &reader->cursor, reader->buffer + reader->len,
					 reader->capacity - reader->len);
	reader->len += got;
	memset(reader->buffer + reader->len, 0, RUN_PADDING);
	return got > 0;
}

/* Takes the record at this position of the buffer, reading as much as its key needs. */
static void
refill(const Merge *merge, RunReader *reader, size_t at)
{
	reader->record.data = NULL;
	while (!take_record(reader, at))
	{
		reader->len -= at;
		memmove(reader->buffer, reader->buffer + at, reader->len);
		at = 0;
		if (!read_more(merge, reader))
			break;
	}
}

/* Copies the reader's record, part of which may not have been read yet, and goes on to the next. */
static SortRecord
hold_record(Merge *merge, RunReader *reader)
{
	SortRecord record = reader->record;
	size_t len = sort_record_len(record);
	size_t at = record.data - reader->buffer;
	size_t copied = 0;

	if (len > merge->held_capacity)
	{
		if (merge->held != NULL)
			pfree(merge->held);
		merge->held = MemoryContextAllocHuge(merge->context, len + RUN_PADDING);
		merge->held_capacity = len;
	}
	while (len - copied > reader->len - at)
	{
		memcpy(merge->held + copied, reader->buffer + at, reader->len - at);
		copied += reader->len - at;
		at = reader->len = 0;
		if (!read_more(merge, reader))
			elog(ERROR, "run ends inside a record");
	}
	memcpy(merge->held + copied, reader->buffer + at, len - copied);
	refill(merge, reader, at + len - copied);
	record.data = merge->held;
	return record;
}

static inline Player
player_of(const Merge *merge, uint64 run)
{
	HFileBytes key = sort_record_key(merge->readers[run].record);

	if (unlikely(key.data == NULL))
		return (Player){PG_UINT64_MAX, run};
	return (Player){run_key_word(key.data + merge->shared, key.len - merge->shared), run};
}

static bool
wins_tie(const Merge *merge, uint64 run, uint64 other)
{
	HFileBytes a = sort_record_key(merge->readers[run].record);
	HFileBytes b = sort_record_key(merge->readers[other].record);
	int order;

	if (a.data == NULL || b.data == NULL)
		return a.data != NULL;
	order = hfile_bytes_compare(a, b);
	return order != 0 ? order < 0 : run < other;
}

/* Leaves the loser in the node and returns the winner.  Who wins is a coin toss: do not branch. */
static inline Player
play(const Merge *merge, Player *node, Player player)
{
	Player other = *node;
	bool other_wins = other.word < player.word;
	uint64 mask;
	Player swap;

	if (unlikely(other.word == player.word))
		other_wins = wins_tie(merge, other.run, player.run);
	mask = -(uint64) other_wins;
	swap = (Player){(other.word ^ player.word) & mask, (other.run ^ player.run) & mask};
	node->word = other.word ^ swap.word;
	node->run = other.run ^ swap.run;
	return (Player){player.word ^ swap.word, player.run ^ swap.run};
}

/* Plays all matches below a node, and returns their winner.  Leaves are numbered from nruns. */
static Player
play_subtree(Merge *merge, int node)
{
	if (node >= merge->nruns)
		return player_of(merge, node - merge->nruns);
	merge->tree[node] = play_subtree(merge, 2 * node);
	return play(merge, &merge->tree[node], play_subtree(merge, 2 * node + 1));
}

static void
open_run(Merge *merge, RunReader *reader, const Run *run, size_t buffer_size)
{
	*reader = (RunReader){.cursor = spill_cursor(run)};
	if (run->data != NULL)
	{
		reader->buffer = run->data;
		reader->len = run->len;
		reader->record = run_get_record(run->data);
		return;
	}
	reader->capacity = buffer_size;
	reader->buffer = MemoryContextAlloc(merge->context, buffer_size + RUN_PADDING);
	refill(merge, reader, 0);
}

void
merge_start(Merge *merge, const Run *runs, int nruns, const Spill *spill, size_t buffer_size)
{
	merge_stop(merge);
	if (nruns == 0)
		return;
	if (nruns > merge->max_runs)
	{
		if (merge->max_runs > 0)
		{
			pfree(merge->readers);
			pfree(merge->tree);
		}
		merge->readers = MemoryContextAlloc(merge->context, nruns * sizeof(RunReader));
		merge->tree = MemoryContextAlloc(merge->context, nruns * sizeof(Player));
		merge->max_runs = nruns;
	}
	merge->spill = spill;
	merge->nruns = nruns;
	merge->shared = runs[0].shared;
	for (int i = 0; i < nruns; i++)
	{
		HFileBytes first;

		open_run(merge, &merge->readers[i], &runs[i], buffer_size);
		first = sort_record_key(merge->readers[0].record);
		first.len = Min(merge->shared, runs[i].shared);
		merge->shared = hfile_common_prefix(first, sort_record_key(merge->readers[i].record));
	}
	merge->tree[0] = play_subtree(merge, 1);
}

void
merge_stop(Merge *merge)
{
	for (int i = 0; i < merge->nruns; i++)
	{
		if (merge->readers[i].capacity > 0)
			pfree(merge->readers[i].buffer);
	}
	merge->nruns = 0;
}

size_t
merge_shared(const Merge *merge)
{
	return merge->shared;
}

bool
merge_next(Merge *merge, SortRecord *record, bool *key_repeats)
{
	Player winner;
	Player player;
	RunReader *reader;
	SortRecord current;
	size_t next;

	if (unlikely(merge->nruns == 0))
		return false;
	winner = merge->tree[0];
	reader = &merge->readers[winner.run];
	current = reader->record;
	if (unlikely(current.data == NULL))
		return false;

	next = (size_t) (current.data - reader->buffer) + sort_record_len(current);
	if (unlikely(!take_record(reader, next)))
	{
		if (reader->capacity > 0)
			current = hold_record(merge, reader);
		else
			reader->record.data = NULL;
	}

	player = player_of(merge, winner.run);
	for (uint64 node = (merge->nruns + winner.run) / 2; node > 0; node /= 2)
		player = play(merge, &merge->tree[node], player);
	merge->tree[0] = player;

	*record = current;
	*key_repeats = false;
	if (player.word == winner.word)
	{
		HFileBytes key = sort_record_key(merge->readers[player.run].record);

		*key_repeats = key.data != NULL && hfile_bytes_equal(key, sort_record_key(current));
	}
	return true;
}
