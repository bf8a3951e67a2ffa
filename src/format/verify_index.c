/*
 * verify_index.c
 *	  Checks that the index leads to every data block, and to nothing else.
 *
 * The walk goes through the index's lowest entries in step with the data
 * blocks.  If each key lies between its block and the one before, and each
 * parent repeats its child's first key, every seek lands where a scan would.
 */
#include "format/verify.h"

static int
lowest_level(const HFileVerifier *verifier)
{
	return (int) verifier->metadata.trailer.index_levels - 1;
}

static const HFileIndex *
index_at(const HFileVerifier *verifier, int level)
{
	return level == 0 ? &verifier->metadata.root : &verifier->walk.path[level].index;
}

static HFileIndexEntry
entry_at(const HFileVerifier *verifier, int level)
{
	return hfile_index_entry(index_at(verifier, level), verifier->walk.path[level].position);
}

static int64_t
offset_of_level(const HFileVerifier *verifier, int level)
{
	return level == 0 ? verifier->metadata.trailer.root_offset
					  : verifier->walk.path[level].extent.offset;
}

/* Loads the blocks below the current entry of a level. */
static bool
descend(HFileVerifier *verifier, int level)
{
	HFileIndexWalk *walk = &verifier->walk;

	for (; level < lowest_level(verifier); level++)
	{
		HFileIndexEntry parent = entry_at(verifier, level);
		HFileError error;

		walk->path[level + 1].extent = parent.extent;
		walk->path[level + 1].position = 0;
		if (!hfile_fetch_index(&verifier->fetcher, parent.extent,
							   lowest_level(verifier) - level - 1, &walk->path[level + 1].index,
							   &error))
		{
			hfile_verify_report_error(verifier, &error);
			walk->off = true;
			return false;
		}
		if (!hfile_bytes_equal(parent.key, entry_at(verifier, level + 1).key))
			hfile_verify_report(
				verifier, offset_of_level(verifier, level),
				"An index entry's key is not the first key of the index block at offset %lld.",
				(long long) parent.extent.offset);
	}
	return true;
}

/* Moves to the next entry of the lowest level.  False at the end, or if the walk went off. */
static bool
advance(HFileVerifier *verifier)
{
	HFileIndexWalk *walk = &verifier->walk;

	if (!walk->started)
	{
		walk->started = true;
		return verifier->metadata.root.count > 0 && descend(verifier, 0);
	}
	for (int level = lowest_level(verifier); level >= 0; level--)
		if (++walk->path[level].position < index_at(verifier, level)->count)
			return descend(verifier, level);
	return false;
}

static bool
same_extent(HFileExtent a, HFileExtent b)
{
	return a.offset == b.offset && a.size == b.size;
}

/* After one entry is out of step, all later ones would be, so the walk ends there. */
static bool
find_entry(HFileVerifier *verifier, HFileExtent block)
{
	HFileIndexWalk *walk = &verifier->walk;
	int level = lowest_level(verifier);
	HFileExtent named;

	if (!advance(verifier))
	{
		if (!walk->off)
			hfile_verify_report(verifier, block.offset,
								"The index ends before this data block, so gets miss its rows.");
		return false;
	}
	named = entry_at(verifier, level).extent;
	if (!same_extent(named, block))
	{
		hfile_verify_report(
			verifier, offset_of_level(verifier, level),
			"An index entry names %u bytes at offset %lld, but the next data block is %u bytes at offset %lld.",
			named.size, (long long) named.offset, block.size, (long long) block.offset);
		return false;
	}
	if (level > 0 && same_extent(walk->path[level].extent, verifier->metadata.mid_key.leaf) &&
		walk->path[level].position == verifier->metadata.mid_key.position)
		walk->mid_key_block = verifier->data_blocks;
	return true;
}

static const char *
key_problem(const HFileVerifier *verifier, const HFileKey *key, const HFileKey *first_key)
{
	HFileKey last_key = hfile_verify_last_key(verifier);
	int order = hfile_key_compare(key, first_key);

	if (order > 0)
		return "is above the block's first key, so gets miss rows";
	if (verifier->data_blocks == 0)
		return order < 0 ? "is not the file's first key, which the loader takes it for" : NULL;

	/* If the block does not start above the last cell, that is the fault to report. */
	if (verifier->cells > 0 && hfile_key_compare(&last_key, first_key) < 0 &&
		hfile_key_compare(key, &last_key) <= 0)
		return "is not above the last key of the block before, so gets miss rows";
	return NULL;
}

void
hfile_verify_index_entry(HFileVerifier *verifier, HFileExtent extent, const HFileKey *first_key)
{
	HFileIndexWalk *walk = &verifier->walk;
	int level = lowest_level(verifier);
	HFileKey key = hfile_verify_last_key(verifier);
	const char *problem;

	if (first_key != NULL && verifier->cells > 0 && hfile_key_compare(&key, first_key) == 0)
		hfile_verify_report(
			verifier, extent.offset,
			"Equal keys of row \"%s\" are cut across two blocks, so scans and gets return different cells.",
			hfile_show(key.row).text);
	walk->off = walk->off || !find_entry(verifier, extent);
	if (walk->off || first_key == NULL)
		return;
	key = hfile_index_key(index_at(verifier, level), walk->path[level].position);
	problem = key_problem(verifier, &key, first_key);
	if (problem != NULL)
		hfile_verify_report(verifier, extent.offset,
							"The index key of the block that starts at row \"%s\" %s.",
							hfile_show(first_key->row).text, problem);
}

void
hfile_verify_index_end(HFileVerifier *verifier)
{
	const HFileMetadata *metadata = &verifier->metadata;
	int level = lowest_level(verifier);

	if (verifier->walk.off)
		return;
	if (advance(verifier))
		hfile_verify_report(
			verifier, offset_of_level(verifier, level),
			"The index has an entry for offset %lld, after that of the last data block.",
			(long long) entry_at(verifier, level).extent.offset);
	else if (!verifier->walk.off && metadata->has_mid_key &&
			 verifier->walk.mid_key_block != (verifier->data_blocks - 1) / 2)
		hfile_verify_report(
			verifier, metadata->trailer.root_offset,
			"The index's mid-key does not name the middle data block, so a region split goes wrong.");
}
