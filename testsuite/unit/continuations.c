// Capture, resume and abort, compared with a flat array in which each is a copy or a truncation.
#include "reprise/control/mask.h"
#include "rts/control/state.h"
#include "testsuite/unit/flat_stack.h"

enum {
  STEP_COUNT = 1500,
  SAVED_COUNT = 5,
  UPDATE_ODDS = 400,
  MAX_FRAMES = 3000,
  DEEP_FRAME_COUNT = 20000
};

typedef struct SavedContinuation {
  void *stable; // NULL before the first capture
  GArray *frames;
  bool consumed;
} SavedContinuation;

static void free_continuation(FlatStack *stack, SavedContinuation *saved) {
  if (!saved->stable)
    return;
  rp_stable_pointer_free(stack->cap, saved->stable);
  g_array_unref(saved->frames);
}

// An operation that fails raises an exception, and leaves the stack unchanged.
static bool expect_success(FlatStack *stack, bool succeeded, bool expected) {
  bool raised = !succeeded && fixture_take_requests(stack->cap) & RP_REQUEST_RAISE;
  flat_expect(stack, expected ? succeeded : raised,
              "an operation fails exactly when the model predicts it");
  return succeeded && expected;
}

static void capture_continuation(FlatStack *stack, size_t tag, SavedContinuation *saved) {
  RpCap *cap = stack->cap;
  size_t prompt = flat_find_reachable_prompt(stack, tag);
  RpWord continuation;
  bool captured =
      rp_prim_control0(cap, &cap->sp, &cap->hp, flat_get_tag(stack, tag), &continuation);
  if (!expect_success(stack, captured, prompt))
    return;
  free_continuation(stack, saved);
  *saved = (SavedContinuation){.stable = rp_stable_pointer_new(cap, continuation),
                               .frames = g_array_new(false, false, sizeof(FlatFrame))};
  g_array_append_vals(saved->frames, flat_get_frame(stack, prompt + 1),
                      stack->frames->len - prompt - 1);
  g_array_set_size(stack->frames, prompt);
}

static void abort_to_prompt(FlatStack *stack, size_t tag) {
  RpCap *cap = stack->cap;
  size_t prompt = flat_find_reachable_prompt(stack, tag);
  if (expect_success(stack, rp_prim_abort(cap, &cap->sp, &cap->hp, flat_get_tag(stack, tag)),
                     prompt))
    g_array_set_size(stack->frames, prompt);
}

static void resume_continuation(FlatStack *stack, SavedContinuation *saved, bool consume) {
  RpCap *cap = stack->cap;
  RpWord continuation = rp_stable_pointer_dereference(cap, saved->stable);
  bool resumed = rp_resume(cap, &cap->sp, &cap->hp, continuation, consume);
  if (!expect_success(stack, resumed, !saved->consumed))
    return;
  g_array_append_vals(stack->frames, saved->frames->data, saved->frames->len);
  saved->consumed = consume;
}

static void run_random_operation(FlatStack *stack, SavedContinuation *saved) {
  size_t tag = flat_get_random_below(stack, FLAT_TAG_COUNT);
  size_t count = flat_get_random_below(stack, flat_get_random_below(stack, 4) ? 6 : 200);
  size_t choice = stack->frames->len > MAX_FRAMES ? 0 : flat_get_random_below(stack, 16);
  if (choice < 3) {
    flat_return_to(stack, stack->frames->len - MIN(count, stack->frames->len - 1));
  } else if (choice < 5) {
    while (count--)
      flat_push_random(stack, UPDATE_ODDS);
  } else if (choice < 6) {
    flat_push_ordinary(stack, count, 3);
  } else if (choice < 8) {
    flat_push(stack, &rp_prompt_frame_info, tag);
  } else if (choice < 9) {
    abort_to_prompt(stack, tag);
  } else if (choice < 12 || !saved->stable) {
    capture_continuation(stack, tag, saved);
  } else {
    resume_continuation(stack, saved, flat_get_random_below(stack, 2));
  }
}

static void run_random_operations(FlatStack *stack) {
  SavedContinuation saved[SAVED_COUNT] = {0};
  for (int step = 0; step < STEP_COUNT && !stack->first_failure; step++) {
    run_random_operation(stack, &saved[flat_get_random_below(stack, SAVED_COUNT)]);
    flat_check_invariants(stack);
  }
  flat_return_to(stack, 1);
  const RpStatistics *statistics = &stack->cap->statistics;
  TAP_OK(statistics->words_thawed && statistics->chunks_relinked,
         "the random operations thaw frames and relink chunks");
  for (size_t i = 0; i < SAVED_COUNT; i++)
    free_continuation(stack, &saved[i]);
}

static size_t get_words_copied(const FlatStack *stack) {
  return rp_read_statistics(stack->cap).words_copied;
}

static SavedContinuation capture_deep(FlatStack *stack) {
  SavedContinuation saved = {0};
  flat_push(stack, &rp_prompt_frame_info, 0);
  flat_push_ordinary(stack, DEEP_FRAME_COUNT, 4);
  capture_continuation(stack, 0, &saved);
  return saved;
}

