// Lets a lazy list producer run ahead of its consumer.
//
// Note [Running ahead]
// ~~~~~~~~~~~~~~~~~~~~
// A *producer* returns a cell whose tail is a thunk that calls the producer again, as `++` and
// `map` do. If the next step is cheap and its inputs are already evaluated, taking it costs much
// less than allocating, entering and updating that thunk. So the producer gets a loop that appends
// up to MAX_CELLS cells in destination-passing style (Minamide, 1998):
//
//   loop first last fuel params = try { if fuel == 0 then abandon; the producer's body }
//                                 else { last.tail := thunk (producer params); return first }
//
// Each `try` is a speculated region of Note [Dynamic speculation], so the loop evaluates nothing,
// cannot fail, and allocates a bounded amount that the consumer may not need.
#include "stg/ir/cost.h"
#include "stg/optimise/passes.h"

enum { MAX_CELLS = 8, MAX_SIZE = 256, MAX_PARAMS = 5 };

typedef struct Producer {
  RpModule *module;
  const RpBinding *function;
  const RpConstructor *constructor; // of the cells
  uint32_t tail_index;
  RpBinding *loop;
  const RpBinding *fallback; // of the loop's body; NULL while the original body is rewritten
  bool has_found_cell;
} Producer;

// The first parameters of the loop.
enum { FIRST, LAST, FUEL, STATE_COUNT };

static RpAtom make_word(uint64_t word) {
  return (RpAtom){.kind = RP_ATOM_WORD, .word = word};
}

static RpAtom get_state(const Producer *producer, int index) {
  return rp_make_atom(producer->loop->params.items[index]);
}

// ---- Recognising `let tail = thunk (…; producer args); …; let cell = C … tail …; return cell`

// Visits the subexpressions in tail position.
static void visit_branches(RpExpr *expr, RpVisitor *visit, void *context) {
  if (expr->kind == RP_EXPR_SWITCH || expr->kind == RP_EXPR_JOIN)
    rp_visit_children(expr, visit, context);
  else if (expr->kind == RP_EXPR_LET || expr->kind == RP_EXPR_BIND)
    visit(&expr->body, context);
}

typedef struct Search {
  const RpBinding *function;
  bool has_found_call;
} Search;

// Sets `has_found_call` if a path of cheap steps ends in a call of the function.
static void find_cheap_call(RpExpr **slot, void *context) {
  Search *search = context;
  search->has_found_call |= rp_get_callee(*slot) == search->function;
  if (rp_can_speculate_in_region(*slot))
    visit_branches(*slot, find_cheap_call, search);
}

// If `*slot` starts the pattern, moves the let of the tail down to the cell, and returns its slot.
static RpExpr **find_cell(Producer *producer, RpExpr **slot) {
  RpExpr *let = *slot;
  RpBinding *thunk = rp_get_single_thunk(let);
  Search search = {producer->function, false};
  if (thunk)
    find_cheap_call(&thunk->body, &search);
  if (!search.has_found_call)
    return nullptr;
  RpExpr **cell_slot = &let->body;
  for (; (*cell_slot)->kind == RP_EXPR_LET && (*cell_slot)->body->kind == RP_EXPR_LET;
       cell_slot = &(*cell_slot)->body) {
    RpExpr step = **cell_slot;
    step.body = nullptr;
    if (rp_uses_var(&step, thunk->var) || rp_uses_var(&step, producer->function->var))
      return nullptr;
  }
  const RpExpr *rest = *cell_slot;
  const RpBinding *cell =
      rest->kind == RP_EXPR_LET && !rest->recursive ? rest->bindings.items[0] : nullptr;
  if (!cell || !cell->constructor || rest->body->kind != RP_EXPR_RETURN ||
      rest->body->args.count != 1 || !rp_contains_var(rest->body->args, cell->var))
    return nullptr;
  uint32_t use_count = 0, index = 0;
  for (uint32_t i = 0; i < cell->fields.count; i++) {
    use_count += rp_get_var(cell->fields.items[i]) == thunk->var;
    index = rp_get_var(cell->fields.items[i]) == thunk->var ? i : index;
  }
  if (use_count != 1 || (producer->constructor && (cell->constructor != producer->constructor ||
                                                   index != producer->tail_index)))
    return nullptr;
  producer->constructor = cell->constructor;
  producer->tail_index = index;
  if (cell_slot == &let->body)
    return slot;
  *slot = let->body;
  let->body = *cell_slot;
  *cell_slot = let;
  return cell_slot;
}

// ---- Building the loop

