#include "stg/driver/compile.h"

#include <string.h>

#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/driver/parallel.h"
#include "stg/driver/runtime_options.h"
#include "stg/driver/tools.h"
#include "stg/driver/whole_program.h"
#include "stg/lower/lower.h"
#include "stg/optimise/optimise.h"
#include "stg/util/order.h"
#include "stg/util/strings.h"

typedef struct Job {
  const char *file;
  RpUnit *unit;     // for a module
  GBytes *text;     // for generated code that is not a module's
  const char *stem; // the base name of its files in the scratch directory
  const char *object;
} Job;

typedef struct Compilation {
  RpGraph *graph;
  RpBuild *build;
  RpKey toolchain_key;
} Compilation;

void rp_run_passes(const RpBuild *build, RpModule *module, const char *stop_after) {
  const RpCommandOptions *options = build->options;
  module->profiled = options->profiled;
  rp_optimise(module, &(RpOptimiseOptions){
                          .enabled = options->optimised,
                          .checked = options->checked,
                          .disabled = (const char *const *)options->disabled_passes->pdata,
                          .validate = options->debug_info || stop_after,
                          .stop_after = stop_after,
                      });
}

static GChecksum *begin_source_key(const RpBuild *build, const RpKey *toolchain_key) {
  GChecksum *checksum = rp_key_begin("source");
  rp_key_add_text(checksum, toolchain_key->hex); // which covers the back end
  rp_key_add_text(checksum, build->options->optimised ? "optimised" : "");
  rp_key_add_text(checksum, build->options->whole_program ? "whole program" : "");
  rp_key_add_text(checksum, build->options->debug_info ? "debug" : "");
  rp_key_add_text(checksum, build->options->position_independent ? "pic" : "");
  rp_key_add_text(checksum, build->options->checked ? "checked" : "");
  rp_key_add_text(checksum, build->options->profiled ? "profiled" : "");
  rp_key_add_strings(checksum, build->options->disabled_passes);
  return checksum;
}

RpKey rp_make_sources_key(const RpGraph *graph) {
  RpKey toolchain_key = rp_make_toolchain_key(graph->build);
  GChecksum *checksum = begin_source_key(graph->build, &toolchain_key);
  for (unsigned i = 0; i < graph->sources->len; i++)
    rp_unit_add_to_key(graph->sources->pdata[i], checksum);
  // Any unfolding of a package may be read, and a change to one also replaces the archive.
  for (unsigned i = 0; graph->build->options->whole_program && i < graph->packages->len; i++) {
    g_autofree char *archive = rp_package_get_archive_path(graph->build, graph->packages->pdata[i]);
    rp_key_add_file_metadata(checksum, archive);
  }
  return rp_key_end(checksum);
}

bool rp_get_module(const RpGraph *graph, RpUnit *unit, RpArena *arena, RpModule **module,
                   GError **error) {
  if (!graph->build->options->whole_program)
    return rp_unit_normalise(unit, arena, module, error);
  *module = nullptr;
  for (unsigned i = 0; i < graph->sources->len; i++)
    if (!((const RpUnit *)graph->sources->pdata[i])->unfoldings)
      return true;
  *module = rp_link_whole_program(graph, arena);
  return true;
}

RpMachineModule *rp_compile_to_machine_ir(const RpBuild *build, RpUnit *unit, RpModule *module) {
  const RpCommandOptions *options = build->options;
  rp_run_passes(build, module, nullptr);
  RpMachineModule *machine = rp_lower_module(
      module, (RpLoweringOptions){.checked = options->checked,
                                  .shares_direct_entries = options->backend != RP_BACKEND_C});
  if (!machine)
    unit->errors = rp_arena_printf(unit->arena, "%s", module->limit_error);
  else if (options->debug_info || options->stage)
    rp_validate_machine_module(machine);
  return machine;
}

char *rp_run_backend(const RpBuild *build, const RpMachineModule *machine) {
  const RpCommandOptions *options = build->options;
  if (options->backend == RP_BACKEND_C)
    return rp_write_c(machine);
  return rp_write_x86_64(machine,
                         (RpAssemblyOptions){.position_independent = options->position_independent,
                                             .debug_info = options->debug_info});
}

static GBytes *generate_bytes(const RpBuild *build, const RpMachineModule *machine) {
  char *text = machine ? rp_run_backend(build, machine) : nullptr;
  return text ? g_bytes_new_take(text, strlen(text)) : nullptr;
}

// Leaves `*text` NULL if the source has errors.
static bool generate_text(const RpGraph *graph, RpUnit *unit, GBytes **text, GError **error) {
  const RpBuild *build = graph->build;
  g_autoptr(RpArena) arena = rp_arena_new();
  RpModule *module;
  if (!rp_get_module(graph, unit, arena, &module, error))
    return false;
  if (module)
    *text = generate_bytes(build, rp_compile_to_machine_ir(build, unit, module));
  return true;
}

static RpKey make_text_key(const Compilation *compilation, GBytes *text) {
  GChecksum *checksum = rp_key_begin("object");
  rp_key_add_text(checksum, compilation->toolchain_key.hex);
  rp_key_add_bytes(checksum, text);
  return rp_key_end(checksum);
}

