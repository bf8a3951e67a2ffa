/*
 * tap.c
 *	  Test results in TAP form, and seeded random numbers.
 */
#include "tap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int ntests;
static int nfailed;
static uint64_t random_state;

bool
ok(bool passed, const char *format, ...)
{
	va_list args;

	nfailed += !passed;
	printf("%sok %d - ", passed ? "" : "not ", ++ntests);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	return passed;
}

void
note(const char *format, ...)
{
	va_list args;

	printf("# ");
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

void
bail_out(const char *reason)
{
	printf("Bail out! %s\n", reason);
	exit(EXIT_FAILURE);
}

int
done_testing(void)
{
	printf("1..%d\n", ntests);
	return nfailed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

void
seed_from_environment(void)
{
	const char *given = getenv("HFILE_SEED");
	unsigned long long seed = given != NULL ? strtoull(given, NULL, 10) : (uint64_t) time(NULL);

	note("HFILE_SEED=%llu", seed);
	(void) fflush(stdout);
	seed_random(seed);
}

void
seed_random(uint64_t seed)
{
	random_state = seed;
}

/* SplitMix64 */
uint64_t
random_bits(void)
{
	uint64_t bits = random_state += 0x9E3779B97F4A7C15;

	bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
	bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
	return bits ^ bits >> 31;
}

size_t
random_below(size_t limit)
{
	return (size_t) (random_bits() % limit);
}

bool
one_in(size_t chances)
{
	return random_below(chances) == 0;
}
