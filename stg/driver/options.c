#include "stg/driver/options.h"

#include <getopt.h>
#include <string.h>

#include "stg/driver/runtime_options.h"
#include "stg/optimise/optimise.h"
#include "stg/util/strings.h"
#include "toolchain.h"

enum {
  OPERAND = 1,
  OPTION_UNCHECKED = 256,
  OPTION_NAMES_ONLY,
  OPTION_NO_OPT,
  OPTION_DEBUG,
  OPTION_RUNTIME,
  OPTION_PACKAGE,
  OPTION_NO_STD,
  OPTION_STAGE,
  OPTION_LIBRARY,
  OPTION_LOADER,
  OPTION_PIC,
  OPTION_STATIC,
  OPTION_COMPARE,
  OPTION_HEAP,
  OPTION_BACKEND,
  OPTION_RTSOPTS,
  OPTION_WITH_RTSOPTS,
  OPTION_REPORT, // plus an RpReportFormat, so this is last
};

enum { MAX_JOBS = 1024 };

// Options are parsed with getopt_long, because GLib's parser cannot read -O0 or -lm.
static const char short_options[] = "-:o:O::i:I:D:X:l:L:j:vh";
static const struct option long_options[] = {
    {"unchecked", no_argument, nullptr, OPTION_UNCHECKED},
    {"names-only", no_argument, nullptr, OPTION_NAMES_ONLY},
    {"no-opt", required_argument, nullptr, OPTION_NO_OPT},
    {"debug", no_argument, nullptr, OPTION_DEBUG},
    {"runtime", required_argument, nullptr, OPTION_RUNTIME},
    {"package", required_argument, nullptr, OPTION_PACKAGE},
    {"no-std", no_argument, nullptr, OPTION_NO_STD},
    {"stage", required_argument, nullptr, OPTION_STAGE},
    {"library", no_argument, nullptr, OPTION_LIBRARY},
    {"loader", no_argument, nullptr, OPTION_LOADER},
    {"pic", no_argument, nullptr, OPTION_PIC},
    {"static", no_argument, nullptr, OPTION_STATIC},
    {"backend", required_argument, nullptr, OPTION_BACKEND},
    {"rtsopts", required_argument, nullptr, OPTION_RTSOPTS},
    {"with-rtsopts", required_argument, nullptr, OPTION_WITH_RTSOPTS},
    {"json", required_argument, nullptr, OPTION_REPORT + RP_REPORT_JSON},
    {"folded", required_argument, nullptr, OPTION_REPORT + RP_REPORT_FOLDED},
    {"folded-time", required_argument, nullptr, OPTION_REPORT + RP_REPORT_FOLDED_TIME},
    {"folded-allocation", required_argument, nullptr, OPTION_REPORT + RP_REPORT_FOLDED_ALLOCATION},
    {"folded-heap", required_argument, nullptr, OPTION_REPORT + RP_REPORT_FOLDED_HEAP},
    {"heap", no_argument, nullptr, OPTION_HEAP},
    {"html", required_argument, nullptr, OPTION_REPORT + RP_REPORT_HTML},
    {"compare", no_argument, nullptr, OPTION_COMPARE},
    {"verbose", no_argument, nullptr, 'v'},
    {"help", no_argument, nullptr, 'h'},
    {0},
};

