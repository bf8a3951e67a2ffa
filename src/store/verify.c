/*
 * verify.c
 *	  Checks each file of a lookup, and compares it with the manifest.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "format/verifier.h"
#include "store/report.h"
#include "store/stored_file.h"
#include "store/verify_internal.h"

Subject *
verify_subject(const VerifyRequest *request, StoredItem *item)
{
	Subject *subject = palloc(sizeof(Subject));

	*subject = (Subject){.request = request, .item = item};
	return subject;
}

static void
report_at(void *arg, int64_t offset, const char *problem)
{
	Subject *subject = arg;

	if (subject->problems++ < HFILE_MAX_PROBLEMS)
		subject->request->report(subject->request->arg, subject->item->shown, offset, problem);
}

void
verify_report(Subject *subject, const char *format, ...)
{
	char problem[4096];
	va_list args;

	va_start(args, format);
	(void) vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	report_at(subject, NO_OFFSET, problem);
}

static bool
open_subject(const Lookup *lookup, Subject *subject, HFileSource *source)
{
	if (lookup_try_open(lookup, subject->item, source))
		return true;
	if (errno == ENOENT && subject->item->summary != NULL)
		verify_report(subject, "The manifest lists the file, but it is missing.");
	else if (errno == EINVAL || errno == ELOOP)
		verify_report(subject, "This is not a regular file.");
	else if (errno == ENOENT || errno == ENOTDIR || errno == EACCES)
		verify_report(subject, "The file cannot be opened: %m.");
	else
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not open file \"%s\": %m", subject->item->shown)));
	return false;
}

static void
compare_bytes(Subject *subject, HFileSource source, const FileSummary *listed)
{
	uint32 crc32c;

	if (source.size != listed->stats.bytes)
		verify_report(subject, "The file has %lld bytes, but the manifest gives %lld.",
					  (long long) source.size, (long long) listed->stats.bytes);
	else if ((crc32c = source_crc32c(source)) != listed->crc32c)
		verify_report(subject, "The file has the checksum %08x, but the manifest gives %08x.",
					  crc32c, listed->crc32c);
}

static void
compare_number(Subject *subject, const char *what, int64 found, int64 listed)
{
	if (found != listed)
		verify_report(subject, "The manifest gives %lld for \"%s\", but there should be %lld.",
					  (long long) listed, what, (long long) found);
}

static void
compare_key(Subject *subject, const char *what, HFileBytes found, HFileBytes listed)
{
	if (!hfile_bytes_equal(found, listed))
		verify_report(subject, "The manifest gives \"%s\" for \"%s\", but there should be \"%s\".",
					  hfile_show(listed).text, what, hfile_show(found).text);
}

static void
compare_stats(Subject *subject, const HFileStats *found, const HFileStats *listed)
{
	compare_key(subject, "first_key", found->first_row, listed->first_row);
	compare_key(subject, "last_key", found->last_row, listed->last_row);
	compare_number(subject, "rows", found->rows, listed->rows);
	compare_number(subject, "cells", found->cells, listed->cells);
	compare_number(subject, "deletes", found->deletes, listed->deletes);
	compare_number(subject, "min_ts", found->min_timestamp, listed->min_timestamp);
	compare_number(subject, "max_ts", found->max_timestamp, listed->max_timestamp);
}

static void
free_verifier(void *arg)
{
	hfile_verifier_free(arg);
}

/* The verdict's rows last as long as the current memory context. */
static HFileVerdict
run_verifier(const Lookup *lookup, Subject *subject, HFileSource source)
{
	const char *family = subject->item->family;
	MemoryContextCallback *cleanup = palloc(sizeof(MemoryContextCallback));
	HFileChecks checks = {.report = report_at, .arg = subject};
	HFileVerifier *verifier;
	HFileVerdict verdict = {0};
	HFileError error;

	if (family != NULL && hfile_family_problem(hfile_bytes(family, strlen(family))) == NULL)
		checks.family = hfile_bytes(family, strlen(family));

	/* An export's timestamps passed this check when it was written, or were exempted. */
	checks.allow_any_timestamps = lookup->manifest != NULL;
	checks.options.executor = subject->request->executor;

	verifier = hfile_verifier_create(source, &checks, &error);
	*cleanup = (MemoryContextCallback){.func = free_verifier, .arg = verifier};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, cleanup);
	if (verifier == NULL || !hfile_verifier_run(verifier, &verdict, &error))
		report_read_error(&error, subject->item->shown, "");
	return verdict;
}

