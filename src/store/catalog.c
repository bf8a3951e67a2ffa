/*
 * catalog.c
 *	  Lists the exports and series that the current user may see.
 *
 * Names are gathered and sorted first.  Manifests can be large, so they are then
 * read one at a time.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "store/catalog.h"
#include "store/fs.h"
#include "store/ledger.h"
#include "store/recovery.h"
#include "store/workspace.h"

/* Something to describe. */
typedef struct Place
{
	const char *name;
	const char *state;
	const char *path;	/* in the directory */
	const char *series; /* for a run, the path of its series */
} Place;

typedef struct Catalog
{
	Directory directory;
	Workspace *workspace; /* this transaction's, or NULL */
	const char *series;	  /* whose runs are wanted, or NULL */
	List *places;
} Catalog;

static void
add_place(Catalog *catalog, Place place)
{
	Place *copy = palloc(sizeof(Place));

	*copy = place;
	catalog->places = lappend(catalog->places, copy);
}

/* Adds an export or a series, unless the runs of a series are wanted. */
static void
add_entry(Catalog *catalog, const char *name, const char *state, const char *path)
{
	List *runs;
	ListCell *cell;

	if (catalog->series == NULL)
	{
		add_place(catalog, (Place){name, state, path, NULL});
		return;
	}
	if (strcmp(name, catalog->series) != 0 || entry_kind(&catalog->directory, path) != ENTRY_SERIES)
		return;
	runs = ledger_runs(&catalog->directory, path);
	foreach(cell, runs)
	{
		char *run = name_of_run(lfirst_int(cell));

		add_place(catalog, (Place){name_join(name, run), state, name_join(path, run), path});
	}
}

static void
add_published(Catalog *catalog, const char *name)
{
	const Stage *stage = workspace_stage_named(catalog->workspace, name);
	bool displaced = stage != NULL && (stage->removal != NULL || stage->step.displaced[0] != '\0');

	add_entry(catalog, name, displaced ? "removing" : "published", name);
}

static void
find_published(Catalog *catalog, const char *folder)
{
	DIR *listing = fs_list_open(catalog->directory.root, folder);
	const char *leaf;

	/* The directory may hold other people's folders, and ours may just have been removed. */
	if (listing == NULL && (errno == EACCES || errno == ENOENT))
		return;
	if (listing == NULL)
		directory_report(&catalog->directory, ERROR, "open folder", folder);
	while ((leaf = fs_list_next(listing)) != NULL)
	{
		char *name = name_join(folder, leaf);
		EntryKind kind = name_is_valid(name) ? entry_kind(&catalog->directory, name) : ENTRY_NONE;

		if (kind == ENTRY_FOLDER)
			find_published(catalog, name);
		else if (kind == ENTRY_EXPORT || kind == ENTRY_SERIES)
			add_published(catalog, name);
	}
	if (errno != 0)
		directory_report(&catalog->directory, ERROR, "read folder", folder);
	fs_list_close(listing);
}

/* Adds what a step has yet to publish or to remove. */
static void
add_step(Catalog *catalog, const char *workspace, const Step *step, const char *state)
{
	char *path = step->kind == STEP_PUBLISH ? name_join(workspace, step->folder) : step->name;
	char *series = entry_enclosing(&catalog->directory, step->name);

	if (series == NULL || strcmp(series, step->name) == 0)
		add_entry(catalog, step->name, state, path);
	else if (catalog->series == NULL || strcmp(series, catalog->series) == 0)
		add_place(catalog, (Place){step->name, state, path, series});
}

static void
find_staged(Catalog *catalog)
{
	dlist_iter iter;

	dlist_foreach(iter, &catalog->workspace->stages)
	{
		Stage *stage = dlist_container(Stage, node, iter.cur);

		if (stage->state == STAGE_READY && stage->step.kind == STEP_PUBLISH)
			add_step(catalog, catalog->workspace->path, &stage->step, "staged");
	}
}

static int
compare_places(const ListCell *a, const ListCell *b)
{
	const Place *x = lfirst(a);
	const Place *y = lfirst(b);
	int order = strcmp(x->name, y->name);

	return order != 0 ? order : strcmp(x->state, y->state);
}

static bool
is_loaded(const Directory *directory, const char *folder, const Manifest *manifest)
{
	char *problem;
	List *tables = ledger_read(directory, folder, &problem);
	ListCell *cell;

	foreach(cell, tables)
	{
		const LoadedTable *table = lfirst(cell);

		if (strcmp(table->id, manifest->id) != 0 &&
			(manifest->run.number == 0 || table->run <= manifest->run.number))
			return false;
	}
	return tables != NIL;
}

/* Returns false if it is another role's, or no longer there. */
static bool
describe(const Directory *directory, const Place *place, CatalogItem *item)
{
	const char *owned = place->series != NULL ? place->series : place->path;
	const char *export = place->path;
	Entry entry = entry_read(directory, owned);
	char *problem = entry.marker.problem;

	if ((entry.kind != ENTRY_EXPORT && entry.kind != ENTRY_SERIES) || !owner_permits(&entry.owner))
		return false;
	*item = (CatalogItem){.name = place->name, .state = place->state};
	item->kind = place->series != NULL ? "run" : entry_noun(entry.kind);
	item->path = name_join(directory->path, place->path);
	item->owner = OidIsValid(entry.owner.oid) ? owner_name(&entry.owner) : NULL;
	if (entry.kind == ENTRY_SERIES && place->series == NULL)
	{
		List *runs = ledger_runs(directory, owned);

		export = name_join(owned, name_of_run(runs != NIL ? llast_int(runs) : 1));
	}
	if (entry.kind == ENTRY_EXPORT)
		item->manifest = manifest_parse(entry.marker, &problem);
	else if (problem == NULL)
		item->manifest = manifest_read(directory->root, export, &problem);
	item->problem = problem;
	if (item->manifest != NULL)
		item->loaded = is_loaded(directory, owned, item->manifest);
	else if (strcmp(item->state, "published") == 0)
		item->state = "damaged";
	return fs_exists(directory->root, place->path) &&
		   (entry.kind == ENTRY_EXPORT || entry_remains(directory, owned, entry.id));
}

static void
find_places(Catalog *catalog)
{
	List *unsettled = recovery_run(&catalog->directory);
	ListCell *cell;

	if (catalog->series != NULL)
		add_published(catalog, catalog->series);
	else
		find_published(catalog, "");
	if (catalog->workspace != NULL)
		find_staged(catalog);
	foreach(cell, unsettled)
	{
		const Unsettled *item = lfirst(cell);

		add_step(catalog, item->workspace, item->step, item->in_doubt ? "in_doubt" : "blocked");
	}
	list_sort(catalog->places, compare_places);
}

void
catalog_visit(const char *series, CatalogVisitor visitor, void *arg)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hfile catalog", ALLOCSET_DEFAULT_SIZES);
	Catalog catalog = {.series = series};
	MemoryContext caller;
	ListCell *cell;

	if (series != NULL)
		name_check(series);
	directory_open(&catalog.directory, true);
	catalog.workspace = workspace_find(catalog.directory.path);
	find_places(&catalog);
	caller = MemoryContextSwitchTo(scratch);
	foreach(cell, catalog.places)
	{
		CatalogItem item;

		CHECK_FOR_INTERRUPTS();
		if (describe(&catalog.directory, lfirst(cell), &item))
			visitor(&item, arg);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	directory_close(&catalog.directory);
}
