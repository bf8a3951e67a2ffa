/*
 * test_vectors.c
 *	  Known bytes: hashes, bloom bits, integers, index keys, encodings and codecs.
 *
 * The hashes, the bloom bits and the blocks are those of HBase 2.6.4.
 */
#include <stdio.h>

#include "damage.h"
#include "executors.h"
#include "format/bloom_writer.h"
#include "format/codec.h"
#include "format/decoder.h"
#include "sample.h"
#include "tap.h"

#define LITERAL(text) hfile_bytes(text, sizeof(text) - 1)

static void
is_hex(HFileBytes bytes, const char *expected, const char *name)
{
	char hex[1024] = "";

	for (size_t i = 0; i < bytes.len && 2 * i + 2 < sizeof(hex); i++)
		(void) snprintf(hex + 2 * i, 3, "%02x", bytes.data[i]);
	if (!ok(strcmp(hex, expected) == 0, "%s", name))
		note("got %s", hex);
}

static HFileBytes
block_payload(const HFileBuffer *file, HFileBlockType type)
{
	return hfile_bytes(payload_of(file, type, 0), find_block(file, type, 0).stored_size);
}

static void
test_bloom(void)
{
	static const struct
	{
		const char *key;
		HFileBloomHash hash;
	} vectors[] = {
		{"\x80", {0xfdab6e14, 0x97cfe73a}},
		{"ab\xff", {0xb0dd19ad, 0x8e23819d}},
		{"\x01\x02\x03\x80\xff\x80", {0xd2c3e852, 0xf5c82a8f}},
		{"row1", {0x09444512, 0xa1be7502}},
	};
	HFileCell cell = {hfile_text("q"), hfile_text("v"), 1, HFILE_NO_TTL, HFILE_PUT};
	Sample sample = {0};
	HFileBuffer file;

	for (size_t i = 0; i < hfile_lengthof(vectors); i++)
	{
		HFileBytes key = hfile_text(vectors[i].key);
		HFileBloomHash hash = hfile_bloom_hash(key);

		ok(hash.first == vectors[i].hash.first && hash.step == vectors[i].hash.step,
		   "the hashes of %s", hfile_show(key).text);
	}
	sample_add(&sample, hfile_text("row1"), cell);
	sample_add(&sample, hfile_text("row2"), cell);
	sample_add(&sample, hfile_text("row3"), cell);
	file = write_sample(&sample,
						&(Recipe){.settings = {.bloom = HFILE_BLOOM_ROW, .block_size = 65536}});
	is_hex(block_payload(&file, HFILE_BLOCK_BLOOM_CHUNK), "4200463144113004",
		   "three rows fold into eight bytes");
	hfile_buffer_free(&file);
	sample_free(&sample);
}

static void
test_bloom_sizes(void)
{
	HFileBloomWriter writer;

	hfile_bloom_writer_init(&writer, NULL, false, 131072);
	ok(writer.meta.nhashes == 7 && writer.chunk_capacity == 109306, "the size of a ROW chunk");
	hfile_bloom_writer_init(&writer, NULL, true, 131072);
	ok(writer.meta.nhashes == 8 && writer.chunk_capacity == 95069, "the size of a ROWCOL chunk");
}

static void
test_integers(void)
{
	static const int64_t vlongs[] = {127, 128, 300, -1, -128};
	bool same = true;
	HFileBuffer out = {0};
	HFileInput in;

	hfile_buffer_add_vlong(&out, 127);
	hfile_buffer_add_vlong(&out, 128);
	hfile_buffer_add_vlong(&out, 300);
	hfile_buffer_add_varint(&out, 300);
	is_hex(hfile_buffer_bytes(&out), "7f8f808e012cac02", "vlongs and a varint");
	in = hfile_input(LITERAL("\x7f\x8f\x80\x8e\x01\x2c\xff\x87\x7f\xac\x02\x8e\x01"));
	for (size_t i = 0; i < hfile_lengthof(vlongs); i++)
		same &= (int64_t) hfile_take_vlong(&in) == vlongs[i];
	ok(same && hfile_take_varint(&in) == 300 && !in.failed, "read back, with negative ones");
	hfile_take_vlong(&in);
	ok(in.failed, "one that is cut short fails");
	hfile_buffer_free(&out);
}

