/*
 * strings.c
 *	  Strings of characters or bytes, and uuid.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/uuid.h"
#include "values/types.h"

#define UUID_TEXT_LEN 36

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

static const char hex_pairs[] = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
								"202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f"
								"404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f"
								"606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f"
								"808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f"
								"a0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebf"
								"c0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedf"
								"e0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";

static inline char *
put_4_hex_digits(char *to, const unsigned char *bytes)
{
	memcpy(to, &hex_pairs[2 * (size_t) bytes[0]], 2);
	memcpy(to + 2, &hex_pairs[2 * (size_t) bytes[1]], 2);
	return to + 4;
}

void
text_uuid(ValueEncoder *encoder, Datum value, StringInfo out)
{
	const unsigned char *bytes = DatumGetUUIDP(value)->data;
	char *to = append_begin(out, UUID_TEXT_LEN);

	to = put_4_hex_digits(put_4_hex_digits(to, bytes), bytes + 2);
	for (int i = 4; i <= 10; i += 2)
	{
		*to++ = '-';
		to = put_4_hex_digits(to, bytes + i);
	}
	append_end(out, put_4_hex_digits(put_4_hex_digits(to, bytes + 12), bytes + 14));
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
	*encoder = (Utf8Encoder){{append_as_utf8}, characters};
	return &encoder->base;
}
