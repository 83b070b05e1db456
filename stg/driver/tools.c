#include "stg/driver/tools.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "stg/util/strings.h"
#include "toolchain.h"

static const char generated_c_flags[] =
    "-std=gnu23 -fno-pie -fno-strict-aliasing -fwrapv -fno-stack-protector "
    "-fno-fast-math -fno-math-errno "
#ifdef __x86_64__
    "-fcf-protection=none "
#endif
// A foreign declaration gives only the sizes of its C types, but this sanitizer needs the exact
// types.
#if defined(__clang__) && __has_feature(undefined_behavior_sanitizer)
    "-fno-sanitize=function "
#endif
    // The compiler must not treat a foreign call as a builtin: Note [Exact floating point].
    "-fno-builtin -ffp-contract=off "
    "-fno-tree-slp-vectorize -fno-asynchronous-unwind-tables -fomit-frame-pointer "
    "-ffunction-sections -fdata-sections -w";

static const char handwritten_c_flags[] =
    "-std=gnu23 -D_GNU_SOURCE -fno-strict-aliasing -ffunction-sections -fdata-sections";

void rp_add_shell_words(GPtrArray *argv, const char *text) {
  g_auto(GStrv) words = nullptr;
  if (!g_shell_parse_argv(text, nullptr, &words, nullptr)) {
    rp_strings_add(argv, text);
    return;
  }
  for (char **word = words; *word; word++)
    rp_strings_add(argv, *word);
}

static void print_command(const GPtrArray *argv) {
  g_autofree char *line = g_strjoinv(" ", (char **)argv->pdata);
  fprintf(stderr, "%s\n", line);
}

bool rp_run_tool(const RpBuild *build, const GPtrArray *argv, const char *task, GError **error) {
  if (build->options->verbose)
    print_command(argv);

  // Leaving descriptors open lets GLib use posix_spawn, which does not copy the address space.
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES;
  g_autofree char *output = nullptr;
  g_autofree char *messages = nullptr;
  int status;
  bool has_run = g_spawn_sync(nullptr, (char **)argv->pdata, nullptr, flags, nullptr, nullptr,
                              &output, &messages, &status, error);
  if (has_run)
    fprintf(stderr, "%s%s", output, messages);
  if (has_run && g_spawn_check_wait_status(status, error))
    return true;
  g_prefix_error(error, "%s failed to %s: ", (const char *)argv->pdata[0], task);
  return false;
}

static GPtrArray *make_c_compiler_command(void) {
  const char *override = g_getenv("REPRISE_CC");
  GPtrArray *argv = rp_strings_new();
  rp_add_shell_words(argv, override && *override ? override : RP_TOOLCHAIN_CC);
  return argv;
}

// Detects a missing or truncated output. An ELF file ends with its section header table; other
// formats, such as bitcode, are not checked.
static bool is_complete_output(const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
  size_t length = file ? g_mapped_file_get_length(file) : 0;
  if (length < sizeof(Elf64_Ehdr))
    return false;
  const Elf64_Ehdr *header = (const void *)g_mapped_file_get_contents(file);
  return memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
         header->e_shoff + (size_t)header->e_shnum * header->e_shentsize <= length;
}

// The output is checked, because a truncated file would stay in the cache after the cause was
// fixed.
static bool run_with_output(const RpBuild *build, GPtrArray *argv, const char *output,
                            const char *task, GError **error) {
  rp_strings_add(argv, "-o");
  rp_strings_add(argv, output);
  if (!rp_run_tool(build, argv, task, error))
    return false;
  return is_complete_output(output) ||
         rp_set_error(error, "%s failed to %s: its output is missing or truncated",
                      (const char *)argv->pdata[0], task);
}

static bool run_c_compiler(const RpBuild *build, GPtrArray *argv, const char *output,
                           const char *task, GError **error) {
  const char *compiler = argv->pdata[0];
  g_autofree char *compiler_path = g_find_program_in_path(compiler);
  if (!compiler_path)
    return rp_set_error(
        error, "cannot find the C compiler '%s'; install it, or name another in REPRISE_CC",
        compiler);
  return run_with_output(build, argv, output, task, error);
}

static GPtrArray *make_compile_command(const RpBuild *build, const char *flags) {
  GPtrArray *argv = make_c_compiler_command();
  rp_add_shell_words(argv, "-c " RP_TOOLCHAIN_CFLAGS);
  rp_strings_add(argv, build->options->optimised ? "-O2" : "-O0");
  rp_add_shell_words(argv, flags);
  if (build->options->debug_info)
    rp_strings_add(argv, "-gdwarf-4");
  if (build->options->position_independent)
    rp_add_shell_words(argv, "-fPIC -fvisibility=hidden");
  return argv;
}

