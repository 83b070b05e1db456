#include "stg/driver/serve/image.h"

#include <string.h>

#include "reprise/foreign/foreign.h"
#include "stg/backend/x86_64/assembly.h"
#include "stg/driver/files.h"
#include "stg/driver/object_file.h"
#include "stg/driver/package.h"
#include "stg/driver/tools.h"
#include "stg/util/strings.h"

bool rp_prepare_loader_build(RpGraph *graph, GError **error) {
  RpCommandOptions *options = graph->build->options;
  options->position_independent |= options->has_loader;
  return !options->has_loader ||
         (options->backend == RP_BACKEND_X86_64 && !graph->build->embedded && !options->profiled &&
          !options->links_statically) ||
         rp_set_error(error, "only an STG program with --backend=x86-64 can load code, and it "
                             "cannot be profiled or static");
}

bool rp_make_image_key(const RpBuild *build, RpKey *key, GError **error) {
  g_autoptr(GChecksum) checksum = rp_key_begin("image");
  rp_key_add_text(checksum, build->headers_key.hex);
  if (build->options->uses_std) {
    g_autofree char *path = rp_package_get_archive_path(build, build->std_package);
    g_autoptr(GBytes) archive = rp_file_read(path, error);
    if (!archive)
      return false;
    rp_key_add_bytes(checksum, archive);
  }
  *key = rp_key_end(g_steal_pointer(&checksum));
  return true;
}

static void add_directories(GPtrArray *argv, const char *option, const GPtrArray *directories) {
  for (guint i = 0; i < directories->len; i++) {
    rp_strings_add(argv, option);
    g_ptr_array_add(argv, g_canonicalize_filename(directories->pdata[i], nullptr));
  }
}

void rp_add_search_options(GPtrArray *argv, const RpCommandOptions *options) {
  add_directories(argv, "-i", options->search_directories);
  add_directories(argv, "--package", options->packages);
}

static GPtrArray *make_server_command(const RpCommandOptions *options) {
  GPtrArray *argv = rp_strings_new();
  g_ptr_array_add(argv, g_file_read_link("/proc/self/exe", nullptr));
  rp_strings_add(argv, "serve");
  rp_add_search_options(argv, options);
  if (!options->checked)
    rp_strings_add(argv, "--unchecked");
  if (!options->uses_std)
    rp_strings_add(argv, "--no-std");
  return argv;
}

static char *describe_image(const RpGraph *graph, const RpKey *key) {
  json_t *modules = json_object();
  for (guint i = 0; i < graph->sources->len; i++) {
    const RpUnit *unit = graph->sources->pdata[i];
    json_object_set_new(modules, unit->module_path,
                        json_stringn(g_bytes_get_data(unit->interface_text, nullptr),
                                     g_bytes_get_size(unit->interface_text)));
  }
  const RpUnit *root = graph->sources->pdata[0];
  bool imports_prelude = false;
  for (size_t i = 0; i < root->import_count; i++)
    imports_prelude |= g_str_equal(root->import_names[i].module, "Prelude");
  g_autoptr(json_t) description = json_pack("{ss so ss sb}", "key", key->hex, "modules", modules,
                                            "main", root->name, "prelude", imports_prelude);
  return json_dumps(description, JSON_COMPACT);
}

// ---- Assembly

static void write_string_word(RpAssembly *assembly, const char *text) {
  g_string_append(assembly->text, ".pushsection .rodata\n1: .asciz ");
  rp_write_quoted(assembly, (RpBytes){text, strlen(text)});
  rp_write_line(assembly, ".popsection\n.quad 1b");
}

// The table refers to every global symbol, so the linker discards none of them.
static void write_symbol_table(RpAssembly *assembly, const GArray *symbols) {
  rp_write_line(assembly, ".Lsymbols:");
  for (guint i = 0; i < symbols->len; i++) {
    const RpObjectSymbol *symbol = &g_array_index(symbols, RpObjectSymbol, i);
    if (GELF_ST_BIND(symbol->fields.st_info) != STB_GLOBAL ||
        GELF_ST_TYPE(symbol->fields.st_info) == STT_TLS ||
        g_str_equal(symbol->name, "_GLOBAL_OFFSET_TABLE_"))
      continue;
    write_string_word(assembly, symbol->name);
    rp_write_line(assembly, ".quad %s", symbol->name);
  }
  rp_write_line(assembly, ".quad 0, 0");
}

