#include "stg/driver/input.h"

#include "stg/driver/ghc_directory.h"
#include "stg/driver/haskell.h"
#include "stg/driver/link_plan.h"

static bool is_haskell(const char *path) {
  return g_str_has_suffix(path, ".hs") || g_str_has_suffix(path, ".lhs");
}

bool rp_translate_input(RpBuild *build, GError **error) {
  const char *input = build->options->input;
  if (is_haskell(input))
    return rp_load_ghc_version(build, input, error) && rp_translate_haskell(build, error);
  if (g_str_has_suffix(input, RP_LINK_PLAN_SUFFIX))
    return rp_load_ghc_version(build, input, error) && rp_apply_link_plan(build, input, error);
  g_autofree char *lower_case_path = g_ascii_strdown(input, -1);
  return !is_haskell(lower_case_path) ||
         rp_set_error(error, "%s: GHC needs a name that ends in .hs or .lhs, in lower case", input);
}
