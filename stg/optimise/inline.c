// Inlines calls of small functions, and unrolls recursion. Inlining nests at most MAX_DEPTH deep,
// so it terminates on recursive code and each call grows by a bounded amount.
#include "stg/ir/cost.h"
#include "stg/optimise/passes.h"

enum { MAX_SIZE = 24, SIZE_PER_KNOWN_ARGUMENT = 12, MAX_KNOWN_ARGUMENTS = 3 };
enum { MAX_STRAIGHT_SIZE = 64, MAX_TYPE_TEST_SIZE = 20, MAX_DEPTH = 4 };
enum { MAX_ARITHMETIC_SIZE = 128 };
enum { MAX_UNROLLED_SIZE = 48, MAX_SELF_CALLS = 3 };

typedef struct Inliner {
  RpOptimiser *optimiser;
  GHashTable *started;      // the top-level bindings that have been or are being processed
  const RpExpr *thunk_body; // of the let that was entered last
  const RpBinding *current; // at the top level
  unsigned depth;
} Inliner;

// The copy is likely to shrink if an argument is a known constructor or function.
static uint32_t get_size_budget(const RpExpr *call) {
  uint32_t known_count = 0;
  RP_FOR_EACH(arg, call->args) {
    known_count += arg.kind == RP_ATOM_NULLARY || rp_get_definition(arg, RP_BINDING_CONSTRUCTOR) ||
                   rp_get_definition(arg, RP_BINDING_FUNCTION);
  }
  return MAX_SIZE + MIN(known_count, MAX_KNOWN_ARGUMENTS) * SIZE_PER_KNOWN_ARGUMENT;
}

typedef struct Shape {
  unsigned unit_count; // calls, loops and closures, each of which adds a unit: Note [Units]
  bool tests_types;
  bool has_slow_path; // Note [Fast paths]
} Shape;

static void add_shape(RpExpr **slot, void *context) {
  Shape *shape = context;
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_BIND)
    shape->unit_count += !rp_is_inline_operation(expr->bound);
  else if (rp_is_scope(expr))
    shape->unit_count +=
        expr->recursive || (expr->kind == RP_EXPR_LET && expr->bindings.items[0]->body);
  shape->tests_types |= rp_is_primop(expr, RP_PRIM_same_type);
  shape->has_slow_path |= expr->is_slow_path;
  rp_visit_children(expr, add_shape, shape);
}

static void find_return(RpExpr **tail, void *returns) {
  *(bool *)returns |= !rp_never_returns(*tail);
}

static bool has_only_unboxed_arguments(const RpExpr *call) {
  RP_FOR_EACH(arg, call->args) {
    if (rp_rep_is_pointer(rp_get_rep(arg)) || arg.kind == RP_ATOM_VOID)
      return false;
  }
  return true;
}

static bool should_inline(const Inliner *inliner, const RpExpr *call, RpBinding *function) {
  uint32_t size = rp_measure_expr(function->body, MAX_ARITHMETIC_SIZE);
  if (size > MAX_ARITHMETIC_SIZE)
    return false;
  bool returns = false;
  Shape shape = {0};
  rp_visit_tails(&function->body, find_return, &returns);
  add_shape(&function->body, &shape);
  if (shape.has_slow_path && function->var->unfolding && rp_uses_var(function->body, function->var))
    return true;
  if (rp_uses_var(function->body, function->var))
    return false;
  // Arithmetic such as `divInt#` shrinks for a constant argument, and can then be speculated.
  if (size > MAX_STRAIGHT_SIZE)
    return returns && !shape.unit_count && has_only_unboxed_arguments(call);
  // The specialiser handles type tests, and leaves them out of line if it does not find the types.
  if (shape.tests_types)
    return size <= MAX_TYPE_TEST_SIZE &&
           !(rp_get_origin(inliner->optimiser, function) & RP_OPT_GUESS);
  bool is_whole_thunk = call == inliner->thunk_body;
  if (rp_get_origin(inliner->optimiser, inliner->current) & RP_OPT_STATIC_ARGS ||
      (is_whole_thunk && rp_estimate_cost(function->body, true).is_cheap))
    return returns;
  // An import's code exists anyway, so a copy must add almost none. If the call is the whole body
  // of a thunk, the copy may add no unit.
  if (function->var->unfolding && !(inliner->optimiser->module->is_whole_program) &&
      shape.unit_count > !is_whole_thunk)
    return false;
  return returns && (size <= get_size_budget(call) || !shape.unit_count);
}

