/*
 * state.c
 *	  Hashes rows, and reads and writes a series' state.
 *
 * A hash is the XXH3-128, in its canonical byte order, of a family's puts in
 * order, each as a varint length and the qualifier, then the same for the value.
 * Stored states depend on this: a change would make every row look changed.
 */
#include "postgres.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "export/state.h"
#include "store/report.h"

#define STATE_FAMILY "state"
#define RESTART_HINT                                                                               \
	"Restore the file from a backup, or start the series again: remove it with hfile_remove(), run hfile_sync(), and load the result into an emptied table."

/* Hashing in one call is quicker than streaming, so gather small families whole. */
#define GATHER_SIZE 8192

struct StateHasher
{
	const Schema *schema;
	RowState row;
	XXH3_state_t *stream;
	bool is_streaming;
	size_t len;
	uint8 gathered[GATHER_SIZE];
};

struct StateReader
{
	const Schema *schema;
	const char *path;
	HFileReader *file;
	MemoryContextCallback cleanup;
	const HFileEntry *entry; /* the first cell of the next row, or NULL */
	RowState row;
	uint8 key[HFILE_MAX_ROW_LEN];
};

struct StateWriter
{
	Output *output;
	const Schema *schema;
	int64 timestamp;
	int order[MAX_FAMILIES];
	FileSummary summary;
	OutputFile *file;
};

StateHasher *
state_hasher_create(const Schema *schema)
{
	StateHasher *hasher = palloc0(sizeof(StateHasher));
	const size_t alignment = _Alignof(XXH3_state_t);
	char *space = palloc0(sizeof(XXH3_state_t) + alignment);

	hasher->schema = schema;
	hasher->stream = (XXH3_state_t *) (space + alignment - (uintptr_t) space % alignment);
	return hasher;
}

static void
stream_gathered(StateHasher *hasher)
{
	if (!hasher->is_streaming)
		XXH3_128bits_reset(hasher->stream);
	hasher->is_streaming = true;
	XXH3_128bits_update(hasher->stream, hasher->gathered, hasher->len);
	hasher->len = 0;
}

static inline void
hash_bytes_with_length(StateHasher *hasher, HFileBytes bytes)
{
	uint8 *out = hfile_put_varint(hasher->gathered + hasher->len, bytes.len);

	hasher->len = out - hasher->gathered;
	if (unlikely(hasher->len + bytes.len + RUN_MAX_HEADER > GATHER_SIZE))
	{
		stream_gathered(hasher);
		XXH3_128bits_update(hasher->stream, bytes.data, bytes.len);
		return;
	}
	hasher->len += bytes.len;
	hfile_put_bytes(out, bytes);
}

static void
finish_family(StateHasher *hasher, int family)
{
	XXH128_hash_t hash;

	if (hasher->is_streaming)
	{
		stream_gathered(hasher);
		hash = XXH3_128bits_digest(hasher->stream);
	}
	else
		hash = XXH3_128bits(hasher->gathered, hasher->len);
	hasher->is_streaming = false;
	hasher->len = 0;

	XXH128_canonicalFromHash((XXH128_canonical_t *) hasher->row.hashes[family], hash);
	hasher->row.present[family] = true;
}

const RowState *
state_hash_row(StateHasher *hasher, Row *row)
{
	int family = -1;
	CellSpan span;

	hasher->row.key = row->key;
	memset(hasher->row.present, 0, hasher->schema->nfamilies * sizeof(bool));
	while (row_next(row, &span))
	{
		for (int i = 0; i < span.ncells; i++)
		{
			if (span.cells[i].kind != HFILE_PUT)
				continue;
			if (family >= 0 && family != span.family)
				finish_family(hasher, family);
			family = span.family;
			hash_bytes_with_length(hasher, span.cells[i].qualifier);
			hash_bytes_with_length(hasher, span.cells[i].value);
		}
	}
	if (family >= 0)
		finish_family(hasher, family);
	return &hasher->row;
}

static void
free_reader(void *file)
{
	hfile_reader_free(file);
}

