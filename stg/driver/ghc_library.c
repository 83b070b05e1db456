// Note [Exporting on first use]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stg/ghc/prepare divides each library into parts, and writes the exporter's arguments for a part
// to libraries/PART.args. A module is a part by itself, named by its module path, and is compiled
// against the installed interfaces, as in GHC's own build. The part named by the library's prefix
// has its C files, and all its modules if they import each other through boot files.
#include "stg/driver/ghc_library.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "stg/driver/embedded.h"
#include "stg/driver/files.h"
#include "stg/driver/ghc_directory.h"
#include "stg/driver/parallel.h"
#include "stg/driver/tools.h"
#include "stg/util/strings.h"

typedef struct Part {
  const char *name;
  const char *arguments_path;
  GBytes *archive;
} Part;

static void free_part(void *part) {
  g_bytes_unref(((Part *)part)->archive);
}

static bool run_exporter(RpBuild *build, const Part *part, const char *directory, GError **error) {
  if (!atomic_flag_test_and_set(&build->has_announced_export))
    fputs("reprise: compiling modules of GHC's libraries for their first use\n", stderr);
  g_autoptr(GPtrArray) argv = rp_strings_new();
  rp_add_shell_words(argv, "env -C");
  g_ptr_array_add(argv, rp_get_ghc_path(build, "source"));
  rp_strings_add(argv, "../bin/ghc");
  g_ptr_array_add(argv, g_strconcat("@", part->arguments_path, nullptr));
  g_ptr_array_add(argv, g_strconcat("-odir=", directory, nullptr));
  g_ptr_array_add(argv, g_strconcat("-stubdir=", directory, nullptr));
  // For a single module, -hidir would hide the installed interfaces. GHC 9.0 puts the value of -o
  // into its messages for absent arguments, and without that text it would inline differently.
  if (strchr(part->name, '/')) {
    g_ptr_array_add(argv, g_strconcat("-ohi=", directory, "/module.hi", nullptr));
    rp_strings_add(argv, "-o");
    g_ptr_array_add(argv, g_strconcat(directory, "/module.o", nullptr));
  } else {
    g_ptr_array_add(argv, g_strconcat("-hidir=", directory, nullptr));
  }
  return rp_run_tool(build, argv, "run", nullptr) ||
         rp_set_error(error, "cannot compile %s of GHC's libraries", part->name);
}

static GBytes *export_part(RpBuild *build, const Part *part, GError **error) {
  g_autofree char *name = g_strconcat(part->name, ".export", nullptr);
  g_autofree char *relative_path = rp_scratch_make_path(&build->scratch, name, error);
  g_autofree char *directory =
      relative_path ? g_canonicalize_filename(relative_path, nullptr) : nullptr;
  if (!directory || !run_exporter(build, part, directory, error))
    return nullptr;

  g_autoptr(GPtrArray) names = rp_list_files_recursively(directory, ".o");
  g_autoptr(GPtrArray) objects = rp_strings_new();
  for (unsigned i = 0; i < names->len; i++)
    g_ptr_array_add(objects, g_build_filename(directory, names->pdata[i], nullptr));
  g_autofree char *archive = g_build_filename(directory, "part.a", nullptr);
  return rp_archive_objects(build, objects, archive, error) ? rp_file_read(archive, error)
                                                            : nullptr;
}

static bool load_part(void *item, void *context, GError **error) {
  Part *part = item;
  RpBuild *build = context;
  GChecksum *checksum = rp_key_begin("GHC's library");
  rp_key_add_text(checksum, build->ghc_version_key);
  rp_key_add_text(checksum, part->name);
  RpKey key = rp_key_end(checksum);
  if ((part->archive = rp_cache_get(&build->cache, &key)))
    return true;

  // The lock makes concurrent builds wait for one export, instead of repeating it.
  g_autofree char *lock_path = g_strconcat(build->cache.directory, "-locks/", part->name, nullptr);
  int lock = rp_lock_directory(lock_path, nullptr);
  part->archive = rp_cache_get(&build->cache, &key);
  if (!part->archive && (part->archive = export_part(build, part, error)))
    rp_cache_put(&build->cache, &key, part->archive);
  if (lock >= 0)
    close(lock);
  return part->archive;
}

static bool add_system_libraries(RpBuild *build, const Part *part, GError **error) {
  g_autoptr(GBytes) arguments = rp_file_read(part->arguments_path, error);
  if (!arguments)
    return false;
  g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(arguments, nullptr), "\n", -1);
  for (char **line = lines; *line; line++)
    if (g_str_has_prefix(*line, "-l"))
      rp_strings_add(build->library_inputs, *line);
  return true;
}

static bool add_link_inputs(RpBuild *build, const Part *part, GError **error) {
  g_autofree char *name = g_strconcat(part->name, ".a", nullptr);
  bool has_code;
  if (!rp_read_embedded_modules(build->embedded, name, part->archive, &has_code, error))
    return false;
  if (has_code) {
    char *path = rp_scratch_write(&build->scratch, name, part->archive, error);
    if (!path)
      return false;
    g_ptr_array_add(build->library_inputs, path);
  }
  return add_system_libraries(build, part, error);
}

// Returns whether a part called `name` exists. Adds it to `parts` unless it was selected earlier.
static bool select_part(RpBuild *build, const char *name, GPtrArray *parts) {
  g_autofree char *directory = rp_get_ghc_path(build, "libraries");
  const char *arguments_path = rp_arena_printf(build->arena, "%s/%s.args", directory, name);
  if (!g_file_test(arguments_path, G_FILE_TEST_EXISTS))
    return false;
  if (g_hash_table_add(build->library_parts, (void *)name)) {
    Part *part = RP_NEW(build->arena, Part, 1);
    *part = (Part){.name = name, .arguments_path = arguments_path};
    g_ptr_array_add(parts, part);
  }
  return true;
}

bool rp_add_ghc_libraries(RpBuild *build, const GPtrArray *module_paths, GError **error) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_part);
  for (unsigned i = 0; i < module_paths->len; i++) {
    const char *path = module_paths->pdata[i];
    const char *prefix = rp_arena_printf(build->arena, "%.*s", (int)strcspn(path, "/"), path);
    bool has_shared_part = select_part(build, prefix, parts);
    if (!select_part(build, path, parts) && !has_shared_part)
      return rp_set_error(error,
                          "the program needs the module %s, which has no STG: it is part of the "
                          "compiler GHC, or its package was not built by Reprise",
                          path);
  }
  if (!rp_run_tasks(build->options->jobs, parts, load_part, build, error))
    return false;
  for (unsigned i = 0; i < parts->len; i++)
    if (!add_link_inputs(build, parts->pdata[i], error))
      return false;
  return true;
}
