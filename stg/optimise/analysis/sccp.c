#include "stg/optimise/analysis/sccp.h"

// The number of enclosing switches that are searched for a variable's constructor.
enum { MAX_MATCHES = 8 };

typedef struct Step Step;

typedef struct Reader {
  Step *step;
  struct Reader *next;
} Reader;

typedef struct Cell {
  RpKnownValue value;
  Reader *readers; // revisited when `value` changes; each then registers again
} Cell;

// An enclosing switch has matched `var` against `constructor`.
typedef struct Match {
  const RpVar *var;
  const RpConstructor *constructor;
  const struct Match *outer;
} Match;

typedef struct Environment {
  Cell *results;
  const Match *matches;
} Environment;

// A node that has been reached.
struct Step {
  RpExpr *expr;
  Environment environment;
  Cell bound;          // the result of a bound expression, or the value that resumes a capture
  RpBinding *callee;   // for a call
  RpKnownValue result; // what the node itself returns
  bool queued;
  bool started; // a switch has taken all its branches, or another step is no longer deferred
};

typedef struct Variable {
  Cell cell;
  Cell result;             // of a function
  Environment environment; // of a join point
  Cell *resumed;           // for a continuation: what its capture returns
  bool escapes;
} Variable;

struct RpSccp {
  RpArena *arena;
  RpChooseCallee *choose;
  void *context;
  GPtrArray *variables; // by id
  GHashTable *steps;    // by expression
  GQueue ready;
  GQueue waiting; // deferred steps, which have an operand without a value
  Step *current;
  Cell ignored;
};

static Variable *get_variable(const RpSccp *sccp, const RpVar *var) {
  if (var->id >= sccp->variables->len)
    g_ptr_array_set_size(sccp->variables, (gint)var->id + 1);
  if (!sccp->variables->pdata[var->id])
    sccp->variables->pdata[var->id] = RP_NEW(sccp->arena, Variable, 1);
  return sccp->variables->pdata[var->id];
}

// ---- Cells

static void enqueue_step(RpSccp *sccp, Step *step) {
  if (!step->queued)
    g_queue_push_tail(&sccp->ready, step);
  step->queued = true;
}

static RpKnownValue read_cell(RpSccp *sccp, Cell *cell) {
  bool is_final = cell->value.kind == RP_ANY_VALUE && cell->value.lazy;
  if (!is_final && sccp->current && (!cell->readers || cell->readers->step != sccp->current))
    cell->readers =
        rp_arena_copy(sccp->arena, &(Reader){sccp->current, cell->readers}, sizeof(Reader));
  return cell->value;
}

static void add_value(RpSccp *sccp, Cell *cell, RpKnownValue value) {
  RpKnownValue before = cell->value;
  cell->value = rp_merge_values(before, value);
  if (cell->value.kind == before.kind && cell->value.lazy == before.lazy)
    return;
  for (; cell->readers; cell->readers = cell->readers->next)
    enqueue_step(sccp, cell->readers->step);
}

// A value of the wrong representation fails a check, so any conclusion about it is sound.
static void assign_value(RpSccp *sccp, const RpVar *var, RpKnownValue value) {
  if ((value.kind == RP_ONE_WORD && var->rep != RP_REP_WORD) ||
      (value.constructor && !rp_rep_is_pointer(var->rep)))
    value = rp_make_unknown(true);
  value.lazy = var->rep == RP_REP_POINTER ? value.lazy : var->rep != RP_REP_EVALUATED;
  add_value(sccp, &get_variable(sccp, var)->cell, value);
}

static void assign_unknown(RpSccp *sccp, RpVars vars) {
  RP_FOR_EACH(var, vars) {
    assign_value(sccp, var, rp_make_unknown(true));
  }
}

