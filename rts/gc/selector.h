// Evaluating selector thunks during collection.
//
// Note [Selectors]
// ~~~~~~~~~~~~~~~~
// `snd pair` must not keep the first component alive once `pair` has been evaluated. The collector
// therefore reads the field itself, and overwrites the thunk with an indirection (Wadler 1987).
//
// The scrutinee may be another selector, to any depth, so the selectors in progress are kept on an
// explicit stack. They are marked as pending, which terminates cycles. If the innermost selector
// cannot be evaluated, none on the stack can, so all are evacuated at once and none is tried twice.
#pragma once

#include "rts/gc/trace.h"

// `selector` must have satisfied rp_is_unreached. Afterwards it is an indirection or has been
// evacuated.
void rp_evaluate_or_evacuate_selector(RpCollector *collector, RpThunk *selector, bool promote);
