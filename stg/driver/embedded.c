#include "stg/driver/embedded.h"

#include <string.h>

#include "stg/driver/object_file.h"

typedef struct Reader {
  GHashTable *table;
  const char *file;
  GBytes *contents;
  bool is_archive;
  bool has_code;
} Reader;

static void free_module(void *data) {
  RpEmbeddedModule *module = data;
  g_free(module->module_path);
  g_bytes_unref(module->text);
  g_free(module);
}

GHashTable *rp_embedded_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_module);
}

static bool add_module(Reader *reader, const char *section_name, size_t offset, size_t size_bytes,
                       GError **error) {
  size_t file_bytes;
  const char *data = g_bytes_get_data(reader->contents, &file_bytes);
  if (size_bytes == 0 || offset > file_bytes || size_bytes > file_bytes - offset ||
      data[offset + size_bytes - 1])
    return rp_set_error(error, "%s is damaged; build it again", reader->file);

  const char *module_path = strchr(section_name, '/') + 1;
  g_autoptr(GBytes) text = g_bytes_new_from_bytes(reader->contents, offset, size_bytes - 1);
  const RpEmbeddedModule *previous = g_hash_table_lookup(reader->table, module_path);
  if (previous)
    return g_bytes_equal(previous->text, text) ||
           rp_set_error(error, "%s defines the module %s differently from another input",
                        reader->file, module_path);

  RpEmbeddedModule *module = g_new(RpEmbeddedModule, 1);
  *module = (RpEmbeddedModule){.module_path = g_strdup(module_path),
                               .text = g_steal_pointer(&text),
                               .is_root = g_str_has_prefix(section_name, ".reprise.root/"),
                               .is_archived = reader->is_archive};
  g_hash_table_insert(reader->table, module->module_path, module);
  return true;
}

static bool read_object(Reader *reader, Elf *object, GError **error) {
  size_t names_index;
  // Any other file, such as a linker script, is passed to the linker.
  if (elf_getshdrstrndx(object, &names_index) != 0) {
    reader->has_code = true;
    return true;
  }
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(object, section));) {
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(object, names_index, header.sh_name) : nullptr;
    if (!name)
      continue;
    if (header.sh_flags & SHF_ALLOC && header.sh_type != SHT_NOTE && header.sh_size > 0)
      reader->has_code = true;
    if (g_str_has_prefix(name, ".reprise.") && strchr(name, '/') &&
        !add_module(reader, name, elf_getbase(object) + header.sh_offset, header.sh_size, error))
      return false;
  }
  return true;
}

static bool read_archive(Reader *reader, Elf *archive, GError **error) {
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    g_autoptr(Elf) member = elf_begin(-1, command, archive);
    if (member && elf_kind(member) == ELF_K_ELF && !read_object(reader, member, error))
      return false;
    command = elf_next(member);
  }
  return true;
}

bool rp_read_embedded_modules(GHashTable *table, const char *file, GBytes *contents, bool *has_code,
                              GError **error) {
  g_autoptr(Elf) elf = rp_open_elf(contents);
  Reader reader = {table, file, contents, .is_archive = elf_kind(elf) == ELF_K_AR};
  bool succeeded = (reader.is_archive ? read_archive : read_object)(&reader, elf, error);
  *has_code = reader.has_code;
  return succeeded;
}
