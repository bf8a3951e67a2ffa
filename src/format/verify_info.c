/*
 * verify_info.c
 *	  Checks the trailer and the file info: that HBase can parse them, and that
 *	  they tell the truth about the cells.
 */
#include "format/verify.h"

/* HBase reads a longer length as negative, except in a delta-encoded block. */
#define MAX_PLAIN_TAGS_LEN INT16_MAX

static void
check_comparator(HFileVerifier *verifier)
{
	static const char *const known[] = {
		HFILE_COMPARATOR,
		"org.apache.hadoop.hbase.CellComparator",
		"org.apache.hadoop.hbase.CellComparatorImpl",
		"org.apache.hadoop.hbase.InnerStoreCellComparator",
	};
	HFileBytes name = verifier->metadata.trailer.comparator;

	for (size_t i = 0; i < hfile_lengthof(known); i++)
		if (hfile_bytes_equal(name, hfile_text(known[i])))
			return;
	hfile_verify_report(
		verifier, verifier->fetcher.limit,
		"The trailer names the comparator \"%s\", which is not that of a table's files.",
		hfile_show(name).text);
}

static void
require(HFileVerifier *verifier, HFileInfoKey key)
{
	if (!hfile_info_has(&verifier->metadata.info, key))
		hfile_verify_report(verifier, verifier->metadata.info_offset,
							"The file info lacks %s, without which HBase cannot open the file.",
							hfile_info_name(key));
}

/* Loading has turned a type that it could not use into none. */
static void
check_bloom_type(HFileVerifier *verifier)
{
	const HFileInfo *info = &verifier->metadata.info;
	HFileBloomType type = verifier->fetcher.settings.bloom;
	HFileBytes name = info->values[HFILE_INFO_BLOOM_TYPE];

	if (name.data != NULL &&
		!hfile_bytes_equal(name, hfile_text(hfile_bloom_stored_name((int) type))))
		hfile_verify_report(
			verifier, verifier->metadata.info_offset,
			"The bloom filter type \"%s\" is unknown, or lacks its BLOOM_FILTER_PARAM.",
			hfile_show(name).text);
	if (type == HFILE_BLOOM_ROWCOL)
		require(verifier, HFILE_INFO_LAST_BLOOM_KEY);
}

void
hfile_verify_info_form(HFileVerifier *verifier)
{
	const HFileMetadata *metadata = &verifier->metadata;

	check_comparator(verifier);
	if (metadata->trailer.file_info_offset != metadata->info_offset)
		hfile_verify_report(verifier, verifier->fetcher.limit,
							"The trailer puts the file info at offset %lld, but it is at %lld.",
							(long long) metadata->trailer.file_info_offset,
							(long long) metadata->info_offset);
	for (int key = 0; key < HFILE_INFO_KEYS; key++)
		if (hfile_info_is_malformed(&metadata->info, (HFileInfoKey) key))
			hfile_verify_report(verifier, metadata->info_offset,
								"The file info has a malformed %s.",
								hfile_info_name((HFileInfoKey) key));
	require(verifier, HFILE_INFO_AVG_KEY_LEN);
	require(verifier, HFILE_INFO_AVG_VALUE_LEN);
	if (verifier->decoder.has_mvcc)
		require(verifier, HFILE_INFO_MAX_MVCC);
	if (hfile_info_has(&metadata->info, HFILE_INFO_BIGGEST_KEY))
		require(verifier, HFILE_INFO_BIGGEST_LEN);
	check_bloom_type(verifier);
}

static void
check_trailer_number(HFileVerifier *verifier, const char *what, int64_t recorded, int64_t found)
{
	if (recorded != found)
		hfile_verify_report(verifier, verifier->fetcher.limit,
							"The trailer gives %s as %lld, but it is %lld.", what,
							(long long) recorded, (long long) found);
}

