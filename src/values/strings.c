/*
 * strings.c
 *	  Strings of characters or bytes.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "values/types.h"

typedef struct Utf8Encoder
{
	ValueEncoder base;
	ValueEncoder *characters;
} Utf8Encoder;

static pg_noinline void
append_toasted(StringInfo out, Datum value)
{
	struct varlena *copy = PG_DETOAST_DATUM_PACKED(value);

	append_bytes(out, VARDATA_ANY(copy), (int) VARSIZE_ANY_EXHDR(copy));
	pfree(copy);
}

void
text_varlena(ValueEncoder *encoder, Datum value, StringInfo out)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(value);

	if (unlikely(varlena_is_toasted(stored)))
		append_toasted(out, value);
	else
		append_bytes(out, VARDATA_ANY(stored), (int) VARSIZE_ANY_EXHDR(stored));
}

Datum
read_bytea(HFileBytes bytes)
{
	return PointerGetDatum(cstring_to_text_with_len((const char *) bytes.data, (int) bytes.len));
}

/* The cast to text drops the padding. */
void
text_bpchar(ValueEncoder *encoder, Datum value, StringInfo out)
{
	struct varlena *stored = varlena_in_memory(value);
	const char *data = VARDATA_ANY(stored);
	int len = (int) VARSIZE_ANY_EXHDR(stored);

	while (len > 0 && data[len - 1] == ' ')
		len--;
	append_bytes(out, data, len);
}

void
text_cstring(ValueEncoder *encoder, Datum value, StringInfo out)
{
	const char *string = DatumGetCString(value);

	append_bytes(out, string, (int) strlen(string));
}

static bool
is_ascii(const char *data, int len)
{
	char bits = 0;

	for (int i = 0; i < len; i++)
		bits = (char) (bits | data[i]);
	return !IS_HIGHBIT_SET(bits);
}

static void
append_as_utf8(ValueEncoder *encoder, Datum value, StringInfo out)
{
	int start = out->len;
	char *characters;
	char *converted;

	value_append(((Utf8Encoder *) encoder)->characters, value, out);
	characters = out->data + start;

	/* Every server encoding extends ASCII, and a conversion starts with a catalog search. */
	if (is_ascii(characters, out->len - start))
		return;

	converted = pg_server_to_any(characters, out->len - start, PG_UTF8);
	if (converted != characters)
	{
		out->len = start;
		appendStringInfoString(out, converted);
		pfree(converted);
	}
}

ValueEncoder *
utf8_encoder_create(ValueEncoder *characters)
{
	Utf8Encoder *encoder;

	if (GetDatabaseEncoding() == PG_UTF8)
		return characters;

	encoder = palloc(sizeof(Utf8Encoder));
	*encoder = (Utf8Encoder){{.append = append_as_utf8}, characters};
	return &encoder->base;
}
