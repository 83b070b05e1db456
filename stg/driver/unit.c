#include "stg/driver/unit.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "stg/driver/export_index.h"
#include "stg/driver/files.h"
#include "stg/driver/package.h"

enum { MAX_SOURCE_MB = 256 };

// A summary holds what other modules need from a source file: its module name, imports and
// interface.
#define SUMMARY_TYPE "(aya(ayay)ay)"

RpUnit *rp_unit_new(const char *file) {
  RpArena *arena = rp_arena_new();
  RpUnit *unit = RP_NEW(arena, RpUnit, 1);
  unit->arena = arena;
  unit->file = unit->display_path = rp_arena_printf(arena, "%s", file);
  return unit;
}

void rp_unit_free(RpUnit *unit) {
  g_bytes_unref(unit->source);
  g_bytes_unref(unit->interface_text);
  g_bytes_unref(unit->unfoldings_file);
  if (unit->interface_arena)
    rp_arena_free(unit->interface_arena);
  rp_arena_free(unit->arena);
}

static GBytes *read_source(const char *path, GError **error) {
  struct stat file;
  if (stat(path, &file) != 0)
    rp_set_error(error, "cannot read %s: %s", path, g_strerror(errno));
  else if (!S_ISREG(file.st_mode) && !S_ISFIFO(file.st_mode))
    rp_set_error(error, "cannot read %s: it is not a file or a pipe", path);
  else if (file.st_size > (off_t)MAX_SOURCE_MB << 20)
    rp_set_error(error, "%s is too large: the limit is %d MB", path, MAX_SOURCE_MB);
  else
    return rp_file_read(path, error);
  return nullptr;
}

static void store_errors(RpUnit *unit, RpDiagnostics *diagnostics) {
  unit->errors = rp_arena_printf(unit->arena, "%s", rp_diagnostics_format(diagnostics));
}

RpSyntax *rp_unit_parse(RpUnit *unit, RpArena *arena, RpDiagnostics *diagnostics) {
  size_t length;
  const char *text = g_bytes_get_data(unit->source, &length);
  RpSyntax *syntax = rp_parse(arena, diagnostics, unit->display_path, text, length);
  if (!syntax)
    store_errors(unit, diagnostics);
  return syntax;
}

// Returns NULL after a syntax error.
static GBytes *make_summary(RpUnit *unit) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpSyntax *syntax = rp_unit_parse(unit, arena, rp_diagnostics_new(arena));
  if (!syntax)
    return nullptr;

  size_t count;
  const RpImport *imports = rp_syntax_get_imports(syntax, &count);
  GVariantBuilder list;
  g_variant_builder_init(&list, G_VARIANT_TYPE("a(ayay)"));
  for (size_t i = 0; i < count; i++)
    g_variant_builder_add(&list, "(^ay^ay)", imports[i].module, imports[i].relative_path);
  g_autofree char *interface = rp_interface_write(arena, syntax);
  g_autoptr(GVariant) summary = g_variant_ref_sink(
      g_variant_new("(^aya(ayay)^ay)", rp_syntax_get_module_name(syntax), &list, interface));
  return g_variant_get_data_as_bytes(summary);
}

static void apply_summary(RpUnit *unit, GBytes *bytes) {
  GVariant *summary =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SUMMARY_TYPE), bytes, true));
  rp_arena_own(unit->arena, summary, (GDestroyNotify)g_variant_unref);

  g_autoptr(GVariant) imports = nullptr;
  const char *interface;
  g_variant_get(summary, "(^&ay@a(ayay)^&ay)", &unit->name, &imports, &interface);
  unit->interface_text = g_bytes_new_static(interface, strlen(interface));
  unit->import_count = g_variant_n_children(imports);
  unit->import_names = RP_NEW(unit->arena, RpImport, unit->import_count);
  unit->imports = RP_NEW(unit->arena, RpUnit *, unit->import_count);
  for (size_t i = 0; i < unit->import_count; i++)
    g_variant_get_child(imports, i, "(^&ay^&ay)", &unit->import_names[i].module,
                        &unit->import_names[i].relative_path);
}

static bool load_source(const RpBuild *build, RpUnit *unit, GError **error) {
  if (!unit->source)
    unit->source = read_source(unit->file, error);
  if (!unit->source)
    return false;
  GChecksum *checksum = rp_key_begin("summary");
  rp_key_add_text(checksum, build->compiler_key.hex);
  rp_key_add_bytes(checksum, unit->source);
  unit->source_key = rp_key_end(checksum);

  g_autoptr(GBytes) summary = rp_cache_get(&build->cache, &unit->source_key);
  if (!summary) {
    summary = make_summary(unit);
    if (!summary)
      return true;
    rp_cache_put(&build->cache, &unit->source_key, summary);
  }
  apply_summary(unit, summary);
  return true;
}

static bool load_interface(RpUnit *unit, GError **error) {
  unit->interface_text = rp_file_read(unit->file, error);
  return unit->interface_text;
}

