/*
 * owner.h
 *	  The role that an export or a series belongs to.
 */
#ifndef STORE_OWNER_H
#define STORE_OWNER_H

#include "lib/stringinfo.h"

#include "store/document.h"

typedef struct Owner
{
	uint64 system_id;
	Oid oid;	/* InvalidOid if unknown */
	char *name; /* in UTF-8 */
} Owner;

extern Owner owner_current(void);

/* Whether the current user has the owner's privileges.  A superuser always has. */
extern bool owner_permits(const Owner *owner);

/* The role's name today or, if it is gone, the one recorded. */
extern char *owner_name(const Owner *owner);

/* The "owner" key of a JSON file. */
extern void owner_write(StringInfo out, const Owner *owner);
extern Owner owner_read(Document *document);

#endif /* STORE_OWNER_H */
