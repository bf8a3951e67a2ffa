/*
 * exercise.h
 *	  Puts arbitrary bytes through the reader and the verifier.
 */
#ifndef TEST_EXERCISE_H
#define TEST_EXERCISE_H

#include "format/buffer.h"

typedef enum Outcome
{
	OUTCOME_SOUND,	 /* the verifier found nothing */
	OUTCOME_DAMAGED, /* it found something */
	OUTCOME_BROKEN_PROMISE
} Outcome;

/*
 * Scans, seeks, gets and verifies, with checksums ignored.  The promises are
 * that every error has its offset, that no memory runs out, and that a file
 * which the verifier passes gives the same cells to a scan and to gets.
 */
extern Outcome exercise(const HFileBuffer *file);

#endif /* TEST_EXERCISE_H */
