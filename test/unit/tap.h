/*
 * tap.h
 *	  Test results in TAP form, and seeded random numbers.
 */
#ifndef TEST_TAP_H
#define TEST_TAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern bool ok(bool passed, const char *format, ...) __attribute__((format(printf, 2, 3)));
extern void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the program, for a failure that leaves nothing to test. */
extern _Noreturn void bail_out(const char *reason);

/* Prints the plan, and gives the exit status. */
extern int done_testing(void);

/* Seeds from HFILE_SEED or else the clock, and prints the seed. */
extern void seed_from_environment(void);
extern void seed_random(uint64_t seed);
extern uint64_t random_bits(void);
extern size_t random_below(size_t limit);
extern bool one_in(size_t chances);

#endif /* TEST_TAP_H */
