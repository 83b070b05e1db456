// A runtime with a running thread, driven from C, for the unit tests and the microbenchmarks.
//
// The driver takes the role of generated code. It pushes its own frames, and runs the runtime's
// frames by returning to them. Control returns to the driver when code ends without a tail call.
#pragma once

#include <stdio.h>

#include "reprise/eval/eval.h"
#include "reprise/primops/control.h"
#include "reprise/primops/mutvar.h"
#include "rts/gc/gc.h"
#include "rts/heap/heap.h"
#include "rts/observe/statistics.h"
#include "rts/runtime/parse_options.h"
#include "rts/runtime/runtime.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/switch.h"
#include "rts/weak/stable_pointers.h"

typedef void FixtureBody(RpCap *cap, void *context);

// `texts` ends with NULL. For an invalid option, prints the error and returns false.
static inline bool fixture_parse_options(RpOptions *options, const char *const *texts) {
  *options = rp_get_default_options();
  for (; *texts; texts++) {
    const char *error_message = rp_parse_option(options, *texts);
    if (error_message) {
      fprintf(stderr, "%s: %s\n", *texts, error_message);
      return false;
    }
  }
  return true;
}

static inline void fixture_start_thread(RpCap *cap, [[maybe_unused]] void *context) {
  rp_thread_resume(cap, rp_thread_new(cap, 0));
  rp_reset_limits(cap);
}

// Calls `body` in a new runtime, and returns whether it finished without a fatal error.
static inline bool fixture_run(const char *const *texts, FixtureBody *body, void *context) {
  RpOptions options;
  if (!fixture_parse_options(&options, texts))
    return false;
  RpRuntime *runtime = rp_runtime_new(&(RpProgram){0}, &options);
  if (!runtime)
    return false;
  bool finished = rp_runtime_enter(runtime, fixture_start_thread, nullptr) &&
                  rp_runtime_enter(runtime, body, context);
  if (!finished)
    fprintf(stderr, "the runtime stopped: %s\n", runtime->failure);
  rp_runtime_free(runtime);
  return finished;
}

#define FIXTURE_OPTIONS(...) ((const char *const[]){__VA_ARGS__, nullptr})

// Returns the pending safepoint requests, and clears them.
static inline unsigned fixture_take_requests(RpCap *cap) {
  unsigned requests = cap->requests;
  cap->requests = 0;
  cap->pending_exception = 0;
  rp_reset_limits(cap);
  return requests;
}

static inline void fixture_collect(RpCap *cap, bool major) {
  rp_collect(cap, major);
  fixture_take_requests(cap);
}

// Returns the new address of `object`.
static inline RpWord fixture_collect_with_root(RpCap *cap, bool major, RpWord object) {
  void *stable = rp_stable_pointer_new(cap, object);
  fixture_collect(cap, major);
  object = rp_stable_pointer_dereference(cap, stable);
  rp_stable_pointer_free(cap, stable);
  return object;
}

// ---- Objects

enum { FIXTURE_TAG = 1 };

#define FIXTURE_CONSTRUCTOR_INFO(words, pointers)                                                  \
  {.size_words = (words), .pointer_count = (pointers), .kind = RP_CONSTRUCTOR, .name = "Fixture"}

// A static constructor without fields.
RP_INLINE RpWord fixture_get_unit(void) {
  static const RpInfo info = FIXTURE_CONSTRUCTOR_INFO(1, 0);
  static const RpInfo *const unit = &info;
  return (RpWord)&unit + FIXTURE_TAG;
}

typedef struct FixtureCell {
  const RpInfo *info;
  RpWord next;
  RpWord number;
} FixtureCell;

RP_INLINE RpWord fixture_cons(RpWord **hp, RpWord number, RpWord next) {
  static const RpInfo info = FIXTURE_CONSTRUCTOR_INFO(RP_WORDS_OF(FixtureCell), 1);
  FixtureCell *cell = rp_bump(hp, RP_WORDS_OF(FixtureCell));
  *cell = (FixtureCell){&info, next, number};
  return (RpWord)cell + FIXTURE_TAG;
}

RP_INLINE FixtureCell *fixture_as_cell(RpWord pointer) {
  return rp_untag(pointer);
}

RP_INLINE RpWord fixture_new_mut_var(RpCap *cap, RpWord value) {
  RpMutVar *variable = rp_bump(&cap->hp, RP_WORDS_OF(RpMutVar));
  *variable = (RpMutVar){&rp_mut_var_info, value};
  return rp_tag_other(variable);
}

RP_INLINE RpWord fixture_new_prompt_tag(RpCap *cap) {
  RpPromptTag *tag = rp_bump(&cap->hp, RP_WORDS_OF(RpPromptTag));
  *tag = (RpPromptTag){&rp_prompt_tag_info, ++cap->next_tag_id};
  return rp_tag_other(tag);
}

// ---- Frames

enum { FIXTURE_MIN_FRAME_WORDS = 2, FIXTURE_MAX_FRAME_WORDS = 40 };

// Returns the info table of a frame with one pointer followed by non-pointer words.
static inline RpInfo fixture_make_frame_info(RpCode *code, size_t size_words) {
  static const char reps[FIXTURE_MAX_FRAME_WORDS + 1] = {'p',
                                                         [1 ... FIXTURE_MAX_FRAME_WORDS - 1] = 'w'};
  return (RpInfo){
      .code = code, .size_words = size_words, .kind = RP_FRAME, .reps = reps, .name = "fixture"};
}

// Every non-pointer word is set to `number`.
RP_INLINE void fixture_push_frame(RpCap *cap, RpWord **sp, RpWord **hp, const RpInfo *info,
                                  RpWord pointer, RpWord number) {
  size_t size_words = info->size_words;
  rp_reserve_stack(cap, sp, hp, size_words);
  RpWord *frame = *sp -= size_words;
  frame[0] = (RpWord)info;
  frame[1] = pointer;
  for (size_t i = FIXTURE_MIN_FRAME_WORDS; i < size_words; i++)
    frame[i] = number;
}

// The code of a frame that stays on the stack, and gives control back to the driver.
[[maybe_unused]] static RP_CODE(fixture_halt) {
  RP_SAVE();
}

// Runs `code` with `r0` until a frame halts.
RP_INLINE void fixture_jump(RpCap *cap, RpWord **sp, RpWord **hp, RpCode *code, RpWord r0) {
  code(cap, *sp, *hp, RP_PAD_REGISTERS(r0));
  rp_load_sp_hp(cap, sp, hp);
}

RP_INLINE void fixture_return(RpCap *cap, RpWord **sp, RpWord **hp) {
  fixture_jump(cap, sp, hp, rp_get_frame_info(*sp)->code, fixture_get_unit());
}