static void
next_entry(StateReader *reader)
{
	HFileError error;

	if (!hfile_reader_next(reader->file, &reader->entry, &error))
		report_read_error(&error, reader->path, RESTART_HINT);
}

StateReader *
state_reader_create(const SeriesHead *head, const Schema *schema)
{
	StateReader *reader = palloc0(sizeof(StateReader));
	HFileError error;

	reader->schema = schema;
	reader->path = head->state_path;
	if (reader->path == NULL)
		return reader;

	reader->file = hfile_reader_create(head->state, &error);
	if (reader->file == NULL)
		report_read_error(&error, reader->path, RESTART_HINT);
	reader->cleanup = (MemoryContextCallback){.func = free_reader, .arg = reader->file};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &reader->cleanup);
	if (!hfile_reader_open(reader->file, &error))
		report_read_error(&error, reader->path, RESTART_HINT);
	next_entry(reader);
	return reader;
}

static void
take_hash(StateReader *reader, const HFileCell *cell)
{
	int family = schema_find_family(reader->schema, cell->qualifier);

	if (family < 0 || cell->value.len != STATE_HASH_LEN)
		ereport(ERROR,
				(errcode(ERRCODE_DATA_CORRUPTED),
				 errmsg("file \"%s\" is not the state of this series", reader->path),
				 errdetail("Row \"%s\" has a cell that is no hash of a family in the manifest.",
						   hfile_show(reader->row.key).text),
				 errhint(RESTART_HINT)));
	reader->row.present[family] = true;
	memcpy(reader->row.hashes[family], cell->value.data, STATE_HASH_LEN);
}

const RowState *
state_read(StateReader *reader)
{
	RowState *row = &reader->row;

	if (reader->entry == NULL)
		return NULL;
	row->key = hfile_bytes(memcpy(reader->key, reader->entry->row.data, reader->entry->row.len),
						   reader->entry->row.len);
	memset(row->present, 0, reader->schema->nfamilies * sizeof(bool));
	do
	{
		if (reader->entry->cell.qualifier.len > 0)
			take_hash(reader, &reader->entry->cell);
		next_entry(reader);
	} while (reader->entry != NULL && hfile_bytes_equal(reader->entry->row, row->key));
	return row;
}

StateWriter *
state_writer_create(Output *output, const Schema *schema, int64 timestamp)
{
	StateWriter *writer = palloc0(sizeof(StateWriter));

	writer->output = output;
	writer->schema = schema;
	writer->timestamp = timestamp;
	schema_sort_families(schema, writer->order);

	/* Hashes do not compress, and the file is only ever read from end to end. */
	writer->summary.family = pstrdup(STATE_FOLDER);
	writer->summary.settings = (HFileSettings){.compression = HFILE_COMPRESSION_NONE,
											   .encoding = HFILE_ENCODING_FAST_DIFF,
											   .bloom = HFILE_BLOOM_NONE,
											   .block_size = 64 * 1024};
	return writer;
}

void
state_write(StateWriter *writer, const RowState *row)
{
	HFileCell cell = {.qualifier = hfile_text(""),
					  .value = hfile_text(""),
					  .timestamp = writer->timestamp,
					  .ttl = HFILE_NO_TTL,
					  .kind = HFILE_PUT};

	if (writer->file == NULL)
		writer->file =
			output_open(writer->output, hfile_text(STATE_FAMILY), &writer->summary, NULL);

	for (int i = 0; i < writer->schema->nfamilies; i++)
	{
		int family = writer->order[i];

		if (!row->present[family])
			continue;
		cell.qualifier = writer->schema->families[family].name;
		cell.value = hfile_bytes(row->hashes[family], STATE_HASH_LEN);
		output_append(writer->file, row->key, &cell, 1);
	}
	if (cell.qualifier.len == 0)
		output_append(writer->file, row->key, &cell, 1);
}

FileSummary *
state_writer_finish(StateWriter *writer)
{
	if (writer->file == NULL)
		return NULL;
	output_close(writer->file, CLOSED_BY_END);
	return &writer->summary;
}
