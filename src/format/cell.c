/*
 * cell.c
 *	  The names of cell kinds, and HBase's rules for family names.
 */
#include "format/cell.h"

const char *
hfile_kind_name(HFileKind kind)
{
	switch (kind)
	{
		case HFILE_PUT:
			return "put";
		case HFILE_DELETE_VERSION:
			return "delete_version";
		case HFILE_DELETE_FAMILY_VERSION:
			return "delete_family_version";
		case HFILE_DELETE_COLUMN:
			return "delete_column";
		case HFILE_DELETE_FAMILY:
			return "delete_family";
	}
	return NULL;
}

const char *
hfile_family_problem(HFileBytes family)
{
	static const char reserved[] = "recovered.edits";

	if (family.len == 0)
		return "A family name cannot be empty.";
	if (family.len > HFILE_MAX_FAMILY_LEN)
		return "A family name cannot be longer than 127 bytes.";
	if (family.data[0] == '.')
		return "A family name cannot start with a period.";
	for (size_t i = 0; i < family.len; i++)
	{
		uint8_t byte = family.data[i];

		if (byte < ' ' || byte == 0x7F)
			return "A family name cannot contain a control character.";
		if (byte == ':' || byte == '/' || byte == '\\')
			return "A family name cannot contain a colon, a slash or a backslash.";
	}
	if (hfile_bytes_equal(family, hfile_bytes(reserved, sizeof(reserved) - 1)))
		return "HBase reserves the name \"recovered.edits\".";
	return NULL;
}
