#include "stg/lower/switch.h"

#include "stg/ir/box.h"
#include "stg/ir/cost.h"
#include "stg/ir/query.h"
#include "stg/lower/checks.h"
#include "stg/lower/data.h"
#include "stg/lower/join.h"
#include "stg/lower/layout.h"
#include "stg/lower/objects.h"

enum { MAX_CHAINED_BRANCHES = 5, MAX_STEPS_TO_TAIL = 24 };

typedef struct Switch {
  const RpExpr *expr;
  RpVar *scrutinee; // NULL for an unboxed constant
  RpValue *value;
  const RpDataType *type; // NULL for literals
  // The alternatives, followed by the default. A NULL body is a match failure.
  RpAlternative *branches;
  uint32_t count;
} Switch;

// ---- Choosing a branch

// RP_TAG_OTHER is shared by all later constructors, which matters only if an alternative matches
// one of them.
static bool is_decided_by_tag(const Switch *plan) {
  for (uint32_t i = 0; i + 1 < plan->count; i++)
    if (plan->branches[i].constructor->index + 1 >= RP_TAG_OTHER &&
        plan->type->constructor_count > RP_TAG_OTHER)
      return false;
  return true;
}

// Returns a block for each branch. The last branch needs no test.
static RpBlock **build_tests(RpLowerer *lowerer, const Switch *plan) {
  RpBuilder *builder = lowerer->builder;
  uint32_t last_index = plan->count - 1;
  RpBlock **blocks = RP_NEW(lowerer->arena, RpBlock *, plan->count);
  bool by_tag = plan->type && is_decided_by_tag(plan);
  if (last_index == 1 && by_tag && plan->type->constructor_count == 2) {
    unsigned tag = rp_get_constructor_tag(plan->branches[0].constructor->index);
    blocks[0] = rp_branch_if(builder, rp_build_with_constant(builder, RP_OP_AND, plan->value, tag),
                             RP_FREQUENCY_NORMAL);
    blocks[1] = builder->block;
    return blocks;
  }
  RpValue *key = plan->value;
  if (plan->type && last_index)
    key = by_tag ? rp_build_tag(builder, key) : rp_build_constructor_index(builder, key);
  uint64_t *cases = RP_NEW(lowerer->arena, uint64_t, last_index);
  for (uint32_t i = 0; i < last_index; i++)
    cases[i] = plan->type ? plan->branches[i].constructor->index + by_tag
                          : rp_get_constant_word(lowerer, plan->branches[i].literal).offset;
  if (plan->count > MAX_CHAINED_BRANCHES && key->type == RP_TYPE_WORD)
    return rp_build_switch(builder, key, cases, last_index);
  for (uint32_t i = 0; i < last_index; i++)
    blocks[i] = rp_branch_if(builder,
                             rp_build_compare(builder, RP_IF_EQUAL, key,
                                              rp_make_typed_constant(builder, key->type, cases[i])),
                             RP_FREQUENCY_NORMAL);
  blocks[last_index] = builder->block;
  return blocks;
}

static uint32_t find_largest_branch(const Switch *plan) {
  uint32_t largest = 0;
  for (uint32_t i = 1; i < plan->count; i++) {
    const RpExpr *body = plan->branches[i].body;
    if (body && body->size >= plan->branches[largest].body->size)
      largest = i;
  }
  return largest;
}

// A branch that continues a loop is likely, and one that fails is rare. Otherwise the largest
// branch is the likely one, because a short branch is usually a base case.
static RpFrequency estimate_frequency(RpLowerer *lowerer, const RpExpr *body, bool is_largest) {
  for (int steps = 0;
       body && body->body && body->kind != RP_EXPR_SWITCH && steps < MAX_STEPS_TO_TAIL; steps++)
    body = body->body;
  if (!body || rp_never_returns(body) ||
      (body->kind == RP_EXPR_SWITCH && !body->alternatives.count && !body->body))
    return RP_FREQUENCY_RARE;
  bool loops = body->kind == RP_EXPR_JUMP ? rp_is_loop(lowerer, body->head.var->binding)
                                          : rp_get_callee(body) == lowerer->closure;
  return loops || is_largest ? RP_FREQUENCY_NORMAL : RP_FREQUENCY_LOW;
}

// ---- Branches

