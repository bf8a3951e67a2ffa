/*
 * settings.h
 *	  The storage settings of one file, and the choices for each.
 */
#ifndef HFILE_SETTINGS_H
#define HFILE_SETTINGS_H

#include <stdbool.h>

typedef enum HFileCompression
{
	HFILE_COMPRESSION_NONE,
	HFILE_COMPRESSION_GZ,
	HFILE_COMPRESSION_SNAPPY,
	HFILE_COMPRESSION_LZ4,
	HFILE_COMPRESSION_ZSTD
} HFileCompression;

/* The two codec classes for zstd frame their bytes differently under one code. */
typedef enum HFileZstdCodec
{
	HFILE_ZSTD_HADOOP,
	HFILE_ZSTD_HBASE
} HFileZstdCodec;

typedef enum HFileEncoding
{
	HFILE_ENCODING_NONE,
	HFILE_ENCODING_PREFIX,
	HFILE_ENCODING_DIFF,
	HFILE_ENCODING_FAST_DIFF,
	HFILE_ENCODING_ROW_INDEX_V1
} HFileEncoding;

typedef enum HFileBloomType
{
	HFILE_BLOOM_NONE,
	HFILE_BLOOM_ROW,
	HFILE_BLOOM_ROWCOL,
	HFILE_BLOOM_ROWPREFIX_FIXED_LENGTH
} HFileBloomType;

typedef struct HFileSettings
{
	HFileCompression compression;
	int compression_level; /* within the codec's HFileLevels */
	HFileZstdCodec zstd_codec;
	HFileEncoding encoding;
	HFileBloomType bloom;
	int bloom_prefix_length;
	int block_size;
	bool has_tags; /* must be set if any cell may have a TTL */
} HFileSettings;

/* A codec's compression levels.  All are 0 for one that has none. */
typedef struct HFileLevels
{
	int min;
	int max;
	int standard;
} HFileLevels;

extern HFileLevels hfile_compression_levels(HFileCompression compression);

/* Lower-case names, as options spell them; NULL past the last choice. */
extern const char *hfile_compression_name(int compression);
extern const char *hfile_zstd_codec_name(int zstd_codec);
extern const char *hfile_encoding_name(int encoding);
extern const char *hfile_bloom_name(int bloom);

#endif /* HFILE_SETTINGS_H */
