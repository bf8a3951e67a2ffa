/*
 * manifest.c
 *	  Writes and reads _manifest.json.  Each part's writer is beside its reader.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "store/manifest.h"

/* The 64-bit fields of a struct, and their keys. */
typedef struct Counter
{
	const char *key;
	size_t offset;
} Counter;

static const Counter manifest_counters[] = {
	{"started", offsetof(Manifest, started)},
	{"finished", offsetof(Manifest, finished)},
	{"timestamp", offsetof(Manifest, timestamp)},
	{NULL, 0},
};

static const Counter total_counters[] = {
	{"rows_put", offsetof(ExportTotals, rows_put)},
	{"rows_deleted", offsetof(ExportTotals, rows_deleted)},
	{"rows_empty", offsetof(ExportTotals, rows_empty)},
	{"cells", offsetof(ExportTotals, cells)},
	{"deletes", offsetof(ExportTotals, deletes)},
	{"repeats", offsetof(ExportTotals, repeats)},
	{"files", offsetof(ExportTotals, files)},
	{"bytes", offsetof(ExportTotals, bytes)},
	{NULL, 0},
};

static const Counter file_counters[] = {
	{"bytes", offsetof(HFileStats, bytes)},
	{"raw_bytes", offsetof(HFileStats, raw_bytes)},
	{"rows", offsetof(HFileStats, rows)},
	{"cells", offsetof(HFileStats, cells)},
	{"deletes", offsetof(HFileStats, deletes)},
	{"min_ts", offsetof(HFileStats, min_timestamp)},
	{"max_ts", offsetof(HFileStats, max_timestamp)},
	{NULL, 0},
};

static const Counter run_counters[] = {
	{"rows", offsetof(RunInfo, rows)},
	{"rows_unchanged", offsetof(RunInfo, rows_unchanged)},
	{"snapshot", offsetof(RunInfo, snapshot)},
	{NULL, 0},
};

const char *
closed_by_name(int closed_by)
{
	static const char *const names[] = {"size", "region", "together", "end"};

	return closed_by >= 0 && closed_by < (int) lengthof(names) ? names[closed_by] : NULL;
}

static void
write_counters(StringInfo out, const Counter *counters, const void *base)
{
	for (const Counter *counter = counters; counter->key != NULL; counter++)
	{
		int64 value;

		memcpy(&value, (const char *) base + counter->offset, sizeof(value));
		appendStringInfo(out, "%s\"%s\": " INT64_FORMAT, counter == counters ? "" : ", ",
						 counter->key, value);
	}
}

static void
read_counters(Document *document, JsonbContainer *object, const Counter *counters, void *base)
{
	for (const Counter *counter = counters; counter->key != NULL; counter++)
	{
		int64 value = document_int64(document, object, counter->key);

		memcpy((char *) base + counter->offset, &value, sizeof(value));
	}
}

static void
write_row_key(StringInfo out, const char *key, HFileBytes row)
{
	appendStringInfo(out, ", \"%s\": \"", key);
	enlargeStringInfo(out, (int) (2 * row.len));
	out->len += (int) hex_encode((const char *) row.data, row.len, out->data + out->len);
	appendStringInfoChar(out, '"');
}

static HFileBytes
read_row_key(Document *document, JsonbContainer *object, const char *key)
{
	char *hex = document_hex(document, object, key, -1);
	char *row = palloc(strlen(hex) / 2 + 1);

	return hfile_bytes(row, hex_decode(hex, strlen(hex), row));
}

static void
write_settings(StringInfo out, const HFileSettings *settings)
{
	appendStringInfo(out,
					 ", \"compression\": \"%s\", \"compression_level\": %d, \"zstd_codec\": \"%s\""
					 ", \"data_block_encoding\": \"%s\", \"bloomfilter\": \"%s\""
					 ", \"bloom_prefix_length\": %d, \"blocksize\": %d",
					 hfile_compression_name(settings->compression), settings->compression_level,
					 hfile_zstd_codec_name(settings->zstd_codec),
					 hfile_encoding_name(settings->encoding), hfile_bloom_name(settings->bloom),
					 settings->bloom_prefix_length, settings->block_size);
}

static void
read_settings(Document *document, JsonbContainer *object, HFileSettings *settings)
{
	settings->compression =
		document_choice(document, object, "compression", hfile_compression_name);
	settings->compression_level = document_int(document, object, "compression_level");
	settings->zstd_codec = document_choice(document, object, "zstd_codec", hfile_zstd_codec_name);
	settings->encoding =
		document_choice(document, object, "data_block_encoding", hfile_encoding_name);
	settings->bloom = document_choice(document, object, "bloomfilter", hfile_bloom_name);
	settings->bloom_prefix_length = document_int(document, object, "bloom_prefix_length");
	settings->block_size = document_int(document, object, "blocksize");
}

static void
write_file(StringInfo out, const FileSummary *file)
{
	appendStringInfoString(out, "{\"path\": ");
	escape_json(out, file->path);
	appendStringInfoString(out, ", \"family\": ");
	escape_json(out, file->family);
	appendStringInfo(out, ", \"crc32c\": \"%08x\", \"region\": %d, \"closed_by\": \"%s\", ",
					 file->crc32c, file->region, closed_by_name(file->closed_by));
	write_counters(out, file_counters, &file->stats);
	write_row_key(out, "first_key", file->stats.first_row);
	write_row_key(out, "last_key", file->stats.last_row);
	write_settings(out, &file->settings);
	appendStringInfoChar(out, '}');
}