static void
check_file(const Lookup *lookup, Subject *subject)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "hfile_export file", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	const FileSummary *listed = subject->item->summary;
	HFileVerdict verdict = {0};
	HFileSource source;

	CHECK_FOR_INTERRUPTS();
	if (open_subject(lookup, subject, &source))
	{
		if (listed != NULL)
			compare_bytes(subject, source, listed);
		verdict = run_verifier(lookup, subject, source);
	}
	MemoryContextSwitchTo(caller);
	if (verdict.complete && listed != NULL)
		compare_stats(subject, &verdict.stats, &listed->stats);
	if (verdict.complete && verdict.problems == 0 && verdict.stats.cells > 0)
	{
		subject->first_row = copy_bytes(verdict.stats.first_row);
		subject->last_row = copy_bytes(verdict.stats.last_row);
	}
	MemoryContextDelete(context);
}

static bool
same_family(const Subject *a, const Subject *b)
{
	if (a->item->family == NULL || b->item->family == NULL)
		return a->item->family == b->item->family;
	return strcmp(a->item->family, b->item->family) == 0;
}

static void
check_files(const Lookup *lookup, List *subjects)
{
	List *sound = NIL;
	ListCell *cell;

	foreach(cell, subjects)
	{
		Subject *subject = lfirst(cell);
		ListCell *next = lnext(subjects, cell);

		check_file(lookup, subject);
		if (subject->first_row.len > 0)
			sound = lappend(sound, subject);
		if (sound != NIL && (next == NULL || !same_family(subject, lfirst(next))))
		{
			verify_regions(lookup, sound);
			sound = NIL;
		}
	}
}

/* The figures come from a file, so their sums may wrap. */
static void
check_totals(Subject *subject, const Manifest *manifest)
{
	uint64 cells = 0;
	uint64 deletes = 0;
	uint64 bytes = 0;
	ListCell *cell;

	foreach(cell, manifest->files)
	{
		const HFileStats *stats = &((FileSummary *) lfirst(cell))->stats;

		cells += (uint64) stats->cells;
		deletes += (uint64) stats->deletes;
		bytes += (uint64) stats->bytes;
	}
	compare_number(subject, "totals.files", list_length(manifest->files), manifest->totals.files);
	compare_number(subject, "totals.cells", (int64) cells, manifest->totals.cells);
	compare_number(subject, "totals.deletes", (int64) deletes, manifest->totals.deletes);
	compare_number(subject, "totals.bytes", (int64) bytes, manifest->totals.bytes);
}

static void
check_state(const Lookup *lookup, const VerifyRequest *request, FileSummary *state)
{
	StoredItem *item = lookup_item(lookup, state->path);

	item->summary = state;
	item->family = NULL;
	check_file(lookup, verify_subject(request, item));
}

void
verify_name(const char *name, const VerifyRequest *request)
{
	Lookup *lookup = lookup_name(name, true);
	Subject *manifest = verify_subject(request, lookup_item(lookup, MANIFEST_FILE));
	bool whole_export = lookup->manifest != NULL && lookup->part[0] == '\0';

	if (lookup->problem != NULL)
		verify_report(manifest, "The manifest is damaged. %s", lookup->problem);
	if (whole_export)
		check_totals(manifest, lookup->manifest);
	check_files(lookup, verify_layout(lookup, request));
	if (whole_export && lookup->manifest->run.state != NULL)
		check_state(lookup, request, lookup->manifest->run.state);
}
