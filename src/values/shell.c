/*
 * shell.c
 *	  Reads keys in the HBase shell's notation: one, or a listing of split keys.
 *
 * The shell prints a table's split keys twice, under a count of its regions:
 *
 *		hbase:001:0> get_splits 't'
 *		Total number of splits = 3
 *		g
 *		\x80
 *		Took 0.0120 seconds
 *		=> ["g", "\\x80"]
 *
 * People paste any part of that, and a splits file is the plain lines alone.
 * Ruby's echo is exact, so it is preferred.  On a plain line nothing tells a
 * key's own blanks, quotes or commas from those that a person added.
 */
#include "postgres.h"

#include "compat.h"
#include "format/cell.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "values/shell.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define HEADING "Total number of splits = "
#define BLANKS " \t"

typedef struct Key
{
	const char *printed;
	int line;
	bytea *bytes;
} Key;

typedef struct Listing
{
	const char *next; /* the text not yet read */
	int line;		  /* the number of the line that next is in */

	int heading_line; /* 0 if there is none */
	long regions;	  /* as the heading counts them */
	bool complete;	  /* has the shell gone on to other things? */
	int stray_line;	  /* the first plain line after that, or 0 */
	bool has_echo;
	List *plain; /* of Key */
	List *echo;	 /* of Key */
} Listing;

static int
hex_digit(uint8 digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	digit = pg_ascii_tolower(digit);
	return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

bytea *
shell_unescape(HFileBytes printed)
{
	bytea *result = palloc(VARHDRSZ + printed.len);
	char *to = VARDATA(result);

	for (size_t i = 0; i < printed.len; i++)
	{
		const uint8 *at = printed.data + i;

		if (*at != '\\')
		{
			*to++ = (char) *at;
			continue;
		}
		if (printed.len - i < 4 || pg_ascii_tolower(at[1]) != 'x' || hex_digit(at[2]) < 0 ||
			hex_digit(at[3]) < 0)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_ESCAPE_SEQUENCE),
					 errmsg("invalid escape at byte %zu of a key", i + 1),
					 errdetail("An escape is one backslash, \"x\" and two hexadecimal digits."),
					 errhint("Write a backslash itself as \\x5C.")));
		*to++ = (char) (hex_digit(at[2]) * 16 + hex_digit(at[3]));
		i += 3;
	}
	SET_VARSIZE(result, to - (char *) result);
	return result;
}

static void
refuse(int line, const char *detail, const char *hint)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("cannot read the split keys at line %d", line),
					errdetail_internal("%s", detail), errhint("%s", hint)));
}

static bool
starts_with(const char *string, const char *prefix)
{
	return strncmp(string, prefix, strlen(prefix)) == 0;
}

static const char *
skip_blanks(const char *string)
{
	return string + strspn(string, BLANKS);
}

static HFileBytes
trimmed(const char *string)
{
	const char *start = skip_blanks(string);
	size_t len = strlen(start);

	while (len > 0 && strchr(BLANKS, start[len - 1]) != NULL)
		len--;
	return hfile_bytes(start, len);
}

/* In the pattern, "#" stands for a run of digits. */
static bool
starts_like(const char *string, const char *pattern)
{
	for (; *pattern != '\0'; pattern++)
	{
		size_t len = *pattern == '#' ? strspn(string, "0123456789") : *string == *pattern;

		if (len == 0)
			return false;
		string += len;
	}
	return true;
}

/* Is this a prompt, the command or its timing, in any version of the shell? */
static bool
is_shell_talk(const char *line)
{
	static const char *const patterns[] = {
		"hbase>",		 "hbase:#:#>",		 "hbase(main):#:#>", "get_splits '",
		"get_splits \"", "Took #.# seconds", "Took #,# seconds", "# row(s) in ",
	};

	for (size_t i = 0; i < lengthof(patterns); i++)
	{
		if (starts_like(line, patterns[i]))
			return true;
	}
	return false;
}

static Key *
key_create(const char *printed, int line)
{
	Key *key = palloc(sizeof(Key));

	*key = (Key){.printed = printed, .line = line};
	return key;
}

/* Steps over LF, CRLF or CR, if one is next. */
static bool
skip_line_end(Listing *listing)
{
	if (*listing->next != '\r' && *listing->next != '\n')
		return false;
	listing->next += starts_with(listing->next, "\r\n") ? 2 : 1;
	listing->line++;
	return true;
}

/* Steps over white space, and then over the given character if it is next. */
static bool
accept_token(Listing *listing, char token)
{
	do
		listing->next = skip_blanks(listing->next);
	while (skip_line_end(listing));

	if (*listing->next != token)
		return false;
	listing->next++;
	return true;
}

