/*
 * fuzz_input.h
 *	  A fuzzer's input is a file without the zeros in its trailer, on which
 *	  most mutations would be wasted: its last bytes are the start of the trailer
 *	  and the version.
 */
#ifndef TEST_FUZZ_INPUT_H
#define TEST_FUZZ_INPUT_H

#include "format/trailer.h"

#define FUZZ_TRAILER_START 128
#define FUZZ_VERSION_SIZE 4
#define FUZZ_OMITTED (HFILE_TRAILER_SIZE - FUZZ_TRAILER_START - FUZZ_VERSION_SIZE)

#endif /* TEST_FUZZ_INPUT_H */
