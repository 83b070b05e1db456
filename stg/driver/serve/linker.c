#include "stg/driver/serve/linker.h"

#include <string.h>

#include "stg/driver/files.h"
#include "stg/driver/object_file.h"
#include "stg/driver/serve/channel.h"
#include "stg/util/containers.h"

typedef enum SegmentKind { CODE, DATA, SEGMENT_COUNT } SegmentKind;

enum { WORD_BYTES = 8 };

typedef struct Member {
  Elf *archive;
  size_t offset;
} Member;

struct RpLinker {
  RpArena *arena;
  uint64_t region_address;
  uint64_t free_addresses[SEGMENT_COUNT];
  GHashTable *symbols; // from name to address: those loaded, and those found in the runtime
  GHashTable *members; // from the name of a symbol to the Member that defines it
};

typedef struct Object {
  Elf *elf;
  GArray *symbols;
  uint64_t *section_addresses; // 0 for a section that is not loaded
  uint64_t *symbol_addresses;
} Object;

// One link in progress.
typedef struct Link {
  RpLinker *linker;
  RpArena *arena;
  GPtrArray *objects;
  GHashTable *symbols;                 // the definitions in `objects`
  GByteArray *segments[SEGMENT_COUNT]; // the contents from `linker->free_addresses` onwards
} Link;

RpLinker *rp_linker_new(uint64_t region_address) {
  RpArena *arena = rp_arena_new();
  RpLinker linker = {arena,
                     region_address,
                     {region_address, region_address + RP_LOADER_SEGMENT_BYTES},
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                     rp_arena_table_new(arena, g_str_hash, g_str_equal)};
  return rp_arena_copy(arena, &linker, sizeof linker);
}

void rp_linker_free(RpLinker *linker) {
  g_hash_table_unref(linker->symbols);
  rp_arena_free(linker->arena);
}

static void close_elf(void *elf) {
  elf_end(elf);
}

bool rp_linker_add_archive(RpLinker *linker, const char *path, GError **error) {
  GBytes *contents = rp_file_read(path, error);
  if (!contents)
    return false;
  rp_arena_own(linker->arena, contents, (GDestroyNotify)g_bytes_unref);
  Elf *archive = rp_arena_own(linker->arena, rp_open_elf(contents), close_elf);
  const Elf_Arsym *symbol = elf_getarsym(archive, nullptr);
  if (!symbol)
    return rp_set_error(error, "%s is not an archive with an index", path);
  for (; symbol->as_name; symbol++)
    if (!g_hash_table_contains(linker->members, symbol->as_name))
      g_hash_table_insert(
          linker->members, symbol->as_name,
          rp_arena_copy(linker->arena, &(Member){archive, symbol->as_off}, sizeof(Member)));
  return true;
}

// ---- Assigning addresses

// Appends `bytes`, or zeros if that is NULL, and returns their address.
static uint64_t append_bytes(Link *link, SegmentKind kind, const void *bytes, size_t size_bytes,
                             size_t alignment) {
  GByteArray *segment = link->segments[kind];
  uint64_t start = link->linker->free_addresses[kind];
  size_t old_bytes = segment->len;
  size_t offset = old_bytes + (-(start + old_bytes) & (MAX(alignment, 1) - 1));
  if (offset + size_bytes == old_bytes)
    return start + offset;
  g_byte_array_set_size(segment, (guint)(offset + size_bytes));
  memset(segment->data + old_bytes, 0, segment->len - old_bytes);
  if (bytes)
    memcpy(segment->data + offset, bytes, size_bytes);
  return start + offset;
}

static bool check_space(const RpLinker *linker, SegmentKind kind, size_t size_bytes,
                        GError **error) {
  uint64_t end = linker->region_address + (kind + 1) * (uint64_t)RP_LOADER_SEGMENT_BYTES;
  return size_bytes <= end - linker->free_addresses[kind] ||
         rp_set_error(error, "the loaded %s would exceed the limit of %d MB",
                      kind == CODE ? "code" : "data", RP_LOADER_SEGMENT_BYTES >> 20);
}

static bool place_sections(Link *link, Object *object, GError **error) {
  GElf_Shdr header;
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(object->elf, section));) {
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC))
      continue;
    if (header.sh_flags & SHF_TLS || header.sh_type == SHT_INIT_ARRAY)
      return rp_set_error(error, "C code with thread-local variables or constructors can be "
                                 "loaded only as a shared library");
    SegmentKind kind = header.sh_flags & SHF_EXECINSTR ? CODE : DATA;
    if (!check_space(link->linker, kind, link->segments[kind]->len + header.sh_size, error))
      return false;
    const Elf_Data *data = elf_rawdata(section, nullptr);
    object->section_addresses[elf_ndxscn(section)] =
        append_bytes(link, kind, data ? data->d_buf : nullptr, header.sh_size, header.sh_addralign);
  }
  return true;
}

