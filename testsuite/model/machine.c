// The semantics of each operation and each frame.
#include "testsuite/model/machine.h"

// About how many frames a program may push, copy or search.
enum { INITIAL_FUEL = 40000 };

static unsigned mix_values(unsigned a, unsigned b) {
  return (a * 31 + b + 1) % 1024;
}

static RpFrame make_return_frame(unsigned n) {
  return (RpFrame){RP_RETURN, .n = n};
}

static void leave_prompt(RpMachine *machine, RpModelThread *thread, const RpTerm *term,
                         RpScope scope) {
  bool shifts = term->op == RP_OP_SHIFT;
  RpModelContinuation *k = rp_model_capture(machine, thread, shifts ? RP_RESET_TAG : term->n);
  if (!k)
    return;
  k->reinstates_reset = shifts;
  if (!shifts)
    rp_model_pop(thread);
  if (term->op != RP_OP_ABORT)
    scope.k = k;
  rp_model_push(machine, thread, rp_model_make_subterm_frame(term, 0, scope));
}

// NULL stands for the end of the stack.
static bool is_older(const RpFrame *older, const RpFrame *frame) {
  while (frame && frame != older)
    frame = frame->next;
  return frame == older;
}

static unsigned look_up_mark(RpMachine *machine, const RpModelThread *thread, const RpTerm *term) {
  const RpFrame *mark = rp_model_find_frame(machine, thread, RP_MARK, term->n);
  if (mark && term->op == RP_OP_LOOK_ABOVE &&
      !is_older(rp_model_find_frame(machine, thread, RP_PROMPT, 0), mark))
    return 0;
  return mark ? mark->scope.x : 0;
}

static RpFrame make_next_layer_frame(RpScope scope) {
  if (!scope.h)
    return make_return_frame(scope.x);
  RpFrame layers = *scope.h;
  layers.scope.x = mix_values(scope.x, layers.n--);
  return layers;
}

// Performs all but the last step of `term`, and returns the frame for that step.
static RpFrame begin_operation(RpMachine *machine, RpModelThread *thread, const RpTerm *term,
                               RpScope scope) {
  unsigned n = term->n;
  RpFrame frame = {.term = term, .scope = scope, .n = n};
  switch (term->op) {
  case RP_OP_VALUE:
    return make_return_frame(mix_values(scope.x, n));
  case RP_OP_RAISE:
    return (RpFrame){RP_RAISE, .n = scope.x};
  case RP_OP_DEEP:
    return (RpFrame){RP_LAYERS, n, term, .scope = scope};
  case RP_OP_NEXT_LAYER:
    return make_next_layer_frame(scope);
  case RP_OP_ADD:
  case RP_OP_THEN:
  case RP_OP_CATCH:
  case RP_OP_MARK:
    frame.kind = term->op == RP_OP_ADD     ? RP_ADD
                 : term->op == RP_OP_THEN  ? RP_THEN
                 : term->op == RP_OP_CATCH ? RP_CATCH
                                           : RP_MARK;
    rp_model_push(machine, thread, frame);
    break;
  case RP_OP_PROMPT:
  case RP_OP_RESET:
    rp_model_push(machine, thread,
                  (RpFrame){RP_PROMPT, .n = term->op == RP_OP_RESET ? RP_RESET_TAG : n});
    break;
  case RP_OP_LOOK_UP:
  case RP_OP_LOOK_ABOVE:
    return make_return_frame(look_up_mark(machine, thread, term));
  case RP_OP_PROBE:
    return make_return_frame(
        rp_model_can_reach(thread, rp_model_find_frame(machine, thread, RP_PROMPT, n)));
  case RP_OP_MASK:
    rp_model_set_mask(machine, thread, RP_MASKED);
    break;
  case RP_OP_MASK_FULLY:
    rp_model_set_mask(machine, thread, RP_MASKED_FULLY);
    break;
  case RP_OP_UNMASK:
    rp_model_set_mask(machine, thread, RP_UNMASKED);
    break;
  case RP_OP_STORE:
    machine->continuations[n] = scope.k;
    break;
  case RP_OP_LOAD:
    scope.k = machine->continuations[n];
    break;
  case RP_OP_SHARE:
    scope.t = rp_model_new_thunk(machine, (RpFrame){RP_TRACE_VALUE, n, .scope = scope});
    break;
  case RP_OP_USE:
    return (RpFrame){RP_FORCE, .thunk = scope.t};
  case RP_OP_SUSPEND:
    machine->thunks[n] = rp_model_new_thunk(machine, rp_model_make_subterm_frame(term, 0, scope));
    return rp_model_make_subterm_frame(term, 1, scope);
  case RP_OP_FORCE:
    return (RpFrame){RP_FORCE, .thunk = machine->thunks[n]};
  case RP_OP_FORK:
    machine->thread_slots[n] =
        rp_model_fork(machine, thread->mask, rp_model_make_subterm_frame(term, 0, scope));
    return rp_model_make_subterm_frame(term, 1, scope);
  case RP_OP_YIELD:
    g_queue_push_tail(&machine->runnable, g_queue_pop_head(&machine->runnable));
    break;
  case RP_OP_KILL:
    return (RpFrame){RP_THROW, .term = term, .scope = scope, .target = machine->thread_slots[n]};
  case RP_OP_TAKE:
    return (RpFrame){RP_TAKE, .term = term};
  case RP_OP_PUT:
    return (RpFrame){RP_PUT, .term = term, .scope = scope};
  default: // a collection, which no program can notice
    break;
  }
  return rp_model_make_subterm_frame(term, 0, scope);
}