static void
check_last_key(HFileVerifier *verifier)
{
	const HFileMetadata *metadata = &verifier->metadata;
	HFileKey found = hfile_verify_last_key(verifier);
	HFileKey recorded;

	if (!hfile_info_has(&metadata->info, HFILE_INFO_LAST_KEY))
		hfile_verify_report(
			verifier, metadata->info_offset,
			"The file info lacks hfile.LASTKEY, so the loader skips the file as empty.");
	else if (hfile_metadata_last_key(metadata, &recorded) &&
			 hfile_key_compare(&recorded, &found) != 0)
		hfile_verify_report(
			verifier, metadata->info_offset,
			"hfile.LASTKEY, of row \"%s\", is not the key of the last cell, of row \"%s\".",
			hfile_show(recorded.row).text, hfile_show(found.row).text);
}

/* HBase ignores a range with a negative end. */
static void
check_time_range(HFileVerifier *verifier)
{
	const HFileTally *tally = &verifier->tally;
	int64_t offset = verifier->metadata.info_offset;
	int64_t min;
	int64_t max;

	if (!hfile_info_time_range(&verifier->metadata.info, &min, &max) || min < 0 || max < 0)
		return;
	if (min > tally->min_timestamp || max < tally->max_timestamp)
		hfile_verify_report(
			verifier, offset,
			"TIMERANGE is %lld to %lld, but the cells span %lld to %lld, so reads by time skip some.",
			(long long) min, (long long) max, (long long) tally->min_timestamp,
			(long long) tally->max_timestamp);
	else if (min > hfile_tally_range_start(tally))
		hfile_verify_report(
			verifier, offset,
			"TIMERANGE starts at %lld instead of 0, so reads of earlier times miss the delete markers.",
			(long long) min);
}

/* Reports a number in the file info that is there, but outside the bounds. */
static void
check_number(HFileVerifier *verifier, HFileInfoKey key, int64_t min, int64_t max,
			 const char *consequence)
{
	int64_t number;

	if (hfile_info_number(&verifier->metadata.info, key, &number) && (number < min || number > max))
		hfile_verify_report(verifier, verifier->metadata.info_offset,
							"%s is %lld, but the cells give %lld, so %s.", hfile_info_name(key),
							(long long) number, (long long) (number < min ? min : max),
							consequence);
}

void
hfile_verify_info_totals(HFileVerifier *verifier)
{
	const HFileTrailer *trailer = &verifier->metadata.trailer;
	const HFileTally *tally = &verifier->tally;

	check_trailer_number(verifier, "the number of cells", trailer->cells, verifier->cells);
	check_trailer_number(verifier, "the first data block's offset", trailer->first_data_offset,
						 verifier->first_data_offset);
	check_trailer_number(verifier, "the last data block's offset", trailer->last_data_offset,
						 verifier->last_data_offset);
	if (verifier->cells == 0)
	{
		hfile_verify_report(verifier, 0, "The file has no cells, so the loader skips it.");
		return;
	}
	check_last_key(verifier);
	check_time_range(verifier);
	check_number(verifier, HFILE_INFO_DELETE_FAMILY_COUNT, tally->family_deletes,
				 tally->family_deletes, "reads may skip the family markers");
	check_number(verifier, HFILE_INFO_EARLIEST_PUT, INT64_MIN, tally->earliest_put,
				 "a compaction may drop family markers too soon");
	check_number(verifier, HFILE_INFO_MAX_TAGS_LEN, (int64_t) verifier->max_tags_len, INT64_MAX,
				 "a compaction may drop the tags");
	check_number(verifier, HFILE_INFO_MAX_MVCC, (int64_t) verifier->max_mvcc, INT64_MAX,
				 "HBase may misread their mvcc");
	if (verifier->max_tags_len > MAX_PLAIN_TAGS_LEN && !verifier->decoder.methods->is_delta)
		hfile_verify_report(
			verifier, verifier->metadata.info_offset,
			"A cell has %zu bytes of tags, but HBase reads at most %d in this encoding.",
			verifier->max_tags_len, MAX_PLAIN_TAGS_LEN);
}
