/*
 * fuzz_seeds.c
 *	  Fills the current folder with a fuzzer's input for each combination of settings.
 */
#include <stdio.h>

#include "fuzz_input.h"
#include "sample.h"
#include "tap.h"

static void
save(const char *name, const HFileBuffer *file)
{
	size_t head = file->len - FUZZ_OMITTED - FUZZ_VERSION_SIZE;
	FILE *out = fopen(name, "wb");

	if (out == NULL || fwrite(file->data, head, 1, out) != 1 ||
		fwrite(file->data + head + FUZZ_OMITTED, FUZZ_VERSION_SIZE, 1, out) != 1 ||
		fclose(out) != 0)
		bail_out("could not write a seed");
}

int
main(void)
{
	Recipe recipe = {.index_block_size = 64, .bloom_chunk_size = 8};

	for (int n = 0; nth_settings(n, &recipe.settings); n++)
	{
		bool deep = n % 7 == 0;
		Sample sample = random_sample(deep ? 40 : 6, recipe.settings.has_tags);
		HFileBuffer file;

		recipe.settings.block_size = deep ? 64 : 256;
		file = write_sample(&sample, &recipe);
		save(settings_name(&recipe.settings), &file);
		hfile_buffer_free(&file);
		sample_free(&sample);
	}
	return 0;
}
