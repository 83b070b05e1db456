// The checker's last traversal, which reps.c, calls.c, patterns.c and statements.c share.
#pragma once

#include "stg/check/checker.h"

typedef enum RpExpectationReason {
  RP_REASON_ARGUMENT, // argument `index` of `name`
  RP_REASON_STATED,   // the declared results of `name`
  RP_REASON_BRANCH,
  RP_REASON_BINDER,   // the binder `name`, which has a representation annotation
  RP_REASON_VALUE,    // a single value without an annotation; `name` may be NULL
  RP_REASON_CONSTANT, // `name`
  RP_REASON_PATTERN,
  RP_REASON_COMPONENT,
  RP_REASON_ELEMENT,
  RP_REASON_CALLEE,
  RP_REASON_CONDITION,
} RpExpectationReason;

// The results that an expression must have, and the reason to give in an error message.
typedef struct RpExpectation {
  const char *results; // NULL if any results are allowed
  RpExpectationReason reason;
  uint32_t index;
  const char *name;
} RpExpectation;

// Checks an argument, field or component, and sets `node->passed_as`. `rep` is 0 if any
// representation is allowed.
void rp_check_operand(RpChecker *checker, RpNode *node, RpRep rep, RpExpectation expectation);

// calls.c
void rp_check_call(RpChecker *checker, RpNode *head, RpNodes args);

// patterns.c
void rp_check_patterns(RpChecker *checker, const RpCase *match);

// statements.c
void rp_check_discarded_result(RpChecker *checker, const RpNode *node);
