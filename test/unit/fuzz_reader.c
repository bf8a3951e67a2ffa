/*
 * fuzz_reader.c
 *	  The libFuzzer target for the reader and the verifier; see scripts/fuzz.
 */
#include <stdio.h>
#include <stdlib.h>

#include "exercise.h"
#include "fuzz_input.h"

extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t zeros[FUZZ_OMITTED];
	size_t head = size >= FUZZ_TRAILER_START ? size - FUZZ_VERSION_SIZE : size;
	HFileBuffer file = {0};

	hfile_buffer_add(&file, hfile_bytes(data, head));
	hfile_buffer_add(&file, hfile_bytes(zeros, head < size ? sizeof(zeros) : 0));
	hfile_buffer_add(&file, hfile_bytes(data + head, size - head));
	if (exercise(&file) == OUTCOME_BROKEN_PROMISE)
	{
		(void) fflush(stdout);
		abort();
	}
	hfile_buffer_free(&file);
	return 0;
}
