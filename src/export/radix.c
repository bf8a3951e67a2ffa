/*
 * radix.c
 *	  A stable radix sort, from the most significant bits down.
 *
 * Each record has an entry that caches seven bytes of its key, so most passes
 * never touch the records.  A group that agrees on those loads the next seven.
 * A batch is small enough to sort in milliseconds, so nothing here checks for
 * interrupts.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "export/radix.h"

#define CACHED_BYTES 7
#define KEY_GOES_ON (CACHED_BYTES + 1)
#define BUCKETS 256
#define INSERTION_LIMIT 24
#define MAX_SKIPPED_BYTES 256
#define PREFETCH_AHEAD 12

typedef struct Entry
{
	/*
	 * The cached bytes, then how many the key has left, up to KEY_GOES_ON.  The
	 * count sorts a key before its extensions, even those made of zeros.
	 */
	uint64 word;
	uint32 offset; /* of the record in the batch */
	uint32 len;	   /* with its header */
} Entry;

StaticAssertDecl(sizeof(Entry) == RADIX_BYTES_PER_RECORD, "entry size differs from radix.h");

static inline HFileBytes
key_from(const uint8 *batch, const Entry *entry, size_t depth)
{
	HFileBytes key = sort_record_key(run_get_record(batch + entry->offset));

	return hfile_bytes(key.data + depth, key.len - depth);
}

static inline uint64
cache_word(HFileBytes rest)
{
	return (run_key_word(rest.data, rest.len) & ~UINT64CONST(0xFF)) | Min(rest.len, KEY_GOES_ON);
}

static inline bool
key_goes_on(const Entry *entry)
{
	return (entry->word & 0xFF) == KEY_GOES_ON;
}

static inline bool
precedes(const uint8 *batch, const Entry *a, const Entry *b, size_t depth)
{
	if (a->word != b->word)
		return a->word < b->word;
	return key_goes_on(a) &&
		   hfile_bytes_compare(key_from(batch, a, depth), key_from(batch, b, depth)) < 0;
}

static void
insertion_sort(const uint8 *batch, Entry *entries, size_t count, size_t depth)
{
	for (size_t i = 1; i < count; i++)
	{
		Entry entry = entries[i];
		size_t at = i;

		for (; at > 0 && precedes(batch, &entry, &entries[at - 1], depth); at--)
			entries[at] = entries[at - 1];
		entries[at] = entry;
	}
}

/* How many bytes from depth on all keys share, up to a limit that keeps a wasted pass cheap. */
static size_t
shared_bytes(const uint8 *batch, const Entry *entries, size_t count, size_t depth)
{
	HFileBytes shared = key_from(batch, &entries[0], depth);

	shared.len = Min(shared.len, MAX_SKIPPED_BYTES);
	for (size_t i = 1; i < count && shared.len > 0; i++)
		shared.len = hfile_common_prefix(shared, key_from(batch, &entries[i], depth));
	return shared.len;
}

static void
reload_words(const uint8 *batch, Entry *entries, size_t count, size_t depth)
{
	for (size_t i = 0; i < count; i++)
	{
		if (i + PREFETCH_AHEAD < count)
			__builtin_prefetch(batch + entries[i + PREFETCH_AHEAD].offset + depth);
		entries[i].word = cache_word(key_from(batch, &entries[i], depth));
	}
}

static uint64
differing_bits(const Entry *entries, size_t count)
{
	uint64 bits = 0;

	for (size_t i = 1; i < count; i++)
		bits |= entries[i].word ^ entries[0].word;
	return bits;
}

/* Where the four bits end that start at the highest one set. */
static inline int
nibble_shift(uint64 bits)
{
	return pg_leftmost_one_pos64(bits | 0x08) - 3;
}

static inline uint8
bucket_of(const Entry *entry, int high, int low)
{
	return (uint8) ((entry->word >> high) << 4 | (entry->word >> low & 0x0F));
}

/*
 * Orders the entries by the first two nibbles in which they differ, and tells
 * where each bucket ends.  Those need not be neighbors, so one pass takes two
 * decimal digits.
 */
static void
distribute(Entry *entries, Entry *scratch, size_t count, uint64 differing, uint32 *ends)
{
	int high = nibble_shift(differing);
	int low = nibble_shift(differing & ((UINT64CONST(1) << high) - 1));
	uint32 total = 0;

	memset(ends, 0, BUCKETS * sizeof(*ends));
	for (size_t i = 0; i < count; i++)
		ends[bucket_of(&entries[i], high, low)]++;
	for (int bucket = 0; bucket < BUCKETS; bucket++)
	{
		uint32 size = ends[bucket];

		ends[bucket] = total;
		total += size;
	}
	for (size_t i = 0; i < count; i++)
		scratch[ends[bucket_of(&entries[i], high, low)]++] = entries[i];
	memcpy(entries, scratch, count * sizeof(Entry));
}

/*
 * Sorts entries whose keys agree before depth.  It recurses only into buckets
 * that hold at most half of them, and loops on a larger one, so the stack stays
 * within 32 frames whatever the keys.
 */
static void
sort_entries(const uint8 *batch, Entry *entries, Entry *scratch, size_t count, size_t depth)
{
	while (count > INSERTION_LIMIT)
	{
		uint64 bits = differing_bits(entries, count);
		uint32 ends[BUCKETS];
		size_t start = 0;
		size_t large_start = 0;
		size_t large_count = 0;

		if (bits == 0)
		{
			if (!key_goes_on(entries))
				return;
			depth += CACHED_BYTES;
			depth += shared_bytes(batch, entries, count, depth);
			reload_words(batch, entries, count, depth);
			continue;
		}

		distribute(entries, scratch, count, bits, ends);
		for (int bucket = 0; start < count; start = ends[bucket++])
		{
			size_t size = ends[bucket] - start;

			if (size > count / 2)
			{
				large_start = start;
				large_count = size;
			}
			else if (size > 1)
				sort_entries(batch, entries + start, scratch, size, depth);
		}
		entries += large_start;
		count = large_count;
	}
	insertion_sort(batch, entries, count, depth);
}

static void
index_records(const uint8 *batch, Entry *entries, size_t count)
{
	const uint8 *next = batch;

	for (size_t i = 0; i < count; i++)
	{
		SortRecord record = run_get_record(next);
		const uint8 *end = record.data + sort_record_len(record);

		entries[i] = (Entry){cache_word(sort_record_key(record)), next - batch, end - next};
		next = end;
	}
}

static void
gather_records(const uint8 *batch, const Entry *entries, size_t count, uint8 *out)
{
	for (size_t i = 0; i < count; i++)
	{
		if (i + PREFETCH_AHEAD < count)
		{
			const Entry *ahead = &entries[i + PREFETCH_AHEAD];

			__builtin_prefetch(batch + ahead->offset);
			__builtin_prefetch(batch + ahead->offset + ahead->len - 1);
		}
		memcpy(out, batch + entries[i].offset, entries[i].len);
		out += entries[i].len;
	}
	memset(out, 0, RUN_PADDING);
}

Run
radix_sort(uint8 *batch, size_t len, size_t count, uint8 *out)
{
	Entry *entries = (Entry *) (batch + MAXALIGN(len));

	index_records(batch, entries, count);
	sort_entries(batch, entries, (Entry *) out, count, 0);
	gather_records(batch, entries, count, out);

	return (Run){.data = out,
				 .len = (int64) len,
				 .shared = hfile_common_prefix(key_from(batch, &entries[0], 0),
											   key_from(batch, &entries[count - 1], 0))};
}
