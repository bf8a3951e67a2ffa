/*
 * test_writer.c
 *	  The writer's contract: refusals, statistics, the queue and interrupts.
 */
#include "damage.h"
#include "executors.h"
#include "reading.h"
#include "tap.h"

static const HFileSettings usual = {.compression = HFILE_COMPRESSION_GZ,
									.compression_level = 1,
									.encoding = HFILE_ENCODING_FAST_DIFF,
									.bloom = HFILE_BLOOM_ROW,
									.block_size = 4096};

/* A writer with all that it needs. */
typedef struct Rig
{
	TestExecutor executor;
	HFileBlockQueue *queue;
	HFileWriter *writer;
	HFileBuffer file;
	HFileError error;
	HFileStats stats;
} Rig;

static HFileWriter *
create_writer(HFileBlockQueue *queue, HFileSink sink, const HFileSettings *settings)
{
	HFileError error;
	HFileWriter *writer =
		hfile_writer_create(queue, sink, hfile_text(SAMPLE_FAMILY), settings, SAMPLE_TIME, &error);

	if (queue == NULL || writer == NULL)
		bail_out("could not create a writer");
	return writer;
}

static void
rig_start(Rig *rig, const HFileSettings *settings, int nworkers)
{
	*rig = (Rig){.executor = lazy_executor(nworkers)};
	rig->queue = hfile_queue_create(&rig->executor.base, &rig->error);
	rig->writer = create_writer(rig->queue, buffer_sink(&rig->file), settings);
}

static void
rig_free(Rig *rig)
{
	hfile_queue_free(rig->queue);
	hfile_writer_free(rig->writer);
	hfile_buffer_free(&rig->file);
}

static HFileCell
cell_at(const char *qualifier, int64_t timestamp, HFileKind kind)
{
	return (HFileCell){hfile_text(qualifier), hfile_text("value"), timestamp, HFILE_NO_TTL, kind};
}

static void
append_entry(HFileWriter *writer, const HFileEntry *entry)
{
	HFileError error;

	if (!hfile_writer_append(writer, entry->row, &entry->cell, 1, &error))
		bail_out(error.message);
}

static bool
same_file(const HFileBuffer *a, const HFileBuffer *b)
{
	return hfile_bytes_equal(hfile_buffer_bytes(a), hfile_buffer_bytes(b));
}

/* The second cell comes in the same call, in the next, and at the start of a block. */
static bool
refuses_order(const char *second_row, HFileCell first, HFileCell second)
{
	bool refused = true;

	for (int way = second_row[0] == 'm' && second_row[1] == 'm' ? 0 : 1; way < 3; way++)
	{
		HFileSettings settings = usual;
		HFileCell both[] = {first, second};
		Rig rig;

		settings.block_size = way == 2 ? 1 : 4096;
		rig_start(&rig, &settings, 1);
		refused &= !(hfile_writer_append(rig.writer, hfile_text("mm"), both, way == 0 ? 2 : 1,
										 &rig.error) &&
					 (way == 0 || hfile_writer_append(rig.writer, hfile_text(second_row), &second,
													  1, &rig.error))) &&
				   strstr(rig.error.message, "sorts before") != NULL;
		rig_free(&rig);
	}
	return refused;
}

static bool
refuses_cell(HFileBytes row, HFileCell cell, HFileErrorKind kind)
{
	Rig rig;
	bool refused;

	rig_start(&rig, &usual, 1);
	refused = !hfile_writer_append(rig.writer, row, &cell, 1, &rig.error) && rig.error.kind == kind;
	rig_free(&rig);
	return refused;
}

static void
test_refusals(void)
{
	static const uint8_t long_row[HFILE_MAX_ROW_LEN + 1];
	HFileCell put = cell_at("qq", 5, HFILE_PUT);
	HFileCell other = put;
	HFileSettings settings = usual;
	HFileError error;

	ok(refuses_order("ma", put, put), "a lower row is refused");
	ok(refuses_order("m", put, put), "a prefix of the last row is refused");
	ok(refuses_order("mm", put, cell_at("qa", 5, HFILE_PUT)), "a lower qualifier is refused");
	ok(refuses_order("mm", put, cell_at("q", 5, HFILE_PUT)),
	   "a prefix of the last qualifier is refused");
	ok(refuses_order("mm", put, cell_at("qq", 6, HFILE_PUT)), "a newer version is refused");
	ok(refuses_order("mm", put, cell_at("qq", 5, HFILE_DELETE_COLUMN)),
	   "a marker after a put of its time is refused");
	ok(refuses_cell(hfile_text(""), put, HFILE_ERROR_LIMIT), "an empty row is refused");
	ok(refuses_cell(hfile_bytes(long_row, sizeof(long_row)), put, HFILE_ERROR_LIMIT),
	   "a row of 32768 bytes is refused");
	other.ttl = 1;
	ok(refuses_cell(hfile_text("r"), other, HFILE_ERROR_INTERNAL), "a TTL without tags is refused");
	other = put;
	other.value.len = HFILE_MAX_PAYLOAD_SIZE;
	ok(refuses_cell(hfile_text("r"), other, HFILE_ERROR_LIMIT),
	   "a cell above the block limit is refused unread");
	settings.compression_level = 4;
	ok(hfile_writer_create(NULL, buffer_sink(NULL), hfile_text("f"), &settings, 0, &error) == NULL,
	   "a level that the codec lacks is refused");
}