const char *rp_command_options_get_help(void) {
  return "  -i DIR            Look for modules in DIR too\n"
         "  --package=DIR     Use the precompiled modules in DIR\n"
         "  --no-std          Do not use the standard library\n"
         "  -O0               Do not optimise\n"
         "  -O1               Optimise each module separately (the default of run)\n"
         "  -O2               Optimise the whole program (the default of build)\n"
         "  --no-opt=PASS     Leave out one pass\n"
         "  --unchecked       Leave out the run-time checks, for input that is type-checked\n"
         "  --names-only      Keep the names of functions, but not positions or variables\n"
         "  --backend=c       Generate C instead of machine code\n"
         "  --debug           Add debugging information, and link the debug runtime\n"
         "  --runtime=debug   Only link the debug runtime\n"
         "  --with-rtsopts=OPTIONS\n"
         "                    Build these runtime options into the program\n"
         "  --rtsopts=all     Accept runtime options that name a path, as run does\n"
         "  --rtsopts=ignore  Treat +RTS as an ordinary argument of the program\n"
         "  --static          Link statically, so that the program needs no other file\n"
         "  --library         Build an object for a host application, instead of a program\n"
         "  --loader          Let the program or library load code while it runs\n"
         "  --pic             Make position-independent code, as a library's packages must be\n"
         "  FILE.c            Compile this too\n"
         "  -I DIR, -D NAME   Pass to the preprocessor, for C and Haskell files\n"
         "  -X EXTENSION      Switch on a Haskell extension\n"
         "  FILE.o, FILE.a, FILE.so, -l NAME, -L DIR\n"
         "                    Pass to the linker\n"
         "  -j N              Compile at most N files at once\n"
         "  -v, --verbose     Show the commands that are run\n"
         "\nOptions of profile:\n"
         "  --heap            Report what is in the heap, and what retains it\n"
         "  --json=FILE       Write the profile as JSON too\n"
         "  --folded=FILE     Write stacks for a flame graph, weighted by words copied\n"
         "  --folded-time=FILE, --folded-allocation=FILE, --folded-heap=FILE\n"
         "                    The same for CPU time, bytes allocated, or bytes retained\n"
         "  --html=FILE       Write a page to explore\n"
         "  --compare A B     Show what changed between two JSON profiles, and run nothing\n";
}

static bool check_choice(const char *option, const char *value, GPtrArray *choices,
                         GError **error) {
  if (value && g_ptr_array_find_with_equal_func(choices, value, g_str_equal, nullptr))
    return true;
  g_autofree char *list = g_strjoinv(", ", (char **)choices->pdata);
  if (!value)
    return rp_set_error(error, "%s needs one of: %s", option, list);
  return rp_set_error(error, "unknown value '%s'; %s needs one of: %s", value, option, list);
}

static bool check_stage(const char *stage, GError **error) {
  g_autoptr(GPtrArray) stages = rp_strings_new();
  rp_strings_add(stages, "parse");
  rp_strings_add(stages, "normalise");
  rp_list_stages(stages);
  rp_strings_add(stages, "machine");
  rp_strings_add(stages, "assembly");
  rp_strings_add(stages, "c");
  return check_choice("--stage", stage, stages, error);
}

static bool disable_pass(RpCommandOptions *options, const char *name, GError **error) {
  g_autoptr(GPtrArray) passes = rp_strings_new();
  rp_list_optional_transformations(passes);
  rp_strings_add(options->disabled_passes, name);
  return check_choice("--no-opt", name, passes, error);
}

static bool report_invalid_inputs(const RpCommandOptions *options, GError **error) {
  return options->is_comparison
             ? rp_set_error(error, "--compare needs two profiles, and nothing else")
             : rp_set_error(error, "unexpected %s: the program's arguments go after --",
                            options->second_input);
}

char *rp_escape_operand(const char *path) {
  return g_strconcat(path[0] == '-' || path[0] == '@' ? "./" : "", path, nullptr);
}

static bool add_operand(RpCommandOptions *options, const char *path, GError **error) {
  g_autofree char *escaped_path = rp_escape_operand(path);
  if (g_str_has_suffix(path, ".c"))
    rp_strings_add(options->c_files, escaped_path);
  else if (g_regex_match_simple("\\.(o|a|so(\\.[0-9]+)*)$", path, 0, 0))
    rp_strings_add(options->link_inputs, escaped_path);
  else if (options->input && options->profiled && !options->second_input)
    options->second_input = path;
  else if (options->input && options->profiled)
    return report_invalid_inputs(options, error);
  else if (options->input)
    return rp_set_error(error, "two inputs, %s and %s: name only the main one", options->input,
                        path);
  else
    options->input = path;
  return true;
}

static bool add_flag(GPtrArray *flags, int letter, const char *value, GError **error) {
  if (!*value)
    return rp_set_error(error, "-%c needs a value", letter);
  g_ptr_array_add(flags, g_strdup_printf("-%c%s", letter, value));
  return true;
}

static bool set_jobs(RpCommandOptions *options, const char *value, GError **error) {
  guint64 jobs;
  if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_JOBS, &jobs, nullptr))
    return rp_set_error(error, "-j needs a number from 1 to %d, not '%s'", MAX_JOBS, value);
  options->jobs = jobs;
  return true;
}

