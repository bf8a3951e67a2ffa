/*
 * damage.h
 *	  Edits a file in memory.  All but the trailer's functions need it uncompressed.
 */
#ifndef TEST_DAMAGE_H
#define TEST_DAMAGE_H

#include "format/block.h"
#include "format/file_info.h"
#include "format/trailer.h"

/* The nth block of a type, from 0. */
extern HFileBlockHeader find_block(const HFileBuffer *file, HFileBlockType type, int n);
extern uint8_t *payload_of(const HFileBuffer *file, HFileBlockType type, int n);

/* Replaces each occurrence, of which there must be one, with as many other bytes. */
extern void replace_in_block(HFileBuffer *file, HFileBlockType type, int n, const char *old,
							 const char *new);
extern void replace_in_file(HFileBuffer *file, HFileBytes old, HFileBytes new);

/* Makes all checksums right again. */
extern void reseal(HFileBuffer *file);

/* Puts a new block in place of so many bytes, and moves what follows. */
extern void splice_block(HFileBuffer *file, HFileExtent old, HFileBlockType type, HFileBytes stored,
						 size_t payload_size);

/* A value whose data is NULL removes the key. */
extern void set_info(HFileBuffer *file, HFileInfoKey key, HFileBytes value);
extern void set_info_number(HFileBuffer *file, HFileInfoKey key, int64_t number);

extern HFileTrailer get_trailer(const HFileBuffer *file);
extern void set_trailer(HFileBuffer *file, const HFileTrailer *trailer);

#endif /* TEST_DAMAGE_H */
