#include "testsuite/model/shrink.h"

#include "testsuite/model/machine.h"

typedef struct Shrinker {
  const RpRunner *runner;
  RpBatch *batch;
} Shrinker;

// Returns whether `programs` still fail, and if so stores their traces in the batch.
static bool still_fail(Shrinker shrinker, const GPtrArray *programs) {
  g_autoptr(GString) traces = g_string_new("");
  for (unsigned i = 0; i < programs->len; i++)
    if (!rp_machine_run(programs->pdata[i], traces))
      return false;
  g_autofree char *output =
      rp_run_model_programs(shrinker.runner, programs, shrinker.batch->options);
  if (g_str_equal(output, traces->str))
    return false;
  g_string_assign(shrinker.batch->traces, traces->str);
  return true;
}

// More than one program is left only if the failure needs the state that the others leave behind.
static void drop_programs(Shrinker shrinker) {
  GPtrArray *programs = shrinker.batch->programs;
  for (unsigned span = programs->len / 2; span; span = MIN(span, programs->len) / 2) {
    for (unsigned start = 0; start + span <= programs->len && span < programs->len;) {
      g_autoptr(GPtrArray) remaining_programs = g_ptr_array_copy(programs, nullptr, nullptr);
      g_ptr_array_remove_range(remaining_programs, start, span);
      if (still_fail(shrinker, remaining_programs))
        g_ptr_array_remove_range(programs, start, span);
      else
        start += span;
    }
  }
}

static bool try_replacement(Shrinker shrinker, RpTerm *term, RpTerm simpler) {
  RpTerm original = *term;
  *term = simpler;
  if (still_fail(shrinker, shrinker.batch->programs))
    return true;
  *term = original;
  return false;
}

static bool simplify_once(Shrinker shrinker, RpTerm *term) {
  if (term->op != RP_OP_VALUE && try_replacement(shrinker, term, (RpTerm){.op = RP_OP_VALUE}))
    return true;
  for (unsigned i = 0; i < rp_count_subterms(term->op); i++)
    if (try_replacement(shrinker, term, *term->subterms[i]))
      return true;
  for (unsigned decrement = term->op == RP_OP_DEEP ? term->n / 2 : 0; decrement; decrement /= 2) {
    RpTerm shallower = *term;
    shallower.n -= decrement;
    if (try_replacement(shrinker, term, shallower))
      return true;
  }
  return false;
}

static bool simplify_term(Shrinker shrinker, RpTerm *term) {
  bool changed = false;
  while (simplify_once(shrinker, term))
    changed = true;
  for (unsigned i = 0; i < rp_count_subterms(term->op); i++)
    changed |= simplify_term(shrinker, term->subterms[i]);
  return changed;
}

// --collect-always makes a collector bug independent of what ran before.
static void try_collecting_always(RpArena *arena, Shrinker shrinker) {
  RpBatch *batch = shrinker.batch;
  const char *options = batch->options;
  batch->options = rp_arena_printf(arena, "%s --collect-always", options);
  if (still_fail(shrinker, batch->programs))
    drop_programs(shrinker);
  else
    batch->options = options;
}

void rp_shrink(RpArena *arena, const RpRunner *runner, RpBatch *batch) {
  enum { MAX_PROGRAMS_TO_SIMPLIFY = 4 };
  Shrinker shrinker = {runner, batch};
  drop_programs(shrinker);
  if (batch->programs->len > 1)
    try_collecting_always(arena, shrinker);
  for (bool changed = batch->programs->len <= MAX_PROGRAMS_TO_SIMPLIFY; changed;) {
    changed = false;
    for (unsigned i = 0; i < batch->programs->len; i++)
      changed |= simplify_term(shrinker, batch->programs->pdata[i]);
  }
}