static void reach_expr(RpSccp *sccp, RpExpr *expr, Environment environment) {
  if (!expr || g_hash_table_contains(sccp->steps, expr))
    return;
  Step *step = RP_NEW(sccp->arena, Step, 1);
  *step = (Step){.expr = expr, .environment = environment};
  g_hash_table_insert(sccp->steps, expr, step);
  enqueue_step(sccp, step);
}

static void reach_function(RpSccp *sccp, const RpBinding *function) {
  reach_expr(sccp, function->body,
             (Environment){&get_variable(sccp, function->var)->result, nullptr});
}

static Cell *get_resume_cell(const RpSccp *sccp, RpAtom continuation) {
  return rp_get_var(continuation) ? get_variable(sccp, continuation.var)->resumed : nullptr;
}

// A function or continuation that is used as a value may be called with anything.
static void mark_escaping(RpAtom *atom, void *context) {
  RpSccp *sccp = context;
  if (get_resume_cell(sccp, *atom))
    add_value(sccp, get_resume_cell(sccp, *atom), rp_make_unknown(true));
  const RpBinding *function = rp_get_binding(*atom, RP_BINDING_FUNCTION);
  if (!function || get_variable(sccp, function->var)->escapes)
    return;
  get_variable(sccp, function->var)->escapes = true;
  assign_unknown(sccp, function->params);
  reach_function(sccp, function);
}

static RpKnownValue get_value(RpSccp *sccp, RpAtom atom) {
  const RpVar *var = rp_get_var(atom);
  const RpBinding *object = rp_get_definition(atom, RP_BINDING_CONSTRUCTOR);
  if (object)
    return rp_make_known(object->constructor);
  if (!var || (var->binding ? !rp_is_thunk(var->binding) : var->module != nullptr))
    return rp_get_atom_value(atom);
  const Match *match = sccp->current->environment.matches;
  for (int i = 0; match && i < MAX_MATCHES; i++, match = match->outer)
    if (match->var == var)
      return rp_make_known(match->constructor);
  return read_cell(sccp, &get_variable(sccp, var)->cell);
}

// ---- Nodes

static void define_group(RpSccp *sccp, RpBindings group, Environment environment) {
  RP_FOR_EACH(binding, group) {
    Variable *variable = get_variable(sccp, binding->var);
    variable->environment = environment;
    RP_FOR_EACH(field, binding->fields) {
      mark_escaping(&field, sccp);
    }
    if (binding->exported)
      mark_escaping(&(RpAtom){.kind = RP_ATOM_VAR, .var = binding->var}, sccp);
    if (rp_is_thunk(binding)) {
      add_value(sccp, &variable->cell, (RpKnownValue){.lazy = true});
      reach_expr(sccp, binding->body, (Environment){&variable->cell, environment.matches});
    }
  }
}

static void visit_bind(RpSccp *sccp, Step *step) {
  const RpExpr *expr = step->expr;
  reach_expr(sccp, expr->bound, (Environment){&step->bound, step->environment.matches});
  RpKnownValue result = read_cell(sccp, &step->bound);
  if (result.kind == RP_NO_VALUE)
    return;
  if (expr->vars.count == 1)
    assign_value(sccp, expr->vars.items[0], result);
  else
    assign_unknown(sccp, expr->vars);
  reach_expr(sccp, expr->body, step->environment);
}

static void take_branch(RpSccp *sccp, const Step *step, RpAlternative branch) {
  Environment environment = step->environment;
  Match match = {rp_get_var(step->expr->head), branch.constructor, environment.matches};
  if (branch.constructor)
    environment.matches = rp_arena_copy(sccp->arena, &match, sizeof match);
  assign_unknown(sccp, branch.fields);
  reach_expr(sccp, branch.body, environment);
}