static void
refuse_echo(const Listing *listing)
{
	refuse(listing->line, "The list after \"=>\" is cut short, or is not as the shell prints it.",
		   "Copy the list whole, or leave it out and give one key a line.");
}

/* Ruby puts a backslash before a backslash, a quote and some hash signs. */
static Key *
read_ruby_string(Listing *listing)
{
	StringInfoData printed;
	Key *key;

	if (!accept_token(listing, '"'))
		refuse_echo(listing);

	initStringInfo(&printed);
	for (; *listing->next != '"'; listing->next++)
	{
		if (strchr("\r\n", *listing->next) != NULL) /* or the end of the text */
			refuse_echo(listing);
		if (*listing->next == '\\' && listing->next[1] != '\0' &&
			strchr("\\\"#", listing->next[1]) != NULL)
			listing->next++;
		appendStringInfoChar(&printed, *listing->next);
	}
	listing->next++;

	key = key_create(pstrdup(printed.data), listing->line);
	pfree(printed.data);
	return key;
}

static void
refuse_second_table(const Listing *listing)
{
	refuse(listing->line, "A second listing starts here.",
		   "Give the output of one get_splits command.");
}

/* Newer shells break a long list into lines, the first of them right after the arrow. */
static bool
try_read_echo(Listing *listing)
{
	Listing ahead = *listing;

	ahead.next = skip_blanks(ahead.next);
	if (!starts_with(ahead.next, "=>"))
		return false;
	ahead.next += 2;
	if (!accept_token(&ahead, '['))
		return false;
	if (listing->has_echo)
		refuse_second_table(listing);

	*listing = ahead;
	listing->has_echo = true;
	if (accept_token(listing, ']'))
		return true;
	do
	{
		CHECK_FOR_INTERRUPTS();
		listing->echo = lappend(listing->echo, read_ruby_string(listing));
	} while (accept_token(listing, ','));
	if (!accept_token(listing, ']'))
		refuse_echo(listing);
	return true;
}

/* What came before the heading was the shell's banner and earlier commands. */
static void
take_heading(Listing *listing, const char *count)
{
	if (listing->heading_line != 0)
		refuse_second_table(listing);
	*listing = (Listing){.next = listing->next,
						 .line = listing->line,
						 .heading_line = listing->line,
						 .regions = strtol(count, NULL, 10)};
}

static void
read_line(Listing *listing)
{
	size_t len = strcspn(listing->next, "\r\n");
	const char *line = pnstrdup(listing->next, len);
	const char *content = skip_blanks(line);

	listing->next += len;
	if (starts_like(content, HEADING "#"))
		take_heading(listing, content + strlen(HEADING));
	else if (is_shell_talk(content))
		listing->complete = true;
	else if (*content != '\0' && !listing->complete)
		listing->plain = lappend(listing->plain, key_create(line, listing->line));
	else if (*content != '\0' && listing->stray_line == 0)
		listing->stray_line = listing->line;
	skip_line_end(listing);
}

static void
check_echo_agrees(const Listing *listing)
{
	for (int i = 0; i < list_length(listing->plain); i++)
	{
		const Key *key = list_nth(listing->plain, i);

		if (i >= list_length(listing->echo) ||
			!hfile_bytes_equal(trimmed(key->printed),
							   trimmed(((Key *) list_nth(listing->echo, i))->printed)))
			refuse(key->line, "The line differs from the list after \"=>\".",
				   "Give either the list or the lines above it.");
	}
}

static void
name_line(void *line)
{
	errcontext("line %d of the split keys", *(int *) line);
}

static void
unescape_key(Key *key)
{
	ErrorContextCallback context = {error_context_stack, name_line, &key->line};
	size_t len = 0;

	for (; key->printed[len] != '\0'; len++)
	{
		uint8 byte = key->printed[len];

		/* From a splits file, HBase keeps the low byte of each character, not its UTF-8. */
		if (byte < ' ' || byte > '~')
			refuse(key->line, "The key has a tab or another character that is not printable ASCII.",
				   "Give one key a line, and write such bytes as \\xHH, as get_splits does.");
	}

	error_context_stack = &context;
	key->bytes = shell_unescape(hfile_bytes(key->printed, len));
	error_context_stack = context.previous;

	if (len == 0)
		refuse(key->line, "The key is empty.", "Leave out the start of the first region.");
	if (VARSIZE(key->bytes) - VARHDRSZ > HFILE_MAX_ROW_LEN)
		refuse(key->line, psprintf("The key is longer than %d bytes.", HFILE_MAX_ROW_LEN),
			   "Give one key a line.");
}

