// Compiles the input as STG source, through to assembly and C unless a stage rejects it.
#include <string.h>

#include "stg/backend/backend.h"
#include "stg/front/front.h"
#include "stg/ir/print.h"
#include "stg/lower/lower.h"
#include "stg/optimise/optimise.h"
#include "testsuite/fuzz/target.h"

static RpSyntax *parse_source(RpArena *arena, RpDiagnostics *diagnostics, const char *text,
                              size_t length) {
  return rp_parse(arena, diagnostics, "fuzz.stg", text, length);
}

static const RpInterface *make_interface(RpArena *arena, const RpSyntax *syntax) {
  const char *text = rp_arena_own(arena, rp_interface_write(arena, syntax), g_free);
  return rp_interface_read(arena, text, strlen(text));
}

// NULL unless the library has this module. Each is read once, since that takes longer than a test.
static const RpInterface *find_library_interface(const RpImport *import) {
  static RpArena *arena;
  static GHashTable *interface_cache;
  if (!arena) {
    arena = rp_arena_new();
    interface_cache = g_hash_table_new(g_str_hash, g_str_equal);
  }
  const RpInterface *interface = g_hash_table_lookup(interface_cache, import->module);
  g_autofree char *path = g_strdup_printf(RP_FUZZ_LIBRARY "/%s.stg", import->relative_path);
  char *text;
  size_t length;
  if (interface || !g_file_get_contents(path, &text, &length, nullptr))
    return interface;
  rp_arena_own(arena, text, g_free);
  interface = make_interface(arena, parse_source(arena, rp_diagnostics_new(arena), text, length));
  g_hash_table_insert(interface_cache, rp_arena_printf(arena, "%s", import->module),
                      (void *)interface);
  return interface;
}

static void print_and_read_back(RpArena *arena, const RpSyntax *syntax) {
  g_autofree char *printed = rp_syntax_print(syntax);
  RpDiagnostics *diagnostics = rp_diagnostics_new(arena);
  if (!parse_source(arena, diagnostics, printed, strlen(printed)))
    g_error("the printed syntax does not parse: %s", rp_diagnostics_format(diagnostics));
}

static RpModule *normalise_module(RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax,
                                  RpRole role) {
  size_t count;
  const RpImport *imports = rp_syntax_get_imports(syntax, &count);
  const RpInterface **interfaces = RP_NEW(arena, const RpInterface *, count);
  for (size_t i = 0; i < count; i++)
    interfaces[i] = find_library_interface(&imports[i]);
  return rp_check_and_normalise(arena, diagnostics, syntax, interfaces, nullptr, nullptr, role);
}

// `length` selects the compiler options, so that every input is a plain source file.
static void compile_module(RpModule *module, size_t length) {
  RpOptimiseOptions options = {.enabled = length % 5, .checked = length % 2, .validate = true};
  g_free(rp_ir_print(module));
  rp_optimise(module, &options);
  RpMachineModule *machine = rp_lower_module(
      module, (RpLoweringOptions){.checked = options.checked, .shares_direct_entries = length % 7});
  if (!machine) {
    g_assert_nonnull(module->limit_error);
    return;
  }
  rp_validate_machine_module(machine);
  g_free(rp_print_machine_module(machine));
  g_free(rp_write_c(machine));
  g_free(rp_write_x86_64(machine, (RpAssemblyOptions){.position_independent = length % 4 < 2,
                                                      .debug_info = length % 8 < 4}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(RpArena) arena = rp_arena_new();
  char *text = memcpy(RP_NEW(arena, char, size + 1), data, size);
  RpDiagnostics *diagnostics = rp_diagnostics_new(arena);
  RpSyntax *syntax = parse_source(arena, diagnostics, text, size);
  RpModule *module = nullptr;
  if (syntax) {
    print_and_read_back(arena, syntax);
    const RpInterface *interface = make_interface(arena, syntax);
    RpRole role = strstr(text, "\nmain ") ? RP_ROLE_PROGRAM
                  : size % 3              ? RP_ROLE_PLAIN
                                          : RP_ROLE_LIBRARY;
    module = normalise_module(arena, diagnostics, syntax, role);
    g_assert_nonnull(interface);
  }
  if (module)
    compile_module(module, size);
  else
    g_assert_nonnull(strstr(rp_diagnostics_format(diagnostics), "fuzz.stg:"));
  return 0;
}
