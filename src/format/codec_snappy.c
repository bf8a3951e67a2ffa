/*
 * codec_snappy.c
 *	  Raw Snappy, in Hadoop's framing.
 */
#include "format/codec.h"

#include <snappy-c.h>

static HFileCodecStatus
compress_chunk(HFileCodecCall *call)
{
	call->produced = call->capacity;
	if (snappy_compress((const char *) call->in.data, call->in.len, (char *) call->out,
						&call->produced) != SNAPPY_OK)
		return HFILE_CODEC_FAILED;
	return HFILE_CODEC_OK;
}

static HFileCodecStatus
decompress_chunk(HFileCodecCall *call)
{
	const char *in = (const char *) call->in.data;
	snappy_status status;

	call->produced = call->capacity;
	status = snappy_uncompress(in, call->in.len, (char *) call->out, &call->produced);

	/* "Too small" rests only on the length that the chunk claims. */
	if (status == SNAPPY_BUFFER_TOO_SMALL &&
		snappy_validate_compressed_buffer(in, call->in.len) == SNAPPY_OK)
		return HFILE_CODEC_MORE;
	return status == SNAPPY_OK ? HFILE_CODEC_OK : HFILE_CODEC_FAILED;
}

const HFileCodec hfile_codec_snappy = {
	.name = "snappy",
	.code = 3,
	.framed = true,
	.compress = compress_chunk,
	.decompress = decompress_chunk,
};