static void
test_stats(void)
{
	HFileCell cells[] = {cell_at("", 7, HFILE_DELETE_FAMILY), cell_at("a", 9, HFILE_PUT),
						 cell_at("b", 8, HFILE_DELETE_COLUMN)};
	const HFileStats *stats;
	HFileReader *reader;
	HFileSummary summary;
	Rig rig;

	rig_start(&rig, &usual, 1);
	stats = &rig.stats;
	ok(hfile_writer_append(rig.writer, hfile_text("r1"), cells, 2, &rig.error) &&
		   hfile_writer_append(rig.writer, hfile_text("r1"), cells + 2, 1, &rig.error) &&
		   hfile_writer_append(rig.writer, hfile_text("r2"), cells + 1, 1, &rig.error) &&
		   hfile_writer_finish(rig.writer, &rig.stats, &rig.error) && stats->rows == 2 &&
		   stats->cells == 4 && stats->deletes == 2 && stats->min_timestamp == 7 &&
		   stats->max_timestamp == 9 && stats->bytes == (int64_t) rig.file.len &&
		   stats->raw_bytes == 4 * (8 + 12 + 2 + 2 + 5) + 3 &&
		   hfile_bytes_equal(stats->first_row, hfile_text("r1")) &&
		   hfile_bytes_equal(stats->last_row, hfile_text("r2")),
	   "the statistics count what was written");
	reader = open_file(&rig.file, NULL);
	summary = hfile_reader_summary(reader);
	ok(summary.has_time_range && summary.min_timestamp == 0 && summary.max_timestamp == 9,
	   "markers pull the time range down to 0");
	hfile_reader_free(reader);
	rig_free(&rig);
}

static void
test_equal_keys(void)
{
	Recipe recipe = {.settings = {.block_size = 64}};
	Sample sample = {0};
	HFileBuffer file = write_sample(&sample, &recipe);

	ok(reads_back(&file, &sample, NULL), "a file without cells reads back");
	hfile_buffer_free(&file);
	for (int i = 0; i < 1000; i++)
		sample_add(&sample, hfile_text("r"), cell_at("q", 1, HFILE_PUT));
	sample_add(&sample, hfile_text("r"), cell_at("q", 0, HFILE_PUT));
	file = write_sample(&sample, &recipe);
	ok(get_trailer(&file).root_count == 2 && reads_back(&file, &sample, NULL),
	   "a block ends only after a run of equal keys");
	hfile_buffer_free(&file);
	sample_free(&sample);
}

static void
test_same_bytes(const Sample *sample)
{
	for (int codec = 0; hfile_compression_name(codec) != NULL; codec++)
	{
		HFileLevels levels = hfile_compression_levels((HFileCompression) codec);
		bool same = true;

		for (int level = levels.min; level <= levels.max && level <= 3; level++)
		{
			TestExecutor executors[] = {lazy_executor(5), threaded_executor()};
			Recipe recipe = {.settings = usual, .index_block_size = 512, .bloom_chunk_size = 256};
			HFileBuffer expected;

			recipe.settings.compression = (HFileCompression) codec;
			recipe.settings.compression_level = level;
			expected = write_sample(sample, &recipe);
			for (size_t i = 0; i < hfile_lengthof(executors); i++)
			{
				HFileBuffer file;

				recipe.executor = &executors[i].base;
				recipe.splits_rows = i == 0;
				file = write_sample(sample, &recipe);
				same &= same_file(&file, &expected);
				hfile_buffer_free(&file);
			}
			hfile_buffer_free(&expected);
		}
		ok(same, "%s gives the same bytes with any workers and any division of rows",
		   hfile_compression_name(codec));
	}
}

