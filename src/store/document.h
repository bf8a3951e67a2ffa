/*
 * document.h
 *	  Reads the store's JSON files, trusting nothing in them.
 *
 * A damaged file must not stop a listing, so nothing here raises an error for
 * one.  The first fault is kept in the document, and a getter that meets one
 * returns an empty value.  Strings stay in UTF-8.
 */
#ifndef STORE_DOCUMENT_H
#define STORE_DOCUMENT_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "store/name.h"

#define FORMAT_VERSION 1

/* Well inside what jsonb can hold. */
#define MAX_DOCUMENT_SIZE ((size_t) 128 * 1024 * 1024)

typedef struct Document
{
	JsonbContainer *root; /* NULL if the file could not be parsed */
	char *problem;		  /* a sentence, or NULL */
} Document;

extern void document_read(Document *document, int dir, const char *path);

/* Records that a key has a value that makes no sense. */
extern void document_reject(Document *document, const char *key);

/* Whether the key is there and not null. */
extern bool document_has(JsonbContainer *object, const char *key);

extern bool document_bool(Document *document, JsonbContainer *object, const char *key);
extern int64 document_int64(Document *document, JsonbContainer *object, const char *key);
extern int document_int(Document *document, JsonbContainer *object, const char *key);
extern char *document_string(Document *document, JsonbContainer *object, const char *key);
extern JsonbContainer *document_object(Document *document, JsonbContainer *object, const char *key);

/* A string of lower-case hex digits: exactly so many, or with -1 any even number. */
extern char *document_hex(Document *document, JsonbContainer *object, const char *key, int digits);
extern void document_id(Document *document, JsonbContainer *object, const char *key,
						char id[ID_SIZE]);

/* The choice that has this string for its name. */
extern int document_choice(Document *document, JsonbContainer *object, const char *key,
						   const char *(*name_of)(int choice));

/* An array of objects, as JsonbContainers, or one of strings. */
extern List *document_objects(Document *document, JsonbContainer *object, const char *key);
extern List *document_strings(Document *document, JsonbContainer *object, const char *key);

/* An object as a value in the database's encoding; NULL if that cannot hold it. */
extern Jsonb *document_jsonb(JsonbContainer *object);

#endif /* STORE_DOCUMENT_H */