static void inline_calls(RpExpr **slot, void *context);

// Inlines the calls in `binding` before its size is measured.
static void process_binding(Inliner *inliner, RpBinding *binding) {
  if (!binding->body || inliner->depth == MAX_DEPTH || !g_hash_table_add(inliner->started, binding))
    return;
  const RpBinding *outer = inliner->current;
  inliner->current = binding;
  inliner->depth++;
  inline_calls(&binding->body, inliner);
  inliner->depth--;
  inliner->current = outer;
}

static void inline_calls(RpExpr **slot, void *context) {
  Inliner *inliner = context;
  const RpExpr *call = *slot;
  RpBinding *function = rp_get_callee(call);
  if (call->kind == RP_EXPR_LET && rp_is_thunk(call->bindings.items[0]))
    inliner->thunk_body = call->bindings.items[0]->body;
  if (!function) {
    rp_visit_children(*slot, inline_calls, context);
    return;
  }

  bool is_own = function->var->binding;
  if (is_own && function->var->module && rp_is_small(function->body, get_size_budget(call)))
    process_binding(inliner, function);
  if (!should_inline(inliner, call, function))
    return;
  *slot = rp_inline_call(inliner->optimiser->module, function, call);
  inliner->optimiser->changes |= RP_OPT_INLINE;
  // An unfolding has had only its own module's functions inlined.
  if (!is_own && inliner->depth < MAX_DEPTH) {
    inliner->depth++;
    inline_calls(slot, inliner);
    inliner->depth--;
  }
}

typedef struct SelfCalls {
  const RpBinding *function;
  RpExpr *binds[MAX_SELF_CALLS];
  unsigned count;
} SelfCalls;

// Finds the non-tail recursive calls outside closures.
static void find_self_calls(RpExpr **slot, void *context) {
  SelfCalls *calls = context;
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_BIND && rp_is_exact_call(expr->bound) &&
      expr->bound->head.var == calls->function->var && calls->count < MAX_SELF_CALLS)
    calls->binds[calls->count++] = expr;
  if (expr->kind == RP_EXPR_LET)
    find_self_calls(&expr->body, context);
  else
    rp_visit_children(expr, find_self_calls, context);
}

// In a branching recursion most calls are leaves, and one level of inlining removes those.
static void unroll_function(RpOptimiser *optimiser, const RpBinding *function) {
  if (function->kind != RP_BINDING_FUNCTION || !rp_is_small(function->body, MAX_UNROLLED_SIZE))
    return;
  SelfCalls calls = {.function = function};
  find_self_calls(&(RpExpr *){function->body}, &calls);
  if (calls.count < 2)
    return;
  RpExpr *copies[MAX_SELF_CALLS];
  for (unsigned i = 0; i < calls.count; i++)
    copies[i] = rp_inline_call(optimiser->module, function, calls.binds[i]->bound);
  for (unsigned i = 0; i < calls.count; i++)
    calls.binds[i]->bound = copies[i];
  optimiser->changes |= RP_OPT_UNROLL;
}

void rp_inline_calls(RpOptimiser *optimiser) {
  Inliner inliner = {optimiser, .started = rp_arena_map_new(optimiser->scratch)};
  RP_FOR_EACH(binding, rp_get_top_level(optimiser->module)) {
    process_binding(&inliner, binding);
  }
}

void rp_unroll_recursion(RpOptimiser *optimiser) {
  RP_FOR_EACH(binding, rp_get_top_level(optimiser->module)) {
    unroll_function(optimiser, binding);
  }
}
