/*
 * lookup.c
 *	  Finds the files that a user's name stands for, for those who read them.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"

#include "store/fs.h"
#include "store/ledger.h"
#include "store/lookup.h"
#include "store/settings.h"
#include "store/workspace.h"

/* What a lookup's result depends on. */
typedef struct LookupBasis
{
	char *setting; /* hfile_export.directory, as written */
	char *name;
	const Stage *stage; /* from find_stage(); only compared */
	const Owner *owner; /* NULL outside an export */
	char *top;			/* the published export or series, or NULL */
	char id[ID_SIZE];	/* of that */
	char *path;
	struct stat st;
} LookupBasis;

static void
report_missing(const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("export or file \"%s\" does not exist", name_shown(name)),
					errhint("hfile_list() shows your exports.")));
}

static void
check_remains(const Lookup *lookup, const Directory *directory)
{
	const LookupBasis *basis = lookup->basis;

	if (basis->top != NULL && !entry_remains(directory, basis->top, basis->id))
		report_missing(basis->name);
}

static void
set_folder(Lookup *lookup, const char *folder, const char *name, const char *part)
{
	lookup->folder = pstrdup(folder);
	lookup->shown = name_join(lookup->root, name_shown(name));
	lookup->part = pstrdup(part);

	/* If this fails, the lookup is never current. */
	lookup->basis->path = name_join(name_join(lookup->root, folder), part);
	(void) lstat(lookup->basis->path, &lookup->basis->st);
}

StoredItem *
lookup_item(const Lookup *lookup, const char *path)
{
	StoredItem *item = palloc0(sizeof(StoredItem));

	item->path = pstrdup(path);
	item->shown = name_join(lookup->shown, name_shown(path));
	if (strchr(path, '/') != NULL)
		item->family = pnstrdup(path, strcspn(path, "/"));
	return item;
}

/* Adds what a folder holds, or with depth 2 its subfolders too. */
static List *
list_folder(const Lookup *lookup, const Directory *directory, const char *inside, int depth)
{
	char *folder = name_join(lookup->folder, inside);
	DIR *listing = fs_list_open(directory->root, folder);
	List *items = NIL;
	const char *name;

	if (listing == NULL)
		directory_report(directory, ERROR, "open folder", folder);
	while ((name = fs_list_next(listing)) != NULL)
	{
		StoredItem *item = lookup_item(lookup, name_join(inside, name));
		struct stat st;

		if (!fs_stat(dirfd(listing), name, &st))
			continue;
		item->type = st.st_mode & S_IFMT;
		item->size = st.st_size;
		items = lappend(items, item);
		if (depth > 1 && S_ISDIR(st.st_mode) && name[0] != '.' &&
			entry_kind(directory, name_join(folder, name)) == ENTRY_FOLDER)
			items = list_concat(items, list_folder(lookup, directory, item->path, depth - 1));
	}
	if (errno != 0)
		directory_report(directory, ERROR, "read folder", folder);
	fs_list_close(listing);
	return items;
}

/* A folder is followed at once by its files, whatever characters its siblings' names have. */
static int
compare_paths(const ListCell *a, const ListCell *b)
{
	const unsigned char *x = (const unsigned char *) ((StoredItem *) lfirst(a))->path;
	const unsigned char *y = (const unsigned char *) ((StoredItem *) lfirst(b))->path;

	while (*x != '\0' && *x == *y)
	{
		x++;
		y++;
	}
	return (*x == '/' ? 1 : *x * 2) - (*y == '/' ? 1 : *y * 2);
}

List *
lookup_list(const Lookup *lookup)
{
	Directory directory = {lookup->root, fs_open_root(lookup->root), -1, ""};
	char *path = name_join(lookup->folder, lookup->part);
	List *items;
	struct stat st;

	if (directory.root < 0)
		directory_report(&directory, ERROR, "open folder", "");
	if (!fs_stat(directory.root, path, &st))
		items = NIL;
	else if (S_ISDIR(st.st_mode))
		items = list_folder(lookup, &directory, lookup->part, lookup->part[0] == '\0' ? 2 : 1);
	else
	{
		StoredItem *item = lookup_item(lookup, lookup->part);

		item->type = st.st_mode & S_IFMT;
		item->size = st.st_size;
		items = list_make1(item);
	}
	check_remains(lookup, &directory);
	directory_close(&directory);
	list_sort(items, compare_paths);
	return items;
}

List *
lookup_store_files(List *items)
{
	List *in_families = NIL;
	List *loose = NIL;
	ListCell *cell;

	foreach(cell, items)
	{
		StoredItem *item = lfirst(cell);
		const char *leaf = fs_leaf(item->path);

		if (!S_ISREG(item->type) || leaf[0] == '.' || leaf[0] == '_')
			continue;
		if (item->family == NULL)
			loose = lappend(loose, item);
		else if (strcmp(item->family, EDITS_FOLDER) != 0)
			in_families = lappend(in_families, item);
	}
	return in_families != NIL ? in_families : loose;
}

