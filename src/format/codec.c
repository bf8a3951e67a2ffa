/*
 * codec.c
 *	  The table of codecs, and Hadoop's block framing.
 *
 * A framed payload is a series of groups.  A group is an i32 size before
 * compression and then chunks that add up to it, each an i32 stored size and an
 * independent stream.
 */
#include "format/codec.h"

/* A claimed size is believed up to here; beyond, the output must fill what it has. */
#define FIRST_CAPACITY ((size_t) 1 << 20)
#define CAPACITY_GROWTH 4

static const HFileCodec *const codecs[HFILE_CODECS] = {
	[HFILE_COMPRESSION_NONE] = &hfile_codec_none,	  [HFILE_COMPRESSION_GZ] = &hfile_codec_gz,
	[HFILE_COMPRESSION_SNAPPY] = &hfile_codec_snappy, [HFILE_COMPRESSION_LZ4] = &hfile_codec_lz4,
	[HFILE_COMPRESSION_ZSTD] = &hfile_codec_zstd,
};

const HFileCodec *
hfile_codec(int compression)
{
	return compression >= 0 && compression < HFILE_CODECS ? codecs[compression] : NULL;
}

const char *
hfile_compression_name(int compression)
{
	const HFileCodec *codec = hfile_codec(compression);

	return codec != NULL ? codec->name : NULL;
}

HFileLevels
hfile_compression_levels(HFileCompression compression)
{
	return codecs[compression]->levels;
}

static bool
is_framed(const HFileSettings *settings)
{
	if (settings->compression == HFILE_COMPRESSION_ZSTD)
		return settings->zstd_codec == HFILE_ZSTD_HBASE;
	return codecs[settings->compression]->framed;
}

/* Snappy's is the worst case: a sixth more, and 32 bytes. */
size_t
hfile_compressed_bound(size_t size)
{
	return size + size / 5 + 256;
}

HFileBytes
hfile_next_piece(const HFileCodecCall *call, size_t done)
{
	return hfile_bytes(call->in.data + done, hfile_min(call->in.len - done, HFILE_PIECE_SIZE));
}

bool
hfile_codec_interrupted(const HFileCodecCall *call, size_t done)
{
	return done > 0 && call->executor->interrupted(call->executor, call->worker);
}

static HFileCodecStatus
compress_framed(const HFileCodec *codec, HFileCodecCall *call)
{
	HFileCodecCall chunk = *call;
	uint8_t *out = hfile_put_u32(call->out, (uint32_t) call->in.len);

	for (size_t done = 0; done < call->in.len; done += chunk.in.len)
	{
		HFileCodecStatus status;

		if (hfile_codec_interrupted(call, done))
			return HFILE_CODEC_INTERRUPTED;
		chunk.in = hfile_next_piece(call, done);
		chunk.out = out + sizeof(uint32_t);
		chunk.capacity = call->capacity - (size_t) (chunk.out - call->out);
		status = codec->compress(&chunk);
		if (status != HFILE_CODEC_OK)
			return status;
		out = hfile_put_u32(out, (uint32_t) chunk.produced) + chunk.produced;
	}
	call->produced = (size_t) (out - call->out);
	return HFILE_CODEC_OK;
}

HFileCodecStatus
hfile_compress(HFileCodecContexts *contexts, const HFileSettings *settings, const void *model,
			   HFileExecutor *executor, int worker, HFileBytes payload, HFileBuffer *out)
{
	const HFileCodec *codec = codecs[settings->compression];
	HFileCodecCall call = {.context = &contexts->of[settings->compression],
						   .in = payload,
						   .capacity = hfile_compressed_bound(payload.len),
						   .level = settings->compression_level,
						   .model = model,
						   .executor = executor,
						   .worker = worker};
	HFileCodecStatus status;

	if (!hfile_buffer_reserve(out, call.capacity))
		return HFILE_CODEC_NO_MEMORY;
	call.out = out->data + out->len;
	status = is_framed(settings) ? compress_framed(codec, &call) : codec->compress(&call);
	if (status == HFILE_CODEC_OK)
		out->len += call.produced;
	return status;
}

/* Appends one stream of at most limit bytes to out, starting over whenever it needs more room. */
static HFileCodecStatus
decompress_stream(const HFileCodec *codec, HFileCodecCall *call, size_t limit, HFileBuffer *out)
{
	size_t capacity = hfile_max(FIRST_CAPACITY, call->in.len * CAPACITY_GROWTH);

	for (;; capacity = call->capacity * CAPACITY_GROWTH)
	{
		HFileCodecStatus status;

		call->capacity = hfile_min(capacity, limit);
		if (!hfile_buffer_reserve(out, call->capacity))
			return HFILE_CODEC_NO_MEMORY;
		call->out = out->data + out->len;
		status = codec->decompress(call);
		if (status == HFILE_CODEC_OK)
			out->len += call->produced;
		if (status != HFILE_CODEC_MORE)
			return status;
		if (call->capacity == limit)
			return HFILE_CODEC_FAILED;
	}
}

/* Stops at size, since HBase may add an empty group after the last one. */
static HFileCodecStatus
decompress_framed(const HFileCodec *codec, HFileCodecCall *call, size_t size, HFileBuffer *out,
				  size_t *largest_chunk)
{
	HFileInput in = hfile_input(call->in);
	size_t group_left = 0;

	while (out->len < size)
	{
		HFileCodecStatus status;

		if (group_left == 0)
			group_left = hfile_take_u32(&in);
		call->in = hfile_take_bytes(&in, hfile_take_u32(&in));
		if (in.failed || group_left == 0 || group_left > size - out->len)
			return HFILE_CODEC_FAILED;
		status = decompress_stream(codec, call, group_left, out);
		if (status != HFILE_CODEC_OK)
			return status;
		group_left -= call->produced;
		*largest_chunk = hfile_max(*largest_chunk, hfile_max(call->in.len, call->produced));
	}
	return HFILE_CODEC_OK;
}

HFileCodecStatus
hfile_decompress(HFileCodecContexts *contexts, const HFileSettings *settings, HFileBytes stored,
				 size_t size, HFileBuffer *out, size_t *largest_chunk)
{
	const HFileCodec *codec = codecs[settings->compression];
	HFileCodecCall call = {.context = &contexts->of[settings->compression], .in = stored};
	HFileCodecStatus status;

	out->len = 0;
	*largest_chunk = 0;
	status = is_framed(settings) ? decompress_framed(codec, &call, size, out, largest_chunk)
								 : decompress_stream(codec, &call, size, out);
	return status == HFILE_CODEC_OK && out->len != size ? HFILE_CODEC_FAILED : status;
}

void
hfile_codec_contexts_free(HFileCodecContexts *contexts)
{
	for (int i = 0; i < HFILE_CODECS; i++)
	{
		if (contexts->of[i] != NULL)
			codecs[i]->free_context(contexts->of[i]);
		contexts->of[i] = NULL;
	}
}
