/*
 * stage.c
 *	  An export under construction, or the removal of one.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "store/clock.h"
#include "store/fs.h"
#include "store/settings.h"
#include "store/workspace.h"

/* Where the group may write, the sticky bit lets it add _loaded but not replace our files. */
static void
create_top_folder(const Stage *stage)
{
	mode_t mode = FOLDER_MODE(stage->file_mode) | ((stage->file_mode & S_IWGRP) ? S_ISVTX : 0);

	if (!fs_make_folder(stage->workspace->fd, stage->step.folder, mode))
		directory_report(&stage->workspace->directory, ERROR, "create folder",
						 workspace_stage_path(stage, ""));
}

Stage *
stage_begin(bool syncs_early)
{
	Stage *stage = workspace_add_stage(STEP_PUBLISH);

	stage->file_mode = store_file_mode;
	stage->syncs_early = syncs_early;
	stage->started = epoch_millis(GetCurrentTimestamp());
	create_top_folder(stage);
	return stage;
}

void
stage_claim(Stage *stage, const char *name, bool overwrite)
{
	Entry entry = workspace_claim(stage, name);

	if (entry.kind == ENTRY_NONE)
		return;
	if (entry.kind == ENTRY_SERIES)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("\"%s\" is a series", name),
						errhint("Add to it with hfile_sync(), or choose another name.")));
	if (entry.kind != ENTRY_EXPORT)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_FILE),
						errmsg("\"%s\" already exists and is not an export", name),
						errhint("Choose another name.")));
	if (!overwrite)
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("export \"%s\" already exists", name),
				 errhint("Choose another name, or set the option \"overwrite\".")));
	workspace_displace(stage, &entry);
}

int64
stage_take_timestamp(Stage *stage, int64 wanted)
{
	int64 timestamp = directory_take_timestamp(&stage->workspace->directory, wanted);

	stage->workspace->took_timestamp = true;
	return timestamp;
}

static void
write_document(const Stage *stage, const char *name, StringInfo text)
{
	const Workspace *workspace = stage->workspace;
	int fd;

	if ((size_t) text->len > MAX_DOCUMENT_SIZE)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("the manifest of export \"%s\" would exceed %zu MB", stage->claim,
							   MAX_DOCUMENT_SIZE / 1024 / 1024),
						errhint("Write fewer files, or use shorter row keys.")));
	fd = fs_open_file(workspace->fd, name_join(stage->step.folder, name),
					  O_WRONLY | O_CREAT | O_EXCL, stage->file_mode & ~S_IWGRP, NULL);
	if (fd < 0 || !fs_write(fd, text->data, text->len, 0))
		directory_report(&workspace->directory, ERROR, "write file",
						 workspace_stage_path(stage, name));
	fs_start_writeback(fd, 0, text->len);
	if (!fs_close(fd))
		directory_report(&workspace->directory, ERROR, "close file",
						 workspace_stage_path(stage, name));
	pfree(text->data);
}

/* Moves a first run into a new series' folder, so that one rename publishes both. */
static void
wrap_in_series(Stage *stage, const Owner *owner)
{
	Workspace *workspace = stage->workspace;
	Step run = stage->step;
	StringInfoData text;
	char id[ID_SIZE];

	stage->step = workspace_new_step(workspace, STEP_PUBLISH);
	stage->step.name = stage->claim;
	create_top_folder(stage);
	if (renameat(workspace->fd, run.folder, workspace->fd,
				 name_join(stage->step.folder, name_of_run(stage->run))) != 0)
		directory_report(&workspace->directory, ERROR, "move a run into",
						 workspace_stage_path(stage, ""));
	name_random_id(id);
	initStringInfo(&text);
	appendStringInfo(&text, "{\n  \"format_version\": %d,\n  \"id\": \"%s\",\n  ", FORMAT_VERSION,
					 id);
	owner_write(&text, owner);
	appendStringInfoString(&text, "\n}\n");
	write_document(stage, SERIES_FILE, &text);
}

char *
stage_finish(Stage *stage, Manifest *manifest)
{
	StringInfoData text;

	workspace_check_open(stage);
	if (stage->claim == NULL || !dlist_is_empty(&stage->open_files))
		elog(ERROR, "stage has no name, or a file still open");
	name_random_id(manifest->id);
	manifest->owner = owner_current();
	manifest->started = stage->started;
	manifest->finished = epoch_millis(GetCurrentTimestamp());
	manifest->run.number = stage->run;
	manifest->run.snapshot = stage->snapshot;
	strlcpy(manifest->run.predecessor, stage->predecessor, ID_SIZE);

	initStringInfo(&text);
	manifest_write(&text, manifest);
	write_document(stage, MANIFEST_FILE, &text);
	if (stage->run == 1)
		wrap_in_series(stage, &manifest->owner);
	stage->owner = manifest->owner;
	stage->owner.name = MemoryContextStrdup(stage->workspace->context, manifest->owner.name);
	workspace_set_ready(stage);
	return name_join(stage->workspace->directory.path, workspace_export_name(stage));
}

bool
stage_removal(const char *name, bool missing_ok)
{
	Stage *stage = workspace_add_stage(STEP_REMOVE);
	Entry entry = workspace_claim(stage, name);

	if (entry.kind == ENTRY_NONE && missing_ok)
	{
		workspace_discard(stage);
		return false;
	}
	if (entry.kind == ENTRY_NONE)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("export \"%s\" does not exist", name)));
	if (entry.kind != ENTRY_EXPORT && entry.kind != ENTRY_SERIES)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not an export or a series", name),
						errdetail("Only a folder with a %s or a %s can be removed.", MANIFEST_FILE,
								  SERIES_FILE)));
	workspace_displace(stage, &entry);
	workspace_set_ready(stage);
	return true;
}
