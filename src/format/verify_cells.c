/*
 * verify_cells.c
 *	  Checks the cells of a data block: order, family, timestamps and blooms.
 */
#include "format/verify.h"

HFileKey
hfile_verify_last_key(const HFileVerifier *verifier)
{
	return (HFileKey){hfile_buffer_bytes(&verifier->row), hfile_buffer_bytes(&verifier->family),
					  hfile_buffer_bytes(&verifier->qualifier), verifier->timestamp,
					  (uint8_t) verifier->kind};
}

HFILE_INLINE void
remember(HFileVerifier *verifier, HFileBuffer *buffer, HFileBytes bytes)
{
	if (hfile_unlikely(!hfile_buffer_set(buffer, bytes)))
		verifier->out_of_memory = true;
}

HFILE_INLINE int
compare_with_last(const HFileBuffer *buffer, HFileBytes bytes)
{
	HFileBytes last = hfile_buffer_bytes(buffer);

	return hfile_order_after_prefix(last, bytes, hfile_common_prefix(last, bytes));
}

static void
report_order(HFileVerifier *verifier, const HFileEntry *entry)
{
	verifier->disordered = true;
	if (hfile_verify_once(verifier, HFILE_ONCE_ORDER))
		hfile_verify_report(
			verifier, verifier->block_offset,
			"Cells are out of order: %s \"%s\"/\"%s\"@%lld follows %s \"%s\"/\"%s\"@%lld.",
			hfile_kind_name(entry->cell.kind), hfile_show(entry->row).text,
			hfile_show(entry->cell.qualifier).text, (long long) entry->cell.timestamp,
			hfile_kind_name(verifier->kind), hfile_show(hfile_buffer_bytes(&verifier->row)).text,
			hfile_show(hfile_buffer_bytes(&verifier->qualifier)).text,
			(long long) verifier->timestamp);
}

/* The entry is the file's first, or has another family than the last. */
static void
check_family(HFileVerifier *verifier, const HFileEntry *entry)
{
	HFileBytes expected = verifier->checks.family;
	const char *problem = hfile_family_problem(entry->family);

	if (expected.data == NULL)
		expected = verifier->cells > 0 ? hfile_buffer_bytes(&verifier->family) : entry->family;
	if (!hfile_bytes_equal(entry->family, expected))
	{
		if (hfile_verify_once(verifier, HFILE_ONCE_FAMILY))
			hfile_verify_report(verifier, verifier->block_offset,
								"A cell of row \"%s\" has the family \"%s\" instead of \"%s\".",
								hfile_show(entry->row).text, hfile_show(entry->family).text,
								hfile_show(expected).text);
	}
	else if (problem != NULL && hfile_verify_once(verifier, HFILE_ONCE_FAMILY))
		hfile_verify_report(verifier, verifier->block_offset,
							"The cells have the illegal family \"%s\". %s",
							hfile_show(entry->family).text, problem);
	remember(verifier, &verifier->family, entry->family);
}

static const char *
timestamp_problem(const HFileVerifier *verifier, int64_t timestamp)
{
	if (timestamp < 0)
		return "is negative";
	if (timestamp > HFILE_MAX_TIMESTAMP)
		return "stands for \"now\" in a write, but in a file outranks every later write";
	if (verifier->checks.allow_any_timestamps)
		return NULL;
	if (hfile_looks_like_microseconds(timestamp))
		return "looks like microseconds, and outranks every later write";
	if (hfile_looks_like_seconds(timestamp))
		return "looks like seconds, where HBase expects milliseconds";
	return NULL;
}

/* Nothing here changes with a put at the time of the last one. */
static void
check_version(HFileVerifier *verifier, const HFileEntry *entry)
{
	const char *problem = timestamp_problem(verifier, entry->cell.timestamp);

	if (problem != NULL && hfile_verify_once(verifier, HFILE_ONCE_TIMESTAMP))
		hfile_verify_report(verifier, verifier->block_offset,
							"A cell of row \"%s\" has the timestamp %lld, which %s.",
							hfile_show(entry->row).text, (long long) entry->cell.timestamp,
							problem);
	if (hfile_deletes_family(entry->cell.kind))
		hfile_verify_bloom_key(verifier, &verifier->delete_bloom, entry->row);
	hfile_tally_add(&verifier->tally, entry->cell.timestamp, entry->cell.kind);
}