static void visit_switch(RpSccp *sccp, Step *step) {
  const RpExpr *expr = step->expr;
  RpKnownValue value = get_value(sccp, expr->head);
  if (value.kind == RP_NO_VALUE || step->started)
    return;
  // Without checks, a front end may match a value as one of another type with the same layout.
  const RpConstructor *first =
      expr->alternatives.count ? expr->alternatives.items->constructor : nullptr;
  if (first && value.constructor && first->type != value.constructor->type)
    value = rp_make_unknown(false);
  step->started = value.kind == RP_ANY_VALUE;
  RP_FOR_EACH(branch, expr->alternatives) {
    bool matches = branch.constructor
                       ? branch.constructor == value.constructor
                       : value.kind == RP_ONE_WORD && branch.literal.word == value.word;
    if (matches || step->started)
      take_branch(sccp, step, branch);
    if (matches)
      return;
  }
  reach_expr(sccp, expr->body, step->environment);
}

static void visit_jump(RpSccp *sccp, const Step *step) {
  const RpBinding *join = step->expr->head.var->binding;
  for (uint32_t i = 0; i < join->params.count; i++)
    assign_value(sccp, join->params.items[i], get_value(sccp, step->expr->args.items[i]));
  reach_expr(sccp, join->body, get_variable(sccp, join->var)->environment);
}

// Defers `step` until no other step is ready. Returns false if it has been deferred before.
static bool defer_step(RpSccp *sccp, Step *step) {
  if (!step->started)
    g_queue_push_tail(&sccp->waiting, step);
  return !step->started;
}

// A thunk that never yields a value can still be returned.
static RpKnownValue visit_return(RpSccp *sccp, Step *step) {
  RpAtoms results = step->expr->args;
  RpKnownValue value =
      results.count == 1 ? get_value(sccp, results.items[0]) : rp_make_unknown(true);
  return value.kind == RP_NO_VALUE && !defer_step(sccp, step) ? rp_make_unknown(true) : value;
}

static RpKnownValue visit_call(RpSccp *sccp, Step *step, RpBinding *callee) {
  RpAtoms args = step->expr->args;
  RpKnownValue *values = RP_NEW(sccp->arena, RpKnownValue, args.count);
  bool is_complete = true;
  for (uint32_t i = 0; i < args.count; i++) {
    values[i] = get_value(sccp, args.items[i]);
    is_complete &= values[i].kind != RP_NO_VALUE;
  }
  // Choosing now would specialise for less than will be known.
  if (sccp->choose && !is_complete && defer_step(sccp, step))
    return (RpKnownValue){0};
  step->callee = callee = sccp->choose ? sccp->choose(callee, values, sccp->context) : callee;
  for (uint32_t i = 0; i < args.count; i++)
    assign_value(sccp, callee->params.items[i], values[i]);
  reach_function(sccp, callee);
  RpKnownValue result = read_cell(sccp, &get_variable(sccp, callee->var)->result);
  // An import's own code may have been compiled to evaluate less.
  result.lazy |= !callee->var->binding;
  return result;
}

static RpKnownValue visit_primop(RpSccp *sccp, const RpExpr *expr) {
  if (expr->primop->style != RP_STYLE_PURE || expr->args.count != 2)
    return rp_make_unknown(true);
  RpKnownValue a = get_value(sccp, expr->args.items[0]);
  RpKnownValue b = get_value(sccp, expr->args.items[1]);
  // An argument without a value may be a thunk that is never evaluated.
  if ((a.kind == RP_NO_VALUE && expr->primop->arguments[0] != RP_REP_POINTER) ||
      (b.kind == RP_NO_VALUE && expr->primop->arguments[1] != RP_REP_POINTER))
    return (RpKnownValue){0};
  return rp_fold_primop(expr->primop, a, b);
}

// A capture returns the value that resumes it. A prompt may receive the result of any handler.
static RpKnownValue visit_control(RpSccp *sccp, Step *step) {
  const RpExpr *expr = step->expr;
  Cell *results =
      rp_has_trait(expr, RP_TRAIT_RESUMES) ? get_resume_cell(sccp, expr->args.items[0]) : nullptr;
  assign_unknown(sccp, expr->vars);
  reach_expr(sccp, expr->body,
             (Environment){results ? results : &sccp->ignored, step->environment.matches});
  if (!expr->vars.count)
    return rp_is_primop(expr, RP_PRIM_abort) ? (RpKnownValue){0} : rp_make_unknown(true);
  get_variable(sccp, expr->vars.items[0])->resumed = &step->bound;
  return read_cell(sccp, &step->bound);
}

