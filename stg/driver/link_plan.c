#include "stg/driver/link_plan.h"

#include <string.h>

#include "stg/driver/embedded.h"
#include "stg/driver/files.h"
#include "stg/driver/ghc_directory.h"
#include "stg/driver/package.h"
#include "stg/driver/runtime_options.h"
#include "stg/util/strings.h"

// Applies GHC's -rtsopts and -with-rtsopts. The options of `reprise` override them.
static bool add_runtime_options(RpCommandOptions *options, const char *policy, const char *text,
                                GError **error) {
  if (*text)
    g_ptr_array_insert(options->runtime_options, 0, g_strdup(text));
  if (!*policy || options->has_option_policy)
    return true;
  options->has_option_policy = true;
  return rp_parse_option_policy(policy, &options->option_policy, error);
}

// An object that contains only STG is not passed to the linker, so that the program can be cached.
static bool add_input(RpBuild *build, const char *input, GError **error) {
  bool has_code = true;
  if (input[0] != '-' && (g_str_has_suffix(input, ".o") || g_str_has_suffix(input, ".a"))) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(input, false, error);
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : nullptr;
    if (!contents || !rp_read_embedded_modules(build->embedded, input, contents, &has_code, error))
      return false;
  }
  if (has_code)
    rp_strings_add(build->options->link_inputs, input);
  return true;
}

// The package's machine code is not position-independent, so a library recompiles the package's
// STG. The functions that the host calls are unknown here, so the library keeps the entire C
// interface.
static bool add_core_libraries(RpBuild *build, GError **error) {
  RpCommandOptions *options = build->options;
  g_autofree char *package = g_build_filename(build->library_directory, "packages", "ghc", nullptr);
  if (!options->library) {
    rp_strings_add(options->packages, package);
    return true;
  }
  g_ptr_array_add(options->search_directories, rp_get_ghc_path(build, "stg"));
  rp_strings_add(
      options->link_inputs,
      "-Wl,--gc-sections,--gc-keep-exported,-u,rp_program,-u,hs_init,-u,hs_free_stable_ptr");
  g_autofree char *archive = rp_package_get_archive_path(build, package);
  return add_input(build, archive, error);
}

static const char *skip_field(const char *field) {
  return field + strlen(field) + 1;
}

bool rp_apply_link_plan(RpBuild *build, const char *path, GError **error) {
  RpCommandOptions *options = build->options;
  g_autoptr(GBytes) plan = rp_file_read(path, error);
  if (!plan)
    return false;
  size_t length;
  const char *policy = g_bytes_get_data(plan, &length);
  const char *end = policy + length;
  const char *text = skip_field(policy);
  if (text >= end)
    return rp_set_error(error, "%s is not a link plan", path);
  if (!add_runtime_options(options, policy, text, error))
    return false;
  build->embedded = rp_embedded_table_new();
  for (const char *input = skip_field(text); input < end; input = skip_field(input))
    if (!add_input(build, input, error))
      return false;

  g_autofree char *directory = g_path_get_dirname(path);
  build->generated_prefix = rp_arena_printf(build->arena, "%s/", directory);
  options->input = rp_arena_printf(build->arena, "%s/Program.stg", directory);
  options->checked = false;
  options->uses_std = false;
  g_ptr_array_set_size(options->search_directories, 0);
  return add_core_libraries(build, error);
}
