/*
 * encoding_none.c
 *	  Unencoded cells: i32 key length, i32 value length, key, value.
 */
#include "format/decoder.h"
#include "format/encoder.h"

HFILE_INLINE uint8_t *
put_cell(HFileEncoder *encoder, const HFileStep *step, uint8_t *out)
{
	return hfile_put_plain_cell(step, out);
}

static bool
encode(HFileEncoder *encoder, HFileRun *run, HFileError *error)
{
	return hfile_encode_run(encoder, run, put_cell, error);
}

const HFileEncodingMethods hfile_encoding_none = {
	.name = "none",
	.stored_name = "NONE",
	.encode = encode,
	.decode = hfile_decode_plain_cell,
};
