/*
 * test_reader.c
 *	  What the reader refuses, what it spares itself, and how it meets damage.
 */
#include <setjmp.h>

#include "damage.h"
#include "exercise.h"
#include "reading.h"
#include "tap.h"

#define PAYLOAD_SIZE_AT 12 /* in a block's header */
#define MUTATIONS_PER_FILE 40

static void
refuses(const HFileBuffer *file, HFileErrorKind kind, const char *words)
{
	HFileError error = scan_error(file);

	if (!ok(error.kind == kind && strstr(error.message, words) != NULL && error.offset >= 0,
			"refused: %s", words))
		note("%s", error.message);
}

static void
test_unsupported(const Sample *sample)
{
	static const char *const codecs[] = {
		[0] = "LZO", [5] = "BZIP2", [7] = "LZMA", [8] = "BROTLI", [9] = "unknown codec 9"};
	Recipe recipe = {.settings = {.block_size = 1000}};
	HFileBuffer file = write_sample(sample, &recipe);
	HFileTrailer trailer = get_trailer(&file);
	uint8_t *end;
	uint8_t *message_len;

	for (size_t code = 0; code < hfile_lengthof(codecs); code++)
	{
		trailer.codec = (int64_t) code;
		set_trailer(&file, &trailer);
		if (codecs[code] != NULL)
			refuses(&file, HFILE_ERROR_UNSUPPORTED, codecs[code]);
	}

	message_len = file.data + file.len - HFILE_TRAILER_SIZE + 8;
	hfile_put_bytes(message_len + 1 + *message_len, hfile_text("\x6a\x03key"));
	*message_len += 5;
	refuses(&file, HFILE_ERROR_UNSUPPORTED, "encrypted");

	end = file.data + file.len;
	end[-1] = 2;
	refuses(&file, HFILE_ERROR_CORRUPT, "truncated");
	hfile_put_bytes(end - 212, hfile_text("TRABLK\"$"));
	refuses(&file, HFILE_ERROR_UNSUPPORTED, "version 2");
	hfile_buffer_free(&file);

	file = write_sample(sample, &recipe);
	set_info(&file, HFILE_INFO_ENCODING, hfile_text("PREFIX_TREE"));
	refuses(&file, HFILE_ERROR_UNSUPPORTED, "PREFIX_TREE");
	hfile_buffer_free(&file);
}

static void
test_claimed_sizes(const Sample *sample)
{
	Recipe recipe = {0};

	for (int n = 0;
		 nth_settings(n, &recipe.settings) && recipe.settings.encoding == HFILE_ENCODING_NONE; n++)
	{
		HFileBuffer file = write_sample(sample, &recipe);

		hfile_put_u32(file.data + PAYLOAD_SIZE_AT, HFILE_MAX_PAYLOAD_SIZE);
		reseal(&file);
		refuses(&file, HFILE_ERROR_CORRUPT, "does not decompress");
		hfile_put_u32(file.data + PAYLOAD_SIZE_AT, HFILE_MAX_PAYLOAD_SIZE + 1);
		refuses(&file, HFILE_ERROR_LIMIT, "the limit is");
		hfile_buffer_free(&file);
	}
}

/* Counts reads, and leaves by longjmp at one of them. */
typedef struct Meter
{
	HFileSource file;
	int reads;
	int fatal_read;
	jmp_buf escape;
} Meter;

static void
metered_read(void *arg, int64_t offset, void *buffer, size_t len)
{
	Meter *meter = arg;

	if (++meter->reads == meter->fatal_read)
		longjmp(meter->escape, 1);
	meter->file.read(meter->file.arg, offset, buffer, len);
}

static HFileReader *
metered_reader(Meter *meter)
{
	HFileError error;
	HFileReader *reader =
		hfile_reader_create((HFileSource){metered_read, meter, meter->file.size}, &error);

	if (reader == NULL)
		bail_out(error.message);
	return reader;
}

static bool
get_absent_rows(HFileReader *reader, const Sample *sample)
{
	HFileBuffer row = {0};
	HFileError error;
	bool absent = true;

	for (size_t i = 0; absent && i < sample->count; i++)
	{
		hfile_buffer_set(&row, sample->entries[i].row);
		hfile_buffer_add(&row, hfile_text("absent"));
		absent =
			hfile_reader_get(reader, hfile_buffer_bytes(&row), &error) && reads_nothing(reader);
	}
	hfile_buffer_free(&row);
	return absent;
}