static bool set_backend(RpCommandOptions *options, const char *name, GError **error) {
  options->backend = g_str_equal(name, "c") ? RP_BACKEND_C : RP_BACKEND_X86_64;
  if (options->backend == RP_BACKEND_C)
    return true;
  if (!g_str_equal(name, "x86-64"))
    return rp_set_error(error, "unknown value '%s'; --backend needs one of: c, x86-64", name);
  return options->backend == RP_TOOLCHAIN_BACKEND ||
         rp_set_error(error, "this installation has only --backend=c");
}

static bool apply_option(RpCommandOptions *options, int code, const char *value, GError **error) {
  switch (code) {
  case OPERAND:
    return add_operand(options, value, error);
  case 'o':
    options->output = value;
    return true;
  case 'O':
    options->optimised = g_strcmp0(value, "0") != 0;
    options->whole_program = value && *value >= '2';
    return !value || g_regex_match_simple("^[0-3]$", value, 0, 0) ||
           rp_set_error(error, "unknown option -O%s", value);
  case 'i':
    rp_strings_add(options->search_directories, value);
    return true;
  case 'I':
  case 'D':
    return add_flag(options->preprocessor_flags, code, value, error);
  case 'X':
    return add_flag(options->extensions, code, value, error);
  case 'l':
  case 'L':
    return add_flag(options->link_inputs, code, value, error);
  case 'j':
    return set_jobs(options, value, error);
  case 'v':
    options->verbose = true;
    return true;
  case OPTION_UNCHECKED:
    options->checked = false;
    return true;
  case OPTION_NAMES_ONLY:
    options->names_only = true;
    return true;
  case OPTION_NO_OPT:
    return disable_pass(options, value, error);
  case OPTION_DEBUG:
    options->debug_info = options->debug_runtime = true;
    return true;
  case OPTION_RUNTIME:
    options->debug_runtime = g_str_equal(value, "debug");
    return options->debug_runtime || g_str_equal(value, "default") ||
           rp_set_error(error, "unknown value '%s'; --runtime needs one of: default, debug", value);
  case OPTION_PACKAGE:
    rp_strings_add(options->packages, value);
    return true;
  case OPTION_NO_STD:
    options->uses_std = false;
    return true;
  case OPTION_LIBRARY:
  case OPTION_PIC:
    options->library |= code == OPTION_LIBRARY;
    options->position_independent = true;
    return true;
  case OPTION_LOADER:
    options->has_loader = true;
    return true;
  case OPTION_STATIC:
    options->links_statically = true;
    return true;
  case OPTION_RTSOPTS:
    options->has_option_policy = true;
    return rp_parse_option_policy(value, &options->option_policy, error);
  case OPTION_BACKEND:
    return set_backend(options, value, error);
  case OPTION_WITH_RTSOPTS:
    rp_strings_add(options->runtime_options, value);
    return true;
  case OPTION_HEAP:
    options->profiles_heap = true;
    return true;
  case OPTION_COMPARE:
    options->is_comparison = true;
    return true;
  case OPTION_REPORT ... OPTION_REPORT + RP_REPORT_COUNT - 1:
    options->reports[code - OPTION_REPORT] = value;
    return *value || rp_set_error(error, "a report needs the name of a file");
  case OPTION_STAGE:
    options->stage = value;
    return true;
  default:
    options->show_help = true;
    return true;
  }
}

static bool should_stop_parsing(const RpCommandOptions *options, unsigned accepts) {
  return options->show_help || (accepts & RP_ACCEPTS_ARGUMENTS && options->input);
}

static bool parse_arguments(RpCommandOptions *options, unsigned accepts, int argc, char **argv,
                            GError **error) {
  opterr = 0;
  while (!should_stop_parsing(options, accepts)) {
    const char *argument = argv[optind];
    int code = getopt_long(argc, argv, short_options, long_options, nullptr);
    if (code == -1)
      break;
    if (code == '?' || code == ':')
      return rp_set_error(error, code == '?' ? "unknown option %s" : "%s needs a value", argument);
    if (!apply_option(options, code, optarg, error))
      return false;
  }
  // The remaining arguments follow a `--`.
  if (options->profiled && !options->is_comparison)
    accepts |= RP_ACCEPTS_ARGUMENTS;
  while (optind < argc && !should_stop_parsing(options, accepts))
    if (!add_operand(options, argv[optind++], error))
      return false;
  options->arguments = argv + optind;
  return true;
}

