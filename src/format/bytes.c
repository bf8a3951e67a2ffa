/*
 * bytes.c
 *	  The printed form of byte strings.
 */
#include "format/bytes.h"

size_t
hfile_escape(HFileBytes bytes, char *out)
{
	static const char digits[] = "0123456789ABCDEF";
	char *next = out;

	for (size_t i = 0; i < bytes.len; i++)
	{
		uint8_t byte = bytes.data[i];

		if (byte >= ' ' && byte <= '~' && byte != '\\')
			*next++ = (char) byte;
		else
		{
			*next++ = '\\';
			*next++ = 'x';
			*next++ = digits[byte >> 4];
			*next++ = digits[byte & 0x0F];
		}
	}
	*next = '\0';
	return (size_t) (next - out);
}

HFileShown
hfile_show(HFileBytes bytes)
{
	HFileShown shown;
	bool cut = bytes.len > HFILE_SHOWN_BYTES;
	size_t len = hfile_escape(cut ? hfile_bytes(bytes.data, HFILE_SHOWN_BYTES) : bytes, shown.text);

	if (cut)
		memcpy(shown.text + len, "...", sizeof("..."));
	return shown;
}
