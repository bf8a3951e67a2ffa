/*
 * codec_none.c
 *	  Payloads stored as they are.
 */
#include "format/codec.h"

static HFileCodecStatus
copy(HFileCodecCall *call)
{
	if (call->in.len > call->capacity)
		return HFILE_CODEC_MORE;
	memcpy(call->out, call->in.data, call->in.len);
	call->produced = call->in.len;
	return HFILE_CODEC_OK;
}

const HFileCodec hfile_codec_none = {
	.name = "none",
	.code = 2,
	.compress = copy,
	.decompress = copy,
};
