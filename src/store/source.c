/*
 * source.c
 *	  A file in the directory, as something that an HFileReader can read.
 */
#include "postgres.h"

#include <isa-l/crc.h>

#include "lib/ilist.h"
#include "miscadmin.h"

#include "store/fs.h"
#include "store/source.h"

#define MAX_OPEN_SOURCES 32
#define CHECKSUM_CHUNK ((int64) 256 * 1024)

typedef struct Source
{
	dlist_node node; /* in open_sources, while it has a descriptor */
	int fd;
	char *root;
	char *path;
	char *shown;
	ino_t inode;
	off_t size;
	MemoryContextCallback cleanup;
} Source;

/* The most recently read comes first. */
static dlist_head open_sources = DLIST_STATIC_INIT(open_sources);
static int nopen_sources;

static void
release_descriptor(void *arg)
{
	Source *source = arg;

	if (source->fd < 0)
		return;
	fs_close(source->fd);
	source->fd = -1;
	dlist_delete(&source->node);
	nopen_sources--;
}

static bool
acquire_descriptor(Source *source, struct stat *st)
{
	int root;

	if (nopen_sources == MAX_OPEN_SOURCES)
		release_descriptor(dlist_tail_element(Source, node, &open_sources));
	root = fs_open_root(source->root);
	if (root >= 0)
		source->fd = fs_keep(fs_open_file(root, source->path, O_RDONLY, 0, st));
	fs_close(root);
	if (source->fd < 0)
		return false;
	dlist_push_head(&open_sources, &source->node);
	nopen_sources++;
	return true;
}

static void
reopen(Source *source)
{
	struct stat st = {0};

	if (!acquire_descriptor(source, &st))
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not open file \"%s\" again: %m", source->shown)));
	if (st.st_ino == source->inode && st.st_size == source->size)
		return;
	release_descriptor(source);
	ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
					errmsg("file \"%s\" changed while it was being read", source->shown)));
}

static void
read_source(void *arg, int64_t offset, void *buffer, size_t len)
{
	Source *source = arg;

	CHECK_FOR_INTERRUPTS();
	if (source->fd < 0)
		reopen(source);
	dlist_move_head(&open_sources, &source->node);
	if (!fs_read(source->fd, buffer, len, offset))
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not read %zu bytes at offset %lld of file \"%s\": %m", len,
							   (long long) offset, source->shown)));
}

bool
source_open(const char *root, const char *path, const char *shown, HFileSource *result)
{
	Source *source = palloc(sizeof(Source));
	struct stat st = {0};

	*source = (Source){.fd = -1, .root = pstrdup(root), .path = pstrdup(path)};
	source->shown = pstrdup(shown);
	source->cleanup = (MemoryContextCallback){.func = release_descriptor, .arg = source};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &source->cleanup);
	if (!acquire_descriptor(source, &st))
		return false;
	source->inode = st.st_ino;
	source->size = st.st_size;
	*result = (HFileSource){read_source, source, st.st_size};
	return true;
}

uint32
source_crc32c(HFileSource source)
{
	uint8 *buffer = palloc(CHECKSUM_CHUNK);
	uint32 crc = 0xFFFFFFFF;

	for (int64 offset = 0; offset < source.size; offset += CHECKSUM_CHUNK)
	{
		int len = (int) Min(CHECKSUM_CHUNK, source.size - offset);

		source.read(source.arg, offset, buffer, len);
		crc = crc32_iscsi(buffer, len, crc);
	}
	pfree(buffer);
	return ~crc;
}