// The runtime roots the function of each foreign export when it starts. This record's function is
// an object whose static reference table has every exported closure.
static void write_roots(RpAssembly *assembly, const GArray *symbols) {
  static_assert(offsetof(RpForeignExport, function) == sizeof(RpWord));
  rp_write_line(assembly, ".Lroots: .quad rp_static_reference_table_info");
  for (guint i = 0; i < symbols->len; i++)
    if (g_array_index(symbols, RpObjectSymbol, i).is_closure)
      rp_write_line(assembly, ".quad %s", g_array_index(symbols, RpObjectSymbol, i).name);
  rp_write_line(assembly, ".quad 0\n.Lholder: .quad .Linfo\n.Linfo:");
  static const union {
    RpInfo info;
    int64_t words[RP_WORDS_OF(RpInfo)];
  } holder = {{.size_words = 1, .kind = RP_RECORD}};
  for (size_t i = 0; i < G_N_ELEMENTS(holder.words); i++) {
    bool is_table = i * sizeof(RpWord) == offsetof(RpInfo, static_references);
    rp_write_line(assembly, is_table ? ".quad .Lroots" : ".quad %d", holder.words[i]);
  }
  rp_write_line(assembly, ".Lexport: .quad .Lexport, .Lholder\n.zero %d",
                (int64_t)(sizeof(RpForeignExport) - 2 * sizeof(RpWord)));
  rp_write_line(assembly, ".section rp_exports,\"awR\"\n.p2align 3\n.quad .Lexport");
}

static const char *find_program_symbol(const GArray *symbols) {
  for (guint i = 0; i < symbols->len; i++) {
    const RpObjectSymbol *symbol = &g_array_index(symbols, RpObjectSymbol, i);
    if (symbol->section_index && g_str_has_prefix(symbol->name, "rp_library_"))
      return symbol->name;
  }
  return "rp_program";
}

static GBytes *write_image(const RpGraph *graph, const RpKey *key, const GArray *symbols) {
  RpAssembly assembly = {.text = g_string_new(nullptr)};
  rp_write_line(&assembly, ".section .data.rel.ro,\"aw\"\n.p2align 3\n.Lcommand:");
  g_autoptr(GPtrArray) command = make_server_command(graph->build->options);
  for (guint i = 0; i < command->len; i++)
    write_string_word(&assembly, command->pdata[i]);
  rp_write_line(&assembly, ".quad 0");
  write_symbol_table(&assembly, symbols);
  write_roots(&assembly, symbols);
  rp_write_line(&assembly,
                ".section rp_loader_images,\"awR\"\n.p2align 3\n.quad %s, .Lsymbols, .Lcommand",
                find_program_symbol(symbols));
  g_autofree char *description = describe_image(graph, key);
  write_string_word(&assembly, description);
  rp_write_line(&assembly, ".section .note.GNU-stack,\"\",@progbits");
  return g_string_free_to_bytes(assembly.text);
}

GPtrArray *rp_add_loader_image(RpGraph *graph, const GPtrArray *objects, GError **error) {
  RpBuild *build = graph->build;
  RpKey key;
  g_autofree char *merged_path = rp_scratch_make_path(&build->scratch, "merged.o", error);
  if (!merged_path || !rp_make_image_key(build, &key, error) ||
      !rp_merge_objects(build, objects, merged_path, error))
    return nullptr;
  g_autoptr(GBytes) merged = rp_file_read(merged_path, error);
  if (!merged)
    return nullptr;
  g_autoptr(Elf) elf = rp_open_elf(merged);
  g_autoptr(GArray) symbols = rp_read_object_symbols(elf);
  g_autoptr(GBytes) text = write_image(graph, &key, symbols);
  g_autofree char *source = rp_scratch_write(&build->scratch, "image.s", text, error);
  if (!source)
    return nullptr;
  g_autoptr(GPtrArray) paths = rp_strings_new();
  rp_strings_add(paths, merged_path);
  g_ptr_array_add(paths, g_strconcat(source, ".o", nullptr));
  return rp_compile_generated_text(build, source, paths->pdata[1], "the loader", error)
             ? g_steal_pointer(&paths)
             : nullptr;
}
