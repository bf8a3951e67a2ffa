/*
 * receiver.h
 *	  Feeds the rows of a query to an export.
 */
#ifndef API_RECEIVER_H
#define API_RECEIVER_H

#include "tcop/dest.h"

#include "api/options.h"
#include "export/export.h"

/* It starts the export once it learns the columns, and lives in the current memory context. */
extern DestReceiver *create_export_receiver(Export *export, const CallOptions *options);

#endif /* API_RECEIVER_H */
