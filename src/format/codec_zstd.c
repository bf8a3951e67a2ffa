/*
 * codec_zstd.c
 *	  Zstandard frames: one a payload for Hadoop's codec class, and one a chunk
 *	  for HBase's.
 */
#include "format/codec.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Higher levels would ask every reader for a window above 8 MB. */
#define LAST_ORDINARY_LEVEL 19
#define MAX_WINDOW_LOG 23

/* A frame's blocks hold at most 128 kB each, in no fewer than four bytes. */
#define MAX_RATIO (ZSTD_BLOCKSIZE_MAX / 4)
#define MARK UINT64_C(0xC2B2AE3D27D4EB4F)

typedef struct ZstdContext
{
	ZSTD_CCtx *compressor;
	ZSTD_DCtx *decompressor;
} ZstdContext;

const char *
hfile_zstd_codec_name(int zstd_codec)
{
	static const char *const names[] = {
		[HFILE_ZSTD_HADOOP] = "hadoop", [HFILE_ZSTD_HBASE] = "hbase"};

	return (size_t) zstd_codec < hfile_lengthof(names) ? names[zstd_codec] : NULL;
}

/* As a group's size, a frame's magic number would be above HFILE_MAX_PAYLOAD_SIZE. */
HFileZstdCodec
hfile_zstd_codec_of(HFileBytes stored)
{
	HFileInput in = hfile_input(stored);

	return __builtin_bswap32(hfile_take_u32(&in)) == ZSTD_MAGICNUMBER ? HFILE_ZSTD_HADOOP
																	  : HFILE_ZSTD_HBASE;
}

static ZstdContext *
get_context(HFileCodecCall *call)
{
	if (*call->context == NULL)
		*call->context = calloc(1, sizeof(ZstdContext));
	return *call->context;
}

static void
free_context(void *arg)
{
	ZstdContext *context = arg;

	ZSTD_freeCCtx(context->compressor);
	ZSTD_freeDCtx(context->decompressor);
	free(context);
}

static HFileCodecStatus
failure(size_t result)
{
	return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? HFILE_CODEC_NO_MEMORY
																	 : HFILE_CODEC_FAILED;
}

static HFileCodecStatus
compress_frame(ZSTD_CCtx *compressor, HFileCodecCall *call)
{
	ZSTD_inBuffer in = {call->in.data, 0, 0};
	ZSTD_outBuffer out = {call->out, call->capacity, 0};

	for (;;)
	{
		bool last;
		size_t result;

		if (hfile_codec_interrupted(call, in.pos))
			return HFILE_CODEC_INTERRUPTED;
		in.size = in.pos + hfile_next_piece(call, in.pos).len;
		last = in.size == call->in.len;
		result = ZSTD_compressStream2(compressor, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
		if (ZSTD_isError(result))
			return failure(result);
		if (last)
		{
			call->produced = out.pos;
			return result == 0 ? HFILE_CODEC_OK : HFILE_CODEC_FAILED;
		}
	}
}

static HFileCodecStatus
zstd_compress(HFileCodecCall *call)
{
	ZstdContext *context = get_context(call);

	if (context != NULL && context->compressor == NULL)
		context->compressor = ZSTD_createCCtx();
	if (context == NULL || context->compressor == NULL)
		return HFILE_CODEC_NO_MEMORY;
	ZSTD_CCtx_reset(context->compressor, ZSTD_reset_session_and_parameters);
	ZSTD_CCtx_setParameter(context->compressor, ZSTD_c_compressionLevel, call->level);
	if (call->level > LAST_ORDINARY_LEVEL)
		ZSTD_CCtx_setParameter(context->compressor, ZSTD_c_windowLog, MAX_WINDOW_LOG);
	ZSTD_CCtx_setPledgedSrcSize(context->compressor, call->in.len);
	return compress_frame(context->compressor, call);
}

/*
 * The one-shot call allocates no window, whatever size the frame asks for.  It
 * also answers "too small" to some damage, however much room it has.  So that is
 * believed only if it wrote over a mark halfway through the output.
 */
static HFileCodecStatus
zstd_decompress(HFileCodecCall *call)
{
	ZstdContext *context = get_context(call);
	uint8_t *mark =
		call->capacity > (size_t) 4 * ZSTD_BLOCKSIZE_MAX ? call->out + call->capacity / 2 : NULL;
	size_t result;

	if (context != NULL && context->decompressor == NULL)
		context->decompressor = ZSTD_createDCtx();
	if (context == NULL || context->decompressor == NULL)
		return HFILE_CODEC_NO_MEMORY;
	if (mark != NULL)
		hfile_put_u64(mark, MARK);
	result = ZSTD_decompressDCtx(context->decompressor, call->out, call->capacity, call->in.data,
								 call->in.len);
	if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall && mark != NULL &&
		hfile_load_u64(mark) != MARK && call->capacity / MAX_RATIO < call->in.len)
		return HFILE_CODEC_MORE;
	if (ZSTD_isError(result))
		return failure(result);
	call->produced = result;
	return HFILE_CODEC_OK;
}

const HFileCodec hfile_codec_zstd = {
	.name = "zstd",
	.code = 6,
	.levels = {.min = 1, .max = 22, .standard = 1},
	.compress = zstd_compress,
	.decompress = zstd_decompress,
	.free_context = free_context,
};
