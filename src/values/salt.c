/*
 * salt.c
 *	  The prefix that spreads sequential row keys over regions.
 *
 * PostgreSQL's MD5 has OpenSSL look the algorithm up on every call, which costs
 * several times as much as hashing a key.  Here that is done once a session.
 */
#include "postgres.h"

#include <openssl/evp.h>

#include "utils/builtins.h"
#include "values/salt.h"

static const EVP_MD *
find_md5(void)
{
#if OPENSSL_VERSION_NUMBER >= 0x30000000L
	/* A salt protects nothing, so it needs no FIPS-approved provider. */
	return EVP_MD_fetch(NULL, "MD5", "-fips");
#else
	return EVP_md5();
#endif
}

void
salt_write(HFileBytes key, int digits, char *out)
{
	static const EVP_MD *md5 = NULL;
	static EVP_MD_CTX *context = NULL;
	unsigned char digest[SALT_MAX_DIGITS / 2];
	char hex[SALT_MAX_DIGITS];

	if (unlikely(md5 == NULL))
		md5 = find_md5();
	if (unlikely(context == NULL))
		context = EVP_MD_CTX_new();

	if (md5 == NULL || context == NULL || !EVP_DigestInit_ex(context, md5, NULL) ||
		!EVP_DigestUpdate(context, key.data, key.len) || !EVP_DigestFinal_ex(context, digest, NULL))
		ereport(ERROR, (errcode(ERRCODE_SYSTEM_ERROR), errmsg("could not compute MD5 hash"),
						errhint("Check that OpenSSL's default provider is enabled.")));

	hex_encode((const char *) digest, (digits + 1) / 2, hex);
	memcpy(out, hex, digits);
}