static void
test_reads_spared(const HFileBuffer *file, const Sample *sample)
{
	Meter meter = {.file = buffer_source(file)};
	HFileReader *reader = metered_reader(&meter);
	HFileBytes row = sample->entries[0].row;
	HFileError error;
	bool passed = hfile_reader_open(reader, &error) && get_absent_rows(reader, sample);

	meter.reads = 0;
	ok(passed && get_absent_rows(reader, sample) && (size_t) meter.reads < sample->count / 4,
	   "the bloom filter answers for absent rows, from the cache");

	passed = hfile_reader_seek(reader, row, &error);
	meter.reads = 0;
	ok(passed && hfile_reader_seek(reader, row, &error) && meter.reads == 0,
	   "a seek within the last one's block reads nothing");
	hfile_reader_free(reader);
}

/* True if the reader got to the end. */
static bool
read_until_escape(HFileReader *reader, Meter *meter, const Sample *sample)
{
	HFileError error;

	if (setjmp(meter->escape) != 0)
		return false;
	return hfile_reader_open(reader, &error) &&
		   hfile_reader_get(reader, sample->entries[0].row, &error) &&
		   hfile_reader_seek(reader, hfile_text(""), &error) && reads_cells(reader, sample, 0, 60);
}

/* Under ASan this also shows that nothing leaks. */
static void
test_escapes(const HFileBuffer *file, const Sample *sample)
{
	Meter meter = {.file = buffer_source(file)};
	bool finished = false;

	while (!finished && meter.fatal_read++ < 1000)
	{
		HFileReader *reader = metered_reader(&meter);

		meter.reads = 0;
		finished = read_until_escape(reader, &meter, sample);
		hfile_reader_free(reader);
	}
	ok(finished && meter.fatal_read > 20, "the source may leave by longjmp at any read");
}

static void
mutate(HFileBuffer *file)
{
	static const uint8_t edges[] = {0x00, 0x01, 0x7F, 0x80, 0xFF};

	for (size_t n = 1 + random_below(3); n > 0; n--)
	{
		/* Most of the trailer is padding. */
		uint8_t *byte = file->data + random_below(file->len - HFILE_TRAILER_SIZE + 100);

		*byte = one_in(2) ? edges[random_below(sizeof(edges))]
						  : (uint8_t) (*byte ^ 1 << random_below(8));
	}
}

static void
test_mutations(void)
{
	Recipe recipe = {.index_block_size = 64, .bloom_chunk_size = 8};
	int outcomes[OUTCOME_BROKEN_PROMISE + 1] = {0};
	HFileBuffer mutant = {0};

	for (int n = 0; nth_settings(n, &recipe.settings); n++)
	{
		Sample sample = random_sample(12, recipe.settings.has_tags);
		HFileBuffer file;

		recipe.settings.block_size = 100;
		file = write_sample(&sample, &recipe);
		for (int i = 0; i < MUTATIONS_PER_FILE; i++)
		{
			hfile_buffer_set(&mutant, hfile_buffer_bytes(&file));
			mutate(&mutant);
			outcomes[exercise(&mutant)]++;
		}
		hfile_buffer_free(&file);
		sample_free(&sample);
	}
	hfile_buffer_free(&mutant);
	ok(outcomes[OUTCOME_BROKEN_PROMISE] == 0 && outcomes[OUTCOME_SOUND] > 0 &&
		   outcomes[OUTCOME_DAMAGED] > 0,
	   "of mutated files, %d are reported and %d read alike by scan and get",
	   outcomes[OUTCOME_DAMAGED], outcomes[OUTCOME_SOUND]);
}

int
main(void)
{
	Recipe recipe = {.settings = {.compression = HFILE_COMPRESSION_GZ,
								  .compression_level = 1,
								  .bloom = HFILE_BLOOM_ROW,
								  .block_size = 200},
					 .index_block_size = 200,
					 .bloom_chunk_size = 64};
	Sample sample;
	HFileBuffer file;

	seed_from_environment();
	sample = random_sample(1000, false);
	file = write_sample(&sample, &recipe);
	test_unsupported(&sample);
	test_claimed_sizes(&sample);
	test_reads_spared(&file, &sample);
	test_escapes(&file, &sample);
	test_mutations();
	hfile_buffer_free(&file);
	sample_free(&sample);
	return done_testing();
}