// Returns the value that the node itself returns to its continuation.
static RpKnownValue visit_step(RpSccp *sccp, Step *step) {
  RpExpr *expr = step->expr;
  RpBinding *callee = rp_get_callee(expr);
  if (!callee && rp_has_head(expr))
    mark_escaping(&expr->head, sccp);
  for (uint32_t i = rp_has_trait(expr, RP_TRAIT_RESUMES); i < expr->args.count; i++)
    mark_escaping(&expr->args.items[i], sccp);
  switch (expr->kind) {
  case RP_EXPR_LET:
  case RP_EXPR_JOIN:
    define_group(sccp, expr->bindings, step->environment);
    reach_expr(sccp, expr->body, step->environment);
    break;
  case RP_EXPR_BIND:
    visit_bind(sccp, step);
    break;
  case RP_EXPR_SWITCH:
    visit_switch(sccp, step);
    break;
  case RP_EXPR_JUMP:
    visit_jump(sccp, step);
    break;
  case RP_EXPR_EVAL: // A single-entry thunk may return another thunk, so this stays lazy.
    return get_value(sccp, expr->head);
  case RP_EXPR_RETURN:
    return visit_return(sccp, step);
  case RP_EXPR_CALL:
    return callee ? visit_call(sccp, step, callee) : rp_make_unknown(true);
  case RP_EXPR_CONTROL:
    return visit_control(sccp, step);
  default:
    if (!rp_never_returns(expr))
      return expr->kind == RP_EXPR_PRIMOP ? visit_primop(sccp, expr) : rp_make_unknown(true);
  }
  return (RpKnownValue){0};
}

RpSccp *rp_run_sccp(const RpOptimiser *optimiser, RpChooseCallee *choose, void *context) {
  RpArena *arena = optimiser->scratch;
  RpSccp *sccp = RP_NEW(arena, RpSccp, 1);
  *sccp =
      (RpSccp){arena, choose, context, rp_arena_list_new(arena), .steps = rp_arena_map_new(arena)};
  define_group(sccp, rp_get_top_level(optimiser->module), (Environment){0});
  if (optimiser->module->runtime_error)
    mark_escaping(&(RpAtom){.kind = RP_ATOM_VAR, .var = optimiser->module->runtime_error}, sccp);
  while (sccp->ready.length || sccp->waiting.length) {
    bool was_deferred = !sccp->ready.length;
    Step *step = sccp->current = g_queue_pop_head(was_deferred ? &sccp->waiting : &sccp->ready);
    step->started |= was_deferred;
    step->queued = false;
    RpKnownValue result = visit_step(sccp, step);
    step->result = rp_merge_values(step->result, result);
    add_value(sccp, step->environment.results, result);
  }
  return sccp;
}

RpKnownValue rp_get_var_value(const RpSccp *sccp, const RpVar *var) {
  return get_variable(sccp, var)->cell.value;
}

RpKnownValue rp_get_result_value(const RpSccp *sccp, const RpBinding *function) {
  return get_variable(sccp, function->var)->result.value;
}

RpBinding *rp_get_chosen_callee(const RpSccp *sccp, const RpExpr *call) {
  const Step *step = g_hash_table_lookup(sccp->steps, call);
  return step ? step->callee : nullptr;
}

RpKnownValue rp_get_leaf_value(const RpSccp *sccp, const RpExpr *leaf) {
  const Step *step = g_hash_table_lookup(sccp->steps, leaf);
  return step ? step->result : (RpKnownValue){0};
}
