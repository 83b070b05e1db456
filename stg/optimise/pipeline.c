// The order of the passes.
#include "stg/optimise/optimise.h"
#include "stg/optimise/passes.h"
#include "stg/optimise/validate.h"

// An instance gives only the leading fields that it needs.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

typedef struct Instance {
  const char *name; // NULL if it is the first instance of `transformations`
  RpTransformations transformations;
  RpTransformations condition; // unless 0, it runs only if one of these has changed code since the
                               // last loop ended
  RpTransformations
      repeat; // unless 0, it ends a loop, which repeats if one of these has changed code
  bool starts_loop;
} Instance;

constexpr RpTransformations REQUIRED =
    RP_OPT_CONTROL | RP_OPT_FLATTEN | RP_OPT_ADOPT | RP_OPT_STATIC;
constexpr RpTransformations SIMPLIFIER =
    RP_OPT_SIMPLIFY | RP_OPT_SATURATE | RP_OPT_RESUME | RP_OPT_BRANCH;
constexpr RpTransformations UNBOXING = RP_OPT_UNBOX | RP_OPT_RESULTS;
enum { MAX_ROUNDS = 6 };

// clang-format off
static const Instance pipeline[] = {
  {nullptr, RP_OPT_CONTROL},
  {nullptr, RP_OPT_FLATTEN},
  {nullptr, RP_OPT_IMPORT},
  {nullptr, SIMPLIFIER},
  // Turn higher-order functions and intermediate lists into first-order loops.
  {nullptr, RP_OPT_INLINE, .starts_loop = true},
  {"loops.inline", RP_OPT_INLINE, RP_OPT_RESUME},
  {nullptr, RP_OPT_INSTANTIATE},
  {nullptr, RP_OPT_STRICTNESS},
  {nullptr, RP_OPT_SINK},
  {nullptr, RP_OPT_FUSE, .repeat = RP_OPT_SATURATE | RP_OPT_INSTANTIATE | RP_OPT_FUSE},
  {nullptr, RP_OPT_RECORDS},
  // A field that is selected from a constant dictionary is a constant argument in the next round.
  {nullptr, RP_OPT_STATIC_ARGS, .starts_loop = true},
  {"calls.inline", RP_OPT_INLINE, RP_OPT_STATIC_ARGS},
  {"calls.inline-2", RP_OPT_INLINE, RP_OPT_STATIC_ARGS},
  {"calls.strictness", RP_OPT_STRICTNESS, RP_OPT_STATIC_ARGS},
  {"calls.sink", RP_OPT_SINK, RP_OPT_STATIC_ARGS, .repeat = RP_OPT_STATIC_ARGS},
  // Known types make code pure, pure code is strict, and a strict parameter's type can be tested.
  {nullptr, RP_OPT_SPECIALISE, .starts_loop = true},
  {nullptr, RP_OPT_GUESS},
  {"types.specialise", RP_OPT_SPECIALISE, RP_OPT_GUESS},
  {"types.inline", RP_OPT_INLINE, RP_OPT_SPECIALISE},
  {"types.strictness", RP_OPT_STRICTNESS, RP_OPT_SPECIALISE},
  {"types.sink", RP_OPT_SINK, RP_OPT_SPECIALISE, .repeat = RP_OPT_SPECIALISE},
  {nullptr, RP_OPT_ADOPT},
  {nullptr, RP_OPT_SPECULATE},
  {nullptr, RP_OPT_EVALUATED},
  {"unbox.speculate", RP_OPT_SPECULATE, RP_OPT_EVALUATED},
  {"unbox.evaluated", RP_OPT_EVALUATED, RP_OPT_SPECULATE},
  // An unboxed parameter makes a result constructed, and an unboxed result an argument.
  {nullptr, UNBOXING},
  {"unbox.unbox-2", UNBOXING, UNBOXING},
  {"unbox.unbox-3", RP_OPT_UNBOX, RP_OPT_RESULTS},
  {"unbox.sink", RP_OPT_SINK, UNBOXING},
  {nullptr, RP_OPT_UNROLL},
  {nullptr, RP_OPT_CONTIFY},
  {nullptr, RP_OPT_TAIL_RESUME},
  {"final.evaluated", RP_OPT_EVALUATED},
  {nullptr, RP_OPT_LIFT},
  {nullptr, RP_OPT_ATTEMPT},
  {nullptr, RP_OPT_RUN_AHEAD},
  {nullptr, RP_OPT_STATIC},
};

