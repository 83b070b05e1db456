// Overflow and underflow of chunks, with the links and counts of update frames that they adjust.
#include "testsuite/unit/flat_stack.h"

enum { STEP_COUNT = 600, UPDATE_ODDS = 10, ITERATION_COUNT = 200 };

static bool are_depths_exact(const RpCap *cap) {
  const RpUnderflowFrame *end = rp_get_underflow_frame(cap->chunk);
  for (const RpUnderflowFrame *next; end->older; end = next) {
    next = rp_get_underflow_frame(end->older);
    if (end->depth_words != next->depth_words + end->older->bottom - end->older->top)
      return false;
  }
  return end->depth_words == 0;
}

static void run_random_operations(FlatStack *stack) {
  for (int step = 0; step < STEP_COUNT && !stack->first_failure; step++) {
    size_t count = flat_get_random_below(stack, flat_get_random_below(stack, 10) ? 10 : 300);
    if (flat_get_random_below(stack, 2))
      flat_return_to(stack, stack->frames->len - MIN(count, stack->frames->len - 1));
    else
      while (count--)
        flat_push_random(stack, UPDATE_ODDS);
    flat_check_invariants(stack);
    flat_expect(stack, are_depths_exact(stack->cap),
                "each chunk records the depth of the older chunks");
  }
  flat_return_to(stack, 1);
  flat_return(stack);
  const RpCap *cap = stack->cap;
  TAP_OK(cap->statistics.stack_overflows && cap->statistics.stack_underflows,
         "the random operations overflow and underflow chunks");
  TAP_EQUAL(rp_get_link_update_count(cap->control), 0,
            "no update frame is counted on an empty stack");
}

static void call_and_return(FlatStack *stack, size_t frame_count) {
  size_t base = stack->frames->len;
  flat_push_ordinary(stack, frame_count, 4);
  flat_return_to(stack, base);
}

// Note [Hysteresis]
static void test_hysteresis(FlatStack *stack) {
  const RpStatistics *statistics = &stack->cap->statistics;
  size_t max_overflows = 0;
  for (size_t words = 0; words < 2 * stack->cap->runtime->options.chunk_words; words += 8) {
    flat_push_ordinary(stack, 1, 8);
    size_t before = statistics->stack_overflows;
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++)
      call_and_return(stack, 20);
    max_overflows = MAX(max_overflows, statistics->stack_overflows - before);
    fixture_collect(stack->cap, false);
  }
  TAP_OK(max_overflows > 0 && max_overflows < 8,
         "a loop at a chunk boundary overflows fewer than 8 times");
}

static void test_chunk_reuse(FlatStack *stack) {
  call_and_return(stack, 5000);
  size_t before = stack->cap->statistics.chunks_allocated;
  for (int iteration = 0; iteration < 10; iteration++)
    call_and_return(stack, 4000);
  TAP_EQUAL(stack->cap->statistics.chunks_allocated, before,
            "a second recursion reuses the released chunks");
}

static void test_stack_limit(FlatStack *stack) {
  flat_push_ordinary(stack, 1000, 8);
  TAP_EQUAL(fixture_take_requests(stack->cap), 0, "a stack within -K requests no safepoint");
  flat_push_ordinary(stack, 200, 8);
  TAP_EQUAL(fixture_take_requests(stack->cap), RP_REQUEST_STACK_OVERFLOW,
            "a stack beyond -K requests a stack overflow");
  flat_compare_frames(stack);
}

int main(void) {
  flat_run_test(run_random_operations, 1, FIXTURE_OPTIONS("-DS", "-ki1", "-kc1"));
  flat_run_test(run_random_operations, 2, FIXTURE_OPTIONS("-DS", "-kc1k"));
  flat_run_test(run_random_operations, 3, FIXTURE_OPTIONS("-DS", "-kc8k"));
  flat_run_test(test_hysteresis, 0, FIXTURE_OPTIONS("-DS", "-kc4k"));
  flat_run_test(test_chunk_reuse, 0, FIXTURE_OPTIONS("-DS"));
  flat_run_test(test_stack_limit, 0, FIXTURE_OPTIONS("-K64k", "-kc4k"));
  return tap_done();
}
