/*
 * tags.h
 *	  A cell's tags, of which only the TTL matters here.
 *
 * A tag is a u16 length, a type and a payload.  In a delta-encoded block HBase
 * may instead store FF, a varint length, type and payload, which enters the tag
 * in a dictionary; or the i16 number of an entry.
 */
#ifndef HFILE_TAGS_H
#define HFILE_TAGS_H

#include "format/wire.h"

#define HFILE_TTL_TAG_TYPE 8
#define HFILE_TTL_TAG_SIZE 11 /* its payload is i64 milliseconds */

#define HFILE_TAG_DICTIONARY_SIZE 127

/* When it is full, a new tag replaces the one least recently used. */
typedef struct HFileTagDictionary
{
	size_t count;
	uint64_t clock;
	HFileBytes tags[HFILE_TAG_DICTIONARY_SIZE]; /* they point into the block */
	uint64_t used[HFILE_TAG_DICTIONARY_SIZE];
} HFileTagDictionary;

HFILE_INLINE uint8_t *
hfile_put_ttl_tag(uint8_t *out, int64_t ttl)
{
	out = hfile_put_u16(out, HFILE_TTL_TAG_SIZE - sizeof(uint16_t));
	*out++ = HFILE_TTL_TAG_TYPE;
	return hfile_put_u64(out, (uint64_t) ttl);
}

extern void hfile_tag_dictionary_clear(HFileTagDictionary *dictionary);

/*
 * Takes tags that have len bytes in their plain form, and sets *ttl from the
 * first that is one.  The dictionary is NULL for plain tags.
 */
extern bool hfile_take_tags(HFileInput *in, uint64_t len, HFileTagDictionary *dictionary,
							int64_t *ttl);

#endif /* HFILE_TAGS_H */
