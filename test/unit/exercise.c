/*
 * exercise.c
 *	  Puts arbitrary bytes through the reader and the verifier.
 */
#include "exercise.h"

#include "executors.h"
#include "format/verifier.h"
#include "sample.h"
#include "tap.h"

/* Each get decodes a block again, so their number is kept in check. */
#define MAX_GETS 24

typedef struct Reading
{
	HFileError error;
	int64_t scanned;
	int64_t scanned_in_got_rows;
	int64_t got;
	uint8_t sum;
} Reading;

static void
ignore_problem(void *arg, int64_t offset, const char *problem)
{
	*(bool *) arg &= offset >= 0 && problem[0] != '\0';
}

/* Touches both ends of each string, for ASan to see. */
static void
touch(Reading *reading, const HFileEntry *entry)
{
	const HFileBytes parts[] = {entry->row, entry->family, entry->cell.qualifier,
								entry->cell.value};

	for (size_t i = 0; i < hfile_lengthof(parts); i++)
		if (parts[i].len > 0)
			reading->sum ^= parts[i].data[0] ^ parts[i].data[parts[i].len - 1];
}

static bool
get_row(HFileReader *reader, HFileBytes row, Reading *reading)
{
	const HFileEntry *entry;

	if (!hfile_reader_get(reader, row, &reading->error))
		return false;
	while (hfile_reader_next(reader, &entry, &reading->error))
	{
		if (entry == NULL)
			return true;
		touch(reading, entry);
		reading->got++;
	}
	return false;
}

static bool
scan_and_get(HFileReader *scanner, HFileReader *getter, HFileBuffer *row, Reading *reading)
{
	const HFileEntry *entry;
	int rows = 0;
	int gets = 0;
	bool got_row = false;

	while (hfile_reader_next(scanner, &entry, &reading->error))
	{
		if (entry == NULL)
			return true;
		touch(reading, entry);
		if (reading->scanned++ == 0 || !hfile_bytes_equal(entry->row, hfile_buffer_bytes(row)))
		{
			hfile_buffer_set(row, entry->row);
			got_row = rows++ % 3 == 0 && gets++ < MAX_GETS;
			if (got_row && !get_row(getter, entry->row, reading))
				return false;
		}
		reading->scanned_in_got_rows += got_row;
	}
	return false;
}

static bool
read_file(const HFileBuffer *file, const HFileReadOptions *options, Reading *reading)
{
	HFileReader *scanner = hfile_reader_create(buffer_source(file), &reading->error);
	HFileReader *getter = hfile_reader_create(buffer_source(file), &reading->error);
	HFileBuffer row = {0};
	bool read;

	if (scanner == NULL || getter == NULL)
		bail_out("out of memory");
	hfile_reader_set_options(scanner, options);
	hfile_reader_set_options(getter, options);
	read = hfile_reader_open(scanner, &reading->error) &&
		   hfile_reader_open(getter, &reading->error) &&
		   hfile_reader_seek(getter, hfile_reader_summary(getter).last_row, &reading->error) &&
		   scan_and_get(scanner, getter, &row, reading);
	hfile_buffer_free(&row);
	hfile_reader_free(scanner);
	hfile_reader_free(getter);
	return read;
}

Outcome
exercise(const HFileBuffer *file)
{
	TestExecutor executor = lazy_executor(2);
	bool kept = true;
	HFileChecks checks = {
		.report = ignore_problem,
		.arg = &kept,
		.allow_any_timestamps = true,
		.options = {.executor = &executor.base, .cache_size = 16384, .ignore_checksums = true},
	};
	Reading reading = {0};
	bool read = read_file(file, &checks.options, &reading);
	HFileError error;
	HFileVerifier *verifier = hfile_verifier_create(buffer_source(file), &checks, &error);
	HFileVerdict verdict;

	if (verifier == NULL || !hfile_verifier_run(verifier, &verdict, &error))
		bail_out(error.message);
	hfile_verifier_free(verifier);

	if (!read)
		kept &= reading.error.offset >= 0 && reading.error.kind != HFILE_ERROR_MEMORY;
	if (verdict.problems == 0)
		kept &= read && reading.scanned == verdict.stats.cells &&
				reading.got == reading.scanned_in_got_rows;
	if (!kept)
	{
		note("%d problems; scanned %lld cells, and got %lld of %lld; %s", verdict.problems,
			 (long long) reading.scanned, (long long) reading.got,
			 (long long) reading.scanned_in_got_rows, read ? "no error" : reading.error.message);
		return OUTCOME_BROKEN_PROMISE;
	}
	return verdict.problems == 0 ? OUTCOME_SOUND : OUTCOME_DAMAGED;
}