bool rp_unit_load(const RpBuild *build, RpUnit *unit, GError **error) {
  bool loaded = unit->package ? load_interface(unit, error) : load_source(build, unit, error);
  if (unit->interface_text)
    unit->interface_key = rp_key_from_bytes(unit->interface_text);
  return loaded;
}

// The interface is parsed lazily, because only an importer that misses the cache needs it.
static const RpInterface *get_interface(RpUnit *unit) {
  g_mutex_lock(&unit->interface_lock);
  if (!unit->interface_arena) {
    size_t length;
    const char *text = g_bytes_get_data(unit->interface_text, &length);
    unit->interface_arena = rp_arena_new();
    unit->interface = rp_interface_read(unit->interface_arena, text, length);
  }
  g_mutex_unlock(&unit->interface_lock);
  return unit->interface;
}

static bool normalise_source(RpUnit *unit, RpArena *arena, RpModule **module, GError **error) {
  *module = nullptr;
  if (!unit->interface_text)
    return true;
  const RpInterface **interfaces = RP_NEW(arena, const RpInterface *, unit->import_count);
  for (size_t i = 0; i < unit->import_count; i++) {
    RpUnit *import = unit->imports[i];
    if (!import)
      continue;
    if (!import->interface_text)
      return true;
    interfaces[i] = get_interface(import);
    if (!interfaces[i])
      return rp_set_error(error, "%s is damaged; build its package again", import->file);
  }

  RpDiagnostics *diagnostics = rp_diagnostics_new(arena);
  RpSyntax *syntax = rp_unit_parse(unit, arena, diagnostics);
  *module = rp_check_and_normalise(arena, diagnostics, syntax, interfaces,
                                   rp_export_index_new(arena, unit->std_package),
                                   unit->expected_name, unit->role);
  if (*module)
    (*module)->names_only = unit->names_only;
  else
    store_errors(unit, diagnostics);
  return true;
}

bool rp_unit_normalise(RpUnit *unit, RpArena *arena, RpModule **module, GError **error) {
  if (!normalise_source(unit, arena, module, error))
    return false;

  for (size_t i = 0; *module && i < unit->import_count; i++)
    if (unit->imports[i]->unfoldings)
      g_ptr_array_add((*module)->imports, (void *)unit->imports[i]->unfoldings);
  return true;
}

static void add_source_to_key(const RpUnit *unit, GChecksum *checksum) {
  rp_key_add_text(checksum, unit->source_key.hex);
  rp_key_add_text(checksum, unit->display_path);
  rp_key_add_text(checksum, unit->expected_name);
  rp_key_add_text(checksum, unit->names_only ? "names only" : "");
  rp_key_add_text(checksum, unit->role == RP_ROLE_PLAIN     ? ""
                            : unit->role == RP_ROLE_PROGRAM ? "main"
                                                            : "library");
  for (size_t i = 0; i < unit->import_count; i++)
    rp_key_add_text(checksum, unit->imports[i] ? unit->imports[i]->interface_key.hex : nullptr);
}

void rp_unit_add_to_key(const RpUnit *unit, GChecksum *checksum) {
  add_source_to_key(unit, checksum);

  for (size_t i = 0; i < unit->import_count; i++)
    rp_key_add_text(checksum, unit->imports[i] ? unit->imports[i]->unfoldings_key.hex : nullptr);
}

// Leaves `unit->unfoldings_file` NULL if the source has errors.
static bool make_unfoldings(const RpBuild *build, RpUnit *unit, GError **error) {
  bool is_complete = build->options->whole_program;
  GChecksum *checksum = rp_key_begin(is_complete ? "definitions" : "unfoldings");
  add_source_to_key(unit, checksum);
  RpKey key = rp_key_end(checksum);
  unit->unfoldings_file = rp_cache_get(&build->cache, &key);
  if (unit->unfoldings_file)
    return true;
  g_autoptr(RpArena) arena = rp_arena_new();
  RpModule *module;
  if (!normalise_source(unit, arena, &module, error))
    return false;
  if (module) {
    unit->unfoldings_file = (is_complete ? rp_write_all_definitions : rp_unfoldings_write)(module);
    rp_cache_put(&build->cache, &key, unit->unfoldings_file);
  }
  return true;
}

bool rp_unit_load_unfoldings(const RpBuild *build, RpUnit *unit, GError **error) {
  g_autofree char *file = nullptr;
  if (unit->package) {
    file = rp_package_get_unfoldings_path(unit->package, unit->module_path);
    unit->unfoldings_file = rp_file_read(file, nullptr);
  } else if (!make_unfoldings(build, unit, error)) {
    return false;
  }
  if (!unit->unfoldings_file)
    return true;
  unit->unfoldings = rp_unfoldings_open(unit->arena, unit->unfoldings_file);
  if (!unit->unfoldings)
    return rp_set_error(error, "%s is damaged; build its package again", file);
  g_strlcpy(unit->unfoldings_key.hex, unit->unfoldings->digest, sizeof unit->unfoldings_key.hex);
  return true;
}
