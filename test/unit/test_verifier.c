/*
 * test_verifier.c
 *	  Each check of the verifier fires on a file damaged in just that way.
 */
#include <snappy-c.h>
#include <stdio.h>

#include "damage.h"
#include "format/codec.h"
#include "format/key.h"
#include "reading.h"
#include "tap.h"

#define NROWS 120
#define ABSENT hfile_bytes(NULL, 0)

/* Offsets in a block's header, and in an index. */
#define PREVIOUS_OFFSET_AT 16
#define EXTENT_SIZE 12

static HFileBuffer file;
static HFileChecks checks;

static void
start_with(const Sample *sample, HFileSettings settings)
{
	settings.block_size = settings.block_size != 0 ? settings.block_size : 100;
	hfile_buffer_free(&file);
	file = write_sample(
		sample, &(Recipe){.settings = settings, .index_block_size = 128, .bloom_chunk_size = 64});
	checks = (HFileChecks){0};
}

/*
 * Rows row000, row002 and so on, each with a family marker and the columns qa
 * and qb.  Unencoded, each row fills one block, and each leaf has four entries.
 */
static void
start(HFileSettings settings)
{
	Sample sample = {0};

	for (int i = 0; i < NROWS; i++)
	{
		char row[16];
		HFileCell cell = {hfile_text(""), hfile_text(""), SAMPLE_TIME - 1, HFILE_NO_TTL,
						  HFILE_DELETE_FAMILY};

		(void) snprintf(row, sizeof(row), "row%03d", 2 * i);
		sample_add(&sample, hfile_text(row), cell);
		cell = (HFileCell){hfile_text("qa"), hfile_text("the first"), SAMPLE_TIME,
						   settings.has_tags ? 1000 : HFILE_NO_TTL, HFILE_PUT};
		sample_add(&sample, hfile_text(row), cell);
		cell.qualifier = hfile_text("qb");
		sample_add(&sample, hfile_text(row), cell);
	}
	start_with(&sample, settings);
	sample_free(&sample);
}

static void
start_plain(void)
{
	start((HFileSettings){0});
}

static void
start_bloom(HFileBloomType bloom)
{
	start((HFileSettings){.bloom = bloom, .bloom_prefix_length = 5});
}

/* Two cells of row "r" that differ only in what the arguments give. */
static void
start_pair(HFileCell first, HFileCell second, HFileSettings settings)
{
	Sample sample = {0};

	sample_add(&sample, hfile_text("r"), first);
	sample_add(&sample, hfile_text("r"), second);
	start_with(&sample, settings);
	sample_free(&sample);
}

static HFileCell
put_at(const char *qualifier, int64_t timestamp)
{
	return (HFileCell){hfile_text(qualifier), hfile_text("v"), timestamp, HFILE_NO_TTL, HFILE_PUT};
}

/* There are so many problems, and the first has the words. */
static Findings
finds_many(int count, const char *words, const char *damage)
{
	Findings findings = verify_file(&file, checks);

	if (!ok(findings.count == count && strstr(findings.first, words) != NULL, "%s", damage))
		note("%d problems, from \"%s\" to \"%s\"", findings.count, findings.first, findings.last);
	return findings;
}

static Findings
finds(const char *words, const char *damage)
{
	return finds_many(1, words, damage);
}

static void
replace_timestamp(int64_t old, int64_t new)
{
	uint8_t bytes[2][8];

	hfile_put_u64(bytes[0], (uint64_t) old);
	hfile_put_u64(bytes[1], (uint64_t) new);
	replace_in_file(&file, hfile_bytes(bytes[0], 8), hfile_bytes(bytes[1], 8));
}

