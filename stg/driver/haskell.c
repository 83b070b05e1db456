// Note [GHC's working directory]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// GHC skips a module whose interface and object are up to date, so it needs the files of the
// previous build. They are stored as one cache entry, which is unpacked into the scratch directory
// and packed again afterwards. So, as for STG, builds need no locks and the cache may be deleted at
// any time.
#include "stg/driver/haskell.h"

#include "stg/driver/files.h"
#include "stg/driver/ghc_directory.h"
#include "stg/driver/link_plan.h"
#include "stg/driver/tools.h"
#include "stg/util/strings.h"

#define SNAPSHOT_TYPE G_VARIANT_TYPE("a(ayay)")

static bool unpack_snapshot(GBytes *snapshot, const char *directory, GError **error) {
  g_autoptr(GVariant) files =
      g_variant_ref_sink(g_variant_new_from_bytes(SNAPSHOT_TYPE, snapshot, false));
  for (size_t i = 0; i < g_variant_n_children(files); i++) {
    const char *name;
    g_autoptr(GVariant) contents = nullptr;
    g_variant_get_child(files, i, "(^&ay@ay)", &name, &contents);
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(contents);
    if (!rp_file_write(path, bytes, 0600, error))
      return false;
  }
  return true;
}

static GBytes *pack_snapshot(const char *directory, GError **error) {
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(SNAPSHOT_TYPE);
  g_autoptr(GPtrArray) names = rp_list_files_recursively(directory, "");
  for (unsigned i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(directory, names->pdata[i], nullptr);
    g_autoptr(GBytes) bytes = rp_file_read(path, error);
    if (!bytes)
      return nullptr;
    g_variant_builder_add(&builder, "(^ay@ay)", names->pdata[i],
                          g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true));
  }
  g_autoptr(GVariant) files = g_variant_ref_sink(g_variant_builder_end(&builder));
  return g_variant_get_data_as_bytes(files);
}

static GPtrArray *make_ghc_flags(const RpBuild *build) {
  const RpCommandOptions *options = build->options;
  GPtrArray *flags = rp_strings_new();
  rp_add_shell_words(flags, "-v0 -no-user-package-db -package-env=- -O2 -optc-O2 -optc-fPIC -i");
  g_autofree char *source_directory = g_path_get_dirname(options->input);
  g_ptr_array_add(flags, g_strconcat("-i", source_directory, nullptr));
  for (unsigned i = 0; i < options->search_directories->len; i++)
    g_ptr_array_add(flags, g_strconcat("-i", options->search_directories->pdata[i], nullptr));
  rp_strings_add_all(flags, options->extensions);
  rp_strings_add_all(flags, options->preprocessor_flags);
  g_ptr_array_add(flags, g_strconcat("-I", build->include_directory, nullptr));
  if (options->library)
    rp_strings_add(flags, "-no-hs-main");
  if (!options->optimised)
    rp_strings_add(flags, "-O0");
  if (options->debug_info || options->profiled) // Note [Origins]
    rp_strings_add(flags, "-g");
  // Without inlining, a wrapper such as `shift` returns an action, and the capture is attributed to
  // the code that runs that action instead of the call of `shift`.
  if (options->profiled && !options->optimised)
    rp_strings_add(flags, "-fno-ignore-interface-pragmas");
  const char *extra_flags = g_getenv("REPRISE_GHC_FLAGS");
  if (extra_flags && *extra_flags)
    rp_add_shell_words(flags, extra_flags);
  return flags;
}

static RpKey make_snapshot_key(const RpBuild *build, const GPtrArray *flags) {
  g_autofree char *directory = g_get_current_dir();
  GChecksum *checksum = rp_key_begin("GHC's working directory");
  rp_key_add_text(checksum, build->ghc_version_key);
  rp_key_add_text(checksum, directory);
  rp_key_add_text(checksum, build->options->input);
  rp_key_add_strings(checksum, flags);
  return rp_key_end(checksum);
}

// The exporter compiles the C files too, since it knows where GHC's headers are.
static bool run_exporter(const RpBuild *build, const char *working_directory,
                         const GPtrArray *flags, GError **error) {
  const char *input = build->options->input;
  g_autoptr(GPtrArray) argv = rp_strings_new();
  g_ptr_array_add(argv, rp_get_ghc_path(build, "bin/ghc"));
  g_ptr_array_add(argv, g_strconcat("--link-plan=", working_directory, nullptr));
  g_ptr_array_add(argv, rp_escape_operand(input));
  rp_strings_add_all(argv, flags);
  rp_strings_add_all(argv, build->options->c_files);
  g_ptr_array_set_size(build->options->c_files, 0);
  return rp_run_tool(build, argv, "run", nullptr) ||
         rp_set_error(error, "GHC could not compile %s", input);
}

static bool export_program(RpBuild *build, const char *working_directory, GError **error) {
  g_autoptr(GPtrArray) flags = make_ghc_flags(build);
  RpKey key = make_snapshot_key(build, flags);
  g_autoptr(GBytes) old_snapshot = rp_cache_get(&build->cache, &key);
  if (old_snapshot && !unpack_snapshot(old_snapshot, working_directory, error))
    return false;
  if (!run_exporter(build, working_directory, flags, error))
    return false;
  g_autoptr(GBytes) new_snapshot = pack_snapshot(working_directory, error);
  if (new_snapshot)
    rp_cache_put(&build->cache, &key, new_snapshot);
  return new_snapshot;
}

bool rp_translate_haskell(RpBuild *build, GError **error) {
  g_autofree char *working_directory = rp_scratch_make_path(&build->scratch, "haskell", error);
  if (!working_directory || !export_program(build, working_directory, error))
    return false;
  g_autofree char *plan =
      g_build_filename(working_directory, "Program" RP_LINK_PLAN_SUFFIX, nullptr);
  return rp_apply_link_plan(build, plan, error);
}
