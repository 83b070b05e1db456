// `reprise cabal`: runs Cabal with the Haskell front end as its compiler.
#include "stg/driver/commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "stg/driver/ghc_directory.h"
#include "stg/util/strings.h"

#define STORE_OPTION "--store-dir"

static const char *const compiling_commands[] = {
    "bench",    "build", "configure", "exec", "freeze", "haddock", "install",
    "list-bin", "path",  "repl",      "run",  "test",   nullptr};
static const char *const directory_commands[] = {"clean", "sdist", nullptr};

static bool is_command_in(const char *const *commands, const char *argument) {
  for (const char *const *prefix = (const char *const[]){"v2-", "new-", nullptr}; *prefix; prefix++)
    if (g_str_has_prefix(argument, *prefix))
      return g_strv_contains(commands, argument + strlen(*prefix));
  return g_strv_contains(commands, argument);
}

// These options directly follow `command`, so the user's own options override them. The front end
// reports GHC's name and version, so Cabal would otherwise put its objects in the same directories
// as GHC's.
static void add_command_options(const RpBuild *build, const char *command, GPtrArray *argv) {
  bool compiles = is_command_in(compiling_commands, command);
  if (compiles || is_command_in(directory_commands, command))
    rp_strings_add(argv, "--builddir=dist-newstyle/reprise");
  if (!compiles)
    return;
  g_autofree char *bin_directory = rp_get_ghc_path(build, "bin");
  g_ptr_array_add(argv, g_strconcat("--with-compiler=", bin_directory, "/ghc", nullptr));
  g_ptr_array_add(argv, g_strconcat("--with-hc-pkg=", bin_directory, "/ghc-pkg", nullptr));
  rp_strings_add(argv, "--disable-executable-dynamic");
  // Haddock links its own copy of GHC, which would not find the package `reprise`.
  g_autofree char *database = rp_get_ghc_path(build, "package.conf.d");
  if (g_str_has_suffix(command, "haddock"))
    g_ptr_array_add(argv, g_strconcat("--haddock-option=--optghc=-package-db=", database, nullptr));
}

// Copies Cabal's global options, which precede the command, to `argv`. Returns the remaining
// arguments.
static char **add_global_options(char **arguments, const char *version, GPtrArray *argv) {
  g_autofree char *default_store =
      g_build_filename(g_get_user_state_dir(), "reprise", "store", nullptr);
  const char *store = default_store;
  for (; *arguments && **arguments == '-'; arguments++) {
    if (g_str_has_prefix(*arguments, STORE_OPTION "=")) {
      store = strchr(*arguments, '=') + 1;
    } else if (g_str_equal(*arguments, STORE_OPTION) && arguments[1]) {
      store = *++arguments;
    } else {
      rp_strings_add(argv, *arguments);
      if (g_str_equal(*arguments, "--config-file") && arguments[1])
        rp_strings_add(argv, *++arguments);
    }
  }
  g_ptr_array_add(argv, g_strconcat(STORE_OPTION "=", store, "/reprise-", version, nullptr));
  return arguments;
}

bool rp_execute_cabal_command(RpGraph *graph, GError **error) {
  RpBuild *build = graph->build;
  if (!rp_load_ghc_version(build, "cabal", error))
    return false;
  g_autoptr(GPtrArray) argv = rp_strings_new();
  rp_strings_add(argv, "cabal");
  char **command = add_global_options(build->options->arguments, build->ghc_version_key, argv);
  for (char **argument = command; *argument; argument++) {
    rp_strings_add(argv, *argument);
    if (argument == command)
      add_command_options(build, *command, argv);
  }
  execvp("cabal", (char **)argv->pdata);
  return rp_set_error(error, "cannot run cabal: %s; on Debian, install cabal-install",
                      g_strerror(errno));
}
