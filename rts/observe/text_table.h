// A set of distinct strings, numbered from 1.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/vector.h"

// A zero-initialised table is empty.
typedef struct RpTextTable {
  RpVector texts; // each is from malloc
  RpAddressMap by_hash;
} RpTextTable;

// Returns the number of `text`, adding a copy if it is new.
RpWord rp_intern_text(RpCap *cap, RpTextTable *table, const char *text);
void rp_free_text_table(RpTextTable *table);

RP_INLINE const char *rp_get_text(const RpTextTable *table, RpWord number) {
  return (const char *)table->texts.items[number - 1];
}