static bool add_object(Link *link, Elf *elf, GError **error) {
  rp_arena_own(link->arena, elf, close_elf);
  GElf_Ehdr header;
  size_t section_count;
  if (!gelf_getehdr(elf, &header) || header.e_type != ET_REL || header.e_machine != EM_X86_64 ||
      elf_getshdrnum(elf, &section_count) != 0)
    return rp_set_error(error, "only an x86-64 object file can be loaded");
  Object *object = RP_NEW(link->arena, Object, 1);
  GArray *symbols =
      rp_arena_own(link->arena, rp_read_object_symbols(elf), (GDestroyNotify)g_array_unref);
  *object = (Object){elf, symbols, RP_NEW(link->arena, uint64_t, section_count),
                     RP_NEW(link->arena, uint64_t, symbols->len)};
  g_ptr_array_add(link->objects, object);
  if (!place_sections(link, object, error))
    return false;
  for (guint i = 0; i < symbols->len; i++) {
    const RpObjectSymbol *symbol = &g_array_index(symbols, RpObjectSymbol, i);
    object->symbol_addresses[i] =
        object->section_addresses[symbol->section_index] + symbol->fields.st_value;
    if (symbol->is_global && symbol->section_index)
      g_hash_table_insert(link->symbols, (void *)symbol->name, (void *)object->symbol_addresses[i]);
  }
  return true;
}

// ---- Resolving symbols

// Looks in this link, earlier links, the executable, the archives and then the shared libraries.
// Sets `*address` to 0 if `name` is undefined.
static bool resolve_symbol(Link *link, const char *name, uint64_t *address, GError **error) {
  RpLinker *linker = link->linker;
  *address = (uint64_t)(g_hash_table_lookup(link->symbols, name)
                            ?: g_hash_table_lookup(linker->symbols, name));
  if (*address)
    return true;
  RpMessage answer;
  free(rp_query_runtime(RP_MESSAGE_RESOLVE, name, &answer));
  const Member *member = g_hash_table_lookup(linker->members, name);
  if (member && answer.numbers[1]) {
    elf_rand(member->archive, member->offset);
    if (!add_object(link, elf_begin(-1, ELF_C_READ_MMAP, member->archive), error))
      return false;
    *address = (uint64_t)g_hash_table_lookup(link->symbols, name);
  } else if ((*address = answer.numbers[0])) {
    g_hash_table_insert(linker->symbols, g_strdup(name), (void *)*address);
  }
  return true;
}

static bool resolve_object(Link *link, const Object *object, GError **error) {
  for (guint i = 0; i < object->symbols->len; i++) {
    const RpObjectSymbol *symbol = &g_array_index(object->symbols, RpObjectSymbol, i);
    if (!symbol->is_global || symbol->section_index ||
        g_str_equal(symbol->name, "_GLOBAL_OFFSET_TABLE_"))
      continue;
    if (!resolve_symbol(link, symbol->name, &object->symbol_addresses[i], error))
      return false;
    if (!object->symbol_addresses[i] && GELF_ST_BIND(symbol->fields.st_info) != STB_WEAK)
      return rp_set_error(error, "undefined symbol `%s`", symbol->name);
  }
  return true;
}

// ---- Relocating

static bool is_near(uint64_t displacement) {
  return (int64_t)displacement == (int32_t)displacement;
}

// Returns the address of an indirect jump to `target`.
static uint64_t add_jump(Link *link, uint64_t target) {
  static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
  uint64_t address =
      append_bytes(link, CODE, jump_through_next_word, sizeof jump_through_next_word, 1);
  append_bytes(link, CODE, &target, sizeof target, 1);
  return address;
}