static void evaluate_term(RpMachine *machine, RpModelThread *thread, const RpTerm *term,
                          RpScope scope) {
  switch (term->op) {
  case RP_OP_CONTROL0:
  case RP_OP_SHIFT:
  case RP_OP_ABORT:
    leave_prompt(machine, thread, term, scope);
    break;
  case RP_OP_RESUME:
  case RP_OP_RESUME_ONCE:
    rp_model_resume(machine, thread, scope.k, term->op == RP_OP_RESUME_ONCE,
                    make_return_frame(scope.x));
    break;
  case RP_OP_RESUME_WITH:
    rp_model_resume(machine, thread, scope.k, false, rp_model_make_subterm_frame(term, 0, scope));
    break;
  case RP_OP_DISCONTINUE:
    rp_model_resume(machine, thread, scope.k, true, (RpFrame){RP_RAISE, .n = scope.x});
    break;
  default:
    rp_model_push(machine, thread, begin_operation(machine, thread, term, scope));
  }
}

static RpFrame enter_layer(RpMachine *machine, RpFrame layers) {
  RpScope scope = layers.scope;
  if (layers.n)
    scope.h = rp_arena_copy(machine->arena, &layers, sizeof layers);
  return rp_model_make_subterm_frame(layers.term, layers.n == 0, scope);
}

static RpFrame trace_value(RpMachine *machine, const RpModelThread *thread, RpFrame frame) {
  g_string_append_printf(machine->trace, "%u ", frame.n * 10 + thread->mask);
  frame.scope.x = mix_values(frame.scope.x, frame.n);
  frame.kind = RP_EVALUATE;
  return frame.term ? frame : make_return_frame(frame.scope.x);
}

static RpFrame return_to(RpMachine *machine, RpFrame frame, unsigned n) {
  if (frame.kind == RP_ADD)
    return make_return_frame(mix_values(n, frame.scope.x + frame.n));
  if (frame.kind == RP_THEN)
    return (RpFrame){RP_TRACE_VALUE, n, frame.term->subterms[1], .scope = frame.scope};
  if (frame.kind == RP_UPDATE)
    rp_model_update(machine, frame.thunk, make_return_frame(n));
  return make_return_frame(n);
}

static void step_thread(RpMachine *machine, RpModelThread *thread) {
  RpFrame frame = rp_model_pop(thread);
  switch (frame.kind) {
  case RP_EVALUATE:
    evaluate_term(machine, thread, frame.term, frame.scope);
    break;
  case RP_LAYERS:
    rp_model_push(machine, thread, enter_layer(machine, frame));
    break;
  case RP_TRACE_VALUE:
    rp_model_push(machine, thread, trace_value(machine, thread, frame));
    break;
  case RP_RETURN:
    if (thread->top)
      rp_model_push(machine, thread, return_to(machine, rp_model_pop(thread), frame.n));
    else
      rp_model_finish(machine, thread, RP_RETURNED);
    break;
  case RP_RAISE:
    rp_model_raise(machine, thread, frame.n, false);
    break;
  case RP_FORCE:
    rp_model_force(machine, thread, frame.thunk);
    break;
  case RP_TAKE:
    rp_model_take(machine, thread, frame);
    break;
  case RP_PUT:
    rp_model_put(machine, thread, frame);
    break;
  case RP_THROW:
    rp_model_throw(machine, thread, frame);
    break;
  default:
    g_assert_not_reached();
  }
}

static void start_machine(RpMachine *machine, const RpTerm *program) {
  RpScope scope = {.k = RP_NEW(machine->arena, RpModelContinuation, 1),
                   .t = rp_model_new_thunk(machine, make_return_frame(0))};
  RpModelThread *first =
      rp_model_fork(machine, RP_UNMASKED, (RpFrame){RP_EVALUATE, .term = program, .scope = scope});
  for (unsigned i = 0; i < RP_SLOT_COUNT; i++) {
    machine->thread_slots[i] = first;
    machine->continuations[i] = scope.k;
    machine->thunks[i] = rp_model_new_thunk(machine, make_return_frame(1));
  }
}

static void stop_machine(RpMachine *machine) {
  for (unsigned i = machine->thread_count; i--;) {
    g_string_append_printf(machine->trace, "%d ", machine->threads[i].state);
    g_queue_clear(&machine->threads[i].throwers);
  }
  g_string_append_c(machine->trace, '\n');
  for (unsigned i = 0; i < RP_SLOT_COUNT; i++)
    g_queue_clear(&machine->mvars[i].waiters);
  g_queue_clear(&machine->runnable);
}

bool rp_machine_run(const RpTerm *program, GString *trace) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpMachine machine = {.arena = arena, .trace = trace, .fuel = INITIAL_FUEL};
  size_t length = trace->len;
  start_machine(&machine, program);
  for (RpModelThread *thread;
       machine.fuel >= 0 && (thread = g_queue_peek_head(&machine.runnable));) {
    if (thread->mask == RP_UNMASKED && thread->throwers.length)
      rp_model_deliver(&machine, thread);
    else
      step_thread(&machine, thread);
  }
  stop_machine(&machine);
  if (machine.fuel < 0)
    g_string_truncate(trace, length);
  return machine.fuel >= 0;
}