static void
test_order(void)
{
	HFileCell marker = put_at("q", SAMPLE_TIME);
	Sample sample = {0};

	start((HFileSettings){.block_size = 1000});
	replace_in_block(&file, HFILE_BLOCK_DATA, 0, "row004", "row001");
	finds("put \"row002\"/\"qb\"", "a row below the last");

	start_plain();
	replace_in_block(&file, HFILE_BLOCK_DATA, 3, "qa", "qc");
	finds("out of order", "a qualifier below the last");

	for (int i = 9; i > 0; i -= 2)
		sample_add(&sample, hfile_text("r"), put_at("q", SAMPLE_TIME + i));
	start_with(&sample, (HFileSettings){.block_size = 1000});
	replace_timestamp(SAMPLE_TIME + 5, SAMPLE_TIME + 8);
	finds("out of order", "a version newer than the last");

	start_with(&sample, (HFileSettings){.block_size = 1});
	replace_timestamp(SAMPLE_TIME + 5, SAMPLE_TIME + 7);
	finds("cut across two blocks", "equal keys in two blocks");
	sample_free(&sample);

	marker.kind = HFILE_DELETE_VERSION;
	start_pair(marker, marker, (HFileSettings){0});
	replace_in_file(&file, hfile_text("\x08v"), hfile_text("\x04v"));
	payload_of(&file, HFILE_BLOCK_DATA, 0)[find_block(&file, HFILE_BLOCK_DATA, 0).stored_size - 2] =
		HFILE_DELETE_VERSION;
	set_info(&file, HFILE_INFO_EARLIEST_PUT, ABSENT);
	reseal(&file);
	finds_many(2, "not the file's first key",
			   "(a put in place of a first marker also leaves the index behind)");
	ok(strstr(verify_file(&file, checks).last, "out of order") != NULL,
	   "a marker after a put of its time");

	start((HFileSettings){.block_size = 100});
	replace_in_file(&file, hfile_text("qa"), hfile_text("qc"));
	ok(!finds_many(HFILE_MAX_PROBLEMS, "out of order", "at most 100 problems").complete,
	   "and then the verdict is incomplete");
}

static void
test_cells(void)
{
	HFileCell lasting = put_at("b", SAMPLE_TIME);

	start_plain();
	checks.family = hfile_text("other");
	finds("family \"cf\" instead of \"other\"", "another family than expected");
	start_plain();
	replace_in_block(&file, HFILE_BLOCK_DATA, 3, "cfqb", "cgqb");
	finds("family \"cg\" instead of \"cf\"", "two families in one file");
	start_plain();
	replace_in_file(&file, hfile_text("\002cf"), hfile_text("\002c:"));
	finds("illegal family", "an illegal family");

	start_pair(put_at("a", SAMPLE_TIME), put_at("b", SAMPLE_TIME / 1000), (HFileSettings){0});
	finds("looks like seconds", "a timestamp in seconds");
	checks.allow_any_timestamps = true;
	finds_many(0, "", "which can be allowed");
	start_pair(put_at("a", SAMPLE_TIME), put_at("b", SAMPLE_TIME * 1000), (HFileSettings){0});
	finds("looks like microseconds", "a timestamp in microseconds");
	start_pair(put_at("a", SAMPLE_TIME), put_at("b", INT64_MAX), (HFileSettings){0});
	finds("stands for \"now\"", "the timestamp 2^63 - 1");
	start_pair(put_at("a", SAMPLE_TIME), put_at("b", -1), (HFileSettings){0});
	finds("is negative", "a negative timestamp");
	lasting.ttl = INT64_MAX;
	start_pair(put_at("a", SAMPLE_TIME), lasting, (HFileSettings){.has_tags = true});
	finds("overflows", "a TTL that overflows");

	start_with(&(Sample){0}, (HFileSettings){0});
	finds("has no cells", "no cells");
}

/* The value of a file's only cell gives up its end, so that the cell's other fields can grow. */
static uint8_t *
start_with_room(size_t room, HFileSettings settings)
{
	static const char zeros[UINT16_MAX];
	HFileCell cell = put_at("q", SAMPLE_TIME);
	Sample sample = {0};
	uint8_t *lengths;

	cell.value = hfile_bytes(zeros, room);
	sample_add(&sample, hfile_text("r"), cell);
	start_with(&sample, settings);
	sample_free(&sample);
	lengths = payload_of(&file, HFILE_BLOCK_DATA, 0);
	hfile_put_u32(lengths + sizeof(uint32_t), 0);
	return lengths + 2 * sizeof(uint32_t) + hfile_load_u32(lengths);
}