static RpExpr *bind_primop(RpModule *module, RpVar *result, RpPrimopId id, RpAtoms args,
                           RpExpr *body) {
  return rp_make_bind(module, result ? rp_wrap_var(module, result) : (RpVars){0},
                      rp_make_primop(module, body->position, id, args), body);
}

// In the loop, stores `value` in the tail of the last cell before `body`.
static RpExpr *append_value(const Producer *producer, RpAtom value, RpExpr *body) {
  uint32_t pointer_index = 0;
  for (uint32_t i = 0; i < producer->tail_index; i++)
    pointer_index += rp_rep_is_pointer(producer->constructor->fields[i]);
  RpAtom args[] = {get_state(producer, LAST),
                   make_word(rp_get_constructor_tag(producer->constructor->index)),
                   make_word(pointer_index), value};
  return producer->fallback ? bind_primop(producer->module, nullptr, RP_PRIM_fill_hole,
                                          (RpAtoms){args, G_N_ELEMENTS(args)}, body)
                            : body;
}

static RpExpr *finish_list(const Producer *producer, RpPosition position, RpAtom value) {
  return append_value(producer, value,
                      rp_make_result(producer->module, position,
                                     producer->fallback ? get_state(producer, FIRST) : value));
}

static RpExpr *jump_to_loop(const Producer *producer, const RpExpr *call, RpAtom last) {
  RpModule *module = producer->module;
  RpVar *fuel = rp_var_new(module, "fuel", RP_REP_WORD);
  RpAtoms state = {
      (RpAtom[]){producer->fallback ? get_state(producer, FIRST) : last, last, rp_make_atom(fuel)},
      STATE_COUNT};
  RpAtom operands[] = {producer->fallback ? get_state(producer, FUEL) : make_word(MAX_CELLS),
                       make_word(1)};
  return bind_primop(module, fuel, RP_PRIM_word_subtract, (RpAtoms){operands, 2},
                     rp_make_jump(module, call->position, producer->loop->var,
                                  RP_CONCATENATE(module->arena, state, call->args)));
}

// Makes `join` the fallback of a speculated region.
static RpExpr *make_region(RpModule *module, RpBinding *join, RpExpr *body) {
  RpExpr *region = rp_make_scope(module, RP_EXPR_JOIN, join, body);
  region->is_speculative = true;
  return region;
}

// If the producer starts by evaluating a parameter, tests that argument before the loop is entered.
static RpExpr **test_first_input(const Producer *producer, RpExpr **slot) {
  RpExpr *call = *slot;
  const RpExpr *first = producer->function->body;
  for (uint32_t i = 0; rp_get_eval_result(first) && i < call->args.count; i++) {
    if (first->bound->head.var != producer->function->params.items[i] ||
        rp_get_rep(call->args.items[i]) != RP_REP_POINTER)
      continue;
    RpVar *value = rp_var_new(producer->module, first->vars.items[0]->name, RP_REP_EVALUATED);
    *slot = rp_bind_var(producer->module, value,
                        rp_make_eval(producer->module, call->position, call->args.items[i]), call);
    call->args.items[i] = rp_make_atom(value);
    return &(*slot)->body;
  }
  return slot;
}

typedef struct Cell {
  const Producer *producer;
  const RpBinding *binding;
  const RpBinding *fallback; // allocates the cell with a thunk
} Cell;

// `*slot` is an exit from the copy of the thunk's body.
static void rewrite_thunk_exit(RpExpr **slot, void *context) {
  const Cell *cell = context;
  const Producer *producer = cell->producer;
  RpModule *module = producer->module;
  if (rp_get_callee(*slot) != producer->function) {
    *slot = rp_make_jump(module, (*slot)->position, cell->fallback->var, (RpAtoms){0});
    return;
  }
  RpExpr **call = test_first_input(producer, slot);
  RpBinding *copy = rp_clone_binding(module, cell->binding);
  RpAtom last = rp_make_atom(copy->var);
  RpVar *hole = rp_var_new(module, "hole", RP_REP_POINTER);
  copy->fields.items[producer->tail_index] = rp_make_atom(hole);
  *call =
      bind_primop(module, hole, RP_PRIM_make_hole, (RpAtoms){0},
                  rp_make_scope(module, RP_EXPR_LET, copy,
                                append_value(producer, last, jump_to_loop(producer, *call, last))));
}