static GPtrArray *make_generated_text_command(const RpBuild *build) {
  if (build->options->backend == RP_BACKEND_C)
    return make_compile_command(build, generated_c_flags);
  GPtrArray *argv = rp_strings_new();
  rp_add_shell_words(argv, RP_TOOLCHAIN_AS " --64");
  return argv;
}

RpKey rp_make_toolchain_key(const RpBuild *build) {
  g_autoptr(GPtrArray) argv = make_generated_text_command(build);
  g_autofree char *tool = g_find_program_in_path(argv->pdata[0]);
  GChecksum *checksum = rp_key_begin("toolchain");
  rp_key_add_strings(checksum, argv);
  rp_key_add_file_metadata(checksum, tool);
  rp_key_add_text(checksum, build->headers_key.hex);
  return rp_key_end(checksum);
}

static bool compile_c_file(const RpBuild *build, GPtrArray *argv, const char *source,
                           const char *object, const char *task, GError **error) {
  g_ptr_array_add(argv, g_strconcat("-I", build->include_directory, nullptr));
  rp_strings_add(argv, source);
  return run_c_compiler(build, argv, object, task, error);
}

bool rp_compile_generated_text(const RpBuild *build, const char *source, const char *object,
                               const char *origin, GError **error) {
  g_autoptr(GPtrArray) argv = make_generated_text_command(build);
  g_autofree char *task = g_strconcat("compile the code for ", origin, nullptr);
  if (build->options->backend == RP_BACKEND_C)
    return compile_c_file(build, argv, source, object, task, error);
  rp_strings_add(argv, source);
  return run_with_output(build, argv, object, task, error);
}

bool rp_compile_handwritten_c(const RpBuild *build, const char *source, const char *object,
                              GError **error) {
  g_autoptr(GPtrArray) argv = make_compile_command(build, handwritten_c_flags);
  g_autofree char *task = g_strconcat("compile ", source, nullptr);
  rp_strings_add_all(argv, build->options->preprocessor_flags);
  return compile_c_file(build, argv, source, object, task, error);
}

bool rp_link_objects(const RpBuild *build, const GPtrArray *inputs, const char *program,
                     GError **error) {
  g_autoptr(GPtrArray) argv = make_c_compiler_command();
  rp_add_shell_words(argv, RP_TOOLCHAIN_LDFLAGS
                     " -no-pie -fno-fast-math -Wl,--gc-sections -Wl,--as-needed");
  if (!build->options->debug_info)
    rp_strings_add(argv, "-Wl,--strip-debug");
  if (build->options->links_statically)
    rp_strings_add(argv, "-static");
  rp_strings_add(argv, "-Wl,--start-group");
  rp_strings_add_all(argv, inputs);
  rp_add_shell_words(argv, "-Wl,--end-group " RP_TOOLCHAIN_LIBS);
  return run_c_compiler(build, argv, program, "link the program", error);
}

bool rp_merge_objects(const RpBuild *build, const GPtrArray *inputs, const char *object,
                      GError **error) {
  g_autoptr(GPtrArray) argv = make_c_compiler_command();
  rp_add_shell_words(argv, "-r -nostdlib -no-pie -w -fno-sanitize=all -Wl,--start-group");
  rp_strings_add_all(argv, inputs);
  rp_strings_add(argv, "-Wl,--end-group");
  return run_c_compiler(build, argv, object, "merge the object files", error);
}

bool rp_localise_symbols(const RpBuild *build, const char *object, GError **error) {
  g_autoptr(GPtrArray) argv = rp_strings_new();
  rp_add_shell_words(argv,
                     RP_TOOLCHAIN_OBJCOPY " --wildcard -L '*[$.]*' -L '!rp_library_*' -L 'rp_*'");
  // A COMDAT group with local symbols would displace another object's group of the same name.
  rp_strings_add(argv, "--remove-section=.group");
  rp_strings_add(argv, object);
  return rp_run_tool(build, argv, "localise the library's symbols", error);
}

bool rp_archive_objects(const RpBuild *build, const GPtrArray *objects, const char *archive,
                        GError **error) {
  g_autoptr(GPtrArray) argv = rp_strings_new();
  rp_add_shell_words(argv, RP_TOOLCHAIN_AR " rcsD");
  rp_strings_add(argv, archive);
  rp_strings_add_all(argv, objects);
  return rp_run_tool(build, argv, "make the archive", error);
}