static bool
may_read_foreign(void)
{
	return has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES);
}

static void
resolve_foreign(Lookup *lookup, const Directory *directory, const char *name)
{
	const char *leaf = fs_leaf(name);
	struct stat st;

	if (!fs_stat(directory->root, name, &st))
	{
		if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
			directory_report(directory, ERROR, "stat", name);
		report_missing(name);
	}
	if (!may_read_foreign())
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied to read \"%s\"", name_shown(name)),
						errdetail("Only roles with the privileges of pg_read_server_files may read "
								  "what is not an export.")));
	if (S_ISDIR(st.st_mode))
	{
		set_folder(lookup, name, name, "");
		lookup->files = lookup_store_files(lookup_list(lookup));
	}
	else if (S_ISREG(st.st_mode))
	{
		char *folder = pnstrdup(name, leaf > name ? leaf - name - 1 : 0);

		set_folder(lookup, folder, folder, leaf);
		lookup->files = list_make1(lookup_item(lookup, leaf));
	}
	else
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a regular file or a folder", name_shown(name)),
						errdetail("Links are not followed.")));
}

/* Fills in the files that the lookup's manifest lists. */
static void
list_export(Lookup *lookup, const char *name)
{
	ListCell *cell;

	if (lookup->manifest == NULL)
		return;
	foreach(cell, lookup->manifest->files)
	{
		FileSummary *summary = lfirst(cell);

		if (name_within(lookup->part, summary->path) != NULL)
		{
			StoredItem *item = lookup_item(lookup, summary->path);

			item->summary = summary;
			lookup->files = lappend(lookup->files, item);
		}
	}
	if (lookup->files == NIL && lookup->part[0] != '\0')
		report_missing(name);
}

static void
report_series(const char *series, int newest)
{
	ereport(ERROR,
			(errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is a series", series),
			 errhint("Name one of its runs, such as \"%s/%s\".", series, name_of_run(newest))));
}

/* The stage of this transaction whose name is this one or above it. */
static Stage *
find_stage(const char *root, const char *name)
{
	Workspace *workspace = workspace_find(root);
	char *prefix = pstrdup(name);

	for (;;)
	{
		Stage *stage = workspace_stage_named(workspace, prefix);
		char *slash = strrchr(prefix, '/');

		if (stage != NULL)
			return stage->state == STAGE_READY ? stage : stage->removal;
		if (slash == NULL)
			return NULL;
		*slash = '\0';
	}
}

static void
check_rights(Lookup *lookup, const Entry *entry, const char *name)
{
	Owner *owner = palloc(sizeof(Owner));

	entry_check_rights(entry, name);
	*owner = entry->owner;
	if (owner->name != NULL)
		owner->name = pstrdup(owner->name);
	lookup->basis->owner = owner;
}

/* Returns false if the name is to be found among what is published. */
static bool
resolve_staged(Lookup *lookup, const Directory *directory, const char *name)
{
	Stage *stage = find_stage(directory->path, name);
	char *export;

	lookup->basis->stage = stage;
	if (stage == NULL)
		return false;
	if (stage->step.kind == STEP_REMOVE)
		report_missing(name);
	if (stage->run > 0 && strcmp(name, stage->claim) == 0)
		report_series(name, stage->run);
	export = workspace_export_name(stage);
	if (name_within(export, name) == NULL)
	{
		if (stage->run == 1)
			report_missing(name);
		return false;
	}
	set_folder(lookup, workspace_export_path(stage), export, name_within(export, name));

	/* The role may have changed since it was written. */
	check_rights(lookup, &(Entry){.kind = ENTRY_EXPORT, .owner = stage->owner}, export);
	lookup->manifest = manifest_read(directory->root, lookup->folder, &lookup->problem);
	list_export(lookup, name);
	return true;
}

/* The path of the run that a name inside a series is, or lies in. */
static char *
find_run(const Directory *directory, const char *series, const char *name)
{
	const char *rest = name_within(series, name);
	char *run = name_join(series, pnstrdup(rest, strcspn(rest, "/")));

	if (rest[0] == '\0')
	{
		List *runs = ledger_runs(directory, series);

		report_series(series, runs != NIL ? llast_int(runs) : 1);
	}
	if (name_run_number(fs_leaf(run)) == 0 || !fs_exists(directory->root, run))
		report_missing(name);
	return run;
}

/*
 * An export's owner and files come from one reading of its manifest.  A series'
 * owner owns its runs, as a table's owner does its rows.
 */
