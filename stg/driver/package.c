#include "stg/driver/package.h"

#include <string.h>
#include <unistd.h>

#include "stg/driver/files.h"

static const char *const variants[] = {[false] = "unchecked", [true] = "checked"};

static const char *get_variant_name(const RpBuild *build) {
  return variants[build->options->checked];
}

static char *make_archive_path(const char *package, const char *variant_name) {
  return g_strdup_printf("%s/%s.a", package, variant_name);
}

static char *make_manifest_path(const RpBuild *build, const char *package) {
  return g_strdup_printf("%s/%s.json", package, get_variant_name(build));
}

char *rp_package_get_interface_path(const char *package, const char *module_path) {
  return g_strdup_printf("%s/%s" RP_INTERFACE_SUFFIX, package, module_path);
}

char *rp_package_get_unfoldings_path(const char *package, const char *module_path) {
  return g_strdup_printf("%s/%s.stu", package, module_path);
}

char *rp_package_get_archive_path(const RpBuild *build, const char *package) {
  return make_archive_path(package, get_variant_name(build));
}

void rp_package_remove_archives(const char *package) {
  for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
    g_autofree char *path = make_archive_path(package, variants[i]);
    unlink(path);
  }
}

bool rp_package_write_imports(const RpBuild *build, const char *package, json_t *imports,
                              GError **error) {
  g_autoptr(json_t) manifest =
      json_pack("{s:s, s:b, s:b, s:O}", "runtime", build->headers_key.hex, "pic",
                build->options->position_independent, "c", build->options->backend == RP_BACKEND_C,
                "imports", imports);
  char *text = json_dumps(manifest, JSON_INDENT(1));
  g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
  g_autofree char *path = make_manifest_path(build, package);
  return rp_file_write(path, bytes, 0666, error);
}

json_t *rp_package_read_imports(const RpBuild *build, const char *package, GError **error) {
  g_autofree char *archive = rp_package_get_archive_path(build, package);
  g_autofree char *path = make_manifest_path(build, package);
  g_autoptr(json_t) manifest = json_load_file(path, 0, nullptr);
  const char *runtime;
  json_t *imports;
  bool has_code = g_file_test(archive, G_FILE_TEST_IS_REGULAR);
  if (!has_code && manifest)
    rp_set_error(error, "the %s code of the package %s is unfinished or outdated; build it again",
                 get_variant_name(build), package);
  else if (!has_code)
    rp_set_error(error,
                 "the package %s has no %s code; build the program and its packages all with "
                 "--unchecked, or all without",
                 package, get_variant_name(build));
  else if (json_unpack(manifest, "{s:s, s:o}", "runtime", &runtime, "imports", &imports) != 0)
    rp_set_error(error, "%s is damaged; build its package again", path);
  else if (!g_str_equal(runtime, build->headers_key.hex))
    rp_set_error(error, "the package %s is for another version of the runtime; build it again",
                 package);
  else if (build->options->library && !json_is_true(json_object_get(manifest, "pic")))
    rp_set_error(error, "a library needs the package %s to be built with --pic", package);
  // Machine code calls direct entries, which C does not export: Note [Direct calls].
  else if (build->options->backend != RP_BACKEND_C && json_is_true(json_object_get(manifest, "c")))
    rp_set_error(error, "the package %s was built with --backend=c, so its users need that too",
                 package);
  else
    return json_incref(imports);
  return nullptr;
}
