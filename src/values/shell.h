/*
 * shell.h
 *	  Reads keys in the HBase shell's notation: one, or a listing of split keys.
 *
 * Input is UTF-8.  Results are allocated in the current memory context.
 */
#ifndef VALUES_SHELL_H
#define VALUES_SHELL_H

#include "format/bytes.h"
#include "nodes/pg_list.h"

/* The inverse of hfile_escape.  A backslash that starts no \xHH is an error. */
extern bytea *shell_unescape(HFileBytes printed);

/*
 * Takes the output of the shell's get_splits, whole or in part, or a file with
 * one key a line.  Returns a list of bytea, ascending.  Text that could mean two
 * things is an error that names the line.
 */
extern List *shell_read_splits(HFileBytes text);

#endif /* VALUES_SHELL_H */
