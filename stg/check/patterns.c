// Checks the patterns of a case against their constructors and against each other.
#include <string.h>

#include "stg/check/reps.h"

static void check_fields(RpChecker *checker, const RpCaseArm *arm,
                         const RpConstructor *constructor) {
  size_t count = 0, arity = strlen(constructor->fields);
  for (uint32_t i = 0; i < arm->binders.count; i++) {
    const RpBinder *binder = arm->binders.items[i];
    if (binder->rep == RP_REP_VOID || count++ >= arity)
      continue;
    RpRep field = (RpRep)constructor->fields[count - 1];
    if (binder->rep && rp_get_lazy_rep(binder->rep) != rp_get_lazy_rep(field))
      rp_checker_report_error(
          checker, binder->location, "field %zu of `%s` is %s, but this binder is %s", count,
          constructor->name, rp_get_rep_name(field), rp_get_rep_name(binder->rep));
  }
  if (count != arity)
    rp_checker_report_error(checker, arm->location,
                            "`%s` has %zu field%s, but this pattern has %zu", constructor->name,
                            arity, arity == 1 ? "" : "s", count);
}

// Returns the constructor that `arm` matches, or NULL if it has none or the constructor is invalid.
static const RpConstructor *check_constructor(RpChecker *checker, const RpCaseArm *arm) {
  if (arm->kind == RP_PATTERN_BINDER || !arm->constructor)
    return nullptr;
  const RpSymbol *symbol = arm->constructor->reference.symbol;
  if (symbol == checker->unresolved)
    return nullptr;
  if (arm->kind == RP_PATTERN_LITERAL)
    return rp_look_up_sugar(checker, symbol->name, (char[]){(char)rp_get_rep(arm->literal), 0},
                            arm->location);
  check_fields(checker, arm, symbol->constructor);
  return symbol->constructor;
}

static void check_pattern_reps(RpChecker *checker, RpSourceLocation location,
                               const char *pattern_reps, const char *matched) {
  if (pattern_reps && matched && strcmp(pattern_reps, matched) != 0)
    rp_checker_report_error(checker, location, "the other patterns take %s, but this takes %s",
                            rp_describe_results(checker, matched),
                            rp_describe_results(checker, pattern_reps));
}

static void check_binder(RpChecker *checker, const RpBinder *binder, const char *matched) {
  if (binder->name || binder->rep)
    check_pattern_reps(checker, binder->location, rp_shape_get_results(binder->symbol->value),
                       matched);
}

static const char *get_tuple_reps(RpChecker *checker, RpBinders binders) {
  char *pattern_reps = RP_NEW(checker->arena, char, binders.count + 1), *end = pattern_reps;
  for (uint32_t i = 0; i < binders.count; i++) {
    const char *results = rp_shape_get_results(binders.items[i]->symbol->value);
    if (!results)
      return nullptr;
    end = g_stpcpy(end, results);
  }
  return pattern_reps;
}

static void check_tuple(RpChecker *checker, const RpCase *match, const RpCaseArm *arm,
                        const char *matched) {
  const RpBinder *binder = match->binder;
  if (binder && binder->name && binder->rep != RP_REP_VOID)
    rp_checker_report_error(checker, binder->location,
                            "`as` cannot name the results that `(# #)` matches");
  else if (match->arms.count > 1)
    rp_checker_report_error(checker, arm->location,
                            "a `(# #)` pattern must be the only alternative");
  else
    check_pattern_reps(checker, arm->location, get_tuple_reps(checker, arm->binders), matched);
}

void rp_check_patterns(RpChecker *checker, const RpCase *match) {
  const char *matched = rp_shape_get_results(match->matched);
  const RpDataType *type = nullptr;
  for (uint32_t i = 0; i < match->arms.count; i++) {
    const RpCaseArm *arm = match->arms.items[i];
    if (arm->kind == RP_PATTERN_TUPLE) {
      check_tuple(checker, match, arm, matched);
      return;
    }
    if (arm->kind == RP_PATTERN_BINDER) {
      check_binder(checker, arm->binders.items[0], matched);
      continue;
    }
    RpRep rep = arm->constructor ? RP_REP_POINTER : rp_get_rep(arm->literal);
    check_pattern_reps(checker, arm->location, (char[]){(char)rep, 0}, matched);
    const RpConstructor *constructor = check_constructor(checker, arm);
    if (constructor && type && constructor->type != type)
      rp_checker_report_error(
          checker, arm->location, "the other patterns match `%s.%s`, but this matches `%s.%s`",
          type->module, type->name, constructor->type->module, constructor->type->name);
    else if (constructor)
      type = constructor->type;
  }
}