static void bind_fields(RpLowerer *lowerer, const Switch *plan, const RpAlternative *branch) {
  const RpConstructor *constructor = branch->constructor;
  if (!constructor)
    return;
  RpField field = {.parent = plan->scrutinee};
  if (rp_find_constructor_box(constructor) != RP_NO_BOX)
    field.form = RP_LIKELY_IMMEDIATE;
  else if (!lowerer->options.checked && rp_has_box_layout(constructor))
    field.form = RP_UNLIKELY_IMMEDIATE;
  const uint32_t *word_indices = rp_compute_field_word_indices(lowerer, constructor->fields);
  for (uint32_t i = 0; i < branch->fields.count; i++) {
    field.offset = word_indices[i] * RP_WORD_BYTES - rp_get_constructor_tag(constructor->index);
    rp_define_field(lowerer, branch->fields.items[i], field);
  }
}

// Returns the body of `branch`, or NULL after emitting a match failure.
static const RpExpr *enter_branch(RpLowerer *lowerer, const Switch *plan,
                                  const RpAlternative *branch) {
  bind_fields(lowerer, plan, branch);
  if (!branch->body)
    rp_fail_to_match(lowerer, plan->expr->position, plan->scrutinee ? plan->value : nullptr);
  return branch->body;
}

static Switch plan_switch(RpLowerer *lowerer, const RpExpr *expr) {
  RpAlternatives alternatives = expr->alternatives;
  const RpConstructor *first_constructor =
      alternatives.count ? alternatives.items[0].constructor : nullptr;
  Switch plan = {.expr = expr,
                 .value = rp_get_value(lowerer, expr->head),
                 .type = first_constructor ? first_constructor->type : nullptr,
                 .branches = RP_NEW(lowerer->arena, RpAlternative, alternatives.count + 1)};
  RP_FOR_EACH(alternative, alternatives) {
    plan.branches[plan.count++] = alternative;
  }
  bool is_exhaustive =
      first_constructor && alternatives.count == first_constructor->type->constructor_count;
  if (!plan.count || (!is_exhaustive && (expr->body || lowerer->options.checked)))
    plan.branches[plan.count++].body = expr->body;
  // A nullary constructor can be matched against a pattern with fields, in an unreachable branch.
  if (rp_rep_is_pointer(rp_get_rep(expr->head)) && !(plan.scrutinee = rp_get_var(expr->head))) {
    plan.scrutinee = rp_var_new(lowerer->module, "scrutinee", RP_REP_EVALUATED);
    rp_define_variable(lowerer, plan.scrutinee, plan.value);
  }
  return plan;
}

const RpAlternative *rp_find_unboxing(const RpLowerer *lowerer, const RpExpr *bind) {
  const RpExpr *match = bind->body;
  if (lowerer->options.checked || match->kind != RP_EXPR_SWITCH || match->alternatives.count != 1 ||
      rp_get_var(match->head) != bind->vars.items[0])
    return nullptr;
  const RpConstructor *constructor = match->alternatives.items->constructor;
  return constructor && rp_is_record(constructor) &&
                 rp_find_constructor_box(constructor) != RP_NO_BOX
             ? match->alternatives.items
             : nullptr;
}

// The largest branch is left to the caller, so that a long chain of switches does not grow the C
// stack.
const RpExpr *rp_lower_switch(RpLowerer *lowerer, const RpExpr *expr) {
  RpBuilder *builder = lowerer->builder;
  Switch plan = plan_switch(lowerer, expr);
  if (plan.type && (lowerer->options.checked ||
                    (lowerer->unit->speculation && rp_switch_needs_type_check(expr))))
    rp_check_type(lowerer, expr->position, plan.value, plan.type);
  RpBlock **blocks = build_tests(lowerer, &plan);
  uint32_t largest = find_largest_branch(&plan);
  if (plan.count == 1)
    return enter_branch(lowerer, &plan, plan.branches);
  for (uint32_t i = 0; i < plan.count; i++) {
    blocks[i]->frequency = estimate_frequency(lowerer, plan.branches[i].body, i == largest);
    if (i == largest)
      continue;
    guint checkpoint = rp_checkpoint_locations(lowerer);
    rp_enter_block(builder, blocks[i]);
    rp_lower_expr(lowerer, enter_branch(lowerer, &plan, &plan.branches[i]));
    rp_restore_locations(lowerer, checkpoint);
  }
  rp_enter_block(builder, blocks[largest]);
  return enter_branch(lowerer, &plan, &plan.branches[largest]);
}