static void
start_with_tags(uint16_t len)
{
	uint8_t *tags = start_with_room(len, (HFileSettings){.has_tags = true});

	hfile_put_u16(hfile_put_u16(tags, len), len - sizeof(uint16_t));
	reseal(&file);
	set_info_number(&file, HFILE_INFO_MAX_TAGS_LEN, len);
}

static void
test_cell_fields(void)
{
	/* The row's one byte becomes the family's first, in the cells, the index and the file info. */
	start_pair(put_at("a", SAMPLE_TIME), put_at("b", SAMPLE_TIME), (HFileSettings){0});
	replace_in_file(&file, hfile_bytes("\0\1r\2cf", 6), hfile_bytes("\0\0\3rcf", 6));
	finds("empty row key", "an empty row key");

	*start_with_room(1, (HFileSettings){0}) = 7;
	reseal(&file);
	set_info_number(&file, HFILE_INFO_KEY_VALUE_VERSION, 1);
	set_info_number(&file, HFILE_INFO_MAX_MVCC, 7);
	finds_many(0, "", "an mvcc at the recorded maximum");
	set_info_number(&file, HFILE_INFO_MAX_MVCC, 6);
	finds("MAX_MEMSTORE_TS_KEY is 6, but the cells give 7", "an mvcc above it");

	start_with_tags(INT16_MAX);
	finds_many(0, "", "the longest tags that HBase reads");
	start_with_tags(INT16_MAX + 1);
	finds("32768 bytes of tags", "one byte more");
}

/* The qualifiers are "a" and "a\0", and the timestamp starts with a zero too. */
static void
test_common(HFileEncoding encoding, const char *right, const char *wrong, size_t len)
{
	HFileCell longer = put_at("a", SAMPLE_TIME);

	longer.qualifier.len = 2;
	start_pair(put_at("a", SAMPLE_TIME), longer, (HFileSettings){.encoding = encoding});
	replace_in_file(&file, hfile_bytes(right, len), hfile_bytes(wrong, len));
	finds("wrong common prefix", "a common prefix that runs from a qualifier into the timestamp");
}

static void
test_encodings(void)
{
	test_common(HFILE_ENCODING_PREFIX, "v\x0a\x01\x07", "v\x09\x01\x08", 4);
	test_common(HFILE_ENCODING_DIFF, "\x11\x07\x00", "\x11\x08\x00", 3);
	test_common(HFILE_ENCODING_FAST_DIFF, "\x11\x07\x00", "\x11\x08\x00", 3);

	start_pair(put_at("a", 1), put_at("b", 1),
			   (HFileSettings){.encoding = HFILE_ENCODING_ROW_INDEX_V1});
	replace_in_file(&file, hfile_bytes("v\0\0\0\1\0\0\0\0", 9),
					hfile_bytes("v\0\0\0\1\0\0\0\1", 9));
	finds("row index that disagrees", "a wrong offset in a row index");

	start_pair(put_at("a", 1), put_at("b", 1), (HFileSettings){.encoding = HFILE_ENCODING_DIFF});
	set_info(&file, HFILE_INFO_ENCODING, hfile_text("PREFIX"));
	finds("another encoding", "an encoding that the blocks do not have");

	start_pair(put_at("a", 1), put_at("b", 1), (HFileSettings){.has_tags = true});
	set_info(&file, HFILE_INFO_MAX_TAGS_LEN, ABSENT);
	finds("A data block has", "tags that the file info does not announce");

	start_pair(put_at("a", 1), put_at("b", 1), (HFileSettings){0});
	set_info_number(&file, HFILE_INFO_KEY_VALUE_VERSION, 1);
	finds_many(2, "lacks MAX_MEMSTORE_TS_KEY", "mvcc that the cells do not have, and no maximum");

	start_plain();
	replace_in_block(&file, HFILE_BLOCK_DATA, 3, "\x04the first", "\x05the first");
	finds("unknown type", "a cell of an unknown type");
}

