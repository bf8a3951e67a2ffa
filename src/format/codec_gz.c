/*
 * codec_gz.c
 *	  One gzip member a payload, by ISA-L.
 */
#include "format/codec.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

/* Input for one step of decompress_some: a small part of a usual block. */
#define SLICE_SIZE 1024

/* The scratch size affects the output, so it is fixed for each level. */
static const uint32_t scratch_sizes[] = {ISAL_DEF_LVL0_DEFAULT, ISAL_DEF_LVL1_DEFAULT,
										 ISAL_DEF_LVL2_DEFAULT, ISAL_DEF_LVL3_DEFAULT};

typedef union GzContext
{
	struct
	{
		struct isal_zstream stream;
		uint8_t scratch[ISAL_DEF_LVL3_DEFAULT];
	} deflate;
	struct inflate_state inflate;
} GzContext;

static GzContext *
get_context(HFileCodecCall *call)
{
	if (*call->context == NULL)
		*call->context = malloc(sizeof(GzContext));
	return *call->context;
}

static uint8_t *
put_little_endian(uint8_t *out, uint32_t value)
{
	return hfile_put_u32(out, __builtin_bswap32(value));
}

/*
 * The stateless call never stores much more than its input, which the stateful
 * one does not promise.  Its pieces join into one deflate stream.
 */
static HFileCodecStatus
gz_compress(HFileCodecCall *call)
{
	static const uint8_t header[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};
	GzContext *context = get_context(call);
	uint8_t *out = hfile_put_bytes(call->out, hfile_bytes(header, sizeof(header)));
	uint32_t crc = 0;
	size_t done = 0;

	if (context == NULL)
		return HFILE_CODEC_NO_MEMORY;
	do
	{
		struct isal_zstream *stream = &context->deflate.stream;
		size_t len = hfile_min(call->in.len - done, HFILE_PIECE_SIZE);

		if (hfile_codec_interrupted(call, done))
			return HFILE_CODEC_INTERRUPTED;
		isal_deflate_stateless_init(stream);
		stream->level = (uint32_t) call->level;
		stream->level_buf = context->deflate.scratch;
		stream->level_buf_size = scratch_sizes[call->level];
		stream->end_of_stream = done + len == call->in.len;
		stream->flush = stream->end_of_stream ? NO_FLUSH : FULL_FLUSH;
		stream->next_in = (uint8_t *) call->in.data + done;
		stream->avail_in = (uint32_t) len;
		stream->next_out = out;
		stream->avail_out = (uint32_t) (call->capacity - (size_t) (out - call->out));
		if (isal_deflate_stateless(stream) != COMP_OK)
			return HFILE_CODEC_FAILED;
		crc = crc32_gzip_refl(crc, call->in.data + done, len);
		out = stream->next_out;
		done += len;
	} while (done < call->in.len);

	out = put_little_endian(out, crc);
	out = put_little_endian(out, (uint32_t) done);
	call->produced = (size_t) (out - call->out);
	return HFILE_CODEC_OK;
}

static void
start_inflating(struct inflate_state *state, const HFileCodecCall *call)
{
	isal_inflate_init(state);
	state->crc_flag = ISAL_GZIP;
	state->next_in = (uint8_t *) call->in.data;
	state->avail_in = (uint32_t) call->in.len;
	state->next_out = call->out;
	state->avail_out = (uint32_t) call->capacity;
}

static HFileCodecStatus
gz_decompress(HFileCodecCall *call)
{
	GzContext *context = get_context(call);
	int result;

	if (context == NULL)
		return HFILE_CODEC_NO_MEMORY;
	start_inflating(&context->inflate, call);
	result = isal_inflate_stateless(&context->inflate);
	if (result == ISAL_OUT_OVERFLOW)
		return HFILE_CODEC_MORE;
	call->produced = call->capacity - context->inflate.avail_out;
	return result == ISAL_DECOMP_OK ? HFILE_CODEC_OK : HFILE_CODEC_FAILED;
}

/* ISA-L inflates all the input that it is given, so it is the input that we ration. */
static HFileCodecStatus
gz_decompress_some(HFileCodecCall *call)
{
	GzContext *context = get_context(call);
	struct inflate_state *state;
	size_t before = call->produced;

	if (context == NULL)
		return HFILE_CODEC_NO_MEMORY;
	state = &context->inflate;
	if (before == 0)
		start_inflating(state, call);
	while (call->produced == before)
	{
		size_t offered = hfile_min(call->in.len, SLICE_SIZE);

		state->avail_in = (uint32_t) offered;
		if (isal_inflate(state) != ISAL_DECOMP_OK)
			return HFILE_CODEC_FAILED;
		call->in = hfile_bytes_after(call->in, offered - state->avail_in);
		call->produced = call->capacity - state->avail_out;
		if (state->block_state == ISAL_BLOCK_FINISH)
			return HFILE_CODEC_OK;
		if (call->produced == before && state->avail_in == offered)
			return HFILE_CODEC_FAILED;
	}
	return HFILE_CODEC_MORE;
}

const HFileCodec hfile_codec_gz = {
	.name = "gz",
	.code = 1,
	.levels = {.min = 0, .max = 3, .standard = 1},
	.compress = gz_compress,
	.decompress = gz_decompress,
	.decompress_some = gz_decompress_some,
	.free_context = free,
};
