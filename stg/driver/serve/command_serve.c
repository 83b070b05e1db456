// `reprise serve`: answers the requests of a runtime. See Note [Loading code].
#include <string.h>
#include <sys/stat.h>

#include "stg/driver/commands.h"
#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/driver/parallel.h"
#include "stg/driver/serve/channel.h"
#include "stg/driver/serve/image.h"
#include "stg/driver/serve/server.h"
#include "stg/util/containers.h"

// ---- Starting

static void add_image_module(RpServer *server, const char *module_path, const json_t *interface) {
  RpUnit *unit =
      rp_arena_own(server->arena, rp_unit_new(module_path), (GDestroyNotify)rp_unit_free);
  unit->module_path = unit->file;
  unit->name = g_strdelimit(rp_arena_printf(unit->arena, "%s", module_path), "/", '.');
  unit->package = "the executable";
  unit->interface_text = g_bytes_new(json_string_value(interface), json_string_length(interface));
  unit->interface_key = rp_key_from_bytes(unit->interface_text);
  g_hash_table_insert(server->modules, (void *)unit->module_path, unit);
}

static bool add_package(RpServer *server, const char *package, GError **error) {
  g_autoptr(json_t) imports = rp_package_read_imports(server->build, package, error);
  g_autofree char *archive = rp_package_get_archive_path(server->build, package);
  return imports && rp_linker_add_archive(server->linker, archive, error);
}

static bool open_shared_library(const char *path, GError **error) {
  RpMessage answer;
  g_autofree char *message = rp_query_runtime(RP_MESSAGE_OPEN_LIBRARY, path, &answer);
  return !message || !*message || rp_set_error(error, "%s", message);
}

