#include "stg/driver/build.h"

#include "reprise/config.h"
#include "stg/driver/files.h"
#include "stg/util/strings.h"

static const char self_executable_path[] = "/proc/self/exe";

static bool find_install_prefix(RpBuild *build, GError **error) {
  g_autofree char *executable = g_file_read_link(self_executable_path, error);
  if (!executable)
    return false;
  g_autofree char *prefix = g_canonicalize_filename("../..", executable);
  build->include_directory = rp_arena_printf(build->arena, "%s/include", prefix);
  build->library_directory = rp_arena_printf(build->arena, "%s/lib/reprise", prefix);
  build->std_package = rp_arena_printf(build->arena, "%s/packages/std", build->library_directory);
  return true;
}

static bool hash_headers(RpBuild *build, GError **error) {
  g_autofree char *directory = g_build_filename(build->include_directory, "reprise", nullptr);
  g_autoptr(GPtrArray) names = rp_list_files_recursively(directory, "");
  if (names->len == 0)
    return rp_set_error(error, "the installation is incomplete: %s is missing", directory);

  g_autoptr(GChecksum) checksum = rp_key_begin("headers");
  for (unsigned i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(directory, names->pdata[i], nullptr);
    g_autoptr(GBytes) header = rp_file_read(path, error);
    if (!header)
      return false;
    rp_key_add_bytes(checksum, header);
  }
  build->headers_key = rp_key_end(g_steal_pointer(&checksum));
  return true;
}

bool rp_build_init(RpBuild *build, RpCommandOptions *options, GError **error) {
  GChecksum *checksum = rp_key_begin("reprise " RP_VERSION);
  rp_key_add_file_metadata(checksum, self_executable_path);
  *build = (RpBuild){.options = options,
                     .arena = rp_arena_new(),
                     .compiler_key = rp_key_end(checksum),
                     .library_parts = g_hash_table_new(g_str_hash, g_str_equal),
                     .library_inputs = rp_strings_new()};
  return rp_cache_init(&build->cache, error) && find_install_prefix(build, error) &&
         hash_headers(build, error);
}

void rp_build_clear(RpBuild *build) {
  rp_scratch_clear(&build->scratch);
  g_clear_pointer(&build->embedded, g_hash_table_unref);
  g_hash_table_unref(build->library_parts);
  g_ptr_array_unref(build->library_inputs);
  rp_cache_clear(&build->cache);
  rp_arena_free(build->arena);
}
