/*
 * key.c
 *	  Compares keys and shortens them for the index.
 */
#include "format/key.h"

int
hfile_key_compare(const HFileKey *a, const HFileKey *b)
{
	int order = hfile_bytes_compare(a->row, b->row);

	if (order == 0)
		order = hfile_bytes_compare(a->family, b->family);
	if (order == 0)
		order = hfile_bytes_compare(a->qualifier, b->qualifier);
	return order != 0 ? order : hfile_version_order(a->timestamp, a->type, b->timestamp, b->type);
}

bool
hfile_key_store(HFileBuffer *buffer, const HFileKey *key)
{
	buffer->len = 0;
	if (!hfile_buffer_reserve(buffer, hfile_key_len(key)))
		return false;
	hfile_put_key(buffer->data, key);
	buffer->len = hfile_key_len(key);
	return true;
}

/* Both keys have one family, so the row or else the qualifier is what shortens. */
bool
hfile_key_store_between(HFileBuffer *buffer, const HFileKey *left, const HFileKey *right)
{
	bool same_row = hfile_bytes_equal(left->row, right->row);
	HFileBytes low = same_row ? left->qualifier : left->row;
	HFileBytes high = same_row ? right->qualifier : right->row;
	size_t common = hfile_common_prefix(low, high);
	HFileBytes field = hfile_bytes(high.data, common + 1);
	HFileKey key = same_row ? hfile_first_key(right->row, right->family, field)
							: hfile_first_key(field, hfile_text(""), hfile_text(""));
	size_t last_byte;

	if (common == high.len)
		return hfile_key_store(buffer, right);
	if (!hfile_key_store(buffer, &key))
		return false;
	last_byte = same_row ? buffer->len - HFILE_KEY_TAIL_SIZE - 1 : HFILE_ROW_LEN_SIZE + common;
	buffer->data[last_byte] = common < low.len ? (uint8_t) (low.data[common] + 1) : 0;
	return true;
}
