/*
 * name.c
 *	  The names that may appear in the directory.
 */
#include "postgres.h"

#include "common/string.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "format/bytes.h"
#include "store/name.h"

#define DIGITS "0123456789"
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" DIGITS

/* A sentence, or NULL for a good name. */
static const char *
name_problem(const char *name)
{
	const char *part = name;

	if (name[0] == '\0')
		return "The name is empty.";
	if (name[0] == '/')
		return "A name is relative to hfile_export.directory.";
	if (strlen(name) > MAX_NAME_LEN)
		return "A name has at most " CppAsString2(MAX_NAME_LEN) " characters.";
	if (name[strspn(name, ALPHANUMERIC "_.=-/")] != '\0')
		return "A name has only ASCII letters, digits and the characters \"_.=-/\".";
	for (int depth = 0; depth < MAX_NAME_DEPTH; depth++)
	{
		if (strspn(part, ALPHANUMERIC) == 0)
			return "Each part of a name starts with a letter or a digit.";
		part += strcspn(part, "/");
		if (*part++ == '\0')
			return NULL;
	}
	return "A name has at most " CppAsString2(MAX_NAME_DEPTH) " parts.";
}

bool
name_is_valid(const char *name)
{
	return name_problem(name) == NULL;
}

void
name_check(const char *name)
{
	const char *problem = name_problem(name);

	if (problem != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_NAME),
						errmsg("invalid export name \"%.*s\"",
							   pg_mbcliplen(name, (int) strlen(name), MAX_NAME_LEN), name),
						errdetail_internal("%s", problem)));
}

bool
name_is_plain_path(const char *path)
{
	for (;;)
	{
		if (*path == '\0' || *path == '/' || *path == '.')
			return false;
		path += strcspn(path, "/");
		if (*path++ == '\0')
			return true;
	}
}

char *
name_join(const char *folder, const char *leaf)
{
	return psprintf("%s%s%s", folder, folder[0] != '\0' && leaf[0] != '\0' ? "/" : "", leaf);
}

const char *
name_within(const char *folder, const char *path)
{
	size_t len = strlen(folder);

	if (len == 0)
		return path;
	if (strncmp(folder, path, len) != 0)
		return NULL;
	if (path[len] == '\0')
		return path + len;
	return path[len] == '/' ? path + len + 1 : NULL;
}

char *
name_of_run(int number)
{
	return psprintf("%06d", number);
}

int
name_run_number(const char *leaf)
{
	size_t len = strlen(leaf);

	if (len < 6 || len > 9 || strspn(leaf, DIGITS) != len || (len > 6 && leaf[0] == '0'))
		return 0;
	return (int) strtol(leaf, NULL, 10);
}

char *
name_shown(const char *utf8)
{
	size_t len = strlen(utf8);
	char *escaped;

	if (pg_is_ascii(utf8) ||
		(GetDatabaseEncoding() == PG_UTF8 && pg_verifymbstr(utf8, (int) len, true)))
		return pstrdup(utf8);
	escaped = palloc(4 * len + 1);
	hfile_escape(hfile_bytes(utf8, len), escaped);
	return escaped;
}

void
name_random_id(char id[ID_SIZE])
{
	char random[ID_SIZE / 2];

	if (!pg_strong_random(random, sizeof(random)))
		ereport(ERROR, (errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate a random id")));
	id[hex_encode(random, sizeof(random), id)] = '\0';
}
