// Reports statements that are statically known to discard an action. A checked program tests the
// other statements at run time.
#include <string.h>

#include "stg/check/reps.h"

static void check_leaf(RpChecker *checker, const RpNode *node) {
  bool is_call = node->kind == RP_NODE_APPLY;
  const RpSymbol *callee = rp_get_known_callee(is_call ? node->apply.head : node);
  if (!callee || callee->kind == RP_SYMBOL_JOIN)
    return;
  size_t arity = strlen(callee->params);
  size_t argument_count = is_call ? node->apply.args.count : 0;
  if (argument_count < arity && callee->params[arity - 1] == RP_REP_VOID)
    rp_checker_report_error(
        checker, node->location,
        "this statement's result is an action that has not run; apply it to %s`()`, or "
        "discard it with `_ <-`",
        argument_count + 1 < arity ? "its other arguments and " : "");
}

void rp_check_discarded_result(RpChecker *checker, const RpNode *node) {
  switch (node->kind) {
  case RP_NODE_JOIN:
    for (uint32_t i = 0; i < node->let.definitions.count; i++)
      rp_check_discarded_result(checker, node->let.definitions.items[i]->body);
    rp_check_discarded_result(checker, node->let.body);
    break;
  case RP_NODE_LET:
    rp_check_discarded_result(checker, node->let.body);
    break;
  case RP_NODE_CASE:
    for (uint32_t i = 0; i < node->match.arms.count; i++)
      rp_check_discarded_result(checker, node->match.arms.items[i]->body);
    break;
  case RP_NODE_IF:
    rp_check_discarded_result(checker, node->conditional.when_true);
    rp_check_discarded_result(checker, node->conditional.when_false);
    break;
  default:
    check_leaf(checker, node);
  }
}
