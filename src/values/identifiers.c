/*
 * identifiers.c
 *	  UUIDs and network addresses.
 */
#include "postgres.h"

#include <sys/socket.h>

#include "utils/inet.h"
#include "utils/uuid.h"
#include "values/digits.h"
#include "values/types.h"

#define INET_TEXT_LEN ((int) sizeof("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255/128"))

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

char *
print_uuid(char *to, Datum value)
{
	const unsigned char *bytes = DatumGetUUIDP(value)->data;

	to = put_4_hex_digits(put_4_hex_digits(to, bytes), bytes + 2);
	for (int i = 4; i <= 10; i += 2)
	{
		*to++ = '-';
		to = put_4_hex_digits(to, bytes + i);
	}
	return put_4_hex_digits(put_4_hex_digits(to, bytes + 12), bytes + 14);
}

/* Unlike the output function, the cast to text always shows the mask. */
void
text_inet(ValueEncoder *encoder, Datum value, StringInfo out)
{
	inet *address = (inet *) varlena_in_memory(value);
	char *to = append_begin(out, INET_TEXT_LEN);

	if (ip_family(address) == PGSQL_AF_INET)
	{
		for (int i = 0; i < 4; i++)
		{
			to = put_unsigned(to, ip_addr(address)[i]);
			*to++ = i < 3 ? '.' : '/';
		}
	}
	else
	{
		if (pg_inet_net_ntop(ip_family(address), ip_addr(address), ip_maxbits(address), to,
							 INET_TEXT_LEN) == NULL)
			elog(ERROR, "could not format inet value: %m");
		to += strlen(to);
		*to++ = '/';
	}
	append_end(out, put_unsigned(to, ip_bits(address)));
}
