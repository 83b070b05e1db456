// The passes, and the state that they share while one module is optimised.
#pragma once

#include "stg/ir/build.h"
#include "stg/ir/clone.h"
#include "stg/ir/query.h"
#include "stg/util/containers.h"

// What `--no-opt` can name, in the order of first use: X(enumerator, name, pass that performs it).
#define RP_TRANSFORMATIONS(X)                                                                      \
  X(CONTROL, "control", rp_lower_control)                                                          \
  X(FLATTEN, "flatten", rp_flatten)                                                                \
  X(IMPORT, "import", rp_read_unfoldings)                                                          \
  X(SIMPLIFY, "simplify", rp_run_simplifier)                                                       \
  X(SATURATE, "saturate", rp_run_simplifier)                                                       \
  X(RESUME, "resume", rp_run_simplifier)                                                           \
  X(BRANCH, "branch", rp_run_simplifier)                                                           \
  X(INLINE, "inline", rp_inline_calls)                                                             \
  X(INSTANTIATE, "instantiate", rp_specialise)                                                     \
  X(STRICTNESS, "strictness", rp_split_workers)                                                    \
  X(SINK, "sink", rp_sink_allocations)                                                             \
  X(FUSE, "fuse", rp_fuse_loops)                                                                   \
  X(RECORDS, "records", rp_make_records_static)                                                    \
  X(STATIC_ARGS, "static-args", rp_specialise)                                                     \
  X(SPECIALISE, "specialise", rp_specialise)                                                       \
  X(GUESS, "guess", rp_specialise)                                                                 \
  X(ADOPT, "adopt", rp_import_private_definitions)                                                 \
  X(SPECULATE, "speculate", rp_speculate_thunks)                                                   \
  X(EVALUATED, "evaluated", rp_infer_tags)                                                         \
  X(UNBOX, "unbox", rp_split_workers)                                                              \
  X(RESULTS, "results", rp_split_workers)                                                          \
  X(UNROLL, "unroll", rp_unroll_recursion)                                                         \
  X(CONTIFY, "contify", rp_contify)                                                                \
  X(TAIL_RESUME, "tail-resume", rp_optimise_handlers)                                              \
  X(LIFT, "lift", rp_lift_lambdas)                                                                 \
  X(ATTEMPT, "attempt", rp_speculate_thunks)                                                       \
  X(RUN_AHEAD, "run-ahead", rp_run_producers_ahead)                                                \
  X(STATIC, "static", rp_make_closures_static)

// Each transformation is one bit, so that a value of this type is a set.
#define RP_DECLARE_INDEX(enumerator, name, pass) RP_INDEX_##enumerator,
#define RP_DECLARE_BIT(enumerator, name, pass) RP_OPT_##enumerator = 1ULL << RP_INDEX_##enumerator,
enum { RP_TRANSFORMATIONS(RP_DECLARE_INDEX) };
typedef enum RpTransformations : uint64_t {
  RP_OPT_NONE = 0,
  RP_TRANSFORMATIONS(RP_DECLARE_BIT)
} RpTransformations;

typedef struct RpOptimiser {
  RpModule *module;
  bool checked;
  RpTransformations enabled;   // by the options
  RpTransformations requested; // what the current instance asks of its pass
  RpTransformations changes;   // what has changed the code; the simplifier then runs
  RpArena *scratch;            // freed after the current instance
  GHashTable *pinned;          // the RpBindings that the simplifier must not inline: Note [Fusion]
  GHashTable *origins;         // from an RpBinding to the RpTransformations that created it
  int64_t growth_budget;       // the size that the specialiser may still add to the module
} RpOptimiser;

// A pass adds to `changes` if the code needs to be flattened or simplified afterwards.
typedef void RpPass(RpOptimiser *optimiser);
#define RP_DECLARE_PASS(enumerator, name, pass) RpPass pass;
RP_TRANSFORMATIONS(RP_DECLARE_PASS) // NOLINT(readability-redundant-declaration)

// Runs a pass, and then the simplifier if the code has changed. Passes may call this too.
void rp_run_pass(RpOptimiser *optimiser, RpTransformations transformations);

static inline RpTransformations rp_get_origin(const RpOptimiser *optimiser, const RpBinding *copy) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(optimiser->origins, copy));
}

static inline void rp_add_origin(RpOptimiser *optimiser, RpBinding *copy,
                                 RpTransformations origin) {
  g_hash_table_insert(optimiser->origins, copy,
                      GSIZE_TO_POINTER(origin | rp_get_origin(optimiser, copy)));
}