static void
add_oversized_chunk(void)
{
	static const char zeros[HFILE_MAX_CHUNK_SIZE + 1];
	static uint8_t stored[2 * HFILE_MAX_CHUNK_SIZE];
	size_t len = sizeof(stored) - 8;

	snappy_compress(zeros, sizeof(zeros), (char *) stored + 8, &len);
	hfile_put_u32(hfile_put_u32(stored, sizeof(zeros)), (uint32_t) len);
	splice_block(&file, (HFileExtent){(int64_t) file.len - HFILE_TRAILER_SIZE, 0}, HFILE_BLOCK_META,
				 hfile_bytes(stored, len + 8), sizeof(zeros));
}

static void
test_blocks(void)
{
	int64_t offset;
	Findings findings;

	start_plain();
	offset = find_block(&file, HFILE_BLOCK_DATA, 5).extent.offset;
	payload_of(&file, HFILE_BLOCK_DATA, 5)[100] ^= 1;
	findings = finds("checksum", "a flipped bit");
	ok(findings.first_offset == offset && !findings.complete && findings.rows == NROWS - 1,
	   "with its block's offset, and the other blocks read");

	start_plain();
	payload_of(&file, HFILE_BLOCK_LEAF_INDEX, 2)[30] ^= 1;
	finds("checksum", "a flipped bit in the index, reported once");

	start_plain();
	file.data[offset] = 'X';
	finds("magic is missing", "a damaged header");

	start_plain();
	hfile_put_u64(file.data + offset + PREVIOUS_OFFSET_AT, 0);
	reseal(&file);
	finds("reverse scans", "a wrong offset of the previous block");

	start((HFileSettings){.compression = HFILE_COMPRESSION_SNAPPY});
	add_oversized_chunk();
	finds("needs a buffer of 262145 bytes", "a chunk above the codecs' buffer");

	start_plain();
	file.len--;
	finds("truncated", "a file that lacks its last byte");
	file.len = 0;
	finds("truncated", "an empty file");
}

static void
test_index(void)
{
	uint8_t *mid_position;

	start_plain();
	ok(get_trailer(&file).index_levels == 3, "the sample's index has three levels");
	replace_in_block(&file, HFILE_BLOCK_LEAF_INDEX, 0, "row003", "row005");
	finds("above the block's first key", "an index key above its block");
	start_plain();
	replace_in_block(&file, HFILE_BLOCK_LEAF_INDEX, 0, "row003", "row002");
	finds("not above the last key", "an index key inside the block before");
	start_pair(put_at("b", 1), put_at("c", 1), (HFileSettings){0});
	replace_in_block(&file, HFILE_BLOCK_ROOT_INDEX, 0, "cfb", "cfa");
	finds("not the file's first key", "a shortened first index key");
	start_plain();
	replace_in_block(&file, HFILE_BLOCK_INTERMEDIATE_INDEX, 0, "row007", "row006");
	finds("not the first key of the index block", "a parent's key below its child's");

	start_pair(put_at("b", 1), put_at("c", 1), (HFileSettings){0});
	payload_of(&file, HFILE_BLOCK_ROOT_INDEX, 0)[EXTENT_SIZE - 1]++;
	reseal(&file);
	finds("but the next data block is", "a wrong size in an index entry");

	start_plain();
	mid_position = payload_of(&file, HFILE_BLOCK_ROOT_INDEX, 0) +
				   find_block(&file, HFILE_BLOCK_ROOT_INDEX, 0).stored_size - 1;
	*mid_position ^= 1;
	reseal(&file);
	finds("mid-key", "a wrong mid-key");
}

#define EDIT_TRAILER(change)                                                                       \
	do                                                                                             \
	{                                                                                              \
		HFileTrailer trailer = get_trailer(&file);                                                 \
		trailer.change;                                                                            \
		set_trailer(&file, &trailer);                                                              \
	} while (0)

