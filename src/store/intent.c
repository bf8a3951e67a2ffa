/*
 * intent.c
 *	  The record of what a transaction will change in the directory if it commits.
 *
 *	  xid <full xid, or 0>
 *	  origin <host> <timeline> <data directory>
 *	  <publish|remove|prune> <folder> <displaced id, or -> <name>
 *	  ...
 *	  end
 *
 * The file is on disk before the commit record, so one with no end was never
 * committed.
 */
#include "postgres.h"

#include <unistd.h>

#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/memutils.h"
#include "utils/xid8.h"

#include "store/fs.h"
#include "store/intent.h"

#define LAST_LINE "\nend\n"

/* A full disk may refuse the rename that marks a commit.  This bit of the mode takes no space. */
#define SPARE_MARK S_IXUSR

static const char *const step_names[] = {"publish", "remove", "prune"};

/* A copy of a cluster has the same system id, but gives the same xids to other transactions. */
static char *
origin_line(void)
{
	char host[256] = "";
	StringInfoData line;

	(void) gethostname(host, sizeof(host) - 1);
	initStringInfo(&line);
	appendStringInfoString(&line, "origin ");
	escape_json(&line, host);
	appendStringInfo(&line, " %u ", RecoveryInProgress() ? 0 : GetWALInsertionTimeLine());
	escape_json(&line, DataDir);
	return line.data;
}

void
intent_write(const Directory *directory, const char *workspace, FullTransactionId xid, List *steps)
{
	char *path = name_join(workspace, INTENT_FILE);
	StringInfoData text;
	ListCell *cell;

	initStringInfo(&text);
	appendStringInfo(&text, "xid " UINT64_FORMAT "\n%s", U64FromFullTransactionId(xid),
					 origin_line());
	foreach(cell, steps)
	{
		const Step *step = lfirst(cell);

		appendStringInfo(&text, "\n%s %s %s %s", step_names[step->kind], step->folder,
						 step->displaced[0] != '\0' ? step->displaced : "-", step->name);
	}
	appendStringInfoString(&text, LAST_LINE);
	if (!fs_write_file(directory->root, path, text.data, text.len, PRIVATE_FILE))
		directory_report(directory, ERROR, "write file", path);
	pfree(text.data);
}

/* Cuts off the text up to a separator. */
static char *
next_field(char **rest, const char *separator)
{
	char *field = *rest;

	*rest += strcspn(field, separator);
	if (**rest != '\0')
		*(*rest)++ = '\0';
	return field;
}

/* NULL if the line is no step. */
static Step *
parse_step(char *line)
{
	Step *step = palloc0(sizeof(Step));
	const char *kind = next_field(&line, " ");
	const char *folder = next_field(&line, " ");
	const char *displaced = next_field(&line, " ");

	strlcpy(step->folder, folder, sizeof(step->folder));
	strlcpy(step->displaced, strcmp(displaced, "-") == 0 ? "" : displaced, ID_SIZE);
	step->name = line;
	if (!name_is_plain_path(step->name) || folder[strspn(folder, "0123456789")] != '\0')
		return NULL;
	for (size_t i = 0; i < lengthof(step_names); i++)
	{
		step->kind = (StepKind) i;
		if (strcmp(kind, step_names[i]) == 0)
			return step;
	}
	return NULL;
}

static Outcome
xid_outcome(FullTransactionId xid, const char *origin)
{
	LOCAL_FCINFO(fcinfo, 1);
	Datum result;
	char *status;

	/* A transaction with no xid commits by marking its intent. */
	if (!FullTransactionIdIsValid(xid))
		return OUTCOME_ABORTED;
	if (RecoveryInProgress() || strcmp(origin, origin_line()) != 0 ||
		!FullTransactionIdPrecedes(xid, ReadNextFullTransactionId()))
		return OUTCOME_IN_DOUBT;

	/* Not DirectFunctionCall1(), because a very old xid gives NULL. */
	InitFunctionCallInfoData(*fcinfo, NULL, 1, InvalidOid, NULL, NULL);
	fcinfo->args[0] = (NullableDatum){FullTransactionIdGetDatum(xid), false};
	result = pg_xact_status(fcinfo);
	status = fcinfo->isnull ? "" : TextDatumGetCString(result);
	if (strcmp(status, "committed") == 0)
		return OUTCOME_COMMITTED;
	return strcmp(status, "aborted") == 0 ? OUTCOME_ABORTED : OUTCOME_IN_DOUBT;
}

/* Returns false if the file is missing or has no end, and otherwise cuts the end off. */
static bool
read_whole(const Directory *directory, const char *path, StringInfo text)
{
	if (!fs_read_file(directory->root, path, MaxAllocSize / 2, text))
	{
		if (errno != ENOENT)
			directory_report(directory, ERROR, "read file", path);
		return false;
	}
	text->len -= (int) strlen(LAST_LINE);
	if (text->len < 0 || strcmp(text->data + text->len, LAST_LINE) != 0)
		return false;
	text->data[text->len] = '\0';
	return true;
}

/* Compared with another file, since some file systems and some people make all files executable. */
static bool
has_spare_mark(const Directory *directory, const char *workspace)
{
	struct stat intent;
	struct stat alive;

	return fs_stat(directory->root, name_join(workspace, INTENT_FILE), &intent) &&
		   fs_stat(directory->root, name_join(workspace, ALIVE_FILE), &alive) &&
		   (intent.st_mode & ~alive.st_mode & SPARE_MARK) != 0;
}

Outcome
intent_read(const Directory *directory, const char *workspace, List **steps)
{
	StringInfoData text;
	bool marked = read_whole(directory, name_join(workspace, COMMITTED_FILE), &text);
	const char *origin;
	uint64 xid;

	*steps = NIL;
	if (!marked && !read_whole(directory, name_join(workspace, INTENT_FILE), &text))
		return OUTCOME_ABORTED;
	if (!marked)
		marked = has_spare_mark(directory, workspace);
	if (strcmp(next_field(&text.data, " "), "xid") != 0)
		return OUTCOME_IN_DOUBT;
	xid = strtou64(next_field(&text.data, "\n"), NULL, 10);
	origin = next_field(&text.data, "\n");
	while (*text.data != '\0')
	{
		Step *step = parse_step(next_field(&text.data, "\n"));

		if (step == NULL)
			return OUTCOME_IN_DOUBT;
		*steps = lappend(*steps, step);
	}
	return marked ? OUTCOME_COMMITTED : xid_outcome(FullTransactionIdFromU64(xid), origin);
}

bool
intent_mark_committed(int workspace, bool durably)
{
	const char *name = COMMITTED_FILE;

	if (renameat(workspace, INTENT_FILE, workspace, COMMITTED_FILE) != 0 && errno != ENOENT)
	{
		name = INTENT_FILE;
		if (fchmodat(workspace, name, PRIVATE_FILE | SPARE_MARK, 0) != 0)
			return false;
	}
	return !durably || (fs_sync_file(workspace, name) && fs_sync_folder(workspace, ""));
}

bool
intent_erase(int workspace)
{
	return fs_remove(workspace, INTENT_FILE) && fs_remove(workspace, COMMITTED_FILE);
}
