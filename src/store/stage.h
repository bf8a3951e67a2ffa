/*
 * stage.h
 *	  An export under construction, published when its transaction commits.
 *
 * A stage belongs to the subtransaction that began it.  An abort closes and
 * deletes all of it, so callers need no clean-up.  Every failure is an ERROR.
 */
#ifndef STORE_STAGE_H
#define STORE_STAGE_H

#include "store/manifest.h"

typedef struct Stage Stage;
typedef struct StagedFile StagedFile;

/* Called once, when the library loads. */
extern void stage_register_callbacks(void);

/*
 * Checks the directory, runs recovery, and starts a stage that has no name yet.
 * With syncs_early, threads sync its large files while they are written.
 */
extern Stage *stage_begin(bool syncs_early);

/* Checks the name and takes it for this transaction, at any time before stage_finish(). */
extern void stage_claim(Stage *stage, const char *name, bool overwrite);

/* The lowest timestamp from wanted on that this directory has not yet handed out or passed. */
extern int64 stage_take_timestamp(Stage *stage, int64 wanted);

/*
 * Creates a file with a random name in the folder summary->family, and sets
 * summary->path.  previous is that family's last file, or NULL: it tells the
 * error for hfile_export.max_files why the family rolled.  Safe in parallel
 * mode, as are writing and closing.
 */
extern StagedFile *stage_create_file(Stage *stage, FileSummary *summary,
									 const FileSummary *previous);

/* Buffered.  Its first argument is the StagedFile, so that it serves as an HFileSink. */
extern void staged_file_write(void *arg, HFileBytes bytes);

/* Frees the file and returns its CRC32C.  It is synced before the commit. */
extern uint32 staged_file_close(StagedFile *file);

/*
 * Writes the manifest, adding id, owner and times.  All files must be closed.
 * Returns the absolute path that the export will have, in the current memory
 * context.  The stage keeps no pointer into the manifest.
 */
extern char *stage_finish(Stage *stage, Manifest *manifest);

/* Removes an export or a series at commit.  Its name may then be used once more. */
extern bool stage_removal(const char *name, bool missing_ok);

#endif /* STORE_STAGE_H */
