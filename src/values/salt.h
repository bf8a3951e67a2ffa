/*
 * salt.h
 *	  The prefix that spreads sequential row keys over regions.
 */
#ifndef VALUES_SALT_H
#define VALUES_SALT_H

#include "format/bytes.h"

#define SALT_MAX_DIGITS 32

/* Writes the first digits of the key's MD5 in lower-case hex, with no terminator. */
extern void salt_write(HFileBytes key, int digits, char *out);

#endif /* VALUES_SALT_H */
