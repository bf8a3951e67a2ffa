/*
 * encoding.c
 *	  The table of data block encodings.
 */
#include "format/encoding.h"

static const HFileEncodingMethods *const encodings[] = {
	[HFILE_ENCODING_NONE] = &hfile_encoding_none,
	[HFILE_ENCODING_PREFIX] = &hfile_encoding_prefix,
	[HFILE_ENCODING_DIFF] = &hfile_encoding_diff,
	[HFILE_ENCODING_FAST_DIFF] = &hfile_encoding_fast_diff,
	[HFILE_ENCODING_ROW_INDEX_V1] = &hfile_encoding_row_index_v1,
};

const HFileEncodingMethods *
hfile_encoding(int encoding)
{
	return (size_t) encoding < hfile_lengthof(encodings) ? encodings[encoding] : NULL;
}

const char *
hfile_encoding_name(int encoding)
{
	const HFileEncodingMethods *methods = hfile_encoding(encoding);

	return methods != NULL ? methods->name : NULL;
}
