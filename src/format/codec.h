/*
 * codec.h
 *	  Compresses and decompresses the payloads of blocks.
 *
 * A codec is one codec_NAME.c and one row of the table in codec.c.  It deals in
 * bare streams; codec.c adds and removes Hadoop's block framing.
 */
#ifndef HFILE_CODEC_H
#define HFILE_CODEC_H

#include "format/buffer.h"
#include "format/settings.h"
#include "format/task.h"

#define HFILE_CODECS (HFILE_COMPRESSION_ZSTD + 1)

/* We compress this much at a time: one chunk, or the work between two polls. */
#define HFILE_PIECE_SIZE ((size_t) 128 << 10)

/* The buffer that Hadoop's and HBase's codec classes have for one chunk. */
#define HFILE_MAX_CHUNK_SIZE ((size_t) 256 << 10)

typedef enum HFileCodecStatus
{
	HFILE_CODEC_OK,
	HFILE_CODEC_FAILED, /* when decompressing: the input is damaged */
	HFILE_CODEC_NO_MEMORY,
	HFILE_CODEC_INTERRUPTED,
	HFILE_CODEC_MORE /* the output is full, and the stream goes on */
} HFileCodecStatus;

/* What one thread keeps between blocks.  It starts zeroed, and each codec fills its slot. */
typedef struct HFileCodecContexts
{
	void *of[HFILE_CODECS];
} HFileCodecContexts;

/* One call of a codec. */
typedef struct HFileCodecCall
{
	void **context;
	HFileBytes in;
	uint8_t *out;
	size_t capacity; /* for compress, enough for any input */
	size_t produced; /* set by the codec */

	/* For compress only. */
	int level;
	const void *model; /* from train, or NULL */
	HFileExecutor *executor;
	int worker;
} HFileCodecCall;

typedef struct HFileCodec
{
	const char *name;
	int code; /* in the trailer */
	HFileLevels levels;
	bool framed; /* for zstd, only under HFILE_ZSTD_HBASE */
	HFileCodecStatus (*compress)(HFileCodecCall *call);
	HFileCodecStatus (*decompress)(HFileCodecCall *call);

	/*
	 * Optional.  Learns from one block what helps to compress the next ones, into
	 * model_size bytes.  Returns false if it has no use for a model.
	 */
	bool (*train)(HFileBytes sample, int level, void *model);
	size_t model_size;

	/*
	 * Optional.  Decompresses a little more of the stream, advancing in and
	 * produced; the first call for a stream has produced 0.
	 */
	HFileCodecStatus (*decompress_some)(HFileCodecCall *call);

	void (*free_context)(void *context); /* NULL if it keeps none */
} HFileCodec;

extern const HFileCodec hfile_codec_none;
extern const HFileCodec hfile_codec_gz;
extern const HFileCodec hfile_codec_snappy;
extern const HFileCodec hfile_codec_lz4;
extern const HFileCodec hfile_codec_zstd;

/* NULL past the last one. */
extern const HFileCodec *hfile_codec(int compression);

/* No codec stores more than this for a payload of the given size. */
extern size_t hfile_compressed_bound(size_t size);

/* The piece that starts so far into the input, and whether to give up before it. */
extern HFileBytes hfile_next_piece(const HFileCodecCall *call, size_t done);
extern bool hfile_codec_interrupted(const HFileCodecCall *call, size_t done);

/* Appends the payload's stored form to out. */
extern HFileCodecStatus hfile_compress(HFileCodecContexts *contexts, const HFileSettings *settings,
									   const void *model, HFileExecutor *executor, int worker,
									   HFileBytes payload, HFileBuffer *out);

/*
 * Replaces out's contents with a payload that should have the given size.  The
 * buffer grows with the bytes that really come out, not with that claim.
 * largest_chunk gets the most that one chunk asks of a codec class's buffer.
 */
extern HFileCodecStatus hfile_decompress(HFileCodecContexts *contexts,
										 const HFileSettings *settings, HFileBytes stored,
										 size_t size, HFileBuffer *out, size_t *largest_chunk);

/* Tells the two forms of zstd apart by the start of a stored payload. */
extern HFileZstdCodec hfile_zstd_codec_of(HFileBytes stored);

extern void hfile_codec_contexts_free(HFileCodecContexts *contexts);

#endif /* HFILE_CODEC_H */