static void
check_extras(HFileVerifier *verifier, const HFileEntry *entry)
{
	const HFileDecoder *decoder = &verifier->decoder;
	int64_t expiry;

	if (decoder->has_tags)
		verifier->raw_bytes += HFILE_TAGS_LENGTH_SIZE + (int64_t) decoder->tags_len;
	verifier->max_tags_len = hfile_max(verifier->max_tags_len, decoder->tags_len);
	if (decoder->mvcc > verifier->max_mvcc)
		verifier->max_mvcc = decoder->mvcc;
	if (entry->cell.ttl > 0 &&
		__builtin_add_overflow(entry->cell.timestamp, entry->cell.ttl, &expiry) &&
		hfile_verify_once(verifier, HFILE_ONCE_TTL))
		hfile_verify_report(
			verifier, verifier->block_offset,
			"A cell of row \"%s\" has a TTL so long that it overflows, and expires at once.",
			hfile_show(entry->row).text);
}

static void
start_row(HFileVerifier *verifier, const HFileEntry *entry)
{
	const HFileSettings *settings = &verifier->fetcher.settings;

	if (verifier->rows++ == 0)
		remember(verifier, &verifier->first_row, entry->row);
	remember(verifier, &verifier->row, entry->row);
	if (entry->row.len == 0 && hfile_verify_once(verifier, HFILE_ONCE_EMPTY_ROW))
		hfile_verify_report(verifier, verifier->block_offset, "A cell has an empty row key.");
	if (settings->bloom != HFILE_BLOOM_ROWCOL)
		hfile_verify_bloom_key(verifier, &verifier->bloom,
							   hfile_bloom_row_key(settings, entry->row));
}

static void
check_column_bloom(HFileVerifier *verifier, const HFileEntry *entry)
{
	if (hfile_bloom_column_key(&verifier->column_key, entry->row, entry->cell.qualifier))
		hfile_verify_bloom_key(verifier, &verifier->bloom,
							   hfile_buffer_bytes(&verifier->column_key));
	else
		verifier->out_of_memory = true;
}

/* Checks row and family.  Returns whether the row is the last cell's. */
static bool
check_row(HFileVerifier *verifier, const HFileEntry *entry)
{
	int order = verifier->cells > 0 ? compare_with_last(&verifier->row, entry->row) : -1;

	if (verifier->cells == 0 || compare_with_last(&verifier->family, entry->family) != 0)
		check_family(verifier, entry);
	if (order > 0)
		report_order(verifier, entry);
	if (order != 0)
		start_row(verifier, entry);
	return order == 0;
}

HFILE_INLINE void
check_cell(HFileVerifier *verifier)
{
	const HFileDecoder *decoder = &verifier->decoder;
	const HFileEntry *entry = &decoder->entry;
	const HFileCell *cell = &entry->cell;
	int order = -1;

	if (decoder->same_row || check_row(verifier, entry))
		order = compare_with_last(&verifier->qualifier, cell->qualifier);
	if (hfile_unlikely(order >= 0) &&
		(order > 0 || hfile_version_order(verifier->timestamp, (int) verifier->kind,
										  cell->timestamp, (int) cell->kind) > 0))
		report_order(verifier, entry);

	if (verifier->fetcher.settings.bloom == HFILE_BLOOM_ROWCOL && order != 0)
		check_column_bloom(verifier, entry);
	if (cell->timestamp != verifier->timestamp || cell->kind != HFILE_PUT ||
		verifier->kind != HFILE_PUT)
		check_version(verifier, entry);
	if (decoder->has_tags || decoder->has_mvcc)
		check_extras(verifier, entry);

	remember(verifier, &verifier->qualifier, cell->qualifier);
	verifier->timestamp = cell->timestamp;
	verifier->kind = cell->kind;
	verifier->cells++;
	verifier->raw_bytes += (int64_t) (HFILE_CELL_LENGTHS_SIZE + decoder->key_len + cell->value.len);
}

void
hfile_verify_cells(HFileVerifier *verifier, const HFileBlock *block)
{
	HFileDecoder *decoder = &verifier->decoder;
	const HFileEntry *entry = &decoder->entry;
	bool ok =
		hfile_decoder_start(decoder, block->header.type, hfile_buffer_bytes(&block->payload)) &&
		decoder->methods->decode(decoder);
	HFileKey first_key = hfile_cell_key(entry->row, entry->family, &entry->cell);
	HFileError error;

	verifier->reported &= ~HFILE_ONCE_ORDER;
	hfile_verify_index_entry(verifier, block->header.extent, ok ? &first_key : NULL);
	for (; ok; ok = decoder->methods->decode(decoder))
	{
		check_cell(verifier);
		if (hfile_input_left(&decoder->in) == 0)
			return;
	}
	verifier->complete = false;
	hfile_decoder_report(decoder, verifier->block_offset, &error);
	hfile_verify_report_error(verifier, &error);
}
