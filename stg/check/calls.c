// Arity, and the arguments of calls.
#include <string.h>

#include "stg/check/reps.h"

static const char *get_plural_suffix(size_t count) {
  return count == 1 ? "" : "s";
}

static bool is_syntax_primop(const RpSymbol *callee) {
  return callee->kind == RP_SYMBOL_PRIMOP && callee->primop->style == RP_STYLE_SYNTAX;
}

static void check_extra_arguments(RpChecker *checker, const RpSymbol *callee, const RpNode *extra) {
  const char *results = rp_shape_get_results(callee->results);
  size_t arity = strlen(callee->params);
  if (results && strcmp(results, "p") != 0)
    rp_checker_report_error(
        checker, extra->location, "`%s` takes %zu argument%s and returns %s, which takes none",
        callee->name, arity, get_plural_suffix(arity), rp_describe_results(checker, results));
}

static void check_arity(RpChecker *checker, const RpSymbol *callee, RpSourceLocation location,
                        RpNodes args) {
  size_t arity = strlen(callee->params);
  bool must_be_saturated = callee->kind == RP_SYMBOL_JOIN || is_syntax_primop(callee);
  if (args.count > arity && callee->kind == RP_SYMBOL_FUNCTION)
    check_extra_arguments(checker, callee, args.items[arity]);
  else if (args.count > arity || (args.count < arity && must_be_saturated))
    rp_checker_report_error(checker, location, "`%s` takes %zu argument%s, but has %u here",
                            callee->name, arity, get_plural_suffix(arity), args.count);
  else if (arity - args.count > RP_MAX_ARITY)
    rp_checker_report_error(checker, location,
                            "`%s` is missing %zu arguments, but a function may take at most %d",
                            callee->name, arity - args.count, RP_MAX_ARITY);
}

static bool may_return_function(const RpSymbol *function) {
  const char *results = rp_shape_get_results(function->results);
  if (results && strcmp(results, "p") != 0)
    return false;
  if (!function->definition)
    return true;
  const RpNode *body = function->definition->body;
  bool is_call = body->kind == RP_NODE_APPLY;
  const RpSymbol *callee = rp_get_known_callee(is_call ? body->apply.head : body);
  if (callee && callee->kind == RP_SYMBOL_CONSTRUCTOR)
    return strlen(callee->params) > (is_call ? body->apply.args.count : 0);
  return body->kind != RP_NODE_LIST;
}

static bool accepts_arguments(const RpSymbol *function, const char *reps) {
  size_t i = 0;
  for (; reps[i] && function->params[i]; i++)
    if (rp_get_lazy_rep((RpRep)function->params[i]) != (RpRep)reps[i])
      return false;
  return !reps[i] || may_return_function(function);
}

static void check_code_operand(RpChecker *checker, const RpPrimop *primop, uint32_t index,
                               const RpNode *operand) {
  char letter = primop->arguments[index];
  const RpSymbol *function = rp_get_known_callee(operand);
  if (!function || function->kind != RP_SYMBOL_FUNCTION)
    return;
  if (letter == RP_OPERAND_ACTION && !accepts_arguments(function, "v"))
    rp_checker_report_error(
        checker, operand->location,
        "`%s` runs this action with `()`, so it must have the form `\\() -> ...`", primop->name);
  if (letter == RP_OPERAND_HANDLER && !accepts_arguments(function, "pv"))
    rp_checker_report_error(
        checker, operand->location,
        "`%s` calls this handler with `k ()`, so it must have the form `\\k () -> ...`",
        primop->name);
}

static void check_enumeration(RpChecker *checker, const RpNode *constructor_argument) {
  if (constructor_argument->kind == RP_NODE_NAME &&
      constructor_argument->reference.symbol == checker->unresolved)
    return;
  const RpSymbol *symbol = rp_get_known_callee(constructor_argument);
  if (!symbol || symbol->kind != RP_SYMBOL_CONSTRUCTOR) {
    rp_checker_report_error(checker, constructor_argument->location,
                            "argument 1 of `tagToEnum#` must be a constructor");
    return;
  }
  const RpDataType *type = symbol->constructor->type;
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    if (*type->constructors[i].fields) {
      rp_checker_report_error(checker, constructor_argument->location,
                              "`tagToEnum#` cannot make a `%s`, as its constructor `%s` has fields",
                              type->name, type->constructors[i].name);
      return;
    }
  }
}

static void check_primop_operands(RpChecker *checker, const RpSymbol *callee, RpNodes args) {
  for (uint32_t i = 0; i < args.count && callee->primop->arguments[i]; i++)
    check_code_operand(checker, callee->primop, i, args.items[i]);
  if (is_syntax_primop(callee) && args.count)
    check_enumeration(checker, args.items[0]);
}

static void check_arguments(RpChecker *checker, const RpSymbol *callee, RpNodes args) {
  size_t arity = callee ? strlen(callee->params) : 0;
  for (uint32_t i = 0; i < args.count; i++) {
    if (i >= arity) {
      rp_check_operand(checker, args.items[i], 0, (RpExpectation){0});
      continue;
    }
    // Nothing is evaluated until the last argument arrives.
    RpRep rep = (RpRep)callee->params[i];
    rp_check_operand(
        checker, args.items[i], args.count < arity ? rp_get_lazy_rep(rep) : rep,
        (RpExpectation){.reason = RP_REASON_ARGUMENT, .index = i, .name = callee->name});
  }
}

// A bare name is checked as a call with empty `args`.
void rp_check_call(RpChecker *checker, RpNode *head, RpNodes args) {
  const RpSymbol *callee = rp_get_known_callee(head);
  if (args.count && (!callee || head->kind != RP_NODE_NAME))
    rp_check_operand(checker, head, RP_REP_POINTER, (RpExpectation){.reason = RP_REASON_CALLEE});
  if (args.count > RP_MAX_ARITY && !(callee && callee->kind == RP_SYMBOL_CONSTRUCTOR))
    rp_checker_report_error(checker, args.items[RP_MAX_ARITY]->location,
                            "too many arguments: the limit is %d", RP_MAX_ARITY);
  else if (callee)
    check_arity(checker, callee, head->location, args);
  if (callee && callee->kind == RP_SYMBOL_PRIMOP)
    check_primop_operands(checker, callee, args);
  check_arguments(checker, callee, args);
}