static void
resolve_published(Lookup *lookup, const Directory *directory, const char *name, const char *top)
{
	Entry entry;

	/* Before the reading, so that lookup_is_current() sees a change during it. */
	set_folder(lookup, top, top, name_within(top, name));
	entry = entry_read(directory, top);
	check_rights(lookup, &entry, top);
	lookup->basis->top = pstrdup(top);
	strlcpy(lookup->basis->id, entry.id, ID_SIZE);
	if (entry.kind == ENTRY_EXPORT)
		lookup->manifest = manifest_parse(entry.marker, &lookup->problem);
	else if (entry.kind == ENTRY_SERIES)
	{
		char *run = find_run(directory, top, name);

		set_folder(lookup, run, run, name_within(run, name));
		lookup->manifest = manifest_read(directory->root, run, &lookup->problem);
		check_remains(lookup, directory);
	}
	else
		report_missing(name);
	list_export(lookup, name);
}

/* Also takes a path as the writing calls return it, and a folder with its trailing slash. */
static char *
clean_name(const Directory *directory, const char *given)
{
	const char *inside = is_absolute_path(given) ? name_within(directory->path, given) : given;
	char *name = NULL;

	if (inside != NULL && strlen(inside) < MAXPGPATH)
	{
		name = pstrdup(pg_server_to_any(inside, (int) strlen(inside), PG_UTF8));
		if (name[0] != '\0' && fs_leaf(name)[0] == '\0')
			name[strlen(name) - 1] = '\0';
	}
	if (name == NULL || !name_is_plain_path(name))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_NAME),
				 errmsg("invalid name \"%.*s\"",
						pg_mbcliplen(given, (int) strlen(given), MAX_NAME_LEN), given),
				 errdetail("A name lies inside hfile_export.directory, and none of its parts "
						   "is empty or starts with a dot.")));
	return name;
}

Lookup *
lookup_name(const char *given, bool damaged_ok)
{
	Lookup *lookup = palloc0(sizeof(Lookup));
	Directory directory;
	char *name;

	directory_open(&directory, false);
	lookup->root = directory.path;
	name = clean_name(&directory, given);
	lookup->basis = palloc(sizeof(LookupBasis));
	*lookup->basis = (LookupBasis){.setting = pstrdup(store_directory), .name = name};
	if (!resolve_staged(lookup, &directory, name))
	{
		char *export = entry_enclosing(&directory, name);

		if (export != NULL)
			resolve_published(lookup, &directory, name, export);
		else
			resolve_foreign(lookup, &directory, name);
	}
	directory_close(&directory);
	if (lookup->problem != NULL && !damaged_ok)
		ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
						errmsg("the manifest of \"%s\" is damaged", lookup->shown),
						errdetail_internal("%s", lookup->problem),
						errhint("Copy the export again from its source, or repeat it.")));
	return lookup;
}

bool
lookup_is_current(const Lookup *lookup)
{
	const LookupBasis *basis = lookup->basis;
	struct stat st;

	return store_directory != NULL && strcmp(store_directory, basis->setting) == 0 &&
		   (basis->owner != NULL ? owner_permits(basis->owner) : may_read_foreign()) &&
		   find_stage(lookup->root, basis->name) == basis->stage && lstat(basis->path, &st) == 0 &&
		   st.st_ino == basis->st.st_ino && st.st_ctim.tv_sec == basis->st.st_ctim.tv_sec &&
		   st.st_ctim.tv_nsec == basis->st.st_ctim.tv_nsec;
}

bool
lookup_try_open(const Lookup *lookup, const StoredItem *file, HFileSource *source)
{
	return source_open(lookup->root, name_join(lookup->folder, file->path), file->shown, source);
}

HFileSource
lookup_open(const Lookup *lookup, const StoredItem *file)
{
	HFileSource source = {0};

	if (!lookup_try_open(lookup, file, &source))
	{
		int failure = errno;

		if (failure == EINVAL || failure == ELOOP)
			ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
							errmsg("\"%s\" is not a regular file", file->shown)));
		ereport(ERROR,
				(errcode_for_file_access(), errmsg("could not open file \"%s\": %m", file->shown),
				 failure == ENOENT && file->summary != NULL
					 ? errdetail("The export's manifest lists it. A loader may have moved it.")
					 : 0));
	}
	if (file->summary != NULL && source.size != file->summary->stats.bytes)
		ereport(ERROR,
				(errcode(ERRCODE_DATA_CORRUPTED),
				 errmsg("file \"%s\" has %lld bytes, but its manifest gives %lld", file->shown,
						(long long) source.size, (long long) file->summary->stats.bytes),
				 errhint("Copy the export again from its source, or repeat it.")));
	return source;
}
