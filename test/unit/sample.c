/*
 * sample.c
 *	  Sorted cells for tests, and files in memory that hold them.
 */
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>

#include "executors.h"
#include "format/key.h"
#include "tap.h"

#define MAX_STRING_LEN 300

static HFileBytes
copy_bytes(HFileBytes bytes)
{
	void *copy = malloc(hfile_max(bytes.len, 1));

	if (copy == NULL)
		bail_out("out of memory");
	return hfile_bytes(memcpy(copy, bytes.data, bytes.len), bytes.len);
}

void
sample_add(Sample *sample, HFileBytes row, HFileCell cell)
{
	/* The array doubles whenever the count is a power of two. */
	if ((sample->count & (sample->count - 1)) == 0)
	{
		HFileEntry *entries =
			realloc(sample->entries, (2 * sample->count + 1) * sizeof(HFileEntry));

		if (entries == NULL)
			bail_out("out of memory");
		sample->entries = entries;
	}
	cell.qualifier = copy_bytes(cell.qualifier);
	cell.value = copy_bytes(cell.value);
	sample->entries[sample->count++] =
		(HFileEntry){copy_bytes(row), hfile_text(SAMPLE_FAMILY), cell};
}

void
sample_free(Sample *sample)
{
	for (size_t i = 0; i < sample->count; i++)
	{
		free((void *) sample->entries[i].row.data);
		free((void *) sample->entries[i].cell.qualifier.data);
		free((void *) sample->entries[i].cell.value.data);
	}
	free(sample->entries);
	*sample = (Sample){0};
}

/* Changes the end of the string in buffer, so that long prefixes are shared. */
static HFileBytes
vary(uint8_t *buffer, size_t min_len, size_t usual_len)
{
	static const uint8_t alphabet[] = {0x00, 0x01, 'a', 'b', 0x7F, 0x80, 0xFF};
	size_t len = min_len + random_below(one_in(40) ? MAX_STRING_LEN - min_len : usual_len);

	for (size_t i = len - random_below(hfile_min(len, 6) + 1); i < len; i++)
		buffer[i] = alphabet[random_below(sizeof(alphabet))];
	return hfile_bytes(buffer, len);
}

static int64_t
random_timestamp(void)
{
	if (one_in(10))
		return (int64_t) random_below(300);
	return SAMPLE_TIME + (one_in(2) ? 0 : (int64_t) (random_bits() >> (24 + random_below(40))));
}

static HFileKind
random_kind(void)
{
	static const HFileKind markers[] = {HFILE_DELETE_VERSION, HFILE_DELETE_FAMILY_VERSION,
										HFILE_DELETE_COLUMN, HFILE_DELETE_FAMILY};

	return one_in(4) ? markers[random_below(hfile_lengthof(markers))] : HFILE_PUT;
}

static int
compare_entries(const void *a, const void *b)
{
	const HFileEntry *left = a;
	const HFileEntry *right = b;
	HFileKey left_key = hfile_cell_key(left->row, left->family, &left->cell);
	HFileKey right_key = hfile_cell_key(right->row, right->family, &right->cell);

	return hfile_key_compare(&left_key, &right_key);
}

Sample
random_sample(size_t nrows, bool with_ttls)
{
	uint8_t rows[MAX_STRING_LEN] = {0};
	uint8_t qualifiers[MAX_STRING_LEN] = {0};
	uint8_t values[MAX_STRING_LEN] = {0};
	HFileCell cell = {.qualifier = hfile_text(""), .value = hfile_text("")};
	Sample sample = {0};

	for (size_t i = 0; i < nrows; i++)
	{
		HFileBytes row = vary(rows, 1, 20);

		for (size_t n = 1 + random_below(one_in(20) ? 40 : 5); n > 0; n--)
		{
			cell.kind = random_kind();
			if (cell.kind == HFILE_DELETE_FAMILY || cell.kind == HFILE_DELETE_FAMILY_VERSION)
				cell.qualifier.len = 0;
			else if (!one_in(3))
				cell.qualifier = vary(qualifiers, 0, 12);
			if (!one_in(4))
				cell.value = vary(values, 0, 36);
			cell.timestamp = random_timestamp();
			cell.ttl = with_ttls && one_in(3) ? (int64_t) random_below(1000) : HFILE_NO_TTL;
			sample_add(&sample, row, cell);
		}
	}
	if (sample.count > 0)
		qsort(sample.entries, sample.count, sizeof(HFileEntry), compare_entries);
	return sample;
}

