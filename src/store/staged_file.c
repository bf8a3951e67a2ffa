/*
 * staged_file.c
 *	  Writes the HFiles of a stage, within the transaction's limits.
 */
#include "postgres.h"

#include <isa-l/crc.h>

#include "store/early_sync.h"
#include "store/fs.h"
#include "store/settings.h"
#include "store/workspace.h"

#define WRITEBACK_SIZE ((int64) 1024 * 1024)
#define EARLY_SYNC_SIZE ((int64) 16 * 1024 * 1024)

/* So many files keep their descriptor.  Any more are opened again for each buffer. */
#define MAX_HELD_FILES 16

/* The smaller is for those other files, of which there can be hundreds. */
#define BUFFER_SIZE ((size_t) 256 * 1024)
#define SMALL_BUFFER_SIZE ((size_t) 64 * 1024)
StaticAssertDecl(EARLY_SYNC_SIZE % BUFFER_SIZE == 0, "early syncs must fall between buffers");

struct StagedFile
{
	dlist_node node;
	Stage *stage;
	char *path; /* in the workspace */
	int fd;		/* or -1 */
	uint32 crc;
	int64 written;
	int64 flushed; /* writeback has been started up to here */
	EarlySync sync;
	size_t capacity;
	size_t buffered;
	uint8 buffer[FLEXIBLE_ARRAY_MEMBER];
};

static int held_files;

static void
report_failure(const StagedFile *file, const char *action)
{
	const Workspace *workspace = file->stage->workspace;

	directory_report(&workspace->directory, ERROR, action, name_join(workspace->path, file->path));
}

static void
check_file_limit(const Workspace *workspace, const FileSummary *summary,
				 const FileSummary *previous)
{
	static const char *const reasons[] = {
		[CLOSED_BY_SIZE] = "its last one reached max_file_size",
		[CLOSED_BY_REGION] = "its rows crossed one of the splits",
		[CLOSED_BY_TOGETHER] = "another family reached max_file_size and roll is \"together\"",
		[CLOSED_BY_END] = "it has none in this export yet",
	};

	if (workspace->files >= store_max_files)
		ereport(
			ERROR,
			(errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
			 errmsg("transaction would write more than hfile_export.max_files (%d) files",
					store_max_files),
			 errdetail("Family \"%s\" needs a new file because %s.", name_shown(summary->family),
					   reasons[previous != NULL ? previous->closed_by : CLOSED_BY_END]),
			 errhint("Write fewer and larger files, or have a superuser raise the limit.")));
}

static void
check_size_limit(const StagedFile *file)
{
	const char *family = strchr(file->path, '/') + 1;

	if (store_max_size >= 0 && file->stage->workspace->bytes > (int64) store_max_size * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
						errmsg("transaction would write more than hfile_export.max_size (%d MB)",
							   store_max_size),
						errdetail("The limit was reached in a file of family \"%s\".",
								  name_shown(pnstrdup(family, strcspn(family, "/")))),
						errhint("Export less at a time, or have a superuser raise the limit.")));
}

/* Callers check family names as HBase does.  This is the last guard before one becomes a path. */
static void
check_folder_name(const char *family)
{
	if (strcmp(family, STATE_FOLDER) != 0 &&
		(!name_is_plain_path(family) || strchr(family, '/') != NULL ||
		 strcmp(family, MANIFEST_FILE) == 0 || strcmp(family, SERIES_FILE) == 0 ||
		 strcmp(family, LEDGER_FILE) == 0))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_NAME),
				 errmsg("family name \"%s\" cannot be a folder of an export", name_shown(family))));
}

