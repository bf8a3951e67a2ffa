/*
 * reading.c
 *	  Reads files in memory back, and compares them with their samples.
 */
#include "reading.h"

#include <stdio.h>

#include "tap.h"

static HFileReader *
create_reader(const HFileBuffer *file)
{
	HFileError error;
	HFileReader *reader = hfile_reader_create(buffer_source(file), &error);

	if (reader == NULL)
		bail_out(error.message);
	return reader;
}

HFileReader *
open_file(const HFileBuffer *file, const HFileReadOptions *options)
{
	HFileReader *reader = create_reader(file);
	HFileError error;

	if (options != NULL)
		hfile_reader_set_options(reader, options);
	if (!hfile_reader_open(reader, &error))
		bail_out(error.message);
	return reader;
}

static const HFileEntry *
next_entry(HFileReader *reader)
{
	const HFileEntry *entry;
	HFileError error;

	if (!hfile_reader_next(reader, &entry, &error))
		bail_out(error.message);
	return entry;
}

static bool
same_entry(const HFileEntry *a, const HFileEntry *b)
{
	return hfile_bytes_equal(a->row, b->row) && hfile_bytes_equal(a->family, b->family) &&
		   hfile_bytes_equal(a->cell.qualifier, b->cell.qualifier) &&
		   hfile_bytes_equal(a->cell.value, b->cell.value) &&
		   a->cell.timestamp == b->cell.timestamp && a->cell.ttl == b->cell.ttl &&
		   a->cell.kind == b->cell.kind;
}

bool
reads_cells(HFileReader *reader, const Sample *sample, size_t start, size_t end)
{
	for (size_t i = start; i < end; i++)
	{
		const HFileEntry *entry = next_entry(reader);

		if (entry == NULL || !same_entry(entry, &sample->entries[i]))
		{
			note("cell %zu, of row \"%s\", is %s", i, hfile_show(sample->entries[i].row).text,
				 entry == NULL ? "missing" : "wrong");
			return false;
		}
	}
	return true;
}

bool
reads_nothing(HFileReader *reader)
{
	return next_entry(reader) == NULL;
}

bool
reads_back(const HFileBuffer *file, const Sample *sample, const HFileReadOptions *options)
{
	HFileReader *reader = open_file(file, options);
	bool same = reads_cells(reader, sample, 0, sample->count) && reads_nothing(reader);
	HFileError error;

	/* Backwards, so that a get also returns to a block that the last one left unfinished. */
	for (size_t end = sample->count, start = end; same && end > 0; end = start)
	{
		HFileBytes row = sample->entries[end - 1].row;

		while (start > 0 && hfile_bytes_equal(sample->entries[start - 1].row, row))
			start--;
		same = hfile_reader_get(reader, row, &error) && reads_cells(reader, sample, start, end) &&
			   reads_nothing(reader);
	}
	hfile_reader_settle(reader);
	hfile_reader_free(reader);
	return same;
}

HFileError
scan_error(const HFileBuffer *file)
{
	HFileReader *reader = create_reader(file);
	HFileError error = {0};
	const HFileEntry *entry;

	if (hfile_reader_open(reader, &error))
		while (hfile_reader_next(reader, &entry, &error) && entry != NULL)
			continue;
	hfile_reader_free(reader);
	return error;
}

static void
collect(void *arg, int64_t offset, const char *problem)
{
	Findings *findings = arg;

	if (findings->count++ == 0)
	{
		findings->first_offset = offset;
		(void) snprintf(findings->first, sizeof(findings->first), "%s", problem);
	}
	(void) snprintf(findings->last, sizeof(findings->last), "%s", problem);
}

Findings
verify_file(const HFileBuffer *file, HFileChecks checks)
{
	Findings findings = {0};
	HFileVerifier *verifier;
	HFileVerdict verdict;
	HFileError error;

	checks.report = collect;
	checks.arg = &findings;
	verifier = hfile_verifier_create(buffer_source(file), &checks, &error);
	if (verifier == NULL || !hfile_verifier_run(verifier, &verdict, &error))
		bail_out(error.message);
	if (verdict.problems != findings.count)
		bail_out("the verdict miscounts the problems");
	findings.complete = verdict.complete;
	findings.rows = verdict.stats.rows;
	findings.cells = verdict.stats.cells;
	hfile_verifier_free(verifier);
	return findings;
}
