// The simplifier's local rewrite rules. Each returns the code that replaces its argument, which the
// simplifier then rewrites, or NULL if the rule does not apply.
#pragma once

#include "stg/optimise/analysis/usage.h"

// `saturate`: a partial application of a known function, `add 1`, becomes `\y -> add 1 y`.
RpExpr *rp_saturate_call(RpModule *module, RpExpr *call);
// `saturate`: a CAF that only allocates a function becomes that function. Returns whether it did.
bool rp_saturate_caf(RpModule *module, RpBinding *caf);
// `saturate`: the same for a local thunk. The other allocations of its body move around `*scope`.
bool rp_saturate_thunk(RpBinding *thunk, RpExpr **scope);

// `resume`: `k action ()`, where `k` is bound by a capture, becomes the resume followed by
// `action ()`. The action can then be inlined, and needs no closure.
RpExpr *rp_expand_resume(RpModule *module, RpExpr *call);

// `branch` (case-of-case): if a join point only switches on its parameter, and some jump passes a
// known value, each alternative moves to a join point of its own. The switch is then small enough
// to be copied to those jumps.
RpExpr *rp_split_alternatives(RpModule *module, RpExpr *scope, const RpUsage *usage);