static void
is_between(const char *left_row, const char *left_qualifier, const char *right_row,
		   const char *right_qualifier, const char *expected, const char *name)
{
	HFileKey left = {hfile_text(left_row), hfile_text("f"), hfile_text(left_qualifier), 2,
					 HFILE_PUT};
	HFileKey right = {hfile_text(right_row), hfile_text("f"), hfile_text(right_qualifier), 1,
					  HFILE_PUT};
	HFileBuffer key = {0};

	hfile_key_store_between(&key, &left, &right);
	is_hex(hfile_buffer_bytes(&key), expected, name);
	hfile_buffer_free(&key);
}

static void
test_index_keys(void)
{
	is_between("abc", "q", "azz", "q", "00026163007fffffffffffffffff", "an index key between rows");
	is_between("a", "q", "azz", "q", "00026100007fffffffffffffffff", "after a prefix");
	is_between("a", "qa", "a", "szz", "0001610166727fffffffffffffffff", "between qualifiers");
	is_between("a", "q", "a", "q", "000161016671000000000000000104", "between versions");
}

static void
test_encodings(void)
{
	static const char *const payloads[] = {
		"00000010000000000002723102636600000000000000040e000000000011000000010002723102636661"
		"0000000000010203047800000000001100000001000272310263666100000000000101020478000b0009"
		"080000000000000009000000120000000100027231026366610000000000000101030479000000000011"
		"0000000200027232026366610000000000010103047a7a0000",
		"0002000000971000000002723102636600000000000000040e000a010761000000000001020304780003"
		"010e010204780b00090800000000000000090a01080000000000000101030479000e0203320263666100"
		"00000000010103047a7a00",
		"0003000000970263660010000000027231040e0020110107610302010478001f080101780b0009080000"
		"0000000000098e1208000179000c1102033261007a7a00",
		"000400000097001000000002723102636600000000000000040e0005110107610102030478007e080102"
		"0b000908000000000000000937120800037900271102033261037a7a00",
		"000700000010000000000002723102636600000000000000040e00000000001100000001000272310263"
		"66610000000000010203047800000000001100000001000272310263666100000000000101020478000b"
		"000908000000000000000900000012000000010002723102636661000000000000010103047900000000"
		"00110000000200027232026366610000000000010103047a7a000000000002000000000000007a000000"
		"97",
	};
	Sample sample = {0};

	sample_add(&sample, hfile_text("r1"),
			   (HFileCell){LITERAL(""), LITERAL(""), 4, HFILE_NO_TTL, HFILE_DELETE_FAMILY});
	sample_add(&sample, hfile_text("r1"),
			   (HFileCell){LITERAL("a"), LITERAL("x"), 0x10203, HFILE_NO_TTL, HFILE_PUT});
	sample_add(&sample, hfile_text("r1"),
			   (HFileCell){LITERAL("a"), LITERAL("x"), 0x10102, 9, HFILE_PUT});
	sample_add(&sample, hfile_text("r1"),
			   (HFileCell){LITERAL("a\0"), LITERAL("y"), 0x10103, HFILE_NO_TTL, HFILE_PUT});
	sample_add(&sample, hfile_text("r2"),
			   (HFileCell){LITERAL("a"), LITERAL("zz"), 0x10103, HFILE_NO_TTL, HFILE_PUT});
	for (size_t i = 0; i < hfile_lengthof(payloads); i++)
	{
		Recipe recipe = {
			.settings = {.encoding = (HFileEncoding) i, .block_size = 512, .has_tags = true}};
		HFileBuffer file = write_sample(&sample, &recipe);

		is_hex(block_payload(&file, hfile_data_block_type(recipe.settings.encoding)), payloads[i],
			   hfile_encoding_name((int) i));
		hfile_buffer_free(&file);
	}
	sample_free(&sample);
}