StagedFile *
stage_create_file(Stage *stage, FileSummary *summary, const FileSummary *previous)
{
	Workspace *workspace = stage->workspace;
	StagedFile *file;
	bool is_held = held_files < MAX_HELD_FILES;
	size_t capacity = is_held ? BUFFER_SIZE : SMALL_BUFFER_SIZE;
	char id[ID_SIZE];
	MemoryContext caller;
	int folder;
	int fd = -1;

	workspace_check_open(stage);
	check_folder_name(summary->family);
	check_file_limit(workspace, summary, previous);
	name_random_id(id);
	summary->path = name_join(summary->family, id);

	caller = MemoryContextSwitchTo(workspace->context);
	file = palloc(offsetof(StagedFile, buffer) + capacity);
	*file = (StagedFile){.stage = stage, .fd = -1, .crc = 0xFFFFFFFF, .capacity = capacity};
	file->path = name_join(stage->step.folder, summary->path);
	MemoryContextSwitchTo(caller);
	dlist_push_tail(&stage->open_files, &file->node);
	stage->files++;
	workspace->files++;

	folder = fs_open_parent(workspace->fd, file->path, FOLDER_MODE(stage->file_mode));
	if (folder >= 0)
		fd = fs_open_file(folder, id, O_WRONLY | O_CREAT | O_EXCL, stage->file_mode, NULL);
	if (fd < 0)
		report_failure(file, "create file");
	fs_close(folder);
	if (is_held)
	{
		file->fd = fs_keep(fd);
		held_files++;
	}
	else
		fs_close(fd);
	return file;
}

static void
flush_buffer(StagedFile *file, bool last)
{
	Workspace *workspace = file->stage->workspace;
	int fd = file->fd;

	file->stage->bytes += (int64) file->buffered;
	workspace->bytes += (int64) file->buffered;
	check_size_limit(file);
	file->crc = crc32_iscsi(file->buffer, (int) file->buffered, file->crc);
	if (fd < 0)
		fd = fs_open_file(workspace->fd, file->path, O_WRONLY, 0, NULL);
	if (fd < 0 || !fs_write(fd, file->buffer, file->buffered, file->written))
		report_failure(file, "write file");
	file->written += (int64) file->buffered;
	file->buffered = 0;
	if (last || file->written - file->flushed >= WRITEBACK_SIZE)
	{
		fs_start_writeback(fd, file->flushed, file->written - file->flushed);
		file->flushed = file->written;
	}
	if (fd == file->fd && file->stage->syncs_early && !last &&
		file->written % EARLY_SYNC_SIZE == 0 && !early_sync_start(&file->sync, fd))
		report_failure(file, "sync file");
	if (fd != file->fd && !fs_close(fd))
		report_failure(file, "write file");
}

void
staged_file_write(void *arg, HFileBytes bytes)
{
	StagedFile *file = arg;

	while (bytes.len > 0)
	{
		size_t len = Min(bytes.len, file->capacity - file->buffered);

		memcpy(file->buffer + file->buffered, bytes.data, len);
		file->buffered += len;
		bytes = hfile_bytes(bytes.data + len, bytes.len - len);
		if (file->buffered == file->capacity)
			flush_buffer(file, false);
	}
}

static bool
release_descriptor(StagedFile *file)
{
	int fd = file->fd;

	if (fd >= 0)
		held_files--;
	file->fd = -1;
	return fs_close(fd);
}

static void
free_file(StagedFile *file)
{
	dlist_delete(&file->node);
	pfree(file->path);
	pfree(file);
}

uint32
staged_file_close(StagedFile *file)
{
	uint32 crc;

	flush_buffer(file, true);
	if (!early_sync_finish(&file->sync))
		report_failure(file, "sync file");
	if (!release_descriptor(file))
		report_failure(file, "write file");
	crc = ~file->crc;
	free_file(file);
	return crc;
}

void
staged_files_abandon(Stage *stage)
{
	dlist_mutable_iter iter;

	dlist_foreach_modify(iter, &stage->open_files)
	{
		StagedFile *file = dlist_container(StagedFile, node, iter.cur);

		(void) early_sync_finish(&file->sync);
		(void) release_descriptor(file);
		free_file(file);
	}
}