static bool compile_text(RpBuild *build, const Job *job, GBytes *text, const RpKey *text_key,
                         GError **error) {
  g_autoptr(GBytes) object = rp_cache_get(&build->cache, text_key);
  if (object)
    return rp_file_write(job->object, object, 0600, error);

  g_autofree char *name =
      g_strconcat(job->stem, build->options->backend == RP_BACKEND_C ? ".c" : ".s", nullptr);
  g_autofree char *source = rp_scratch_write(&build->scratch, name, text, error);
  if (!source || !rp_compile_generated_text(build, source, job->object, job->file, error))
    return false;
  object = rp_file_read(job->object, error);
  if (object)
    rp_cache_put(&build->cache, text_key, object);
  return object;
}

// Note [Object cache keys].
static GBytes *find_cached_object(const RpCache *cache, const RpKey *source_key) {
  g_autoptr(GBytes) text_key = rp_cache_get(cache, source_key);
  return text_key ? rp_cache_get(cache, g_bytes_get_data(text_key, nullptr)) : nullptr;
}

static RpKey make_unit_key(const Compilation *compilation, const RpUnit *unit) {
  if (compilation->build->options->whole_program)
    return rp_make_sources_key(compilation->graph);
  GChecksum *checksum = begin_source_key(compilation->build, &compilation->toolchain_key);
  rp_unit_add_to_key(unit, checksum);
  return rp_key_end(checksum);
}

static bool compile_unit(const Compilation *compilation, const Job *job, GError **error) {
  RpBuild *build = compilation->build;
  RpKey source_key = make_unit_key(compilation, job->unit);
  g_autoptr(GBytes) object = find_cached_object(&build->cache, &source_key);
  if (object)
    return rp_file_write(job->object, object, 0600, error);

  g_autoptr(GBytes) text = nullptr;
  if (!generate_text(compilation->graph, job->unit, &text, error))
    return false;
  if (!text)
    return true;

  RpKey text_key = make_text_key(compilation, text);
  if (!compile_text(build, job, text, &text_key, error))
    return false;
  g_autoptr(GBytes) key_entry = g_bytes_new(&text_key, sizeof text_key);
  rp_cache_put(&build->cache, &source_key, key_entry);
  return true;
}

// C files are not cached, since they may include anything.
static bool compile_job(void *item, void *context, GError **error) {
  const Job *job = item;
  const Compilation *compilation = context;
  if (job->unit)
    return compile_unit(compilation, job, error);
  if (!job->text)
    return rp_compile_handwritten_c(compilation->build, job->file, job->object, error);
  RpKey text_key = make_text_key(compilation, job->text);
  return compile_text(compilation->build, job, job->text, &text_key, error);
}

// The object is named after its source file, because the name appears in linker messages.
static bool add_job(RpBuild *build, GPtrArray *jobs, Job input, GError **error) {
  g_autofree char *name = g_path_get_basename(input.file);
  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".", '_');
  Job *job = RP_NEW(build->arena, Job, 1);
  *job = input;
  job->stem = rp_arena_printf(build->arena, "%u-%.100s", jobs->len, name);
  g_autofree char *stem_path = rp_scratch_make_path(&build->scratch, job->stem, error);
  if (!stem_path)
    return false;
  job->object = rp_arena_printf(build->arena, "%s.o", stem_path);
  g_ptr_array_add(jobs, job);
  return true;
}

static int64_t get_job_size(const Job *job) {
  return job->unit ? (int64_t)g_bytes_get_size(job->unit->source) : 0;
}

// Starting the largest jobs first avoids one long job running alone at the end.
static int compare_largest_first(const void *a, const void *b) {
  return rp_compare_integers(get_job_size(*(const Job *const *)b),
                             get_job_size(*(const Job *const *)a));
}

GPtrArray *rp_compile_all(RpGraph *graph, GError **error) {
  RpBuild *build = graph->build;
  g_autoptr(GPtrArray) jobs = g_ptr_array_new();
  // The job of the main module compiles a whole program.
  for (unsigned i = 0; i < (build->options->whole_program ? 1 : graph->sources->len); i++) {
    RpUnit *unit = graph->sources->pdata[i];
    if (!add_job(build, jobs, (Job){.file = unit->file, .unit = unit}, error))
      return nullptr;
  }
  for (unsigned i = 0; i < build->options->c_files->len; i++)
    if (!add_job(build, jobs, (Job){.file = build->options->c_files->pdata[i]}, error))
      return nullptr;
  g_autoptr(GBytes) text =
      generate_bytes(build, rp_lower_runtime_options(build->arena, build->options));
  if (text && !add_job(build, jobs, (Job){.file = "rtsopts", .text = text}, error))
    return nullptr;

  g_autoptr(GPtrArray) objects = rp_strings_new();
  for (unsigned i = 0; i < jobs->len; i++)
    rp_strings_add(objects, ((const Job *)jobs->pdata[i])->object);

  g_ptr_array_sort(jobs, compare_largest_first);
  Compilation compilation = {graph, build, rp_make_toolchain_key(build)};
  bool compiled = rp_run_tasks(build->options->jobs, jobs, compile_job, &compilation, error);
  bool is_error_free = rp_graph_report_errors(graph, compiled ? error : nullptr);
  return compiled && is_error_free ? g_steal_pointer(&objects) : nullptr;
}