// `*slot` is the let of the tail, as find_cell leaves it.
static void rewrite_cell(const Producer *producer, RpExpr **slot) {
  RpModule *module = producer->module;
  RpExpr *let = *slot;
  RpBinding *fallback = rp_make_join(module, "suspend", let->position, (RpVars){0}, let);
  Cell cell = {producer, let->body->bindings.items[0], fallback};
  RpExpr *ahead = rp_clone(module, let->bindings.items[0]->body);
  rp_visit_tails(&ahead, rewrite_thunk_exit, &cell);
  let->body->body = finish_list(producer, let->position, rp_make_atom(cell.binding->var));
  *slot = make_region(module, fallback, ahead);
}

static void rewrite_cells(RpExpr **slot, void *producer) {
  RpExpr **cell = find_cell(producer, slot);
  if (cell)
    rewrite_cell(producer, cell);
  else
    visit_branches(*slot, rewrite_cells, producer);
}

// Sets `has_found_cell` if a path of cheap steps reaches a cell.
static void find_cheap_cell(RpExpr **slot, void *context) {
  Producer *producer = context;
  if (find_cell(producer, slot))
    producer->has_found_cell = true;
  else if (rp_can_speculate_in_region(*slot))
    visit_branches(*slot, find_cheap_cell, producer);
}

static void rewrite_loop_body(RpExpr **slot, void *context) {
  Producer *producer = context;
  RpModule *module = producer->module;
  RpExpr **cell = find_cell(producer, slot);
  RpExpr *step = *slot;
  if (cell) {
    rewrite_cell(producer, cell);
  } else if (rp_get_callee(step) == producer->function) {
    *slot = jump_to_loop(producer, step, get_state(producer, LAST));
  } else if (!rp_can_speculate_in_region(step)) {
    *slot = rp_make_jump(module, step->position, producer->fallback->var, (RpAtoms){0});
  } else if (step->kind == RP_EXPR_RETURN && rp_get_rep(step->args.items[0]) == RP_REP_EVALUATED) {
    *slot = finish_list(producer, step->position, step->args.items[0]);
  } else if (step->kind == RP_EXPR_RETURN || step->kind == RP_EXPR_EVAL) {
    // An unevaluated result might be a single-entry thunk, which must not become shared.
    RpAtom result = step->kind == RP_EXPR_EVAL ? step->head : step->args.items[0];
    RpVar *value = rp_var_new(module, "value", RP_REP_EVALUATED);
    *slot = rp_bind_var(module, value, rp_make_eval(module, step->position, result),
                        finish_list(producer, step->position, rp_make_atom(value)));
  } else {
    visit_branches(step, rewrite_loop_body, producer);
  }
}

static void add_loop(RpModule *module, RpBinding *function) {
  Producer producer = {.module = module, .function = function};
  if (function->kind != RP_BINDING_FUNCTION || function->params.count > MAX_PARAMS ||
      !rp_is_small(function->body, MAX_SIZE))
    return;
  find_cheap_cell(&function->body, &producer);
  if (!producer.has_found_cell)
    return;
  RpPosition position = function->position;
  RpBinding *copy = rp_clone_binding(module, function);
  RpVars state = rp_make_vars(module, "state", "eew");
  producer.loop = rp_make_join(module, "ahead", position,
                               RP_CONCATENATE(module->arena, state, copy->params), nullptr);
  rewrite_cells(&function->body, &producer);

  RpBinding *rest = rp_binding_new(module, RP_BINDING_THUNK,
                                   rp_var_new(module, "rest", RP_REP_POINTER), position);
  rest->body = rp_make_call(module, position, rp_make_atom(function->var),
                            rp_make_atoms(module, copy->params));
  RpBinding *fallback = rp_make_join(module, "suspend", position, (RpVars){0}, nullptr);
  producer.fallback = fallback;
  fallback->body = rp_make_scope(module, RP_EXPR_LET, rest,
                                 finish_list(&producer, position, rp_make_atom(rest->var)));
  rewrite_loop_body(&copy->body, &producer);
  RpExpr *exhausted = rp_make_jump(module, position, fallback->var, (RpAtoms){0});
  producer.loop->body = make_region(
      module, fallback, rp_make_if(module, get_state(&producer, FUEL), copy->body, exhausted));
  function->body = rp_make_scope(module, RP_EXPR_JOIN, producer.loop, function->body);
  function->body->recursive = true;
}

void rp_run_producers_ahead(RpOptimiser *optimiser) {
  RpBindings all = rp_list_bindings(optimiser->scratch, rp_get_top_level(optimiser->module));
  // Inner functions go first, so that the copy of an outer one has their loops.
  for (uint32_t i = all.count; i-- > 0;)
    add_loop(optimiser->module, all.items[i]);
}
