/*
 * metadata.h
 *	  What opening a file loads: the trailer, and the blocks just before it.
 *
 * Loading refuses only what stands in the way of reading the cells.  Whether
 * HBase would accept the rest is for the verifier to say.
 */
#ifndef HFILE_METADATA_H
#define HFILE_METADATA_H

#include "format/bloom.h"
#include "format/decoder.h"
#include "format/fetch.h"
#include "format/file_info.h"
#include "format/trailer.h"

/* It starts zeroed. */
typedef struct HFileMetadata
{
	HFileTrailer trailer;
	HFileIndex root;
	bool has_mid_key;
	HFileMidKey mid_key;
	HFileIndex meta_index;
	HFileInfo info;
	int64_t info_offset;
	HFileBloomMeta bloom; /* without chunks if the file has none, as is the next */
	HFileBloomMeta delete_bloom;
	HFileBuffer trailer_bytes;
	HFileBuffer info_bytes;
} HFileMetadata;

/* Also sets the fetcher's limit and settings, and readies the decoder for the file's cells. */
extern bool hfile_metadata_load(HFileMetadata *metadata, HFileFetcher *fetcher,
								HFileDecoder *decoder, HFileError *error);

/* False if the file info has no well-formed last key. */
extern bool hfile_metadata_last_key(const HFileMetadata *metadata, HFileKey *key);

extern void hfile_metadata_free(HFileMetadata *metadata);

#endif /* HFILE_METADATA_H */