static bool
is_plain_name(const char *name)
{
	return name != NULL && name_is_plain_path(name) && strchr(name, '/') == NULL;
}

static FileSummary *
read_file(Document *document, JsonbContainer *object, bool is_state)
{
	FileSummary *file = palloc0(sizeof(FileSummary));

	CHECK_FOR_INTERRUPTS();
	file->path = document_string(document, object, "path");
	file->family = document_string(document, object, "family");
	if (!is_state && !is_plain_name(file->family))
		document_reject(document, "family");
	if (!is_plain_name(name_within(is_state ? STATE_FOLDER : file->family, file->path)))
		document_reject(document, "path");
	file->crc32c = (uint32) strtoul(document_hex(document, object, "crc32c", 8), NULL, 16);
	file->region = document_int(document, object, "region");
	file->closed_by = document_choice(document, object, "closed_by", closed_by_name);
	read_counters(document, object, file_counters, &file->stats);
	file->stats.first_row = read_row_key(document, object, "first_key");
	file->stats.last_row = read_row_key(document, object, "last_key");
	read_settings(document, object, &file->settings);
	return file;
}

static void
write_run(StringInfo out, const RunInfo *run)
{
	ListCell *cell;

	appendStringInfo(out, ",\n  \"run\": {\"number\": %d, \"full\": %s, ", run->number,
					 run->full ? "true" : "false");
	write_counters(out, run_counters, run);
	appendStringInfoString(out, ", \"families\": [");
	foreach(cell, run->families)
	{
		if (foreach_current_index(cell) > 0)
			appendStringInfoString(out, ", ");
		escape_json(out, lfirst(cell));
	}
	appendStringInfoString(out, "],\n    \"state\": ");
	if (run->state != NULL)
		write_file(out, run->state);
	else
		appendStringInfoString(out, "null");
	appendStringInfoChar(out, '}');
}

static void
read_run(Document *document, RunInfo *run)
{
	JsonbContainer *object = document_object(document, document->root, "run");

	if (document_has(document->root, "predecessor"))
		document_id(document, document->root, "predecessor", run->predecessor);
	run->number = document_int(document, object, "number");
	run->full = document_bool(document, object, "full");
	read_counters(document, object, run_counters, run);
	run->families = document_strings(document, object, "families");
	if (run->rows != 0 || document_has(object, "state"))
		run->state = read_file(document, document_object(document, object, "state"), true);
}

static void
write_options(StringInfo out, Jsonb *options)
{
	const char *text = options != NULL ? JsonbToCString(NULL, &options->root, 0) : "{}";

	appendStringInfo(out, ",\n  \"options\": %s",
					 pg_server_to_any(text, (int) strlen(text), PG_UTF8));
}

void
manifest_write(StringInfo out, const Manifest *manifest)
{
	ListCell *cell;

	appendStringInfo(out, "{\n  \"format_version\": %d,\n  \"id\": \"%s\",\n  \"predecessor\": ",
					 FORMAT_VERSION, manifest->id);
	if (manifest->run.predecessor[0] != '\0')
		escape_json(out, manifest->run.predecessor);
	else
		appendStringInfoString(out, "null");
	appendStringInfoString(out, ",\n  ");
	owner_write(out, &manifest->owner);
	appendStringInfoString(out, ",\n  ");
	write_counters(out, manifest_counters, manifest);
	write_options(out, manifest->options);
	appendStringInfoString(out, ",\n  \"totals\": {");
	write_counters(out, total_counters, &manifest->totals);
	appendStringInfoChar(out, '}');
	if (manifest->run.number > 0)
		write_run(out, &manifest->run);
	appendStringInfoString(out, ",\n  \"files\": [");
	foreach(cell, manifest->files)
	{
		appendStringInfoString(out, foreach_current_index(cell) > 0 ? ",\n    " : "\n    ");
		write_file(out, lfirst(cell));
	}
	appendStringInfoString(out, "\n  ]\n}\n");
}

Manifest *
manifest_parse(Document document, char **problem)
{
	Manifest *manifest = palloc0(sizeof(Manifest));
	List *files;
	ListCell *cell;

	document_id(&document, document.root, "id", manifest->id);
	manifest->owner = owner_read(&document);
	read_counters(&document, document.root, manifest_counters, manifest);
	manifest->options = document_jsonb(document_object(&document, document.root, "options"));
	read_counters(&document, document_object(&document, document.root, "totals"), total_counters,
				  &manifest->totals);
	if (document_has(document.root, "run"))
		read_run(&document, &manifest->run);
	files = document_objects(&document, document.root, "files");
	foreach(cell, files)
		manifest->files = lappend(manifest->files, read_file(&document, lfirst(cell), false));
	*problem = document.problem;
	return document.problem == NULL ? manifest : NULL;
}

Manifest *
manifest_read(int dir, const char *folder, char **problem)
{
	Document document;

	document_read(&document, dir, name_join(folder, MANIFEST_FILE));
	return manifest_parse(document, problem);
}