/* What only HBase writes: a PREFIX block whose cells have coded tags and an mvcc. */
static void
test_foreign_cells(void)
{
	HFileBytes block = LITERAL("\0\2"
							   "\0\0\0\0"
							   "\x0e\0\0"
							   "\0\1r\1f"
							   "\0\0\0\0\0\0\0\2\4" /* the first cell */
							   "\x0f"
							   "\xff\2\1A"
							   "\xff\x09\x08\0\0\0\0\0\0\0\7"
							   "\x8e\x01\x2c"
							   "\2\0\x0c"
							   "\1\4" /* the second */
							   "\x0b"
							   "\0\1"
							   "\5");
	HFileDecoder decoder = {.methods = &hfile_encoding_prefix,
							.has_tags = true,
							.has_compressed_tags = true,
							.has_mvcc = true};
	const HFileCell *cell = &decoder.entry.cell;

	ok(hfile_decoder_start(&decoder, HFILE_BLOCK_ENCODED_DATA, block) &&
		   decoder.methods->decode(&decoder) && cell->timestamp == 2 && cell->ttl == 7 &&
		   decoder.tags_len == 15 && decoder.mvcc == 300,
	   "a TTL behind another tag, and an mvcc");
	ok(decoder.methods->decode(&decoder) && cell->timestamp == 1 && cell->ttl == 7 &&
		   decoder.mvcc == 5 && hfile_input_left(&decoder.in) == 0,
	   "a TTL from the dictionary");
	hfile_decoder_free(&decoder);
}

static int64_t
coded_ttl(HFileTagDictionary *dictionary, HFileBytes coded)
{
	HFileInput in = hfile_input(coded);
	int64_t ttl = HFILE_NO_TTL;

	hfile_take_tags(&in, HFILE_TTL_TAG_SIZE, dictionary, &ttl);
	return ttl;
}

static void
test_full_dictionary(void)
{
	static uint8_t tags[HFILE_TAG_DICTIONARY_SIZE + 1][HFILE_TTL_TAG_SIZE];
	HFileTagDictionary dictionary;

	hfile_tag_dictionary_clear(&dictionary);
	for (int i = 0; i <= HFILE_TAG_DICTIONARY_SIZE; i++)
	{
		hfile_put_ttl_tag(tags[i], i);
		tags[i][0] = 0xFF;
		coded_ttl(&dictionary, hfile_bytes(tags[i], HFILE_TTL_TAG_SIZE));
		coded_ttl(&dictionary, LITERAL("\0\0"));
	}
	ok(coded_ttl(&dictionary, LITERAL("\0\0")) == 0 &&
		   coded_ttl(&dictionary, LITERAL("\0\1")) == HFILE_TAG_DICTIONARY_SIZE &&
		   coded_ttl(&dictionary, LITERAL("\0\2")) == 2,
	   "a full dictionary replaces the tag least recently used");
}

static HFileBuffer
compress(HFileCodecContexts *contexts, HFileSettings settings, HFileBytes payload)
{
	TestExecutor executor = lazy_executor(1);
	HFileBuffer stored = {0};

	if (hfile_compress(contexts, &settings, NULL, &executor.base, 0, payload, &stored) !=
		HFILE_CODEC_OK)
		bail_out("could not compress");
	return stored;
}

static void
is_stored(HFileSettings settings, const char *payload, const char *expected, const char *name)
{
	HFileCodecContexts contexts = {0};
	HFileBuffer stored = compress(&contexts, settings, hfile_text(payload));

	is_hex(hfile_buffer_bytes(&stored), expected, name);
	hfile_buffer_free(&stored);
	hfile_codec_contexts_free(&contexts);
}