static const Instance unfolding_pipeline[] = {
  {nullptr, RP_OPT_CONTROL}, {nullptr, RP_OPT_FLATTEN}, {nullptr, SIMPLIFIER},
  {nullptr, RP_OPT_INLINE},  {nullptr, RP_OPT_SINK},    {nullptr, RP_OPT_INLINE},
};
// clang-format on

#define DEFINE_ROW(enumerator, name, pass) {name, pass},
static const struct {
  const char *name;
  RpPass *pass;
} rows[] = {RP_TRANSFORMATIONS(DEFINE_ROW)};

void rp_list_optional_transformations(GPtrArray *names) {
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    if (!(REQUIRED >> i & 1))
      g_ptr_array_add(names, g_strdup(rows[i].name));
}

void rp_list_stages(GPtrArray *names) {
  for (const Instance *instance = pipeline; instance < pipeline + G_N_ELEMENTS(pipeline);
       instance++) {
    if (instance->name)
      g_ptr_array_add(names, g_strdup(instance->name));
    for (size_t i = 0; !instance->name && i < G_N_ELEMENTS(rows); i++)
      if (instance->transformations >> i & 1)
        g_ptr_array_add(names, g_strdup(rows[i].name));
  }
}

// Returns 0 if no transformation has this name.
static RpTransformations find_transformation(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    if (g_strcmp0(rows[i].name, name) == 0)
      return 1ULL << i;
  return 0;
}

void rp_run_pass(RpOptimiser *optimiser, RpTransformations transformations) {
  g_autoptr(RpArena) scratch = rp_arena_new();
  RpOptimiser outer = *optimiser;
  optimiser->scratch = scratch;
  optimiser->requested = transformations & optimiser->enabled;
  optimiser->changes = 0;
  RpPass *pass = rows[__builtin_ctzll(transformations)].pass;
  if (optimiser->requested)
    pass(optimiser);
  if (optimiser->changes && pass != rp_run_simplifier)
    rp_run_simplifier(optimiser);
  optimiser->scratch = outer.scratch;
  optimiser->requested = outer.requested;
  optimiser->changes |= outer.changes;
}

// Returns whether the instance is the one that `options->stop_after` names.
static bool run_instance(RpOptimiser *optimiser, const Instance *instance,
                         const RpOptimiseOptions *options) {
  if (!instance->condition || instance->condition & optimiser->changes) {
    rp_run_pass(optimiser, instance->transformations);
    // The first pass leaves the code nested.
    if (options->validate && instance->transformations != RP_OPT_CONTROL)
      rp_validate(optimiser->module,
                  instance->name ?: rows[__builtin_ctzll(instance->transformations)].name);
  }
  return instance->name ? g_strcmp0(instance->name, options->stop_after) == 0
                        : instance->transformations & find_transformation(options->stop_after);
}

static void run_pipeline(RpModule *module, const Instance *instances, size_t count,
                         const RpOptimiseOptions *options) {
  RpOptimiser optimiser = {module,
                           options->checked,
                           options->enabled ? ~0ULL : REQUIRED,
                           .pinned = rp_arena_map_new(module->arena),
                           .origins = rp_arena_map_new(module->arena),
                           .growth_budget = INT64_MAX};
  for (const char *const *name = options->disabled; name && *name; name++)
    optimiser.enabled &= ~find_transformation(*name);
  for (size_t i = 0, loop_start = 0, round = 1; i < count; i++) {
    if (run_instance(&optimiser, &instances[i], options))
      return;
    if (instances[i].starts_loop) {
      loop_start = i;
    } else if (instances[i].repeat) {
      round = instances[i].repeat & optimiser.changes && round < MAX_ROUNDS ? round + 1 : 1;
      i = round > 1 ? loop_start - 1 : i;
      optimiser.changes = 0;
    }
  }
}

void rp_optimise(RpModule *module, const RpOptimiseOptions *options) {
  run_pipeline(module, pipeline, G_N_ELEMENTS(pipeline), options);
}

void rp_prepare_unfoldings(RpModule *module) {
  // `saturate` would turn an exported thunk into a function, which it is not at -O0.
  RpOptimiseOptions options = {
      .enabled = true, .checked = true, .disabled = (const char *[]){"saturate", nullptr}};
  run_pipeline(module, unfolding_pipeline, G_N_ELEMENTS(unfolding_pipeline), &options);
}
