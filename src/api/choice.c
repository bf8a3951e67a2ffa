/*
 * choice.c
 *	  Words from a fixed list, and what to say about others.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "utils/formatting.h"
#include "utils/varlena.h"

#include "api/choice.h"

int
choice_find(ChoiceNames names, const char *word, size_t len)
{
	const char *name;

	for (int i = 0; (name = names(i)) != NULL; i++)
	{
		if (strlen(name) == len && pg_strncasecmp(name, word, len) == 0)
			return i;
	}
	return -1;
}

int
errhint_nearest(ChoiceNames names, const char *word)
{
	int len = pg_mbcliplen(word, (int) strlen(word), NAMEDATALEN);
	const char *lower = asc_tolower(word, len);
	const char *nearest = names(0);
	double least = 1;
	const char *name;

	for (int i = 0; (name = names(i)) != NULL; i++)
	{
		int name_len = (int) strlen(name);

		/* The share of both words that they do not have in common. */
		double distance = (double) varstr_levenshtein(lower, len, name, name_len, 1, 1, 2, true) /
						  (len + name_len);

		if (distance < least)
		{
			least = distance;
			nearest = name;
		}
	}
	return errhint("Perhaps you meant \"%s\".", nearest);
}

int
errdetail_choices(ChoiceNames names)
{
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; names(i) != NULL; i++)
		appendStringInfo(&list, "%s\"%s\"", i > 0 ? ", " : "", names(i));
	return errdetail("The choices are %s.", list.data);
}
