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

#define MIN_DEFLATED_SIZE 32

/* In a smaller block, the longer header of a code for every symbol would show. */
#define MIN_SAMPLE_SIZE 8192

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
 * ISA-L's level 1 finds the same matches as its level 0, and then builds a Huffman
 * code for them.  A file's blocks are so alike that one code can serve many, which
 * saves about a sixth of the time for 1% in size.
 */
static bool
gz_train(HFileBytes sample, int level, void *model)
{
	struct isal_huff_histogram histogram = {0};

	if (level != 1 || sample.len < MIN_SAMPLE_SIZE || sample.len > HFILE_PIECE_SIZE)
		return false;
	isal_update_histogram((uint8_t *) sample.data, (int) sample.len, &histogram);
	return isal_create_hufftables(model, &histogram) == 0;
}

/* Deflate's form for bytes left as they are. */
static uint8_t *
put_stored(uint8_t *out, HFileBytes bytes, bool last)
{
	do
	{
		uint16_t len = (uint16_t) hfile_min(bytes.len, UINT16_MAX);

		*out++ = last && len == bytes.len;
		out = hfile_put_u16(out, __builtin_bswap16(len));
		out = hfile_put_u16(out, __builtin_bswap16((uint16_t) ~len));
		out = hfile_put_bytes(out, hfile_bytes(bytes.data, len));
		bytes = hfile_bytes_after(bytes, len);
	} while (bytes.len > 0);
	return out;
}

/*
 * Adds a piece to the deflate stream, or returns NULL if it does not shrink.
 *
 * When it starts without history, ISA-L 2.30 hashes the address of its stream
 * in place of the third byte, so its output now and then differs from thread to
 * thread.  So we store the first byte ourselves, and hand it over as history.
 */
static uint8_t *
put_deflated(uint8_t *out, HFileBytes piece, bool last, GzContext *context, int level,
			 const void *model)
{
	struct isal_zstream *stream = &context->deflate.stream;

	if (piece.len <= MIN_DEFLATED_SIZE)
		return NULL;
	isal_deflate_init(stream);
	stream->level = model != NULL ? 0 : (uint32_t) level;
	if (model != NULL)
		stream->hufftables = (struct isal_hufftables *) model;
	stream->level_buf = context->deflate.scratch;
	stream->level_buf_size = scratch_sizes[level];
	stream->end_of_stream = last;
	stream->flush = last ? NO_FLUSH : SYNC_FLUSH;
	stream->next_in = (uint8_t *) piece.data + 1;
	stream->avail_in = (uint32_t) piece.len - 1;
	stream->next_out = put_stored(out, hfile_bytes(piece.data, 1), false);
	stream->avail_out = (uint32_t) (out + piece.len - stream->next_out);
	if (isal_deflate_set_dict(stream, (uint8_t *) piece.data, 1) != COMP_OK ||
		isal_deflate(stream) != COMP_OK || stream->avail_in > 0 ||
		stream->internal_state.state != (last ? ZSTATE_END : ZSTATE_NEW_HDR))
		return NULL;
	return stream->next_out;
}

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
		HFileBytes piece = hfile_next_piece(call, done);
		bool last = done + piece.len == call->in.len;
		uint8_t *end;

		if (hfile_codec_interrupted(call, done))
			return HFILE_CODEC_INTERRUPTED;
		end = put_deflated(out, piece, last, context, call->level, call->model);
		if (end == NULL && call->model != NULL)
			end = put_deflated(out, piece, last, context, call->level, NULL);
		out = end != NULL ? end : put_stored(out, piece, last);
		crc = crc32_gzip_refl(crc, piece.data, piece.len);
		done += piece.len;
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
	.train = gz_train,
	.model_size = sizeof(struct isal_hufftables),
	.decompress_some = gz_decompress_some,
	.free_context = free,
};
