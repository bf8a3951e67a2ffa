/*
 * verify_layout.c
 *	  Finds what HBase's loader would skip, or take though it should not.
 *
 * The loader takes FAMILY/FILE.  It passes over much else with a line in its
 * log, and still reports success.
 */
#include "postgres.h"

#include <sys/stat.h>

#include "miscadmin.h"

#include "store/fs.h"
#include "store/verify_internal.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

/* What follows the prefix, or NULL if the text does not start with it. */
static const char *
after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* What follows one or more characters of the set, or NULL. */
static const char *
after_run(const char *text, const char *set)
{
	size_t len = text != NULL ? strspn(text, set) : 0;

	return len > 0 ? text + len : NULL;
}

/* What follows a store file's name, [0-9a-f]+(_SeqId_[0-9]+_|_del)?, or NULL. */
static const char *
after_store_name(const char *text)
{
	const char *rest = after_run(text, HEX_DIGITS);
	const char *number_end;

	if (rest == NULL)
		return NULL;
	number_end = after_run(after(rest, "_SeqId_"), DIGITS);
	if (number_end != NULL && number_end[0] == '_')
		return number_end + 1;
	return after(rest, "_del") != NULL ? after(rest, "_del") : rest;
}

/* What follows a link's name, TABLE=REGION-FILE, or NULL. */
static const char *
after_link_name(const char *name)
{
	const char *sign = strrchr(name, '=');
	const char *rest = sign != NULL && sign > name ? after_run(sign + 1, HEX_DIGITS) : NULL;

	return rest != NULL && rest[0] == '-' ? after_store_name(rest + 1) : NULL;
}

/* A reference, which a region split leaves, is FILE.REGION or LINK.REGION. */
static bool
is_reference_suffix(const char *rest)
{
	return rest != NULL && rest[0] == '.' && rest[1] != '\0';
}

static void
check_file_name(Subject *subject)
{
	const char *name = fs_leaf(subject->item->path);
	const char *after_link = after_link_name(name);

	if (name[0] == '_')
		verify_report(subject, "HBase's loader skips a file whose name starts with \"_\".");
	else if (name[0] == '.')
		verify_report(subject,
					  "The file is hidden, but HBase's loader takes it if it is an HFile.");
	else if (is_reference_suffix(after_store_name(name)) || is_reference_suffix(after_link))
		verify_report(subject, "HBase's loader skips the file, because its name looks like a "
							   "reference to a split region's file.");
	else if (after_link != NULL && after_link[0] == '\0')
		verify_report(subject, "HBase's loader skips the file, because its name looks like a link "
							   "to another table's file.");
}

/* Hadoop's local file system keeps ".NAME.crc" beside each file, and hides it. */
static bool
is_hadoop_checksum(const char *name)
{
	const char *suffix = strrchr(name, '.');

	return name[0] == '.' && strcmp(suffix, ".crc") == 0;
}

static void
check_top_folder(Subject *subject, bool has_contents)
{
	const char *name = subject->item->path;
	const char *problem = hfile_family_problem(hfile_bytes(name, strlen(name)));

	if (problem != NULL && has_contents)
		verify_report(subject,
					  "HBase's loader skips the folder, because no family can have its "
					  "name. %s",
					  problem);
}

/* in_families: the lookup's files lie in subfolders, as the loader wants them. */
static void
check_top_item(Subject *subject, bool in_families)
{
	const char *name = subject->item->path;

	/* The manifest, the ledger and its lock, Hadoop's _SUCCESS and the like. */
	if (name[0] == '.' || (name[0] == '_' && in_families))
		return;
	if (!S_ISREG(subject->item->type))
		verify_report(subject, "This is neither a regular file nor a folder.");
	else if (in_families)
		verify_report(subject, "HBase's loader skips a file that lies outside a family's folder.");
	else if (strcmp(name, "_SUCCESS") != 0)
		check_file_name(subject);
}

/* Something in a family's folder that is none of the lookup's files. */
static void
check_stray(const Lookup *lookup, Subject *subject)
{
	const StoredItem *item = subject->item;

	if (S_ISDIR(item->type))
		verify_report(subject, "HBase's loader skips a folder inside a family's folder.");
	else if (!S_ISREG(item->type))
		verify_report(subject, "This is not a regular file.");
	else if (lookup->manifest != NULL)
		verify_report(subject, "The manifest does not list the file.");
	else
		check_file_name(subject);
}

static int
compare_items(const ListCell *a, const ListCell *b)
{
	return strcmp(((StoredItem *) lfirst(a))->path, ((StoredItem *) lfirst(b))->path);
}

static int
compare_path_with_item(const void *path, const void *cell)
{
	return strcmp(path, ((StoredItem *) lfirst((const ListCell *) cell))->path);
}

static bool
has_path(const List *sorted, const char *path)
{
	return sorted != NIL && bsearch(path, list_head(sorted), list_length(sorted), sizeof(ListCell),
									compare_path_with_item) != NULL;
}

static void
check_others(const Lookup *lookup, const VerifyRequest *request, List *files, List *on_disk)
{
	bool in_families = lookup->manifest != NULL || lookup->problem != NULL ||
					   (files != NIL && ((StoredItem *) linitial(files))->family != NULL);
	List *sorted = list_copy(files);
	ListCell *cell;

	list_sort(sorted, compare_items);
	foreach(cell, on_disk)
	{
		StoredItem *item = lfirst(cell);
		ListCell *next = lnext(on_disk, cell);
		Subject subject = {.request = request, .item = item};

		CHECK_FOR_INTERRUPTS();
		if (has_path(sorted, item->path) || is_hadoop_checksum(fs_leaf(item->path)) ||
			name_within(EDITS_FOLDER, item->path) != NULL)
			continue;
		if (item->family != NULL)
			check_stray(lookup, &subject);
		else if (S_ISDIR(item->type))
			check_top_folder(&subject,
							 next != NULL && ((StoredItem *) lfirst(next))->family != NULL);
		else
			check_top_item(&subject, in_families);
	}
}

List *
verify_layout(const Lookup *lookup, const VerifyRequest *request)
{
	List *on_disk = lookup_list(lookup);
	List *files = lookup->problem != NULL ? lookup_store_files(on_disk) : lookup->files;
	List *subjects = NIL;
	ListCell *cell;

	if (files == NIL && lookup->manifest == NULL && lookup->problem == NULL)
		request->report(request->arg, lookup->shown, NO_OFFSET, "The folder has no file to load.");
	check_others(lookup, request, files, on_disk);
	foreach(cell, files)
	{
		subjects = lappend(subjects, verify_subject(request, lfirst(cell)));
		check_file_name(llast(subjects));
	}
	return subjects;
}
