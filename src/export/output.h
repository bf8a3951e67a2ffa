/*
 * output.h
 *	  HFiles on their way into a stage: the format library's writer, joined to
 *	  the store's files and to PostgreSQL's errors and memory.
 */
#ifndef EXPORT_OUTPUT_H
#define EXPORT_OUTPUT_H

#include "export/pool.h"
#include "store/stage.h"

/* About what the queue of blocks and so many open files take. */
#define OUTPUT_MEMORY(nfiles) (((size_t) 6 * 1024 + (size_t) 400 * (nfiles)) * 1024)

typedef struct Output Output;
typedef struct OutputFile OutputFile;

/* It lives in the pool's memory context, and frees all it holds along with that. */
extern Output *output_create(Pool *pool, Stage *stage);

/* Bytes written so far, to all files. */
extern int64 output_bytes(const Output *output);

/*
 * summary has its folder (as its family) and its settings.  What is added to
 * it lasts as long as the pool.  previous is as for
 * stage_create_file().
 */
extern OutputFile *output_open(Output *output, HFileBytes family, FileSummary *summary,
							   const FileSummary *previous);

extern void output_append(OutputFile *file, HFileBytes key, const HFileCell *cells, int ncells);

/* Whether the file's full blocks take this many bytes, as stored. */
extern bool output_reached(OutputFile *file, int64 size);

/* Completes the summary, and frees the file. */
extern void output_close(OutputFile *file, ClosedBy reason);

#endif /* EXPORT_OUTPUT_H */
