// Reading the symbols of a relocatable ELF file.
#pragma once

#include <gelf.h>

#include "stg/util/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

typedef struct RpObjectSymbol {
  const char *name;
  GElf_Sym fields;
  size_t section_index; // 0 unless the symbol is defined in a section
  bool is_global;
  bool is_closure; // the static object of an exported function or constant
} RpObjectSymbol;

// `contents` must outlive the result. Any kind of file is accepted.
Elf *rp_open_elf(GBytes *contents);
// Returns an array of RpObjectSymbol, in the order of the symbol table.
GArray *rp_read_object_symbols(Elf *object);
