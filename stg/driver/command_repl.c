// `reprise repl`, which executes the host application in stg/tools/repl.
#include <errno.h>
#include <unistd.h>

#include "stg/driver/commands.h"
#include "stg/driver/serve/image.h"
#include "stg/util/strings.h"

static void add_server_options(GPtrArray *argv, const RpCommandOptions *options) {
  rp_strings_add(argv, "-i.");
  rp_add_search_options(argv, options);
  if (!options->optimised)
    rp_strings_add(argv, "-O0");
  if (options->debug_info)
    rp_strings_add(argv, "--debug");
  if (options->verbose)
    rp_strings_add(argv, "--verbose");
  for (guint i = 0; i < options->disabled_passes->len; i++)
    g_ptr_array_add(argv, g_strconcat("--no-opt=", options->disabled_passes->pdata[i], nullptr));
  rp_strings_add_all(argv, options->preprocessor_flags);
  rp_strings_add_all(argv, options->c_files);
  rp_strings_add_all(argv, options->link_inputs);
}

bool rp_execute_repl_command(RpGraph *graph, GError **error) {
  const RpBuild *build = graph->build;
  const RpCommandOptions *options = build->options;
  if (options->backend != RP_BACKEND_X86_64 || !options->checked || !options->uses_std)
    return rp_set_error(error, "'repl' needs the x86-64 back end, the run-time checks and the "
                               "standard library");
  g_autoptr(GPtrArray) argv = rp_strings_new();
  g_ptr_array_add(argv, g_build_filename(build->library_directory,
                                         options->debug_runtime ? "repl-debug" : "repl", nullptr));
  g_ptr_array_add(argv, g_file_read_link("/proc/self/exe", nullptr));
  g_ptr_array_add(argv, options->runtime_options->len
                            ? g_strjoinv(" ", (char **)options->runtime_options->pdata)
                            : g_strdup(""));
  rp_strings_add(argv, options->input ?: "");
  add_server_options(argv, options);
  execv(argv->pdata[0], (char **)argv->pdata);
  return rp_set_error(error, "cannot run %s: %s", (const char *)argv->pdata[0], g_strerror(errno));
}
