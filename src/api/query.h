/*
 * query.h
 *	  Checks and runs the query that a caller gave as text.
 */
#ifndef API_QUERY_H
#define API_QUERY_H

#include "fmgr.h"
#include "tcop/dest.h"

/*
 * Sends the rows of one SELECT to the receiver, which may be called in parallel
 * mode.  The call's arguments from first_param on are $1 and so on.
 */
extern void run_query(const char *text, FunctionCallInfo fcinfo, int first_param,
					  DestReceiver *receiver);

#endif /* API_QUERY_H */
