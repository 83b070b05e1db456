#include "stg/lower/interface.h"

#include <string.h>

#include "reprise/base/program.h"
#include "reprise/foreign/foreign.h"
#include "stg/ir/format.h"
#include "stg/lower/data.h"
#include "stg/lower/foreign.h"

static RpDataWord get_global_word(RpLowerer *lowerer, RpVar *var) {
  return rp_get_constant_word(lowerer, rp_make_atom(var));
}

// ---- Exports

// Returns the prototype without its first parameter, or NULL if that parameter is not an address.
static const char *format_bound_prototype(RpLowerer *lowerer, const RpForeign *foreign) {
  if (foreign->params[0] != RP_REP_ADDRESS)
    return nullptr;
  g_autoptr(GString) names = g_string_new(nullptr);
  for (size_t i = 1; foreign->params[i]; i++)
    g_string_append_printf(names, i > 1 ? ", %s" : "%s", rp_get_c_type_name(foreign->c_params[i]));
  return RP_TEXT(lowerer, "(%s) -> %s", names->str, rp_get_c_type_name(foreign->c_result));
}

static RpLabel *define_export_record(RpLowerer *lowerer, const RpForeign *foreign, RpLabel *stub) {
  const char *reps = RP_TEXT(lowerer, "%sv", foreign->params);
  RpForeignExport record = {};
  record.shape.signature = rp_encode_signature(reps);
  RpData *data = rp_define_record(lowerer, RP_DATA_RECORD, nullptr, &record, sizeof record);
  RP_FIELD_WORD(data, RpForeignExport, address).label = stub;
  RP_FIELD_WORD(data, RpForeignExport, function) = get_global_word(lowerer, foreign->exported);
  RP_FIELD_WORD(data, RpForeignExport, shape.arguments) = rp_get_string_word(lowerer, reps);
  RP_FIELD_WORD(data, RpForeignExport, shape.results) =
      rp_get_string_word(lowerer, *foreign->results ? foreign->results : nullptr);
  RP_FIELD_WORD(data, RpForeignExport, shape.caller) = rp_get_string_word(lowerer, foreign->symbol);
  RP_FIELD_WORD(data, RpForeignExport, bound_prototype) =
      rp_get_string_word(lowerer, format_bound_prototype(lowerer, foreign));
  rp_define_data(lowerer->machine, RP_DATA_EXPORT, nullptr, 1)->words[0].label = data->label;
  return data->label;
}

static void define_export(RpLowerer *lowerer, const RpForeign *foreign) {
  uint32_t count = (uint32_t)strlen(foreign->params);
  RpAccess *parameters = RP_NEW(lowerer->arena, RpAccess, count);
  for (uint32_t i = 0; i < count; i++)
    parameters[i] = rp_get_c_type_access(foreign->c_params[i]);
  RpLabel *label = rp_get_label(lowerer->machine, foreign->symbol, RP_LINK_PUBLIC);
  RpExportStub stub = {label, define_export_record(lowerer, foreign, label), parameters, count,
                       rp_get_rep_type(*foreign->results ? *foreign->results : RP_REP_VOID)};
  g_ptr_array_add(lowerer->machine->export_stubs,
                  rp_arena_copy(lowerer->arena, &stub, sizeof stub));
}

// ---- Programs and libraries

// `data` begins with an RpProgram.
static void fill_program(RpLowerer *lowerer, RpData *data) {
  const RpModule *module = lowerer->module;
  if (module->entry)
    RP_FIELD_WORD(data, RpProgram, entry) = get_global_word(lowerer, module->entry);
  RP_FIELD_WORD(data, RpProgram, runtime_error) = get_global_word(lowerer, module->runtime_error);
  RP_FIELD_WORD(data, RpProgram, checked).offset = lowerer->options.checked;
}

static RpLabel *define_entries(RpLowerer *lowerer, const GPtrArray *host_exports) {
  RpData *table = rp_define_data(lowerer->machine, RP_DATA_RECORD, nullptr,
                                 host_exports->len * RP_WORDS_OF(RpLibraryEntry));
  for (guint i = 0; i < host_exports->len; i++) {
    const RpHostSymbol *host_export = host_exports->pdata[i];
    RpData entry = {.words = table->words + i * RP_WORDS_OF(RpLibraryEntry)};
    RP_FIELD_WORD(&entry, RpLibraryEntry, name) = rp_get_string_word(lowerer, host_export->name);
    if (host_export->var) {
      RP_FIELD_WORD(&entry, RpLibraryEntry, value) = get_global_word(lowerer, host_export->var);
      continue;
    }
    RP_FIELD_WORD(&entry, RpLibraryEntry, constructor) =
        rp_get_constructor_info(lowerer, host_export->constructor);
    if (!*host_export->constructor->fields)
      RP_FIELD_WORD(&entry, RpLibraryEntry, value) = rp_get_constant_word(
          lowerer, (RpAtom){.kind = RP_ATOM_NULLARY, .constructor = host_export->constructor});
  }
  return table->label;
}

static void define_library(RpLowerer *lowerer) {
  const RpModule *module = lowerer->module;
  g_autofree char *name = g_strcanon(g_strconcat("rp_library_", module->name, nullptr),
                                     G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  RpData *library =
      rp_define_data(lowerer->machine, RP_DATA_RECORD,
                     rp_get_label(lowerer->machine, name, RP_LINK_PUBLIC), RP_WORDS_OF(RpLibrary));
  fill_program(lowerer, library);
  RP_FIELD_WORD(library, RpLibrary, entries).label = define_entries(lowerer, module->host_symbols);
  RP_FIELD_WORD(library, RpLibrary, entry_count).offset = module->host_symbols->len;
}

void rp_define_interface(RpLowerer *lowerer) {
  const RpModule *module = lowerer->module;
  for (guint i = 0; i < module->exports->len; i++)
    define_export(lowerer, module->exports->pdata[i]);
  if (module->entry)
    fill_program(lowerer,
                 rp_define_data(lowerer->machine, RP_DATA_RECORD,
                                rp_get_label(lowerer->machine, "rp_program", RP_LINK_EXPORTED),
                                RP_WORDS_OF(RpProgram)));
  if (module->host_symbols)
    define_library(lowerer);
}