// Returns the path to give to dlopen for the option -l`name`.
static char *find_shared_library(const GPtrArray *link_inputs, const char *name) {
  for (guint i = 0; i < link_inputs->len; i++) {
    const char *input = link_inputs->pdata[i];
    g_autofree char *path = g_strdup_printf("%s/lib%s.so", input + strlen("-L"), name);
    if (g_str_has_prefix(input, "-L") && g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  return g_strdup_printf("lib%s.so", name);
}

static bool add_link_input(RpServer *server, const char *input, GPtrArray *objects,
                           GError **error) {
  if (g_str_has_prefix(input, "-L") || g_str_equal(input, "-lm")) // the runtime opens libm
    return true;
  if (g_str_has_suffix(input, ".a"))
    return rp_linker_add_archive(server->linker, input, error);
  if (g_str_has_suffix(input, ".o")) {
    GBytes *object = rp_file_read(input, error);
    if (object)
      g_ptr_array_add(objects, object);
    return object;
  }
  g_autofree char *path =
      g_str_has_prefix(input, "-l")
          ? find_shared_library(server->build->options->link_inputs, input + strlen("-l"))
          : g_canonicalize_filename(input, nullptr);
  return open_shared_library(path, error);
}

static bool add_libraries(RpServer *server, GError **error) {
  const RpCommandOptions *options = server->build->options;
  for (guint i = 0; i < options->packages->len; i++)
    if (!add_package(server, options->packages->pdata[i], error))
      return false;
  if (options->uses_std && !add_package(server, server->build->std_package, error))
    return false;
  g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (guint i = 0; i < options->link_inputs->len; i++)
    if (!add_link_input(server, options->link_inputs->pdata[i], objects, error))
      return false;
  return rp_linker_load(server->linker, objects, error);
}

static bool start_server(RpServer *server, const RpMessage *request, GError **error) {
  RpKey key;
  if (!rp_make_image_key(server->build, &key, error))
    return false;
  g_autoptr(json_t) description = json_loads(request->text, 0, nullptr);
  if (g_strcmp0(json_string_value(json_object_get(description, "key")), key.hex) != 0)
    return rp_set_error(error,
                        "the program was built by another version of Reprise; build it again");
  server->linker = rp_arena_own(server->arena, rp_linker_new(request->numbers[0]),
                                (GDestroyNotify)rp_linker_free);
  const char *module_path;
  const json_t *interface;
  json_object_foreach(json_object_get(description, "modules"), module_path, interface)
      add_image_module(server, module_path, interface);

  RpImport prelude = rp_make_import(server->arena, "Prelude");
  bool imports_prelude = json_is_true(json_object_get(description, "prelude"));
  if (!add_libraries(server, error) ||
      !rp_load_imported_modules(server, &prelude, imports_prelude, error))
    return false;
  if (imports_prelude)
    rp_add_scope_import(server, prelude.module, false);
  RpImport root =
      rp_make_import(server->arena, json_string_value(json_object_get(description, "main")));
  rp_replace_main_module(server, nullptr, g_hash_table_lookup(server->modules, root.relative_path));
  return true;
}

// ---- Requests

static RpSourceText get_source_text(const RpMessage *request) {
  size_t path_bytes = strlen(request->text) + 1;
  return (RpSourceText){.path = request->text,
                        .text = request->text + path_bytes,
                        .length = request->size_bytes - path_bytes,
                        .preceding_line_count = (uint32_t)request->numbers[0] - 1};
}

static bool handle_request(RpServer *server, const RpMessage *request, uint64_t *answer,
                           GError **error) {
  switch (request->kind) {
  case RP_MESSAGE_START:
    return start_server(server, request, error);
  case RP_MESSAGE_INPUT:
    return rp_serve_input(server, get_source_text(request), request->numbers[1], answer, error);
  case RP_MESSAGE_DEFINE:
    return rp_serve_definition(server, request->text, answer, error);
  default:
    return rp_reload_modules(
        server, request->kind == RP_MESSAGE_LOAD_FILE ? request->text : nullptr, error);
  }
}

// Sends each error in `text`, which is as rp_diagnostics_format writes it. Excerpts are indented.
static void send_errors(const char *text) {
  enum { FILE_GROUP = 1, LINE_GROUP, COLUMN_GROUP, MESSAGE_GROUP };
  g_autoptr(GRegex) pattern = g_regex_new("^(?!  )(.*?):([0-9]+):([0-9]+): error: (.*)$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr)) {
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    g_autoptr(GString) strings = g_string_new(groups[FILE_GROUP]);
    g_string_append(g_string_append_c(strings, 0), groups[MESSAGE_GROUP]);
    rp_send_message(STDIN_FILENO, (RpMessage){RP_MESSAGE_ERROR,
                                              (uint32_t)strings->len,
                                              {g_ascii_strtoull(groups[LINE_GROUP], nullptr, 10),
                                               g_ascii_strtoull(groups[COLUMN_GROUP], nullptr, 10)},
                                              strings->str});
  }
  rp_send_command(RP_MESSAGE_FAILED, 0, text, strlen(text));
}

static void answer_request(RpServer *server, const RpMessage *request) {
  g_autoptr(GError) error = nullptr;
  uint64_t answer = 0;
  GString *errors = g_string_truncate(server->errors, 0);
  if (handle_request(server, request, &answer, &error)) {
    rp_send_command(RP_MESSAGE_DONE, answer, nullptr, 0);
    return;
  }
  if (*error->message && request->kind == RP_MESSAGE_INPUT)
    g_string_append_printf(errors, "%s:%u:1: error: ", request->text,
                           (unsigned)request->numbers[0]);
  send_errors(g_strchomp(g_string_append(errors, error->message)->str));
}

static bool serve_requests(void *item, [[maybe_unused]] void *context,
                           [[maybe_unused]] GError **error) {
  RpServer *server = item;
  RpMessage request = {};
  for (char *text; (text = rp_receive_message(STDIN_FILENO, &request)); free(text)) {
    answer_request(server, &request);
    // If this fails, the next input reports it.
    rp_assemblers_start(&server->assemblers, nullptr);
  }
  return true;
}

bool rp_execute_serve_command(RpGraph *graph, GError **error) {
  struct stat input;
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode))
    return rp_set_error(error, "'serve' is started by a program that loads code; try 'repl'");
  RpCommandOptions *options = graph->build->options;
  options->position_independent = true;
  if (options->backend != RP_BACKEND_X86_64)
    return rp_set_error(error, "loading code needs --backend=x86-64");
  g_autoptr(RpArena) arena = rp_arena_new();
  g_autoptr(GString) errors = g_string_new(nullptr);
  g_autoptr(GHashTable) scope = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
  RpServer server = {.build = graph->build,
                     .arena = arena,
                     .errors = errors,
                     .modules = g_hash_table_new(g_str_hash, g_str_equal),
                     .scope = scope,
                     .imports = rp_arena_array_new(arena, sizeof(RpScopeImport))};
  g_autoptr(GPtrArray) servers = g_ptr_array_new();
  g_ptr_array_add(servers, &server);
  bool succeeded = rp_run_tasks(1, servers, serve_requests, nullptr, error); // for its large stack
  rp_assemblers_clear(&server.assemblers);
  g_hash_table_unref(server.modules);
  return succeeded;
}
