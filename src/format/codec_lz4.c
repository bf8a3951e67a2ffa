/*
 * codec_lz4.c
 *	  Raw LZ4 blocks, in Hadoop's framing.
 */
#include "format/codec.h"

#include <lz4.h>

static HFileCodecStatus
lz4_compress(HFileCodecCall *call)
{
	int len = LZ4_compress_default((const char *) call->in.data, (char *) call->out,
								   (int) call->in.len, (int) call->capacity);

	call->produced = (size_t) len;
	return len > 0 ? HFILE_CODEC_OK : HFILE_CODEC_FAILED;
}

static HFileCodecStatus
lz4_decompress(HFileCodecCall *call)
{
	const char *in = (const char *) call->in.data;
	int capacity = (int) call->capacity;
	int len = LZ4_decompress_safe(in, (char *) call->out, (int) call->in.len, capacity);

	if (len >= 0)
	{
		call->produced = (size_t) len;
		return HFILE_CODEC_OK;
	}

	/* LZ4 has one error for damage and for lack of room. */
	len =
		LZ4_decompress_safe_partial(in, (char *) call->out, (int) call->in.len, capacity, capacity);
	return len == capacity ? HFILE_CODEC_MORE : HFILE_CODEC_FAILED;
}

const HFileCodec hfile_codec_lz4 = {
	.name = "lz4",
	.code = 4,
	.framed = true,
	.compress = lz4_compress,
	.decompress = lz4_decompress,
};
