// Compiling and loading one input.
#include <string.h>

#include "reprise/object/object.h"
#include "stg/check/checker.h"
#include "stg/driver/compile.h"
#include "stg/driver/export_index.h"
#include "stg/driver/serve/server.h"
#include "stg/lower/lower.h"
#include "stg/normalise/normaliser.h"

typedef struct Input {
  RpServer *server;
  RpArena *arena;
  RpDiagnostics *diagnostics;
  RpSourceText source;
  RpInputForm form;
  const char *module;
  RpSyntax *syntax;
  guint own_import_count; // the first imports of `syntax` are written in the input
} Input;

// Tools omit the number when they display this name.
static const char *make_module_name(RpServer *server) {
  return rp_arena_printf(server->arena, "Input %u", ++server->input_count);
}

static bool report_diagnostics(const Input *input, GError **error) {
  g_string_append(input->server->errors, rp_diagnostics_format(input->diagnostics));
  return rp_set_error(error, "%s", "");
}

static bool parse_input(Input *input, GError **error) {
  input->syntax = rp_parse_input(input->arena, input->diagnostics, input->source, &input->form);
  if (!input->syntax)
    return report_diagnostics(input, error);
  input->syntax->module.name = nullptr;
  const GArray *declarations = input->syntax->imports;
  input->own_import_count = declarations->len;
  RpImport *imports = RP_NEW(input->arena, RpImport, declarations->len);
  for (guint i = 0; i < declarations->len; i++)
    imports[i] = rp_make_import(
        input->arena, g_array_index(declarations, RpImportDeclaration, i).module.name->text);
  return rp_load_imported_modules(input->server, imports, declarations->len, error);
}

static RpChecker *check_input(Input *input, GError **error) {
  if (!parse_input(input, error))
    return nullptr;
  const RpBuild *build = input->server->build;
  const RpInterface **interfaces = rp_import_scope(input->server, input->arena, input->syntax);
  RpExportIndex *export_index =
      rp_export_index_new(input->arena, build->options->uses_std ? build->std_package : nullptr);
  RpChecker *checker = rp_check(input->arena, input->diagnostics, input->syntax, interfaces,
                                export_index, input->module, RP_ROLE_PLAIN);
  if (rp_diagnostics_get_count(input->diagnostics) == 0)
    return checker;
  report_diagnostics(input, error);
  return nullptr;
}

// An expression is checked twice: first to infer its results, and then with the code that boxes
// them.
static RpChecker *check_and_box_input(Input *input, GError **error) {
  RpChecker *checker = check_input(input, error);
  if (!checker || input->form.kind != RP_INPUT_EXPRESSION || input->form.is_lazy)
    return checker;
  const RpSymbol *action = g_hash_table_lookup(checker->top_level, RP_INPUT_ACTION);
  input->form.results = rp_shape_get_results(action->results) ?: "p";
  return check_input(input, error);
}

static void add_unfoldings(const Input *input, RpModule *module) {
  for (guint i = 0; i < input->syntax->imports->len; i++) {
    const RpUnit *unit =
        g_hash_table_lookup(input->server->modules, input->syntax->import_paths[i].relative_path);
    if (unit && unit->unfoldings && !g_ptr_array_find(module->imports, unit->unfoldings, nullptr))
      g_ptr_array_add(module->imports, (void *)unit->unfoldings);
  }
}

static bool load_code(const Input *input, const RpChecker *checker, GError **error) {
  RpServer *server = input->server;
  RpModule *module = rp_normalise(checker);
  if (rp_diagnostics_get_count(input->diagnostics))
    return report_diagnostics(input, error);
  if (!module->bindings->len && !module->types->len && !module->exports->len)
    return true;
  add_unfoldings(input, module);
  RpUnit unit = {.arena = input->arena};
  const RpMachineModule *machine = rp_compile_to_machine_ir(server->build, &unit, module);
  if (!machine) {
    g_string_append(server->errors, unit.errors);
    return rp_set_error(error, "%s", "");
  }
  g_autofree char *text = rp_run_backend(server->build, machine);
  g_autoptr(GBytes) object = rp_assemble(&server->assemblers, text, error);
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  g_ptr_array_add(objects, object);
  return object && rp_linker_load(server->linker, objects, error);
}

static void extend_scope(const Input *input, const char *interface) {
  RpServer *server = input->server;
  if (input->syntax->hides_prelude)
    rp_remove_scope_import(server, RP_PRELUDE);
  for (guint i = 0; i < input->own_import_count; i++) {
    RpImportDeclaration import = g_array_index(input->syntax->imports, RpImportDeclaration, i);
    rp_add_scope_import(server, import.module.name->text, import.qualified);
  }
  rp_add_to_scope(server, input->module,
                  rp_interface_read(server->arena, interface, strlen(interface)), true);
}

bool rp_serve_input(RpServer *server, RpSourceText source, bool is_lazy, uint64_t *address,
                    GError **error) {
  g_autoptr(RpArena) arena = rp_arena_new();
  Input input = {.server = server,
                 .arena = arena,
                 .diagnostics = rp_diagnostics_new(arena),
                 .source = source,
                 .form.is_lazy = is_lazy,
                 .module = make_module_name(server)};
  const RpChecker *checker = check_and_box_input(&input, error);
  if (!checker)
    return false;
  g_autofree char *interface = rp_write_checked_interface(checker);
  if (!load_code(&input, checker, error))
    return false;
  if (input.form.kind == RP_INPUT_DECLARATIONS) {
    extend_scope(&input, interface);
  } else {
    g_autofree char *symbol = rp_mangle_global(input.module, RP_INPUT_ACTION);
    *address = rp_linker_remove(server->linker, symbol);
  }
  return true;
}

bool rp_serve_definition(RpServer *server, const char *name, uint64_t *address, GError **error) {
  const char *module = make_module_name(server);
  g_autofree char *symbol = rp_mangle_global(module, name);
  *address = rp_linker_allocate(server->linker, symbol, sizeof(RpCaf), error);
  if (!*address)
    return false;
  RpExport *export = RP_NEW(server->arena, RpExport, 1);
  *export = (RpExport){.kind = RP_EXPORT_CONSTANT,
                       .name = rp_arena_printf(server->arena, "%s", name),
                       .params = "",
                       .results = "p"};
  g_autoptr(GHashTable) exports = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(exports, (void *)export->name, export);
  rp_add_to_scope(server, module, &(RpInterface){exports}, true);
  return true;
}
