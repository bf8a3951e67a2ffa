/*
 * test_public_files.c
 *	  Files that HBase 2.4 wrote for Apache Hudi's tests read whole.
 *
 * They are in crates/core/tests/data/hfile of github.com/apache/hudi-rs, and are
 * no part of this project.  HFILE_SAMPLES names a folder that has them.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "reading.h"
#include "tap.h"

#define LONG_INFIX_LEN 100

typedef struct PublicFile
{
	const char *name;
	int rows;
	int index_levels;
	bool long_keys;
	const char *key_suffix;
	int repeats; /* further cells in each row */
} PublicFile;

static const PublicFile files[] = {
	{"13_16KB_GZ_20000_fake_first_key", 20000, 1, false, "-abcdefghij", 0},
	{"13_1KB_GZ_10000_large_keys_deep_index", 10000, 3, true, "", 0},
	{"13_1KB_GZ_20000_large_keys", 20000, 2, true, "", 0},
	{"9_16KB_GZ_20000", 20000, 1, false, "", 0},
	{"9_16KB_GZ_200_20_non_unique", 200, 1, false, "", 20},
	{"9_16KB_NONE_5000", 5000, 1, false, "", 0},
	{"9_512KB_GZ_20000", 20000, 1, false, "", 0},
	{"9_64KB_NONE_5000", 5000, 1, false, "", 0},
	{"9_no_entry", 0, 1, false, "", 0},
};

static HFileBuffer
load(const char *folder, const char *name)
{
	char path[4096];
	uint8_t piece[4096];
	HFileBuffer file = {0};
	FILE *in;
	size_t len;

	(void) snprintf(path, sizeof(path), "%s/hudi_1_0_hbase_2_4_%s.hfile", folder, name);
	in = fopen(path, "rb");
	if (in == NULL)
		bail_out(path);
	while ((len = fread(piece, 1, sizeof(piece), in)) > 0)
		hfile_buffer_add(&file, hfile_bytes(piece, len));
	(void) fclose(in);
	return file;
}

static Sample
expected_cells(const PublicFile *file)
{
	char infix[LONG_INFIX_LEN + 2] = "";
	Sample sample = {0};

	if (file->long_keys)
	{
		memset(infix, 'a', LONG_INFIX_LEN);
		infix[LONG_INFIX_LEN] = '-';
	}
	for (int i = 0; i < file->rows; i++)
	{
		for (int repeat = -1; repeat < file->repeats; repeat++)
		{
			char row[200];
			char value[50];

			(void) snprintf(row, sizeof(row), "hudi-key-%s%09d%s", infix, i, file->key_suffix);
			(void) snprintf(value, sizeof(value),
							repeat < 0 ? "hudi-value-%09d" : "hudi-value-%09d_%d", i, repeat);
			sample_add(
				&sample, hfile_text(row),
				(HFileCell){hfile_text(""), hfile_text(value), INT64_MAX, HFILE_NO_TTL, HFILE_PUT});
			sample.entries[sample.count - 1].family = hfile_text("");
		}
	}
	return sample;
}

/* No such file is fit to load, each for two reasons: of its cells, or for having none. */
static void
test_file(const char *folder, const PublicFile *public)
{
	HFileBuffer file = load(folder, public->name);
	Sample sample = expected_cells(public);
	HFileReader *reader = open_file(&file, NULL);
	Findings findings = verify_file(&file, (HFileChecks){0});

	ok(hfile_reader_summary(reader).index_levels == public->index_levels &&
		   reads_back(&file, &sample, NULL),
	   "%s reads whole", public->name);
	ok(findings.complete && findings.rows == public->rows && findings.count == 2 &&
		   strstr(findings.first, public->rows > 0 ? "illegal family" : "comparator") != NULL &&
		   strstr(findings.last, public->rows > 0 ? "9223372036854775807" : "no cells") != NULL,
	   "%s has just the faults that keep it from loading", public->name);
	hfile_reader_free(reader);
	sample_free(&sample);
	hfile_buffer_free(&file);
}

int
main(void)
{
	const char *folder = getenv("HFILE_SAMPLES");

	if (folder == NULL || access(folder, F_OK) != 0)
	{
		printf("1..0 # SKIP HFILE_SAMPLES names no folder\n");
		return 0;
	}
	for (size_t i = 0; i < hfile_lengthof(files); i++)
		test_file(folder, &files[i]);
	return done_testing();
}