/* Takes one digit from a number of mixed bases. */
static int
take_choice(int *n, const char *(*name_of)(int choice))
{
	int nchoices = 1;
	int choice;

	while (name_of(nchoices) != NULL)
		nchoices++;
	choice = *n % nchoices;
	*n /= nchoices;
	return choice;
}

/* The codecs, and one more for zstd's other framing. */
static const char *
framed_codec_name(int choice)
{
	return hfile_compression_name(choice > 0 ? choice - 1 : HFILE_COMPRESSION_ZSTD);
}

bool
nth_settings(int n, HFileSettings *settings)
{
	int codec = take_choice(&n, framed_codec_name);

	*settings = (HFileSettings){.block_size = 512};
	settings->compression = codec > 0 ? (HFileCompression) (codec - 1) : HFILE_COMPRESSION_ZSTD;
	settings->compression_level = hfile_compression_levels(settings->compression).standard;
	settings->zstd_codec = codec > 0 ? HFILE_ZSTD_HADOOP : HFILE_ZSTD_HBASE;
	settings->encoding = (HFileEncoding) take_choice(&n, hfile_encoding_name);
	settings->bloom = (HFileBloomType) take_choice(&n, hfile_bloom_name);
	settings->bloom_prefix_length = settings->bloom == HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH ? 5 : 0;
	settings->has_tags = n == 1;
	return n <= 1;
}

const char *
settings_name(const HFileSettings *settings)
{
	static char name[100];

	(void) snprintf(name, sizeof(name), "%s%s-%s-%s%s",
					hfile_compression_name((int) settings->compression),
					settings->zstd_codec == HFILE_ZSTD_HBASE ? "_hbase" : "",
					hfile_encoding_name((int) settings->encoding),
					hfile_bloom_name((int) settings->bloom), settings->has_tags ? "-tags" : "");
	return name;
}

static void
write_to_buffer(void *arg, HFileBytes bytes)
{
	hfile_buffer_add(arg, bytes);
}

HFileSink
buffer_sink(HFileBuffer *file)
{
	return (HFileSink){write_to_buffer, file};
}

static void
read_from_buffer(void *arg, int64_t offset, void *buffer, size_t len)
{
	HFileBytes file = hfile_buffer_bytes(arg);

	/* The reader promises to stay inside the file, whatever that holds. */
	if (offset < 0 || (uint64_t) offset > file.len || len > file.len - (size_t) offset)
		abort();
	memcpy(buffer, file.data + offset, len);
}

HFileSource
buffer_source(const HFileBuffer *file)
{
	return (HFileSource){read_from_buffer, (void *) file, (int64_t) file->len};
}

static bool
append_sample(HFileWriter *writer, const Sample *sample, bool splits_rows, HFileError *error)
{
	for (size_t i = 0; i < sample->count;)
	{
		HFileBytes row = sample->entries[i].row;
		HFileCell cells[64];
		size_t limit = splits_rows ? 1 + random_below(3) : hfile_lengthof(cells);
		size_t n = 0;

		while (n < limit && i < sample->count && hfile_bytes_equal(sample->entries[i].row, row))
			cells[n++] = sample->entries[i++].cell;
		if (!hfile_writer_append(writer, row, cells, (int) n, error))
			return false;
	}
	return true;
}

HFileBuffer
write_sample(const Sample *sample, const Recipe *recipe)
{
	TestExecutor lazy = lazy_executor(1);
	HFileBuffer file = {0};
	HFileError error;
	HFileStats stats;
	HFileBlockQueue *queue =
		hfile_queue_create(recipe->executor != NULL ? recipe->executor : &lazy.base, &error);
	HFileWriter *writer = hfile_writer_create(queue, buffer_sink(&file), hfile_text(SAMPLE_FAMILY),
											  &recipe->settings, SAMPLE_TIME, &error);

	if (queue == NULL || writer == NULL)
		bail_out(error.message);
	if (recipe->index_block_size != 0)
		hfile_writer_set_sizes(writer, recipe->index_block_size, recipe->bloom_chunk_size);
	if (!append_sample(writer, sample, recipe->splits_rows, &error) ||
		!hfile_writer_finish(writer, &stats, &error))
		bail_out(error.message);
	hfile_queue_free(queue);
	hfile_writer_free(writer);
	return file;
}
