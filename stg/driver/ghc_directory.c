#include "stg/driver/ghc_directory.h"

char *rp_get_ghc_path(const RpBuild *build, const char *name) {
  return g_build_filename(build->library_directory, "ghc", name, nullptr);
}

bool rp_load_ghc_version(RpBuild *build, const char *needed_by, GError **error) {
  g_autofree char *path = rp_get_ghc_path(build, "version");
  g_autofree char *key = nullptr;
  if (!g_file_get_contents(path, &key, nullptr, nullptr))
    return rp_set_error(
        error, "%s needs the Haskell front end; build it with: mk/bootstrap --with-ghc", needed_by);
  build->ghc_version_key = rp_arena_printf(build->arena, "%s", key);
  return true;
}
