#include "stg/driver/object_file.h"

#include <string.h>

Elf *rp_open_elf(GBytes *contents) {
  elf_version(EV_CURRENT);
  return elf_memory((char *)g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents));
}

static Elf_Scn *find_section(Elf *object, GElf_Word type, GElf_Shdr *header) {
  Elf_Scn *section = nullptr;
  while ((section = elf_nextscn(object, section)))
    if (gelf_getshdr(section, header) && header->sh_type == type)
      break;
  return section;
}

// A closure's symbol has one separator, and a type's has `$$` too. In position-independent code, a
// closure is in a writable section, and a byte string is not.
static bool is_closure(Elf *object, const RpObjectSymbol *symbol) {
  GElf_Shdr header;
  return symbol->is_global && GELF_ST_TYPE(symbol->fields.st_info) == STT_OBJECT &&
         strchr(symbol->name, '$') && !strstr(symbol->name, "$$") &&
         gelf_getshdr(elf_getscn(object, symbol->section_index), &header) &&
         header.sh_flags & SHF_WRITE;
}

GArray *rp_read_object_symbols(Elf *object) {
  GElf_Shdr header = {};
  Elf_Data *extended_indices =
      elf_getdata(find_section(object, SHT_SYMTAB_SHNDX, &header), nullptr);
  Elf_Data *table = elf_getdata(find_section(object, SHT_SYMTAB, &header), nullptr);
  GArray *symbols = g_array_new(false, false, sizeof(RpObjectSymbol));
  RpObjectSymbol symbol;
  for (Elf32_Word extended_index; gelf_getsymshndx(table, extended_indices, (int)symbols->len,
                                                   &symbol.fields, &extended_index);) {
    size_t index = symbol.fields.st_shndx;
    symbol.name = elf_strptr(object, header.sh_link, symbol.fields.st_name) ?: "";
    symbol.section_index = index < SHN_LORESERVE ? index : index == SHN_XINDEX ? extended_index : 0;
    symbol.is_global = GELF_ST_BIND(symbol.fields.st_info) != STB_LOCAL;
    symbol.is_closure = is_closure(object, &symbol);
    g_array_append_val(symbols, symbol);
  }
  return symbols;
}
