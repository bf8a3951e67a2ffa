/*
 * verifier.c
 *	  Walks all blocks of a file, and reports the problems that the checks find.
 */
#include "format/verifier.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/verify.h"

HFileVerifier *
hfile_verifier_create(HFileSource source, const HFileChecks *checks, HFileError *error)
{
	HFileVerifier *verifier = calloc(1, sizeof(HFileVerifier));

	if (verifier == NULL)
	{
		(void) hfile_no_memory(error);
		return NULL;
	}
	verifier->checks = *checks;
	verifier->tally = HFILE_EMPTY_TALLY;
	verifier->first_data_offset = verifier->last_data_offset = -1;
	verifier->walk.mid_key_block = -1;
	verifier->fetcher.source = source;
	verifier->fetcher.options = checks->options;
	verifier->ahead.fetcher = &verifier->fetcher;
	return verifier;
}

void
hfile_verifier_free(HFileVerifier *verifier)
{
	if (verifier == NULL)
		return;
	hfile_decoder_free(&verifier->decoder);
	hfile_buffer_free(&verifier->row);
	hfile_buffer_free(&verifier->family);
	hfile_buffer_free(&verifier->qualifier);
	hfile_buffer_free(&verifier->first_row);
	hfile_buffer_free(&verifier->bloom.bits);
	hfile_buffer_free(&verifier->delete_bloom.bits);
	hfile_buffer_free(&verifier->column_key);
	for (int level = 0; level < HFILE_MAX_INDEX_LEVELS; level++)
		hfile_index_free(&verifier->walk.path[level].index);
	hfile_fetcher_free(&verifier->fetcher);
	hfile_metadata_free(&verifier->metadata);
	hfile_read_ahead_free(&verifier->ahead);
	free(verifier);
}

static bool
should_stop(const HFileVerifier *verifier)
{
	return verifier->out_of_memory || verifier->problems >= HFILE_MAX_PROBLEMS;
}

void
hfile_verify_report(HFileVerifier *verifier, int64_t offset, const char *format, ...)
{
	char problem[2048];
	va_list args;

	if (should_stop(verifier))
		return;
	va_start(args, format);
	(void) vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	verifier->problems++;
	verifier->checks.report(verifier->checks.arg, offset, problem);
}

void
hfile_verify_report_error(HFileVerifier *verifier, const HFileError *error)
{
	verifier->out_of_memory |= error->kind == HFILE_ERROR_MEMORY;
	if (should_stop(verifier))
		return;

	/* An index or bloom block is read twice: in its turn, and when it is needed. */
	for (int i = 0; i < verifier->nunreadable; i++)
		if (verifier->unreadable[i] == error->offset)
			return;
	verifier->unreadable[verifier->nunreadable++] = error->offset;
	hfile_verify_report(verifier, error->offset, "%s", error->message);
}

bool
hfile_verify_once(HFileVerifier *verifier, HFileOnce fault)
{
	bool first = !(verifier->reported & fault);

	verifier->reported |= (int) fault;
	return first;
}

static void
check_block(HFileVerifier *verifier, const HFileAheadSlot *slot)
{
	const HFileBlock *block = &slot->block;
	HFileExtent extent = block->header.extent;

	verifier->block_offset = extent.offset;
	if (!slot->ok)
		hfile_verify_report_error(verifier, &slot->error);
	else if (block->largest_chunk > HFILE_MAX_CHUNK_SIZE &&
			 hfile_verify_once(verifier, HFILE_ONCE_CHUNK))
		hfile_verify_report(
			verifier, extent.offset,
			"A block has a compressed chunk that needs a buffer of %zu bytes, but HBase's codecs have %zu.",
			block->largest_chunk, HFILE_MAX_CHUNK_SIZE);
	if (!hfile_block_is_data(block->header.type))
		return;

	/* HBase follows this link when it scans in reverse. */
	if (slot->ok && block->header.previous_offset != verifier->last_data_offset)
		hfile_verify_report(
			verifier, extent.offset,
			"A data block says that the one before it is at offset %lld, not %lld, so reverse scans go wrong.",
			(long long) block->header.previous_offset, (long long) verifier->last_data_offset);
	if (slot->ok)
		hfile_verify_cells(verifier, block);
	else
	{
		verifier->complete = false;
		hfile_verify_index_entry(verifier, extent, NULL);
	}
	if (verifier->data_blocks++ == 0)
		verifier->first_data_offset = extent.offset;
	verifier->last_data_offset = extent.offset;
}

/* False if the walk ended early. */
static bool
walk_blocks(HFileVerifier *verifier)
{
	hfile_read_ahead_start(&verifier->ahead, 0, verifier->fetcher.limit - 1);
	while (!should_stop(verifier))
	{
		const HFileAheadSlot *slot = hfile_read_ahead_next(&verifier->ahead);

		if (slot == NULL)
			return true;
		if (!slot->has_header)
		{
			hfile_verify_report_error(verifier, &slot->error);
			break;
		}
		check_block(verifier, slot);
	}
	hfile_read_ahead_settle(&verifier->ahead);
	return false;
}

static void
check_file(HFileVerifier *verifier)
{
	HFileError error;

	if (!hfile_metadata_load(&verifier->metadata, &verifier->fetcher, &verifier->decoder, &error))
	{
		hfile_verify_report_error(verifier, &error);
		return;
	}
	hfile_verify_info_form(verifier);
	hfile_verify_bloom_start(verifier);

	verifier->complete = true;
	if (walk_blocks(verifier))
		hfile_verify_index_end(verifier);
	else
		verifier->complete = false;

	/* With cells missing, every total would be one more report of the same damage. */
	if (verifier->complete)
	{
		hfile_verify_bloom_end(verifier);
		hfile_verify_info_totals(verifier);
	}
}

bool
hfile_verifier_run(HFileVerifier *verifier, HFileVerdict *verdict, HFileError *error)
{
	check_file(verifier);
	if (verifier->out_of_memory)
		return hfile_no_memory(error);
	*verdict = (HFileVerdict){
		.problems = verifier->problems,
		.complete = verifier->complete,
		.stats = {.first_row = hfile_buffer_bytes(&verifier->first_row),
				  .last_row = hfile_buffer_bytes(&verifier->row),
				  .rows = verifier->rows,
				  .cells = verifier->cells,
				  .deletes = verifier->tally.deletes,
				  .min_timestamp = verifier->tally.min_timestamp,
				  .max_timestamp = verifier->tally.max_timestamp,
				  .bytes = verifier->fetcher.source.size,
				  .raw_bytes = verifier->raw_bytes},
	};
	return true;
}