static void
test_trailer(void)
{
	start_plain();
	EDIT_TRAILER(cells = 0);
	finds("number of cells as 0, but it is 360", "an entry count of 0");
	start_plain();
	EDIT_TRAILER(last_data_offset = find_block(&file, HFILE_BLOCK_DATA, 50).extent.offset);
	finds("last data block's offset", "a last data block at which scans stop early");
	start_plain();
	EDIT_TRAILER(first_data_offset = find_block(&file, HFILE_BLOCK_DATA, 1).extent.offset);
	finds("first data block's offset", "a wrong first data block");
	start_plain();
	EDIT_TRAILER(file_info_offset++);
	finds("puts the file info", "a wrong offset of the file info");
	start_plain();
	EDIT_TRAILER(index_levels--);
	finds("\"leaf index\" is expected", "too few index levels");
	start_plain();
	EDIT_TRAILER(root_count++);
	finds("index", "too many root entries");
	start_pair(put_at("b", 1), put_at("c", 1), (HFileSettings){.block_size = 1});
	EDIT_TRAILER(root_count--);
	finds("index ends before", "too few root entries");
	start_plain();
	EDIT_TRAILER(comparator = hfile_text("com.example.Comparator"));
	finds("comparator", "a foreign comparator");
	start_plain();
	EDIT_TRAILER(codec = 0);
	finds("LZO", "a codec that we cannot check");
}

/* Clears the chunk that the given meta block names first. */
static void
clear_first_chunk(HFileBlockType meta, size_t comparator_len)
{
	const uint8_t *entry = payload_of(&file, meta, 0) + 41 + comparator_len;

	memset(file.data + hfile_load_u64(entry) + HFILE_BLOCK_HEADER_SIZE, 0, 8);
	reseal(&file);
}

static void
test_blooms(void)
{
	HFileBuffer key = {0};
	HFileKey column = hfile_first_key(hfile_text("row238"), hfile_text(""), hfile_text("qa"));

	for (int bloom = HFILE_BLOOM_ROW; hfile_bloom_name(bloom) != NULL; bloom++)
	{
		start_bloom((HFileBloomType) bloom);
		finds_many(0, "", hfile_bloom_name(bloom));
		clear_first_chunk(HFILE_BLOCK_BLOOM_META, bloom == HFILE_BLOOM_ROWCOL ? 42 : 0);
		finds("The bloom filter lacks a key", "with bits missing");
	}
	start_plain();
	clear_first_chunk(HFILE_BLOCK_DELETE_BLOOM_META, 0);
	finds("delete-family bloom filter lacks", "a delete-family filter with bits missing");

	start_bloom(HFILE_BLOOM_ROW);
	replace_in_block(&file, HFILE_BLOCK_BLOOM_META, 0, "row000", "row001");
	finds("first key is above row \"row000\"", "a first chunk that starts too high");
	start_bloom(HFILE_BLOOM_ROW);
	replace_in_block(&file, HFILE_BLOCK_BLOOM_META, 0, "row106", "row120");
	finds("lacks a key of row \"row1", "a later chunk that starts too high");
	start_bloom(HFILE_BLOOM_ROW);
	replace_in_block(&file, HFILE_BLOCK_BLOOM_META, 0, "row106", "row300");
	finds("chunks are out of order", "chunks out of order");

	start_bloom(HFILE_BLOOM_ROW);
	set_info(&file, HFILE_INFO_LAST_BLOOM_KEY, hfile_text("row236"));
	finds("LAST_BLOOM_KEY is below", "a last bloom key of an earlier row");
	start_bloom(HFILE_BLOOM_ROWCOL);
	hfile_key_store(&key, &column);
	set_info(&file, HFILE_INFO_LAST_BLOOM_KEY, hfile_buffer_bytes(&key));
	finds("LAST_BLOOM_KEY is below", "a last bloom key of an earlier column");
	set_info(&file, HFILE_INFO_LAST_BLOOM_KEY, ABSENT);
	finds("lacks LAST_BLOOM_KEY", "a ROWCOL filter without a last key");
	set_info(&file, HFILE_INFO_BLOOM_TYPE, hfile_text("ROW"));
	finds("wrong comparator", "a ROWCOL filter that is called ROW");
	set_info(&file, HFILE_INFO_BLOOM_TYPE, hfile_text("COLUMN"));
	finds("\"COLUMN\" is unknown", "an unknown type of filter");
	start_bloom(HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH);
	set_info(&file, HFILE_INFO_BLOOM_PARAM, ABSENT);
	finds("lacks its BLOOM_FILTER_PARAM", "a prefix filter without its length");
	hfile_buffer_free(&key);
}