static void
test_codecs(void)
{
	HFileSettings zstd = {.compression = HFILE_COMPRESSION_ZSTD, .compression_level = 1};

	is_stored((HFileSettings){.compression = HFILE_COMPRESSION_GZ}, "abc",
			  "1f8b08000000000000ff010300fcff616263c241243503000000", "a gzip member");
	is_stored((HFileSettings){.compression = HFILE_COMPRESSION_SNAPPY}, "abc",
			  "00000003000000050308616263", "framed snappy");
	is_stored((HFileSettings){.compression = HFILE_COMPRESSION_LZ4}, "abc",
			  "000000030000000430616263", "framed lz4");
	is_stored((HFileSettings){.compression = HFILE_COMPRESSION_LZ4}, "", "00000000",
			  "an empty payload has no chunk");
	is_stored(zstd, "abc", "28b52ffd2003190000616263", "a bare zstd frame");
	zstd.zstd_codec = HFILE_ZSTD_HBASE;
	is_stored(zstd, "abc", "000000030000000c28b52ffd2003190000616263", "framed zstd");
}

/* ISA-L, left to itself, gives other bytes from a few of the addresses that its state may have. */
static void
test_gz_addresses(void)
{
	static HFileCodecContexts contexts[200];
	HFileSettings settings = {.compression = HFILE_COMPRESSION_GZ, .compression_level = 1};
	uint8_t payload[60];
	bool same = true;

	for (int round = 0; round < 20; round++)
	{
		HFileBuffer expected;

		for (size_t i = 0; i < sizeof(payload); i++)
			payload[i] = i < 10 ? (uint8_t) random_bits() : payload[i - 10];
		expected = compress(&contexts[0], settings, hfile_bytes(payload, sizeof(payload)));
		for (size_t i = 1; i < hfile_lengthof(contexts); i++)
		{
			HFileBuffer stored =
				compress(&contexts[i], settings, hfile_bytes(payload, sizeof(payload)));

			same &= hfile_bytes_equal(hfile_buffer_bytes(&stored), hfile_buffer_bytes(&expected));
			hfile_buffer_free(&stored);
		}
		hfile_buffer_free(&expected);
	}
	for (size_t i = 0; i < hfile_lengthof(contexts); i++)
		hfile_codec_contexts_free(&contexts[i]);
	ok(same, "gz gives the same bytes from any context");
}

/* Its one block claims more literals than a block can have, which zstd calls a lack of room. */
static void
test_zstd_claim(void)
{
	HFileSettings settings = {.compression = HFILE_COMPRESSION_ZSTD};
	HFileBytes frame = LITERAL("\x28\xb5\x2f\xfd\x00\x58"
							   "\x2d\x00\x00"
							   "\xfd\xff\xff"
							   "a"
							   "\x00");
	HFileCodecContexts contexts = {0};
	HFileBuffer out = {0};
	size_t largest_chunk;

	ok(hfile_decompress(&contexts, &settings, frame, HFILE_MAX_PAYLOAD_SIZE, &out,
						&largest_chunk) == HFILE_CODEC_FAILED &&
		   out.capacity < (size_t) 2 << 20,
	   "a damaged zstd frame gets no more room for asking");
	hfile_buffer_free(&out);
	hfile_codec_contexts_free(&contexts);
}

static void
test_families(void)
{
	static const char *const illegal[] = {
		"", ".x", "..", "a:b", "a/b", "a\\b", "a\n", "a\x7f", "recovered.edits"};
	static const char *const legal[] = {"#id", "CF", "a.b", "a b", "\xc3\xa9"};
	char longest[HFILE_MAX_FAMILY_LEN + 1];
	bool right;

	memset(longest, 'f', sizeof(longest));
	right = hfile_family_problem(hfile_bytes(longest, sizeof(longest) - 1)) == NULL &&
			hfile_family_problem(hfile_bytes(longest, sizeof(longest))) != NULL;
	for (size_t i = 0; i < hfile_lengthof(illegal); i++)
		right &= hfile_family_problem(hfile_text(illegal[i])) != NULL;
	for (size_t i = 0; i < hfile_lengthof(legal); i++)
		right &= hfile_family_problem(hfile_text(legal[i])) == NULL;
	ok(right, "legal and illegal family names");
}

int
main(void)
{
	test_bloom();
	test_bloom_sizes();
	test_integers();
	test_index_keys();
	test_encodings();
	test_foreign_cells();
	test_full_dictionary();
	test_codecs();
	test_gz_addresses();
	test_zstd_claim();
	test_families();
	return done_testing();
}