static int
compare_keys(const ListCell *a, const ListCell *b)
{
	const bytea *left = ((const Key *) lfirst(a))->bytes;
	const bytea *right = ((const Key *) lfirst(b))->bytes;

	return hfile_bytes_compare(hfile_bytes(VARDATA(left), VARSIZE(left) - VARHDRSZ),
							   hfile_bytes(VARDATA(right), VARSIZE(right) - VARHDRSZ));
}

/*
 * Evenly split binary keys do start with a space, but then they are in order,
 * and others follow that do not.
 */
static void
check_blanks(const List *keys)
{
	const Key *indented = NULL;
	bool ascending = true;

	for (int i = 0; i < list_length(keys); i++)
	{
		const Key *key = list_nth(keys, i);

		if (key->printed[strlen(key->printed) - 1] == ' ')
			refuse(key->line, "The line ends in a space, which may or may not be part of the key.",
				   "Remove the space, or write it as \\x20.");
		if (key->printed[0] == ' ' && indented == NULL)
			indented = key;
		if (i > 0 && compare_keys(list_nth_cell(keys, i - 1), list_nth_cell(keys, i)) > 0)
			ascending = false;
	}
	if (indented != NULL && (!ascending || ((const Key *) llast(keys))->printed[0] == ' '))
		refuse(indented->line,
			   "The line starts with a space, which may or may not be part of the key.",
			   "Remove the space, or write it as \\x20.");
}

/* Only the first key is looked at: a list in another syntax shows itself there. */
static void
check_punctuation(const List *keys)
{
	const Key *first = linitial(keys);
	const char *start = first->printed + (first->printed[0] == '[');
	const char *last = first->printed + strlen(first->printed) - 1;

	if ((*start == '"' || *start == '\'') && strchr(start + 1, *start) != NULL)
		refuse(first->line, "The line has quotes, which may or may not be part of the key.",
			   "Give one key a line with no quotes, and write a quote in a key as \\x22 or \\x27.");
	if (strpbrk(list_length(keys) == 1 ? first->printed : last, ",;") != NULL)
		refuse(first->line,
			   "The line has a comma or semicolon, which may or may not separate keys.",
			   "Give one key a line, and write those characters in a key as \\x2C and \\x3B.");
}

/* As HBase does when it creates a table: any order will do, but no repeats. */
static List *
sorted_bytes(List *keys)
{
	List *result = NIL;

	list_sort(keys, compare_keys);
	for (int i = 0; i < list_length(keys); i++)
	{
		const Key *key = list_nth(keys, i);

		if (i > 0 && compare_keys(list_nth_cell(keys, i - 1), list_nth_cell(keys, i)) == 0)
		{
			int other = ((const Key *) list_nth(keys, i - 1))->line;

			refuse(Max(key->line, other),
				   psprintf("The key is also on line %d.", Min(key->line, other)),
				   "Give each key once.");
		}
		result = lappend(result, key->bytes);
	}
	return result;
}

List *
shell_read_splits(HFileBytes text)
{
	Listing listing = {.next = pnstrdup((const char *) text.data, text.len), .line = 1};
	List *keys;

	if (starts_with(listing.next, BYTE_ORDER_MARK))
		listing.next += strlen(BYTE_ORDER_MARK);
	while (*listing.next != '\0')
	{
		CHECK_FOR_INTERRUPTS();
		if (try_read_echo(&listing))
			listing.complete = true;
		else
			read_line(&listing);
	}

	/* With a heading, the count shows that nothing after the keys is one of them. */
	if (listing.heading_line == 0 && listing.stray_line != 0)
		refuse(listing.stray_line, "The line follows output of the shell, but no count of splits.",
			   "Copy the whole output of a get_splits that succeeded, or only its keys.");

	keys = listing.has_echo ? listing.echo : listing.plain;
	if (listing.heading_line != 0 && listing.regions != list_length(keys) + 1L)
		refuse(listing.heading_line,
			   psprintf("The heading counts %ld regions, but the keys after it make %d.",
						listing.regions, list_length(keys) + 1),
			   "Copy the whole output of get_splits, with no line wrapped.");

	for (int i = 0; i < list_length(keys); i++)
		unescape_key(list_nth(keys, i));

	if (listing.has_echo)
		check_echo_agrees(&listing);
	else if (keys != NIL)
	{
		check_blanks(keys);
		if (listing.heading_line == 0)
			check_punctuation(keys);
	}
	return sorted_bytes(keys);
}
