/*
 * intent.h
 *	  The record of what a transaction will change in the directory if it commits.
 *
 * It is the file "intent" in the transaction's workspace, renamed to "committed"
 * once that is known.  Workspaces are named by their path in the directory.
 */
#ifndef STORE_INTENT_H
#define STORE_INTENT_H

#include "access/transam.h"
#include "nodes/pg_list.h"

#include "store/directory.h"
#include "store/name.h"

#define INTENT_FILE "intent"
#define COMMITTED_FILE "committed"

/* A workspace is alive while its process holds flock() on this file. */
#define ALIVE_FILE "alive"

typedef enum StepKind
{
	STEP_PUBLISH,
	STEP_REMOVE,
	STEP_PRUNE /* a removal that waits for every step before it */
} StepKind;

typedef struct Step
{
	StepKind kind;
	char folder[16];		 /* in the workspace: what is published, and the stem of its trash */
	char displaced[ID_SIZE]; /* the id of what goes to the trash; empty if nothing does */
	char *name;
} Step;

typedef enum Outcome
{
	OUTCOME_ABORTED,
	OUTCOME_COMMITTED,
	OUTCOME_IN_DOUBT
} Outcome;

/* xid is invalid if the transaction has none. */
extern void intent_write(const Directory *directory, const char *workspace, FullTransactionId xid,
						 List *steps);

/* Reads the steps of a workspace whose process is gone, and how its transaction ended. */
extern Outcome intent_read(const Directory *directory, const char *workspace, List **steps);

/* These two raise no error. */
extern bool intent_mark_committed(int workspace, bool durably);
extern bool intent_erase(int workspace);

#endif /* STORE_INTENT_H */
