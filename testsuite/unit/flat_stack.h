// The running thread's stack, with a model: a flat array of the frames that the stack should hold.
// Each operation is applied to both. `first_failure` describes the first mismatch.
#pragma once

#include <glib.h>

#include "rts/control/search.h"
#include "rts/stack/walk.h"
#include "testsuite/unit/fixture.h"
#include "testsuite/unit/tap.h"

enum { FLAT_TAG_COUNT = 3 };

typedef struct FlatFrame {
  const RpInfo *info;
  RpWord number; // unique to the push that made it
  size_t tag;    // of a prompt or a mark
} FlatFrame;

typedef struct FlatStack {
  RpCap *cap;
  GRand *random;
  GArray *frames; // oldest first, from an ordinary frame that is never popped
  RpInfo infos[FIXTURE_MAX_FRAME_WORDS + 1];
  void *tags[FLAT_TAG_COUNT]; // stable pointers
  RpWord push_count;
  const char *first_failure;
} FlatStack;

static inline void flat_expect(FlatStack *stack, bool condition, const char *description) {
  if (!condition && !stack->first_failure)
    stack->first_failure = description;
}

static inline size_t flat_get_random_below(FlatStack *stack, size_t end) {
  return (size_t)g_rand_int_range(stack->random, 0, (int)end);
}

static inline FlatFrame *flat_get_frame(const FlatStack *stack, size_t index) {
  return &g_array_index(stack->frames, FlatFrame, index);
}

static inline RpWord flat_get_tag(const FlatStack *stack, size_t tag) {
  return rp_stable_pointer_dereference(stack->cap, stack->tags[tag]);
}

// withMark# replaces a binding of its key among the marks on top.
static inline void flat_remove_adjacent_mark(FlatStack *stack, size_t tag) {
  for (guint i = stack->frames->len; i-- > 0;) {
    const FlatFrame *frame = &g_array_index(stack->frames, FlatFrame, i);
    if (frame->info != &rp_mark_frame_info)
      return;
    if (frame->tag == tag) {
      g_array_remove_index(stack->frames, i);
      return;
    }
  }
}

// `info` is one of stack->infos, or that of an update, a prompt or a mark frame.
static inline void flat_push(FlatStack *stack, const RpInfo *info, size_t tag) {
  RpCap *cap = stack->cap;
  FlatFrame frame = {info, ++stack->push_count, tag};
  if (info == &rp_mark_frame_info)
    flat_remove_adjacent_mark(stack, tag);
  g_array_append_val(stack->frames, frame);
  RpWord cell = fixture_cons(&cap->hp, frame.number, fixture_get_unit());
  if (info->kind == RP_FRAME) {
    fixture_push_frame(cap, &cap->sp, &cap->hp, info, cell, frame.number);
  } else if (info->kind == RP_PROMPT_FRAME) {
    rp_push_handler(cap, &cap->sp, &cap->hp, &rp_prompt_frame_info, flat_get_tag(stack, tag));
  } else if (info->kind == RP_MARK_FRAME) {
    rp_prim_with_mark(cap, &cap->sp, &cap->hp, flat_get_tag(stack, tag), cell);
  } else {
    rp_reserve_stack(cap, &cap->sp, &cap->hp, RP_WORDS_OF(RpUpdateFrame));
    RpWord r0 = (RpWord)rp_bump(&cap->hp, RP_WORDS_OF(RpThunk));
    RpWord *sp = cap->sp;
    ((RpThunk *)r0)->payload = frame.number;
    RP_BEGIN_UPDATE(info);
    cap->sp = sp;
  }
}

static inline void flat_push_ordinary(FlatStack *stack, size_t count, size_t size_words) {
  while (count--)
    flat_push(stack, &stack->infos[size_words], 0);
}

// One frame in `update_odds` is an update frame. Update frames are never adjacent, since the
// runtime may merge adjacent ones.
static inline void flat_push_random(FlatStack *stack, size_t update_odds) {
  size_t sizes = flat_get_random_below(stack, 8) ? 4 : FIXTURE_MAX_FRAME_WORDS - 1;
  const RpInfo *info = &stack->infos[FIXTURE_MIN_FRAME_WORDS + flat_get_random_below(stack, sizes)];
  const FlatFrame *top = &g_array_index(stack->frames, FlatFrame, stack->frames->len - 1);
  if (flat_get_random_below(stack, update_odds) == 0 && top->info->kind != RP_UPDATE_FRAME)
    info = &rp_update_frame_info;
  else if (flat_get_random_below(stack, 12) == 0)
    info = flat_get_random_below(stack, 2) ? &rp_prompt_frame_info : &rp_mark_frame_info;
  flat_push(stack, info, flat_get_random_below(stack, FLAT_TAG_COUNT));
}

static inline bool flat_frame_matches(const FlatStack *stack, const FlatFrame *expected,
                                      const RpWord *actual) {
  if (!actual || rp_get_frame_info(actual) != expected->info)
    return false;
  if (expected->info->kind == RP_UPDATE_FRAME)
    return ((const RpUpdateFrame *)actual)->thunk->payload == expected->number;
  if (expected->info->kind != RP_FRAME)
    return ((const RpHandlerFrame *)actual)->operand == flat_get_tag(stack, expected->tag) &&
           (expected->info->kind == RP_PROMPT_FRAME ||
            fixture_as_cell(((const RpMarkFrame *)actual)->value)->number == expected->number);
  for (size_t i = FIXTURE_MIN_FRAME_WORDS; i < expected->info->size_words; i++)
    if (actual[i] != expected->number)
      return false;
  return fixture_as_cell(actual[1])->number == expected->number;
}

