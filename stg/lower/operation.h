// Primops and foreign calls.
//
// Note [Lowering primops]
// ~~~~~~~~~~~~~~~~~~~~~~~
// A primop whose C name has a row in one of the tables below is lowered to a few machine
// instructions, and has no C function. Any other is a call of `rp_prim_NAME`, as primops/table.def
// describes. A row may also cover only the fast path, and call that function for the slow path.
#pragma once

#include "stg/lower/unit.h"

enum { RP_MAX_PRIMOP_RESULTS = 4 };

typedef struct RpOperation RpOperation;

typedef struct RpPrimopRow {
  const char *c_name;
  void (*lower)(RpOperation *operation);
  int code;        // an argument for `lower`, such as an opcode or a condition
  RpAccess access; // of the element, or of a narrow result
  const char *symbol;
  bool is_counted; // whether a profiled module calls `rp_profiled_NAME` instead
} RpPrimopRow;

struct RpOperation {
  RpLowerer *lowerer;
  RpBuilder *builder;
  const RpExpr *expr;
  const RpPrimopRow *row;
  RpValue **arguments;
  RpValue *results[RP_MAX_PRIMOP_RESULTS];
  // For a control primop: control.h.
  RpTarget *body_target;
  RpValue **body_registers;
  uint32_t pushed_words;
};

// Each table ends with a row whose `c_name` is NULL.
extern const RpPrimopRow rp_arithmetic_primops[], rp_memory_primops[], rp_control_primops[],
    rp_continuation_primops[];

// Loads and checks the arguments.
RpOperation rp_begin_operation(RpLowerer *lowerer, const RpExpr *expr);
// Calls the primop's C function, and sets the results.
void rp_call_primop_function(RpOperation *operation);

void rp_lower_inline_operation(RpLowerer *lowerer, const RpExpr *expr, RpVars results);
// Lowers an operation that returns to a frame: that of `next`, or the unit's caller if `next` is
// NULL.
void rp_lower_out_of_line_operation(RpLowerer *lowerer, const RpExpr *expr, const RpTarget *next);