static void
test_shared_queue(const Sample *sample)
{
	HFileSettings other = {
		.compression = HFILE_COMPRESSION_LZ4, .bloom = HFILE_BLOOM_ROWCOL, .block_size = 1000};
	HFileBuffer expected[] = {write_sample(sample, &(Recipe){.settings = usual}),
							  write_sample(sample, &(Recipe){.settings = other})};
	HFileBuffer file = {0};
	HFileWriter *second;
	Rig rig;

	rig_start(&rig, &usual, 3);
	second = create_writer(rig.queue, buffer_sink(&file), &other);
	for (size_t i = 0; i < sample->count; i++)
	{
		append_entry(rig.writer, &sample->entries[i]);
		append_entry(second, &sample->entries[i]);
	}
	ok(hfile_writer_finish(second, &rig.stats, &rig.error) && same_file(&file, &expected[1]),
	   "a writer finishes while it shares a queue");
	hfile_writer_free(second);
	ok(hfile_writer_finish(rig.writer, &rig.stats, &rig.error) &&
		   same_file(&rig.file, &expected[0]),
	   "and the other goes on without it");
	rig_free(&rig);
	hfile_buffer_free(&file);
	hfile_buffer_free(&expected[0]);
	hfile_buffer_free(&expected[1]);
}

/* The number of cells after which the limit is reached. */
static size_t
cells_to_reach(const Sample *sample, int64_t limit, int nworkers, Rig *rig)
{
	bool reached = false;
	size_t n = 0;

	rig_start(rig, &usual, nworkers);
	hfile_writer_set_sizes(rig->writer, 256, 64);
	while (!reached && n < sample->count)
	{
		append_entry(rig->writer, &sample->entries[n++]);
		if (!hfile_writer_reached(rig->writer, limit, &reached, &rig->error))
			bail_out(rig->error.message);
	}
	return n;
}

static void
test_reached(const Sample *sample)
{
	bool same = true;
	Rig eager;
	Rig lazy;

	for (int i = 0; i < 20; i++)
	{
		int64_t limit = 1 + (int64_t) random_below(50000);

		same &=
			cells_to_reach(sample, limit, 1, &eager) == cells_to_reach(sample, limit, 4, &lazy) &&
			(int64_t) eager.file.len >= limit &&
			(int64_t) eager.file.len < limit + 2 * (int64_t) usual.block_size;
		rig_free(&eager);
		rig_free(&lazy);
	}
	ok(same, "a limit is reached at the same cell however many blocks are queued");

	cells_to_reach(&(Sample){sample->entries, 500}, INT64_C(1) << 40, 4, &lazy);
	ok(lazy.executor.waits == 0, "a distant limit waits for no block");
	rig_free(&lazy);
}

static void
test_interrupts(void)
{
	static const uint8_t value[400000];
	HFileCell cell = cell_at("q", 1, HFILE_PUT);
	Sample sample = {0};
	Recipe recipe = {0};

	cell.value = hfile_bytes(value, sizeof(value));
	sample_add(&sample, hfile_text("r"), cell);
	for (int n = 0;
		 nth_settings(n, &recipe.settings) && recipe.settings.encoding == HFILE_ENCODING_NONE; n++)
	{
		HFileBuffer expected;
		bool resumed;
		Rig rig;

		if (recipe.settings.compression == HFILE_COMPRESSION_NONE)
			continue;
		expected = write_sample(&sample, &recipe);
		rig_start(&rig, &recipe.settings, 1);
		rig.executor.interrupts = 2;
		append_entry(rig.writer, &sample.entries[0]);
		resumed = hfile_writer_finish(rig.writer, &rig.stats, &rig.error) &&
				  rig.executor.waits == 2 && same_file(&rig.file, &expected);
		rig_free(&rig);

		rig_start(&rig, &recipe.settings, 1);
		rig.executor.interrupts = 1000;
		append_entry(rig.writer, &sample.entries[0]);
		ok(resumed && !hfile_writer_finish(rig.writer, &rig.stats, &rig.error),
		   "%s gives way to an interrupt, and starts over if it passes",
		   settings_name(&recipe.settings));
		rig_free(&rig);
		hfile_buffer_free(&expected);
	}
	sample_free(&sample);
}

int
main(void)
{
	Sample sample;

	seed_from_environment();
	sample = random_sample(3000, false);
	test_refusals();
	test_stats();
	test_equal_keys();
	test_same_bytes(&sample);
	test_shared_queue(&sample);
	test_reached(&sample);
	test_interrupts();
	sample_free(&sample);
	return done_testing();
}
