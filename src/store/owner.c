/*
 * owner.c
 *	  The role that an export or a series belongs to.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/json.h"

#include "store/owner.h"

static char *
to_utf8(const char *name)
{
	return pg_server_to_any(name, (int) strlen(name), PG_UTF8);
}

Owner
owner_current(void)
{
	return (Owner){GetSystemIdentifier(), GetUserId(),
				   to_utf8(GetUserNameFromId(GetUserId(), false))};
}

/*
 * The name of the role here that is the owner, or NULL.  An OID alone could be
 * a stranger's in another cluster.  The system id outlasts a rename, and the
 * name outlasts pg_upgrade.
 */
static char *
find_role(const Owner *owner)
{
	char *name = GetUserNameFromId(owner->oid, true);

	if (name != NULL &&
		(owner->system_id == GetSystemIdentifier() || strcmp(to_utf8(name), owner->name) == 0))
		return name;
	return NULL;
}

bool
owner_permits(const Owner *owner)
{
	return superuser() || (find_role(owner) != NULL && has_privs_of_role(GetUserId(), owner->oid));
}

char *
owner_name(const Owner *owner)
{
	char *name = find_role(owner);

	return name != NULL ? name : name_shown(owner->name);
}

void
owner_write(StringInfo out, const Owner *owner)
{
	appendStringInfo(out,
					 "\"owner\": {\"system_id\": \"" UINT64_FORMAT "\", \"oid\": %u, \"name\": ",
					 owner->system_id, owner->oid);
	escape_json(out, owner->name);
	appendStringInfoChar(out, '}');
}

Owner
owner_read(Document *document)
{
	JsonbContainer *object = document_object(document, document->root, "owner");
	int64 oid = document_int64(document, object, "oid");
	Owner owner;

	owner.system_id = strtou64(document_string(document, object, "system_id"), NULL, 10);
	owner.oid = oid > 0 && oid <= PG_UINT32_MAX ? (Oid) oid : InvalidOid;
	owner.name = document_string(document, object, "name");
	return owner;
}