static void
set_time_range(int64_t min, int64_t max)
{
	HFileInfo info = {0};

	hfile_info_set_time_range(&info, min, max);
	set_info(&file, HFILE_INFO_TIME_RANGE, info.values[HFILE_INFO_TIME_RANGE]);
}

static void
test_file_info(void)
{
	static const struct
	{
		HFileInfoKey key;
		const char *value; /* NULL for none */
		const char *words;
	} forms[] = {
		{HFILE_INFO_LAST_KEY, NULL, "loader skips the file"},
		{HFILE_INFO_LAST_KEY, "x", "malformed hfile.LASTKEY"},
		{HFILE_INFO_AVG_KEY_LEN, NULL, "lacks hfile.AVG_KEY_LEN"},
		{HFILE_INFO_AVG_VALUE_LEN, NULL, "lacks hfile.AVG_VALUE_LEN"},
		{HFILE_INFO_BIGGEST_LEN, NULL, "lacks hfile.LEN_OF_BIGGEST_CELL"},
		{HFILE_INFO_TIME_RANGE, "too short", "malformed TIMERANGE"},
		{HFILE_INFO_MAJOR_COMPACTION, "true", "malformed MAJOR_COMPACTION_KEY"},
		{HFILE_INFO_DELETE_FAMILY_COUNT, "1", "malformed DELETE_FAMILY_COUNT"},
	};

	for (size_t i = 0; i < hfile_lengthof(forms); i++)
	{
		start_plain();
		set_info(&file, forms[i].key, forms[i].value != NULL ? hfile_text(forms[i].value) : ABSENT);
		finds(forms[i].words, forms[i].words);
	}
	start_plain();
	replace_in_block(&file, HFILE_BLOCK_FILE_INFO, 0, "row238", "row100");
	finds("\"row100\", is not the key of the last cell", "a last key that is too low");

	start_plain();
	set_time_range(0, SAMPLE_TIME - 1);
	finds("reads by time skip", "a time range that ends too early");
	set_time_range(SAMPLE_TIME, SAMPLE_TIME);
	finds("reads by time skip", "a time range that starts too late");
	set_time_range(SAMPLE_TIME - 1, SAMPLE_TIME);
	finds("instead of 0", "a time range that ignores delete markers");
	set_info(&file, HFILE_INFO_TIME_RANGE, hfile_bytes("PBUF\x08\x00\x10\x05", 8));
	finds("TIMERANGE is 0 to 5", "a narrow time range in protobuf form");

	start_plain();
	set_info_number(&file, HFILE_INFO_DELETE_FAMILY_COUNT, 0);
	finds("DELETE_FAMILY_COUNT is 0, but the cells give 120", "no family markers counted");
	start_plain();
	set_info_number(&file, HFILE_INFO_EARLIEST_PUT, SAMPLE_TIME + 1);
	finds("EARLIEST_PUT_TS", "an earliest put that is too late");
	start((HFileSettings){.has_tags = true});
	set_info_number(&file, HFILE_INFO_MAX_TAGS_LEN, 0);
	finds("MAX_TAGS_LEN is 0, but the cells give 11", "a longest tag of 0");
}

int
main(void)
{
	start_plain();
	finds_many(0, "", "the undamaged sample has no problem");
	test_order();
	test_cells();
	test_cell_fields();
	test_encodings();
	test_blocks();
	test_index();
	test_trailer();
	test_blooms();
	test_file_info();
	hfile_buffer_free(&file);
	return done_testing();
}
