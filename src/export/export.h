/*
 * export.h
 *	  One export, from records in any order to a finished stage.
 *
 *	  export_begin()
 *	  export_claim() or export_claim_run()
 *	  describe the columns in the schema, then export_start()
 *	  for each input row: build a record, then export_add()
 *	  export_finish(), use the result, then export_end()
 *
 * export_claim() may also come at any later time before export_finish().  An
 * error needs no clean-up: the abort takes everything.
 */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/record.h"
#include "store/manifest.h"

typedef struct Export Export;

typedef struct ExportResult
{
	char *path; /* that the export will have once its transaction commits */
	Manifest manifest;
} ExportResult;

/* The options must outlive the export.  export_start() fills in their default timestamp. */
extern Export *export_begin(ExportOptions *options);

extern void export_claim(Export *export, const char *name);

/* Makes this the next run of a series. */
extern void export_claim_run(Export *export, const char *series);

extern Schema *export_schema(Export *export);

/* Returns the builder for the export's records. */
extern RecordBuilder *export_start(Export *export);

/* Takes the record that is in the builder. */
extern void export_add(Export *export);

extern const ExportResult *export_finish(Export *export);

/* Frees everything, the result included. */
extern void export_end(Export *export);

#endif /* EXPORT_EXPORT_H */
