/*
 * name.h
 *	  The names that may appear in the directory.
 */
#ifndef STORE_NAME_H
#define STORE_NAME_H

#define MANIFEST_FILE "_manifest.json"
#define SERIES_FILE "_series.json"
#define LEDGER_FILE "_loaded"

/* The folder of a run's state.  No family can have this name, and loaders skip it. */
#define STATE_FOLDER ".state"

#define MAX_NAME_LEN 255
#define MAX_NAME_DEPTH 16

/* An id is 32 hex digits. */
#define ID_SIZE 33

/* Whether an export or a series may have this name. */
extern bool name_is_valid(const char *name);

/* Raises an error that says why not. */
extern void name_check(const char *name);

/* Whether this is a relative path with no empty or hidden component, and so none that is "..". */
extern bool name_is_plain_path(const char *path);

/* "folder/leaf", or just one of them if the other is empty. */
extern char *name_join(const char *folder, const char *leaf);

/* What follows folder in path: "" if they are equal, NULL if path is not inside it. */
extern const char *name_within(const char *folder, const char *path);

/* The folder of a run, and its number back; 0 for any other name. */
extern char *name_of_run(int number);
extern int name_run_number(const char *leaf);

/* A name from disk, fit for a message or a result whatever its bytes. */
extern char *name_shown(const char *utf8);

extern void name_random_id(char id[ID_SIZE]);

#endif /* STORE_NAME_H */