static void test_deep_one_shot_resume(FlatStack *stack) {
  size_t chunk_words = stack->cap->runtime->options.chunk_words;
  SavedContinuation saved = capture_deep(stack);
  TAP_OK(get_words_copied(stack) < 2 * chunk_words,
         "a capture copies only from the chunks at its ends");
  size_t before = get_words_copied(stack);
  resume_continuation(stack, &saved, true);
  flat_return_to(stack, 1);
  TAP_OK(get_words_copied(stack) - before < chunk_words / 8,
         "a one-shot resume copies less than an eighth of a chunk");
  TAP_OK(stack->cap->statistics.chunks_relinked >= 4 * DEEP_FRAME_COUNT / chunk_words,
         "a one-shot resume relinks the frozen chunks");
  free_continuation(stack, &saved);
}

static void test_deep_multi_shot_resume(FlatStack *stack) {
  SavedContinuation saved = capture_deep(stack);
  size_t before = get_words_copied(stack);
  for (int iteration = 0; iteration < 100; iteration++) {
    flat_push(stack, &rp_prompt_frame_info, 0);
    resume_continuation(stack, &saved, false);
    capture_continuation(stack, 0, &saved);
  }
  TAP_OK(get_words_copied(stack) - before <= 100 * 2 * stack->cap->copy_limit_words,
         "resuming and capturing again copy no more than the limit");
  for (int iteration = 0; iteration < 3; iteration++) {
    resume_continuation(stack, &saved, iteration == 2);
    flat_return_to(stack, 1);
  }
  TAP_EQUAL(stack->cap->statistics.chunks_relinked, 0, "shared chunks never run in place");
  free_continuation(stack, &saved);
}

// Appends the bytes of the frames, and of the frozen frames that their thaw frames refer to.
static void append_frames(GByteArray *bytes, const RpWord *start, const RpWord *end) {
  g_byte_array_append(bytes, (const guint8 *)start, (size_t)(end - start) * sizeof(RpWord));
  for (const RpWord *frame = start; frame < end; frame += rp_get_frame_words(frame)) {
    const RpThawFrame *thaw = (const RpThawFrame *)frame;
    if (rp_get_frame_info(frame) == &rp_thaw_frame_info)
      append_frames(bytes, thaw->chunk->words + thaw->from, thaw->chunk->words + thaw->to);
  }
}

static GBytes *take_snapshot(RpWord pointer) {
  const RpContinuation *continuation = rp_untag(pointer);
  GByteArray *bytes = g_byte_array_new();
  append_frames(bytes, continuation->frames, continuation->frames + continuation->size_words);
  return g_byte_array_free_to_bytes(bytes);
}

// Nothing here collects. The tags fill every bit of the summaries, so a search has to descend.
static void test_immutability(RpCap *cap, [[maybe_unused]] void *context) {
  enum { LEVEL_COUNT = 40 };
  static RpInfo info;
  info = fixture_make_frame_info(fixture_halt, 20);
  RpWord tag = fixture_new_prompt_tag(cap);
  RpWord continuation = 0;
  for (int level = 0; level < LEVEL_COUNT; level++) {
    rp_push_handler(cap, &cap->sp, &cap->hp, &rp_prompt_frame_info, tag);
    rp_push_mask(cap, &cap->sp, &cap->hp, RP_MASKED);
    fixture_push_frame(cap, &cap->sp, &cap->hp, &info, fixture_get_unit(), 0);
    rp_push_handler(cap, &cap->sp, &cap->hp, &rp_prompt_frame_info, fixture_new_prompt_tag(cap));
    if (continuation)
      rp_resume(cap, &cap->sp, &cap->hp, continuation, true);
    fixture_push_frame(cap, &cap->sp, &cap->hp, &info, fixture_get_unit(), 0);
    rp_prim_control0(cap, &cap->sp, &cap->hp, tag, &continuation);
  }
  g_autoptr(GBytes) before = take_snapshot(continuation);
  rp_push_mask(cap, &cap->sp, &cap->hp, RP_MASKED_UNINTERRUPTIBLE);
  rp_resume(cap, &cap->sp, &cap->hp, continuation, false);
  TAP_OK(!rp_prim_can_reach_prompt(cap, fixture_new_prompt_tag(cap)), "a new tag has no prompt");
  TAP_OK(cap->control_state->failed_searches.count > 0,
         "a failed search descends into frozen frames");
  g_autoptr(GBytes) after = take_snapshot(continuation);
  TAP_OK(g_bytes_equal(before, after), "a multi-shot resume and a search change no captured frame");
}

int main(void) {
  TAP_OK(fixture_run(FIXTURE_OPTIONS("-DS"), test_immutability, nullptr),
         "the runtime reports no fatal error");
  for (unsigned seed = 1; seed <= 2; seed++) {
    flat_run_test(run_random_operations, seed, FIXTURE_OPTIONS("-DS"));
    flat_run_test(run_random_operations, 10 + seed,
                  FIXTURE_OPTIONS("-DS", "-ki1", "-kc1", "--copy-limit=16w"));
    flat_run_test(run_random_operations, 20 + seed,
                  FIXTURE_OPTIONS("-DS", "-kc1k", "--copy-limit=16w"));
    flat_run_test(run_random_operations, 30 + seed,
                  FIXTURE_OPTIONS("-DS", "-kc4k", "--copy-limit=200w"));
  }
  flat_run_test(test_deep_one_shot_resume, 0, FIXTURE_OPTIONS("-DS"));
  flat_run_test(test_deep_multi_shot_resume, 0, FIXTURE_OPTIONS("-DS"));
  return tap_done();
}