// Returns through the runtime's own frames to the next ordinary one, and pops that.
static inline void flat_return(FlatStack *stack) {
  RpCap *cap = stack->cap;
  size_t index = stack->frames->len - 1;
  while (flat_get_frame(stack, index)->info->kind != RP_FRAME)
    index--;
  fixture_return(cap, &cap->sp, &cap->hp);
  flat_expect(stack, flat_frame_matches(stack, flat_get_frame(stack, index), cap->sp),
              "a return reaches the next ordinary frame");
  flat_expect(stack, cap->sp >= cap->chunk->words + RP_HEADROOM_WORDS,
              "a frame that is returned to has headroom");
  if (index)
    cap->sp += rp_get_frame_words(cap->sp);
  g_array_set_size(stack->frames, MAX(index, 1));
}

static inline void flat_return_to(FlatStack *stack, size_t frame_count) {
  while (stack->frames->len > frame_count && !stack->first_failure)
    flat_return(stack);
}

// Returns the index of the newest frame with `kind` and `tag`, or 0. Update frames match any tag.
static inline size_t flat_find_frame(const FlatStack *stack, RpKind kind, size_t tag) {
  size_t index = stack->frames->len - 1;
  for (; index; index--) {
    const FlatFrame *frame = flat_get_frame(stack, index);
    if (frame->info->kind == kind && (kind == RP_UPDATE_FRAME || frame->tag == tag))
      break;
  }
  return index;
}

// Returns the index of the newest prompt with `tag`, or 0 if there is none or an update frame is
// above it.
static inline size_t flat_find_reachable_prompt(const FlatStack *stack, size_t tag) {
  size_t prompt = flat_find_frame(stack, RP_PROMPT_FRAME, tag);
  return prompt > flat_find_frame(stack, RP_UPDATE_FRAME, 0) ? prompt : 0;
}

// Searches read only links, so they detect a wrong link offset or a wrong count of update frames.
static inline void flat_check_searches(FlatStack *stack, size_t tag) {
  RpError error;
  RpFrameQuery query = rp_make_frame_query(RP_PROMPT_FRAME, flat_get_tag(stack, tag));
  bool reached = rp_can_reach_prompt(stack->cap, query, &error);
  flat_expect(stack, reached == (flat_find_reachable_prompt(stack, tag) != 0),
              "a prompt is reachable exactly when it is in the model");
  bool present = flat_find_frame(stack, RP_PROMPT_FRAME, tag);
  flat_expect(stack, reached || error == (present ? RP_ERROR_UPDATE_BARRIER : RP_ERROR_NO_PROMPT),
              "a failed search reports the correct error");
  size_t index = flat_find_frame(stack, RP_MARK_FRAME, tag);
  const RpWord *mark = (const RpWord *)rp_find_mark(stack->cap, flat_get_tag(stack, tag));
  flat_expect(stack, index ? flat_frame_matches(stack, flat_get_frame(stack, index), mark) : !mark,
              "the newest mark is found");
}

static inline void flat_compare_frames(FlatStack *stack) {
  RpWalk walk = rp_walk_stack(stack->cap);
  for (size_t i = stack->frames->len; i-- && !stack->first_failure;)
    flat_expect(stack, flat_frame_matches(stack, flat_get_frame(stack, i), rp_walk_next(&walk)),
                "the stack holds the same frames as the model");
  rp_walk_end(&walk);
}

// Runs after each random operation. A collection runs the heap checker, which checks every link.
static inline void flat_check_invariants(FlatStack *stack) {
  if (flat_get_random_below(stack, 12) == 0)
    fixture_collect(stack->cap, flat_get_random_below(stack, 4) == 0);
  if (flat_get_random_below(stack, 2))
    flat_check_searches(stack, flat_get_random_below(stack, FLAT_TAG_COUNT));
  flat_compare_frames(stack);
}

typedef struct FlatTest {
  void (*run)(FlatStack *stack);
  FlatStack stack;
} FlatTest;

static inline void flat_enter_test(RpCap *cap, void *context) {
  FlatTest *test = context;
  FlatStack *stack = &test->stack;
  stack->cap = cap;
  for (size_t words = FIXTURE_MIN_FRAME_WORDS; words <= FIXTURE_MAX_FRAME_WORDS; words++)
    stack->infos[words] = fixture_make_frame_info(fixture_halt, words);
  for (size_t tag = 0; tag < FLAT_TAG_COUNT; tag++)
    stack->tags[tag] = rp_stable_pointer_new(cap, fixture_new_prompt_tag(cap));
  flat_push_ordinary(stack, 1, FIXTURE_MIN_FRAME_WORDS);
  test->run(stack);
}

// Calls `run` in a new runtime, and asserts that the stack always matched the model.
static inline void flat_run_test(void (*run)(FlatStack *), unsigned seed,
                                 const char *const *options) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(FlatFrame));
  g_autofree char *name = g_strjoinv(" ", (char **)options);
  FlatTest test = {run, {.random = random, .frames = frames}};
  flat_expect(&test.stack, fixture_run(options, flat_enter_test, &test),
              "the runtime reports no fatal error");
  TAP_OK(!test.stack.first_failure, "seed %u, %s: %s", seed, name,
         test.stack.first_failure ?: "the stack matches the model");
}