static bool apply_relocation(Link *link, const Object *object, uint64_t section_address,
                             const GElf_Rela *relocation, GError **error) {
  size_t index = GELF_R_SYM(relocation->r_info);
  unsigned type = GELF_R_TYPE(relocation->r_info);
  uint64_t address = section_address + relocation->r_offset;
  uint64_t target = object->symbol_addresses[index];
  if (type == R_X86_64_GOTPCREL || type == R_X86_64_GOTPCRELX || type == R_X86_64_REX_GOTPCRELX)
    target = append_bytes(link, DATA, &target, sizeof target, WORD_BYTES);
  else if (type == R_X86_64_PLT32 && !is_near(target + relocation->r_addend - address))
    target = add_jump(link, target);
  else if (type != R_X86_64_PLT32 && type != R_X86_64_PC32 && type != R_X86_64_64)
    return rp_set_error(error, "code that is not position-independent cannot be loaded; build it "
                               "with --pic, or -fPIC for C");
  bool is_absolute = type == R_X86_64_64;
  uint64_t value = target + relocation->r_addend - (is_absolute ? 0 : address);
  if (!is_absolute && !is_near(value))
    return rp_set_error(error, "the symbol `%s` is too far from the loaded code",
                        g_array_index(object->symbols, RpObjectSymbol, index).name);
  SegmentKind kind = address >= link->linker->free_addresses[DATA] ? DATA : CODE;
  memcpy(link->segments[kind]->data + (address - link->linker->free_addresses[kind]), &value,
         is_absolute ? sizeof(uint64_t) : sizeof(int32_t));
  return true;
}

static bool relocate_object(Link *link, const Object *object, GError **error) {
  GElf_Shdr header;
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(object->elf, section));) {
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
      continue;
    uint64_t address = object->section_addresses[header.sh_info];
    Elf_Data *table = elf_getdata(section, nullptr);
    GElf_Rela relocation;
    for (int i = 0; address && gelf_getrela(table, i, &relocation); i++)
      if (!apply_relocation(link, object, address, &relocation, error))
        return false;
  }
  return true;
}

// ---- Committing

uint64_t rp_linker_remove(RpLinker *linker, const char *symbol) {
  uint64_t address = (uint64_t)g_hash_table_lookup(linker->symbols, symbol);
  if (g_hash_table_remove(linker->symbols, symbol))
    rp_send_command(RP_MESSAGE_REMOVE_ROOT, address, nullptr, 0);
  return address;
}

static void commit_symbols(RpLinker *linker, const Object *object) {
  for (guint i = 0; i < object->symbols->len; i++) {
    const RpObjectSymbol *symbol = &g_array_index(object->symbols, RpObjectSymbol, i);
    if (!symbol->is_global || !symbol->section_index)
      continue;
    rp_linker_remove(linker, symbol->name);
    g_hash_table_insert(linker->symbols, g_strdup(symbol->name),
                        (void *)object->symbol_addresses[i]);
    if (symbol->is_closure)
      rp_send_command(RP_MESSAGE_ADD_ROOT, object->symbol_addresses[i], nullptr, 0);
  }
}

static void commit_link(const Link *link) {
  for (SegmentKind kind = 0; kind < SEGMENT_COUNT; kind++) {
    const GByteArray *segment = link->segments[kind];
    if (segment->len)
      rp_send_command(RP_MESSAGE_WRITE, link->linker->free_addresses[kind], segment->data,
                      segment->len);
    link->linker->free_addresses[kind] += segment->len;
  }
  for (guint i = 0; i < link->objects->len; i++)
    commit_symbols(link->linker, link->objects->pdata[i]);
}

bool rp_linker_load(RpLinker *linker, const GPtrArray *objects, GError **error) {
  g_autoptr(RpArena) arena = rp_arena_new();
  g_autoptr(GByteArray) code = g_byte_array_new();
  g_autoptr(GByteArray) data = g_byte_array_new();
  Link link = {linker,
               arena,
               rp_arena_list_new(arena),
               rp_arena_table_new(arena, g_str_hash, g_str_equal),
               {code, data}};
  for (guint i = 0; i < objects->len; i++)
    if (!add_object(&link, rp_open_elf(objects->pdata[i]), error))
      return false;
  // Resolving a symbol may append an archive member.
  for (guint i = 0; i < link.objects->len; i++)
    if (!resolve_object(&link, link.objects->pdata[i], error) ||
        !relocate_object(&link, link.objects->pdata[i], error))
      return false;
  if (!check_space(linker, CODE, code->len, error) || !check_space(linker, DATA, data->len, error))
    return false;
  commit_link(&link);
  return true;
}

uint64_t rp_linker_allocate(RpLinker *linker, const char *symbol, size_t size_bytes,
                            GError **error) {
  if (!check_space(linker, DATA, size_bytes + WORD_BYTES, error))
    return 0;
  uint64_t address = (linker->free_addresses[DATA] + WORD_BYTES - 1) & -(uint64_t)WORD_BYTES;
  linker->free_addresses[DATA] = address + size_bytes;
  g_hash_table_insert(linker->symbols, g_strdup(symbol), (void *)address);
  return address;
}
