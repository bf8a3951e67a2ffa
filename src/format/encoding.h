/*
 * encoding.h
 *	  The layouts of cells in a data block.
 *
 * An encoding is one encoding_NAME.c and one row of the table in encoding.c.
 * What all encoders share is in encoder.h, and what decoders share in decoder.h.
 */
#ifndef HFILE_ENCODING_H
#define HFILE_ENCODING_H

#include "format/block.h"
#include "format/cell.h"
#include "format/settings.h"

typedef struct HFileEncoder HFileEncoder;
typedef struct HFileDecoder HFileDecoder;
typedef struct HFileRun HFileRun;

typedef struct HFileEncodingMethods
{
	const char *name;
	const char *stored_name; /* in the file info */
	uint16_t id;			 /* opens each block, unless it is 0 */
	bool is_delta;			 /* the id is followed by the size of the cells unencoded */

	/* Moves cells from the run into the open block, until either ends. */
	bool (*encode)(HFileEncoder *encoder, HFileRun *run, HFileError *error);

	/* Optional: adds what follows a block's cells. */
	void (*encode_footer)(HFileEncoder *encoder);

	/* Optional: takes from the decoder's input what surrounds a block's cells. */
	bool (*decode_frame)(HFileDecoder *decoder);

	/* Moves to the next cell.  If the input runs out, it stays where it was. */
	bool (*decode)(HFileDecoder *decoder);
} HFileEncodingMethods;

extern const HFileEncodingMethods hfile_encoding_none;
extern const HFileEncodingMethods hfile_encoding_prefix;
extern const HFileEncodingMethods hfile_encoding_diff;
extern const HFileEncodingMethods hfile_encoding_fast_diff;
extern const HFileEncodingMethods hfile_encoding_row_index_v1;

/* NULL past the last one. */
extern const HFileEncodingMethods *hfile_encoding(int encoding);

static inline HFileBlockType
hfile_data_block_type(HFileEncoding encoding)
{
	return encoding == HFILE_ENCODING_NONE ? HFILE_BLOCK_DATA : HFILE_BLOCK_ENCODED_DATA;
}

/* An unencoded cell starts with two lengths, and its tags with one. */
#define HFILE_CELL_LENGTHS_SIZE 8
#define HFILE_TAGS_LENGTH_SIZE 2

#endif /* HFILE_ENCODING_H */
