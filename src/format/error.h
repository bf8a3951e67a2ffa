/*
 * error.h
 *	  How the format library reports a failure.
 *
 * A function that can fail takes an HFileError, and returns false or NULL after
 * filling it in.  A callback that the library was given may also leave by
 * longjmp: every allocation stays reachable from its handle, so freeing the
 * handle is the only call allowed, and the only one needed, after either.
 */
#ifndef HFILE_ERROR_H
#define HFILE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum HFileErrorKind
{
	HFILE_OK = 0,
	HFILE_ERROR_MEMORY,
	HFILE_ERROR_CORRUPT,	 /* the bytes are no valid HFile */
	HFILE_ERROR_UNSUPPORTED, /* a valid HFile with a feature that we do not read */
	HFILE_ERROR_LIMIT,		 /* more than the format can hold */
	HFILE_ERROR_INTERNAL	 /* a broken contract, or a codec that failed */
} HFileErrorKind;

typedef struct HFileError
{
	HFileErrorKind kind;
	int64_t offset;		/* in the file, or -1 */
	char message[1024]; /* a sentence, fit for an error's detail */
} HFileError;

extern void hfile_set_error(HFileError *error, HFileErrorKind kind, int64_t offset,
							const char *format, ...) __attribute__((cold, format(printf, 4, 5)));

/* Each fills in the error and gives false. */
#define hfile_fail(...) (hfile_set_error(__VA_ARGS__), false)
#define hfile_corrupt(error, ...) hfile_fail(error, HFILE_ERROR_CORRUPT, __VA_ARGS__)
#define hfile_no_memory(error) hfile_fail(error, HFILE_ERROR_MEMORY, -1, "Out of memory.")

#endif /* HFILE_ERROR_H */