static bool has_reports(const RpCommandOptions *options) {
  if (options->profiles_heap)
    return true;
  for (RpReportFormat report = 0; report < RP_REPORT_COUNT; report++)
    if (options->reports[report])
      return true;
  return false;
}

static bool check_accepted(const RpCommandOptions *options, unsigned accepts, const char *command,
                           GError **error) {
  const char *unsupported = nullptr;
  if (options->output && !(accepts & RP_ACCEPTS_OUTPUT))
    unsupported = "-o";
  else if (options->stage && !(accepts & RP_ACCEPTS_STAGE))
    unsupported = "--stage";
  else if (options->c_files->len && !(accepts & RP_ACCEPTS_C_FILES))
    unsupported = options->c_files->pdata[0];
  else if (options->link_inputs->len && !(accepts & RP_ACCEPTS_LINKING))
    unsupported = options->link_inputs->pdata[0];
  else if (options->library && !(accepts & RP_ACCEPTS_LIBRARY))
    unsupported = "--library";
  else if (options->has_loader && !(accepts & RP_ACCEPTS_LINKING))
    unsupported = "--loader";
  else if (!options->profiled && (options->is_comparison || has_reports(options)))
    unsupported = "the options of 'profile'";
  if (options->library && options->link_inputs->len && !unsupported)
    return rp_set_error(error, "--library does not take %s; link that with the host",
                        (const char *)options->link_inputs->pdata[0]);
  if (unsupported)
    return rp_set_error(error, "'%s' does not take %s", command, unsupported);

  if (options->is_comparison ? !options->second_input || has_reports(options)
                             : !!options->second_input)
    return report_invalid_inputs(options, error);
  if (!options->input && !(accepts & RP_ACCEPTS_NO_INPUT))
    return rp_set_error(error, "'%s' needs an input", command);
  if (accepts & RP_ACCEPTS_OUTPUT && !(options->output && *options->output))
    return rp_set_error(error, "'%s' needs -o and the name of its output", command);
  if ((options->has_option_policy || options->runtime_options->len) &&
      (options->library || !(accepts & RP_ACCEPTS_LINKING)))
    return rp_set_error(error, "--rtsopts and --with-rtsopts are only for programs");
  if (options->links_statically && (options->library || !(accepts & RP_ACCEPTS_LINKING)))
    return rp_set_error(error, "--static is only for programs");

  return !(accepts & RP_ACCEPTS_STAGE) || check_stage(options->stage, error);
}

bool rp_command_options_parse(RpCommandOptions *options, unsigned accepts, int argc, char **argv,
                              GError **error) {
  *options = (RpCommandOptions){
      .jobs = g_get_num_processors(),
      .profiled = accepts & RP_ACCEPTS_PROFILING,
      .backend = RP_TOOLCHAIN_BACKEND,
      .optimised = true,
      .whole_program = accepts & RP_DEFAULTS_TO_WHOLE_PROGRAM,
      .checked = true,
      .uses_std = true,
      .disabled_passes = rp_strings_new(),
      .search_directories = rp_strings_new(),
      .packages = rp_strings_new(),
      .c_files = rp_strings_new(),
      .preprocessor_flags = rp_strings_new(),
      .link_inputs = rp_strings_new(),
      .extensions = rp_strings_new(),
      .runtime_options = rp_strings_new(),
  };
  if (accepts & RP_ACCEPTS_PASS_THROUGH) {
    options->arguments = argv + 1;
    return true;
  }
  if (!parse_arguments(options, accepts, argc, argv, error))
    return false;
  options->whole_program &= accepts & RP_ACCEPTS_WHOLE_PROGRAM && !options->library;
  return options->show_help || check_accepted(options, accepts, argv[0], error);
}

void rp_command_options_clear(RpCommandOptions *options) {
  g_ptr_array_unref(options->disabled_passes);
  g_ptr_array_unref(options->search_directories);
  g_ptr_array_unref(options->packages);
  g_ptr_array_unref(options->c_files);
  g_ptr_array_unref(options->preprocessor_flags);
  g_ptr_array_unref(options->link_inputs);
  g_ptr_array_unref(options->extensions);
  g_ptr_array_unref(options->runtime_options);
}
