/*
 * test_round_trip.c
 *	  Random cells read back the same, and verify clean, under all settings.
 */
#include <stdlib.h>

#include "executors.h"
#include "reading.h"
#include "tap.h"

static bool
is_sound(const HFileBuffer *file, const Sample *sample, const HFileReadOptions *options)
{
	Findings findings =
		verify_file(file, (HFileChecks){.family = hfile_text(SAMPLE_FAMILY), .options = *options});

	if (findings.count > 0)
		note("%s", findings.first);
	return findings.count == 0 && findings.complete && findings.cells == (int64_t) sample->count &&
		   reads_back(file, sample, options);
}

/* Seeks to rows of another sample, most of which are absent. */
static bool
seeks_land(HFileReader *reader, const Sample *sample)
{
	Sample probes = random_sample(12, false);
	bool landed = true;
	HFileError error;

	for (size_t i = 0, at = 0; landed && i < probes.count; i++)
	{
		HFileBytes row = probes.entries[i].row;
		bool present;

		while (at < sample->count && hfile_bytes_compare(sample->entries[at].row, row) < 0)
			at++;
		present = at < sample->count && hfile_bytes_equal(sample->entries[at].row, row);
		landed = hfile_reader_get(reader, row, &error) && reads_nothing(reader) == !present &&
				 hfile_reader_seek(reader, row, &error) &&
				 reads_cells(reader, sample, at, hfile_min(at + 60, sample->count)) &&
				 (at + 60 < sample->count || reads_nothing(reader));
	}
	sample_free(&probes);
	return landed;
}

static bool
same_settings(const HFileSettings *a, const HFileSettings *b)
{
	return a->compression == b->compression && a->zstd_codec == b->zstd_codec &&
		   a->encoding == b->encoding && a->bloom == b->bloom &&
		   a->bloom_prefix_length == b->bloom_prefix_length && a->has_tags == b->has_tags;
}

/* Returns the number of index levels, or 0 on failure. */
static int
round_trip(const Recipe *recipe, size_t nrows)
{
	TestExecutor executor = lazy_executor(3);
	HFileReadOptions options = {.executor = one_in(2) ? &executor.base : NULL,
								.cache_size = one_in(2) ? 8192 : 0};
	Sample sample = random_sample(nrows, recipe->settings.has_tags);
	HFileBuffer file = write_sample(&sample, recipe);
	HFileReader *reader = open_file(&file, &options);
	HFileSummary summary = hfile_reader_summary(reader);
	bool passed = same_settings(&summary.settings, &recipe->settings) &&
				  summary.cells == (int64_t) sample.count && summary.created == SAMPLE_TIME &&
				  hfile_bytes_equal(summary.first_row, sample.entries[0].row) &&
				  hfile_bytes_equal(summary.last_row, sample.entries[sample.count - 1].row) &&
				  is_sound(&file, &sample, &options) && seeks_land(reader, &sample);

	hfile_reader_free(reader);
	hfile_buffer_free(&file);
	sample_free(&sample);
	return passed ? summary.index_levels : 0;
}

static int
round_trip_sized(Recipe recipe, int block_size, size_t index_block_size, size_t nrows)
{
	recipe.settings.block_size = block_size;
	recipe.index_block_size = index_block_size;
	recipe.splits_rows = one_in(2);
	return round_trip(&recipe, nrows);
}

static void
test_all_settings(void)
{
	Recipe recipe = {.bloom_chunk_size = 32};

	for (int n = 0; nth_settings(n, &recipe.settings); n++)
		ok(round_trip_sized(recipe, 65536, 0, 1) == 1 &&
			   round_trip_sized(recipe, 8192, 0, 300) == 1 &&
			   round_trip_sized(recipe, 100, 1500, 80) == 2 &&
			   round_trip_sized(recipe, 1 + (int) random_below(100), 64, 80) >= 3,
		   "%s, with one, two and more index levels", settings_name(&recipe.settings));
}

/* Values that span several chunks, and outgrow the room that a reader first makes. */
static Sample
large_sample(void)
{
	size_t len = (size_t) 5 << 20;
	uint8_t *bytes = calloc(len, 1);
	HFileCell cell = {hfile_text("q"), hfile_bytes(bytes, len), SAMPLE_TIME, HFILE_NO_TTL,
					  HFILE_PUT};
	Sample sample = {0};

	if (bytes == NULL)
		bail_out("out of memory");
	sample_add(&sample, hfile_text("a"), cell);
	cell.value.len = (size_t) 1 << 20;
	for (size_t i = 0; i < cell.value.len; i++)
		bytes[i] = (uint8_t) random_bits();
	sample_add(&sample, hfile_text("b"), cell);
	cell.value.len = 0;
	cell.qualifier = hfile_bytes(bytes, 70000);
	sample_add(&sample, hfile_text("c"), cell);
	memset(bytes, 'r', HFILE_MAX_ROW_LEN);
	sample_add(&sample, hfile_bytes(bytes, HFILE_MAX_ROW_LEN - 1), cell);
	sample_add(&sample, hfile_bytes(bytes, HFILE_MAX_ROW_LEN), cell);
	free(bytes);
	return sample;
}

static void
test_large_cells(void)
{
	Sample sample = large_sample();
	Recipe recipe = {0};

	for (int n = 0; nth_settings(n, &recipe.settings) && recipe.settings.bloom == HFILE_BLOOM_NONE;
		 n++)
	{
		HFileBuffer file;

		recipe.settings.bloom = HFILE_BLOOM_ROWCOL;
		recipe.settings.block_size = n % 2 == 0 ? 65536 : 16 << 20;
		file = write_sample(&sample, &recipe);
		ok(is_sound(&file, &sample, &(HFileReadOptions){0}), "%s, with large cells",
		   settings_name(&recipe.settings));
		hfile_buffer_free(&file);
	}
	sample_free(&sample);
}

static void
test_levels(void)
{
	for (int codec = 0; hfile_compression_name(codec) != NULL; codec++)
	{
		HFileLevels levels = hfile_compression_levels((HFileCompression) codec);
		Recipe recipe = {
			.settings = {.compression = (HFileCompression) codec, .block_size = 150000}};
		bool passed = true;

		for (int level = levels.min; level <= levels.max; level += level < 4 ? 1 : 6)
		{
			recipe.settings.compression_level = level;
			passed &= round_trip(&recipe, 700) == 1;
		}
		ok(passed, "%s, from its lowest level to its highest", hfile_compression_name(codec));
	}
}

static void
test_reading_ahead_on_a_thread(void)
{
	TestExecutor executor = threaded_executor();
	Recipe recipe = {.settings = {.compression = HFILE_COMPRESSION_GZ,
								  .compression_level = 1,
								  .encoding = HFILE_ENCODING_FAST_DIFF,
								  .block_size = 16384}};
	Sample sample = random_sample(5000, false);
	HFileBuffer file = write_sample(&sample, &recipe);

	ok(is_sound(&file, &sample, &(HFileReadOptions){.executor = &executor.base}),
	   "a helper thread reads ahead");
	hfile_buffer_free(&file);
	sample_free(&sample);
}

int
main(void)
{
	seed_from_environment();
	test_all_settings();
	test_large_cells();
	test_levels();
	test_reading_ahead_on_a_thread();
	return done_testing();
}
