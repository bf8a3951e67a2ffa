/*
 * tags.c
 *	  Reads a cell's tags, plain or through HBase's dictionary.
 */
#include "format/tags.h"

#define NOT_IN_DICTIONARY 0xFF

void
hfile_tag_dictionary_clear(HFileTagDictionary *dictionary)
{
	dictionary->count = 0;
	dictionary->clock = 0;
}

static size_t
choose_slot(HFileTagDictionary *dictionary)
{
	size_t oldest = 0;

	if (dictionary->count < HFILE_TAG_DICTIONARY_SIZE)
		return dictionary->count++;
	for (size_t slot = 1; slot < HFILE_TAG_DICTIONARY_SIZE; slot++)
		if (dictionary->used[slot] < dictionary->used[oldest])
			oldest = slot;
	return oldest;
}

/* Gives an empty tag for an unknown entry. */
static HFileBytes
take_coded_tag(HFileInput *in, HFileTagDictionary *dictionary)
{
	size_t slot = hfile_take_u8(in);

	if (slot == NOT_IN_DICTIONARY)
	{
		slot = choose_slot(dictionary);
		dictionary->tags[slot] = hfile_take_bytes(in, hfile_take_varint(in));
	}
	else
		slot = slot << 8 | hfile_take_u8(in);
	if (slot >= dictionary->count)
		return hfile_text("");
	dictionary->used[slot] = ++dictionary->clock;
	return dictionary->tags[slot];
}

bool
hfile_take_tags(HFileInput *in, uint64_t len, HFileTagDictionary *dictionary, int64_t *ttl)
{
	bool found = false;

	if (len > UINT16_MAX)
		return false;
	while (len > 0)
	{
		HFileBytes tag = dictionary != NULL ? take_coded_tag(in, dictionary)
											: hfile_take_bytes(in, hfile_take_u16(in));
		size_t size = sizeof(uint16_t) + tag.len;

		if (tag.len == 0 || size > len)
			return false;
		if (!found && tag.data[0] == HFILE_TTL_TAG_TYPE)
		{
			if (size != HFILE_TTL_TAG_SIZE)
				return false;
			*ttl = (int64_t) hfile_load_u64(tag.data + 1);
			found = true;
		}
		len -= size;
	}
	return true;
}
